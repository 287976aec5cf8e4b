//! The cardinal spline, as cubic Béziers and as short straight lines.

use glam::Vec2;

use super::Stroke;
use crate::base::pose::distance_to_segment;

/// The most that the straight lines stray from the curve, in pixels.
const FLATNESS: f32 = 0.02;

#[derive(Clone, Copy)]
pub struct Span {
    controls: [Vec2; 4],
    /// The direction may jump at its end.
    pub ends_sharply: bool,
}

/// One span for each pair of neighbouring control points.
pub fn spans(stroke: &Stroke, path_tension: f32) -> impl Iterator<Item = Span> {
    let (points, count) = (&stroke.points, stroke.points.len());
    let pull = (1.0 - stroke.tension.unwrap_or(path_tension)) / 2.0;
    let mut sharp = vec![false; count];
    let ends = [0, count.saturating_sub(1)].into_iter().filter(|_| !stroke.closed);
    for index in stroke.corners.iter().map(|&corner| corner as usize).chain(ends).filter(|&index| index < count) {
        sharp[index] = true;
    }
    let span_count = if stroke.closed && count > 1 { count } else { count.saturating_sub(1) };
    (0..span_count).map(move |from| {
        let to = (from + 1) % count;
        let (start, end) = (points[from], points[to]);
        let before = if sharp[from] { start } else { points[(from + count - 1) % count] };
        let after = if sharp[to] { end } else { points[(to + 1) % count] };
        let controls = [start, start + (end - before) * (pull / 3.0), end - (after - start) * (pull / 3.0), end];
        Span { controls, ends_sharply: sharp[to] || controls[2] == end }
    })
}

impl Span {
    /// The number of straight lines that follow it within `FLATNESS`.
    pub fn count_steps(self) -> usize {
        let [a, b, c, d] = self.controls;
        let straight = distance_to_segment(b, a, d).max(distance_to_segment(c, a, d)) < FLATNESS / 10.0;
        let bend = (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length());
        if straight { 1 } else { ((0.75 * bend / FLATNESS).sqrt().ceil() as usize).max(2) }
    }

    /// Points after the start, up to and including the end. `detail` is the fraction of its steps that it takes.
    pub fn flatten(self, detail: f64) -> impl Iterator<Item = Vec2> {
        let ([a, b, c, d], full_steps) = (self.controls, self.count_steps());
        let steps = ((full_steps as f64 * detail).ceil() as usize).max(full_steps.min(2));
        let inner = (1..steps).map(move |step| {
            let t = step as f32 / steps as f32;
            let rest = 1.0 - t;
            a + (b - a) * (3.0 * rest * rest * t) + (c - a) * (3.0 * rest * t * t) + (d - a) * (t * t * t)
        });
        inner.chain([d])
    }
}
