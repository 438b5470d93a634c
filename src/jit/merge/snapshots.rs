//! Keeps only the latest code list and the latest heaps of a run. Which is the latest shows in their content.

use crate::jit::file::{FileKind, FileSummary};
use crate::jit::part::Part;

pub(super) fn drop_old(run: &mut [Part], files: &mut [FileSummary]) {
    // Ids and peaks only grow.
    let latest_list = latest(run, highest_listed_id);
    let latest_heaps = latest(run, peak_of_heaps);
    let kept_files = [latest_list, latest_heaps].map(|position| Some(run[position?].file));

    for (position, part) in run.iter_mut().enumerate() {
        let is_old_list = part.kind == FileKind::CodeList && Some(position) != latest_list;
        let has_old_heaps = Some(position) != latest_heaps;
        if is_old_list {
            part.compilations.clear();
        }
        if has_old_heaps {
            part.heaps.clear();
        }
        let is_old = is_old_list || (has_old_heaps && part.kind == FileKind::CodeHeaps);
        if is_old && !kept_files.contains(&Some(part.file)) {
            files[part.file as usize].is_superseded = true;
        }
    }
}

fn highest_listed_id(part: &Part) -> Option<u32> {
    if part.kind != FileKind::CodeList {
        return None;
    }
    part.sightings.keys().max().copied()
}

fn peak_of_heaps(part: &Part) -> Option<u64> {
    part.heaps
        .iter()
        .map(|heap| heap.max_used)
        .reduce(u64::saturating_add)
}

/// Of equals it takes the last, which is the latest within one file.
fn latest<T: Ord>(run: &[Part], age_of_jvm: impl Fn(&Part) -> Option<T>) -> Option<usize> {
    let dated = run
        .iter()
        .enumerate()
        .filter_map(|(position, part)| Some((age_of_jvm(part)?, position)));
    dated.max().map(|(_, position)| position)
}
