//! Gives each layer its scene, and asks it to draw.

use super::Player;
use super::anchor::LayerAnchor;
use crate::base::anchor::{Scene, Share, SpawnInterval};
use crate::base::color::Color;
use crate::base::draw_list::DrawList;
use crate::base::pose::Pose;
use crate::base::random::derive;
use crate::base::time::{Flicks, Window, flicks};
use crate::effect::{Brood, Ready};
use crate::particles::{Emitter, Memo, Parent};

impl Player {
    /// Appends the present frame to `list`. It changes nothing that the player will do, and allocates nothing once warm.
    #[inline]
    pub fn draw(&self, list: &mut DrawList) {
        (0..self.effect.preset().layers.len()).for_each(|index| self.draw_layer(index, list));
    }

    /// Appends the present frames of many players layer by layer: all their first layers, then all their second.
    ///
    /// Neighbours that play the same effect then take as many batches as one, and share most of the work.
    pub fn draw_together(players: &[Self], list: &mut DrawList) {
        for index in 0..players.iter().map(|player| player.effect.preset().layers.len()).max().unwrap_or(0) {
            players.iter().for_each(|player| player.draw_layer(index, list));
        }
    }

    /// Appends only the layer at `index`, unless it is hidden.
    pub fn draw_layer(&self, index: usize, list: &mut DrawList) {
        if self.effect.preset().layers.get(index).is_none_or(|layer| layer.hidden) {
            return;
        }
        let (anchor, ready) = (LayerAnchor::new(self, index), &self.effect.plan().layers[index].ready);
        let scene = self.scene(index, &anchor, self.now, Share::WHOLE);
        match ready {
            Ready::Particles(emitter, None) if !emitter.is_stepped() && self.mirroring.flip_times().is_empty() => {
                emitter.draw_alone_or_in_crowd(&scene, list)
            }
            Ready::Particles(emitter, brood) => self.draw_particles(index, emitter, brood.as_ref(), &scene, list),
            Ready::Streak(brush) => brush.draw(&scene, list),
            Ready::Clip(reel, _) => {
                self.clip_frame(index).into_iter().for_each(|frame| reel.draw(frame as usize - 1, &scene, list))
            }
            Ready::Path(_) if self.is_stopped() => {}
            Ready::Path(ink) => match self.tracing.as_ref().filter(|tracing| tracing.layer == index) {
                Some(tracing) => ink.draw(&scene, (tracing.tracer.strokes_done(), tracing.tracer.along()), list),
                None if self.is_showing(index) => ink.draw(&scene, ink.revealed(scene.window.local(self.now)), list),
                None => {}
            },
        }
    }

    #[inline(never)]
    fn draw_particles(
        &self,
        index: usize,
        emitter: &Emitter,
        brood: Option<&Brood>,
        scene: &Scene,
        list: &mut DrawList,
    ) {
        // The particles between two flips are drawn together. A sub-emitter's go by their parents' spawn times.
        let is_attached = self.effect.preset().layers[brood.map_or(index, |brood| brood.parent)].attached;
        for flip_index in 0..=if is_attached { 0 } else { self.mirroring.flip_times().len() } {
            let spawn_interval =
                if is_attached { scene.spawn_interval } else { self.mirroring.get_interval(flip_index) };
            let scene = Scene { spawn_interval, ..*scene };
            self.with_parent(index, brood, &scene, |parent| {
                self.with_memo(index, emitter, &scene, |memo| emitter.draw(&scene, parent, memo, list));
            });
        }
    }

    /// Where the layer at `index` stands now.
    pub fn layer_pose(&self, index: usize) -> Option<Pose> {
        (index < self.effect.preset().layers.len()).then(|| LayerAnchor::new(self, index).present())
    }

    /// The number of particles alive in layers that are not hidden.
    pub fn live_particles(&self) -> usize {
        self.shown_layers().filter_map(|index| self.with_emitter(index, self.now, Share::WHOLE, Emitter::count)).sum()
    }

    pub(super) fn shown_layers(&self) -> impl Iterator<Item = usize> {
        self.effect.preset().layers.iter().enumerate().filter(|(_, layer)| !layer.hidden).map(|(index, _)| index)
    }

    /// Whether the clock has passed a call of [`stop`](Self::stop), after which no path or clip shows.
    pub(super) fn is_stopped(&self) -> bool {
        self.now >= self.stop
    }

