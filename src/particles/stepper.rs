//! Motion with no closed form: radial and tangential pushes, and bouncing.
//!
//! It is stepped on a grid that starts at each particle's birth, so it is still a function of age alone.

use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec2;

use super::block::{CAPACITY, Column, Points, fill, vector_rows};
use super::bouncing::{Leaps, bounce};
use super::memo::Checkpoint;
use super::varying::mix;
use super::{Floor, Particles};
use crate::base::lanes::{Bounded, Floats, Pairs, WIDEST, Words, decay, load_rows, splat, store_rows};
use crate::base::random::derive;
use crate::base::track::Range;

const STEP: f32 = 1.0 / 60.0;
/// Steps are longer where a life would take more than this many, which bounds the cost of a frame.
const MOST_STEPS: f32 = 1200.0;
/// One vector alone would wait on its own square roots, so this many take each step together.
const TOGETHER: usize = 4;

/// A block of particles in flight. Positions are measured from each one's emitter.
#[derive(Default)]
pub struct Bodies {
    /// Where each starts, and how fast.
    pub start: Points,
    pub launch: Points,
    pub radial: Column,
    pub tangential: Column,
    pub drag: Column,
    pub floor: Column,
    /// The steps taken so far, and where they have led.
    steps: Column,
    position: Points,
    velocity: Points,
    acceleration: Points,
    /// The steps to have taken, with a part of one.
    goal: Column,
    hash: Column,
}

/// One vector of [`Bodies`].
#[derive(Clone, Copy)]
struct Body<S: Simd> {
    position: Pairs<S>,
    velocity: Pairs<S>,
    acceleration: Pairs<S>,
}

impl Bodies {
    #[inline(always)]
    fn get<S: Simd>(&self, simd: S, row: usize) -> Body<S> {
        let (position, velocity) = (self.position.load(simd, row), self.velocity.load(simd, row));
        Body { position, velocity, acceleration: self.acceleration.load(simd, row) }
    }

    #[inline(always)]
    fn set<S: Simd>(&mut self, row: usize, body: Body<S>, steps: Floats<S>) {
        self.position.store(row, body.position);
        self.velocity.store(row, body.velocity);
        self.acceleration.store(row, body.acceleration);
        self.steps.store::<S>(row, steps);
    }

    /// A hash of all that a particle's flight depends on, beside its id.
    #[inline(always)]
    fn hash_launch<S: Simd>(&self, simd: S, row: usize, laws: u32) -> Words<S> {
        let mut hash = Words::<S>::splat(simd, laws);
        for column in [&self.start.x, &self.start.y, &self.launch.x, &self.launch.y, &self.floor] {
            hash = mix::<S>(hash ^ column.load(simd, row).to_bits());
        }
        hash
    }
}

#[derive(Debug)]
pub struct Stepper {
    step: f32,
    gravity: Vec2,
    pushes: bool,
    drags: bool,
    pub floor: Option<Floor>,
    leaps: Option<Leaps>,
    /// A hash of the settings that steps depend on, so that checkpoints outlast other edits.
    laws: u32,
}

impl Stepper {
    /// `None` if the motion has a closed form.
    pub fn new(particles: &Particles, longest_life: f32) -> Option<Self> {
        let Particles { gravity, radial, tangential, drag, ref floor, .. } = *particles;
        let (pushes, step) = (radial != Range::ZERO || tangential != Range::ZERO, STEP.max(longest_life / MOST_STEPS));
        let (bounce, friction) = floor.as_ref().map_or((-1.0, -1.0), |floor| (floor.bounce, floor.friction));
        let laws = [
            step,
            gravity.x,
            gravity.y,
            radial.0,
            radial.1,
            tangential.0,
            tangential.1,
            drag.0,
            drag.1,
            bounce,
            friction,
        ];
        (pushes || floor.is_some()).then(|| Self {
            step,
            gravity,
            pushes,
            drags: drag != Range::ZERO,
            floor: floor.clone(),
            leaps: floor
                .as_ref()
                .filter(|_| !pushes && drag == Range::ZERO)
                .and_then(|floor| Leaps::new(floor, gravity, step)),
            laws: laws.iter().fold(0, |hash, law| derive(hash, law.to_bits())),
        })
    }

    /// Puts bodies whose launch has been filled in at their start.
    #[inline(always)]
    pub fn begin<S: Simd>(&self, simd: S, bodies: &mut Bodies, len: usize) {
        for row in vector_rows::<S>(len) {
            let (position, velocity) = (bodies.start.load(simd, row), bodies.launch.load(simd, row));
            // A particle that starts exactly at the emitter is pushed along the way it leaves.
            let acceleration = self.acceleration(simd, bodies, row, position.plus(velocity, splat(simd, 1e-6)));
            bodies.set(row, Body { position, velocity, acceleration }, splat(simd, 0.0));
        }
    }

