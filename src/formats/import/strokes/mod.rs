//! Formats that hold strokes. Each becomes one path layer, so that it can be traced from first stroke to last.

mod fit;
pub mod hanzi;
mod smooth_run;
pub mod svg;
pub mod tmx;
mod tmx_objects;

use glam::Vec2;
use kurbo::Point;

use crate::base::color::Color;
use crate::path::{Path, Stroke};

/// Shows on both light and dark.
const INK: Color = Color::new(0.2, 0.6, 1.0, 1.0);
/// As shares of a drawing's longer side.
const TOLERANCE: f32 = 0.08;
const WIDTH: f32 = 0.01;
/// No coordinate of a path may pass this.
const FARTHEST: f64 = 1e6;

/// A path whose ink and tracing tolerance suit a drawing of this `size`.
fn path_of(strokes: Vec<Stroke>, size: Vec2) -> Path {
    let side = size.max_element().min(FARTHEST as f32);
    let (width, tolerance) = ((side * WIDTH).max(2.0).round(), (side * TOLERANCE).max(4.0).round());
    Path { strokes, width, tolerance, color: INK.into(), ..Path::default() }
}

fn to_vec2(point: Point) -> Vec2 {
    Vec2::new(point.x as f32, point.y as f32)
}

/// To a hundredth of a pixel, so that the preset is short and diffs well.
fn rounded(point: Vec2) -> Vec2 {
    (point * 100.0).round() / 100.0 + 0.0
}
