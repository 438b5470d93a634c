//! The breakdown, and proof of the advice: javac and kotlinc compiled each sample before and after the move.

use crate::fixtures::{additions, class_with_code, jar};
use crate::jdk::tool;
use crate::run::{BINARY, Ran, Scratch, assert_contains, repository};

#[test]
fn predictions_are_within_four_bytes_of_the_compiler() {
    let scratch = Scratch::new();
    let size = |class: &str| {
        scratch.rows(&format!("explain {class}.run advice.jar"), "size")[0]
            .parse::<u32>()
            .unwrap()
    };
    for (class, limit, kind) in [
        ("Asserts", 110, "assert"),
        ("Throws", 80, "throw-path"),
        ("Logging", 65, "logging"),
        ("Finally", 120, "handler"),
        ("Catch", 48, "handler"),
        ("Switch", 110, "switch-table"),
        ("Cases", 70, "switch-table"),
        ("Inline", 120, "inlined"),
    ] {
        let after = size(&format!("{class}.After"));
        let arguments = format!(
            "explain {class}.Before.run advice.jar --freq-inline {limit} --table suggestions"
        );
        let [suggestion] = &scratch.rows(&arguments, "kind,size_after")[..] else {
            panic!("{class}: not one move")
        };
        let (suggested, predicted) = suggestion.split_once(' ').unwrap();
        assert_eq!(suggested, kind);
        assert!(
            predicted.parse::<u32>().unwrap().abs_diff(after) <= 4,
            "{class}: {predicted} predicted, {after} compiled"
        );
    }
}

#[test]
fn every_table_adds_up_to_the_size() {
    let scratch = Scratch::new();
    let sum = |row: &str| {
        row.split(' ')
            .map(|cell| cell.parse::<u32>().unwrap())
            .sum::<u32>()
    };
    for table in ["breakdown", "lines", "instructions"] {
        assert_eq!(
            sum(&scratch
                .rows(
                    &format!("explain Pricing.total app.jar --table {table}"),
                    "bytes"
                )
                .join(" ")),
            349
        );
    }
    let sizes = scratch.rows(". --why --freq-inline 1", "size");
    let parts = scratch.rows(
        ". --why --freq-inline 1",
        "assert,throw_path,handler,logging,switch_table,inlined,other",
    );
    assert_eq!(
        parts
            .iter()
            .map(|row| sum(row).to_string())
            .collect::<Vec<_>>(),
        sizes
    );
}

/// The offsets are `javap`'s: the three asserts of `Pricing.total` end at 158.
#[test]
fn a_diagnosis_reads_as_text() {
    let scratch = Scratch::new();
    let text = scratch.stdout("explain com.acme.shop.Pricing::total app.jar --format table");
    assert_contains(
        &text,
        "Pricing.java:6 in app.jar\n  349 bytes, 24 over the limit of 325",
    );
    assert_contains(
        &text,
        "lines 6-8 → private static void totalChecks(long unitCents, int quantity, int discountPercent): \
         the run of asserts takes 158 bytes and looks cold; 349 becomes 197",
    );
    let listing = scratch.rows(
        "explain Pricing#total app.jar --table instructions",
        "offset,line,kind,opcode,operands",
    );
    assert_eq!(
        listing[0],
        "0 6 assert getstatic com.acme.shop.Pricing.$assertionsDisabled: Z"
    );
    assert_contains(&listing.join("\n"), "assert ldc \"unit price \"");
}

#[test]
fn the_fewest_moves_or_the_heaviest_parts() {
    let scratch = Scratch::new();
    let kinds = |arguments: &str| {
        scratch
            .rows(&format!("explain {arguments} --table suggestions"), "kind")
            .join(" ")
    };
    assert_eq!(kinds("Address.parse app.jar"), "throw-path");
    assert_eq!(
        kinds("Address.parse app.jar --freq-inline 260"),
        "throw-path throw-path"
    );
    assert_eq!(kinds("Address.parse app.jar --freq-inline 333"), "");
    assert_eq!(
        kinds("Shipping.rate app.jar --freq-inline 20"),
        "not-enough switch-table statements statements heavy-lines heavy-lines heavy-lines heavy-case heavy-case heavy-case"
    );
}

#[test]
fn several_matches_are_all_shown_and_none_gives_the_nearest() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.rows("explain Before.run advice.jar", "class").len(),
        8
    );
    assert_eq!(
        scratch.rows("explain Address.Address(String...) app.jar", "method"),
        ["<init>"]
    );
    assert_contains(
        &scratch.error("explain Pricng.totl app.jar"),
        "nearest are:\n  com.acme.shop.Pricing.total(JIIZ)J\n",
    );
}

#[test]
fn without_debug_information_offsets_stand_for_lines() {
    // iload_0, ifeq 45, 39 nops, aconst_null, athrow, return
    let code = [&[0x1A, 0x99, 0, 44][..], &[0; 39], &[0x01, 0xBF, 0xB1]].concat();
    let scratch = Scratch::empty().with("A.class", class_with_code("A", &[("m", "(I)V", &code)]));
    assert_eq!(
        scratch.rows("explain m A.class --table lines", "offset,bytes"),
        ["0 4", "4 41", "45 1"]
    );
    assert_contains(
        &scratch.stdout("explain m A.class --freq-inline 20 --format table"),
        "offsets 4-44 → private static Object mFailure(): the throw takes 41 bytes",
    );
}

