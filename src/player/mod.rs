//! One playing instance of an effect: a clock, and what the game has done to it.

#[cfg(feature = "files")]
mod all_cores;
mod anchor;
mod clips;
mod ending;
mod layers;
mod mirroring;
mod tracing;

use anchor::sane;
pub use clips::ClipControl;
use ending::Ending;
use glam::Vec2;
use mirroring::MirrorHistory;
use tracing::Tracing;

use crate::base::color::Color;
use crate::base::event::Event;
use crate::base::history::{History, State};
use crate::base::pose::Pose;
use crate::base::random::derive;
use crate::base::time::{Flicks, NEVER, SECOND, flicks, seconds};
use crate::clip::Playback;
use crate::effect::Effect;
use crate::particles::Memos;

/// The clock stops here, after ten years.
const LATEST: Flicks = SECOND * 3600 * 24 * 3650;

/// Plays an [`Effect`]. What it draws depends only on the effect, the seed, the time and the game's input.
///
/// Numbers that are not finite are ignored.
#[derive(Clone, Debug)]
pub struct Player {
    effect: Effect,
    now: Flicks,
    /// Events up to and including this time have been reported.
    reported: Flicks,
    speed: f64,
    /// The seed, already hashed, and whether the game chose it.
    key: u32,
    has_own_seed: bool,
    tint: Color,
    scale: f32,
    mirroring: MirrorHistory,
    history: History,
    /// The anchor's past is kept at least this long.
    least_memory: Flicks,
    /// The game has said where it is.
    placed: bool,
    follows_paths: bool,
    stop: Flicks,
    /// The game's last command to each clip layer that has had one.
    commands: Vec<(usize, Playback)>,
    /// Boxed, so that thousands of players take little of the cache.
    tracing: Option<Box<Tracing>>,
    ending: Ending,
    events: Vec<Event>,
    memos: Memos,
}

impl Player {
    /// A player at time zero, standing at the origin.
    pub fn new(effect: &Effect) -> Self {
        Self {
            effect: effect.clone(),
            now: 0,
            reported: -1,
            speed: 1.0,
            key: derive(0, effect.preset().seed),
            has_own_seed: false,
            tint: Color::WHITE,
            scale: 1.0,
            mirroring: MirrorHistory::default(),
            history: History::new(State { position: Vec2::ZERO, rotation: 0.0, down: true }),
            least_memory: 0,
            placed: false,
            follows_paths: true,
            stop: NEVER,
            commands: Vec::new(),
            tracing: None,
            ending: Ending::Unknown,
            events: Vec::new(),
            memos: Memos::default(),
        }
    }

    /// The effect that it plays.
    pub fn effect(&self) -> &Effect {
        &self.effect
    }

    /// Swaps in an edited effect. The time and the anchor stay, and so do clip commands and the pen where their
    /// layers still have the same names.
    pub fn set_effect(&mut self, effect: &Effect) {
        let earlier = std::mem::replace(&mut self.effect, effect.clone());
        self.carry_commands(&earlier);
        self.carry_tracing(&earlier);
        if !self.has_own_seed {
            self.key = derive(0, effect.preset().seed);
        }
        self.ending = Ending::Unknown;
    }

    /// Remembers at least this many seconds of the anchor's past, so that an edit which lengthens a tail or a life
    /// shows in full at once.
    pub fn keep_history(&mut self, seconds: f64) {
        self.least_memory = flicks(seconds);
    }

    /// Seconds since it began.
    #[inline]
    pub fn time(&self) -> f64 {
        seconds(self.now)
    }

