//! A few hundred particles as columns, small enough to stay in the first-level cache between passes.

use fearless_simd::prelude::*;
use glam::Vec2;

use crate::base::lanes::{Floats, Pairs, WIDEST, Words, load, splat, store};
use crate::base::pose::Pose;

pub const CAPACITY: usize = 256;

/// It has room for a whole vector to be written at the last row.
#[derive(Clone)]
#[repr(align(64))]
pub struct Column(pub [f32; CAPACITY + WIDEST]);

impl Default for Column {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Column {
    pub const ZERO: Self = Self([0.0; _]);
    pub const ONE: Self = Self([1.0; _]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, row: usize) -> Floats<S> {
        load(simd, &self.0, row)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, row: usize, values: Floats<S>) {
        store::<S>(values, &mut self.0, row);
    }
}

#[derive(Clone, Default)]
pub struct Points {
    pub x: Column,
    pub y: Column,
}

impl Points {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, row: usize) -> Pairs<S> {
        Pairs { x: self.x.load(simd, row), y: self.y.load(simd, row) }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, row: usize, values: Pairs<S>) {
        self.x.store::<S>(row, values.x);
        self.y.store::<S>(row, values.y);
    }

    #[inline]
    pub fn get(&self, row: usize) -> Vec2 {
        Vec2::new(self.x.0[row], self.y.0[row])
    }

    #[inline]
    pub fn set(&mut self, row: usize, point: Vec2) {
        (self.x.0[row], self.y.0[row]) = point.into();
    }
}

/// What is known of particles from their births. Positions are in the space of their [`Stage`].
#[derive(Default)]
pub struct Block {
    pub len: usize,
    /// The bits of the hash that all of a particle's random values come from.
    pub id: Column,
    pub age: Column,
    /// The part of its age that it was born with.
    pub head_start: Column,
    pub life: Column,
    /// Where the emitter was, which way it faced, and how fast it moved.
    pub origin: Points,
    pub angle: Column,
    pub velocity: Points,
    /// Stands in for two random numbers when births are spaced evenly.
    pub order: Points,
    /// How far through the cycle it was born.
    pub phase: Column,
    /// Whether `angle` may be other than zero, and whether `velocity` is filled in.
    pub turned: bool,
    pub moving: bool,
    /// An origin and an angle, and how many rows already hold them, so that births need not write them again.
    pub shared_origin: Option<((Vec2, f32), usize)>,
    /// Whether `head_start` is filled in.
    pub aged: bool,
}

impl Block {
    #[inline]
    pub fn clear(&mut self) {
        (self.len, self.turned, self.moving) = (0, false, false);
    }

    /// Writes how far through its life each particle is at `ages`.
    #[inline(always)]
    pub fn progress<S: Simd>(&self, simd: S, ages: &Column, progress: &mut Column) {
        fill!(progress, self.len, |row| ages.load(simd, row) / self.life.load(simd, row));
    }

    #[inline(always)]
    pub fn ids<S: Simd>(&self, simd: S, row: usize) -> Words<S> {
        self.id.load(simd, row).to_bits()
    }

    /// Seconds since the birth in `row`.
    #[inline]
    pub fn elapsed(&self, row: usize) -> f32 {
        self.age.0[row] - if self.aged { self.head_start.0[row] } else { 0.0 }
    }

    /// Sets the origin and angle of the rows from `first_row` on.
    #[inline(always)]
    pub fn start_rows<S: Simd>(&mut self, simd: S, first_row: usize, start @ (origin, angle): (Vec2, f32)) {
        let ready = self.shared_origin.filter(|shared| shared.0 == start).map_or(0, |shared| shared.1);
        if ready < self.len {
            for row in (first_row.max(ready)..self.len).step_by(Floats::<S>::LEN) {
                self.origin.store(row, Pairs::splat(simd, origin));
                self.angle.store::<S>(row, splat(simd, angle));
            }
            self.shared_origin = (first_row <= ready).then_some((start, self.len));
        }
    }

    #[inline]
    pub fn is_nearly_full(&self) -> bool {
        self.len > CAPACITY - 2 * WIDEST
    }

    pub fn row(&mut self, row: usize) -> [f32; 12] {
        self.columns().map(|column| column.0[row])
    }

    pub fn fill_rows(&mut self, rows: std::ops::Range<usize>, values: [f32; 12]) {
        self.shared_origin = None;
        for (column, value) in self.columns().into_iter().zip(values) {
            column.0[rows.clone()].fill(value);
        }
    }

    fn columns(&mut self) -> [&mut Column; 12] {
        let Self { id, head_start, age, life, origin, angle, velocity, order, phase, .. } = self;
        let (Points { x, y }, Points { x: speed_x, y: speed_y }) = (origin, velocity);
        [id, head_start, age, life, x, y, angle, speed_x, speed_y, &mut order.x, &mut order.y, phase]
    }
}

/// The space that a layer's particles move in: the world, only scaled and mirrored, or for attached ones the layer.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Stage {
    pub pose: Pose,

    pub floor: f32,
    pub homing_target: Vec2,
    pub bounds: (Vec2, Vec2),
}

#[inline(always)]
pub fn vector_rows<S: Simd>(len: usize) -> impl Iterator<Item = usize> {
    (0..len.min(CAPACITY).div_ceil(Floats::<S>::LEN)).map(|vector| vector * Floats::<S>::LEN)
}

/// Sets the first `len` rows of a [`Column`] or of [`Points`], a vector at a time.
///
/// A pass is a row of such short loops with the choices made between them: that is far quicker than one loop full of
/// choices where vectors are narrow.
macro_rules! fill {
    ($column:expr, $len:expr, |$row:tt| $value:expr) => {
        for row in $crate::particles::block::vector_rows::<S>($len) {
            let $row = row;
            let value = $value;
            $column.store::<S>(row, value);
        }
    };
}
pub(super) use fill;
