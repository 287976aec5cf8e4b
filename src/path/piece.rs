//! One of the short straight lines that a stroke is flattened into.

use std::ops::Range;

use glam::Vec2;

pub struct Piece {
    pub index: usize,
    pub direction: Vec2,
    ends: [Vec2; 2],
    /// Its distances along the stroke.
    pub span: Range<f32>,
    /// How its heading changes with each pixel from its middle, towards its start and towards its end.
    bends: [Vec2; 2],
}

impl Piece {
    #[inline(always)]
    pub(super) fn new(index: usize, ends: [Vec2; 2], direction: Vec2, span: Range<f32>) -> Self {
        Self { index, direction, ends, span, bends: [Vec2::ZERO; 2] }
    }

    /// It holds no distance, and points right.
    #[inline(always)]
    pub(super) fn dot(point: Vec2) -> Self {
        Self::new(0, [point; 2], Vec2::X, 0.0..0.0)
    }

    /// Takes the directions of the lines on either side.
    #[inline(always)]
    pub(super) fn bend(&mut self, before: Vec2, after: Vec2) {
        let per_length = (self.span.end - self.span.start).max(1e-12).recip();
        self.bends = [(before - self.direction) * per_length, (after - self.direction) * per_length];
    }

    #[inline(always)]
    pub fn holds(&self, along: f32) -> bool {
        self.span.contains(&along)
    }

    #[inline(always)]
    pub fn point(&self, along: f32) -> Vec2 {
        if along >= self.span.end {
            self.ends[1]
        } else {
            self.ends[0] + self.direction * (along - self.span.start).max(0.0)
        }
    }

    /// Leaning towards the nearer neighbour hides the flattening, so a follower turns smoothly.
    #[inline(always)]
    pub fn heading(&self, along: f32) -> Vec2 {
        let half = (self.span.end - self.span.start) / 2.0;
        let lean = along - self.span.start - half;
        self.direction + self.bends[usize::from(lean >= 0.0)] * lean.abs().min(half)
    }
}
