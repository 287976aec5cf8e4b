//! Puts each birth where a travelling anchor was at that moment.

use std::ops::RangeInclusive;

use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec2;

use super::block::{Block, Stage};
use crate::base::anchor::Scene;
use crate::base::history::State;
use crate::base::lanes::{Floats, Pairs, load, splat};
use crate::base::places::Places;
use crate::base::pose::Pose;
use crate::base::time::{Flicks, SECOND, seconds};

/// The emitter's velocity is measured over this time before a birth.
const VELOCITY_SPAN: Flicks = SECOND / 240;
/// Faster than this, in pixels a second, the emitter has jumped.
const JUMP_SPEED: f32 = 20_000.0;

pub struct Placer<'a> {
    pub scene: &'a Scene<'a>,
    pub stage: &'a Stage,
    /// When the births may fall.
    pub times: RangeInclusive<Flicks>,
    /// Where they are in the layer's space.
    pub site: Vec2,
    pub inherit: f32,
}

impl Placer<'_> {
    /// Places the rows from `first_row` on, which are in order of birth, and drops those born while it was lifted.
    pub fn place(&self, block: &mut Block, first_row: usize) {
        block.shared_origin = None;
        let mut kept = first_row;
        for start in (first_row..block.len).step_by(Places::ROWS) {
            let count = (block.len - start).min(Places::ROWS);
            let mut times = [0; Places::ROWS];
            let times = &mut times[..count];
            for (row, time) in times.iter_mut().enumerate() {
                // Rounding must not move a birth back across a jump that falls at the same moment.
                let elapsed = f64::from(block.elapsed(start + row)) * ((1.0 - 2e-7) * SECOND as f64);
                *time = (self.scene.now - elapsed as Flicks).max(*self.times.start()).min(*self.times.end());
            }
            let places = self.look(times);
            let earlier = (self.inherit != 0.0).then(|| {
                times.iter_mut().for_each(|time| *time -= VELOCITY_SPAN);
                self.look(times)
            });
            dispatch!(Level::new(), simd => self.stand(simd, &places, earlier.as_ref(), block, start, count));
            if places.lifted == 0 && kept == start {
                kept += count;
                continue;
            }
            for row in (0..count).filter(|&row| places.is_down(row)) {
                let values = block.row(start + row);
                block.fill_rows(kept..kept + 1, values);
                kept += 1;
            }
        }
        block.len = kept;
    }

    /// A burst needs only one look.
    fn look(&self, times: &[Flicks]) -> Places {
        if times.first() != times.last() {
            return self.scene.anchor.at(times);
        }
        let only = self.scene.anchor.at(&times[..1]);
        State { position: only.position(0), rotation: only.rotation[0], down: only.is_down(0) }.throughout()
    }

    /// Writes the rows' origins, angles and velocities on a stage that is only scaled and mirrored.
    #[inline(always)]
    fn stand<S: Simd>(
        &self,
        simd: S,
        places: &Places,
        earlier: Option<&Places>,
        block: &mut Block,
        start: usize,
        count: usize,
    ) {
        let (handedness, per_scale) = (self.stage.pose.handedness(), self.stage.pose.scale.max(1e-9).recip());
        let factors = Pairs::splat(simd, Vec2::new(handedness, 1.0) * per_scale);
        for row in (0..count).step_by(Floats::<S>::LEN) {
            let (position, angle) = (places.positions(simd, row), load(simd, &places.rotation, row) * handedness);
            let site = Pairs::splat(simd, self.site).turned_by(angle);
            block.origin.store(start + row, Pairs::<S> { x: position.x * factors.x, y: position.y * factors.y } + site);
            block.angle.store::<S>(start + row, angle);
            if let Some(earlier) = earlier {
                let velocity =
                    (position - earlier.positions(simd, row)) * splat(simd, seconds(VELOCITY_SPAN).recip() as f32);
                let share = velocity.length().simd_gt(JUMP_SPEED).select(splat(simd, 0.0), splat(simd, self.inherit));
                block
                    .velocity
                    .store(start + row, Pairs::<S> { x: velocity.x * factors.x, y: velocity.y * factors.y } * share);
            }
        }
    }
}

/// The position and angle of a pose in the world, as seen on a stage that is only scaled and mirrored.
#[inline(always)]
pub fn seen_on(stage: &Pose, pose: &Pose) -> (Vec2, f32) {
    if stage.scale == 1.0 && !stage.mirrored {
        return (pose.position, pose.rotation);
    }
    (stage.undo(pose.position), pose.rotation * stage.handedness())
}
