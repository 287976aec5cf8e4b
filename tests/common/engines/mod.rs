//! Models of the engines that play particle files, written from their rules and independent of the importers.
//!
//! A model reads a file itself and steps it at a given frame rate. Frame `index` is on screen at `(index + 1) / fps`.

pub mod cocos_renderer;
pub mod designer;
pub mod gdx;

use glam::DVec2;
use streakline::{Effect, Player};

use crate::support::Dice;

pub const FRAME_RATES: [f64; 2] = [30.0, 60.0];
/// How long a comparison follows an effect, in seconds.
const HORIZON_SECONDS: f64 = 9.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Frame {
    /// Particles that are drawn.
    pub visible_count: usize,
    /// Particles that are not drawn because their life ended during this frame.
    pub expired_count: usize,
    /// The frames that libGDX has spent on restarting a cycle. Each delays all that follows.
    pub restart_count: usize,
}

/// A particle on screen, with y down.
#[derive(Clone, Copy, Debug)]
pub struct Particle {
    pub position: DVec2,
    pub size: f64,
    pub color: [f64; 4],
}

pub trait Model {
    fn run_frames(&self, fps: f64, frame_count: usize, rng: &mut Dice) -> Vec<Frame>;

    /// The particles that are drawn in the frame nearest to `time`.
    fn list_particles(&self, fps: f64, time: f64, rng: &mut Dice) -> Vec<Particle>;

    fn count_particles(&self, fps: f64, time: f64) -> usize {
        self.list_particles(fps, time, &mut Dice(1)).len()
    }
}

/// The frame rates at which an import can match its engine. An engine emits for whole frames, so the count of an emitter
/// that lasts under a quarter of a second depends on the frame rate by more than the tolerance. Imports follow 60 fps.
pub fn select_frame_rates(emitting_seconds: Option<f64>) -> &'static [f64] {
    if emitting_seconds.is_some_and(|seconds| seconds < 0.25) { &[60.0] } else { &FRAME_RATES }
}

/// The whole milliseconds that the frame at `index` adds to a clock which carries their fractions over.
fn get_frame_milliseconds(fps: f64, index: usize) -> f64 {
    let clock_at = |index: usize| (index as f64 * 1000.0 / fps + 1e-6).floor();
    clock_at(index + 1) - clock_at(index)
}

/// The worst difference between the live count of `effect` and of `model`, as a fraction of the model's peak count.
///
/// Both are means over seeds. One particle and one frame of error are allowed, as an engine cannot resolve less. A
/// libGDX restart takes a frame, which is longer below 60 fps, so the drift that follows from that is allowed too.
pub fn measure_count_error(effect: &Effect, model: &dyn Model, fps: f64) -> f64 {
    let frame_count = (HORIZON_SECONDS * fps) as usize;
    let run = |seed: usize| model.run_frames(fps, frame_count, &mut Dice(seed as u64 * 977 + 5));
    let first_peak = run(0).iter().map(|frame| frame.visible_count).max().unwrap_or(0);
    let runs: Vec<_> = (0..(20_000 / (first_peak + 1)).clamp(32, 128)).map(run).collect();
    let mean_of = |get_count: fn(&Frame) -> usize| {
        let mean_at = |index| runs.iter().map(|run| get_count(&run[index])).sum::<usize>() as f64 / runs.len() as f64;
        (0..frame_count).map(mean_at).collect::<Vec<_>>()
    };
    let (lows, highs) =
        (mean_of(|frame| frame.visible_count), mean_of(|frame| frame.visible_count + frame.expired_count));
    let (mut player, seed_count) = (Player::new(effect), if first_peak < 30 { 48 } else { 12 });
    let errors = (1..frame_count - 1).step_by(if fps > 30.0 { 7 } else { 4 }).map(|index| {
        let count_with = |seed| {
            player.set_seed(seed);
            // A spawn at the very end of a frame belongs to the next one.
            player.seek((index + 1) as f64 / fps - 1e-4);
            player.live_particles()
        };
        let count = (0..seed_count).map(count_with).sum::<usize>() as f64 / f64::from(seed_count);
        let drift = (runs[0][index].restart_count as f64 * (1.0 - fps / 60.0)).ceil() as usize;
        let near = index - 1..(index + 2 + drift).min(frame_count);
        let low = lows[near.clone()].iter().copied().fold(f64::MAX, f64::min);
        let high = highs[near].iter().copied().fold(0.0, f64::max);
        (low - count).max(count - high) - 1.0
    });
    errors.fold(0.0, f64::max) / lows.iter().copied().fold(1.0, f64::max)
}
