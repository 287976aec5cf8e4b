//! A textured ribbon behind a moving anchor.

mod brush;
mod nodes;
mod samples;

pub(crate) use brush::Brush;

use crate::base::builtin::Builtin;
use crate::base::color::Gradient;
use crate::base::curve::Curve;
use crate::base::limits;
use crate::base::params::{ANY, COUNT, LENGTH, SECONDS, settings};
use crate::base::texture::Texture;

settings! {
    /// A ribbon through the places where its anchor has lately been.
    pub struct Streak {
        "Shape" {
            /// Width at the head.
            stroke: f32 = 10.0 => LENGTH.step(0.2);
            /// Number of nodes. More make a longer streak.
            tail: u32 = 11 => COUNT.at_least(2.0).unit("nodes").limit(limits::STREAK_NODES);
            /// Width from the tail end (0) to the head (1), as a share of `stroke`.
            width: Curve = Curve::default() => ANY;
            /// Lays width, colour and texture out by length in place of age, so that a swing keeps both its points as
            /// it starts and stops. It thins when it is shorter than four widths.
            by_length: bool = false => ANY;
            /// Time between nodes, whatever the frame rate.
            spacing: f64 = 1.0 / 60.0 => SECONDS.within(0.0001, 10.0).step(0.0005);
            /// Extra points between nodes, which round off a fast, coarse motion.
            smoothing: u32 = 0 => COUNT.within(0.0, 16.0).step(0.05);
        }
        "Look" {
            /// Colour from the tail end (0) to the head (1).
            color: Gradient = Gradient::default() => ANY;
            /// The picture, with its left edge at the tail end.
            texture: Texture = Builtin::Line.into() => ANY;
            /// Repeats the texture at this length, in place of stretching it.
            tile: Option<f32> = None => LENGTH.at_least(0.1).suggest(64.0);
            /// Slides the texture towards the tail end.
            scroll: f32 = 0.0 => ANY.unit("tiles/s");
            /// Turns the texture end for end.
            flip: bool = false => ANY;
            /// Swaps the texture's top and bottom.
            flip_across: bool = false => ANY;
        }
    }
}

impl Streak {
    /// Seconds from the tail end to the head.
    pub fn seconds(&self) -> f64 {
        f64::from(self.tail.saturating_sub(1)) * self.spacing
    }
}