    /// Takes the whole steps that end `lag` before `ages`, from the checkpoints that fit, and leaves new checkpoints.
    #[inline(always)]
    pub fn catch_up<S: Simd>(
        &self,
        simd: S,
        bodies: &mut Bodies,
        ages: &Column,
        lag: f32,
        checkpoints: &mut [Checkpoint],
    ) {
        let (len, lanes, mut last) = (checkpoints.len(), Floats::<S>::LEN, [[0.0; 8]; WIDEST]);
        let whole = len / lanes * lanes;
        last[..len - whole].copy_from_slice(&checkpoints[whole..]);
        for row in vector_rows::<S>(len) {
            let records = if row < whole { &checkpoints[row..] } else { &last };
            let [known, steps, x, y, speed_x, speed_y, push_x, push_y] =
                load_rows::<S, 8>(simd, records.as_flattened());
            let goal = ((ages.load(simd, row) - lag) / self.step - 0.01).floor().at_least(0.0);
            let (hash, born) = (bodies.hash_launch(simd, row, self.laws), bodies.get(simd, row));
            let fits = known.to_bits().simd_eq(hash) & steps.simd_le(goal);
            let body = Body::<S> {
                position: Pairs { x, y }.or(fits, born.position),
                velocity: Pairs { x: speed_x, y: speed_y }.or(fits, born.velocity),
                acceleration: Pairs { x: push_x, y: push_y }.or(fits, born.acceleration),
            };
            bodies.set(row, body, fits.select(steps, splat(simd, 0.0)));
            bodies.hash.store::<S>(row, hash.bitcast());
            bodies.goal.store::<S>(row, goal);
        }
        self.run_apart(bodies, len, None);
        for row in vector_rows::<S>(len) {
            let Body { position, velocity, acceleration: push } = bodies.get(simd, row);
            let (hash, steps) = (bodies.hash.load(simd, row), bodies.steps.load(simd, row));
            let records = if row < whole { &mut checkpoints[row..] } else { &mut last };
            let fields = [hash, steps, position.x, position.y, velocity.x, velocity.y, push.x, push.y];
            store_rows::<S, 8>(fields, records.as_flattened_mut());
        }
        checkpoints[whole..].copy_from_slice(&last[..len - whole]);
    }

    /// Adds where the bodies are at `ages` to `positions`, and leaves the bodies as they were.
    #[inline(always)]
    pub fn add_flights<S: Simd>(
        &self,
        simd: S,
        bodies: &mut Bodies,
        ages: &Column,
        len: usize,
        positions: &mut Points,
    ) {
        fill!(bodies.goal, len, |row| ages.load(simd, row) / self.step);
        self.run_apart(bodies, len, Some(positions));
    }

    /// Its two callers share one copy of the loop.
    #[inline(never)]
    fn run_apart(&self, bodies: &mut Bodies, len: usize, positions: Option<&mut Points>) {
        dispatch!(Level::new(), simd => self.run(simd, bodies, len, positions));
    }

    /// Steps the bodies to their goals, and either adds the result to `positions` or keeps it.
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, bodies: &mut Bodies, len: usize, mut positions: Option<&mut Points>) {
        let (lanes, len) = (Floats::<S>::LEN, len.min(CAPACITY));
        bodies.goal.0[len..len.next_multiple_of(lanes * TOGETHER)].fill(0.0);
        for first in (0..len).step_by(lanes * TOGETHER) {
            let (mut group, mut left) = ([bodies.get(simd, first); TOGETHER], [splat(simd, 0.0); TOGETHER]);
            for member in 0..TOGETHER {
                let row = first + member * lanes;
                (group[member], left[member]) =
                    (bodies.get(simd, row), bodies.goal.load(simd, row) - bodies.steps.load(simd, row));
            }
            loop {
                let mut steps = [splat(simd, 0.0); TOGETHER];
                for member in 0..TOGETHER {
                    let (floor, body, left) =
                        (bodies.floor.load(simd, first + member * lanes), &group[member], left[member]);
                    let stride = match &self.leaps {
                        Some(leaps) => leaps.stride::<S>(floor - body.position.y, body.velocity.y),
                        None => splat(simd, 1.0),
                    };
                    // What is kept lies between strides, so that carrying on from it changes no bit.
                    let rest = if positions.is_some() { left } else { splat(simd, 0.0) };
                    steps[member] = stride.simd_le(left).select(stride, rest.at_least(0.0));
                }
                if !(steps[0] + steps[1] + (steps[2] + steps[3])).simd_gt(0.0).any_true() {
                    break;
                }
                for member in 0..TOGETHER {
                    self.step(simd, bodies, first + member * lanes, steps[member] * self.step, &mut group[member]);
                    left[member] -= steps[member];
                }
            }
            for ((mut body, left), row) in group.into_iter().zip(left).zip((first..).step_by(lanes)) {
                match &mut positions {
                    Some(positions) => {
                        if let Some(leaps) = self.leaps.as_ref().filter(|_| left.simd_gt(0.0).any_true()) {
                            body.position.x += body.velocity.x * leaps.slide::<S>(left);
                        }
                        positions.store(row, positions.load(simd, row) + body.position);
                    }
                    None => bodies.set(row, body, bodies.goal.load(simd, row) - left),
                }
            }
        }
    }

    /// One step of velocity Verlet. A step of no time changes nothing.
    #[inline(always)]
    fn step<S: Simd>(&self, simd: S, bodies: &Bodies, row: usize, time: Floats<S>, body: &mut Body<S>) {
        let half = time * 0.5;
        let kept = if self.drags { decay::<S>(bodies.drag.load(simd, row) * half) } else { splat(simd, 1.0) };
        let midway = body.velocity.plus(body.acceleration, half) * kept;
        body.position = body.position.plus(midway, time);
        body.acceleration =
            self.acceleration(simd, bodies, row, body.position).or(time.simd_gt(0.0), body.acceleration);
        body.velocity = (midway * kept).plus(body.acceleration, half);
        if let Some(floor) = &self.floor {
            bounce(
                floor,
                bodies.floor.load(simd, row),
                body.acceleration.y,
                time,
                &mut body.position,
                &mut body.velocity,
            );
        }
    }

    #[inline(always)]
    fn acceleration<S: Simd>(&self, simd: S, bodies: &Bodies, row: usize, position: Pairs<S>) -> Pairs<S> {
        let gravity = Pairs::splat(simd, self.gravity);
        if !self.pushes {
            return gravity;
        }
        let push = Pairs { x: bodies.radial.load(simd, row), y: bodies.tangential.load(simd, row) };
        gravity.plus(position.turned(push), position.length().at_least(1e-12).recip())
    }
}
