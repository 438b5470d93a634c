//! What reports call a JVM.

use std::collections::BTreeSet;

use crate::jit::log::Log;
use crate::jit::methods::MethodName;
use crate::jit::part::Part;

/// The benchmark, if it ran just one, or else the process id, or else the first file.
pub(super) fn of(run: &[Part], process: Option<u32>, log: &Log) -> String {
    // A thread has the benchmark's real name. The generated code has lost the dots of a nested class.
    let mut benchmarks: BTreeSet<String> = run
        .iter()
        .flat_map(|part| &part.benchmarks)
        .cloned()
        .collect();
    if benchmarks.is_empty() {
        let compiled = run.iter().flat_map(|part| part.compiled.keys());
        benchmarks.extend(compiled.filter_map(|&method| benchmark_of_stub(&log.methods[method])));
    }
    if benchmarks.len() == 1 {
        return benchmarks.pop_first().unwrap_or_default();
    }
    if let Some(process) = process {
        return process.to_string();
    }
    let first_file = run.first().map(|part| &log.files[part.file as usize]);
    first_file
        .map(|file| file.path.display().to_string())
        .unwrap_or_default()
}

/// JMH measures `a.B.run` in a loop in `a.jmh_generated.B_run_jmhTest.run_avgt_jmhStub`.
fn benchmark_of_stub(stub: &MethodName) -> Option<String> {
    let (method, _mode) = stub.name.strip_suffix("_jmhStub")?.rsplit_once('_')?;
    let (generated_package, test) = stub.class.rsplit_once('.')?;
    let (package, _) = generated_package.rsplit_once('.')?;
    let class = test
        .strip_suffix("_jmhTest")?
        .strip_suffix(method)?
        .strip_suffix('_')?;
    Some(format!("{package}.{class}.{method}"))
}
