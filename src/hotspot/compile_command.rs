//! How to spell a method in a `-XX:CompileCommandFile`, so that every JDK from 8 on starts with it.
//!
//! A line is `inline a/b/Class.name (I)V`. HotSpot has no quoting, so a name with a character that means something to
//! its parser cannot be spelled at all, and JDK 25 does not start after one line that it cannot read. Wildcards would
//! get around that, but they also force methods that nobody asked for, so none is used.
//!
//! From JDK 17 on, a name that is also an option or a type of option, in any case, is taken for a forgotten name,
//! unless the line ends after it or repeats it. Those JDKs read a value after the descriptor and nothing after the
//! value, so `inline a/B.print (I)V true print` forces that one method.

use crate::report::text::is_unprintable;

/// HotSpot reads a name into a buffer of this many bytes, and so does JDK 8 a descriptor.
const LONGEST_PART: usize = 255;

/// What separates the parts of a line or a descriptor, or is a wildcard.
const NOT_IN_NAMES: &str = " ,.;()[]/*<>";

/// The options and their types in `compilerOracle.hpp` since JDK 17, those of debug builds too.
const RESERVED_WORDS: &str = "\
    bool ccstr ccstrlist double intx uintx \
    blackhole break compileonly delayinline dontinline exclude help inline log option print quiet \
    BackgroundCompilation BlockLayoutByFrequency BreakAtCompile BreakAtExecute CloneMapDebug CompileThresholdScaling \
    ControlIntrinsic DisableIntrinsic DumpInline DumpReplay IGVPrintLevel IncrementalInlineForceCleanup MaxNodeLimit \
    MemLimit MemStat NoRTMLockEliding PhasePrintLevel PrintAssembly PrintCompilation PrintDebugInfo PrintDependencies \
    PrintIdeal PrintIdealLevel PrintIdealPhase PrintInlining PrintIntrinsics PrintNMethods PrintOptoAssembly \
    PrintRelocations RepeatCompilation ReplayInline TestOptionBool TestOptionBool2 TestOptionDouble TestOptionInt \
    TestOptionList TestOptionStr TestOptionUint TooManyTrapsAtBCI TraceAutoVectorization TraceEscapeAnalysis \
    TraceMergeStores TraceOptoOutput TraceOptoPipelining TraceSpilling UseRTMLockEliding Vectorize VectorizeDebug";

/// A line that forces a method inline.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CompileCommand {
    /// Without the line break.
    pub line: String,
    /// Where the line does more or less than that.
    pub caveats: Vec<Caveat>,
}

/// A way in which a line falls short. Its text follows the method's name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Caveat {
    /// There is no descriptor.
    #[error("is forced in every overload; give the jars to narrow that")]
    EveryOverload,
    /// The descriptor is cut within its parameters.
    #[error(
        "is forced with any overload whose descriptor starts with the same {LONGEST_PART} bytes"
    )]
    LongDescriptor,
    /// The line has punctuation that JDK 8 does not take.
    #[error("is forced only on JDK 11 and later; JDK 8 cannot parse its name")]
    NeedsJdk11,
    /// The name is a reserved word.
    #[error(
        "is named like an option and needs a line for JDK 17 and later; JDK 8 and 11 complain of it, and start"
    )]
    NeedsJdk17,
}

/// Why no line can force a method.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Unspellable {
    /// A hidden class, such as a lambda's.
    #[error("its class has another name in each run")]
    HiddenClass,
    /// A name is too long, or has a character that HotSpot does not take.
    #[error("HotSpot cannot parse its name")]
    Name,
}

impl CompileCommand {
    /// The line for a method of the dotted `class`. Without a descriptor it stands for every overload.
    pub fn inline(class: &str, name: &str, descriptor: Option<&str>) -> Result<Self, Unspellable> {
        if class.contains('/') {
            return Err(Unspellable::HiddenClass);
        }
        let class = crate::class::internal_name(class);
        let is_method_name = name == "<init>" || is_name(name, "");
        if !is_name(&class, "/") || !is_method_name || !descriptor.is_none_or(is_descriptor) {
            return Err(Unspellable::Name);
        }

        let mut line = format!("inline {class}.{name}");
        let mut caveats = Vec::new();
        if let Some(descriptor) = descriptor {
            // HotSpot compares only as much of a descriptor as it is given.
            let start = &descriptor[..descriptor.floor_char_boundary(LONGEST_PART)];
            line = format!("{line} {start}");
            if !start.contains(')') {
                caveats.push(Caveat::LongDescriptor);
            }
            if is_reserved(name) && !start.contains(name) {
                line = format!("{line} true {name}");
                caveats.push(Caveat::NeedsJdk17);
            }
        } else {
            caveats.push(Caveat::EveryOverload);
        }
        if line.contains(is_new_in_jdk_11) {
            caveats.push(Caveat::NeedsJdk11);
        }
        Ok(Self { line, caveats })
    }
}

fn is_reserved(name: &str) -> bool {
    RESERVED_WORDS
        .split(' ')
        .any(|word| word.eq_ignore_ascii_case(name))
}

fn is_name(name: &str, also_allowed: &str) -> bool {
    (1..=LONGEST_PART).contains(&name.len()) && can_be_read(name, also_allowed)
}

fn is_descriptor(descriptor: &str) -> bool {
    descriptor
        .strip_prefix('(')
        .is_some_and(|rest| rest.contains(')') && can_be_read(rest, ")[/;"))
}

fn can_be_read(text: &str, also_allowed: &str) -> bool {
    let is_allowed = |letter: char| {
        if letter.is_ascii() {
            return letter.is_ascii_graphic()
                && (!NOT_IN_NAMES.contains(letter) || also_allowed.contains(letter));
        }
        // HotSpot takes only ASCII on Windows, and nowhere the four-byte forms of UTF-8.
        !cfg!(windows) && letter.len_utf8() < 4 && !is_unprintable(letter)
    };
    text.chars().all(is_allowed) && !text.contains("::")
}

fn is_new_in_jdk_11(letter: char) -> bool {
    letter.is_ascii_punctuation() && !"_$<>./()[;".contains(letter)
}
