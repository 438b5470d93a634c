//! Code that the Kotlin compiler copies into other modules is not split.

use jarscan::class::{ClassFile, Index};
use jarscan::rewrite::{Refusal, Split, split_class};

use crate::fixtures::{every_method, find, kotlin_classes};

struct Method {
    /// The name and the descriptor.
    signature: String,
    outcome: Result<Split, Refusal>,
}

impl Method {
    fn is_left_alone(&self) -> bool {
        self.outcome == Err(Refusal::KotlinInline)
    }
}

fn name_of(bytes: &[u8]) -> String {
    let mut index = Index::default();
    ClassFile::parse(bytes, &mut index).unwrap().name().dotted()
}

fn class_named(name: &str) -> Vec<u8> {
    kotlin_classes()
        .into_iter()
        .find(|bytes| name_of(bytes) == name)
        .unwrap()
}

fn split(bytes: &[u8]) -> Vec<Method> {
    let mut index = Index::default();
    let class = ClassFile::parse(bytes, &mut index).unwrap();
    let outcomes = split_class(&class, &every_method(&class), 150).outcomes;
    let members = class.methods().filter(|member| member.code().is_some());
    let mut methods = Vec::new();
    for (member, outcome) in members.zip(outcomes) {
        let signature = format!("{}{}", member.name().decode(), member.descriptor().decode());
        methods.push(Method { signature, outcome });
    }
    methods
}

fn overwrite(mut class: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    let start = find(&class, old, 0);
    class[start..start + new.len()].copy_from_slice(new);
    class
}

#[test]
fn exactly_the_copied_methods_are_left_alone() {
    let mut left_alone = 0;
    for class in kotlin_classes() {
        let name = name_of(&class);
        for method in split(&class) {
            let full_name = format!("{name}.{}", method.signature);
            let is_inline = full_name.to_lowercase().contains("copied")
                || method.signature.starts_with("overloaded(Lkotlin");
            // The facade only calls its part.
            let is_copied = is_inline && name != "demo.Facade";
            assert_eq!(method.is_left_alone(), is_copied, "{full_name}");
            left_alone += usize::from(is_copied);
        }
    }
    assert!(left_alone >= 18, "{left_alone}");
}

#[test]
fn a_caller_of_inline_functions_is_split() {
    let methods = split(&class_named("demo.InlinesKt"));
    let caller = methods
        .iter()
        .find(|method| method.signature.starts_with("plainCaller("));
    assert!(caller.unwrap().outcome.unwrap().helpers > 0);
}

#[test]
fn unreadable_metadata_keeps_the_whole_class() {
    let class = overwrite(class_named("demo.Box"), b"\0\x02d1", b"\0\x02d9");
    assert!(split(&class).iter().all(Method::is_left_alone));
}

#[test]
fn old_metadata_keeps_every_local_class() {
    // The version starts with the integer constant 2, and Kotlin 1.1 has ones there.
    let as_old = |name| overwrite(class_named(name), b"\x03\0\0\0\x02", b"\x03\0\0\0\x01");
    let local = split(&as_old("demo.InlinesKt$plainObject$1"));
    assert!(local.iter().all(Method::is_left_alone));
    assert!(!split(&as_old("demo.Box")).iter().all(Method::is_left_alone));
}
