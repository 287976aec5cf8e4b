//! Runs the passes over a layer's live particles.

use std::cell::RefCell;

use super::Emitter;
use super::block::{Block, CAPACITY, Column, Points, Stage};
use super::family::{Nursery, Parent};
use super::look::{Located, LookScratch};
use super::memo::Memo;
use super::motion::MotionScratch;
use crate::base::anchor::Scene;
use crate::base::color::Color;
use crate::base::draw_list::{DrawList, Sprite};
use crate::base::lanes::WIDEST;
use crate::base::reused::Reused;
use crate::base::ribbon::Spot;
use crate::base::time::{Flicks, flicks};
use crate::streak::Brush;

/// Working memory, shared by all the players on a thread.
#[derive(Default)]
struct Workspace {
    block: Block,
    nursery: Nursery,
    painting: Painting,
}

#[derive(Default)]
struct Painting {
    scratch: MotionScratch,
    look: LookScratch,
    positions: Points,
    velocities: Points,
    node_ages: Column,
    heads: Vec<Sprite>,
    spots: Vec<Spot>,
}

thread_local! {
    static WORKSPACE: RefCell<Box<Workspace>> = RefCell::default();
}

impl Emitter {
    /// How many particles are alive.
    pub fn count(&self, scene: &Scene, parent: Option<&Parent>) -> usize {
        let mut count = 0;
        self.for_each_born(scene, parent, &mut |block| count += block.len);
        count
    }

    /// How long it is until the last live particle dies.
    pub fn remaining(&self, scene: &Scene, parent: Option<&Parent>) -> Flicks {
        let mut remaining = 0.0f32;
        self.for_each_born(scene, parent, &mut |block| {
            let left = block.life.0.iter().zip(&block.age.0).take(block.len).map(|(life, age)| life - age);
            remaining = left.fold(remaining, f32::max);
        });
        // An f32 life is a hair off the time that was typed.
        flicks(f64::from(remaining) * (1.0 - 2e-7))
    }

    fn for_each_born(&self, scene: &Scene, parent: Option<&Parent>, sink: &mut dyn FnMut(&mut Block)) {
        WORKSPACE.with_borrow_mut(|work| {
            self.for_each_block(scene, parent, &self.stage(scene, parent), &mut work.block, &mut work.nursery, sink);
        });
    }

    pub fn draw(&self, scene: &Scene, parent: Option<&Parent>, mut memo: Option<&mut Memo>, list: &mut DrawList) {
        let stage = self.stage(scene, parent);
        if stage.pose.has_vanished() {
            return;
        }
        // A crowd needs the workspace too.
        list.sprites.settled();
        // All trails go under all heads, so that each makes one batch.
        if let Some(trail) = &self.trail {
            self.for_each_prepared(scene, parent, &stage, memo.as_deref_mut(), &mut |block, painting| {
                self.draw_trails(trail, block, &stage, scene, painting, list);
            });
        }
        self.for_each_prepared(scene, parent, &stage, memo, &mut |block, painting| {
            self.paint(block, &stage, scene.tint, painting, list.spare_sprites(block.len.next_multiple_of(WIDEST)));
            list.commit_sprites(&self.material, block.len);
        });
    }

    /// Draws a block that needs no memo and has no trails.
    pub(super) fn draw_block(&self, block: &Block, stage: &Stage, tint: Color, sprites: &mut Reused<Sprite>) {
        WORKSPACE.with_borrow_mut(|work| {
            self.motion.prepare(block, stage, None, &mut work.painting.scratch);
            self.paint(block, stage, tint, &mut work.painting, sprites.spare(block.len.next_multiple_of(WIDEST)));
        });
        sprites.commit(block.len);
    }

    /// The material of its sprites, if they are all that it draws.
    #[cfg(feature = "files")]
    pub fn only_material(&self) -> Option<&crate::Material> {
        self.trail.is_none().then_some(&self.material)
    }

