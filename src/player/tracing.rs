//! A tracing exercise in a player: the path shows its ink, and its followers ride the pen.

use glam::Vec2;

use super::{Ending, Player};
use crate::base::error::Result;
use crate::base::history::{History, State};
use crate::effect::Effect;
use crate::path::{TraceEvent, Tracer};

#[derive(Clone, Debug)]
pub struct Tracing {
    pub layer: usize,
    pub tracer: Tracer,
    pub pen: History,
}

fn pen_state(tracer: &Tracer) -> State {
    let pen = tracer.pen();
    State { position: pen.position, rotation: pen.rotation, down: tracer.is_held() }
}

impl Player {
    /// Begins tracing the path layer called `name`, or with `None` the first path. It then shows only the ink that
    /// has been earned, its followers ride the pen, and the effect does not finish.
    pub fn start_tracing(&mut self, name: Option<&str>) -> Result<()> {
        let tracer = self.effect.tracer(name)?;
        self.tracing = Some(Box::new(Tracing {
            layer: self.effect.find_path(name)?,
            pen: History::new(pen_state(&tracer)),
            tracer,
        }));
        self.ending = Ending::Unknown;
        Ok(())
    }

    /// Ends tracing: the path and its followers play by the clock again.
    pub fn stop_tracing(&mut self) {
        self.tracing = None;
        self.ending = Ending::Unknown;
    }

    /// The pen's position and progress, while tracing.
    pub fn tracer(&self) -> Option<&Tracer> {
        self.tracing.as_ref().map(|tracing| &tracing.tracer)
    }

    /// The index of the path layer that is being traced.
    pub fn traced_layer(&self) -> Option<usize> {
        self.tracing.as_ref().map(|tracing| tracing.layer)
    }

    /// The pointer was pressed at `position`, in the same space as the anchor.
    pub fn trace_down(&mut self, position: impl Into<Vec2>) {
        let position = self.pose().undo(position.into());
        self.with_tracer(|tracer| tracer.down(position));
    }

    /// The pointer moved.
    pub fn trace_move(&mut self, position: impl Into<Vec2>) {
        let position = self.pose().undo(position.into());
        self.with_tracer(|tracer| tracer.move_to(position));
    }

    /// The pointer was lifted.
    pub fn trace_up(&mut self) {
        self.with_tracer(Tracer::up);
    }

    /// Puts the pen at the start of a stroke, counted from 0, with those before it done.
    pub fn trace_from(&mut self, stroke: usize) {
        self.with_tracer(|tracer| tracer.go_to_stroke(stroke));
    }

    /// Takes what the tracer has reported since the last call.
    pub fn trace_events(&mut self) -> impl Iterator<Item = TraceEvent> {
        self.tracing.iter_mut().flat_map(|tracing| tracing.tracer.events())
    }

    fn with_tracer(&mut self, input: impl FnOnce(&mut Tracer)) {
        let Some(Tracing { tracer, pen, .. }) = self.tracing.as_deref_mut() else { return };
        let stroke = tracer.strokes_done();
        input(tracer);
        let (before, after) = (pen.present(), pen_state(tracer));
        if before.down && after.down {
            return pen.glide(after);
        }
        if before.down && tracer.strokes_done() > stroke {
            // The last stretch is forgiven, and followers run it out with the ink.
            pen.glide(State { position: tracer.end_of(stroke), ..before });
        }
        pen.jump(after);
    }

    pub(super) fn carry_tracing(&mut self, earlier: &Effect) {
        self.tracing = self.tracing.take().and_then(|tracing| {
            let Tracing { layer, tracer: old, mut pen } = *tracing;
            let name = Some(earlier.preset().layers[layer].name.as_str());
            let mut tracer = self.effect.tracer(name).ok()?;
            tracer.resume(&old);
            pen.jump(pen_state(&tracer));
            Some(Box::new(Tracing { layer: self.effect.find_path(name).ok()?, tracer, pen }))
        });
    }
}
