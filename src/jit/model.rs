//! Compilations, inlining decisions and samples, from any number of files.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;

use super::methods::Methods;
use super::native::{CodeRange, NativeSample};
use super::{Compilation, Compiler, HOT_TOO_BIG, MethodId, Outcome, reasons};
use crate::hotspot::HUGE_METHOD_LIMIT;

/// What to keep besides the findings and the counts. A long log has millions of each.
#[derive(Debug, Clone, Copy, Default)]
pub struct Wanted {
    /// Every compilation.
    pub compilations: bool,
    /// Every refusal to inline, whatever its reason.
    pub all_refusals: bool,
}

/// Why a compiler did or did not inline a call.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reason {
    /// A text log shows it only through the words.
    pub compiler: Option<Compiler>,
    /// HotSpot's words.
    pub text: Arc<str>,
    /// Whether the call was inlined.
    pub inlined: Option<bool>,
}

/// A call that was not inlined.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Refusal {
    /// The method that was called.
    pub callee: MethodId,
    /// The method with the call. A text log names it only if it was itself inlined.
    pub caller: Option<MethodId>,
    /// The offset of the call.
    pub offset: Option<u16>,
    /// Why.
    pub reason: Reason,
}

/// How much a call site matters.
#[derive(Debug, Clone, Copy, Default)]
pub struct SiteCounts {
    /// How many compilations refused it.
    pub refusals: u64,
    /// The calls that the profile had seen. It only grows, so this is the highest figure.
    pub calls: Option<u64>,
}

impl SiteCounts {
    /// Adds another record of the same site.
    pub fn add(&mut self, other: Self) {
        self.refusals += other.refusals;
        self.calls = self.calls.max(other.calls);
    }
}

/// How much of the time a method had.
#[derive(Debug, Clone, Copy, Default)]
pub struct Samples {
    /// How often it was on top of the stack.
    pub count: u64,
    /// How often it was then in the interpreter, where the source says.
    pub interpreted: u64,
    /// The count in millionths, with each sample weighted by the time that it stands for.
    pub weight: u64,
}

impl Samples {
    pub(super) fn one(weight: f64, is_interpreted: bool) -> Self {
        Self { count: 1, interpreted: is_interpreted.into(), weight: (weight * 1e6).round() as u64 }
    }
}

impl std::ops::AddAssign for Samples {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.interpreted += other.interpreted;
        self.weight += other.weight;
    }
}

/// A region of the code cache. Sizes are in kilobytes.
#[derive(Debug, Clone)]
#[allow(missing_docs)]
pub struct Heap {
    pub file: u32,
    pub name: String,
    pub size: u64,
    pub used: u64,
    pub max_used: u64,
    pub free: u64,
    pub addresses: Range<u64>,
}

/// The kinds of file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// Nothing in it was recognised.
    #[default]
    Unknown,
    /// `-XX:+LogCompilation`.
    LogCompilation,
    /// One compiler thread's part of that, which only a killed JVM leaves behind.
    ThreadLog,
    /// `-XX:+PrintCompilation`, `-XX:+PrintInlining` or `-Xlog:jit+...`.
    PrintCompilation,
    /// Graal's own lines.
    Graal,
    /// A JFR recording.
    Recording,
    /// `jcmd Compiler.codelist`.
    CodeList,
    /// `jcmd Compiler.codecache` or `-XX:+PrintCodeCache`.
    CodeHeaps,
    /// `jcmd Compiler.perfmap`.
    PerfMap,
    /// `perf script` output, or a table from `xctrace`.
    Profile,
    /// The table of contents from `xctrace`.
    TraceContents,
    /// What `jcmd` prints when the JVM lacks the command.
    FailedCommand,
}

/// What one file held.
#[derive(Debug, Clone, Default)]
pub struct FileSummary {
    /// Where it is.
    pub path: PathBuf,
    /// What it is.
    pub kind: FileKind,
    /// The JVM's process id.
    pub process: Option<u32>,
    /// The same number for all files from one JVM.
    pub run: u32,
    /// How many inlining decisions it had.
    pub decisions: u64,
    /// How many compilations it had.
    pub compilations: u64,
    /// How many of those had a size of machine code.
    pub machine_code_sizes: u64,
    /// Whether a later snapshot of the same JVM replaces it.
    pub is_superseded: bool,
    /// How many samples it had.
    pub samples: u64,
    /// How many ranges of machine code it had.
    pub code_ranges: u64,
    /// Refusals as `hot method too big` whose line was torn, so that the method is unknown.
    pub torn_findings: u64,
    /// Whether a LogCompilation file ends early.
    pub is_cut_off: bool,
    /// The thread logs that it names and does not contain.
    pub thread_logs: Vec<PathBuf>,
    /// When the JVM or the trace started, in milliseconds since 1970.
    pub started: Option<u64>,
}

/// All that was read.
#[derive(Debug, Default)]
pub struct Log {
    pub(super) wanted: Wanted,
    /// The files, in the order of reading.
    pub files: Vec<FileSummary>,
    /// The methods that the other fields name.
    pub methods: Methods,
    /// The compilations, if they are wanted.
    pub compilations: Vec<Compilation>,
    /// The methods that a compiler worked on, each with whether an optimising one did.
    pub compiled: HashMap<MethodId, bool>,
    /// The refusals as `hot method too big`, and the others if they are wanted.
    pub refusals: HashMap<Refusal, SiteCounts>,
    /// How often each reason was given.
    pub reasons: HashMap<Reason, u64>,
    /// The callees that are too big to compile, each with whether it is known to have run.
    pub huge_callees: HashMap<MethodId, bool>,
    /// How often each method was on top of the stack.
    pub samples: HashMap<MethodId, Samples>,
    /// The samples of native profilers, which [`Self::finish`] adds to those.
    pub native_samples: Vec<NativeSample>,
    pub(super) code: Vec<CodeRange>,
    /// The regions of the code cache.
    pub heaps: Vec<Heap>,
    /// The file that is being read.
    pub(super) file: FileSummary,
    /// Its compilations by id.
    pub(super) by_id: HashMap<u32, usize>,
    /// Its reasons with their counts: for each text, one entry for each compiler and result.
    file_reasons: HashMap<Box<str>, Vec<(Reason, u64)>>,
}

