//! Finds the pixels whose centres a sprite or a triangle covers.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::{DVec2, Vec2, vec2};

use super::View;
use super::pixel::Shader;
use crate::base::draw_list::{Sprite, Vertex};
use crate::base::lanes::{Bounded, Floats, Pairs, splat};

/// GPUs snap corners to this many steps a pixel. It also makes the edge tests exact in f64.
const SUBPIXELS: f64 = 256.0;

/// Some whole rows of the picture.
pub struct Band<'a> {
    pub pixels: &'a mut [[u8; 4]],
    pub width: usize,
    pub top: usize,
    pub view: View,
}

impl Band<'_> {
    #[inline(always)]
    pub fn sprite<S: Simd>(&mut self, simd: S, sprite: &Sprite, shader: &Shader) {
        let (centre, reach) =
            (self.view.to_image(sprite.position), sprite.size.abs().element_sum() * self.view.scale / 2.0);
        if self.rows(f64::from(centre.y - reach), f64::from(centre.y + reach)).is_empty() {
            return;
        }
        let corners = sprite.corners().map(|corner| self.view.to_image(corner));
        let [left, top, width, height] = sprite.region.map(f32::from);
        let per_cell = shader.texture_size() / shader.cells();
        let Some(frame) = Frame::new(corners[0], corners[1], corners[3]) else { return };
        let (first, size) = (vec2(left, top) * per_cell, vec2(width, height) * per_cell);
        let tint = shader.tint(sprite.color);
        let tint = [splat(simd, tint.x), splat(simd, tint.y), splat(simd, tint.z), splat(simd, tint.w)];
        self.fill(
            simd,
            corners,
            &frame,
            #[inline(always)]
            |pixels, count, share| {
                let texel = Pairs { x: share.x.mul_add(size.x, first.x), y: share.y.mul_add(size.y, first.y) };
                shader.shade(simd, pixels, count, texel, &tint);
            },
        );
    }

    #[inline(always)]
    pub fn triangle<S: Simd>(&mut self, simd: S, vertices: [Vertex; 3], shader: &Shader) {
        let corners = vertices.map(|vertex| self.view.to_image(vertex.position));
        let Some(frame) = Frame::new(corners[0], corners[1], corners[2]) else { return };
        let whole_tiles = if shader.material.tiled {
            vertices.iter().fold(f32::MAX, |least, vertex| least.min(vertex.uv.x)).floor()
        } else {
            0.0
        };
        let texels = vertices.map(|vertex| (vertex.uv - vec2(whole_tiles, 0.0)) * shader.texture_size());
        let tints = vertices.map(|vertex| shader.tint(vertex.color));
        self.fill(
            simd,
            corners,
            &frame,
            #[inline(always)]
            |pixels, count, share| {
                let share = Pairs::<S> { x: share.x.saturated(), y: share.y.saturated() };
                let texel = Pairs {
                    x: between(texels.map(|texel| texel.x), share),
                    y: between(texels.map(|texel| texel.y), share),
                };
                let mut tint = [share.x; 4];
                for (index, channel) in tint.iter_mut().enumerate() {
                    *channel = between([tints[0][index], tints[1][index], tints[2][index]], share);
                }
                shader.shade(simd, pixels, count, texel, &tint);
            },
        );
    }

    /// The rows of this band whose centres lie from `top` up to, not including, `bottom`.
    #[inline(always)]
    fn rows(&self, top: f64, bottom: f64) -> Range<usize> {
        ((top - 0.5).ceil() as usize).max(self.top)
            ..((bottom - 0.5).ceil() as usize).min(self.top + self.pixels.len() / self.width)
    }

    /// Gives `paint` a convex shape a vector at a time: the pixels from the first on, how many of them it covers, and
    /// where their centres are in `frame`. A centre exactly on an edge belongs to the shape below or to the right, so
    /// that neighbours neither overlap nor leave a gap.
    #[inline(always)]
    fn fill<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        corners: [Vec2; N],
        frame: &Frame,
        mut paint: impl FnMut(&mut [[u8; 4]], usize, Pairs<S>),
    ) {
        let (lanes, per_column) =
            (Floats::<S>::from_fn(simd, |lane| lane as f32), Pairs::splat(simd, frame.per_column));
        let corners = corners.map(|corner| (corner.as_dvec2() * SUBPIXELS).round() / SUBPIXELS);
        let (top, bottom) = corners
            .iter()
            .fold((f64::MAX, f64::MIN), |(top, bottom), corner| (top.min(corner.y), bottom.max(corner.y)));
        let edges: [(DVec2, DVec2); N] = std::array::from_fn(|index| {
            let (a, b) = (corners[index], corners[(index + 1) % N]);
            if a.y < b.y { (a, b) } else { (b, a) }
        });
        for row in self.rows(top, bottom) {
            let y = row as f64 + 0.5;
            let crossings = edges
                .iter()
                .filter(|(a, b)| a.y <= y && y < b.y)
                .map(|(a, b)| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y));
            let (left, right) = crossings.fold((f64::MAX, f64::MIN), |(left, right), x| (left.min(x), right.max(x)));
            let (first, end) = ((left - 0.5).ceil() as usize, ((right - 0.5).ceil() as usize).min(self.width));
            let start = Pairs::splat(simd, frame.at(vec2(first as f32 + 0.5, y as f32)));
            for column in (first..end).step_by(Floats::<S>::LEN) {
                let pixels = &mut self.pixels[(row - self.top) * self.width + column..];
                paint(pixels, end - column, start.plus(per_column, lanes + (column - first) as f32));
            }
        }
    }
}

/// A value at each corner of a triangle, at a place along its first two sides.
#[inline(always)]
fn between<S: Simd>([a, b, c]: [f32; 3], share: Pairs<S>) -> Floats<S> {
    share.x.mul_add(b - a, share.y.mul_add(c - a, a))
}

/// Measures a point along two sides of a shape, each from 0 to 1.
struct Frame {
    origin: Vec2,
    per_column: Vec2,
    per_row: Vec2,
}

impl Frame {
    /// `None` if the shape has no area.
    fn new(origin: Vec2, first: Vec2, second: Vec2) -> Option<Self> {
        let (a, b) = (first - origin, second - origin);
        let area = a.perp_dot(b);
        (area.abs() > 1e-9).then(|| Self {
            origin,
            per_column: vec2(b.y, -a.y) / area,
            per_row: vec2(-b.x, a.x) / area,
        })
    }

    #[inline(always)]
    fn at(&self, point: Vec2) -> Vec2 {
        let offset = point - self.origin;
        self.per_column * offset.x + self.per_row * offset.y
    }
}
