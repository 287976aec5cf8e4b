//! Plays the document, as a game would.

use std::sync::Arc;
use std::time::Instant;

use glam::Vec2;

use super::document::Document;
use super::survey::Survey;
use super::test_motion::TestMotion;
use crate::effect::Kind;
use crate::{DrawList, Effect, Play, Player};

pub const FRAME: f64 = 1.0 / 60.0;
/// A stall of the editor does not jump the effect further than this.
const LONGEST_STEP: f64 = 0.25;
/// The pause before a finished effect repeats.
const REST: f64 = 0.25;

pub struct Preview {
    pub player: Player,
    /// Shared with the paint callback for the length of a frame.
    pub list: Arc<DrawList>,
    /// Drawn into instead if the renderer still holds `list`, which is cheaper than copying that.
    spare_list: Arc<DrawList>,
    pub survey: Survey,
    pub playing: bool,
    pub repeats: bool,
    pub speed: f64,
    pub loop_range: Option<(f64, f64)>,
    pub solo: Option<String>,
    pub motion: TestMotion,
    pub live_particles: usize,
    /// Seconds that advancing and drawing take, smoothed.
    pub cost: f64,
    /// While the pointer leads the effect: the seconds since it let go.
    led: Option<f64>,
    holds_frame: bool,
    rested: f64,
    made_from: (u64, Option<String>, TestMotion),
}

impl Preview {
    pub fn new(document: &Document) -> Self {
        let effect = shown_effect(document.effect(), None, TestMotion::Auto);
        Self {
            player: new_player(&effect),
            list: Arc::default(),
            spare_list: Arc::default(),
            survey: Survey::new(&effect, Vec::new()),
            playing: true,
            repeats: true,
            speed: 1.0,
            loop_range: None,
            solo: None,
            motion: TestMotion::Auto,
            live_particles: 0,
            cost: 0.0,
            led: None,
            holds_frame: false,
            rested: 0.0,
            made_from: (document.revision(), None, TestMotion::Auto),
        }
    }

    /// Takes up any edit, keeping the time and the anchor.
    pub fn follow(&mut self, document: &Document) {
        self.solo = self.solo.take().filter(|name| document.effect().preset().find(name).is_some());
        let wanted = (document.revision(), self.solo.clone(), self.motion);
        if wanted != self.made_from {
            let effect = shown_effect(document.effect(), self.solo.as_deref(), self.motion);
            self.player.set_effect(&effect);
            self.survey = Survey::new(&effect, std::mem::take(&mut self.survey.counts));
            self.made_from = wanted;
        }
    }

    /// Moves on by `dt` real seconds if it is playing, and draws.
    pub fn update(&mut self, dt: f64) {
        let start = Instant::now();
        if self.playing {
            self.play(dt.min(LONGEST_STEP) * self.speed);
        }
        if Arc::strong_count(&self.list) > 1 {
            std::mem::swap(&mut self.list, &mut self.spare_list);
        }
        let list = Arc::make_mut(&mut self.list);
        list.clear();
        self.live_particles = 0;
        for (index, layer) in self.player.effect().preset().layers.iter().enumerate() {
            let before = list.sprites().len();
            self.player.draw_layer_on_all_cores(index, list);
            self.live_particles +=
                if matches!(layer.kind, Kind::Particles(_)) { list.sprites().len() - before } else { 0 };
        }
        self.cost += (start.elapsed().as_secs_f64() - self.cost) * if self.playing { 0.1 } else { 1.0 };
    }

    fn play(&mut self, dt: f64) {
        if self.holds_frame {
            self.seek(self.playhead());
        }
        self.player.advance(dt);
        if let Some(idle) = &mut self.led {
            *idle += dt;
        } else if self.player.tracer().is_some() {
        } else if let Some((from, _)) =
            self.loop_range.filter(|&(from, to)| !(from - FRAME..to).contains(&self.player.time()))
        {
            self.seek(from);
        } else if self.player.is_finished() && self.loop_range.is_none() {
            self.rested += dt;
            self.playing = self.repeats;
            if self.repeats && self.rested >= REST {
                self.seek(0.0);
            }
        }
    }