    /// Writes its sprites into a slice that is exactly as long as its count.
    #[cfg(feature = "files")]
    pub fn fill(&self, scene: &Scene, parent: Option<&Parent>, memo: Option<&mut Memo>, mut sprites: &mut [Sprite]) {
        let (stage, mut spare) = (self.stage(scene, parent), [Sprite::default(); CAPACITY]);
        self.for_each_prepared(scene, parent, &stage, memo, &mut |block, painting| {
            // Whole vectors are written, which the last block may have no room for.
            if sprites.len() >= CAPACITY {
                self.paint(block, &stage, scene.tint, painting, sprites);
            } else {
                self.paint(block, &stage, scene.tint, painting, &mut spare);
                sprites[..block.len].copy_from_slice(&spare[..block.len]);
            }
            sprites = &mut std::mem::take(&mut sprites)[block.len..];
        });
    }

    /// Hands `sink` each block of live particles, ready to be located.
    #[inline(always)]
    fn for_each_prepared(
        &self,
        scene: &Scene,
        parent: Option<&Parent>,
        stage: &Stage,
        mut memo: Option<&mut Memo>,
        sink: &mut impl FnMut(&Block, &mut Painting),
    ) {
        if let Some(memo) = &mut memo {
            memo.begin(scene.now);
        }
        WORKSPACE.with_borrow_mut(|work| {
            let Workspace { block, nursery, painting } = &mut **work;
            self.for_each_block(scene, parent, stage, block, nursery, &mut |block| {
                let lag = || self.trail.as_ref().map_or(0.0, |trail| trail.settings.seconds() as f32);
                self.motion.prepare(block, stage, memo.as_deref_mut().map(|memo| (memo, lag())), &mut painting.scratch);
                sink(block, painting);
            });
        });
    }

    fn paint(&self, block: &Block, stage: &Stage, tint: Color, painting: &mut Painting, sprites: &mut [Sprite]) {
        let Painting { scratch, look, positions, velocities, .. } = painting;
        self.motion.locate(block, &block.age, stage, scratch, positions);
        if self.look.needs_velocity() {
            self.motion.measure(block, &block.age, stage, scratch, positions, velocities);
        }
        let mut located =
            Located { block, positions, velocities, stage, spawn: &self.motion.spawn, births: &scratch.births };
        self.look.paint(&mut located, tint, look, sprites);
    }

    fn draw_trails(
        &self,
        trail: &Brush,
        block: &Block,
        stage: &Stage,
        scene: &Scene,
        painting: &mut Painting,
        list: &mut DrawList,
    ) {
        let mut heads = std::mem::take(&mut painting.heads);
        heads.resize(CAPACITY, Sprite::default());
        self.paint(block, stage, scene.tint, painting, &mut heads);
        let Painting { scratch, positions, node_ages, spots, .. } = painting;
        let nodes = trail.settings.tail as usize;
        spots.resize(spots.len().max(nodes * CAPACITY), Spot::default());
        let spots = &mut spots[..nodes * block.len];
        let affine = stage.pose.affine();
        for node in 0..nodes {
            let (behind, along) = ((nodes - 1 - node) as f32 * trail.settings.spacing as f32, trail.places[node]);
            for (node_age, age) in node_ages.0.iter_mut().zip(&block.age.0[..block.len]) {
                *node_age = (age - behind).max(0.0);
            }
            self.motion.locate(block, node_ages, stage, scratch, positions);
            for (row, line) in spots.chunks_exact_mut(nodes).enumerate() {
                line[node] = Spot::new(affine.transform_point2(positions.get(row)), along, false);
            }
        }
        for ((line, head), &age) in spots.chunks_exact_mut(nodes).zip(&heads).zip(&block.age.0) {
            trail.paint(line, stage.pose.scale, Color::from_bytes(head.color), flicks(age.into()), list);
        }
        painting.heads = heads;
    }
}
