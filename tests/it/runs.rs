//! Counts are of events, however many files describe them, and limits are those of the JVM that ran.

use std::fs;

use crate::hot::logs;
use crate::jdk::tool;
use crate::run::{Scratch, assert_contains, repository, rows};

const LOG: &str = "-XX:+UnlockDiagnosticVMOptions -XX:+LogCompilation -XX:LogFile";

fn refusals(scratch: &Scratch, files: &str) -> Vec<String> {
    let command = format!(
        "hot jit/workload.jar --packages demo --jit {}",
        files.replace(' ', " --jit ")
    );
    let mut found = scratch.rows(&command, "method,size,sites,refusals");
    found.sort();
    found
}

#[test]
fn a_copy_counts_once_and_another_run_counts_again() {
    let scratch = logs();
    let count = |files: &str| -> u64 {
        let command = format!(
            "hot jit/workload.jar --table reasons --jit {}",
            files.replace(' ', " --jit ")
        );
        scratch
            .rows(&command, "count")
            .iter()
            .map(|count| count.parse::<u64>().unwrap())
            .sum()
    };
    let files = [
        "jit/log-compilation.xml",
        "jit/print-inlining.txt",
        "jit/xlog.txt",
        "jit/recording.jfr",
    ];
    for file in files {
        fs::copy(scratch.path(file), scratch.path("copy")).unwrap();
        assert_eq!(count(&format!("{file} copy")), count(file), "{file}");
    }
    // Each of these is from a run of its own.
    assert_eq!(
        count(&files.join(" ")),
        files.map(count).iter().sum::<u64>()
    );
}

#[test]
fn the_pieces_of_a_rotated_log_are_one_run() {
    let scratch = logs();
    let text = scratch.read("jit/xlog.txt");
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    for (name, piece) in ["jit.log.1", "jit.log.2", "jit.log.0", "jit.log"]
        .iter()
        .zip(lines.chunks(lines.len() / 4 + 1))
    {
        scratch.write(format!("rotated/{name}"), piece.concat());
    }
    let compilations =
        |files: &str| scratch.rows(&format!("compilations --jit {files}"), "id,method,outcome");
    assert_eq!(compilations("rotated"), compilations("jit/xlog.txt"));
    assert_eq!(
        refusals(&scratch, "rotated"),
        refusals(&scratch, "jit/xlog.txt")
    );
}

/// Twenty compilations, each with one refusal by C1, and one finding. `front` gives what stands before an id.
fn short_log(front: impl Fn(u32) -> String) -> String {
    let mut log = String::new();
    for id in 1..=20 {
        log += &format!("{} {id:4}    b  3       a.B::m{id} (9 bytes)\n", front(id));
        log += "            @ 1   a.B::big (400 bytes)   callee is too large\n";
    }
    log + "            @ 7   a.B::big (400 bytes)   hot method too big\n"
}

