//! Native profiles, and the names that their addresses get.

use jarscan::jit::{LogBuilder, Origin, Wanted};

use crate::hot::logs;
use crate::run::{Scratch, assert_contains, repository};

fn samples(scratch: &Scratch, files: &str) -> Vec<String> {
    scratch.rows(
        &format!(
            "hot --table samples --jit {}",
            files.replace(' ', " --jit ")
        ),
        "class,method,samples,percent",
    )
}

/// `a` has the address from second 1, and `b` from second 5.
const REUSED: &str = "<hotspot_log process='7' time_ms='1800000000000'>
<nmethod compile_id='1' entry='0x1000' address='0x1000' size='256' method='A a ()V' stamp='1.000'/>
<nmethod compile_id='2' entry='0x1000' address='0x1000' size='256' method='A b ()V' stamp='5.000'/>
</hotspot_log>";

#[test]
fn a_reused_address_is_resolved_by_time_or_not_at_all() {
    let profile = |start: u64, process: u32| {
        let times = ["0.500000", "2.000000", "3.000000", "5.001000", "9.000000"]
            .map(|time| time.split_once('.').unwrap());
        times
            .map(|(whole, part)| {
                format!(
                    "C2 Comp 0 9 {}.{part}: 10 cpu-clock: 1010 [unknown] (/tmp/perf-{process}.map)\n",
                    start + whole.parse::<u64>().unwrap()
                )
            })
            .concat()
    };
    let scratch = Scratch::empty()
        .with("log", REUSED)
        .with("dated", profile(1_800_000_000, 7))
        .with("undated", profile(40, 7))
        .with("other", profile(1_800_000_000, 8));
    assert_eq!(
        samples(&scratch, "log dated"),
        ["(unresolved)  2 40", "A a 2 40", "A b 1 20"]
    );
    for profile in ["undated", "other"] {
        let ran = scratch.run(&format!(
            "hot --table samples --jit log --jit {profile} --columns class,samples"
        ));
        assert_eq!(crate::run::rows(&ran.stdout), ["(unresolved) 5"]);
        assert_contains(&ran.stderr, "no sample lies in known code");
    }
}

#[test]
fn perf_script_with_call_chains_against_a_perf_map() {
    let map = "0x0000000000001000 0x0000000000000100 long demo.W.mix(long, java.lang.String[])\n0x0000000000002000 0x0000000000000100 Interpreter\n";
    let profile = "# ========\njava 7/9 [001] 40.000001:     600 cycles:u: \n\t 1010 [unknown] (/tmp/perf-7.map)\n\t 9999 main+0x1 (/bin/java)\n\n\
                   java 7/9 [001] 40.000002:     300 cycles:u: \n\t 7f00 Parse::do_one(int (*)()) (/jdk/libjvm.so)\n\n\
                   java 7/9 [001] 40.000003:     100 cycles:u: \n\t 2010 [unknown] ([unknown])\n\n";
    let scratch = Scratch::empty()
        .with("perf-7.map", map)
        .with("profile", profile);
    assert_eq!(
        samples(&scratch, "profile perf-7.map"),
        [
            "demo.W mix 1 60",
            "(native)  1 30",
            "(stub) Interpreter 1 10"
        ]
    );
    assert_contains(
        &scratch.stdout("hot --table samples --jit ."),
        "(J[Ljava/lang/String;)J",
    );
    assert_contains(
        &scratch
            .with("perf.data", "PERFILE2")
            .error("hot --jit perf.data"),
        "perf script",
    );
}

#[test]
fn an_xctrace_table_against_a_log() {
    assert_eq!(
        samples(&logs(), "jit/time-profile.xml jit/log-compilation.xml"),
        [
            "demo.Workload osrLoop 2 75",
            "(native)  1 18.75",
            "(unresolved)  1 6.25"
        ]
    );
}

#[test]
#[ignore = "needs ../shared"]
fn real_xctrace_exports_give_the_expected_samples() {
    for name in [
        "cpu-profile",
        "cpu-profile.xcode14.0.1",
        "time-profile",
        "time-profile.xcode12.5",
        "time-profile.xcode26.4.1",
    ] {
        let mut builder = LogBuilder::new(Wanted::default());
        builder
            .read_file(
                &repository(&format!("../shared/xctrace/{name}.xml")),
                Origin::User,
            )
            .unwrap();
        let log = builder.build();
        let expected =
            std::fs::read_to_string(repository(&format!("../shared/xctrace/{name}.csv"))).unwrap();
        assert_eq!(log.native_samples.len(), expected.lines().count());
        for (sample, line) in log.native_samples.iter().zip(expected.lines()) {
            assert!(
                line.starts_with(&format!(
                    "{};{};{:#x};",
                    sample.time, sample.weight, sample.address
                )),
                "{sample:?} is not {line}"
            );
            assert_eq!(sample.is_native, !line.ends_with(";;"), "{line}");
        }
    }
}
