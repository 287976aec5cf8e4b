//! Sub-emitters: each particle of a parent layer runs the child layer's schedule, keyed by its own id.

use glam::Vec2;

use super::block::{Block, Column, Points, Stage};
use super::lifespan::{ALIVE, Admission};
use super::motion::MotionScratch;
use super::schedule::Span;
use super::{Emitter, Trigger};
use crate::base::anchor::Scene;
use crate::base::pose::Pose;
use crate::base::random::derive;
use crate::base::time::{Flicks, NEVER, flicks, seconds};

/// The layer that a sub-emitter's particles come from.
pub struct Parent<'a> {
    pub emitter: &'a Emitter,
    pub scene: Scene<'a>,
    pub trigger: Trigger,
    /// The child layer's own pose, start and length, which count from each parent particle.
    pub offset: Pose,
    pub delay: Flicks,
    pub length: Flicks,
}

#[derive(Default)]
pub struct Nursery {
    parents: Block,
    delivery: Delivery,
}

#[derive(Default)]
struct Delivery {
    /// The parent of the child in each row, and its age at that birth.
    parent_of: Block,
    ages: Column,
    scratch: MotionScratch,
    positions: Points,
    velocities: Points,
}

impl Emitter {
    /// How long a sub-emitter is active after each trigger, given its layer's duration.
    pub fn brood_length(&self, trigger: Trigger, duration: Option<f64>) -> Flicks {
        let is_endless = trigger != Trigger::Life && self.last_birth(NEVER) >= NEVER;
        duration.or(is_endless.then_some(self.schedule.cycle)).map_or(NEVER, flicks)
    }

    /// How long after its parent's death a child may still be born.
    pub fn brood_overhang(&self, trigger: Trigger, delay: Flicks, length: Flicks) -> Flicks {
        if trigger == Trigger::Life { 0 } else { delay + self.last_birth(length) }
    }

    pub(super) fn for_each_brood(
        &self,
        scene: &Scene,
        parent: &Parent,
        block: &mut Block,
        nursery: &mut Nursery,
        sink: &mut dyn FnMut(&mut Block),
    ) {
        let Nursery { parents, delivery } = nursery;
        let parent_stage = parent.emitter.stage(&parent.scene, None);
        let longest = self.longest_life();
        let linger = longest + self.brood_overhang(parent.trigger, parent.delay, parent.length);
        (block.len, block.turned, block.moving) = (0, parent.offset.rotation != 0.0, self.motion.inherit != 0.0);
        let mut flush = |block: &mut Block, delivery: &mut Delivery| {
            self.deliver(parent, &parent_stage, block, delivery);
            sink(block);
            block.len = 0;
        };
        parent.emitter.for_each_own_block(&parent.scene, &parent_stage, linger, parents, &mut |parents| {
            let parent_of = &mut delivery.parent_of;
            (parent_of.turned, parent_of.moving, parent_of.aged) = (parents.turned, parents.moving, parents.aged);
            for row in 0..parents.len {
                let (elapsed, age, life) = (parents.elapsed(row), parents.age.0[row], parents.life.0[row]);
                let since_trigger = if parent.trigger == Trigger::Death { age - life * ALIVE } else { elapsed };
                let now = flicks(since_trigger.into()) - parent.delay;
                let until_death =
                    if parent.trigger == Trigger::Life { now + flicks((life - age).into()) } else { NEVER };
                let span = Span {
                    from: (now - longest).max(0),
                    to: now.min(parent.length.min(until_death) - 1),
                    now,
                    has_past: false,
                };
                if span.from > span.to {
                    continue;
                }
                let values = parents.row(row);
                self.schedule.timed_runs(derive(scene.seed, parents.id.0[row].to_bits()), &span, |run| {
                    let origin = Pose { position: Vec2::ZERO, scale: 1.0, ..parent.offset }.apply(run.site);
                    let admission =
                        Admission { now: seconds(now), start: Some((origin, parent.offset.rotation)), linger: 0.0 };
                    self.lifespan.admit(run, &admission, block, |block, first_row| {
                        delivery.parent_of.fill_rows(first_row..block.len, values);
                        if block.is_nearly_full() {
                            flush(block, delivery);
                        }
                    });
                });
            }
        });
        if block.len > 0 {
            flush(block, delivery);
        }
    }

    /// Moves each child's origin to where its parent was.
    fn deliver(&self, parent: &Parent, parent_stage: &Stage, block: &mut Block, delivery: &mut Delivery) {
        let Delivery { parent_of, ages, scratch, positions, velocities } = delivery;
        parent_of.len = block.len;
        for row in 0..block.len {
            let (age, life) = (parent_of.age.0[row], parent_of.life.0[row]);
            ages.0[row] = match parent.trigger {
                Trigger::Birth => age - parent_of.elapsed(row),
                Trigger::Life => (age - block.elapsed(row)).max(0.0).min(life),
                Trigger::Death => life,
            };
        }
        parent.emitter.motion.prepare(parent_of, parent_stage, None, scratch);
        parent.emitter.motion.locate(parent_of, ages, parent_stage, scratch, positions);
        if block.moving {
            parent.emitter.motion.measure(parent_of, ages, parent_stage, scratch, positions, velocities);
        }
        block.shared_origin = None;
        let per_scale = parent.offset.scale.max(1e-6).recip();
        for row in 0..block.len {
            block.origin.set(row, block.origin.get(row) + (positions.get(row) + parent.offset.position) * per_scale);
            block.velocity.set(row, velocities.get(row) * (self.motion.inherit * per_scale));
        }
    }
}