#[test]
fn runs_that_look_alike_add_up_or_get_a_warning() {
    let xml = |options: &str| {
        let tasks: Vec<_> = (1..=20)
            .map(|id| {
                format!(
                    "<task compile_id='{id}' method='a.B m{id} ()V' stamp='0.0{}'></task>",
                    20 + id
                )
            })
            .collect();
        format!(
            "<hotspot_log process='7'>\n<args>\n{options}\n</args>\n{}</hotspot_log>",
            tasks.join("\n")
        )
    };
    let scratch = Scratch::empty()
        .with("first", short_log(|id| format!("{}", 20 + id)))
        .with(
            "second",
            short_log(|id| format!("{}", 20 + id + u32::from(id == 20))),
        )
        .with("xlog", short_log(|id| format!("[0.0{}s]", 20 + id)))
        .with("timeless", short_log(|_| String::new()))
        .with("timeless-too", short_log(|_| String::new()))
        .with(
            "silent",
            xml("-XX:+LogCompilation -Xlog:gc:file=jit/gc.log"),
        )
        .with(
            "printing",
            xml("-XX:+LogCompilation -Xlog:jit+compilation=debug"),
        );
    assert_eq!(
        scratch.rows("hot --jit first --jit second", "refusals"),
        ["2"]
    );
    for time in [70, 71] {
        let end = format!("{time}    1       3       a.B::m1 (9 bytes)   made not entrant\n");
        scratch.write(format!("ends/{time}"), scratch.read("first") + &end);
    }
    assert_eq!(scratch.rows("hot --jit ends", "refusals"), ["2"]);
    assert_eq!(
        scratch.rows("hot --jit timeless --jit timeless-too", "refusals"),
        ["2"]
    );
    assert_contains(
        &scratch.run("hot --jit first --jit xlog").stderr,
        "too little to be sure",
    );
    let compilations = |xml: &str| {
        rows(
            &scratch
                .run(&format!("compilations --jit {xml} --jit xlog"))
                .stdout,
        )
        .len()
    };
    assert_eq!([compilations("silent"), compilations("printing")], [40, 20]);
}

#[test]
fn inlining_alone_repeats_the_printed_log_of_its_run() {
    let printed = short_log(|id| id.to_string())
        + &"            @ 2   a.B::c (50 bytes)   callee is too large\n".repeat(100);
    let inlining: String = printed
        .split_inclusive('\n')
        .filter(|line| line.contains('@'))
        .collect();
    let scratch = Scratch::empty()
        .with("printed", printed)
        .with("inlining", inlining);
    assert_eq!(
        scratch.rows("hot --jit printed --jit inlining", "refusals"),
        ["1"]
    );
}

#[test]
fn samples_reach_a_text_logs_row_without_the_jars() {
    let finding = "  @ 1   a.B::big (400 bytes)   hot method too big\n";
    let scratch = Scratch::empty()
        .with("log", finding)
        .with(
            "overloaded",
            format!("{finding}  @ 9   a.B::big (500 bytes)   hot method too big\n"),
        )
        .with(
            "profile",
            "java 9 1.5: 7f0000001010 long a.B.big(long) (jitted-7-1.so)\n",
        );
    assert_eq!(
        scratch.rows("hot --jit log --jit profile", "size,samples"),
        ["400 1"]
    );
    assert_contains(
        &scratch.run("hot --jit overloaded --jit profile").stdout,
        "it has overloads",
    );
}

#[test]
fn a_call_with_and_without_its_caller_is_one_site() {
    let log = "            @ 7   a.B::big (400 bytes)   hot method too big\n\
               \x20           @ 2   a.B::outer (20 bytes)   inline (hot)\n\
               \x20             @ 7   a.B::big (400 bytes)   hot method too big\n";
    let scratch = Scratch::empty().with("log", log);
    assert_eq!(scratch.rows("hot --jit log", "sites,refusals"), ["1 2"]);
    assert_eq!(
        scratch.rows(
            "hot --jit log --table callers",
            "caller_method,offset,refusals"
        ),
        ["outer 7 2"]
    );
}

#[test]
fn the_latest_snapshot_counts_in_any_order() {
    let answer = |id: u32| {
        format!(
            "7:\n{id} 4 0 a.B.m()V [0x1000, 0x1010 - 0x1330]\n\
             7:\nCodeHeap 'all': size=32Kb used={id}Kb max_used={id}Kb free=1Kb\n bounds [0x0, 0x10, 0x8000]\n"
        )
    };
    let scratch = Scratch::empty()
        .with("a", answer(9))
        .with("b", answer(2))
        .with("both", answer(2) + &answer(9));
    for files in ["a --jit b", "b --jit a", "both"] {
        let table = |name: &str| {
            rows(
                &scratch
                    .run(&format!("code-cache --jit {files} --table {name}"))
                    .stdout,
            )
        };
        assert_eq!(table("regions --columns used_kb,count"), ["9 1"], "{files}");
        assert_eq!(table("methods --columns id"), ["9"], "{files}");
    }
    let lines = [1, 2, 3].map(|used| {
        format!("[0.1s][codecache] CodeHeap 'all': size=9Kb used={used}Kb max_used=3Kb free=1Kb\n")
    });
    let ran = scratch
        .with("xlog", lines.concat())
        .run("code-cache --jit xlog --table regions --columns used_kb");
    assert_eq!(rows(&ran.stdout), ["3"]);
}

