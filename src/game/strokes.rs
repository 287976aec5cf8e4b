//! Gives a path other strokes, so that one preset serves a whole alphabet.

use crate::base::error::Result;
use crate::effect::{Effect, Kind};
use crate::path::Stroke;
use crate::player::Player;

impl Effect {
    /// A copy in which the path layer called `name`, or with `None` the first path, has these strokes.
    pub fn with_strokes(&self, name: Option<&str>, strokes: impl IntoIterator<Item = Stroke>) -> Result<Self> {
        let mut preset = self.preset().clone();
        if let Kind::Path(path) = &mut preset.layers[self.find_path(name)?].kind {
            path.strokes = strokes.into_iter().collect();
        }
        Self::new(preset)
    }
}

impl Player {
    /// Replaces the strokes of the path layer called `name`, or with `None` of the first path, for this player alone.
    /// If that path is being traced, the pen goes to the start of the first new stroke. On an error nothing changes.
    pub fn set_strokes(&mut self, name: Option<&str>, strokes: impl IntoIterator<Item = Stroke>) -> Result<()> {
        let effect = self.effect().with_strokes(name, strokes)?;
        let is_traced = self.traced_layer() == Some(effect.find_path(name)?);
        if is_traced {
            // Swapping in a path with nothing to trace would end the exercise without a word.
            effect.tracer(name)?;
        }
        self.set_effect(&effect);
        if is_traced {
            self.trace_from(0);
        }
        Ok(())
    }
}
