//! Finds the two edges of a ribbon as if it ran smoothly all the way, and marks the nodes where it does not.
//!
//! Each loop is short, so that the processor can work on several vectors while it waits for their square roots.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::APART;
use super::nodes::{Line, field, get, get_pair, set, set_pair};
use crate::base::draw_list::Vertex;
use crate::base::lanes::{Floats, Pairs, splat, store_rows};

/// Says whether any node needs care.
#[inline(always)]
pub fn find<S: Simd>(simd: S, line: &mut Line) -> bool {
    let (lanes, last, zero) = (Floats::<S>::LEN, (line.len - 1) as f32, Pairs::splat(simd, Vec2::ZERO));
    let (mut index, mut care) = (Floats::<S>::from_fn(simd, |lane| lane as f32), splat(simd, 0.0));
    let (mut lefts, mut rights, mut rest) = (zero, zero, &mut *line.tiles);
    while let Some(tile) = rest.split_off_mut(..lanes * field::COUNT) {
        let (position, arriving) = (get_pair(simd, tile, field::POSITION), get_pair(simd, tile, field::ARRIVING));
        let leaving = arriving.before(if rest.len() < lanes * field::COUNT {
            zero
        } else {
            get_pair(simd, rest, field::ARRIVING)
        });
        let along = arriving + leaving;
        let reach = along * (get(simd, tile, field::HALF_WIDTH) / along.length());
        let across = Pairs { x: -reach.y, y: reach.x };
        let (left, right) = (position - across, position + across);
        let is_end = index.simd_eq(0.0) | index.simd_eq(last);
        // NaN fails each of these.
        let is_smooth = arriving.dot(leaving).simd_ge(is_end.select(zero.x, get(simd, tile, field::SHARP_TURN)))
            & (left - left.after(lefts)).dot(arriving).simd_ge(-APART)
            & (right - right.after(rights)).dot(arriving).simd_ge(-APART);
        let needs_care = (is_smooth | index.simd_gt(last)).select(zero.x, splat(simd, 1.0));
        set_pair::<S>(tile, field::ACROSS, across);
        set::<S>(tile, field::NEEDS_CARE, needs_care);
        (index, care, lefts, rights) = (index + lanes as f32, care + needs_care, left, right);
    }
    care.simd_gt(0.0).any_true()
}

/// Writes a left and a right vertex for each node. There is room for whole vectors of them.
#[inline(always)]
pub fn write<S: Simd>(simd: S, line: &Line, left_v: f32, vertices: &mut [Vertex]) {
    let (lanes, left_v, right_v) = (Floats::<S>::LEN, splat(simd, left_v), splat(simd, 1.0 - left_v));
    let groups = bytemuck::cast_slice_mut::<_, f32>(vertices).chunks_exact_mut(10 * lanes);
    for (tile, group) in line.tiles.chunks_exact(lanes * field::COUNT).zip(groups) {
        let (position, across) = (get_pair(simd, tile, field::POSITION), get_pair(simd, tile, field::ACROSS));
        let (left, right) = (position - across, position + across);
        let (u, color) = (get(simd, tile, field::U), get(simd, tile, field::COLOR));
        store_rows::<S, 10>([left.x, left.y, u, left_v, color, right.x, right.y, u, right_v, color], group);
    }
}