#[test]
fn jvms_are_named_by_benchmark_or_process() {
    let log = |process: u32, root: &str| {
        format!(
            "<hotspot_log process='{process}'>\n<task compile_id='1' method='{root} ()V'><type id='1' name='void'/>\
             <klass id='2' name='A'/><method id='3' holder='2' name='f' return='1' bytes='400'/>\
             <call method='3' count='100'/><inline_fail reason='hot method too big'/></task></hotspot_log>"
        )
    };
    let scratch = Scratch::empty()
        .with(
            "fork",
            log(
                7,
                "a.jmh_generated.Bench_my_sum_jmhTest my_sum_avgt_jmhStub",
            ),
        )
        .with("plain", log(8, "a.Main run"));
    assert_eq!(
        scratch.rows("hot --jit . --table callers", "jvm"),
        ["8", "a.Bench.my_sum"]
    );
}

#[test]
fn a_text_log_that_contradicts_the_usual_limit_says_so() {
    let log = "  @ 1   a.B::c (330 bytes)   inline (hot)\n  @ 2   a.B::d (350 bytes)   hot method too big\n";
    let scratch = Scratch::empty().with("bare", log).with(
        "flags",
        format!("-XX:FreqInlineSize=340 -XX:+PrintInlining\n{log}"),
    );
    assert_contains(
        &scratch.run("hot --jit bare").stderr,
        "inlined a method of 330 bytes",
    );
    assert_eq!(
        scratch.rows("hot --jit bare --freq-inline 340", "over_by"),
        ["10"]
    );
    assert_eq!(scratch.rows("hot --jit flags", "over_by"), ["10"]);
}

#[test]
fn top_shortens_the_command_file_only_with_its_own_table() {
    let scratch = logs();
    let lines = |flags: &str| {
        scratch.run(&format!(
            "hot --jit jit/log-compilation.xml --emit-commands file {flags}"
        ));
        scratch.read("file").lines().count()
    };
    assert_eq!(
        [
            lines(""),
            lines("--table callers --top 2"),
            lines("--top 2")
        ],
        [5, 5, 2]
    );
}

#[test]
fn a_sampled_method_that_c2_never_judged_is_named() {
    let scratch = logs()
        .with("log", "  @ 1   a.B::c (5 bytes)   inline (hot)\n")
        .with(
            "profile",
            "java 9 1.5: 7f0000001010 demo.Workload.mix(long) (jitted-7-1.so)\n",
        );
    let ran = scratch.run("hot --jit log --jit profile jit/workload.jar");
    assert_contains(&ran.stderr, "C2 made no decision on inlining them");
    assert_contains(&ran.stderr, "demo.Workload.mix");
}

#[test]
#[ignore = "needs a JDK"]
fn four_logs_of_one_run_count_as_one() {
    let scratch = logs();
    let xlog = "-Xlog:jit+compilation=debug,jit+inlining=debug:file=xlog -Xlog:jit+inlining=debug:file=inlining";
    let recorder = "-XX:StartFlightRecording:+jdk.CompilerInlining#enabled=true,filename=stock.jfr \
                    -XX:StartFlightRecording:settings=none,+jdk.CompilerInlining#enabled=true,filename=second.jfr";
    tool(
        &scratch,
        &format!("java -Xbatch {LOG}=xml {xlog} {recorder} -jar jit/workload.jar"),
    );
    let once = refusals(&scratch, "xml");
    assert_eq!(once.len(), 5);
    for files in [
        "xml xlog",
        "stock.jfr xml",
        "xlog stock.jfr",
        "stock.jfr second.jfr",
        "xml inlining",
    ] {
        assert_eq!(refusals(&scratch, files), once, "{files}");
    }
    let ids = |files: &str| scratch.rows(&format!("compilations --jit {files}"), "id");
    assert!(
        ids("xml --jit xlog")
            .windows(2)
            .all(|pair| pair[0] != pair[1])
    );
}

