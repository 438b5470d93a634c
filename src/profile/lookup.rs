//! Finds the methods that a log names in the jars.

use foldhash::{HashMap, HashSet};

use crate::class::{self, Flow};
use crate::input::ClassNames;
use crate::jit::{BranchProfile, Log, MethodName};
use crate::remedy;
use crate::scan::{self, Method, MethodRow, Operation};

/// What to find out about the methods of one name.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Questions {
    /// The size that advice should get them within.
    advice_limit: Option<u32>,
    /// Where they call the methods that need advice.
    calls: bool,
}

impl Questions {
    /// Only where they are, and their sizes and descriptors.
    pub(crate) const WHERE: Self = Self {
        advice_limit: None,
        calls: false,
    };
    pub(super) const CALLS: Self = Self {
        advice_limit: None,
        calls: true,
    };

    pub(super) fn advice(limit: u32) -> Self {
        Self {
            advice_limit: Some(limit),
            calls: false,
        }
    }
}

/// A method in a jar.
pub(crate) struct Declared {
    pub row: MethodRow,
    pub suggestion: Option<String>,
    /// Its calls of the methods that need advice, if they were asked for.
    pub(super) calls: Vec<Call>,
}

pub(super) struct Call {
    pub offset: u16,
    /// The name alone: the class may be a supertype of the one in the log.
    pub callee: String,
}

/// The operation that answers the questions.
#[derive(Default)]
pub(crate) struct Lookup<'a> {
    /// By class, and then by method name.
    wanted: HashMap<&'a str, HashMap<&'a str, Questions>>,
    /// The names of the methods that need advice.
    advised: HashSet<&'a str>,
    profile: BranchProfile,
}

impl<'a> Lookup<'a> {
    /// One whose advice follows the branch counts in `log`.
    pub(super) fn with_profile(log: &Log) -> Self {
        Self {
            profile: BranchProfile::new(log),
            ..Self::default()
        }
    }

    /// Adds to the questions about `method` and its overloads. The lowest limit for advice counts.
    pub(crate) fn ask(&mut self, method: &'a MethodName, more: Questions) {
        let of_class = self.wanted.entry(&method.class).or_default();
        let questions = of_class.entry(&method.name).or_default();
        questions.calls |= more.calls;
        if let Some(limit) = more.advice_limit {
            let lowest = questions
                .advice_limit
                .map_or(limit, |known| known.min(limit));
            questions.advice_limit = Some(lowest);
            self.advised.insert(&method.name);
        }
    }

    /// The only class files that need reading.
    pub(crate) fn class_names(&self) -> ClassNames {
        let simple_names = self.wanted.keys().map(|class| {
            let simple_name = class.rsplit('.').next().unwrap_or(class);
            simple_name.as_bytes().to_vec()
        });
        ClassNames::Exactly(simple_names.collect())
    }

    fn questions_about(&self, method: &Method<'_>) -> Option<Questions> {
        let of_class = self.wanted.get(&*method.class.origin().name)?;
        of_class.get(&*method.member.name().decode()).copied()
    }

    fn calls_in(&self, method: &Method<'_>) -> Result<Vec<Call>, class::Error> {
        let pool = method.class.file.pool();
        let mut calls = Vec::new();
        for instruction in method.instructions()? {
            if instruction.opcode.flow() == Flow::Call
                && let Some(index) = method.code.constant(instruction)
                && let Ok(member) = pool.member(index)
            {
                let callee = member.name.decode();
                if self.advised.contains(&*callee) {
                    calls.push(Call {
                        offset: instruction.offset,
                        callee: callee.into_owned(),
                    });
                }
            }
        }
        Ok(calls)
    }
}

fn advise(
    declared: &mut Declared,
    method: &Method<'_>,
    questions: Questions,
    profile: &BranchProfile,
) -> Result<(), class::Error> {
    if let Some(limit) = questions.advice_limit
        && method.code.size() > limit
    {
        let size = method.code.size();
        let counts = profile.counts(declared.row.identity(), size);
        declared.suggestion = remedy::headline(method, counts, remedy::target(size, limit))?;
    }
    Ok(())
}

impl Operation for Lookup<'_> {
    type Tally = Vec<Declared>;

    fn visit_method(
        &self,
        found: &mut Vec<Declared>,
        method: &Method<'_>,
    ) -> Result<(), class::Error> {
        let Some(questions) = self.questions_about(method) else {
            return Ok(());
        };
        let mut declared = Declared {
            row: MethodRow::new(method),
            suggestion: None,
            calls: Vec::new(),
        };
        if questions.calls {
            declared.calls = self.calls_in(method)?;
        }
        // Code that cannot be analysed is a problem, and is joined all the same.
        let outcome = advise(&mut declared, method, questions, &self.profile);
        found.push(declared);
        outcome
    }

    fn merge(&self, into: &mut Vec<Declared>, from: Vec<Declared>) {
        scan::append(into, from);
    }
}
