//! How a helper and its caller exchange values, and what that costs.
//!
//! Inputs are parameters. A helper with one exit returns one of its outputs, and one with several returns the number
//! of the exit. All other outputs travel in carriers: small arrays, one for each kind of value, that belong to the
//! calling frame. So there is no state that threads or recursive calls could share.

use super::workshop::Workshop;
use crate::flow::{Destination, Exit, Facts, Kind, Region, Type, Value, access_length};

/// C2 cannot compile a method with many more parameters than this.
const MOST_PARAMETER_SLOTS: usize = 48;

pub(super) struct Protocol {
    pub has_receiver: bool,
    pub result: Option<Type>,
    /// The position among the outputs of the one that is returned.
    pub returned: Option<usize>,
    /// The length of the carrier of each kind.
    pub carriers: [u16; Kind::ALL.len()],
    /// How many inputs and outputs need a cast, but for those in carriers.
    input_casts: u32,
    has_result_cast: bool,
}

/// An output in a carrier.
pub(super) struct Carried {
    pub value: Value,
    pub index: u16,
}

/// The price of a region.
pub(super) struct Price {
    /// The bytes that take its place.
    pub call_bytes: u32,
    /// The bytes that its helper has besides its own.
    pub helper_bytes: u32,
    /// Roughly the machine instructions that one call adds.
    pub time: f32,
}

impl Protocol {
    /// `None` if some value cannot cross the region's border.
    pub(super) fn of(
        region: &Region,
        facts: &Facts<'_>,
        workshop: &mut Workshop<'_>,
    ) -> Option<Self> {
        let Workshop {
            passing, symbols, ..
        } = workshop;
        let mut protocol = Self {
            has_receiver: facts.has_this(region.range.start),
            result: if region.exits.len() > 1 {
                Some(Type::Int)
            } else {
                None
            },
            returned: returned_output(region),
            carriers: [0; Kind::ALL.len()],
            input_casts: 0,
            has_result_cast: false,
        };
        let mut slots = 0;
        for input in &region.inputs {
            protocol.input_casts +=
                u32::from(passing.declared(input.value_type, symbols)? != input.value_type);
            slots += usize::from(input.value_type.slots());
        }
        if let Some(position) = protocol.returned {
            let value = region.outputs[position].value_type;
            protocol.result = Some(passing.declared(value, symbols)?);
            protocol.has_result_cast = protocol.result != Some(value);
        }
        let mut carriers = protocol.carriers;
        for exit in &region.exits {
            for Carried { value, index } in protocol.carried(region, exit) {
                if !passing.can_carry(value.value_type, symbols) {
                    return None;
                }
                let length = &mut carriers[value.value_type.kind() as usize];
                *length = (*length).max(index + 1);
            }
        }
        protocol.carriers = carriers;
        if slots > MOST_PARAMETER_SLOTS {
            None
        } else {
            Some(protocol)
        }
    }

    /// The outputs of `exit` that are not returned, in their order.
    pub(super) fn carried<'r>(
        &self,
        region: &'r Region,
        exit: &Exit,
    ) -> impl Iterator<Item = Carried> + use<'r> {
        let (returned, mut counts) = (self.returned, [0; Kind::ALL.len()]);
        exit.outputs
            .clone()
            .filter(move |&position| Some(position) != returned)
            .map(move |position| {
                let value = region.outputs[position];
                let count = &mut counts[value.value_type.kind() as usize];
                *count += 1;
                Carried {
                    value,
                    index: *count - 1,
                }
            })
    }

    pub(super) fn carrier_kinds(&self) -> impl Iterator<Item = Kind> {
        Kind::ALL
            .into_iter()
            .filter(|&kind| self.carriers[kind as usize] > 0)
    }

    /// An estimate, to choose by. In a loop the carriers are made only once.
    pub(super) fn price(&self, region: &Region, facts: &Facts<'_>, is_in_loop: bool) -> Price {
        const CALL: u32 = 3;
        const CAST: u32 = 3;
        const JUMP: u32 = 3;
        const CLEARING: u32 = 5;
        let access = |value: &Value| {
            value
                .variable
                .map(|variable| access_length(facts.variables.list[variable].1))
        };
        let carriers = self.carrier_kinds().count() as u32;
        let on_stack = region
            .inputs
            .iter()
            .filter(|input| input.variable.is_none())
            .count() as u32;

        let mut call_bytes = CALL
            + region.inputs.iter().filter_map(access).sum::<u32>()
            + carriers * if is_in_loop { 3 } else { 7 };
        if self.has_receiver {
            call_bytes += 1 + if on_stack > 1 { 4 * on_stack } else { on_stack };
        }
        if let Some(position) = self.returned {
            call_bytes += access(&region.outputs[position]).unwrap_or(0)
                + if self.has_result_cast { CAST } else { 0 };
        }
        call_bytes += match region.exits.len() as u32 {
            0 => 2,
            1 => 0,
            2 => JUMP,
            exits => 12 + 4 * exits,
        };
        let mut helper_bytes = 2 * on_stack + (4 + CAST) * self.input_casts;
        let mut carried_count = 0;
        for exit in &region.exits {
            call_bytes += match exit.destination {
                Destination::Jump(target) if target == region.range.end => 0,
                Destination::Jump(_) if exit.outputs.is_empty() && region.exits.len() > 1 => 0,
                Destination::Jump(_) | Destination::Handler(_) => JUMP,
                Destination::Return | Destination::ReturnConstant(_) => 2,
            };
            helper_bytes += 3;
            for Carried { value, .. } in self.carried(region, exit) {
                let needs_cast = value.value_type != value.value_type.kind().widest();
                call_bytes += 4 + access(&value).unwrap_or(0) + if needs_cast { CAST } else { 0 };
                if is_in_loop && value.value_type.kind() == Kind::Reference {
                    call_bytes += CLEARING;
                }
                helper_bytes += if value.variable.is_some() { 6 } else { 8 };
                carried_count += 1;
            }
        }

        let exits = region.exits.len().max(1) as f32;
        let making_carriers = if is_in_loop {
            0.0
        } else {
            12.0 * carriers as f32
        };
        let passing = region.inputs.len() as f32
            + 2.0 * self.input_casts as f32
            + 4.0 * carried_count as f32 / exits;
        Price {
            call_bytes,
            helper_bytes,
            time: 10.0 + passing + 2.0 * (exits - 1.0).min(3.0) + making_carriers,
        }
    }
}

/// The returned value arrives first, so it has to be the deepest on the stack. Of variables, an object is the
/// dearest to carry.
fn returned_output(region: &Region) -> Option<usize> {
    let [_only] = &region.exits[..] else {
        return None;
    };
    let first = region.outputs.first()?;
    let object = region
        .outputs
        .iter()
        .position(|output| output.value_type.kind() == Kind::Reference);
    if first.variable.is_none() {
        Some(0)
    } else {
        object.or(Some(0))
    }
}
