//! HotSpot's words for its inlining decisions. A text log has only these to show the compiler and the result.

use super::compilation::Compiler::{self, C1, C2};
use super::decision::{Decision, Reason};

/// C2's refusal of a hot call because of the callee's size.
pub const HOT_TOO_BIG: &str = "hot method too big";

/// The same at a cold call, and at any call if `MaxInlineSize` is no less than `FreqInlineSize`.
pub const TOO_BIG: &str = "too big";

pub(super) const INLINE_HOT: &str = "inline (hot)";
pub(super) const VIRTUAL_CALL: &str = "virtual call";
pub(super) const TOO_LARGE_FOR_C1: &str = "callee is too large";

impl Reason {
    /// Whether it is given only for a call that has run.
    pub fn proves_call(&self) -> bool {
        proves_call(&self.text)
    }

    /// Whether it is given for a callee over `MaxInlineSize`: by C1 at any call, and by C2 at a cold one.
    pub fn is_for_small_limit(&self) -> bool {
        [TOO_LARGE_FOR_C1, TOO_BIG].contains(&&*self.text)
    }
}

/// C1 decides on every call in the code. C2 judges by size only those that have run.
pub(super) fn proves_call(reason: &str) -> bool {
    reason == HOT_TOO_BIG || reason == TOO_BIG
}

/// JDK 8 gives no reason when C1 inlines.
pub(super) const UNSTATED: &str = "inline";

/// The start of a reason, its compiler, and whether it means that the call was inlined. Where one
/// starts with another, the longer comes first. The commonest come early.
const KNOWN: &[(&str, Option<Compiler>, bool)] = &[
    (TOO_LARGE_FOR_C1, Some(C1), false),
    (INLINE_HOT, Some(C2), true),
    ("inline", Some(C1), true),
    ("no static binding", Some(C1), false),
    ("accessor", Some(C2), true),
    ("intrinsic", Some(C1), true),
    ("(intrinsic, virtual)", Some(C2), true),
    ("(intrinsic)", Some(C2), true),
    ("force inline by annotation", None, true),
    ("force inline by CompileCommand", None, true),
    ("force inline by CompilerOracle", None, true),
    ("force inline by ciReplay", None, true),
    ("force (incremental) inline by ciReplay", Some(C2), true),
    ("many throws", Some(C2), true),
    ("late inline succeeded", Some(C2), true),
    ("receiver is statically known", Some(C1), true),
    ("not inlineable", Some(C1), false),
    ("callee uses too much stack", Some(C1), false),
    (HOT_TOO_BIG, Some(C2), false),
    (TOO_BIG, Some(C2), false),
    ("already compiled into a big method", Some(C2), false),
    ("already compiled into a medium method", Some(C2), false),
    ("size > DesiredMethodLimit", Some(C2), false),
    ("executed < MinInliningThreshold times", Some(C2), false),
    ("low call site frequency", Some(C2), false),
    ("never executed", Some(C2), false),
    ("call site not reached", Some(C2), false),
    (VIRTUAL_CALL, Some(C2), false),
    ("exception method", Some(C2), false),
    ("recursive inlining is too deep", Some(C2), false),
    ("not compilable (unbalanced monitors)", Some(C2), false),
    ("not compilable (disabled)", Some(C2), false),
    ("NodeCountInliningCutoff", Some(C2), false),
    ("unloaded signature classes", Some(C2), false),
    ("callee's klass not linked yet", Some(C1), false),
    ("callee's klass not initialized yet", Some(C1), false),
    ("callee's monitors do not match", Some(C1), false),
    ("jsrs not handled properly by inliner yet", Some(C1), false),
    ("don't inline Throwable constructors", Some(C1), false),
    ("recursive inlining too deep", Some(C1), false),
    ("inlining prohibited by policy", Some(C1), false),
    ("inlining too deep", None, false),
    ("receiver not constant", None, false),
    ("not static or statically bindable", None, false),
    ("MemberName not constant", None, false),
    ("member_name not constant", None, false),
    ("native method", None, false),
    ("don't inline by annotation", None, false),
    ("disallowed by CompileCommand", None, false),
];

/// The known reason that `text` starts with. The program's own output may follow it.
pub(super) fn known(text: &str) -> Option<Decision<'static>> {
    let first = *text.as_bytes().first()?;
    for &(known, compiler, inlined) in KNOWN {
        if known.as_bytes()[0] == first && text.starts_with(known) {
            return Some(Decision {
                text: known,
                compiler,
                inlined: Some(inlined),
            });
        }
    }
    None
}
