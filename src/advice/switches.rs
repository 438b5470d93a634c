//! The tables of switches, and the switches that could move as a whole.

use super::findings::Findings;
use super::purpose::Purpose;
use crate::class::Error;
use crate::flow::body::Body;
use crate::flow::switches::{self, Switch};

pub(super) fn find(body: &Body<'_>, findings: &mut Findings) -> Result<(), Error> {
    for switch in switches::all(body)? {
        findings.mark(switch.at..switch.at + 1, Purpose::SwitchTable);
        let is_in_source =
            !switch.is_hash_lookup && !switches::is_on_coroutine_state(body, switch.at);
        if is_in_source {
            findings.offer(
                Purpose::SwitchTable,
                name(body, &switch),
                switch.start..switch.end,
            );
            findings.switches.push(switch);
        }
    }
    Ok(())
}

/// If every other case returns, nothing shows where the switch ends and the rest of the method starts.
fn name(body: &Body<'_>, switch: &Switch) -> &'static str {
    let has_tail = switch.cases.last().is_some_and(|last| {
        last.is_default && body.ends_path(last.code.start - 1) && body.ends_path(last.code.end - 1)
    });
    if has_tail {
        "switch, with all that its default leads to,"
    } else {
        "switch"
    }
}
