//! JarScan's command line and layout.

use crate::fixtures::{class, jar, jar_of};
use crate::run::{Scratch, assert_contains};

#[test]
fn declared_methods_are_spelled_as_javap_does() {
    let lines = Scratch::new().stdout("--mode=MAXMETHODSIZE --limit=1 shop.war");
    assert!(
        lines.starts_with("\"com.acme.shop\",\"Shipping\",\"rate\",\"int,int\",354\n"),
        "{lines}"
    );
    for line in [
        r#""com.acme.shop","Address","Address","java.lang.String...",10"#,
        r#""com.acme.text","Escapes$Style","Escapes$Style","",7"#,
        r#""sort","java.util.List<T>,java.util.Map<java.lang.String, ? extends T>","#,
    ] {
        assert_contains(&lines, line);
    }
    assert!(!lines.contains("clinit"));
}

#[test]
fn each_mode_has_its_layout() {
    let scratch = Scratch::new();
    let first = |flags: &str| {
        scratch
            .stdout(&format!("--mode={flags} text-1.10.jar"))
            .lines()
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(
        first("methodLength --length=328"),
        r#""com.acme.text","Escapes","entity","java.lang.String",328"#
    );
    assert_eq!(
        first("invokeCount --limit=many"),
        r#""invokevirtual","java.lang.String.equals(java.lang.Object)",10"#
    );
    assert_eq!(
        first("sequenceSearch --sequence=multianewarray"),
        r#""com.acme.text.Escapes.weigh(int,int...)",3"#
    );
    assert_eq!(
        scratch.stdout("--mode=allocationCount --limit=1 text-1.10.jar"),
        "\"new\",\"com.acme.text.Escapes$Style\",2\n\"newarray\",\"long\",1\n\
         \"anewarray\",\"com.acme.text.Escapes$Style\",1\n\"multianewarray\",\"[[D\",1\n"
    );
    let scratch = scratch.with("A.class", class("A", &[("a", 1), ("b", 4), ("c", 4)]));
    let all = |flags: &str| scratch.stdout(&format!("--mode={flags} A.class"));
    assert_eq!(all("methodSizeHisto --limit=1"), "4,2\n1,1\n");
    assert_eq!(all("instructionCount --limit=1"), "nop,6\n");
    assert_eq!(
        all("sequenceCount --length=3"),
        "nop,nop,nop,2\nnop,nop,return,2\n"
    );
    assert_eq!(all("nextInstructionFreq --limit=1"), "nop,nop,4\n");
}

#[test]
fn packages_are_plain_prefixes_and_equal_rows_stay() {
    let scratch = Scratch::empty()
        .with("x.jar", jar_of(&["a/b/A", "a/bc/B", "c/C"]))
        .with("y.jar", jar_of(&["a/b/A"]));
    let packages = |list| {
        scratch
            .stdout(&format!(
                "--mode=maxMethodSize --limit=400 --packages={list} ."
            ))
            .lines()
            .count()
    };
    assert_eq!(
        [packages("a.b"), packages("a.b.*,"), packages("a.b.*,c")],
        [3, 2, 3]
    );
}

#[test]
fn names_stay_text() {
    let methods = [
        ("-deprecated_x", 5),
        ("=cmd|x", 4),
        ("-1+2", 3),
        ("a\",\"=b c", 2),
    ];
    let scratch = Scratch::empty().with(
        "x.jar",
        jar(&[("BOOT-INF/classes/A.class", class("A", &methods))]),
    );
    assert_eq!(
        scratch.stdout("--mode=maxMethodSize --limit=1 x.jar"),
        r#""","A","-deprecated_x","",5
"","A","'=cmd|x","",4
"","A","'-1+2","",3
"","A","a"",""=b c","",2
"#
    );
}

#[test]
fn mistakes_are_exit_2() {
    let scratch = Scratch::new();
    assert_contains(
        &scratch.error("--mode=maxMethodSize --limit=0 app.jar"),
        "--limit=N",
    );
    assert_contains(&scratch.error("--mode=instructionCount"), "nothing to scan");
    assert_contains(
        &scratch.error("--mode=instructionCount --format json app.jar"),
        "--format",
    );
    assert_contains(
        &scratch.error("--mode=sequenceSearch --sequence=dupe app.jar"),
        "did you mean",
    );
    assert_contains(
        &scratch
            .run("--verbose --mode=instructionCount --limit=3 app.jar")
            .stderr,
        "3 rows",
    );
}
