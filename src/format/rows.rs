//! Renders the rows of a table on all cores, and writes them in order.
//!
//! Rows go in rounds of a few runs for each thread, and each run has a buffer. While the pool renders one
//! round, the calling thread writes the round before. Then the two sets of buffers change places, so
//! memory does not grow with the table.

use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;

const ROWS_PER_RUN: usize = 512;
const RUNS_PER_THREAD: usize = 4;

/// `render` appends a run of rows to a buffer.
pub(super) fn write_rows(
    rows: usize,
    out: &mut dyn Write,
    render: impl Fn(Range<usize>, &mut Vec<u8>) -> io::Result<()> + Sync,
) -> io::Result<()> {
    let most_runs = RUNS_PER_THREAD * rayon::current_num_threads();
    let runs = rows.div_ceil(ROWS_PER_RUN).clamp(1, most_runs);
    let mut rendering = vec![Vec::new(); runs];
    let mut ready = vec![Vec::new(); runs];
    for first in (0..rows).step_by(ROWS_PER_RUN * runs) {
        let mut rendered = Ok(());
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| rendered = render_round(first..rows, &mut rendering, &render));
            write_round(&ready, out)
        })?;
        rendered?;
        std::mem::swap(&mut rendering, &mut ready);
    }
    write_round(&ready, out)
}

/// Fills each buffer with one run from the start of `remaining`.
fn render_round(
    remaining: Range<usize>,
    buffers: &mut [Vec<u8>],
    render: &(impl Fn(Range<usize>, &mut Vec<u8>) -> io::Result<()> + Sync),
) -> io::Result<()> {
    buffers
        .par_iter_mut()
        .enumerate()
        .try_for_each(|(run, buffer)| {
            let start = remaining.end.min(remaining.start + run * ROWS_PER_RUN);
            let end = remaining.end.min(start + ROWS_PER_RUN);
            // A local copy: the buffers' lengths share cache lines, and every push would move one.
            let mut bytes = std::mem::take(buffer);
            bytes.clear();
            render(start..end, &mut bytes)?;
            *buffer = bytes;
            Ok(())
        })
}

fn write_round(buffers: &[Vec<u8>], out: &mut dyn Write) -> io::Result<()> {
    for buffer in buffers {
        out.write_all(buffer)?;
    }
    Ok(())
}
