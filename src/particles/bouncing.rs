//! What the floor does to a stepped particle.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::Floor;
use crate::base::lanes::{Bounded, Floats, Pairs, decay, splat};

/// Replays the part of the step since the floor was touched, so that a bounce does not depend on the grid.
#[inline(always)]
pub fn bounce<S: Simd>(
    floor: &Floor,
    level: Floats<S>,
    pull: Floats<S>,
    time: Floats<S>,
    position: &mut Pairs<S>,
    velocity: &mut Pairs<S>,
) {
    let depth = position.y - level;
    let below = depth.simd_gt(0.0) & time.simd_gt(0.0);
    if !below.any_true() {
        return;
    }
    let zero = splat(level.token(), 0.0);
    let impact = velocity.y.mul_sub(velocity.y, pull * depth * 2.0).at_least(0.0).sqrt();
    let since = (depth * 2.0 / (velocity.y + impact).at_least(1e-6)).min(time);
    let rebound = impact * -floor.bounce;
    let height = (pull * 0.5).mul_add(since, rebound) * since;
    let lost = velocity.x * floor.friction;
    position.x = below.select(position.x - lost * since, position.x);
    position.y = below.select(level + height.at_most(0.0), position.y);
    velocity.x = below.select(velocity.x - lost, velocity.x);
    velocity.y = below.select(height.simd_lt(0.0).select(pull.mul_add(since, rebound), zero), velocity.y);
}

/// Under gravity alone, one long step gives what many short ones would, up to the step that touches the floor.
#[derive(Debug)]
pub struct Leaps {
    gravity: f32,
    step: f32,
    friction: f32,
    /// The friction as a rate of decay.
    slowing: f32,
}

impl Leaps {
    pub fn new(floor: &Floor, gravity: Vec2, step: f32) -> Option<Self> {
        let (friction, slowing) = (floor.friction, -(1.0 - floor.friction).max(1e-9).ln());
        let leaps = Self { gravity: gravity.y, step, friction, slowing };
        (gravity.x == 0.0 && gravity.y > 0.0).then_some(leaps)
    }

    /// How many steps a body may take as one, from `height` over the floor. None are needed once it lies there.
    #[inline(always)]
    pub fn stride<S: Simd>(&self, height: Floats<S>, falling: Floats<S>) -> Floats<S> {
        let (zero, one) = (splat(height.token(), 0.0), splat(height.token(), 1.0));
        let impact = falling.mul_add(falling, height * (2.0 * self.gravity)).at_least(0.0).sqrt();
        let flight = ((impact - falling) * (self.gravity * self.step).recip()).floor().at_least(0.0) + 1.0;
        let lies = height.simd_eq(0.0) & falling.simd_eq(0.0);
        lies.select(zero, height.simd_lt(0.0).select(one, flight))
    }

    /// How far a unit speed slides in `steps`, in each of which it loses the floor's friction.
    #[inline(always)]
    pub fn slide<S: Simd>(&self, steps: Floats<S>) -> Floats<S> {
        if self.friction < 1e-5 {
            return steps * self.step;
        }
        let (whole, kept) = (steps.floor(), 1.0 - self.friction);
        let left = decay::<S>(whole * self.slowing);
        (-left + 1.0).mul_add((1.0 - kept).recip(), left * (steps - whole)) * (kept * self.step)
    }
}
