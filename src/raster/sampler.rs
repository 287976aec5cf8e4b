//! Reads a texture as a GPU does, with eight bits between texels.

use fearless_simd::prelude::*;

use super::Bitmap;
use crate::base::draw_list::Material;
use crate::base::lanes::{Bounded, Floats, Pairs, WIDEST, Words, to_words};

/// The low byte of each half of a word.
const LOW_BYTES: u32 = 0x00ff_00ff;
const HALVES: u32 = 0x0080_0080;

/// The filtered texels, in 256ths of a byte: red and blue in the halves of one word, green and alpha in the other.
/// Only the first `count` lanes mean anything. `texel` is in the texture's pixels.
#[inline(always)]
pub fn sample<S: Simd>(bitmap: &Bitmap, material: &Material, texel: Pairs<S>, count: usize) -> [Words<S>; 2] {
    let [width, height] = bitmap.size;
    let ([left, right], across) = neighbours::<S>(texel.x, width as f32, material.crisp, material.tiled);
    let ([top, bottom], down) = neighbours::<S>(texel.y, height as f32, material.crisp, false);
    let (top, bottom) = (top * width, bottom * width);
    let corners = [top + left, top + right, bottom + left, bottom + right];

    let mut found = [[0; WIDEST]; 4];
    for lane in 0..count.min(Words::<S>::LEN) {
        for corner in 0..4 {
            found[corner][lane] = u32::from_le_bytes(bitmap.pixels[corners[corner][lane] as usize]);
        }
    }
    let (simd, lanes) = (across.token(), Words::<S>::LEN);
    let (a, b) = (Words::<S>::from_slice(simd, &found[0][..lanes]), Words::<S>::from_slice(simd, &found[1][..lanes]));
    let (c, d) = (Words::<S>::from_slice(simd, &found[2][..lanes]), Words::<S>::from_slice(simd, &found[3][..lanes]));
    [filter::<S>([a, b, c, d], across, down), filter::<S>([a >> 8, b >> 8, c >> 8, d >> 8], across, down)]
}

/// The texels on either side of a place along a side of `size`, and the second one's share out of 256.
#[inline(always)]
fn neighbours<S: Simd>(place: Floats<S>, size: f32, crisp: bool, tiled: bool) -> ([Words<S>; 2], Words<S>) {
    let fixed = place.mul_add(256.0, if crisp { 0.5 } else { -127.5 }).floor();
    let mut first = (fixed * (1.0 / 256.0)).floor();
    let share = to_words::<S>(first.mul_add(-256.0, fixed).at_least(0.0).at_most(if crisp { 0.0 } else { 255.0 }));
    let mut second = first + 1.0;
    if tiled {
        first -= (first / size).floor() * size;
        second -= (second / size).floor() * size;
    }
    let last = size - 1.0;
    ([to_words::<S>(first.at_least(0.0).at_most(last)), to_words::<S>(second.at_least(0.0).at_most(last))], share)
}

/// Filters the low byte of each half of the words.
#[inline(always)]
fn filter<S: Simd>([a, b, c, d]: [Words<S>; 4], across: Words<S>, down: Words<S>) -> Words<S> {
    let top = (mix::<S>(a & LOW_BYTES, b & LOW_BYTES, across) + HALVES) >> 8 & LOW_BYTES;
    let bottom = (mix::<S>(c & LOW_BYTES, d & LOW_BYTES, across) + HALVES) >> 8 & LOW_BYTES;
    mix::<S>(top, bottom, down)
}

/// A borrow from the upper half is paid back by the sum.
#[inline(always)]
fn mix<S: Simd>(from: Words<S>, to: Words<S>, share: Words<S>) -> Words<S> {
    (from << 8) + (to - from) * share
}
