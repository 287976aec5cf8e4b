//! The second pass: where each particle is at a given age.

use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec2;

use super::block::{Block, Column, Points, Stage, fill, vector_rows};
use super::memo::Memo;
use super::spawn::{Births, Spawn};
use super::stepper::{Bodies, Stepper};
use super::varying::{Drawn, Property, Varying};
use super::{Particles, Turbulence};
use crate::base::curve::{Ramp, knots};
use crate::base::lanes::{Bounded, Floats, Pairs, Words, decay, dragged, heading, splat, wave};
use crate::base::track::Range;

/// Places and weights of three-point Gauss-Legendre integration over 0 to 1.
const GAUSS: [(f32, f32); 3] = [(0.112_701_67, 5.0 / 18.0), (0.5, 8.0 / 18.0), (0.887_298_35, 5.0 / 18.0)];
/// One piece of that integration covers at most this turn, and this much decay by drag.
const PIECE_DEGREES: f32 = 120.0;
const PIECE_DECAY: f32 = 2.0;
const MOST_SPLITS: f32 = 64.0;
/// Velocity is measured over this time.
const VELOCITY_SPAN: f32 = 1.0 / 240.0;

#[derive(Debug)]
pub struct Motion {
    pub spawn: Spawn,
    speed: Option<Varying>,
    /// The ends of the pieces that travel is integrated over, if it has no closed form.
    pieces: Vec<f32>,
    radius: Option<Varying>,
    gravity: Vec2,
    drag: Range,
    orbit: Range,
    squash: f32,
    radial: Range,
    tangential: Range,
    drift: [Option<Varying>; 2],
    pub inherit: f32,
    turbulence: Option<Turbulence>,
    homing: Option<Ramp>,
    stepper: Option<Stepper>,
    has_fields: bool,
    needs_progress: bool,
}

/// What is known of a prepared block, and working memory.
#[derive(Default)]
pub struct MotionScratch {
    pub births: Births,
    speed: Drawn,
    radius: Drawn,
    drift: [Drawn; 2],
    drag: Column,
    bodies: Bodies,
    /// At the ages asked for: how far through life, and under drag how far a unit velocity and a unit acceleration
    /// have carried each particle.
    progress: Column,
    coasting: Column,
    falling: Column,
    aims: Column,
    areas: Column,
    distances: Column,
}

impl Motion {
    pub fn new(particles: &Particles, spawn: Spawn, longest_life: f32) -> Self {
        let Particles { gravity, drag, orbit, squash, radial, tangential, inherit, .. } = *particles;

        let speed = Varying::unless(0.0, &particles.speed, Property::Speed);
        let integrated =
            speed.as_ref().filter(|speed| !spawn.direction.is_steady || (!speed.is_steady && drag != Range::ZERO));
        let mut motion = Self {
            pieces: integrated
                .map_or_else(Vec::new, |speed| pieces(speed, &spawn.direction, drag.max() * longest_life)),
            spawn,
            speed,
            radius: Varying::unless(0.0, &particles.radius, Property::Radius),
            gravity,
            drag,
            orbit,
            squash,
            radial,
            tangential,
            drift: [
                Varying::unless(0.0, &particles.drift_x, Property::DriftX),
                Varying::unless(0.0, &particles.drift_y, Property::DriftY),
            ],
            inherit,
            turbulence: particles.turbulence.clone(),
            homing: particles.homing.as_ref().map(|homing| homing.curve.ramp()),
            stepper: Stepper::new(particles, longest_life),
            has_fields: false,
            needs_progress: false,
        };
        let goes_by_life = motion.drift.iter().any(Option::is_some) || motion.homing.is_some();
        let tracks = [&particles.speed, &particles.radius, &particles.direction];
        motion.needs_progress = goes_by_life || tracks.iter().any(|track| !track.is_steady());
        motion.has_fields = goes_by_life || motion.turbulence.is_some() || particles.floor.is_some();
        motion
    }

    pub fn is_stepped(&self) -> bool {
        self.stepper.is_some()
    }

    /// Draws what a block's motion needs, and comes before it is located. With a memo, no age may then be asked for
    /// that is more than the given time before the block's own.
    #[inline]
    pub fn prepare(&self, block: &Block, stage: &Stage, memo: Option<(&mut Memo, f32)>, scratch: &mut MotionScratch) {
        dispatch!(Level::new(), simd => self.draw_all(simd, block, scratch));
        if let Some(stepper) = &self.stepper {
            dispatch!(Level::new(), simd => self.launch_bodies(simd, stepper, block, stage, scratch));
            if let Some((memo, lag)) = memo {
                let (lag, checkpoints) = (lag.max(VELOCITY_SPAN), memo.recall(block));
                dispatch!(Level::new(), simd => stepper.catch_up(simd, &mut scratch.bodies, &block.age, lag, checkpoints));
            }
        }
    }

