//! `jarscan compilations` and `jarscan code-cache`. Expected values are read off the logs' own lines.

use crate::hot::logs;
use crate::run::Scratch;

const ALL: &str = "id,method,descriptor,compiler,tier,osr_offset,milliseconds,bytecode,inlined_bytes,machine_code,allocated_kb,outcome";

#[test]
fn a_task_and_its_code_are_one_row() {
    let scratch = logs();
    let rows = scratch.rows(
        "compilations --jit jit/log-compilation.xml",
        "id,method,compiler,tier,milliseconds,bytecode,inlined_bytes,outcome",
    );
    assert!(
        rows.contains(&"65 sizes C2 4 1 59 365 compiled".to_owned()),
        "{rows:#?}"
    );
    assert_eq!(
        rows.len(),
        scratch
            .read("jit/log-compilation.xml")
            .matches("<nmethod ")
            .count()
    );
    let killed = scratch.rows("compilations --jit jit/killed", "id");
    // The main log's last buffer was lost, so the thread logs know of one more.
    assert_eq!(
        killed.len(),
        1 + scratch
            .read("jit/killed/killed.xml")
            .matches("<nmethod ")
            .count()
    );
    assert!(killed.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn what_a_text_log_lacks_stays_empty() {
    let log = "\
round 377   61 %s!   4       a.B::loop @ 4 (29 bytes)
     78   62     n 0       a.B::linkTo(LL)L (native)   (static)
     79    3             a.B::untiered name (5 bytes)
     80   63       3       a.B::loop (29 bytes)
     81   61 %s!   4       a.B::loop @ -2 (29 bytes)   made not entrant
     82   63       3       a.B::loop (29 bytes)   COMPILE SKIPPED: out of nodes
";
    let scratch = Scratch::empty().with("log", log);
    assert_eq!(
        scratch.rows("compilations --jit log", ALL),
        [
            "3 untiered name  C2    5    compiled",
            "61 loop  C2 4 4  29    made not entrant",
            "62 linkTo  native 0       compiled",
            "63 loop  C1 3   29    failed"
        ]
    );
    assert_eq!(
        scratch.rows(
            "compilations --jit log --table recompiled",
            "method,count,failed,not_entrant,milliseconds"
        ),
        ["loop 2 1 1 "]
    );
}

#[test]
fn graal_lines_old_and_current() {
    let log = "\
round 40HotSpotCompilation-221         Ldemo/Workload;       exactly325      (I)I       |    1ms   650B   380B   407kB
HotSpotOSRCompilation-409 Ljdk/A;  hash  (I[BII)I  (OSR@8) | 155688us 78B bytecodes 1032B codesize start=0x00007f6118033400
StubCompilation-1 <stub> OSR_migration_end (long)void | 8662us 0B bytecodes -1B codesize 12kB allocated
";
    assert_eq!(
        Scratch::empty()
            .with("log", log)
            .rows("compilations --jit log", ALL),
        [
            "1 OSR_migration_end (long)void Graal   8.662    12 failed",
            "221 exactly325 (I)I Graal 4  1   380 407 compiled",
            "409 hash (I[BII)I Graal 4 8 155.688   1032  compiled"
        ]
    );
}

#[test]
fn the_code_cache_by_region_type_and_state() {
    let list = "7:\n1 4 0 demo.Workload.mix(J)J [0x1000, 0x1010 - 0x1330]\n2 3 1 demo.Workload.mix(J)J [0x9000, 0x9010 - 0x9650]\n\
                3 4 0 a.Unknown.m()V [0x2000, 0x2010 - 0x2330]\n4 0 0 a.B.n()V [0x3000, 0x3010 - 0x3330]\n";
    let heaps = "7:\nCodeHeap 'fast': size=32Kb used=8Kb max_used=9Kb free=24Kb\n bounds [0x0, 0x10, 0x8000]\n\
                 CodeHeap 'slow': size=0Kb used=0Kb max_used=0Kb free=0Kb\n bounds [0x8000, 0x8010, 0xffff]\nCodeCache: size=32Kb, used=8Kb, max_used=9Kb, free=24Kb\n";
    let scratch = logs().with("dump/list", list).with("dump/heaps", heaps);
    assert_eq!(
        scratch.rows(
            "code-cache --jit dump jit/workload.jar",
            "region,code_type,state,count,bytecode,machine_code,machine_code_percent,expansion,without_size"
        ),
        [
            "fast C2 live 2 400 1600 40 2 1",
            "fast native wrapper live 1 0 800 20  0",
            "slow C1 tier 3 dead 1 400 1600 40 4 0"
        ]
    );
    assert_eq!(
        scratch.rows(
            "code-cache --jit dump --table regions",
            "region,used_percent,count,live_machine_code,dead_machine_code"
        ),
        ["fast 25 3 2400 0", "slow  1 0 1600"]
    );
}

#[test]
fn invocations_come_in_decades() {
    let rows = logs().rows(
        "code-cache --jit jit/log-compilation.xml --table invocations",
        "code_type,range",
    );
    assert!(
        ["C2 1000-9999", "C1 tier 3 OSR 1-9"]
            .iter()
            .all(|row| rows.contains(&(*row).to_owned())),
        "{rows:#?}"
    );
}

#[test]
fn only_the_last_snapshot_of_a_jvm_counts() {
    let list = |id| format!("7:\n{id} 4 0 a.B.m()V [0x1000, 0x1010 - 0x1330]\n");
    let ran = Scratch::empty()
        .with("1", list(1))
        .with("2", list(2))
        .run("code-cache --jit . --table methods --columns id");
    assert_eq!(crate::run::rows(&ran.stdout), ["2"]);
    crate::run::assert_contains(&ran.stderr, "1: left out");
}
