//! A particle's random values, and the tracks that they feed.

use fearless_simd::prelude::*;

use super::block::{Block, Column, fill};
use crate::base::curve::{Curve, Ramp};
use crate::base::lanes::{Bounded, Floats, Words, splat, to_floats};
use crate::base::random::{MIX_FACTORS, derive};
use crate::base::track::{Range, Track};

/// Each has its own random numbers. Saved presets rely on the order, so add to the end.
#[derive(Clone, Copy)]
pub enum Property {
    Life,
    HeadStart,
    Place,
    Depth,
    ScatterX,
    ScatterY,
    Direction,
    Speed,
    Radius,
    Drag,
    Orbit,
    Radial,
    Tangential,
    DriftX,
    DriftY,
    Turbulence,
    Size,
    Height,
    Rotation,
    Spin,
    Red,
    Green,
    Blue,
    Opacity,
    Palette,
    Frame,
}

impl Property {
    /// An id is already well mixed, so one multiplication by an unrelated odd number gives a fresh value.
    #[inline(always)]
    const fn factor(self, end: u32) -> u32 {
        derive(self as u32, end) | 1
    }

    /// Uniform in `0..1`.
    #[inline(always)]
    pub fn unit<S: Simd>(self, ids: Words<S>) -> Floats<S> {
        top_bits::<S>(ids * self.factor(0))
    }

    #[inline(always)]
    pub fn draw<S: Simd>(self, range: Range, ids: Words<S>) -> Floats<S> {
        draw_with::<S>(self.factor(0), range, ids)
    }
}

#[inline(always)]
fn draw_with<S: Simd>(factor: u32, range: Range, ids: Words<S>) -> Floats<S> {
    to_floats::<S>((ids * factor) >> 8).mul_add((range.1 - range.0) / (1 << 24) as f32, range.0)
}

/// Words as fractions of 2³².
#[inline(always)]
pub fn top_bits<S: Simd>(words: Words<S>) -> Floats<S> {
    to_floats::<S>(words >> 8) * (1.0 / (1 << 24) as f32)
}

/// `random::mix` in each lane.
#[inline(always)]
pub fn mix<S: Simd>(bits: Words<S>) -> Words<S> {
    let bits = (bits ^ (bits >> 16)) * MIX_FACTORS[0];
    let bits = (bits ^ (bits >> 15)) * MIX_FACTORS[1];
    bits ^ (bits >> 16)
}

/// A [`Track`], ready to evaluate.
#[derive(Debug)]
pub struct Varying {
    from: Range,
    to: Option<Range>,
    relative: bool,
    pub ramp: Option<Ramp>,
    factors: [u32; 2],
    /// Limits on the two drawn ends, of zero or more.
    clamp: Option<Range>,
    pub is_steady: bool,
}

/// A track's value for each particle of a block is `base + change * shape(progress)`. A steady one has only a base.
#[derive(Default)]
pub struct Drawn {
    pub base: Column,
    change: Column,
}

/// Working memory for [`Varying::at`].
#[derive(Default)]
pub struct Room {
    drawn: Drawn,
    values: Column,
}

impl Varying {
    pub fn new(track: &Track, property: Property) -> Self {
        Self {
            from: track.from,
            to: track.to,
            relative: track.relative,
            ramp: track.curve.as_ref().map(Curve::ramp),
            factors: [property.factor(0), property.factor(1)],
            clamp: None,
            is_steady: track.is_steady(),
        }
    }

    /// `None` if the track is always exactly `neutral`, so that it costs nothing.
    pub fn unless(neutral: f32, track: &Track, property: Property) -> Option<Self> {
        (!track.is_steady() || track.from != neutral.into()).then(|| Self::new(track, property))
    }

    pub fn clamped(self, clamp: Option<Range>) -> Self {
        Self { clamp, ..self }
    }

    /// The most that the value can change for a change of 1 in its shape.
    pub fn greatest_change(&self) -> f32 {
        match self.to {
            Some(to) if self.relative => to.reach(),
            Some(to) => (to.max() - self.from.min()).max(self.from.max() - to.min()),
            None if self.is_steady => 0.0,
            None => self.from.reach(),
        }
    }