    #[inline(always)]
    fn draw_all<S: Simd>(&self, simd: S, block: &Block, scratch: &mut MotionScratch) {
        self.spawn.bear(simd, block, &mut scratch.births);
        let MotionScratch { speed, radius, drift: [drift_x, drift_y], drag, .. } = scratch;
        for (track, drawn) in
            [(&self.speed, speed), (&self.radius, radius), (&self.drift[0], drift_x), (&self.drift[1], drift_y)]
        {
            if let Some(track) = track {
                track.draw(simd, block, None, drawn);
            }
        }
        if self.drag != Range::ZERO {
            fill!(drag, block.len, |row| Property::Drag.draw::<S>(self.drag, block.ids(simd, row)));
        }
    }

    /// Writes the position of each particle of `block` at the age in `ages`.
    pub fn locate(
        &self,
        block: &Block,
        ages: &Column,
        stage: &Stage,
        scratch: &mut MotionScratch,
        positions: &mut Points,
    ) {
        let level = Level::new();
        dispatch!(level, simd => self.launch_all(simd, block, ages, scratch, positions));
        if let Some(stepper) = &self.stepper {
            dispatch!(level, simd => self.step_all(simd, stepper, block, ages, scratch, positions));
        }
        if self.has_fields {
            dispatch!(level, simd => self.apply_fields(simd, block, ages, stage, scratch, positions));
        }
    }

    /// Writes the velocities that go with `positions`, from a second look a moment away. That covers every force.
    pub fn measure(
        &self,
        block: &Block,
        ages: &Column,
        stage: &Stage,
        scratch: &mut MotionScratch,
        positions: &Points,
        velocities: &mut Points,
    ) {
        let gap = |age: f32| if age < VELOCITY_SPAN { -VELOCITY_SPAN } else { VELOCITY_SPAN };
        let (ages, mut other_ages) = (&ages.0[..block.len], Column::ZERO);
        for (other, &age) in other_ages.0.iter_mut().zip(ages) {
            *other = age - gap(age);
        }
        self.locate(block, &other_ages, stage, scratch, velocities);
        for (velocities, positions) in [(&mut velocities.x, &positions.x), (&mut velocities.y, &positions.y)] {
            for ((velocity, position), &age) in velocities.0.iter_mut().zip(&positions.0).zip(ages) {
                *velocity = (position - *velocity) / gap(age);
            }
        }
    }

    /// From the layer's space at birth to the stage's axes.
    #[inline(always)]
    fn to_stage<S: Simd>(&self, simd: S, block: &Block, row: usize, local: Pairs<S>) -> Pairs<S> {
        let squashed = Pairs { x: local.x, y: local.y * self.squash };
        if block.turned { squashed.turned_by(block.angle.load(simd, row)) } else { squashed }
    }

    #[inline(always)]
    fn launch_all<S: Simd>(
        &self,
        simd: S,
        block: &Block,
        ages: &Column,
        scratch: &mut MotionScratch,
        positions: &mut Points,
    ) {
        let (len, drags) = (block.len, self.drag != Range::ZERO);
        if self.needs_progress {
            block.progress(simd, ages, &mut scratch.progress);
        }
        if drags {
            for row in vector_rows::<S>(len) {
                let (coasting, falling) = dragged::<S>(scratch.drag.load(simd, row), ages.load(simd, row));
                scratch.coasting.store::<S>(row, coasting);
                scratch.falling.store::<S>(row, falling);
            }
        }
        self.fly(simd, block, ages, scratch, positions);
        if self.orbit != Range::ZERO {
            fill!(positions, len, |row| {
                let turn = Property::Orbit.draw::<S>(self.orbit, block.ids(simd, row)) * ages.load(simd, row);
                positions.load(simd, row).turned(heading::<S>(turn))
            });
        }
        if block.turned || self.squash != 1.0 {
            fill!(positions, len, |row| self.to_stage(simd, block, row, positions.load(simd, row)));
        }
        if block.moving {
            let coasting = if drags { &scratch.coasting } else { ages };
            fill!(positions, len, |row| positions
                .load(simd, row)
                .plus(block.velocity.load(simd, row), coasting.load(simd, row)));
        }
        // Without drag the fall is half the age squared. One loop serves both.
        let gravity = Pairs::splat(simd, if drags { self.gravity } else { self.gravity / 2.0 });
        let (first, second) = if drags { (&scratch.falling, &Column::ONE) } else { (ages, ages) };
        fill!(positions, len, |row| {
            let falling = first.load(simd, row) * second.load(simd, row);
            block.origin.load(simd, row) + positions.load(simd, row).plus(gravity, falling)
        });
    }

