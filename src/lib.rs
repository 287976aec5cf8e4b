//! 2D effects for games: motion streaks, spline paths with trace lock, clips and particles.
//!
//! An [`Effect`] is loaded once and shared. Each [`Player`] of it draws into a [`DrawList`], which any renderer can
//! read as instanced sprites and meshes, or as plain [`Triangles`].
//!
//! ```
//! use streakline::{DrawList, Effect, Player};
//!
//! let effect = Effect::from_ron("(layers: [(kind: Particles(bursts: [(count: 30)], speed: 100))])")?;
//! let mut player = Player::new(&effect);
//! player.move_to([320.0, 240.0]);
//! player.advance(0.25);
//!
//! let mut list = DrawList::new();
//! player.draw(&mut list);
//! assert_eq!(list.sprites().len(), 30);
//! # Ok::<(), streakline::Error>(())
//! ```
//!
//! Units are pixels with y down, seconds, and degrees clockwise. With `default-features = false` the library has no
//! window, GPU or image codec. A [`Pool`] fires effects and forgets them. The `watch` feature adds `Watcher`, which
//! reloads a preset when it is saved, and the `egui` feature adds `EguiPainter`.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod base;
mod clip;
mod effect;
mod game;
mod particles;
mod path;
mod player;
mod streak;

#[cfg(feature = "files")]
pub mod bake;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "editor")]
#[doc(hidden)]
pub mod editor;
#[cfg(feature = "files")]
pub mod formats;
#[cfg(feature = "files")]
pub mod raster;

pub use base::blend::Blend;
pub use base::builtin::Builtin;
pub use base::color::Color;
pub use base::draw_list::{Batch, DrawList, Geometry, Material, Sprite, Vertex};
pub use base::error::{Error, Result};
pub use base::event::{Event, EventKind};
pub use base::limits;
pub use base::pose::Pose;
pub use base::texture::{EmbeddedImage, Texture};
pub use base::triangles::{TriangleBatch, Triangles};
pub use clip::Play;
pub use effect::Effect;
#[cfg(feature = "egui")]
pub use game::EguiPainter;
pub use game::Pool;
#[cfg(feature = "watch")]
pub use game::Watcher;
pub use glam::{Vec2, vec2};
pub use path::{Nearest, Refusal, Route, StrokeLine, TraceEvent, Tracer};
pub use player::{ClipControl, Player};

#[cfg(all(doctest, feature = "egui", feature = "watch"))]
#[doc = include_str!("../docs/rust.md")]
struct RustManual;

/// The settings that a preset file holds, for tools that build or edit effects.
pub mod preset {
    pub use crate::base::blend::{Factor, Factors};
    pub use crate::base::color::Gradient;
    pub use crate::base::comments::Comments;
    pub use crate::base::curve::{Curve, Ramp};
    pub use crate::base::params::{Choice, Field, List, Optional, Param, Settings, Spec, Value};
    pub use crate::base::track::{Range, Track};
    pub use crate::clip::{Clip, Direction, Frame, Label, Region};
    pub use crate::effect::{Kind, Layer, Preset, value_to_ron};
    pub use crate::particles::{
        Align, Area, BoxShape, Burst, DiscShape, Floor, Homing, LineShape, Particles, PathShape, RingShape, Shape,
        Sheet, SheetPlay, Source, Trigger, Turbulence,
    };
    pub use crate::path::{Follow, Path, Reveal, Stroke};
    pub use crate::streak::Streak;
}
