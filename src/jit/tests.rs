//! Small files of each kind, in the JVM's and the profilers' own formats, and how they are merged.

use std::fmt::Write;
use std::path::Path;

use super::{Compiler, Error, FileKind, Heat, Log, LogBuilder, Origin, Outcome, Wanted};

fn builder() -> LogBuilder {
    LogBuilder::new(Wanted {
        compilations: true,
        ..Wanted::default()
    })
}

/// The files are named `0`, `1` and so on.
fn log_of(files: &[&str]) -> Log {
    let mut builder = builder();
    for (number, text) in files.iter().enumerate() {
        let name = number.to_string();
        builder
            .read(Path::new(&name), Origin::User, text.as_bytes())
            .expect(text);
    }
    builder.build()
}

fn error_of(bytes: &[u8]) -> Error {
    builder()
        .read(Path::new("file"), Origin::User, bytes)
        .expect_err("a bad file")
}

/// Each sampled method with its count, sorted.
fn samples(log: &Log) -> Vec<String> {
    let mut rows = Vec::new();
    for (&(_, method), samples) in &log.samples {
        let method = &log.methods[method];
        rows.push(format!(
            "{} {} {}",
            method.class, method.name, samples.count
        ));
    }
    rows.sort();
    rows
}

/// A text log in which compilation `id` starts `delay` milliseconds after `10 * id`.
fn printed(ids: std::ops::Range<u32>, delay: u32) -> String {
    let mut text = String::new();
    for id in ids {
        let time = 10 * id + delay;
        writeln!(text, "{time:7} {id:4}       3       a.B::m{id} (40 bytes)").unwrap();
    }
    text
}

const CODE_LIST: &str = "7:
65 4 0 a.B.mix(J)J [0x00007f0000001000, 0x00007f0000001100 - 0x00007f0000001300]
66 3 2 a.B.old()V [0x00007f0000002000, 0x00007f0000002100 - 0x00007f0000002180]
";

const XML_LOG: &str = "<?xml version='1.0' encoding='UTF-8'?>
<hotspot_log version='160 1' process='7' time_ms='1700000000000'>
<compilation_log thread='9'>
<start_compile_thread name='C2 CompilerThread0' thread='9' process='7'/>
<task compile_id='65' method='a.B mix (J)J' bytes='30' count='6000' stamp='0.100'>
<type id='1' name='long'/>
<klass id='2' name='a.B' flags='1'/>
<method id='3' holder='2' name='mix' return='1' arguments='1' bytes='30' iicount='6000'/>
<parse method='3'>
<bc code='184' bci='12'/>
<method id='4' holder='2' name='big' return='1' bytes='400' iicount='6000'/>
<call method='4' count='5900'/>
<inline_fail reason='hot method too big'/>
</parse>
<task_done success='1' nmsize='300' stamp='0.103'/>
</task>
</compilation_log>
</hotspot_log>
";

fn heaps(used: u64) -> String {
    format!(
        "7:\nCodeHeap 'profiled nmethods': size=1000Kb used={used}Kb max_used={used}Kb free={}Kb\n \
         bounds [0x1000, 0x2000, 0x9000]\n",
        1000 - used
    )
}

#[test]
fn a_code_list_has_states_and_sizes() {
    let log = log_of(&[CODE_LIST]);
    assert_eq!(log.jvms[0].process, Some(7));
    let rows: Vec<_> = log
        .compilations
        .iter()
        .map(|it| (it.id, it.compiler, it.outcome, it.machine_code))
        .collect();
    assert_eq!(
        rows,
        [
            (65, Some(Compiler::C2), Some(Outcome::Live), Some(0x200)),
            (
                66,
                Some(Compiler::C1),
                Some(Outcome::NotEntrant),
                Some(0x80)
            ),
        ]
    );
}