    /// Where their own speed and radius take them, in the layer's space.
    #[inline(always)]
    fn fly<S: Simd>(&self, simd: S, block: &Block, ages: &Column, scratch: &mut MotionScratch, positions: &mut Points) {
        let MotionScratch { births, speed: speeds, radius: radii, progress, coasting, aims, areas, distances, .. } =
            scratch;
        let (len, spots) = (block.len, births.spots());
        if self.speed.is_none() && self.radius.is_none() {
            return fill!(positions, len, |row| spots.load(simd, row));
        }
        let coasting = if self.drag == Range::ZERO { ages } else { &*coasting };
        // The distance along the aim is the product of two columns, which spares a steady speed a loop of its own.
        let (mut first, mut second) = match self.speed.as_ref().filter(|_| self.pieces.is_empty()) {
            Some(speed) if speed.is_steady => (&speeds.base, coasting),
            Some(speed) => {
                fill!(areas, len, |row| speed.area(simd, speeds, row, progress.load(simd, row)));
                (&*areas, &block.life)
            }
            None => (&Column::ZERO, &Column::ZERO),
        };
        if let Some(radius) = &self.radius {
            let radii = radius.values(simd, radii, progress, len, aims);
            fill!(distances, len, |row| first.load(simd, row).mul_add(second.load(simd, row), radii.load(simd, row)));
            (first, second) = (distances, &Column::ONE);
        }
        let aims = self.spawn.direction.values(simd, &births.direction, progress, len, aims);
        fill!(positions, len, |row| {
            let distance = first.load(simd, row) * second.load(simd, row);
            spots.load(simd, row).plus(heading::<S>(aims.load(simd, row)), distance)
        });
        if let Some(speed) = self.speed.as_ref().filter(|_| !self.pieces.is_empty()) {
            simd.vectorize(
                #[inline(always)]
                || {
                    fill!(positions, len, |row| positions.load(simd, row)
                        + self.integrate(simd, speed, block, row, scratch))
                },
            );
        }
    }

    /// The travel of particles whose direction changes, or whose speed does under drag.
    #[inline(always)]
    fn integrate<S: Simd>(
        &self,
        simd: S,
        speed: &Varying,
        block: &Block,
        row: usize,
        scratch: &MotionScratch,
    ) -> Pairs<S> {
        let (progress, life) = (scratch.progress.load(simd, row), block.life.load(simd, row));
        let mut sum = Pairs::splat(simd, Vec2::ZERO);
        for piece in self.pieces.windows(2) {
            let width = (progress.at_most(piece[1]) - piece[0]).at_least(0.0);
            if !width.simd_gt(0.0).any_true() {
                break;
            }
            for (place, weight) in GAUSS {
                let at = width.mul_add(place, piece[0]);
                let mut distance = speed.value(simd, &scratch.speed, row, at) * width * weight;
                if self.drag != Range::ZERO {
                    distance *= decay::<S>(scratch.drag.load(simd, row) * life * at);
                }
                sum = sum
                    .plus(heading::<S>(self.spawn.direction.value(simd, &scratch.births.direction, row, at)), distance);
            }
        }
        sum * life
    }

    #[inline(always)]
    fn launch_bodies<S: Simd>(
        &self,
        simd: S,
        stepper: &Stepper,
        block: &Block,
        stage: &Stage,
        scratch: &mut MotionScratch,
    ) {
        let MotionScratch { births, speed, radius, drag, bodies, aims, coasting, distances, .. } = scratch;
        let (len, zeros) = (block.len, &Column::ZERO);
        let aims = self.spawn.direction.values(simd, &births.direction, zeros, len, aims);
        let radii = self.radius.as_ref().map_or(zeros, |track| track.values(simd, radius, zeros, len, distances));
        let speeds = self.speed.as_ref().map_or(zeros, |track| track.values(simd, speed, zeros, len, coasting));
        let drags = if self.drag == Range::ZERO { zeros } else { &*drag };
        for row in vector_rows::<S>(len) {
            let (ids, aim) = (block.ids(simd, row), heading::<S>(aims.load(simd, row)));
            let start = births.spots().load(simd, row).plus(aim, radii.load(simd, row));
            let launch = self.to_stage(simd, block, row, aim * speeds.load(simd, row));
            bodies.start.store(row, self.to_stage(simd, block, row, start));
            bodies.launch.store(row, if block.moving { launch + block.velocity.load(simd, row) } else { launch });
            bodies.radial.store::<S>(row, Property::Radial.draw::<S>(self.radial, ids));
            bodies.tangential.store::<S>(row, Property::Tangential.draw::<S>(self.tangential, ids));
            bodies.drag.store::<S>(row, drags.load(simd, row));
            let floor = -block.origin.y.load(simd, row) + stage.floor;
            bodies.floor.store::<S>(row, if stepper.floor.is_some() { floor } else { splat(simd, 0.0) });
        }
        stepper.begin(simd, bodies, len);
    }

