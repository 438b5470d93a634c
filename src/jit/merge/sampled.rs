//! Takes the samples of recordings from one sampler for each run, and from one clock for all.

use crate::jit::log::Log;
use crate::jit::part::Part;
use crate::jit::samples::{Sampler, Samples};

pub(super) fn add(log: &mut Log, runs: &[Vec<Part>]) {
    let best: Vec<Option<Sampler>> = runs.iter().map(|run| best_sampler(run)).collect();
    let has_native_samples = runs
        .iter()
        .flatten()
        .any(|part| !part.native_samples.is_empty());
    let has_cpu_time = has_native_samples
        || best
            .iter()
            .flatten()
            .any(|sampler| !sampler.is_wall_clock());

    for ((jvm, run), best) in (0..).zip(runs).zip(best) {
        let chosen = best.filter(|sampler| sampler.is_wall_clock() != has_cpu_time);
        let mut kept = Vec::new();
        let mut total = Samples::default();
        for (&(sampler, method), &samples) in run.iter().flat_map(|part| &part.samples) {
            if Some(sampler) == chosen {
                kept.push((method, samples));
                total += samples;
            } else if sampler == Sampler::AsyncWall {
                log.wall_clock_left_out = log.wall_clock_left_out.saturating_add(samples.count);
            }
        }
        for (method, samples) in kept {
            let weight = scaled_weight(samples.weight, total);
            *log.samples.entry((jvm, method)).or_default() += Samples { weight, ..samples };
        }
    }
    log.is_wall_clock = !has_cpu_time && !log.samples.is_empty();
}

fn best_sampler(run: &[Part]) -> Option<Sampler> {
    let keys = run.iter().flat_map(|part| part.samples.keys());
    keys.map(|&(sampler, _)| sampler).min()
}

/// Scales weights so that they add up to a million for each sample, since time and cycles cannot be added.
pub(super) fn scaled_weight(weight: u64, total: Samples) -> u64 {
    (weight as f64 * 1e6 * total.count as f64 / total.weight.max(1) as f64).round() as u64
}
