//! The verifier's types, for what the tables of variables do not tell. They are worked out only if one is asked for.

use std::cell::OnceCell;

use super::subject::Subject;
use crate::class::signature::short_type;
use crate::flow::{self, Position, States, Symbols, Type, values};

pub(super) struct Types<'t> {
    subject: &'t Subject<'t>,
    /// `None` for code that is not valid.
    known: OnceCell<Option<(States, Symbols<'t>)>>,
}

impl<'t> Types<'t> {
    pub(super) fn new(subject: &'t Subject<'t>) -> Self {
        Self {
            subject,
            known: OnceCell::new(),
        }
    }

    pub(super) fn of_local(&self, position: Position, slot: u16) -> String {
        self.name(|states| Some(states.local(position, slot)))
    }

    /// That of the value on top.
    pub(super) fn on_stack(&self, position: Position) -> String {
        self.name(|states| values(states.stack(position)).last())
    }

    fn name(&self, find: impl Fn(&States) -> Option<Type>) -> String {
        let named = self
            .known
            .get_or_init(|| self.work_out())
            .as_ref()
            .and_then(|(states, symbols)| {
                let mut descriptor = Vec::new();
                symbols.push_descriptor(&mut descriptor, find(states)?);
                short_type(&String::from_utf8_lossy(&descriptor))
            });
        named.unwrap_or_else(|| "Object".to_owned())
    }

    fn work_out(&self) -> Option<(States, Symbols<'t>)> {
        let Subject { method, body, .. } = self.subject;
        let mut symbols = Symbols::new(method.class());
        let lifted = flow::lift(method, &body.code, body.instructions, &mut symbols).ok()?;
        Some((States::new(&lifted.routine, &mut symbols).ok()?, symbols))
    }
}
