//! Ordered strokes of cardinal splines: drawn, followed and traced.

mod ink;
mod nearest;
mod piece;
mod route;
mod spline;
mod tracer;
mod travel;

use glam::Vec2;
pub(crate) use ink::Ink;
pub use nearest::Nearest;
pub use route::{Route, StrokeLine};
pub use tracer::{Refusal, TraceEvent, Tracer};
pub(crate) use travel::Travel;

use crate::base::builtin::Builtin;
use crate::base::color::{Color, Gradient};
use crate::base::curve::Curve;
use crate::base::limits::{CONTROL_POINTS, OUTLINE_POINTS};
use crate::base::params::{ANY, COUNT, FRACTION, LENGTH, PIXELS, SECONDS, Spec, settings};
use crate::base::texture::Texture;

const TENSION: Spec = ANY.within(-2.0, 1.0).step(0.005).suggest(0.0);

settings! {
    /// Strokes in order, each a cardinal spline through its points.
    pub struct Path {
        "Strokes" {
            /// 0 is a Catmull-Rom curve, 1 gives straight lines, and below 0 is looser.
            tension: f32 = 0.0 => TENSION;
            /// The strokes, in the order in which they are drawn.
            strokes: Vec<Stroke> = Vec::new() => ANY.limit(CONTROL_POINTS);
        }
        "Ink" {
            /// Width of the line. At 0 the path is only there to be followed.
            width: f32 = 4.0 => LENGTH.step(0.2);
            /// Colour from the start (0) to the end (1) of each stroke.
            color: Gradient = Gradient::default() => ANY;
            /// Width along each stroke, as a share of `width`.
            taper: Curve = Curve::constant() => ANY;
            /// The picture along the line.
            texture: Texture = Builtin::Line.into() => ANY;
            /// Repeats the texture at this length, in place of stretching it.
            tile: Option<f32> = None => LENGTH.at_least(0.1).suggest(32.0);
            /// Draws the path on over time.
            reveal: Option<Reveal> = None => ANY;
        }
        "Tracing" {
            /// How far the pointer may stray from the stroke.
            tolerance: f32 = 80.0 => LENGTH.at_least(0.1);
            /// How far ahead of the pen the pointer is looked for, as a share of the stroke.
            look_ahead: f32 = 0.1 => FRACTION.at_least(0.001);
            /// Shows the whole path in this colour under the ink.
            guide: Option<Color> = None => ANY;
        }
    }
}

settings! {
    /// One stroke of a path.
    pub struct Stroke with comments {
        "" {
            /// The control points that the curve passes through.
            points: Vec<Vec2> = Vec::new() => PIXELS.shared_limit(CONTROL_POINTS);
            /// Overrides the path's tension.
            tension: Option<f32> = None => TENSION;
            /// Joins the last point to the first.
            closed: bool = false => ANY;
            /// The points, counted from 0, at which the curve turns sharply.
            corners: Vec<u32> = Vec::new() => COUNT.limit(CONTROL_POINTS);
            /// Places that a trace passes in order. With none, the control points serve.
            checkpoints: Vec<Vec2> = Vec::new() => PIXELS.limit(CONTROL_POINTS);
            /// A filled shape that the guide shows in place of the line, such as a brush stroke's outline.
            outline: Vec<Vec2> = Vec::new() => PIXELS.limit(OUTLINE_POINTS);
        }
    }
}

impl Path {
    /// The number of control points in all its strokes.
    pub fn point_count(&self) -> usize {
        self.strokes.iter().map(|stroke| stroke.points.len()).sum()
    }
}

impl Stroke {
    /// An open stroke through `points`.
    pub fn through(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self { points: points.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

const TRAVEL_TIME: Spec = SECONDS.at_least(0.001);

settings! {
    /// How a path draws itself on.
    pub struct Reveal {
        "" {
            /// Time to draw all the strokes, without pauses.
            seconds: f64 = 1.0 => TRAVEL_TIME;
            /// Progress along each stroke over its time.
            easing: Curve = Curve::default() => ANY;
            /// Time between strokes.
            pause: f64 = 0.0 => SECONDS;
        }
    }
}

settings! {
    /// Carries a layer along the strokes of a path layer.
    pub struct Follow {
        "" {
            /// The path layer.
            path: String = String::new() => ANY.names_layer("Path");
            /// Time to travel all the strokes, without pauses.
            seconds: f64 = 1.0 => TRAVEL_TIME;
            /// Starts again at the end, in place of staying there.
            repeat: bool = false => ANY;
            /// Turns the layer to face along the path.
            turn: bool = false => ANY;
            /// Progress along each stroke over its time.
            easing: Curve = Curve::default() => ANY;
            /// Time lifted between strokes, and before a repeat.
            pause: f64 = 0.0 => SECONDS;
            /// Travels at even speed. Otherwise each span between control points takes the same time.
            even: bool = true => ANY;
        }
    }
}
