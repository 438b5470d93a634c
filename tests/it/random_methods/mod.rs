//! Random Java methods must behave the same on a JVM before and after they are split.
//!
//! Each logs what it computes, catches and locks. The logs, results, exceptions with their lines, and the default
//! `serialVersionUID` are compared. `RANDOM_METHODS` sets how many methods there are, and `RANDOM_SEED` the seed of
//! the first class; the others count up from it.
//!
//! ```text
//! RANDOM_METHODS=100000 cargo test --release --test it random_methods -- --ignored --nocapture
//! ```

mod batch;
mod classes;
mod expressions;
mod source;
mod statements;

use std::collections::BTreeSet;

use batch::{Batch, Counts, ORIGINAL};
use classes::METHODS_PER_CLASS;
use source::Dialect;

/// Each limit, with the percentage of the methods over it that must be split.
const LIMITS: [(u32, usize); 3] = [(40, 5), (100, 30), (325, 70)];

/// A class's dialect follows from its seed.
const DIALECTS: [Dialect; 6] = [
    Dialect::Modern,
    Dialect::Modern,
    Dialect::Modern,
    Dialect::Frameless,
    Dialect::Eclipse,
    Dialect::Subroutines,
];

/// A compiler holds a whole batch in memory.
const CLASSES_PER_BATCH: usize = 500;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect(name))
}

fn seeds_of(dialect: Dialect) -> Vec<u64> {
    let first = setting("RANDOM_SEED", 0);
    let classes = setting("RANDOM_METHODS", 240).div_ceil(METHODS_PER_CLASS as u64);
    (first..first + classes)
        .filter(|&seed| DIALECTS[seed as usize % DIALECTS.len()] == dialect)
        .collect()
}

fn compare(dialect: Dialect) {
    let mut folders = vec![ORIGINAL.to_owned()];
    folders.extend(LIMITS.map(|(limit, _)| limit.to_string()));
    let mut totals = [Counts::default(); LIMITS.len()];
    let mut compared = 0;
    for seeds in seeds_of(dialect).chunks(CLASSES_PER_BATCH) {
        let batch = Batch::random(dialect, seeds);
        for (total, (limit, _)) in totals.iter_mut().zip(LIMITS) {
            let counts = batch.split(limit);
            total.tried += counts.tried;
            total.split += counts.split;
        }
        compared += batch.run(&[], &folders).matches("compared ").count() * METHODS_PER_CLASS;
    }
    println!("{dialect:?}: {compared} methods behave the same");
    for (Counts { tried, split }, (limit, percentage)) in totals.into_iter().zip(LIMITS) {
        println!("{dialect:?}: {split} of {tried} came within {limit} bytes");
        assert!(split * 100 >= tried * percentage, "too few were split");
    }
}

#[test]
#[ignore = "needs a JDK"]
fn methods_from_javac_behave_the_same() {
    compare(Dialect::Modern);
    compare(Dialect::Frameless);
}

#[test]
#[ignore = "needs a JDK and Maven"]
fn methods_from_ecj_behave_the_same() {
    compare(Dialect::Eclipse);
    compare(Dialect::Subroutines);
}

/// The name and the source of a class with one method that is not random.
fn class_around(number: usize, body: &str) -> (String, String) {
    let source = format!(
        "import support.*; import java.awt.PageAttributes.*;
        import java.time.chrono.*; import java.util.concurrent.atomic.*;
        public class Random{number} implements java.io.Serializable {{
            static void method(int p0, String p3) {{ {body} }}
            public static void run(int p0, long p1, double p2, String p3, int[] p4) {{ method(p0, p3); }}
        }}"
    );
    (format!("Random{number}"), source)
}

#[test]
#[ignore = "needs a JDK"]
fn kotlin_names_the_same_method_for_a_null_parameter() {
    let check = r#"kotlin.jvm.internal.Intrinsics.checkNotNullParameter(p3, "p3");"#;
    let body = check.to_owned() + &"Trace.log(p0);".repeat(40);
    let batch = Batch::compile(Dialect::Modern, [class_around(0, &body)]);
    assert_eq!(batch.split(40).split, 1);
    batch.run(&[], &[ORIGINAL, "40"].map(str::to_owned));
}

/// Where two classes meet, a frame names their common superclass, even if that is not public.
#[test]
#[ignore = "needs a JDK"]
fn no_helper_casts_to_a_hidden_class_of_the_jdk() {
    let pairs = [
        ("new StringBuilder()", "new StringBuffer()"),
        ("new LongAdder()", "new DoubleAdder()"),
        ("MinguoDate.of(1, 2, 3)", "ThaiBuddhistDate.of(1, 2, 3)"),
        ("MediaType.A4", "ColorType.COLOR"),
    ];
    let mut sources = Vec::new();
    for (number, (left, right)) in pairs.into_iter().enumerate() {
        let uses = "Trace.log((Object) either);".repeat(20);
        let others = "Trace.log(p0);".repeat(40);
        let body = format!("var either = p0 > 0 ? {left} : {right}; {uses} {others} {uses}");
        sources.push(class_around(number, &body));
    }
    let batch = Batch::compile(Dialect::Modern, sources);
    assert_eq!(batch.split(300).split, pairs.len());
    batch.split(100);
    batch.run(&[], &[ORIGINAL, "300", "100"].map(str::to_owned));
}