    pub fn toggle(&mut self) {
        self.playing = !self.playing;
        if self.playing && self.player.is_finished() {
            self.seek(0.0);
        }
    }

    /// Where the time falls on the timeline, which a loop or an endless effect goes round and round.
    pub fn playhead(&self) -> f64 {
        let (time, effect) = (self.player.time(), self.player.effect());
        let ends = effect.duration().is_some() && effect.period().is_none();
        if ends || time <= self.survey.length { time.min(self.survey.length) } else { time % self.survey.length }
    }

    pub fn seek(&mut self, time: f64) {
        self.player.restart();
        self.player.seek(time);
        (self.holds_frame, self.rested) = (false, 0.0);
    }

    /// Pauses, and moves by whole frames at 60 a second.
    pub fn step(&mut self, frames: f64) {
        self.playing = false;
        let time = if self.player.is_finished() { self.playhead() } else { self.player.time() };
        self.seek(((time / FRAME).round() + frames) * FRAME);
    }

    /// Pauses with a clip on one frame, even one outside the label that it plays.
    pub fn hold_frame(&mut self, layer: &str, number: u32) {
        if let Ok(mut clip) = self.player.clip(layer) {
            self.holds_frame = clip.play(Play::default().from_frame(number)).is_ok();
            self.playing = false;
        }
    }

    /// The pointer takes the effect's anchor. An effect that ends is fired anew.
    pub fn press(&mut self, position: Vec2) {
        if self.player.effect().duration().is_some() && !self.leaves_a_trail() {
            self.seek(0.0);
        }
        self.player.set_follows_paths(false);
        if self.led.is_none() {
            // What the paths left behind is not the pointer's.
            self.player.seek(self.player.time());
            self.player.lift();
        }
        self.player.press(position);
        (self.led, self.playing) = (Some(f64::MIN), true);
    }

    pub fn release(&mut self) {
        if self.leaves_a_trail() {
            self.player.lift();
        }
        self.led = self.led.map(|_| 0.0);
    }

    fn leaves_a_trail(&self) -> bool {
        self.player
            .effect()
            .preset()
            .layers
            .iter()
            .any(|layer| layer.follow.is_some() || matches!(layer.kind, Kind::Streak(_)))
    }

    pub fn is_led(&self) -> bool {
        self.led.is_some()
    }

    /// Whether all that the pointer left behind has faded.
    pub fn has_settled(&self) -> bool {
        self.led.is_some_and(|idle| idle > self.player.effect().memory().min(3.0) + REST)
    }

    /// Gives the effect back to its own paths, at the origin.
    pub fn stop_leading(&mut self) {
        if self.led.take().is_some() {
            self.player.set_follows_paths(true);
            self.player.press(Vec2::ZERO);
            self.seek(0.0);
        }
    }
}

fn new_player(effect: &Effect) -> Player {
    let mut player = Player::new(effect);
    player.keep_history(4.0);
    player
}

/// The document's effect, with solo and the test motion applied. Layers keep their indices.
fn shown_effect(effect: &Effect, solo: Option<&str>, motion: TestMotion) -> Effect {
    let moves = motion.moves_any(effect.preset());
    if solo.is_none() && !moves {
        return effect.clone();
    }
    let mut preset = effect.preset().clone();
    if let Some(solo) = solo {
        preset.duration = preset.duration.or(effect.period());
        preset.layers.iter_mut().for_each(|layer| layer.hidden = layer.name != solo);
    }
    if moves {
        motion.apply(&mut preset);
    }
    // Only an effect that is at a limit already can fail, and it is then shown as it is.
    Effect::new(preset).unwrap_or_else(|_| effect.clone())
}
