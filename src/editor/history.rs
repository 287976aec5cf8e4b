//! Unlimited undo. Steps share the layers that they have in common.

use std::sync::Arc;

use crate::effect::{Layer, Preset};

#[derive(Clone, Default)]
pub struct Snapshot {
    /// The preset without its layers.
    settings: Preset,
    layers: Vec<Arc<Layer>>,
    /// The layer that was selected when this state was made.
    selected: Option<usize>,
}

impl Snapshot {
    fn of(preset: &Preset, selected: Option<usize>, earlier: &Snapshot) -> Self {
        let share = |layer: &Layer| {
            earlier.layers.iter().find(|old| ***old == *layer).cloned().unwrap_or_else(|| Arc::new(layer.clone()))
        };
        let settings = Preset { layers: Vec::new(), comments: preset.comments.clone(), ..*preset };
        Self { settings, layers: preset.layers.iter().map(share).collect(), selected }
    }

    pub fn preset(&self) -> Preset {
        Preset { layers: self.layers.iter().map(|layer| Layer::clone(layer)).collect(), ..self.settings.clone() }
    }

    fn is_same_as(&self, other: &Snapshot) -> bool {
        self.settings == other.settings && self.layers == other.layers
    }
}

pub struct History {
    steps: Vec<Snapshot>,
    current: usize,
}

impl History {
    pub fn new(preset: &Preset) -> Self {
        Self { steps: vec![Snapshot::of(preset, None, &Snapshot::default())], current: 0 }
    }

    pub fn current(&self) -> &Snapshot {
        &self.steps[self.current]
    }

    /// Adds a step, unless nothing has changed.
    pub fn push(&mut self, preset: &Preset, selected: Option<usize>) {
        let step = Snapshot::of(preset, selected, self.current());
        if !step.is_same_as(self.current()) {
            self.steps.truncate(self.current + 1);
            self.steps.push(step);
            self.current += 1;
        }
    }

    /// Changes the current state without making a step.
    pub fn amend(&mut self, preset: &Preset) {
        self.steps[self.current] = Snapshot::of(preset, self.current().selected, self.current());
    }

    pub fn undo_steps(&self) -> usize {
        self.current
    }

    pub fn redo_steps(&self) -> usize {
        self.steps.len() - 1 - self.current
    }

    /// Moves by one step if there is one, and gives the layer that the step was made in.
    pub fn step(&mut self, forward: bool) -> Option<usize> {
        let before = self.current;
        self.current = if forward { (before + 1).min(self.steps.len() - 1) } else { before.saturating_sub(1) };
        self.steps[before.max(self.current)].selected
    }
}
