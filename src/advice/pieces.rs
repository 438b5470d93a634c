//! Prices the pieces that the detectors found.

use super::call::Call;
use super::candidate::{Candidate, HELPER_BYTES, Shape};
use super::findings::Piece;
use super::purpose::Purpose;
use super::subject::Subject;
use crate::class::Error;
use crate::flow::Growth;

pub(super) fn find(
    subject: &Subject<'_>,
    growth: &mut Growth<'_, '_>,
    found: &mut Vec<Candidate>,
) -> Result<(), Error> {
    for piece in &subject.findings.pieces {
        let length: usize = piece.ranges.iter().map(|range| range.len()).sum();
        subject
            .body
            .spend(length + piece.ranges.len() * subject.facts.routine.catches.len())?;
        found.extend(
            price(subject, growth, piece).filter(|candidate| candidate.makes_sense(subject)),
        );
    }
    Ok(())
}

fn price(subject: &Subject<'_>, growth: &mut Growth<'_, '_>, piece: &Piece) -> Option<Candidate> {
    let mut ranges: Vec<_> = piece
        .ranges
        .iter()
        .map(|range| subject.range_of(range))
        .collect();
    let (mut bytes, mut saved, mut entries, mut peak) = (0, 0, 0.0, 0.0f32);
    let mut call = None;
    for range in &ranges {
        let region = growth.region(range.clone())?;
        let is_within_inlined =
            piece.purpose != Purpose::Inlined && subject.cuts_inlined_code(range);
        if subject.steps[range.start].is_generated || is_within_inlined {
            return None;
        }
        let call = call.insert(Call::of(&region, subject)?);
        let length = subject.facts.bytes(range.clone());
        bytes += length;
        saved += length.saturating_sub(call.bytes);
        if piece.purpose == Purpose::Logging {
            // The test of a guard runs whatever becomes of the rest.
            entries = subject.steps[range.end - 1].runs;
            peak = entries;
        } else {
            entries += region.entries.min(subject.steps[range.start].runs);
            peak = peak.max(subject.peak(range.clone()));
        }
    }
    let range = ranges.remove(0);
    Some(Candidate {
        helper_bytes: subject.facts.bytes(range.clone()) + HELPER_BYTES,
        shape: Shape::Piece {
            purpose: piece.purpose,
            name: piece.name,
            copies: ranges,
        },
        range,
        bytes,
        saved,
        call,
        entries,
        peak,
    })
}
