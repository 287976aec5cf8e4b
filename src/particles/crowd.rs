//! Lets players of one layer that are drawn one after another share blocks, and so the cost of the passes.

use std::sync::Arc;

use super::Emitter;
use super::block::{Block, Stage};
use crate::base::anchor::Scene;
use crate::base::color::Color;
use crate::base::draw_list::{DrawList, Sprite};
use crate::base::reused::Reused;
use crate::base::sprite_store::Backlog;

/// Particles that have been born, and wait in a draw list for their block to fill.
#[derive(Default)]
struct Crowd {
    block: Block,
    /// What they are to be drawn with.
    emitter: Option<Arc<Emitter>>,
    stage: Stage,
    tint: Color,
}

impl Emitter {
    /// Has the result of [`draw`](Self::draw) with no parent and no memo.
    #[inline]
    pub fn draw_alone_or_in_crowd(self: &Arc<Self>, scene: &Scene, list: &mut DrawList) {
        let address = Arc::as_ptr(self).addr();
        if std::mem::replace(&mut list.last_emitter, address) == address && self.trail.is_none() {
            self.draw_in_crowd(scene, list);
        } else {
            self.draw(scene, None, None, list);
        }
    }

    fn draw_in_crowd(self: &Arc<Self>, scene: &Scene, list: &mut DrawList) {
        let stage = self.stage(scene, None);
        let (sprites, Some(crowd)) = list.sprites.with_backlog::<Crowd>() else { return };
        if stage.pose.has_vanished() {
            return;
        }
        if !crowd.emitter.as_ref().is_some_and(|emitter| Arc::ptr_eq(emitter, self)) {
            crowd.write(sprites);
            crowd.emitter = Some(self.clone());
        }
        if stage != crowd.stage || scene.tint != crowd.tint {
            crowd.write(sprites);
            (crowd.stage, crowd.tint) = (stage, scene.tint);
        }
        let (first, is_joining) = (sprites.len() + crowd.block.len, crowd.block.len > 0);
        self.add_births(scene, &stage, 0, &mut crowd.block, &mut |block| {
            self.draw_block(block, &stage, scene.tint, sprites)
        });
        let end = sprites.len() + crowd.block.len;
        if !(is_joining && list.extend_sprites(end)) {
            list.add_sprites(&self.material, first..end);
        }
    }
}

impl Backlog for Crowd {
    fn write(&mut self, sprites: &mut Reused<Sprite>) {
        if let (Some(emitter), 1..) = (&self.emitter, self.block.len) {
            emitter.draw_block(&self.block, &self.stage, self.tint, sprites);
        }
        self.block.clear();
    }

    fn clear(&mut self) {
        self.block.clear();
        self.emitter = None;
    }
}
