//! Gives each spot of a ribbon its direction, width, colour and place in the texture.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use glam::{Vec2, vec2};

use super::{APART, Fit, Ribbon, SHARP_CORNER, Spot};
use crate::base::lanes::{Bounded, Floats, Pairs, WIDEST, gradient, load, load_rows, pack_color, splat, store};
use crate::base::reused::Reused;

#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    pub position: Vec2,
    pub half_width: f32,
    pub u: f32,
    pub color: [u8; 4],
}

#[derive(Clone, Copy)]
pub struct Course<'a> {
    /// Two at least.
    pub spots: &'a [Spot],
    /// Only their positions count: they are evenly spaced in time, and every turn is a corner.
    pub is_recorded: bool,
}

/// A tile holds a vector of nodes, one field after another. A pair takes two fields.
pub mod field {
    pub const POSITION: usize = 0;
    /// The direction from the node before. It is zero for the first and past the last, and NaN if there is none.
    pub const ARRIVING: usize = 2;
    /// From the node to its right edge.
    pub const ACROSS: usize = 4;
    pub const HALF_WIDTH: usize = 6;
    pub const U: usize = 7;
    /// The bits of RGBA bytes.
    pub const COLOR: usize = 8;
    /// The cosine of the turn past which the node gets a round join.
    pub const SHARP_TURN: usize = 9;
    /// One where the node rests, turns sharply or would fold, and otherwise zero.
    pub const NEEDS_CARE: usize = 10;
    pub const COUNT: usize = 11;
}

#[inline(always)]
pub fn get<S: Simd>(simd: S, tile: &[f32], field: usize) -> Floats<S> {
    load(simd, tile, field * Floats::<S>::LEN)
}

#[inline(always)]
pub fn get_pair<S: Simd>(simd: S, tile: &[f32], field: usize) -> Pairs<S> {
    Pairs { x: get(simd, tile, field), y: get(simd, tile, field + 1) }
}

#[inline(always)]
pub fn set<S: Simd>(tile: &mut [f32], field: usize, values: Floats<S>) {
    store::<S>(values, tile, field * Floats::<S>::LEN);
}

#[inline(always)]
pub fn set_pair<S: Simd>(tile: &mut [f32], field: usize, values: Pairs<S>) {
    set::<S>(tile, field, values.x);
    set::<S>(tile, field + 1, values.y);
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct CacheLine([f32; WIDEST]);

/// A ribbon's nodes, in tiles.
pub struct Line<'a> {
    pub len: usize,
    pub tiles: &'a mut [f32],
    /// A power of two.
    lanes: usize,
}

impl<'a> Line<'a> {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, course: Course, ribbon: &Ribbon, fit: &Fit, room: &'a mut Reused<CacheLine>) -> Self {
        let (Course { spots, is_recorded }, lanes, tint) = (course, Floats::<S>::LEN, fit.tint.0);
        let (len, size) = (spots.len(), spots.len().div_ceil(lanes) * lanes * field::COUNT);
        let tiles = &mut bytemuck::cast_slice_mut(room.spare(size.div_ceil(WIDEST)))[..size];
        let (mut index, mut before) = (Floats::<S>::from_fn(simd, |lane| lane as f32), Pairs::splat(simd, Vec2::ZERO));
        let (mut padded, whole) = (None, spots.chunks_exact(lanes));
        if !whole.remainder().is_empty() {
            padded.insert([Spot::default(); WIDEST])[..len % lanes].copy_from_slice(whole.remainder());
        }
        let groups = whole.chain(padded.as_ref().map(|padded| &padded[..lanes]));
        for (tile, group) in tiles.chunks_exact_mut(lanes * field::COUNT).zip(groups) {
            let [x, y, mut along, mut sharp_turn] = load_rows::<S, 4>(simd, bytemuck::cast_slice(group));
            if is_recorded {
                (along, sharp_turn) = (index / (len - 1) as f32, splat(simd, SHARP_CORNER));
            }
            let position = Pairs { x, y };
            let step = position - position.after(before);
            let length = step.length();
            let per_length = length.simd_gt(APART).select(length.recip(), splat(simd, f32::NAN));
            let is_reached = index.simd_gt(0.0) & index.simd_lt(len as f32);
            set_pair::<S>(tile, field::POSITION, position);
            set_pair::<S>(tile, field::ARRIVING, step * is_reached.select(per_length, splat(simd, 0.0)));
            set::<S>(tile, field::SHARP_TURN, sharp_turn);
            set::<S>(tile, field::HALF_WIDTH, ribbon.width.at_lanes::<S>(along).at_least(0.0) * fit.half_width);
            set::<S>(tile, field::U, along.mul_add(fit.u_span, fit.u_start));
            let [red, green, blue, alpha] = gradient::<S>(ribbon.color.first, &ribbon.color.steps, along);
            let tinted = [
                (red * tint.x).saturated(),
                (green * tint.y).saturated(),
                (blue * tint.z).saturated(),
                (alpha * tint.w).saturated(),
            ];
            set::<S>(tile, field::COLOR, pack_color::<S>(tinted, &[255.0; 4]).bitcast());
            (index, before) = (index + lanes as f32, position);
        }
        let mut line = Self { len, tiles, lanes };
        if let Some(tile) = fit.tile {
            line.repeat_texture(spots, fit.u_start + fit.u_span, fit.u_span / tile);
        }
        line
    }

    /// Counts u back from the head by distance.
    fn repeat_texture(&mut self, spots: &[Spot], mut u: f32, per_pixel: f32) {
        let mut previous = spots[self.len - 1].position;
        for (index, spot) in spots.iter().enumerate().rev() {
            u -= spot.position.distance(std::mem::replace(&mut previous, spot.position)) * per_pixel;
            self.tiles[self.place(index, field::U)] = u;
        }
    }

    #[inline(always)]
    fn place(&self, index: usize, field: usize) -> usize {
        let lane = index & (self.lanes - 1);
        (index - lane) * field::COUNT + field * self.lanes + lane
    }

    #[inline(always)]
    pub fn value(&self, index: usize, field: usize) -> f32 {
        self.tiles[self.place(index, field)]
    }

    #[inline]
    pub fn pair(&self, index: usize, field: usize) -> Vec2 {
        vec2(self.value(index, field), self.value(index, field + 1))
    }

    #[inline]
    pub fn position(&self, index: usize) -> Vec2 {
        self.pair(index, field::POSITION)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Node {
        Node {
            position: self.position(index),
            half_width: self.value(index, field::HALF_WIDTH),
            u: self.value(index, field::U),
            color: self.value(index, field::COLOR).to_le_bytes(),
        }
    }
}
