//! A particle layer, ready to draw.

use std::sync::Arc;

use glam::{Vec2, vec2};

use super::block::{Block, Stage};
use super::family::{Nursery, Parent};
use super::lifespan::Lifespan;
use super::look::Look;
use super::motion::Motion;
use super::schedule::Schedule;
use super::spawn::Spawn;
use super::{Area, Particles};
use crate::base::anchor::Scene;
use crate::base::blend::Blend;
use crate::base::draw_list::Material;
use crate::base::pose::Pose;
use crate::base::time::{Flicks, NEVER, flicks, seconds};
use crate::path::Route;
use crate::streak::Brush;

/// [`Particles`], ready to draw.
#[derive(Debug)]
pub struct Emitter {
    pub(super) schedule: Schedule,
    pub(super) lifespan: Lifespan,
    pub(super) motion: Motion,
    longest_life: Flicks,
    pub(super) look: Look,
    pub(super) material: Material,
    pub(super) trail: Option<Brush>,
    floor: Option<f32>,
    homing_target: Option<Vec2>,
    bounds: Option<Area>,
}

impl Emitter {
    /// `duration` is how long the layer emits, if it ends. `path` is what a `Path` shape names, and where it stands.
    pub fn new(particles: &Particles, blend: Blend, duration: Option<f64>, path: Option<(Arc<Route>, Pose)>) -> Self {
        let cycle = particles.cycle.or(duration).unwrap_or(1.0).max(0.001);
        let (spawn, lifespan) = (Spawn::new(particles, path), Lifespan::new(particles, cycle));
        let grid = particles.sheet.as_ref().map_or([1, 1], |sheet| [sheet.columns as u16, sheet.rows as u16]);
        Self {
            schedule: Schedule::new(particles, cycle, spawn.wraps),
            motion: Motion::new(particles, spawn, lifespan.longest()),
            longest_life: flicks(lifespan.longest().into()),
            lifespan,
            look: Look::new(particles),
            material: Material { grid: Some(grid), ..Material::new(particles.texture.clone(), blend) },
            trail: particles.trail.as_ref().map(|trail| Brush::new(trail, blend)),
            floor: particles.floor.as_ref().map(|floor| floor.y),
            homing_target: particles.homing.as_ref().map(|homing| homing.target),
            bounds: particles.bounds.clone(),
        }
    }

    #[inline]
    pub fn longest_life(&self) -> Flicks {
        self.longest_life
    }

    /// See [`Schedule::last_birth`].
    pub fn last_birth(&self, length: Flicks) -> Flicks {
        self.schedule.last_birth(length)
    }

    /// How long an emitter with `spacing` is active, if its anchor stops at `arrival`. It may be `NEVER`.
    pub fn get_active_length(&self, arrival: Flicks) -> Flicks {
        if self.schedule.is_spaced() {
            arrival.max(self.schedule.last_timed_spawn(NEVER) + 1).min(NEVER)
        } else {
            NEVER
        }
    }

    /// See [`Schedule::mean_rate`].
    #[cfg(feature = "files")]
    pub fn mean_rate(&self) -> f64 {
        self.schedule.mean_rate()
    }

    /// The most births in any stretch of `span`, for a layer that is active for `length` in each `period`.
    pub fn most_births(&self, span: Flicks, length: Flicks, period: Option<Flicks>) -> f64 {
        let rounds = period.map_or(1.0, |period| (span as f64 / period as f64).ceil().max(1.0));
        self.schedule.most_within(seconds(span.min(length).max(0))) * rounds
    }

    /// The sprites and streak nodes that each particle draws.
    pub fn items_each(&self) -> f64 {
        1.0 + self.trail.as_ref().map_or(0.0, |trail| f64::from(trail.settings.tail * (trail.settings.smoothing + 1)))
    }

    /// Whether a memo saves it any work.
    #[inline]
    pub fn is_stepped(&self) -> bool {
        self.motion.is_stepped()
    }

    #[inline(always)]
    pub(super) fn stage(&self, scene: &Scene, parent: Option<&Parent>) -> Stage {
        match (parent, self.floor, self.homing_target, &self.bounds) {
            (None, None, None, None) => Stage { pose: own_stage(scene), ..Stage::default() },
            _ => self.furnished_stage(scene, parent),
        }
    }

    fn furnished_stage(&self, scene: &Scene, parent: Option<&Parent>) -> Stage {
        let present = scene.present;
        let pose = match parent {
            Some(parent) => own_stage(&parent.scene).then(&Pose { scale: parent.offset.scale, ..Pose::IDENTITY }),
            None => own_stage(scene),
        };
        let on_stage = |point: Vec2| pose.undo(present.apply(point));
        let bounds = self.bounds.as_ref().map_or_else(Default::default, |area| {
            let (a, b) = (on_stage(area.centre - area.size / 2.0), on_stage(area.centre + area.size / 2.0));
            (a.min(b), a.max(b))
        });
        let level = |y| pose.undo(Pose { rotation: 0.0, ..scene.anchor.effect_pose() }.apply(vec2(0.0, y))).y;
        Stage {
            pose,
            floor: self.floor.map_or(0.0, level),
            homing_target: self.homing_target.map_or(Vec2::ZERO, on_stage),
            bounds,
        }
    }

    #[inline(always)]
    pub(super) fn for_each_block(
        &self,
        scene: &Scene,
        parent: Option<&Parent>,
        stage: &Stage,
        block: &mut Block,
        nursery: &mut Nursery,
        sink: &mut dyn FnMut(&mut Block),
    ) {
        match parent {
            Some(parent) => self.for_each_brood(scene, parent, block, nursery, sink),
            None => self.for_each_own_block(scene, stage, 0, block, sink),
        }
    }

    /// Hands `sink` the particles that are alive, or died less than `linger` ago.
    pub(super) fn for_each_own_block(
        &self,
        scene: &Scene,
        stage: &Stage,
        linger: Flicks,
        block: &mut Block,
        sink: &mut dyn FnMut(&mut Block),
    ) {
        block.clear();
        self.add_births(scene, stage, linger, block, sink);
        if block.len > 0 {
            sink(block);
        }
    }
}

/// The stage of a layer that is no sub-emitter.
#[inline]
fn own_stage(scene: &Scene) -> Pose {
    if scene.attached {
        return scene.present;
    }
    Pose { scale: scene.present.scale, mirrored: scene.spawn_interval.is_mirrored, ..Pose::IDENTITY }
}