/// A reason as a reader finds it.
#[derive(Clone, Copy)]
pub(super) struct Decision<'a> {
    pub compiler: Option<Compiler>,
    pub text: &'a str,
    pub inlined: Option<bool>,
}

impl Reason {
    /// Whether it is given only for a call that has run.
    pub fn proves_call(&self) -> bool {
        reasons::proves_call(&self.text)
    }
}

/// A refused call, as a reader finds it.
pub(super) struct Site {
    pub callee: MethodId,
    pub caller: Option<MethodId>,
    pub offset: Option<u16>,
    pub calls: Option<u64>,
}

impl Log {
    /// An empty log.
    pub fn new(wanted: Wanted) -> Self {
        Self { wanted, ..Self::default() }
    }

    /// Counts a decision. `site` is asked for only if the refusal is kept, since naming methods is the slow part.
    pub(super) fn decide(&mut self, decision: Decision<'_>, site: impl FnOnce(&mut Methods) -> Option<Site>) {
        self.file.decisions += 1;
        if !self.file_reasons.contains_key(decision.text) {
            self.file_reasons.insert(decision.text.into(), Vec::new());
        }
        let Some(variants) = self.file_reasons.get_mut(decision.text) else { return };
        let known = variants
            .iter()
            .position(|(reason, _)| (reason.compiler, reason.inlined) == (decision.compiler, decision.inlined));
        let position = known.unwrap_or_else(|| {
            variants.push((
                Reason { compiler: decision.compiler, text: decision.text.into(), inlined: decision.inlined },
                0,
            ));
            variants.len() - 1
        });
        let (reason, count) = &mut variants[position];
        *count += 1;

        let is_finding = decision.text == HOT_TOO_BIG;
        if !is_finding && (!self.wanted.all_refusals || decision.inlined == Some(true)) {
            return;
        }
        match site(&mut self.methods) {
            Some(Site { callee, caller, offset, calls }) => {
                let refusal = Refusal { callee, caller, offset, reason: reason.clone() };
                self.refusals.entry(refusal).or_default().add(SiteCounts { refusals: 1, calls });
            }
            None => self.file.torn_findings += u64::from(is_finding),
        }
    }

    /// Notes a callee if it is huge. `callee` also says whether the call is known to have run.
    pub(super) fn saw_callee(
        &mut self,
        size: Option<u32>,
        callee: impl FnOnce(&mut Methods) -> Option<(MethodId, bool)>,
    ) {
        if let Some((method, has_run)) = (size > Some(HUGE_METHOD_LIMIT)).then(|| callee(&mut self.methods)).flatten() {
            *self.huge_callees.entry(method).or_default() |= has_run;
        }
    }

    /// Adds a compilation, or what a second record says about one of this file.
    pub(super) fn compile(&mut self, compilation: Compilation) {
        self.file.compilations += 1;
        self.file.machine_code_sizes += u64::from(compilation.machine_code.is_some());
        if compilation.outcome < Some(Outcome::Failed) {
            *self.compiled.entry(compilation.method).or_default() |= compilation.compiler > Some(Compiler::C1);
        }
        if let Compilation { address: Some(start), machine_code: Some(size), method, installed, .. } = compilation {
            self.add_code(CodeRange {
                file: 0,
                addresses: start.get()..start.get().saturating_add(size.into()),
                method,
                installed,
            });
        }
        if !self.wanted.compilations {
            return;
        }
        // Ids start again where the output of several JVMs follows one another.
        let is_same = |known: &Compilation| {
            known.method == compilation.method
                && (self.file.kind == FileKind::LogCompilation || compilation.outcome > Some(Outcome::Live))
        };
        match self
            .by_id
            .get(&compilation.id)
            .map(|&position| &mut self.compilations[position])
            .filter(|known| is_same(known))
        {
            Some(known) => known.absorb(&compilation),
            None => {
                self.by_id.insert(compilation.id, self.compilations.len());
                self.compilations.push(Compilation { file: self.files.len() as u32, ..compilation });
            }
        }
    }

    pub(super) fn add_code(&mut self, code: CodeRange) {
        self.file.code_ranges += 1;
        self.code.push(CodeRange { file: self.files.len() as u32, ..code });
    }

    pub(super) fn discard(&mut self, id: u32) {
        if let Some(&position) = self.by_id.get(&id) {
            self.compilations[position].outcome = Some(Outcome::NotEntrant);
        }
    }

    pub(super) fn sample(&mut self, method: MethodId, is_interpreted: bool) {
        self.file.samples += 1;
        *self.samples.entry(method).or_default() += Samples::one(1.0, is_interpreted);
    }

    pub(super) fn end_file(&mut self) {
        for (reason, count) in self.file_reasons.drain().flat_map(|(_, variants)| variants) {
            *self.reasons.entry(reason).or_default() += count;
        }
        self.by_id = HashMap::default();
        self.files.push(std::mem::take(&mut self.file));
    }
}
