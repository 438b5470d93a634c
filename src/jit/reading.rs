//! Where the readers put what they find.

use foldhash::HashMap;

use super::compilation::{Compiler, Outcome};
use super::decision::{CallProfile, Decision, Reason, ReasonId, Site, SiteCounts};
use super::file::{FileKind, FileSummary};
use super::methods::{MethodId, Methods};
use super::part::{Decisions, Part, Sighting};
use super::reasons::{self, HOT_TOO_BIG, TOO_BIG, VIRTUAL_CALL};
use super::records::CompilationRecord;
use super::samples::{CodeRange, NativeSample, Sampler, Samples};
use crate::hotspot::{HUGE_METHOD_LIMIT, MAX_INLINE_SIZE};

/// What to keep besides the findings and the counts. A long log has millions of each.
#[derive(Debug, Clone, Copy, Default)]
pub struct Wanted {
    /// Every compilation.
    pub compilations: bool,
    /// Every refusal to inline, whatever its reason.
    pub all_refusals: bool,
    /// Which way each branch went. Only LogCompilation says that.
    pub branches: bool,
}

/// The files that were read, and the one that is being read.
#[derive(Default)]
pub(super) struct Reading {
    pub wanted: Wanted,
    pub methods: Methods,
    pub reasons: Vec<Reason>,
    pub files: Vec<FileSummary>,
    pub parts: Vec<Part>,
    pub file: FileSummary,
    pub part: Part,
    /// The method being compiled, if our own profiler may be why.
    pub suspect: Option<MethodId>,
    /// For each text, its positions in `reasons`: one for each compiler and result.
    reason_ids: HashMap<Box<str>, Vec<ReasonId>>,
    /// Where each compilation of the part is in its list.
    compilation_positions: HashMap<(FileKind, u32), usize>,
}

/// A call that a compiler decided on. Naming its methods is the slow part, so that is asked for only if needed.
pub(super) trait Call {
    /// The size of the callee, if the log has it.
    fn size(&self) -> Option<u32>;

    fn callee(&self, methods: &mut Methods) -> Option<MethodId>;

    fn caller(&self, methods: &mut Methods) -> Option<MethodId>;

    fn offset(&self) -> Option<u16>;

    fn profile(&self) -> Option<CallProfile> {
        None
    }
}

impl Reading {
    pub(super) fn new(wanted: Wanted) -> Self {
        Self {
            wanted,
            ..Self::default()
        }
    }

    fn decisions(&mut self) -> &mut Decisions {
        match self.suspect {
            Some(root) => self.part.suspect_decisions.entry(root).or_default(),
            None => &mut self.part.decisions,
        }
    }

    /// Counts a decision whose call is unknown.
    pub(super) fn count_decision(&mut self, decision: Decision<'_>) -> ReasonId {
        self.file.decisions += 1;
        let reason = self.reason_id(decision);
        *self.decisions().counts.entry(reason).or_default() += 1;
        reason
    }

    fn reason_id(&mut self, decision: Decision<'_>) -> ReasonId {
        let Decision {
            compiler,
            text,
            inlined,
        } = decision;
        for &position in self.reason_ids.get(text).into_iter().flatten() {
            let known = &self.reasons[position];
            if known.compiler == compiler && known.inlined == inlined {
                return position;
            }
        }
        let position = self.reasons.len();
        self.reasons.push(Reason {
            compiler,
            text: text.into(),
            inlined,
        });
        self.reason_ids
            .entry(text.into())
            .or_default()
            .push(position);
        position
    }

    pub(super) fn decide(&mut self, decision: Decision<'_>, call: &impl Call) {
        let reason = self.count_decision(decision);
        if decision.compiler != Some(Compiler::C1) {
            self.note_judged(decision, call);
        }
        let is_for_size = decision.text == HOT_TOO_BIG || decision.text == TOO_BIG;
        let is_wanted = self.wanted.all_refusals && decision.inlined != Some(true);
        if !is_for_size && !is_wanted {
            return;
        }
        let Some(callee) = call.callee(&mut self.methods) else {
            self.file.torn_findings += u64::from(decision.text == HOT_TOO_BIG);
            return;
        };
        let site = Site {
            callee,
            caller: call.caller(&mut self.methods),
            offset: call.offset(),
        };
        let profile = call.profile();
        let calls = profile.map(|profile| profile.calls);
        let refused = self.decisions().refusals.entry((site, reason)).or_default();
        if calls > refused.counts.calls {
            refused.profile = profile;
        }
        refused.counts.add(SiteCounts { refusals: 1, calls });
    }

    fn note_judged(&mut self, decision: Decision<'_>, call: &impl Call) {
        let size = call.size();
        if decision.text == reasons::INLINE_HOT {
            let decisions = self.decisions();
            decisions.largest_inlined = decisions.largest_inlined.max(size);
        }
        let is_virtual = decision.text == VIRTUAL_CALL;
        if !is_virtual && size.is_some_and(|size| size <= MAX_INLINE_SIZE) {
            return;
        }
        let Some(callee) = call.callee(&mut self.methods) else {
            return;
        };
        if is_virtual {
            self.decisions().virtual_calls.insert(callee);
        } else {
            self.decisions().judged.insert(callee);
        }
    }

