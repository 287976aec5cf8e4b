//! Curves and gradients at a place in each lane.

use fearless_simd::prelude::*;
use glam::Vec4;

use super::series::polynomial;
use super::{Bounded, Floats, Words, load, splat, store};
use crate::base::color::ColorStep;
use crate::base::curve::Ramp;

impl Ramp {
    #[cfg_attr(any(target_feature = "simd128", not(target_family = "wasm")), inline(always))]
    pub(crate) fn at_lanes<S: Simd>(&self, place: Floats<S>) -> Floats<S> {
        let mut sum = splat(place.token(), self.first);
        for piece in &self.pieces {
            let t = ((place - piece.start) * piece.per_width).saturated();
            sum = if self.smooth {
                t.mul_add(polynomial::<S, 3>(t, piece.terms), sum)
            } else {
                t.mul_add(piece.terms[0], sum)
            };
        }
        sum
    }

    /// Replaces the first `len` places, and as many more as fill a vector, with the values there.
    #[inline(always)]
    pub(crate) fn apply<S: Simd>(&self, simd: S, places: &mut [f32], len: usize) {
        for row in (0..len).step_by(Floats::<S>::LEN) {
            store::<S>(self.at_lanes::<S>(load(simd, places, row)), places, row);
        }
    }

    /// The area under it from 0 to `place`.
    #[cfg_attr(any(target_feature = "simd128", not(target_family = "wasm")), inline(always))]
    pub(crate) fn area_lanes<S: Simd>(&self, place: Floats<S>) -> Floats<S> {
        let mut sum = place * self.first;
        for piece in &self.pieces {
            let [a, b, c] = piece.terms;
            let t = ((place - piece.start) * piece.per_width).saturated();
            let within = polynomial::<S, 3>(t, [a / 2.0, b / 3.0, c / 4.0]) * t * t;
            let beyond = (place - (piece.start + piece.width)).at_least(0.0);
            sum = within.mul_add(piece.width, beyond.mul_add(a + b + c, sum));
        }
        sum
    }
}

/// The colours at `place` of a [`ColorRamp`](super::color::ColorRamp) with this first colour and these steps.
#[cfg_attr(any(target_feature = "simd128", not(target_family = "wasm")), inline(always))]
pub fn gradient<S: Simd>(first: Vec4, steps: &[ColorStep], place: Floats<S>) -> [Floats<S>; 4] {
    let simd = place.token();
    let mut color = [splat(simd, first.x), splat(simd, first.y), splat(simd, first.z), splat(simd, first.w)];
    for (start, per_width, change) in steps {
        let share = ((place - *start) * *per_width).saturated();
        unrolled!(channel in 4 => color[channel] = share.mul_add(change[channel], color[channel]));
    }
    color
}

/// RGBA bytes from channels of 0 to 1. `brightest` is what a channel of 1 comes to.
#[cfg_attr(any(target_feature = "simd128", not(target_family = "wasm")), inline(always))]
pub fn pack_color<S: Simd>([red, green, blue, alpha]: [Floats<S>; 4], brightest: &[f32; 4]) -> Words<S> {
    // As in `to_words`; the shifts drop the high bits.
    let low = red.mul_add(brightest[0], 8_388_608.0).to_bits() & 255
        | green.mul_add(brightest[1], 8_388_608.0).to_bits() << 8;
    low | blue.mul_add(brightest[2], 8_388_608.0).to_bits() << 16
        | alpha.mul_add(brightest[3], 8_388_608.0).to_bits() << 24
}
