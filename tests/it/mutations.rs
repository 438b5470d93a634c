//! Seeded damage to our own classes and jars: never a panic, and never a silent wrong answer.

use fastrand::Rng;
use jarscan::advice::Analysis;
use jarscan::class::{ClassFile, Index};
use jarscan::jit::{LogBuilder, Origin, Wanted};
use jarscan::ops::freq_inline::FreqInline;
use jarscan::rewrite::split_class;
use jarscan::scan::Scanner;

use crate::fixtures::{classes_in, every_method, kotlin_classes};
use crate::run::{SAMPLES, Scratch, sample};

pub fn mutate(original: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..bytes.len());
        match rng.u8(..8) {
            0 => drop(bytes.remove(at)),
            1 => bytes.insert(at, rng.u8(..)),
            2 => bytes[at] = 0xFF,
            3 => bytes[at] = 0,
            _ => bytes[at] = rng.u8(..),
        }
    }
    bytes
}

pub fn sample_classes() -> Vec<Vec<u8>> {
    [
        classes_in(&sample("app.jar")),
        classes_in(&sample("text-1.10.jar")),
    ]
    .concat()
}

/// Whether the class could be read in full.
fn reads(bytes: &[u8]) -> bool {
    let (mut index, mut instructions) = (Index::default(), Vec::new());
    let Ok(class) = ClassFile::parse(bytes, &mut index) else {
        return false;
    };
    let mut bytes_in_nodes = 0;
    class.for_each_node(|node| bytes_in_nodes += node.span.len());
    assert_eq!(bytes_in_nodes, bytes.len());
    class
        .methods()
        .filter_map(|method| Some((method, method.code()?)))
        .all(|(method, code)| {
            let _ = (
                class.source_file(),
                code.first_line(),
                code.handlers().count(),
            );
            code.decode(&mut instructions).is_ok()
                && Analysis::new(&method, code, &instructions)
                    .map(|analysis| analysis.plan(20))
                    .is_ok()
                && instructions.iter().all(|instruction| {
                    let _ = code.describe(instruction);
                    let mut targets = code
                        .cases(instruction)
                        .into_iter()
                        .map(|case| case.1)
                        .chain(code.target(instruction));
                    targets.all(|target| code.position(&instructions, instruction, target).is_ok())
                })
        })
}

#[test]
fn every_truncated_class_is_refused() {
    for class in sample_classes() {
        assert!(reads(&class));
        assert!((0..class.len()).all(|length| !reads(&class[..length])));
    }
}

#[test]
fn mutated_classes_never_panic() {
    let mut rng = Rng::with_seed(1);
    for class in [sample_classes(), classes_in(&sample("advice.jar"))].concat() {
        let read = (0..500)
            .filter(|_| reads(&mutate(&class, &mut rng)))
            .count();
        assert!(
            (1..500).contains(&read),
            "the mutations should hit both harmless and harmful bytes"
        );
    }
}

#[test]
fn mutated_classes_are_split_or_refused() {
    let mut rng = Rng::with_seed(4);
    let (mut split, mut refused) = (0, 0);
    let originals = [
        sample_classes(),
        classes_in(&sample("advice.jar")),
        kotlin_classes(),
    ];
    for original in originals.concat() {
        for _ in 0..20 {
            let (bytes, mut index) = (mutate(&original, &mut rng), Index::default());
            let Ok(class) = ClassFile::parse(&bytes, &mut index) else {
                continue;
            };
            let limit = rng.u32(30..200);
            let result = split_class(&class, &every_method(&class), limit);
            for outcome in &result.outcomes {
                match outcome {
                    Ok(new) => {
                        assert!(new.size <= limit && new.largest_helper <= limit);
                        split += usize::from(new.helpers > 0);
                    }
                    Err(_) => refused += 1,
                }
            }
            if let Some(written) = result.bytes {
                assert!(ClassFile::parse(&written, &mut Index::default()).is_ok());
            }
        }
    }
    assert!(
        split > 20 && refused > 20,
        "{split} split, {refused} refused"
    );
}

#[test]
fn damaged_jars_never_give_a_wrong_row() {
    let (scratch, mut rng) = (Scratch::empty(), Rng::with_seed(2));
    let scan = |bytes: &[u8]| {
        scratch.write("x.jar", bytes);
        let scanned = Scanner::default().scan([scratch.path("x.jar")], &FreqInline::new(1));
        let rows = scanned
            .tally
            .iter()
            .map(|row| (row.class.name.clone(), row.name().to_owned(), row.size()));
        (rows.collect::<Vec<_>>(), scanned.problems.is_empty())
    };
    for jar in SAMPLES.map(sample) {
        let (all, _) = scan(&jar);
        for _ in 0..300 {
            let (rows, is_clean) = scan(&jar[..rng.usize(..jar.len())]);
            assert!(!is_clean && rows.iter().all(|row| all.contains(row)));
            let mutated = mutate(&jar, &mut rng);
            let (rows, is_clean) = scan(&mutated);
            assert!(rows.iter().all(|row| all.contains(row)));
            // A changed extension makes a valid archive with one class or jar fewer.
            let names = |bytes| {
                [".class", ".jar"].map(|name| memchr::memmem::find_iter(bytes, name).count())
            };
            assert!(
                !is_clean || rows.len() == all.len() || names(&mutated) != names(&jar),
                "a class was lost without a word"
            );
        }
    }
}

#[test]
fn damaged_logs_never_panic() {
    let mut rng = Rng::with_seed(3);
    for name in [
        "log-compilation.xml",
        "print-inlining.txt",
        "xlog.txt",
        "codelist.txt",
        "codecache.txt",
        "perf.map",
        "time-profile.xml",
        "recording.jfr",
    ] {
        let bytes = std::fs::read(crate::run::repository("tests/data/jit").join(name)).unwrap();
        let read = |bytes: &[u8]| {
            let mut builder = LogBuilder::new(Wanted {
                compilations: true,
                all_refusals: true,
                branches: true,
            });
            // Twice, so that the files are compared and joined.
            let outcomes = [Origin::User, Origin::Record]
                .map(|origin| builder.read(name.as_ref(), origin, bytes));
            builder.build();
            outcomes.iter().all(Result::is_ok)
        };
        assert!(read(&bytes));
        for _ in 0..10 {
            read(&bytes[..rng.usize(..bytes.len())]);
            read(&(0..10).fold(bytes.clone(), |bytes, _| mutate(&bytes, &mut rng)));
        }
    }
}