    /// Whether a path or a clip is within its own start and duration. The effect's end does not hide it.
    pub(super) fn is_showing(&self, index: usize) -> bool {
        let (local, duration) = (self.window(index).local(self.now), self.effect.preset().layers[index].duration);
        self.is_led_by_game(index) || (local >= 0 && duration.is_none_or(|duration| local < flicks(duration)))
    }

    /// Whether the layer follows the game's pen or anchor in place of its path, and so has no times of its own.
    #[inline]
    pub(super) fn is_led_by_game(&self, index: usize) -> bool {
        let is_traced = |path: usize| self.tracing.as_ref().is_some_and(|tracing| tracing.layer == path);
        self.effect.plan().layers[index]
            .follow
            .as_ref()
            .is_some_and(|(path, _)| !self.follows_paths || is_traced(*path))
    }

    #[inline]
    pub(super) fn window(&self, index: usize) -> Window {
        let window = if self.is_led_by_game(index) { Window::ALWAYS } else { self.effect.plan().layers[index].window };
        Window { stop: self.stop, ..window }
    }

    /// How much longer the last of a layer's particles that are alive at `time` lives.
    pub(super) fn remaining(&self, index: usize, time: Flicks) -> Flicks {
        self.with_emitter(index, time, Share::WHOLE, Emitter::remaining).unwrap_or_default()
    }

    #[inline(always)]
    fn scene<'a>(&self, index: usize, anchor: &'a LayerAnchor, now: Flicks, share: Share) -> Scene<'a> {
        let (layer, window) = (&self.effect.preset().layers[index], self.window(index));
        let fade = if self.is_led_by_game(index) { 1.0 } else { self.effect.plan().layers[index].fade_at(now) };
        Scene {
            now,
            window,
            anchor,
            present: anchor.present(),
            stance: anchor.stance(),
            seed: derive(self.key, layer.seed.unwrap_or(0)),
            tint: self.tint * Color::new(1.0, 1.0, 1.0, layer.opacity * fade),
            attached: layer.attached,
            share,
            spawn_interval: SpawnInterval::unbounded(self.mirroring.is_mirrored),
        }
    }

    /// Gives `run` a particle layer's memo, if it can use one.
    #[inline]
    pub(super) fn with_memo(
        &self,
        index: usize,
        emitter: &Emitter,
        scene: &Scene,
        mut run: impl FnMut(Option<&mut Memo>),
    ) {
        // The particles from before and after a flip keep separate checkpoints.
        let slot = scene.share.index as usize * 2 + usize::from(scene.spawn_interval.is_mirrored);
        match emitter.is_stepped() {
            true => self.memos.with(index, slot, &mut |memo| run(Some(memo))),
            false => run(None),
        }
    }

    /// Gives `run` a particle layer with its scene and its parent, or is `None` for another kind.
    pub(super) fn with_emitter<T>(
        &self,
        index: usize,
        now: Flicks,
        share: Share,
        run: impl FnOnce(&Emitter, &Scene, Option<&Parent>) -> T,
    ) -> Option<T> {
        let Ready::Particles(emitter, brood) = &self.effect.plan().layers[index].ready else { return None };
        let anchor = LayerAnchor::new(self, index);
        let scene = self.scene(index, &anchor, now, share);
        Some(self.with_parent(index, brood.as_ref(), &scene, |parent| run(emitter, &scene, parent)))
    }

    /// Gives `run` the layer that a sub-emitter's particles come from, at the time of the sub-emitter's `scene`.
    fn with_parent<T>(
        &self,
        index: usize,
        brood: Option<&Brood>,
        scene: &Scene,
        run: impl FnOnce(Option<&Parent>) -> T,
    ) -> T {
        let (parent_anchor, family);
        let mut parent = None;
        if let Some(brood) = brood {
            parent_anchor = LayerAnchor::new(self, brood.parent);
            family = Parent {
                emitter: self.effect.plan().parent_of(brood),
                scene: Scene {
                    spawn_interval: scene.spawn_interval,
                    ..self.scene(brood.parent, &parent_anchor, scene.now, scene.share)
                },
                trigger: brood.trigger,
                offset: self.effect.preset().layers[index].pose(),
                delay: brood.delay,
                length: brood.length,
            };
            parent = Some(&family);
        }
        run(parent)
    }
}
