//! Maths on as many particles at once as the CPU has lanes.
//!
//! Everything is `inline(always)` so that it takes the instruction set of the `dispatch!` that calls it.
//! Only WebAssembly without SIMD calls the longer functions, because there each is written out for every lane.

/// A loop of up to ten rounds that is written out even in builds for size, so that its vectors stay in registers.
macro_rules! unrolled {
    ($index:ident in $count:expr => $body:expr) => {
        unrolled!(@ $index, $count, $body, 0 1 2 3 4 5 6 7 8 9)
    };
    (@ $index:ident, $count:expr, $body:expr, $($value:literal)*) => {$(
        // Hiding the value keeps rounds that never run from being refused as out of bounds.
        let $index: usize = std::convert::identity($value);
        if $index < $count {
            $body
        }
    )*};
}

mod pairs;
mod ramps;
mod series;
mod shuffles;

use fearless_simd::prelude::*;
pub use pairs::Pairs;
pub use ramps::{gradient, pack_color};
pub use series::{decay, dragged, heading, wave};
pub use shuffles::{Sieve, load_rows, store_rows};

pub type Floats<S> = <S as Simd>::f32s;
pub type Words<S> = <S as Simd>::u32s;

/// The lanes of the widest vector.
pub const WIDEST: usize = 16;
/// False in the WebAssembly build that works lane by lane.
pub const HAS_VECTORS: bool = cfg!(any(target_feature = "simd128", not(target_family = "wasm")));

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> Floats<S> {
    Floats::<S>::splat(simd, value)
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, column: &[f32], row: usize) -> Floats<S> {
    Floats::<S>::from_slice(simd, &column[row..row + Floats::<S>::LEN])
}

#[inline(always)]
pub fn store<S: Simd>(values: Floats<S>, column: &mut [f32], row: usize) {
    values.store_slice(&mut column[row..row + Floats::<S>::LEN]);
}

/// Comparisons with a bound of zero or more, done on the bits as integers. WebAssembly's own `min` and `max` of floats
/// take eight instructions each.
pub trait Bounded<S: Simd> {
    fn at_least(self, bound: f32) -> Self;
    fn at_most(self, bound: f32) -> Self;
    /// Within 0 to 1.
    fn saturated(self) -> Self;
}

impl<S: Simd, F: SimdFloat<S, Element = f32>> Bounded<S> for F {
    #[inline(always)]
    fn at_least(self, bound: f32) -> Self {
        Self::from_bits(
            self.to_bits()
                .cast_signed()
                .max(Self::splat(self.token(), bound).to_bits().cast_signed())
                .cast_unsigned()
                .bitcast(),
        )
    }

    #[inline(always)]
    fn at_most(self, bound: f32) -> Self {
        Self::from_bits(
            self.to_bits()
                .cast_signed()
                .min(Self::splat(self.token(), bound).to_bits().cast_signed())
                .cast_unsigned()
                .bitcast(),
        )
    }

    #[inline(always)]
    fn saturated(self) -> Self {
        self.at_least(0.0).at_most(1.0)
    }
}

/// For words below 2³¹, which convert faster as signed.
#[inline(always)]
pub fn to_floats<S: Simd>(words: Words<S>) -> Floats<S> {
    words.bitcast::<S::i32s>().to_float()
}

/// Rounds floats from 0 up to 2²³. Adding that leaves the value in the low bits, with no slow conversion.
#[inline(always)]
pub fn to_words<S: Simd>(floats: Floats<S>) -> Words<S> {
    (floats + 8_388_608.0).to_bits() & 0x7f_ffff
}