#[test]
#[ignore = "needs a JDK"]
fn the_limits_and_the_counts_of_the_log_decide_what_is_hot() {
    let scratch = Scratch::empty();
    tool(
        &scratch,
        &format!("java {}", repository("tests/data/Heat.java").display()),
    );
    tool(&scratch, "javac -d classes Rates.java");
    let found = |flags: &str| {
        tool(
            &scratch,
            &format!("java -Xbatch {LOG}=xml {flags} -cp classes Rates"),
        );
        let mut found = scratch.rows("hot --jit xml classes", "class,method,size,over_by,reason");
        found.sort();
        found
    };
    assert_eq!(
        found(""),
        [
            "Rates always 402 77 hot method too big",
            "Rates$Common <init> 410 85 hot method too big"
        ]
    );
    assert_eq!(
        found("-XX:FreqInlineSize=405"),
        ["Rates$Common <init> 410 5 hot method too big"]
    );
    assert_eq!(
        found("-XX:MaxInlineSize=325"),
        [
            "Rates always 402 77 too big",
            "Rates$Common <init> 410 85 too big"
        ]
    );

    let xlog = "-Xlog:jit+inlining=debug:file=text";
    tool(&scratch, &format!("java -Xbatch {xlog} -cp classes Rates"));
    let from_text = scratch.rows("hot --jit text", "class,reason,note");
    let rare = from_text
        .iter()
        .find(|row| row.starts_with("Rates$Rare"))
        .unwrap();
    assert_contains(rare, "Rare too big it may be cold");
}

#[test]
#[ignore = "needs a JDK"]
fn what_the_profiler_caused_is_left_out_and_a_kept_folder_gives_the_report_again() {
    let scratch = Scratch::new();
    assert_contains(
        &scratch.error("record -- java -jar app.jar 0"),
        "the run was too short",
    );
    let in_script = scratch.with("script", "java -Xbatch -jar app.jar 6000");
    let attached = rows(&in_script.run("record --columns class -- sh script").stdout);
    assert!(
        attached.len() == 2 && attached.iter().all(|class| class.starts_with("com.acme")),
        "{attached:?}"
    );
    let scratch = in_script;
    let recorded = scratch.run("record --keep kept -- java -Xbatch -jar app.jar 300");
    let mut classes: Vec<_> = rows(&recorded.stdout)
        .iter()
        .map(|row| row.split(' ').next().unwrap().to_owned())
        .collect();
    classes.sort();
    assert_eq!(classes, ["com.acme.shop.Pricing", "com.acme.shop.Shipping"]);
    assert_eq!(scratch.stdout("hot --jit kept"), recorded.stdout);
}

#[test]
fn a_call_without_a_profile_is_listed_only_with_samples() {
    let log = "<task compile_id='1' method='P site ()V'><type id='1' name='long'/><klass id='2' name='demo.Workload'/>\
               <method id='3' holder='2' name='mix' return='1' arguments='1' bytes='400'/>\
               <call method='3' count='-1'/><inline_fail reason='too big'/></task>";
    let scratch = logs().with("log", log).with(
        "profile",
        "java 9 1.5: 7f0000001010 demo.Workload.mix(long) (jitted-7-1.so)\n",
    );
    assert!(rows(&scratch.run("hot --jit log").stdout).is_empty());
    assert_eq!(
        scratch.rows("hot --jit log --jit profile", "method,reason"),
        ["mix too big"]
    );
}
