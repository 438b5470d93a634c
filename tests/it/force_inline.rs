//! `@ForceInline` counts in the JDK and nowhere else.

use crate::fixtures::{code, jar, utf8_constant};
use crate::run::{Scratch, assert_contains};

/// A class whose 400-byte method has `@m(m = {@m(m = m.m)})` and then `annotation`.
fn annotated(annotation: &str) -> Vec<u8> {
    let mut bytes = vec![0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0, 52, 0, 8];
    bytes.extend([utf8_constant("A"), vec![7, 0, 1]].concat());
    bytes.extend(
        ["m", "()V", "Code", "RuntimeVisibleAnnotations", annotation]
            .map(utf8_constant)
            .concat(),
    );
    bytes.extend(
        [0x21, 2, 2, 0, 0, 1, 9, 3, 4, 2, 5]
            .map(u16::to_be_bytes)
            .concat(),
    );
    bytes.extend([412, 0, 400].map(u32::to_be_bytes).concat());
    bytes.extend([code(400), vec![0; 4]].concat());
    let annotations = [
        0, 2, 0, 3, 0, 1, 0, 3, b'[', 0, 1, b'@', 0, 3, 0, 1, 0, 3, b'e', 0, 3, 0, 3, 0, 7, 0, 0,
    ];
    bytes.extend([0, 6, 0, 0, 0, annotations.len() as u8]);
    bytes.extend(annotations);
    bytes.extend([0, 0]);
    bytes
}

#[test]
fn only_the_jdk_can_force_inlining() {
    let cases = [
        (
            "java.base.jmod",
            "Ljdk/internal/vm/annotation/ForceInline;",
            "forced",
        ),
        ("rt.jar", "Ljava/lang/invoke/ForceInline;", "forced"),
        ("rt.jar", "Ljava/lang/Deprecated;", "too-big"),
        (
            "app.jar",
            "Ljdk/internal/vm/annotation/ForceInline;",
            "too-big",
        ),
        (
            "app.jmod",
            "Ljdk/internal/vm/annotation/ForceInline;",
            "too-big",
        ),
    ];
    for (file, annotation, verdict) in cases {
        let scratch = Scratch::empty().with(file, jar(&[("A.class", annotated(annotation))]));
        assert_eq!(
            scratch.rows(file, "verdict"),
            [verdict],
            "{file} {annotation}"
        );
        let sentence = if verdict == "forced" {
            "@ForceInline"
        } else {
            "too big to inline"
        };
        assert_contains(
            &scratch.stdout(&format!("explain A.m {file} --format table")),
            sentence,
        );
    }
}