#[test]
fn graal_is_read_in_its_old_and_its_current_form() {
    let log = log_of(&["HotSpotCompilation-221  La/B;  mix  (I)I  |  2ms  650B  380B  407kB
HotSpotOSRCompilation-409  La/B;  mix  (I)I  (OSR@8) | 155us 78B bytecodes 1032B codesize start=0x7f61
"]);
    let [old, current] = log.compilations[..] else {
        panic!("{:?}", log.compilations)
    };
    assert_eq!(log.methods[old.method].class, "a.B");
    assert_eq!(
        [
            old.microseconds,
            old.graal_bytecodes,
            old.machine_code,
            old.allocated_kilobytes
        ],
        [2000, 650, 380, 407].map(Some)
    );
    assert_eq!(
        (current.osr_offset, current.microseconds),
        (Some(8), Some(155))
    );
    assert_eq!(current.address.map(u64::from), Some(0x7f61));
}

#[test]
fn an_xml_log_names_the_site_of_a_refusal() {
    let log = log_of(&[XML_LOG]);
    assert_eq!(log.refusals.len(), 1);
    let (refusal, counts) = log.refusals.iter().next().unwrap();
    let callee = &log.methods[refusal.callee];
    assert_eq!((&*callee.name, callee.size), ("big", Some(400)));
    assert_eq!(log.methods[refusal.caller.unwrap()].name, "mix");
    assert_eq!(
        (refusal.offset, refusal.heat, counts.calls),
        (Some(12), Heat::Hot, Some(5900))
    );
}

#[test]
fn a_text_log_shows_the_caller_by_its_indent() {
    let log = log_of(&["     98   64       4       a.B::run (29 bytes)
                              @ 3   a.B::outer (20 bytes)   inline (hot)
                                @ 9   a.B::big (400 bytes)   hot method too big
"]);
    let refusal = log.refusals.keys().next().unwrap();
    assert_eq!(log.methods[refusal.caller.unwrap()].name, "outer");
    assert_eq!(refusal.offset, Some(9));
    assert_eq!(log.jvms[0].largest_inlined, Some(20));
}

#[test]
fn a_perf_map_names_the_samples_of_a_profile() {
    let map = "0x00007f0000001100 0x0000000000000200 long a.B.mix(long)\n";
    let profile = "java 7/8 5.000001: 1000 cpu-clock: 7f0000001180 [unknown] ([unknown])
java 7/8 5.000002: 1000 cpu-clock: 7f0000001300 [unknown] ([unknown])
java 7/8 5.000003: 1000 cpu-clock: 7f1000000000 memcpy (/usr/lib/libc.so.6)
";
    assert_eq!(
        samples(&log_of(&[map, profile])),
        ["(native)  1", "(unresolved)  1", "a.B mix 1"]
    );
}

#[test]
fn an_xctrace_table_refers_to_earlier_elements() {
    let table = r#"<trace-query-result><node><schema name="time-profile"/>
<row><sample-time id="1">100</sample-time><process id="2"><pid id="3">7</pid></process>
<weight id="4">10</weight>
<backtrace id="5"><frame id="6" name="0x7f0000001180" addr="0x7f0000001180"/></backtrace></row>
<row><sample-time id="7">200</sample-time><process ref="2"/><weight ref="4"/><backtrace ref="5"/></row>
</node></trace-query-result>"#;
    let log = log_of(&[table, CODE_LIST]);
    assert_eq!(samples(&log), ["a.B mix 2"]);
    let second = log.native_samples[1];
    assert_eq!(
        (second.process, second.time, second.weight),
        (Some(7), 200, 10)
    );
    let cut_off = table.replace("</trace-query-result>", "");
    assert_eq!(
        error_of(cut_off.as_bytes()).to_string(),
        "the table is cut off"
    );
}

#[test]
fn other_files_are_refused() {
    assert!(matches!(error_of(b"hello\n"), Error::UnknownKind));
    assert!(error_of(b"PERFILE2").to_string().contains("perf script"));
    assert!(error_of(b"FLR\0\0\x02").to_string().contains("cut off"));
}

#[test]
fn the_records_of_one_compilation_are_joined_in_any_order() {
    for (files, xml_file) in [([XML_LOG, CODE_LIST], 0), ([CODE_LIST, XML_LOG], 1)] {
        let log = log_of(&files);
        assert_eq!((log.jvms.len(), log.compilations.len()), (1, 2));
        let joined = log.compilations[0];
        assert_eq!((joined.id, joined.file), (65, xml_file));
        assert_eq!(
            (joined.microseconds, joined.machine_code),
            (Some(3000), Some(0x200))
        );
    }
}

#[test]
fn two_processes_are_two_jvms() {
    let log = log_of(&[XML_LOG, &XML_LOG.replace("process='7'", "process='8'")]);
    let jvms: Vec<_> = log
        .compilations
        .iter()
        .map(|it| &log.jvms[it.jvm as usize].label)
        .collect();
    assert_eq!(jvms, ["7", "8"]);
}

#[test]
fn text_logs_are_told_apart_by_their_times() {
    let counts = |other: String| {
        let log = log_of(&[&printed(1..41, 0), &other]);
        (log.jvms.len(), log.compilations.len())
    };
    assert_eq!(counts(printed(1..41, 0)), (1, 40), "a copy");
    assert_eq!(counts(printed(1..41, 3)), (2, 80), "a second run");
    assert_eq!(counts(printed(41..81, 0)), (1, 80), "the next piece");
}

#[test]
fn only_the_latest_heaps_count() {
    let log = log_of(&[&heaps(60), &heaps(40)]);
    assert_eq!(log.files[0].kind, FileKind::CodeHeaps);
    assert_eq!(log.heaps.len(), 1);
    assert_eq!((log.heaps[0].used, log.heaps[0].free), (60, 940));
    assert_eq!(log.heaps[0].addresses, 0x1000..0x9000);
    assert!(!log.files[0].is_superseded && log.files[1].is_superseded);
}
