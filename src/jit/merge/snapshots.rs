//! Keeps only the latest code list and the latest heaps of a run. Which is the latest shows in their content.

use crate::jit::file::{FileKind, FileSummary};
use crate::jit::part::Part;

pub(super) fn drop_old(run: &mut [Part], files: &mut [FileSummary]) {
    // Ids and peaks only grow. Of equals, `max_by_key` takes the last, which is the latest within one file.
    let latest_list = latest(run, |part| {
        part.sightings
            .keys()
            .max()
            .filter(|_| part.kind == FileKind::CodeList)
            .copied()
    });
    let latest_heaps = latest(run, |part| {
        part.heaps
            .iter()
            .map(|heap| heap.max_used)
            .reduce(u64::saturating_add)
    });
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

fn latest<T: Ord>(run: &[Part], age_of_jvm: impl Fn(&Part) -> Option<T>) -> Option<usize> {
    let dated = run
        .iter()
        .enumerate()
        .filter_map(|(position, part)| Some((age_of_jvm(part)?, position)));
    dated.max().map(|(_, position)| position)
}
