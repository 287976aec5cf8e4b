use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use glam::Vec2;

use super::series::polynomial;
use super::{Bounded, Floats, heading, splat};

/// A 2D vector in each lane.
#[derive(Clone, Copy)]
pub struct Pairs<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
}

impl<S: Simd> Pairs<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: Vec2) -> Self {
        Self { x: splat(simd, value.x), y: splat(simd, value.y) }
    }

    /// Each lane takes the value of the one before it, and the first takes the last of `earlier`.
    #[inline(always)]
    pub fn after(self, earlier: Self) -> Self {
        match Floats::<S>::LEN {
            4 => earlier.slide::<3>(self),
            8 => earlier.slide::<7>(self),
            _ => earlier.slide::<15>(self),
        }
    }

    /// Each lane takes the value of the one after it, and the last takes the first of `later`.
    #[inline(always)]
    pub fn before(self, later: Self) -> Self {
        self.slide::<1>(later)
    }

    #[inline(always)]
    fn slide<const LANES: usize>(self, later: Self) -> Self {
        Self { x: self.x.slide::<LANES>(later.x), y: self.y.slide::<LANES>(later.y) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Floats<S> {
        self.x.mul_add(other.x, self.y * other.y)
    }

    /// Itself where `keep` is set, and elsewhere `other`.
    #[inline(always)]
    pub fn or(self, keep: S::mask32s, other: Self) -> Self {
        Self { x: keep.select(self.x, other.x), y: keep.select(self.y, other.y) }
    }

    /// `self + step * amount`.
    #[inline(always)]
    pub fn plus(self, step: Self, amount: Floats<S>) -> Self {
        Self { x: step.x.mul_add(amount, self.x), y: step.y.mul_add(amount, self.y) }
    }

    /// Turned by the angle of `axis`, and scaled by its length.
    #[inline(always)]
    pub fn turned(self, axis: Self) -> Self {
        Self { x: self.x.mul_sub(axis.x, self.y * axis.y), y: self.x.mul_add(axis.y, self.y * axis.x) }
    }

    /// Turned by an angle in degrees. No turn at all is exact.
    #[cfg_attr(any(target_feature = "simd128", not(target_family = "wasm")), inline(always))]
    pub fn turned_by(self, degrees: Floats<S>) -> Self {
        let still = degrees.simd_eq(0.0);
        if still.all_true() {
            return self;
        }
        self.or(still, self.turned(heading::<S>(degrees)))
    }

    #[inline(always)]
    pub fn length(self) -> Floats<S> {
        self.dot(self).sqrt()
    }

    /// The angle in degrees, within 0.001.
    #[cfg_attr(any(target_feature = "simd128", not(target_family = "wasm")), inline(always))]
    pub fn degrees(self) -> Floats<S> {
        let (x, y) = (self.x.abs(), self.y.abs());
        let slope = x.min(y) / x.max(y).at_least(1e-30);
        let terms = [0.999_977_26, -0.332_623_47, 0.193_543_46, -0.116_432_87, 0.052_653_32, -0.011_721_2];
        let octant = polynomial::<S, 6>(slope * slope, terms) * slope * 1f32.to_degrees();
        let quadrant = y.simd_gt(x).select(-octant + 90.0, octant);
        self.x.simd_lt(0.0).select(-quadrant + 180.0, quadrant).copysign(self.y)
    }
}

impl<S: Simd> Add for Pairs<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<S: Simd> Sub for Pairs<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<S: Simd> Mul<Floats<S>> for Pairs<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Floats<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}
