//! What the fuzz targets share. Each must end without a panic, and some check that sums add up.

use jarscan::class::{Bootstraps, Chains, ClassFile, Index};
use jarscan::advice::{Analysis, Purpose};
use jarscan::jit::{LogBuilder, Origin, Wanted};
use jarscan::ops::freq_inline::FreqInline;
use jarscan::rewrite::{Task, split_class};
use jarscan::scan::Scanner;

/// Reads everything in a class.
pub fn class(bytes: &[u8]) {
    let (mut index, mut instructions) = (Index::default(), Vec::new());
    let Ok(class) = ClassFile::parse(bytes, &mut index) else { return };
    let mut end = 0;
    class.for_each_node(|node| assert_eq!(std::mem::replace(&mut end, node.span.end), node.span.start));
    assert_eq!(end, bytes.len());
    let bootstraps = Bootstraps::of(&class);
    let _ = (class.name().dotted(), class.source_file());
    for (method, code) in class.methods().filter_map(|method| Some((method, method.code()?))) {
        if code.decode(&mut instructions).is_err() {
            continue;
        }
        let _ = Chains::default().link(&code, &instructions);
        for instruction in &instructions {
            let _ = (code.describe(instruction), code.stack_change(instruction));
            let _ = code.constant(instruction).zip(bootstraps.as_ref().ok()).map(|(site, all)| all.linkage(site));
        }
        if let Ok(analysis) = Analysis::new(&method, code, &instructions) {
            if let Some(breakdown) = analysis.breakdown() {
                assert_eq!(Purpose::ALL.iter().map(|&purpose| breakdown.of(purpose)).sum::<u32>(), code.size());
            }
            for limit in [1, code.size() * 3 / 4] {
                assert!(analysis.plan(limit).size_after <= Some(code.size()));
            }
        }
    }
}

/// Splits every method of a class, to limits that small methods exceed too.
pub fn rewrite(bytes: &[u8]) {
    let mut index = Index::default();
    let Ok(class) = ClassFile::parse(bytes, &mut index) else { return };
    let tasks: Vec<_> = (0..class.methods().len()).map(|position| Task { position, branch_counts: None }).collect();
    for limit in [35, 120] {
        let result = split_class(&class, &tasks, limit);
        let mut helpers = 0;
        for split in result.outcomes.iter().flatten() {
            assert!(split.size <= limit && split.largest_helper <= limit);
            helpers += split.helpers;
        }
        if let Some(written) = result.bytes {
            let mut index = Index::default();
            let new_class = ClassFile::parse(&written, &mut index).expect("the written class parses");
            assert_eq!(new_class.methods().len(), tasks.len() + helpers);
        }
    }
}

/// Scans `bytes` as a file.
pub fn file(bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Scanner::default().scan([file.path()], &FreqInline::new(1));
}

/// Reads the parts of `bytes` between form feeds as the files of one run, or all of it if it is binary.
pub fn logs(start: &[u8], bytes: &[u8]) {
    let mut log = LogBuilder::new(Wanted { compilations: true, all_refusals: true, branches: true });
    let bytes = [start, bytes].concat();
    for file in bytes.splitn(if bytes.starts_with(b"FLR") { 1 } else { 4 }, |&byte| byte == 0x0C) {
        let _ = log.read("perf-7.map".as_ref(), Origin::Record, file);
    }
    log.build();
}
