//! Chooses among ranges of code that each save some bytes at some cost.
//!
//! For a given rate of exchange between the two, one pass finds the best set of offers that do not overlap. The rate
//! is then searched for at which just enough bytes are saved, so the cheapest bytes go first.

use std::ops::Range;

use super::units::Position;

#[derive(Clone)]
pub(crate) struct Offer {
    pub range: Range<Position>,
    pub saved: u32,
    pub cost: f32,
}

pub(crate) fn saved<'o>(offers: impl IntoIterator<Item = &'o Offer>) -> u32 {
    offers.into_iter().map(|offer| offer.saved).sum()
}

/// The numbers of the cheapest offers that save `needed` bytes or, if none do, of those that save the most, where
/// each counts as `toll` bytes less. Offers come and go in the order of their starts.
pub(crate) fn cheapest(offers: &[Offer], needed: u32, toll: u32) -> Vec<usize> {
    const HALVINGS: usize = 10;
    let cost_of = |number: usize| offers[number].cost;
    let saved_by = |set: &[usize]| saved(set.iter().map(|&number| &offers[number]));
    let alone = (0..offers.len())
        .filter(|&number| offers[number].saved >= needed)
        .min_by(|&a, &b| cost_of(a).total_cmp(&cost_of(b)));
    let lowest_cost = offers
        .iter()
        .map(|offer| offer.cost)
        .fold(f32::MAX, f32::min);
    if let Some(only) = alone.filter(|&only| cost_of(only) <= 2.0 * lowest_cost) {
        return vec![only];
    }

    let mut sets = Sets::new(offers);
    let mut chosen = sets.best(|offer| offer.saved as f32 - toll as f32);
    if saved_by(&chosen) < needed {
        return alone.map_or(chosen, |only| vec![only]);
    }
    // The bytes that one unit of cost is worth, as a power of two.
    let (mut low, mut high) = (-12.0f32, 18.0f32);
    for _ in 0..HALVINGS {
        let middle = low.midpoint(high);
        let rate = middle.exp2();
        let set = sets.best(|offer| offer.saved as f32 - rate * offer.cost);
        if saved_by(&set) >= needed {
            chosen = set;
            low = middle;
        } else {
            high = middle;
        }
    }
    let spare = saved_by(&chosen) - needed;
    drop_spare(&mut chosen, offers, spare);

    let cost: f32 = chosen.iter().map(|&number| cost_of(number)).sum();
    match alone {
        Some(only) if cost_of(only) < cost => vec![only],
        _ => chosen,
    }
}

struct Sets<'o> {
    offers: &'o [Offer],
    /// For each offer, the first that lies wholly behind it.
    next: Vec<usize>,
    /// The best total of the offers from each on.
    totals: Vec<f32>,
}

impl<'o> Sets<'o> {
    fn new(offers: &'o [Offer]) -> Self {
        let behind =
            |offer: &Offer| offers.partition_point(|other| other.range.start < offer.range.end);
        Self {
            offers,
            next: offers.iter().map(behind).collect(),
            totals: vec![0.0; offers.len() + 1],
        }
    }

    /// The offers with the highest total `worth` that do not overlap.
    fn best(&mut self, worth: impl Fn(&Offer) -> f32) -> Vec<usize> {
        let mut best = 0.0f32;
        for (number, offer) in self.offers.iter().enumerate().rev() {
            best = best.max(worth(offer) + self.totals[self.next[number]]);
            self.totals[number] = best;
        }
        let (mut chosen, mut number) = (Vec::new(), 0);
        while number < self.offers.len() {
            if self.totals[number] > self.totals[number + 1] {
                chosen.push(number);
                number = self.next[number];
            } else {
                number += 1;
            }
        }
        chosen
    }
}

/// Drops the dearest offers that together save no more than `spare`.
fn drop_spare(chosen: &mut Vec<usize>, offers: &[Offer], mut spare: u32) {
    let cost_of_byte = |number: usize| offers[number].cost / offers[number].saved as f32;
    chosen.sort_by(|&a, &b| cost_of_byte(b).total_cmp(&cost_of_byte(a)));
    chosen.retain(|&number| match spare.checked_sub(offers[number].saved) {
        Some(rest) => {
            spare = rest;
            false
        }
        None => true,
    });
    chosen.sort_unstable();
}
