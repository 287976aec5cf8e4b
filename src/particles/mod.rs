//! Particles. Each frame lists the births that may still be alive, and works out every particle from its hash and its
//! age, a cache-sized block at a time. Only stepped motion remembers anything between frames.

mod block;
mod bouncing;
mod crowd;
mod drawing;
mod emitter;
mod family;
mod intake;
mod lifespan;
mod look;
mod memo;
mod motion;
mod placer;
mod run;
mod schedule;
mod settings;
mod shape;
mod spawn;
mod stepper;
mod tinting;
mod varying;

pub(crate) use emitter::Emitter;
pub(crate) use family::Parent;
pub(crate) use memo::{Memo, Memos};
pub use settings::{Align, Area, Burst, Floor, Homing, Particles, Sheet, SheetPlay, Source, Trigger, Turbulence};
pub use shape::{BoxShape, DiscShape, LineShape, PathShape, RingShape, Shape};