    /// Replaces the straight launch that `positions` already hold with a stepped one.
    #[inline(always)]
    fn step_all<S: Simd>(
        &self,
        simd: S,
        stepper: &Stepper,
        block: &Block,
        ages: &Column,
        scratch: &mut MotionScratch,
        positions: &mut Points,
    ) {
        let MotionScratch { bodies, coasting, falling, .. } = scratch;
        fill!(positions, block.len, |row| {
            let age = ages.load(simd, row);
            let (coasting, falling) = if self.drag == Range::ZERO {
                (age, age * age * 0.5)
            } else {
                (coasting.load(simd, row), falling.load(simd, row))
            };
            let straight = bodies.start.load(simd, row).plus(bodies.launch.load(simd, row), coasting);
            positions.load(simd, row) - straight.plus(Pairs::splat(simd, self.gravity), falling)
        });
        stepper.add_flights(simd, bodies, ages, block.len, positions);
    }

    /// Drift, turbulence, homing and the floor's last word.
    #[inline(always)]
    fn apply_fields<S: Simd>(
        &self,
        simd: S,
        block: &Block,
        ages: &Column,
        stage: &Stage,
        scratch: &MotionScratch,
        positions: &mut Points,
    ) {
        let (len, progress) = (block.len, &scratch.progress);
        for ((drift, drawn), axis) in self.drift.iter().zip(&scratch.drift).zip([&mut positions.x, &mut positions.y]) {
            if let Some(drift) = drift {
                fill!(axis, len, |row| {
                    drift
                        .area(simd, drawn, row, progress.load(simd, row))
                        .mul_add(block.life.load(simd, row), axis.load(simd, row))
                });
            }
        }
        if let Some(turbulence) = &self.turbulence {
            fill!(positions, len, |row| {
                let position = positions.load(simd, row);
                position
                    + swirl(
                        turbulence,
                        position - block.origin.load(simd, row),
                        block.ids(simd, row),
                        ages.load(simd, row),
                    )
            });
        }
        if let Some(homing) = &self.homing {
            fill!(positions, len, |row| {
                let position = positions.load(simd, row);
                position.plus(
                    Pairs::splat(simd, stage.homing_target) - position,
                    homing.at_lanes::<S>(progress.load(simd, row)),
                )
            });
        }
        if self.stepper.as_ref().is_some_and(|stepper| stepper.floor.is_some()) {
            fill!(positions.y, len, |row| positions.y.load(simd, row).min(stage.floor));
        }
    }
}

/// Two octaves of shear waves. Each axis is moved by the other's coordinate, which swirls without clumping.
#[inline(always)]
fn swirl<S: Simd>(turbulence: &Turbulence, offset: Pairs<S>, ids: Words<S>, age: Floats<S>) -> Pairs<S> {
    let (x, y) = (offset.x * turbulence.size.recip(), offset.y * turbulence.size.recip());
    let own = Property::Turbulence.unit::<S>(ids);
    let time = age.mul_add(turbulence.speed, own);
    let fine_time = age.mul_add(turbulence.speed * 1.7, own * 5.0);
    let reach = age / (age + 0.4) * turbulence.strength;
    let along_x = wave::<S>(y + time).mul_add(0.7, wave::<S>((x + y).mul_add(1.3, fine_time)) * 0.3);
    let along_y =
        wave::<S>(own.mul_add(3.0, x - time * 0.8)).mul_add(0.7, wave::<S>((x - y).mul_add(1.1, -fine_time)) * 0.3);
    Pairs { x: along_x, y: along_y } * reach
}

/// Cuts life at every knot of the two tracks, and then finely enough for three points to integrate each piece.
fn pieces(speed: &Varying, direction: &Varying, decay_over_life: f32) -> Vec<f32> {
    let knots = knots(speed.ramp.iter().chain(&direction.ramp), 1);
    let shape = |place: f32| direction.ramp.as_ref().map_or(place, |ramp| ramp.at(place));
    let split = knots.windows(2).flat_map(|pair| {
        let (start, width) = (pair[0], pair[1] - pair[0]);
        let turn = (shape(pair[1]) - shape(start)).abs() * direction.greatest_change();
        let splits = (turn / PIECE_DEGREES).max(decay_over_life * width / PIECE_DECAY).ceil().clamp(1.0, MOST_SPLITS);
        (0..splits as u32).map(move |split| start + width * split as f32 / splits)
    });
    split.chain([1.0]).collect()
}
