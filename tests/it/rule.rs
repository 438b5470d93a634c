//! Which methods are listed, and in what order.

use crate::fixtures::{big, class, jar, jar_of};
use crate::run::{Scratch, assert_contains};

fn sizes() -> Scratch {
    let methods = [
        ("under", 324),
        ("at", 325),
        ("over", 326),
        ("compiled", 8000),
        ("huge", 8001),
        ("<clinit>", 9000),
    ];
    Scratch::empty().with("S.class", class("p/S", &methods))
}

#[test]
fn verdicts_follow_hotspot() {
    assert_eq!(
        sizes().rows("S.class", "method,size,over_by,verdict"),
        [
            "huge 8001 7676 huge",
            "compiled 8000 7675 too-big",
            "over 326 1 too-big",
            "at 325 0 at-limit"
        ]
    );
    assert_eq!(
        sizes().rows("S.class --freq-inline 8001", "method,verdict"),
        ["huge huge"]
    );
}

#[test]
fn size_filters() {
    let scratch = sizes();
    assert_eq!(
        scratch.rows("S.class --include-clinit --top 2", "method"),
        ["<clinit>", "huge"]
    );
    assert_eq!(
        scratch.rows("S.class --freq-inline 324 --max-size 325", "method,verdict"),
        ["at too-big", "under at-limit"]
    );
    assert_contains(
        &scratch.error("S.class --max-size 100"),
        "below --freq-inline 325",
    );
    assert_eq!(
        scratch.rows("S.class --table jars", "classes,methods,listed,largest"),
        ["1 6 4 8001"]
    );
}

#[test]
fn package_filters_respect_package_boundaries() {
    let scratch = Scratch::empty().with(
        "x.jar",
        jar_of(&["a/b/A", "a/b/A$1", "a/b/c/B", "a/bc/C", "c/D", "E"]),
    );
    let classes = |flags: &str| scratch.rows(&format!("x.jar {flags}"), "class");
    assert_eq!(
        classes("--packages a.b,c.*"),
        ["a.b.A", "a.b.A$1", "a.b.c.B", "c.D"]
    );
    assert_eq!(classes("--packages a --exclude-packages a.b.*"), ["a.bc.C"]);
    assert_eq!(classes("--packages a.b.A"), ["a.b.A", "a.b.A$1"]);
    assert_eq!(classes("--packages *.c"), ["a.b.c.B"]);
    assert_contains(&scratch.run("x.jar --packages z").stderr, "among 6 classes");
}

/// Sizes and lines are those that `javap -c -l` prints for the sample jars.
#[test]
fn sample_rows() {
    assert_eq!(
        Scratch::new().stdout("--freq-inline 325 app.jar"),
        r#""class","method","size","over_by","verdict","parameters","descriptor","source","artifact","jar"
"com.acme.shop.Shipping","rate",354,29,"too-big","int, int","(II)I","Shipping.java:6","","app.jar"
"com.acme.shop.Pricing","total",349,24,"too-big","long, int, int, boolean","(JIIZ)J","Pricing.java:6","","app.jar"
"com.acme.shop.Address","parse",333,8,"too-big","int, java.lang.String[]","(I[Ljava/lang/String;)Lcom/acme/shop/Address;","Address.java:21","","app.jar"
"#
    );
}

#[test]
fn the_same_bytes_come_out_at_any_thread_count() {
    let scratch = Scratch::empty();
    for copy in 0..6 {
        let entries: Vec<_> = (0..900)
            .map(|n| (format!("C{n}.class"), big(&format!("p/C{}", n % 40))))
            .collect();
        scratch.write(format!("{copy}.jar"), jar(&entries));
    }
    let one = scratch.stdout(". --format json -j 1");
    assert_eq!(one, scratch.stdout(". --format json -j 8"));
    let all = scratch.rows(".", "class,jar");
    assert_eq!(all.len(), 5400);
    assert_eq!(scratch.rows(". --top 300 -j 1", "class,jar"), all[..300]);
}
