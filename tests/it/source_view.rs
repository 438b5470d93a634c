//! `explain` shows the source of a move, if it can find the right one.

use std::fs;

use crate::fixtures::{classes_in, jar};
use crate::run::{Scratch, assert_contains, repository, sample};

const PRICING: &str = "com/acme/shop/Pricing.java";
const FIRST_ASSERT: &str = "52 B │ assert unitCents > 0";
const MISFIT: &str = "does not fit this method's line table";

fn source(path: &str) -> String {
    fs::read_to_string(repository("sample-jars/src").join(path)).unwrap()
}

fn pricing() -> String {
    source(&format!("app/{PRICING}"))
}

fn sources_jar(entry: &str) -> Vec<u8> {
    jar(&[(entry, pricing().into_bytes())])
}

fn explain(scratch: &Scratch, arguments: &str) -> String {
    scratch.stdout(&format!("explain Pricing.total --format table {arguments}"))
}

fn explain_with(text: impl AsRef<[u8]>) -> String {
    let scratch = Scratch::new().with(format!("code/{PRICING}"), text);
    explain(&scratch, "app.jar --source-root code")
}

#[test]
fn a_move_is_marked_with_its_bytes_and_signature() {
    let shown = explain_with(pricing());
    assert_contains(&shown, "Pricing.java:6\n");
    assert_contains(&shown, &format!("6 | /   {FIRST_ASSERT}"));
    assert_contains(&shown, "8 | |   48 B │ assert discountPercent");
    assert_contains(&shown, "= move to: private static void ");
}

#[test]
fn the_source_is_found_where_tools_put_it() {
    let gradle = "files-2.1/com.acme/app/1";
    let (gradle_jar, gradle_sources) = (
        format!("{gradle}/aa/app-1.jar"),
        format!("{gradle}/bb/app-1-sources.jar"),
    );
    for (classes, sources, module) in [
        ("lib/app.jar", "lib/app-sources.jar", ""),
        (&gradle_jar, &gradle_sources, ""),
        ("ivy/jars/app.jar", "ivy/srcs/app-sources.jar", ""),
        ("jdk/jre/lib/rt.jar", "jdk/src.zip", ""),
        ("jdk/jmods/shop.jmod", "jdk/lib/src.zip", "shop/"),
    ] {
        let scratch = Scratch::empty()
            .with(classes, sample("app.jar"))
            .with(sources, sources_jar(&format!("{module}{PRICING}")));
        assert_contains(&explain(&scratch, classes), FIRST_ASSERT);
    }
}

#[test]
fn the_source_is_found_in_the_module() {
    let is_pricing = |class: &Vec<u8>| class.windows(12).any(|name| name == b"Pricing.java");
    let mut classes = classes_in(&sample("app.jar")).into_iter();
    let class = classes.find(is_pricing).unwrap();
    for (built, sources) in [
        ("target/classes", "src/main/java"),
        ("target/test-classes", "src/test/java"),
        ("target/classes", "target/generated-sources/annotations"),
        ("build/classes/java/main", "src/jvmMain/java"),
        ("build/classes/java/main", "build/generated/source/proto"),
    ] {
        let scratch = Scratch::empty()
            .with(format!("{built}/com/acme/shop/Pricing.class"), &class)
            .with("build/libs/app.jar", sample("app.jar"))
            .with("target/app.jar", sample("app.jar"))
            .with(format!("{sources}/{PRICING}"), pricing());
        let own_jar = if built.starts_with("target") {
            "target/app.jar"
        } else {
            "build/libs/app.jar"
        };
        assert_contains(&explain(&scratch, built), FIRST_ASSERT);
        assert_contains(&explain(&scratch, own_jar), FIRST_ASSERT);
    }
}

#[test]
fn kotlin_need_not_lie_in_the_folder_of_its_package() {
    let text = source("advice/com/acme/advice/Inline.kt");
    let arguments =
        "explain Inline.Before.run advice.jar --freq-inline 150 --format table --source-root code";
    let scratch = Scratch::new().with("code/flat/Inline.kt", &text);
    assert_contains(&scratch.stdout(arguments), " B │ ");

    scratch.write("code/flat/Inline.kt", text.replace("com.acme", "other"));
    assert!(!scratch.stdout(arguments).contains('│'));
    assert!(!scratch.stdout(arguments).contains(MISFIT));
}