    /// Notes a callee if it is huge. `callee` also says whether the call is known to have run.
    pub(super) fn saw_callee(
        &mut self,
        size: Option<u32>,
        callee: impl FnOnce(&mut Methods) -> Option<(MethodId, bool)>,
    ) {
        if size > Some(HUGE_METHOD_LIMIT)
            && let Some((method, has_run)) = callee(&mut self.methods)
        {
            *self.decisions().huge_callees.entry(method).or_default() |= has_run;
        }
    }

    /// Notes that compilation `id` started at `time`, in milliseconds.
    pub(super) fn saw_start(&mut self, id: u32, method: MethodId, time: Option<i64>) {
        let start = Sighting {
            method,
            has_start: true,
            time,
            ended: None,
        };
        let known = self.part.sightings.entry(id).or_insert(start);
        if !known.has_start {
            *known = start;
        }
    }

    /// Notes that the code of compilation `id` was given up at `time`, if its start is in this part.
    pub(super) fn saw_end(&mut self, id: u32, time: Option<i64>) {
        if let Some(known) = self.part.sightings.get_mut(&id) {
            known.ended = known.ended.or(time);
        }
    }

    /// Adds a compilation, or what a second record says about one of this part.
    pub(super) fn compile(&mut self, compilation: CompilationRecord) {
        let CompilationRecord { id, method, .. } = compilation;
        self.file.compilations += 1;
        self.file.machine_code_sizes += u64::from(compilation.machine_code.is_some());
        self.part.sightings.entry(id).or_insert(Sighting {
            method,
            has_start: false,
            time: None,
            ended: None,
        });
        let has_no_code = matches!(compilation.outcome, Some(Outcome::Failed | Outcome::Stale));
        if !has_no_code {
            let is_optimised = compilation.compiler > Some(Compiler::C1);
            *self.part.compiled.entry(method).or_default() |= is_optimised;
        }
        if let (Some(start), Some(size)) = (compilation.address, compilation.machine_code) {
            let addresses = start.get()..start.get().saturating_add(size.into());
            self.add_code(CodeRange {
                addresses,
                method,
                installed: compilation.installed,
            });
        }
        if !self.wanted.compilations {
            return;
        }
        // Ids start again where the output of several JVMs follows one another.
        let is_follow_up = self.part.kind.is_xml_log() || compilation.outcome > Some(Outcome::Live);
        match self.known_compilation(id) {
            Some(known) if known.method == method && is_follow_up => known.absorb(&compilation),
            _ => {
                self.compilation_positions
                    .insert(self.compilation_key(id), self.part.compilations.len());
                self.part.compilations.push(compilation);
            }
        }
    }

    /// An XML log and the text inside it are read side by side, and have the same ids.
    fn compilation_key(&self, id: u32) -> (FileKind, u32) {
        if self.part.kind.is_xml_log() {
            (FileKind::LogCompilation, id)
        } else {
            (FileKind::PrintCompilation, id)
        }
    }

    fn known_compilation(&mut self, id: u32) -> Option<&mut CompilationRecord> {
        let position = *self.compilation_positions.get(&self.compilation_key(id))?;
        self.part.compilations.get_mut(position)
    }

    pub(super) fn discard(&mut self, id: u32) {
        if let Some(compilation) = self.known_compilation(id) {
            compilation.outcome = Some(Outcome::NotEntrant);
        }
    }

    pub(super) fn add_code(&mut self, code: CodeRange) {
        self.file.code_ranges += 1;
        self.part.code.push(code);
    }

    pub(super) fn add_samples(&mut self, sampler: Sampler, method: MethodId, samples: Samples) {
        self.file.samples = self.file.samples.saturating_add(samples.count);
        *self.part.samples.entry((sampler, method)).or_default() += samples;
    }

    pub(super) fn add_native_sample(&mut self, sample: NativeSample) {
        self.file.samples += 1;
        self.part.native_samples.push(sample);
    }

    /// Ends the current part. The file has the kind of its first part that has one.
    pub(super) fn end_part(&mut self) {
        self.compilation_positions = HashMap::default();
        self.suspect = None;
        let part = std::mem::take(&mut self.part);
        if self.file.kind == FileKind::Unknown {
            self.file.kind = part.kind;
        }
        if part.kind != FileKind::Unknown {
            self.file.heaps += part.heaps.len() as u64;
            self.parts.push(Part {
                file: self.files.len() as u32,
                ..part
            });
        }
    }

    pub(super) fn end_file(&mut self) {
        self.end_part();
        self.files.push(std::mem::take(&mut self.file));
    }
}