    /// With `shares`, each starts that far through `from`, in place of at random.
    #[inline]
    pub fn draw<S: Simd>(&self, simd: S, block: &Block, shares: Option<&Column>, drawn: &mut Drawn) {
        simd.vectorize(
            #[inline(always)]
            || self.draw_rows(simd, block, shares, drawn),
        );
    }

    #[inline(always)]
    fn draw_rows<S: Simd>(&self, simd: S, block: &Block, shares: Option<&Column>, drawn: &mut Drawn) {
        let Self { from, to, factors, .. } = *self;
        let Drawn { base, change } = drawn;
        let starts = if to.is_none() && !self.is_steady { &mut *change } else { &mut *base };
        match shares {
            Some(shares) => fill!(starts, block.len, |row| shares.load(simd, row).mul_add(from.1 - from.0, from.0)),
            None => fill!(starts, block.len, |row| draw_with::<S>(factors[0], from, block.ids(simd, row))),
        }
        if let Some(Range(low, high)) = self.clamp {
            fill!(starts, block.len, |row| starts.load(simd, row).at_least(low).at_most(high));
        }
        if let Some(to) = to {
            let kept = f32::from(self.relative);
            fill!(change, block.len, |row| {
                let start = base.load(simd, row);
                let end = start.mul_add(kept, draw_with::<S>(factors[1], to, block.ids(simd, row)));
                match self.clamp {
                    Some(Range(low, high)) => end.at_least(low).at_most(high) - start,
                    None => end - start,
                }
            });
        } else if !self.is_steady {
            fill!(base, block.len, |_| splat(simd, 0.0));
        }
    }

    /// The values at `progress`, written in `room` unless they are there already.
    #[inline]
    pub fn values<'a, S: Simd>(
        &self,
        simd: S,
        drawn: &'a Drawn,
        progress: &Column,
        len: usize,
        room: &'a mut Column,
    ) -> &'a Column {
        if self.is_steady {
            return &drawn.base;
        }
        simd.vectorize(
            #[inline(always)]
            || fill!(room, len, |row| self.value(simd, drawn, row, progress.load(simd, row))),
        );
        room
    }

    /// Draws and evaluates a track that is needed only once.
    #[inline(always)]
    pub fn at<'a, S: Simd>(&self, simd: S, block: &Block, progress: &Column, room: &'a mut Room) -> &'a Column {
        if let (Some(to), None, None) = (self.to, &self.ramp, self.clamp)
            && self.from.is_fixed()
            && to.is_fixed()
        {
            let (start, change) = (self.from.0, if self.relative { to.0 } else { to.0 - self.from.0 });
            fill!(room.values, block.len, |row| progress.load(simd, row).mul_add(change, start));
            return &room.values;
        }
        self.draw(simd, block, None, &mut room.drawn);
        self.values(simd, &room.drawn, progress, block.len, &mut room.values)
    }

    #[inline(always)]
    pub fn value<S: Simd>(&self, simd: S, drawn: &Drawn, row: usize, progress: Floats<S>) -> Floats<S> {
        let base = drawn.base.load(simd, row);
        match &self.ramp {
            _ if self.is_steady => base,
            Some(ramp) => drawn.change.load(simd, row).mul_add(ramp.at_lanes::<S>(progress), base),
            None => drawn.change.load(simd, row).mul_add(progress, base),
        }
    }

    /// The integral of the value over progress, from birth.
    #[inline(always)]
    pub fn area<S: Simd>(&self, simd: S, drawn: &Drawn, row: usize, progress: Floats<S>) -> Floats<S> {
        let steady = drawn.base.load(simd, row) * progress;
        match &self.ramp {
            _ if self.is_steady => steady,
            Some(ramp) => drawn.change.load(simd, row).mul_add(ramp.area_lanes::<S>(progress), steady),
            None => drawn.change.load(simd, row).mul_add(progress * progress * 0.5, steady),
        }
    }
}
