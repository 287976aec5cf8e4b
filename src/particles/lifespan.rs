//! The first pass: gives each birth of a run its id, age and life, and keeps those that are alive.

use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec2;

use super::Particles;
use super::block::{Block, CAPACITY, vector_rows};
use super::run::Run;
use super::varying::{Property, mix, top_bits};
use crate::base::curve::{Curve, Ramp};
use crate::base::lanes::{Bounded, Floats, HAS_VECTORS, Sieve, Words, load, splat};
use crate::base::random::COUNTER_STEP;
use crate::base::track::Range;

/// An age this near its life is death: both have been rounded to f32.
pub const ALIVE: f32 = 1.0 - 1e-6;

#[derive(Debug)]
pub struct Lifespan {
    life: Range,
    curve: Option<Ramp>,
    head_start: Range,
    cycle: f64,
    needs_phase: bool,
    even: bool,
}

/// How a run is to be admitted.
#[derive(Clone, Copy, Default)]
pub struct Admission {
    /// The present, on the run's clock.
    pub now: f64,
    /// Their origin and angle, unless they are to be placed one by one.
    pub start: Option<(Vec2, f32)>,
    /// Keeps particles this long after their death, for their children's sake.
    pub linger: f32,
}

impl Lifespan {
    pub fn new(particles: &Particles, cycle: f64) -> Self {
        Self {
            life: particles.life,
            curve: particles.life_curve.as_ref().map(Curve::ramp),
            head_start: particles.head_start,
            cycle,
            needs_phase: particles.life_curve.is_some() || particles.shape_curve.is_some(),
            even: particles.even,
        }
    }

    pub fn longest(&self) -> f32 {
        self.life.max().max(0.0) * self.curve.as_ref().map_or(1.0, |curve| curve.highest.max(0.0))
    }

    /// Adds a run to `block` in parts. After each, `added` gets the first new row, and empties a nearly full block.
    #[inline(always)]
    pub fn admit(
        &self,
        run: &mut Run,
        admission: &Admission,
        block: &mut Block,
        mut added: impl FnMut(&mut Block, usize),
    ) {
        block.aged = self.head_start != Range::ZERO;
        while run.count > 0 {
            let (first_row, part) = (block.len, run.count.min((CAPACITY - block.len) as u64));
            self.admit_part(run, part as usize, admission, block);
            added(block, first_row);
            if part == run.count {
                break;
            }
            run.skip(part);
        }
    }

    fn admit_part(&self, run: &Run, count: usize, admission: &Admission, block: &mut Block) {
        if self.needs_phase || self.even || block.aged || run.elapsed.is_some() || !HAS_VECTORS {
            dispatch!(Level::new(), simd => self.admit_rows::<_, false>(simd, run, count, admission, block));
        } else {
            dispatch!(Level::new(), simd => self.admit_rows::<_, true>(simd, run, count, admission, block));
        }
    }

    /// Most runs are `PLAIN`, and get a loop with no choices in it.
    #[inline(always)]
    fn admit_rows<S: Simd, const PLAIN: bool>(
        &self,
        simd: S,
        run: &Run,
        count: usize,
        admission: &Admission,
        block: &mut Block,
    ) {
        let (phased, aged, even) = (!PLAIN && self.needs_phase, !PLAIN && block.aged, !PLAIN && self.even);
        let (first_elapsed, interval) = ((admission.now - run.time) as f32, run.interval.min(1e6) as f32);
        let first_phase = if phased { (run.time / self.cycle).fract() as f32 } else { 0.0 };
        let (lanes, mut place, mut len) = (Floats::<S>::LEN, Floats::<S>::from_fn(simd, |lane| lane as f32), block.len);
        let mut numbers = Words::<S>::from_fn(simd, |lane| lane as u32) + run.first as u32;
        let mut counters = numbers * COUNTER_STEP + run.key;
        // While even the shortest life would last, there is nothing to sift.
        let shortest = self.life.min();
        let all_live = PLAIN && shortest > 1e-6 && first_elapsed.max(0.0) < shortest * (ALIVE * ALIVE);
        if all_live {
            for row in vector_rows::<S>(count) {
                let (ids, at) = (mix::<S>(counters), (len + row).min(CAPACITY));
                block.id.store::<S>(at, ids.bitcast());
                block.age.store::<S>(at, place.mul_add(-interval, first_elapsed).at_least(0.0));
                block.life.store::<S>(at, Property::Life.draw::<S>(self.life, ids));
                (place, counters) = (place + lanes as f32, counters + COUNTER_STEP.wrapping_mul(lanes as u32));
            }
            len += count;
        }
        for row in vector_rows::<S>(if all_live { 0 } else { count }) {
            let ids = mix::<S>(counters);
            let (elapsed, after_first) = match run.elapsed {
                Some(listed) if !PLAIN => (load(simd, listed, row), -load(simd, listed, row) + listed[0]),
                _ => (place.mul_add(-interval, first_elapsed), place * interval),
            };
            let (elapsed, mut life) = (elapsed.at_least(0.0), Property::Life.draw::<S>(self.life, ids));
            let (mut age, mut phase) = (elapsed, splat(simd, 0.0));
            if phased {
                let cycles = after_first.mul_add(self.cycle.recip() as f32, first_phase);
                phase = cycles - cycles.floor();
                if let Some(curve) = &self.curve {
                    life *= curve.at_lanes::<S>(phase);
                }
            }
            if aged {
                age += Property::HeadStart.draw::<S>(self.head_start, ids).min(life * 0.999);
            }
            let alive = age.simd_lt(life.mul_add(ALIVE, admission.linger)) & life.simd_gt(1e-6);
            let (sieve, at) = (Sieve::<S>::new(alive & place.simd_lt(count as f32)), len.min(CAPACITY));
            block.id.store::<S>(at, sieve.sift(ids.bitcast()));
            block.age.store::<S>(at, sieve.sift(age));
            block.life.store::<S>(at, sieve.sift(life));
            if aged {
                block.head_start.store::<S>(at, sieve.sift(age - elapsed));
            }
            if phased {
                block.phase.store::<S>(at, sieve.sift(phase));
            }
            if even {
                block.order.x.store::<S>(at, sieve.sift(top_bits::<S>(numbers * run.order_step)));
                block.order.y.store::<S>(at, sieve.sift(top_bits::<S>(numbers * COUNTER_STEP)));
            }
            len += sieve.count();
            (place, numbers) = (place + lanes as f32, numbers + lanes as u32);
            counters += COUNTER_STEP.wrapping_mul(lanes as u32);
        }
        let first_row = std::mem::replace(&mut block.len, len);
        if let Some(start) = admission.start {
            block.start_rows(simd, first_row, start);
        }
    }
}
