//! Puts a routine together from the instructions of another and new ones.
//!
//! Jumps and ranges name labels until the routine is finished. Each position of the source is a label, and so is its
//! end; new labels come after those.

use super::workshop::Workshop;
use crate::class::Opcode;
use crate::class::write::Full;
use crate::flow::{Action, Catch, Frame, Op, Position, Routine, Type};

pub(super) type Label = usize;

pub(super) struct Builder {
    pub ops: Vec<Op>,
    /// In labels.
    pub catches: Vec<Catch>,
    /// The label of the source's first position.
    first_label: Label,
    source_labels: usize,
    places: Vec<Option<Position>>,
    /// The label that was placed last before each instruction.
    labels: Vec<Option<Label>>,
    /// The frames of the new labels.
    frames: Vec<Option<Frame>>,
    /// What new instructions take their origin and their frequency from.
    template: Op,
}

impl Builder {
    /// For a routine made of the instructions at `positions`.
    pub(super) fn new(source: &Routine, positions: std::ops::Range<Position>) -> Self {
        let source_labels = source.ops.len() + 1;
        Self {
            ops: Vec::with_capacity(positions.len() + 16),
            catches: Vec::new(),
            first_label: positions.start,
            source_labels,
            places: vec![None; positions.len() + 1],
            labels: vec![None],
            frames: Vec::new(),
            template: source.ops[positions.start].replaced_by(Action::plain(Opcode::NOP)),
        }
    }

    /// `frame` is needed if anything will jump there.
    pub(super) fn new_label(&mut self, frame: Option<Frame>) -> Label {
        self.frames.push(frame);
        self.places.push(None);
        self.source_labels + self.frames.len() - 1
    }

    fn index(&self, label: Label) -> usize {
        match label.checked_sub(self.source_labels) {
            Some(number) => self.places.len() - self.frames.len() + number,
            None => label - self.first_label,
        }
    }

    pub(super) fn place(&mut self, label: Label) {
        let index = self.index(label);
        self.places[index] = Some(self.ops.len());
        let has_frame = label
            .checked_sub(self.source_labels)
            .is_none_or(|number| self.frames[number].is_some());
        if has_frame {
            self.labels[self.ops.len()] = Some(label);
        }
    }

    /// New instructions count as part of `op` from here on, and as run `runs` times.
    pub(super) fn stand_for(&mut self, op: &Op, runs: f32) {
        self.template.origin = op.origin;
        self.template.runs = runs;
        self.template.entries = op.entries.min(runs);
    }

    pub(super) fn copy(&mut self, op: Op) {
        self.ops.push(op);
        self.labels.push(None);
    }

    pub(super) fn add(&mut self, action: Action) {
        self.copy(self.template.replaced_by(action));
        self.template.entries = self.template.runs;
    }

    pub(super) fn plain(&mut self, opcode: Opcode) {
        self.add(Action::plain(opcode));
    }

    /// Gives the value on the stack its own type again, after it has travelled as `declared`.
    pub(super) fn narrow(
        &mut self,
        declared: Type,
        value: Type,
        workshop: &mut Workshop<'_>,
    ) -> Result<(), Full> {
        match value {
            _ if value == declared => {}
            Type::Object(class) => self.add(workshop.cast(class)?),
            _ => {
                self.plain(Opcode::POP);
                self.plain(Opcode::ACONST_NULL);
            }
        }
        Ok(())
    }

    /// Gives `routine` the instructions. `source_frame` has the frame for a position of the source.
    pub(super) fn finish(
        mut self,
        routine: Routine,
        source_frame: impl Fn(Position) -> Frame,
    ) -> Routine {
        let (mut ops, mut catches) = (
            std::mem::take(&mut self.ops),
            std::mem::take(&mut self.catches),
        );
        let position = |label: Label| self.places[self.index(label)].unwrap_or(0);
        for op in &mut ops {
            op.action.change_targets(position);
        }
        for catch in &mut catches {
            catch.covered = position(catch.covered.start)..position(catch.covered.end);
            catch.handler = position(catch.handler);
        }
        catches.retain(|catch| !catch.covered.is_empty());

        let mut routine = Routine {
            ops,
            catches,
            frames: Vec::new(),
            ..routine
        };
        for (position, is_join) in routine.joins().into_iter().enumerate() {
            let Some(label) = self.labels[position].filter(|_| is_join) else {
                continue;
            };
            let frame = match label.checked_sub(self.source_labels) {
                Some(number) => self.frames[number].take().unwrap_or_default(),
                None => source_frame(label),
            };
            routine.frames.push((position, frame));
        }
        routine
    }
}
