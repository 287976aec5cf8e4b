//! Sines and exponentials as polynomials.

use fearless_simd::prelude::*;

use super::{Bounded, Floats, Pairs, splat, to_words};

/// `terms` run from the constant up.
#[inline(always)]
pub(super) fn polynomial<S: Simd, const N: usize>(x: Floats<S>, terms: [f32; N]) -> Floats<S> {
    let mut sum = splat(x.token(), terms[N - 1]);
    unrolled!(index in N - 1 => sum = sum.mul_add(x, terms[N - 2 - index]));
    sum
}

/// The cosine of an angle within half a turn of zero, from the square of its turns. Its zeros are exact.
#[inline(always)]
fn cosine<S: Simd>(square: Floats<S>) -> Floats<S> {
    polynomial::<S, 5>(square, [16.0, -59.824_623, 81.697_9, -57.579_53, 21.262_417]) * (-square + 1.0 / 16.0)
}

/// The cosine of an angle given in turns.
#[cfg_attr(any(target_feature = "simd128", not(target_family = "wasm")), inline(always))]
pub fn wave<S: Simd>(turns: Floats<S>) -> Floats<S> {
    let turns = turns - turns.round_ties_even();
    cosine::<S>(turns * turns)
}

/// The unit vector at an angle given in degrees.
#[cfg_attr(any(target_feature = "simd128", not(target_family = "wasm")), inline(always))]
pub fn heading<S: Simd>(degrees: Floats<S>) -> Pairs<S> {
    let turns = degrees * (1.0 / 360.0);
    let turns = turns - turns.round_ties_even();
    let square = turns * turns;
    let sine = polynomial::<S, 5>(square, [25.132_73, -64.834_68, 67.043_9, -38.123_2, 12.233_303]);
    Pairs { x: cosine::<S>(square), y: sine * ((-square + 0.25) * turns) }
}

/// e to the power of `-x`, for `x` of zero or more.
#[cfg_attr(any(target_feature = "simd128", not(target_family = "wasm")), inline(always))]
pub fn decay<S: Simd>(x: Floats<S>) -> Floats<S> {
    let halvings = (x * std::f32::consts::LOG2_E).at_most(120.0);
    let whole = halvings.round_ties_even();
    let rest = (whole - halvings) * std::f32::consts::LN_2;
    let series = polynomial::<S, 7>(rest, [1.0, 1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0]);
    series * Floats::<S>::from_bits(to_words::<S>(-whole + 127.0) << 23)
}

/// Under `drag`, how far a unit velocity and a unit acceleration carry a body in `time`.
#[cfg_attr(any(target_feature = "simd128", not(target_family = "wasm")), inline(always))]
pub fn dragged<S: Simd>(drag: Floats<S>, time: Floats<S>) -> (Floats<S>, Floats<S>) {
    let x = drag * time;
    // The closed forms cancel badly near zero, where their series is short.
    let small = x.simd_lt(0.5);
    let series = polynomial::<S, 6>(-x, [1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0, 1.0 / 5040.0]);
    let per_x = x.at_least(0.5).recip();
    let coasting = small.select((-x).mul_add(series, 1.0), (-decay::<S>(x) + 1.0) * per_x);
    let falling = small.select(series, (-coasting + 1.0) * per_x);
    (coasting * time, falling * time * time)
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[inline(always)]
    fn compare_with_std<S: Simd>(simd: S) {
        for step in -2000..2000 {
            let degrees = step as f32 * 0.37;
            let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
            let axis = heading::<S>(splat(simd, degrees));
            assert!(
                (f64::from(axis.x[0]) - cos).abs() < 2e-6 && (f64::from(axis.y[0]) - sin).abs() < 2e-6,
                "{degrees}"
            );
            assert!((f64::from(axis.degrees()[0]) - sin.atan2(cos).to_degrees()).abs() < 1e-3, "{degrees}");

            let drag = f64::from(degrees.abs()) / 50.0 + 1e-3;
            let (coasting, falling) = dragged::<S>(splat(simd, drag as f32), splat(simd, 1.0));
            let expected = -(-drag).exp_m1() / drag;
            assert!((f64::from(coasting[0]) - expected).abs() < 2e-6, "{drag}");
            assert!((f64::from(falling[0]) - (1.0 - expected) / drag).abs() < 2e-6, "{drag}");
        }
    }

    #[test]
    fn approximations_match_the_standard_library() {
        for level in [Level::new(), Level::baseline()] {
            dispatch!(level, simd => compare_with_std(simd));
        }
    }
}