#[test]
fn a_source_that_does_not_fit_is_named_and_not_shown() {
    let right = pricing();
    for wrong in [
        format!("\n{right}"),
        format!("\n\n{right}"),
        right.replacen("\n\n", "\n", 1),
        right.replace("        if (member)", "        log();\n        if (member)"),
        right.replace("Math.min", "Math.max"),
        right.replace("long tax", "// long tax"),
        right[..right.len() / 2].to_owned(),
        String::new(),
    ] {
        let shown = explain_with(&wrong);
        assert_eq!(shown.matches(MISFIT).count(), 1, "{wrong}");
        assert!(!shown.contains('│'), "{wrong}");
    }
}

#[test]
fn a_later_root_serves_if_the_first_does_not_fit() {
    let scratch = Scratch::new()
        .with(format!("old/{PRICING}"), format!("\n{}", pricing()))
        .with("new.zip", sources_jar(PRICING));
    let shown = explain(&scratch, "app.jar --source-root old --source-root new.zip");
    assert_contains(&shown, FIRST_ASSERT);
    assert!(!shown.contains(MISFIT));
}

#[test]
fn any_way_of_saving_the_file_is_harmless() {
    let right = pricing();
    let expected = explain_with(&right);
    let utf16 = format!("\u{feff}{right}");
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        right.replace('\n', "\r\n").into_bytes(),
        right.replace('\n', "\r").into_bytes(),
        right.replace("    ", "\t").into_bytes(),
        format!("\u{feff}{right}").into_bytes(),
        utf16,
    ] {
        assert_eq!(explain_with(saved), expected);
    }

    let (before, after) = right.split_once("\"%\";").unwrap();
    let odd = b"\"%\"; // caf\xe9 \x1b[2J\x9b ";
    let shown = explain_with([before.as_bytes(), odd, &[b'x'; 9000], after.as_bytes()].concat());
    assert_contains(&shown, r"// café \u{1b}[2J\u{9b} xx");
    assert_contains(&shown, "x…\n");
    assert!(shown.len() < expected.len() + 500);
}

#[test]
fn a_huge_file_is_not_read() {
    let shown = explain_with(pricing() + &" ".repeat(8 << 20));
    assert_contains(&shown, "Pricing.java: larger than the limit of 8 MiB");
}

#[test]
fn a_root_must_be_readable() {
    let scratch = Scratch::new().with("notes.txt", "no zip");
    for root in ["nowhere", "notes.txt"] {
        let arguments = format!("explain Pricing.total app.jar --source-root {root}");
        assert_contains(&scratch.error(&arguments), root);
    }
}

#[test]
fn tables_do_not_change() {
    let without = Scratch::new();
    let with = Scratch::new().with("app-sources.jar", sources_jar(PRICING));
    for flags in ["--format json", "--format table --table suggestions"] {
        let arguments = format!("explain Pricing.total app.jar {flags}");
        assert_eq!(with.stdout(&arguments), without.stdout(&arguments));
    }
}

#[test]
fn a_move_is_widened_to_its_whole_statement() {
    // The throw goes on in a line that has no bytecode, and the bracket in the comment does not count.
    let right = source("app/com/acme/shop/Address.java");
    let text = right.replacen(
        "Arrays.toString(cells));\n        }\n",
        "Arrays.toString(cells) // )\n);\n}",
        1,
    );
    let scratch = Scratch::new().with("code/Address.java", text);
    let shown = scratch.stdout("explain Address.parse app.jar --format table --source-root code");
    assert_contains(&shown, "22 | /");
    assert_contains(&shown, "23 | |");
}

#[test]
fn only_the_first_of_many_methods_get_their_source() {
    let scratch = Scratch::empty().with(format!("code/{PRICING}"), pricing());
    for copy in 0..25 {
        scratch.write(format!("lib/app{copy}.jar"), sample("app.jar"));
    }
    let shown = explain(&scratch, "lib --source-root code");
    assert_eq!(shown.matches(FIRST_ASSERT).count(), 20);
    assert_contains(&shown, "only for the first 20 methods");
}