#[test]
fn a_huge_method_aims_at_being_compiled() {
    let scratch = Scratch::empty().with(
        "A.class",
        class_with_code("A", &[("m", "(I)I", &additions(2700))]),
    );
    assert_eq!(
        scratch.rows("explain m A.class", "size,target"),
        ["8102 8000"]
    );
    assert_eq!(
        scratch.rows("explain m A.class --freq-inline 325", "target"),
        ["325"]
    );
    assert_contains(
        &scratch.stdout("explain m A.class --format table"),
        "102 bytes less and it is compiled",
    );
    assert_eq!(
        scratch.rows("explain m A.class --table suggestions", "kind"),
        ["statements", "fix"]
    );
    assert_eq!(
        scratch.rows("A.class --why", "size_after"),
        scratch.rows("explain m A.class", "size_after")
    );
}

#[test]
fn generated_code_gets_a_command_that_works() {
    let methods = [("jjMoveNfa_0", "(I)I", &additions(200)[..])];
    let scratch = Scratch::empty().with(
        "a b.jar",
        jar(&[("p/A$1.class", class_with_code("p/A$1", &methods))]),
    );
    let first = &scratch.rows("explain jjMoveNfa_0 . --table suggestions", "suggestion")[0];
    let (reason, command) = first.split_once(": jarscan ").unwrap();
    assert_contains(reason, "JavaCC wrote this code");
    let ran = Ran::of(scratch.program(BINARY).args(shlex::split(command).unwrap()));
    assert_eq!(ran.code, 0, "{command}: {}", ran.stderr);
    assert!(scratch.rows("fixed --freq-inline 326", "method").is_empty());
}

#[test]
fn a_loop_that_never_returns_is_no_throw_path() {
    // iload_0, ifeq 0, aconst_null, athrow
    let scratch = Scratch::empty().with(
        "A.class",
        class_with_code("A", &[("m", "(I)V", &[0x1A, 0x99, 0xFF, 0xFF, 0x01, 0xBF])]),
    );
    assert_eq!(
        scratch.rows("explain m A.class --table breakdown", "kind,bytes"),
        ["other 4", "throw-path 2"]
    );
}

#[test]
#[ignore = "needs a JDK"]
fn the_jvm_inlines_the_method_after_the_suggested_move() {
    let sources = repository("sample-jars/src/app/com/acme/shop");
    let scratch = Scratch::new().with(
        "Pricing.java",
        with_asserts_moved(&std::fs::read_to_string(sources.join("Pricing.java")).unwrap()),
    );
    tool(&scratch, "javac -d fixed Pricing.java");
    let log = |class_path: &str| {
        let log = tool(
            &scratch,
            &format!(
                "java -Xbatch -XX:-TieredCompilation -XX:+UnlockDiagnosticVMOptions -XX:+PrintInlining -cp {class_path} com.acme.shop.Main 5"
            ),
        );
        log.lines()
            .filter(|line| line.contains("Pricing::total"))
            .collect::<String>()
    };
    assert_contains(&log("app.jar"), "hot method too big");
    let after = log("fixed:app.jar");
    assert!(
        after.contains("(197 bytes)   inline (hot)") && !after.contains("too big"),
        "{after}"
    );
}

/// `Pricing.java` as the suggestion for `total` says.
pub fn with_asserts_moved(source: &str) -> String {
    let (asserts, rest): (Vec<_>, Vec<_>) = source
        .lines()
        .partition(|line| line.trim().starts_with("assert "));
    let helper = format!(
        "static void check(long unitCents, int quantity, int discountPercent) {{ {} }}",
        asserts.concat()
    );
    let rest = rest.join("\n").replace(
        "member) {\n        long",
        "member) { check(unitCents, quantity, discountPercent);\n long",
    );
    format!("{}{helper}}}", rest.strip_suffix('}').unwrap())
}

#[test]
fn advice_keeps_behaviour_and_names_only_code_in_the_source() {
    let scratch = Scratch::new();
    let kinds = |method: &str, limit: u32| {
        scratch
            .rows(
                &format!("explain {method} advice.jar --freq-inline {limit} --table suggestions"),
                "kind",
            )
            .join(" ")
    };
    assert!(!kinds("fallsThrough", 60).contains("switch-table"));
    assert_eq!(kinds("logsAndCounts", 40), "logging");
    assert!(
        !kinds("InlineKt.resumed", 100).contains("throw-path")
            && !kinds("InlineKt.resumed", 100).contains("case")
    );
    // What is left is `iload_1, iload_0, idiv, ireturn`.
    assert_eq!(
        scratch.rows(
            "explain asserted advice.jar --table breakdown",
            "kind,bytes"
        )[1],
        "other 4"
    );
}
