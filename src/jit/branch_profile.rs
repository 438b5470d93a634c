//! The branch counts of a run, by the methods of class files.
//!
//! Only C2 logs them, and only for code that it parses. So a method over 8000 bytes has counts only from a run with
//! `-XX:-DontCompileHugeMethods`.

use foldhash::HashMap;

use super::log::Log;
use super::methods::MethodName;
use crate::class::Identity;
use crate::hotspot::BranchCounts;

/// Which way the branches of each method went.
#[derive(Debug, Default)]
pub struct BranchProfile {
    by_method: HashMap<MethodName, BranchCounts>,
}

impl BranchProfile {
    /// It is empty unless the log was read with [`Wanted::branches`](crate::jit::Wanted::branches).
    pub fn new(log: &Log) -> Self {
        let mut by_id = HashMap::<_, BranchCounts>::default();
        for (branch, count) in &log.branches {
            let counts = by_id.entry(branch.method).or_default();
            // A way that was taken after its count was read has an unknown count, and not one of zero.
            if !count.has_surprised || count.taken.min(count.not_taken) > 0 {
                counts.insert(branch.offset, [count.taken, count.not_taken]);
            }
        }
        let by_method = by_id
            .into_iter()
            .map(|(id, counts)| (MethodName::clone(&log.methods[id]), counts))
            .collect();
        Self { by_method }
    }

    /// A method of another size is of another build, and has no counts.
    pub fn counts(&self, method: Identity<&str>, size: u32) -> Option<&BranchCounts> {
        if self.by_method.is_empty() {
            return None;
        }
        self.by_method.get(&MethodName {
            identity: Identity {
                class: method.class.to_owned(),
                name: method.name.to_owned(),
                descriptor: Some(method.descriptor.to_owned()),
            },
            size: Some(size),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{BranchProfile, Identity};
    use crate::jit::{LogBuilder, Origin, Wanted};

    const LOG: &str = include_str!("../../tests/data/jit/log-compilation.xml");

    fn method<'a>(name: &'a str, descriptor: &'a str) -> Identity<&'a str> {
        Identity {
            class: "demo.Workload",
            name,
            descriptor,
        }
    }

    fn profile(logs: &[&str], branches: bool) -> BranchProfile {
        let mut builder = LogBuilder::new(Wanted {
            branches,
            ..Wanted::default()
        });
        for log in logs {
            builder
                .read("jit.xml".as_ref(), Origin::User, log.as_bytes())
                .unwrap();
        }
        BranchProfile::new(&builder.build())
    }

    /// `sizes` has one branch, which follows an inlined call.
    fn counts_of_sizes(logs: &[&str]) -> [u64; 2] {
        let profile = profile(logs, true);
        let counts = profile.counts(method("sizes", "(I)I"), 59).unwrap();
        assert_eq!(counts.len(), 1);
        counts[&47]
    }

    #[test]
    fn counts_are_by_method_and_offset() {
        assert_eq!(counts_of_sizes(&[LOG]), [5392, 3]);
    }

    #[test]
    fn another_build_or_overload_has_none() {
        let profile = profile(&[LOG], true);
        assert!(profile.counts(method("sizes", "(I)I"), 60).is_none());
        assert!(profile.counts(method("sizes", "(J)I"), 59).is_none());
    }

    #[test]
    fn counts_are_kept_only_if_wanted() {
        assert!(profile(&[LOG], false).by_method.is_empty());
    }

    #[test]
    fn the_fullest_reading_of_a_run_counts() {
        let last = "<branch target_bci='57' taken='5392'";
        let readings =
            format!("<branch taken='10' not_taken='1'/><branch taken='9000' not_taken='7'/>{last}");
        assert_eq!(counts_of_sizes(&[&LOG.replace(last, &readings)]), [9000, 7]);
    }

    #[test]
    fn a_zero_that_running_code_has_contradicted_is_dropped() {
        let exit_of_loop = |log: &str| {
            profile(&[log], true)
                .counts(method("osrLoop", "(I)I"), 29)
                .unwrap()
                .get(&6)
                .copied()
        };
        assert_eq!(exit_of_loop(LOG), None);
        assert_eq!(
            exit_of_loop(&LOG.replace("unstable_if", "other")),
            Some([0, 120_406])
        );
    }

    #[test]
    fn runs_add_up_and_copies_do_not() {
        assert_eq!(counts_of_sizes(&[LOG, LOG]), [5392, 3]);
        let other_run = LOG.replace("process='", "process='1");
        assert_eq!(counts_of_sizes(&[LOG, &other_run]), [10_784, 6]);
    }
}
