//! The spellings of a method that `explain` takes, and the fewer that `jarscan.toml` does.

use jarscan::scan::Query;

use crate::fixtures::{big, class, class_with_code, code};
use crate::run::{Ran, Scratch, assert_contains, rows};

const TOTAL: &str = "com.acme.shop.Pricing total (JIIZ)J";
const OVERLOAD: &str =
    "com.acme.shop.Pricing total (Ljava/util/List;[Ljava/lang/Object;)Ljava/lang/String;";
const CONSTRUCTOR: &str = "com.acme.shop.Pricing <init> (I)V";

/// Each is a class, a name and a descriptor.
const METHODS: &[&str] = &[
    TOTAL,
    OVERLOAD,
    CONSTRUCTOR,
    "com.acme.shop.Pricing has a space ()V",
    "com.acme.shop.Pricing has ()V",
    "com.acme.shop.Pricing café ()V",
    "com.acme.shop.Main main ([Ljava/lang/String;)V",
    "a.Outer run ()V",
    "a.Outer$1 run ()V",
    "a.Outer$1 call ()V",
    "a.Outer$In call ()V",
    "a.Outer$In <init> (I)V",
    "a.Outer$In$1 accept ()V",
    "shaded.a.Outer run ()V",
    "a.Job work ()V",
    "a.Job$ work ()V",
    "k.Cart price-a1B2c3D (I)I",
    "k.Cart price-a1B2c3D$default (Lk/Cart;IILjava/lang/Object;)I",
    "k.Cart prices ()V",
    "k.Cart sum$shop (I)I",
    "k.Cart plus-impl (II)I",
    "k.Cart add$default (I)V",
    "k.Cart fetch$suspendImpl (Lk/Cart;)V",
    "k.Cart getWeight ()I",
    "k.Cart setWeight (I)V",
    "k.Cart setOpen (Z)V",
    "k.Cart load (ILkotlin/coroutines/Continuation;)Ljava/lang/Object;",
    "k.Cart load ([J)V",
    "k.Cart$load$2 invokeSuspend ()V",
    "k.Cart$items$1 invokeSuspend ()V",
    "k.Cart$Companion empty ()V",
    "k.Cart$1 empty ()V",
    "k.TextKt trim ()V",
    "k.TextKt__PartKt pad ()V",
    "k.TextKt$flow$1 invokeSuspend ()V",
];

fn closest(typed: &str) -> Vec<&'static str> {
    let query: Query = typed
        .parse()
        .unwrap_or_else(|error| panic!("{typed}: {error}"));
    let closeness = |method: &str| {
        let (class, rest) = method.split_once(' ').unwrap();
        let (name, descriptor) = rest.rsplit_once(' ').unwrap();
        query.closeness(class, name, descriptor)
    };
    let best = METHODS.iter().filter_map(|method| closeness(method)).min();
    METHODS
        .iter()
        .copied()
        .filter(|method| best.is_some() && closeness(method) == best)
        .collect()
}