/// The keys of each case are spread over the whole table.
#[test]
#[ignore = "needs a JDK"]
fn a_table_of_shared_cases_is_divided_by_its_keys() {
    let mut cases = String::new();
    for case in 0..5 {
        for key in (case..300).step_by(7) {
            cases += &format!("case {}:", key * 3);
        }
        cases += ["p0 += 5;", "p0 *= 3; break;", "continue;"][case % 3];
    }
    let body = format!(
        "for (int key = -1; key < 901; key++) {{
            try {{ switch (key) {{ {cases} default: p0 += p3.length(); }} }}
            catch (NullPointerException e) {{ p0--; }}
            Trace.log(p0);
        }}"
    );
    let batch = Batch::compile(Dialect::Modern, [class_around(0, &body)]);
    assert_eq!(batch.split(600).split, 1);
    assert_eq!(batch.split(325).split, 1);
    batch.run(&[], &[ORIGINAL, "600", "325"].map(str::to_owned));
}

/// The methods that a log of `-XX:+PrintCompilation` says were given up. A helper counts as its method.
fn given_up(log: &str) -> BTreeSet<String> {
    let mut methods = BTreeSet::new();
    for line in log.lines() {
        if !line.contains("COMPILE SKIPPED") && !line.contains("not compilable") {
            continue;
        }
        if let Some(name) = line.split(' ').find(|word| word.starts_with("Random")) {
            let method = name.split("$part").next().unwrap();
            methods.insert(method.replace(['<', '>'], ""));
        }
    }
    methods
}

const COMPILERS: [&[&str]; 2] = [
    &["-XX:TieredStopAtLevel=1"],
    &[
        "-XX:TieredStopAtLevel=4",
        "-XX:-TieredCompilation",
        "-XX:-Inline",
    ],
];

/// Compiles each method before its first call.
fn compilation_log(batch: &Batch, compiler: &[&str], folder: &str) -> String {
    let flags = [
        "-Xcomp",
        "-XX:CompileCommand=quiet",
        "-XX:CompileCommand=compileonly,Random*::*",
        "-XX:+PrintCompilation",
    ];
    let log = batch.run(&[&flags, compiler].concat(), &[folder.to_owned()]);
    batch.check(log.contains("::method"), "nothing was compiled");
    log
}

/// C1 has rules of its own for handlers, which some originals break too.
#[test]
#[ignore = "needs a JDK"]
fn hotspot_still_compiles_split_methods() {
    let mut seeds = seeds_of(Dialect::Modern);
    seeds.truncate((seeds.len() / 4).clamp(1, 30));
    let batch = Batch::random(Dialect::Modern, &seeds);
    assert!(batch.split(150).split > 0);
    for compiler in COMPILERS {
        let before = compilation_log(&batch, compiler, ORIGINAL);
        let after = compilation_log(&batch, compiler, "150");
        let lost = &given_up(&after) - &given_up(&before);
        let lines: Vec<_> = after
            .lines()
            .filter(|line| line.contains("SKIPPED"))
            .collect();
        batch.check(
            lost.is_empty(),
            &format!("{compiler:?} gives up {lost:?}: {lines:#?}"),
        );
    }
}

/// Neither compiler takes a method whose locks it cannot pair.
#[test]
#[ignore = "needs a JDK"]
fn hotspot_compiles_split_methods_that_take_locks() {
    let work = "Trace.mayThrow(p0++ * 16); Trace.logLocks();".repeat(12);
    let bodies = [
        format!("{work} synchronized (Trace.LOCK0) {{ {work} }} {work}"),
        format!("synchronized (Trace.LOCK0) {{ {work} if (p3 == null) return; {work} }}"),
        format!("synchronized (Trace.LOCK0) {{ {work} synchronized (Trace.LOCK1) {{ {work} }} }}"),
        format!(
            "while (Trace.hasFuel()) {{ synchronized (Trace.LOCK0) {{
                try {{ {work} Trace.mayThrow(p0); }} catch (RuntimeException e) {{ Trace.log(p0); break; }}
            }} {work} }}"
        ),
    ];
    // It takes one lock twice, so it shows that a refusal would be seen.
    let control =
        "Object lock = Trace.LOCK0; synchronized (lock) { synchronized (lock) { p0++; } }";
    let mut sources = vec![class_around(0, control)];
    for body in &bodies {
        sources.push(class_around(sources.len(), body));
    }
    let batch = Batch::compile(Dialect::Modern, sources);
    assert_eq!(batch.split(120).split, bodies.len());
    batch.run(&[], &[ORIGINAL, "120"].map(str::to_owned));
    for compiler in COMPILERS {
        let log = compilation_log(&batch, compiler, "120");
        batch.check(
            given_up(&log) == ["Random0::method".to_owned()].into(),
            &log,
        );
    }
}
