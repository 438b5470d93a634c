//! A JDK as input, and `javap` as the judge.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::fixtures::{big, jar_of};
use crate::run::{Ran, Scratch, assert_contains};

/// A runtime image with the one class `p/A` in module `m`.
pub fn image(word: fn(u32) -> [u8; 4]) -> Vec<u8> {
    let (class, strings) = (big("p/A"), b"\0m\0p\0A\0class\0");
    let [high, low] = (class.len() as u16).to_be_bytes();
    let location = [
        1 << 3,
        1,
        2 << 3,
        3,
        3 << 3,
        5,
        4 << 3,
        7,
        7 << 3 | 1,
        high,
        low,
        0,
    ];
    let words = [
        0xCAFE_DADA,
        1 << 16,
        0,
        1,
        1,
        location.len() as u32,
        strings.len() as u32,
        0,
        0,
    ];
    [&words.map(word).concat(), &location[..], strings, &class].concat()
}

#[test]
fn a_jdk_gives_each_class_once() {
    let scratch = Scratch::empty()
        .with("new/lib/modules", image(u32::to_le_bytes))
        .with("new/lib/jrt-fs.jar", jar_of(&["p/A"]))
        .with("new/jmods/m.jmod", jar_of(&["p/A"]))
        .with("old/jre/lib/rt.jar", jar_of(&["q/B"]))
        .with("old/lib/tools.jar", jar_of(&["q/B", "q/C"]))
        .with("other/lib/modules", "a list of kernel modules");
    assert_eq!(
        scratch.rows(".", "class,jar"),
        [
            "p.A ./new/lib/modules!/m",
            "q.B ./old/jre/lib/rt.jar",
            "q.C ./old/lib/tools.jar"
        ]
    );
    let inside = Ran::of(
        scratch
            .command(". --columns jar")
            .current_dir(scratch.path("new/lib")),
    );
    assert_eq!(crate::run::rows(&inside.stdout), ["./modules!/m"]);
    scratch.write(
        "jdk.zip",
        crate::fixtures::jar(&[
            ("jdk/lib/modules", image(u32::to_le_bytes)),
            ("lib/modules", b"text".into()),
        ]),
    );
    assert_eq!(scratch.rows("jdk.zip", "class"), ["p.A"]);
    assert_eq!(
        scratch.rows("new/jmods old/lib/tools.jar", "class"),
        ["p.A", "q.B", "q.C"]
    );
}

#[test]
fn images_of_either_byte_order_are_read_and_cut_ones_refused() {
    let bytes = image(u32::to_be_bytes);
    assert_eq!(
        Scratch::empty()
            .with("modules", &bytes)
            .rows("modules", "class,size"),
        ["p.A 400"]
    );
    assert_contains(
        &Scratch::empty()
            .with("modules", &bytes[..40])
            .error("modules"),
        "its index is damaged",
    );
    assert_contains(
        &Scratch::empty()
            .with("modules", &bytes[..100])
            .error("modules"),
        "modules: this JDK image is cut off",
    );
}

pub fn tool(scratch: &Scratch, command_line: &str) -> String {
    let mut words = command_line.split_whitespace();
    let ran = Ran::of(scratch.program(words.next().unwrap()).args(words));
    assert_eq!(ran.code, 0, "{command_line}: {}{}", ran.stdout, ran.stderr);
    ran.stdout + &ran.stderr
}

fn java_home(scratch: &Scratch) -> PathBuf {
    let settings = tool(scratch, "java -XshowSettings:properties -version");
    settings
        .lines()
        .find_map(|line| line.trim().strip_prefix("java.home = "))
        .unwrap()
        .into()
}

#[test]
#[ignore = "needs a JDK"]
fn opcodes_of_the_real_jdk_agree_with_javap() {
    let scratch = Scratch::empty();
    let classes = [
        "java.math.BigInteger",
        "java.util.Arrays",
        "java.util.regex.Matcher",
    ];
    let listing = tool(&scratch, &format!("javap -p -c {}", classes.join(" ")));
    let mut expected = BTreeMap::<&str, u64>::new();
    for (offset, rest) in listing
        .lines()
        .filter_map(|line| line.trim().split_once(": "))
    {
        let mnemonic = rest.split(' ').next().unwrap();
        if offset.parse::<u16>().is_ok() && mnemonic.starts_with(char::is_alphabetic) {
            *expected
                .entry(if mnemonic == "iinc_w" {
                    "iinc"
                } else {
                    mnemonic
                })
                .or_default() += 1;
        }
    }
    let expected: Vec<_> = expected
        .iter()
        .map(|(mnemonic, count)| format!("{mnemonic} {count}"))
        .collect();

    tool(
        &scratch,
        "jlink --add-modules java.base --compress=2 --output zipped",
    );
    for home in [java_home(&scratch), scratch.path("zipped")] {
        let arguments = format!(
            "opcodes --packages {} --exclude-packages *$* {}",
            classes.join(","),
            home.display()
        );
        let mut counts = scratch.rows(&arguments, "opcode,count");
        counts.sort();
        assert_eq!(counts, expected, "{}", home.display());
    }
    tool(
        &scratch,
        "jlink --add-modules java.base --compress=1 --output shared",
    );
    assert_contains(&scratch.error("shared"), "string sharing");
}
