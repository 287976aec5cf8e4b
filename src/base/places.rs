//! Where something is at a few dozen times, as columns.

use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec2;

use super::lanes::{Floats, Pairs, load, store};
use super::pose::Pose;

#[derive(Clone)]
#[repr(align(64))]
pub struct Places {
    pub x: [f32; Self::ROWS],
    pub y: [f32; Self::ROWS],
    pub rotation: [f32; Self::ROWS],
    /// A bit for each row in which the pen or finger is lifted: nothing is left behind then.
    pub lifted: u64,
}

impl Places {
    pub const ROWS: usize = 64;

    #[inline]
    pub fn all(position: Vec2, rotation: f32) -> Self {
        Self { x: [position.x; _], y: [position.y; _], rotation: [rotation; _], lifted: 0 }
    }

    #[inline(always)]
    pub fn position(&self, row: usize) -> Vec2 {
        Vec2::new(self.x[row], self.y[row])
    }

    /// It has no scale or mirroring.
    pub fn pose(&self, row: usize) -> Pose {
        Pose { position: self.position(row), rotation: self.rotation[row], ..Pose::IDENTITY }
    }

    #[inline(always)]
    pub fn set_position(&mut self, row: usize, position: Vec2) {
        (self.x[row], self.y[row]) = position.into();
    }

    #[inline(always)]
    pub fn positions<S: Simd>(&self, simd: S, row: usize) -> Pairs<S> {
        Pairs { x: load(simd, &self.x, row), y: load(simd, &self.y, row) }
    }

    #[inline(always)]
    pub fn is_down(&self, row: usize) -> bool {
        self.lifted >> row & 1 == 0
    }

    /// [`Pose::then`] in each of the first `len` rows. Of `frame`, only the scale and the mirroring count.
    pub fn then(&mut self, frame: &Pose, inner: &Self, len: usize) {
        self.lifted |= inner.lifted;
        dispatch!(Level::new(), simd => self.compose(simd, frame, inner, len));
    }

    /// Goes on to something that stands still on it.
    pub fn then_fixed(&mut self, frame: &Pose, inner: &Pose, len: usize) {
        if (inner.position, inner.rotation) != (Vec2::ZERO, 0.0) {
            self.then(frame, &Self::all(inner.position, inner.rotation), len);
        }
    }

    #[inline(always)]
    fn compose<S: Simd>(&mut self, simd: S, frame: &Pose, inner: &Self, len: usize) {
        for row in (0..len.min(Self::ROWS)).step_by(Floats::<S>::LEN) {
            let (rotation, Pairs { x, y }) = (load(simd, &self.rotation, row), inner.positions(simd, row));
            let offset = Pairs::<S> { x: x * (frame.scale * frame.handedness()), y: y * frame.scale };
            let position = self.positions(simd, row) + offset.turned_by(rotation);
            store::<S>(position.x, &mut self.x, row);
            store::<S>(position.y, &mut self.y, row);
            store::<S>(load(simd, &inner.rotation, row).mul_add(frame.handedness(), rotation), &mut self.rotation, row);
        }
    }

    /// Sets the rotations to the angles of the positions of `directions`.
    pub fn face(&mut self, directions: &Self, len: usize) {
        dispatch!(Level::new(), simd => self.face_all(simd, directions, len));
    }

    #[inline(always)]
    fn face_all<S: Simd>(&mut self, simd: S, directions: &Self, len: usize) {
        for row in (0..len.min(Self::ROWS)).step_by(Floats::<S>::LEN) {
            store::<S>(directions.positions(simd, row).degrees(), &mut self.rotation, row);
        }
    }
}