/// Each line of `spellings` must give these methods.
#[track_caller]
fn assert_all_mean(spellings: &str, methods: &[&str]) {
    let mut wrong = Vec::new();
    for typed in spellings.lines().filter(|line| !line.trim().is_empty()) {
        if closest(typed) != methods {
            wrong.push(format!("{typed} gives {:?}", closest(typed)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_line_without_parameters_gives_every_overload() {
    let spellings = r#"
        total
        Pricing.total
        Pricing#total
        com/acme/shop/Pricing.total_[j]
        java/lang/Thread.run_[0];com/acme/shop/Main.main_[j];com/acme/shop/Pricing.total_[i] 412
        com/acme/shop/Main.main;com/acme/shop/Pricing.total;java/lang/Math.max;do_syscall_64_[k] 3
        1790000000   17.90%      179  com.acme.shop.Pricing.total
        [ 0] com.acme.shop.Pricing.total:12
        com.acme.shop.Pricing.total ()	1,204 ms (12.5%)
        com.acme.shop.Pricing.total(...)   120 12.00%
        total:12, Pricing (com.acme.shop)
        7f3a2c1 Lcom/acme/shop/Pricing;::total+0x1f (/tmp/perf-12.map)
        7f3a2c1 1a0 Lcom/acme/shop/Main;::main->Lcom/acme/shop/Pricing;::total
        java;Lcom/acme/shop/Main:::main;Lcom/acme/shop/Pricing:::total_[j] 7
        12.50%  java  perf-12.map  [.] Lcom.acme.shop.Pricing;::total
        45.12%  c2, level 4  com.acme.shop.Pricing::total, version 2, compile id 512
        0x00007f: mov %eax,%ebx  ;*iload_1 {reexecute=0} ; - com.acme.shop.Pricing::total@12 (line 6)
        24.9%  49.8% c.a.s.Pricing.total
        98   64 %  4       com.acme.shop.Pricing::total @ 4 (349 bytes)   made not entrant
        [0.1s][debug][jit,inlining]   @ 12   com.acme.shop.Pricing::total (349 bytes)   hot method too big
        <method id='1290' holder='1288' name='total' return='1170' bytes='349'/>
        at app//com.acme.shop.Pricing.total(Pricing.java:6) ~[app.jar:1.0]
        at loader/shop@1.2/com.acme.shop.Pricing.total(Unknown Source)
        at com.acme.shop.Pricing.total(shop@1.2/Pricing.java:6)
        at com.acme.shop.Pricing.total(Native Method)
        -XX:CompileCommand=inline,com.acme.shop.Pricing::total
        CompileCommand: inline com/acme/shop/Pricing.total bool inline = true
        exclude com/acme/shop/Pricing total
        "com.acme.shop.Pricing","total",349
        "added","com.acme.shop.Pricing","total",,349
        com.acme.shop.Pricing	total	349
        …me.shop.Pricing  tot…  349
        src/com/acme/shop/Pricing.java:6: com.acme.shop.Pricing.total has 349 bytes, 24 over its limit of 325
    "#;
    assert_all_mean(spellings, &[TOTAL, OVERLOAD]);
    assert_all_mean(
        "\u{1b}[1;32mcom.acme.shop.Pricing\u{1b}[0m  total",
        &[TOTAL, OVERLOAD],
    );
}

#[test]
fn parameters_choose_an_overload() {
    let spellings = r#"
        total(JIIZ)J
        Pricing.total(final long price, int a, int b, boolean c)
        com.acme.shop.Pricing.total(long, int, int, boolean) line: 6
        long com.acme.shop.Pricing.total(long, int, int, boolean):6
        com.acme.shop.Pricing.total (long, int, int, boolean)
        com.acme.shop.Pricing.total(long, int, int, boolean) Pricing.java:6
        12.5% - 1,204 ms - 50 inv. com.acme.shop.Pricing.total(long, int, int, boolean)
        com/acme/shop/Pricing.total(JIIZ)J_[j]
        Lcom/acme/shop/Pricing;total(JIIZ)J+0x1f (/tmp/jitted-1-2.so)
        0x00007fb32bec7100 0x0000000000000460 long com.acme.shop.Pricing.total(long, int, int, boolean)
        512 4 0 com.acme.shop.Pricing.total(JIIZ)J [0x00007fb32bec7008, 0x00007fb32bec7100 - 0x00007fb32bec7560]
        <task compile_id='5' method='com.acme.shop.Pricing total (JIIZ)J' bytes='349' stamp='0.1'>
        HotSpotOSRCompilation-409  Lcom/acme/shop/Pricing;  total  (JIIZ)J  (OSR@8) | 155688us 78B bytecodes
        J 123 c2 com.acme.shop.Pricing.total(JIIZ)J (349 bytes) @ 0x00007f3a [0x00007f00+0x000000000000003a]
        J 123% C2 com.acme.shop.Pricing.total(JIIZ)J shop@1.2 (349 bytes) @ 0x00007f3a
        j  com.acme.shop.Pricing.total(JIIZ)J+12
        # {method} {0x00007f3a} 'total' '(JIIZ)J' in 'com/acme/shop/Pricing'
        public static long total(long, int, int, boolean);
        12: invokestatic  #7  // Method com/acme/shop/Pricing.total:(JIIZ)J
        -XX:CompileCommand=inline,com/acme/shop/Pricing.total,(JIIZ)J
        inline com/acme/shop/Pricing.total (JIIZ)J
        "com.acme.shop","Pricing","total","long,int,int,boolean",349
        "com.acme.shop.Pricing","total",349,24,"too-big","long, int, int, boolean","(JIIZ)J","Pricing.java:6"
        {"class": "com.acme.shop.Pricing", "descriptor": "(JIIZ)J", "jar": "app.jar", "method": "total"},
        | `com.acme.shop.Pricing` | `total` | 349 | `long, int, int, boolean` | `(JIIZ)J` |
        com.acme.shop.Pricing total (JIIZ)J 349 code=6d29abc8
    "#;
    assert_all_mean(spellings, &[TOTAL]);
    let spellings = r#"
        Pricing#total(List, Object...)
        Pricing::total(Ljava.util.List;[Ljava.lang.Object;)
        com.acme.shop.Pricing.total(java.util.List, java.lang.Object[ ])
        com/acme/shop/Pricing.total(Ljava/util/List|[Ljava/lang/Object|)Ljava/lang/String|_[j] 3
        public <T> java.lang.String total(java.util.List<java.util.Map<K, T>>, T...) throws java.io.IOException;
        class java.lang.String com.acme.shop.Pricing.total(class java.util.List, class java.lang.Object[])
        "com.acme.shop","Pricing","total","java.util.List<T>,T...",349
    "#;
    assert_all_mean(spellings, &[OVERLOAD]);
}

#[test]
fn constructors_and_odd_names() {
    let spellings = r#"
        Pricing::new
        Pricing.Pricing(int)
        public com.acme.shop.Pricing(int);
        // Method com/acme/shop/Pricing."<init>":(I)V
        method='com.acme.shop.Pricing &lt;init&gt; (I)V'
        "com.acme.shop","Pricing","Pricing","int",12
    "#;
    assert_all_mean(spellings, &[CONSTRUCTOR]);
    assert_all_mean(
        "a.Outer$In.Outer$In(int)\nOuter.In(int)\nOuter.In.In",
        &["a.Outer$In <init> (I)V"],
    );
    let spellings = r#"
        has a space
        Pricing.`has a space`
        @ 7 com.acme.shop.Pricing::has a space (400 bytes)   hot method too big
        com.acme.shop.Pricing has%20a%20space ()V 400
    "#;
    assert_all_mean(spellings, &["com.acme.shop.Pricing has a space ()V"]);
    assert_all_mean(
        r"Pricing::caf\u00e9 (5 bytes)",
        &["com.acme.shop.Pricing café ()V"],
    );
}

#[test]
fn source_names_count_only_if_nothing_is_closer() {
    for (typed, expected) in [
        ("a.Outer.run", "a.Outer.run"),
        ("Outer.run", "a.Outer.run shaded.a.Outer.run"),
        ("Outer$1.run", "a.Outer$1.run"),
        ("Outer.call", "a.Outer$1.call a.Outer$In.call"),
        ("Outer.In.accept", "a.Outer$In$1.accept"),
        ("Job.work", "a.Job.work a.Job$.work"),
        ("Job$.work", "a.Job$.work"),
        ("Cart.price", "k.Cart.price-a1B2c3D"),
        ("Cart.price(amount: Money)", "k.Cart.price-a1B2c3D"),
        ("Cart.sum", "k.Cart.sum$shop"),
        ("Cart.plus", "k.Cart.plus-impl"),
        ("Cart.add", "k.Cart.add$default"),
        ("Cart.fetch", "k.Cart.fetch$suspendImpl"),
        ("Cart.weight", "k.Cart.getWeight k.Cart.setWeight"),
        ("Cart.isOpen", "k.Cart.setOpen"),
        ("Cart.load(id: Int)", "k.Cart.load"),
        ("Cart.load(LongArray)", "k.Cart.load"),
        ("Cart.load.invokeSuspend", "k.Cart$load$2.invokeSuspend"),
        ("k.Cart$load$2", "k.Cart$load$2.invokeSuspend"),
        ("Cart.items", "k.Cart$items$1.invokeSuspend"),
        ("Cart.empty", "k.Cart$Companion.empty"),
        ("Text.trim", "k.TextKt.trim"),
        ("k.trim", "k.TextKt.trim"),
        ("TextKt.pad", "k.TextKt__PartKt.pad"),
        ("Text.flow", "k.TextKt$flow$1.invokeSuspend"),
    ] {
        let names: Vec<_> = closest(typed)
            .iter()
            .map(|method| method.rsplit_once(' ').unwrap().0.replace(' ', "."))
            .collect();
        assert_eq!(names.join(" "), expected, "{typed}");
    }
}

#[test]
fn another_method_is_never_the_answer() {
    let spellings = r#"
        ricing.total
        Pricing.tot
        Main.total
        Pricing.total(int)
        Pricing.total(I)J
        com.other.Pricing.total
        com.acme.shop.Pricing
        Outer.new
        "com.other","Pricing","total","int",349
        "com.other.Tax","total","com.acme.shop.Main","main"
        at com.other.Tax.total(Pricing.java:6)
    "#;
    assert_all_mean(spellings, &[]);
}

#[test]
fn any_text_is_read_without_a_panic() {
    let pieces: Vec<_> =
        r#"L ; :: : ( ) [ < > <init> . / $ é … " "," = \u &lt; % _[ -> A m I class Kt"#
            .split(' ')
            .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let typed: String = (0..random.usize(..12))
            .map(|_| *random.choice(&pieces).unwrap())
            .collect();
        if let Ok(query) = typed.parse::<Query>() {
            query.closeness("a.A$m$1", "invokeSuspend", "(I)V");
            query.closeness("AKt", "m", "(I)V");
        }
    }
}

#[test]
fn our_own_rows_lead_back_to_their_method() {
    let body = code(400);
    let methods = [
        ("m", "(I)V", &body[..]),
        ("m", "(J)V", &body[..]),
        ("a|b c", "(J)V", &body[..]),
    ];
    for (name, descriptor, _) in methods {
        let scratch = Scratch::empty()
            .with("all/A.class", class_with_code("p/A$1", &methods))
            .with(
                "one/A.class",
                class_with_code("p/A$1", &[(name, descriptor, &body)]),
            );
        for format in ["csv", "json", "markdown", "table"] {
            let report = scratch.stdout(&format!("one --format {format}"));
            let row = report.lines().find(|line| line.contains("p.A$1")).unwrap();
            let ran = Ran::of(
                scratch
                    .command("explain --columns method,descriptor")
                    .args([row, "all"]),
            );
            assert_eq!(
                rows(&ran.stdout),
                [format!("{name} {descriptor}")],
                "{row}: {}",
                ran.stderr
            );
        }
    }
}

#[test]
fn explain_looks_inside_a_class_but_an_exemption_does_not() {
    let scratch = Scratch::empty()
        .with(
            "Outer.class",
            class("p/Outer", &[("run", 400), ("price-impl", 400)]),
        )
        .with(
            "Outer$1.class",
            class("p/Outer$1", &[("run", 400), ("call", 400)]),
        )
        .with("Other.class", big("p/Other"));
    assert_eq!(scratch.rows("explain Outer.run .", "class"), ["p.Outer"]);
    assert_eq!(scratch.rows("explain Outer.call .", "class"), ["p.Outer$1"]);
    assert_eq!(
        scratch.rows("explain p/Outer.run;q/Absent.call .", "class,method"),
        ["p.Outer run"]
    );
    assert_contains(
        &scratch.error("explain p/Outer.rn_[j] ."),
        "nearest are:\n  p.Outer.run()V",
    );

    let exempt = |pattern| format!("[[exempt]]\npattern = '{pattern}'\n");
    scratch.write(
        "jarscan.toml",
        ["Outer.run", "Outer.call", "Outer.price", "p.Other"]
            .map(exempt)
            .concat(),
    );
    let mut offenders = rows(
        &scratch
            .run("check . --format csv --columns class,method")
            .stdout,
    );
    offenders.sort();
    assert_eq!(
        offenders,
        ["p.Outer price-impl", "p.Outer$1 call", "p.Outer$1 run"]
    );
}
