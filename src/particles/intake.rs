//! Takes the births that are alive in a scene into blocks.

use std::ops::Range;

use glam::Vec2;

use super::Emitter;
use super::block::{Block, Stage};
use super::lifespan::Admission;
use super::placer::{Placer, seen_on};
use super::run::Run;
use super::schedule::Span;
use crate::base::anchor::{Scene, Share, SpawnInterval, Stance};
use crate::base::pose::Pose;
use crate::base::time::{Flicks, NEVER, seconds};

struct Intake<'a> {
    emitter: &'a Emitter,
    scene: &'a Scene<'a>,
    stage: &'a Stage,
    /// Where they are all born and which way they face, unless the anchor travels.
    resting: Option<(Vec2, f32)>,
    linger: Flicks,
    /// Which of the births that are still to be listed belong to the scene's share, unless all do.
    wanted: Option<Range<u64>>,
    block: &'a mut Block,
    sink: &'a mut dyn FnMut(&mut Block),
}

impl Emitter {
    /// Adds the particles that are alive, or died less than `linger` ago, to `block`. It hands the block to `sink`
    /// whenever it has to be emptied.
    #[inline]
    pub(super) fn add_births(
        &self,
        scene: &Scene,
        stage: &Stage,
        linger: Flicks,
        block: &mut Block,
        sink: &mut dyn FnMut(&mut Block),
    ) {
        let resting = match scene.stance {
            Stance::Lifted => return,
            _ if scene.attached => Some((Vec2::ZERO, 0.0)),
            Stance::Moving => None,
            Stance::Leaving => Some(last_place(scene, stage)),
            Stance::Settled => Some(seen_on(&stage.pose, &scene.present)),
        };
        let moving = resting.is_none() && self.motion.inherit != 0.0;
        if moving != block.moving && block.len > 0 {
            sink(block);
            block.clear();
        }
        (block.turned, block.moving) = (block.turned || resting.is_none_or(|(_, angle)| angle != 0.0), moving);
        let wanted = (scene.share != Share::WHOLE).then(|| self.births_of_share(scene, linger));
        let mut intake = Intake { emitter: self, scene, stage, resting, linger, wanted, block, sink };
        match scene.window.period {
            None => intake.take_round(scene.window.start),
            Some(_) => self.rounds(scene, linger).for_each(|start| intake.take_round(start)),
        }
    }

    #[inline(never)]
    fn births_of_share(&self, scene: &Scene, linger: Flicks) -> Range<u64> {
        let (Share { index, count }, mut total) = (scene.share, 0);
        for start in self.rounds(scene, linger) {
            self.for_each_run(scene, start, linger, |run, _| total += run.count);
        }
        total * index / count..total * (index + 1) / count
    }

    /// The starts of the rounds whose births may be alive or lingering.
    fn rounds(&self, scene: &Scene, linger: Flicks) -> impl Iterator<Item = Flicks> + use<> {
        scene.window.rounds(scene.now - self.longest_life() - linger, scene.now.min(scene.window.stop - 1))
    }

    /// Lists such births of the round that begins at `start`.
    #[inline(always)]
    fn for_each_run(&self, scene: &Scene, start: Flicks, linger: Flicks, mut visit: impl FnMut(&mut Run, &Span)) {
        let (window, now, memory) = (&scene.window, scene.now - start, self.longest_life() + linger);
        let SpawnInterval { first, last, .. } = scene.spawn_interval;
        let from = (now - memory).max(first - start);
        let to = now.min((window.stop - start).min(window.length) - 1).min(last - start);
        let has_past = window.has_past();
        let span = Span { from: from.max(if has_past { -NEVER } else { 0 }), to, now, has_past };
        if span.from <= span.to {
            let mut emit = |run: &mut Run| visit(run, &span);
            self.schedule.timed_runs(scene.seed, &span, &mut emit);
            if self.schedule.is_spaced() {
                self.schedule.distance_runs(scene.seed, &span, (scene.anchor, start), memory, &mut emit);
            }
        }
    }
}

impl Intake<'_> {
    #[inline(never)]
    fn take_round(&mut self, start: Flicks) {
        self.emitter.for_each_run(self.scene, start, self.linger, |run, span| self.take_run(run, start, span));
    }

    #[inline(always)]
    fn take_run(&mut self, run: &mut Run, start: Flicks, span: &Span) {
        if let Some(wanted) = &mut self.wanted {
            run.keep(wanted);
        }
        let (site, linger) = (run.site, self.linger as f32 * seconds(1) as f32);
        let at_site = |(position, rotation)| (Pose { position, rotation, ..Pose::IDENTITY }.apply(site), rotation);
        let shared = if site == Vec2::ZERO { self.resting } else { self.resting.map(at_site) };
        let admission = Admission { now: seconds(span.now), start: shared, linger };
        self.emitter.lifespan.admit(run, &admission, self.block, |block, first_row| {
            if self.resting.is_none() {
                let (times, inherit) = (start + span.from..=start + span.to, self.emitter.motion.inherit);
                Placer { scene: self.scene, stage: self.stage, times, site, inherit }.place(block, first_row);
            }
            if block.is_nearly_full() {
                (self.sink)(block);
                block.len = 0;
            }
        });
    }
}

/// Where an anchor that is about to leave still stands.
#[inline(never)]
fn last_place(scene: &Scene, stage: &Stage) -> (Vec2, f32) {
    seen_on(&stage.pose, &scene.anchor.at(&[scene.now]).pose(0))
}