    /// Moves the clock on by `dt` seconds, times the speed, and gives what happened on the way, in order. A step of 0 is
    /// a pause: the moves before it act as one [`teleport`](Self::teleport).
    #[inline]
    pub fn advance(&mut self, dt: f64) -> std::vec::Drain<'_, Event> {
        self.step(dt);
        self.events.drain(..)
    }

    fn step(&mut self, dt: f64) {
        let step = if dt.is_finite() { flicks(dt * self.speed).max(0) } else { 0 };
        let before = self.now;
        self.now = (before + step).min(LATEST);
        self.placed |= step > 0;
        // Pruning by the earlier time keeps what is needed to find a finish within this step.
        let oldest = before - self.effect.plan().memory.max(self.least_memory) - SECOND / 30;
        if step == 0 && dt.is_finite() {
            self.history.collapse_input();
            self.tracing.iter_mut().for_each(|tracing| tracing.pen.collapse_input());
        }
        self.history.commit(before, self.now, oldest);
        self.mirroring.forget_before(oldest);
        if let Some(tracing) = &mut self.tracing {
            tracing.pen.commit(before, self.now, oldest);
        }
        if self.effect.plan().has_clips {
            self.report_clips();
        }
        self.report_effect();
        if self.events.len() > 1 {
            self.events.sort_by(|a, b| a.time.total_cmp(&b.time));
        }
        self.reported = self.now;
    }

    /// Jumps to `time` seconds, at once however late it is. It keeps the present anchor, forgets where the anchor has
    /// been, and reports no events.
    pub fn seek(&mut self, time: f64) {
        if time.is_nan() {
            return;
        }
        self.now = flicks(time).clamp(0, LATEST);
        self.reported = if self.now == 0 { -1 } else { self.now };
        self.history.reset(self.history.present());
        self.mirroring.forget_before(NEVER);
        if let Some(Tracing { pen, .. }) = self.tracing.as_deref_mut() {
            pen.reset(pen.present());
        }
        self.ending = Ending::Unknown;
    }

    /// Starts again from time zero, and forgets [`stop`](Self::stop) and all clip commands.
    pub fn restart(&mut self) {
        (self.stop, self.placed) = (NEVER, false);
        self.commands.clear();
        self.seek(0.0);
    }

    /// Ends emission, and hides paths and clips. Particles and tails live out their lives, and then the effect finishes
    /// and draws nothing.
    pub fn stop(&mut self) {
        self.stop = self.stop.min(self.now + 1);
        self.ending = Ending::Unknown;
    }

    /// Moves the anchor during the next [`advance`](Self::advance). Several calls share that step's time. The first
    /// call after `new` or `restart` only places it.
    pub fn move_to(&mut self, position: impl Into<Vec2>) {
        match sane(position.into()) {
            Some(position) if self.placed => self.history.glide(State { position, ..self.history.present() }),
            Some(position) => self.teleport(position),
            None => {}
        }
    }

    /// Moves the anchor at once. It cuts streaks, and leaves no line of particles.
    pub fn teleport(&mut self, position: impl Into<Vec2>) {
        if let Some(position) = sane(position.into()) {
            self.placed = true;
            self.history.jump(State { position, ..self.history.present() });
        }
    }

    /// Lifts the anchor, as a finger leaves the screen: tails fade, and nothing is left behind until it is pressed.
    pub fn lift(&mut self) {
        self.history.jump(State { down: false, ..self.history.present() });
    }

    /// Puts the anchor down at `position`, where new streaks start while the old ones fade.
    pub fn press(&mut self, position: impl Into<Vec2>) {
        if let Some(position) = sane(position.into()) {
            self.placed = true;
            self.history.jump(State { position, down: true, ..self.history.present() });
        }
    }

    /// Where the whole effect stands.
    pub fn pose(&self) -> Pose {
        let State { position, rotation, .. } = self.history.present();
        Pose { position, rotation, scale: self.scale, mirrored: self.mirroring.is_mirrored }
    }

    /// Turns the effect clockwise, in degrees.
    pub fn set_rotation(&mut self, degrees: f32) {
        if degrees.is_finite() {
            self.history.turn(degrees % 360.0);
        }
    }

    /// Scales the effect's sizes, distances and speeds.
    pub fn set_scale(&mut self, scale: f32) {
        if scale.is_finite() {
            self.scale = scale.clamp(0.0, 1e6);
        }
    }

    /// Mirrors the effect left to right. Add a half turn to mirror it top to bottom. What has been left behind stays
    /// as it is.
    pub fn set_flipped(&mut self, flipped: bool) {
        self.mirroring.set(flipped, (!self.history.is_fresh()).then_some(self.now + 1));
    }

    /// Multiplies every colour.
    pub fn set_tint(&mut self, tint: Color) {
        if tint.0.is_finite() {
            self.tint = tint;
        }
    }

    /// Makes the clock run faster or slower.
    pub fn set_speed(&mut self, speed: f64) {
        if speed.is_finite() {
            self.speed = speed.max(0.0);
        }
    }

    /// Uses this seed in place of the preset's.
    pub fn set_seed(&mut self, seed: u32) {
        (self.key, self.has_own_seed) = (derive(0, seed), true);
        self.ending = Ending::Unknown;
    }

    /// With `false`, layers that follow a path ride the anchor instead, for as long as the game likes. A preset that
    /// shows itself off on a path then serves as a blade or a cursor trail.
    pub fn set_follows_paths(&mut self, follows_paths: bool) {
        self.follows_paths = follows_paths;
        self.ending = Ending::Unknown;
    }
}
