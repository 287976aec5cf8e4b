//! Finds the count, life and duration that give an emitter's live count over time.
//!
//! These engines have no rate and no bursts. They give birth at count / life a second while there is room, and a life
//! that is drawn at or below zero never shows. So a base life near zero fills the pool at once, as a burst does.
//! Creator and Egret can also be given a rate of their own, and the count is then only a cap.

use std::f64::consts::PI;

use super::Design;
use crate::base::track::Range;

pub const FRAME: f64 = 1.0 / 60.0;
pub const MAX_FRAMES: usize = 36_000;
/// The fraction of the peak live count that a pool may be off by.
const GOOD_ENOUGH: f64 = 0.12;

/// An engine emits for whole frames, which matters to the count of an emitter that is briefer than this.
pub const BRIEF_SECONDS: f64 = 0.25;
/// The relative error in the rate from which a rate of the emitter's own replaces a rounded count.
const MAX_ROUNDING_ERROR: f64 = 0.1;
/// The fraction of spawns that a pool may lose without compensation. The importer assumes the same loss.
const MIN_LOSS: f64 = 0.06;
/// The least rate of a burst, in particles per second.
const MIN_BURST_RATE: f64 = 100_000.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Engine {
    Creator,
    Cocos2dX,
    Egret,
}

#[derive(Clone, Copy)]
pub struct Pool {
    pub count: f64,
    /// It may reach below zero.
    pub life: Range,
    /// How long it emits. `None` is for ever.
    pub seconds: Option<f64>,
    /// Particles per second, in place of count / life.
    pub rate: Option<f64>,
}

impl Design<'_> {
    pub(super) fn pool(&mut self, engine: Engine) -> Pool {
        let (emitter, particles) = (&self.emitter, self.particles());
        let (life, rate) = (Range(particles.life.min(), particles.life.max()), particles.rate);
        // The engines' own first birth may come as late as one interval in.
        let start = emitter.layer.start;
        let is_late = start > FRAME + if rate > 0.0 && particles.bursts.is_empty() { rate.recip() } else { 0.0 };
        let last_burst = particles.bursts.iter().filter_map(|burst| emitter.rounds(burst).take(MAX_FRAMES).last());
        let last_birth = if rate > 0.0 { emitter.length } else { Some(last_burst.fold(0.0, f64::max) + FRAME) };
        let end = last_birth.map(|last| last + if is_late { 0.0 } else { start });
        let is_endless = emitter.period.is_some()
            || (emitter.length.is_none() && particles.bursts.iter().any(|burst| burst.rounds == 0));
        let seconds = end.filter(|_| !is_endless);
        let is_plain = particles.bursts.is_empty() && particles.rate_curve.is_none() && life.mean() > 0.0;
        let is_unbroken = emitter.period.is_none_or(|period| emitter.length >= Some(period - FRAME));
        let (pool, error) = match seconds.and_then(|seconds| self.build_brief_pool(engine, life, seconds)) {
            Some(pool) => (pool, 0.0),
            None if is_plain && is_unbroken => build_steady_pool(engine, emitter.get_steady_rate(), life, seconds),
            None => self.fit(life, seconds, engine),
        };
        if is_late {
            self.fault("a late `start`");
        }
        if error > GOOD_ENOUGH {
            let what = match (is_unbroken, is_plain) {
                (false, _) => "the gaps of a `loop`",
                (true, true) => "a `rate` of so few particles in a `life`",
                (true, false) => "its `bursts` or `rate_curve`",
            };
            self.fault(format_args!("{what}: the nearest steady emitter is {:.0}% off", error * 100.0));
        }
        pool
    }

    /// The pool of an emitter that is one burst, or a constant rate that ends within `BRIEF_SECONDS`.
    fn build_brief_pool(&self, engine: Engine, life: Range, seconds: f64) -> Option<Pool> {
        let (emitter, particles) = (&self.emitter, self.particles());
        let is_burst = particles.rate == 0.0 && seconds <= 2.0 * FRAME;
        let is_brief_rate = particles.bursts.is_empty() && particles.rate_curve.is_none() && seconds < BRIEF_SECONDS;
        // A life that reaches 0 has a better form in Cocos2d-x, which `fit` finds.
        if !(is_burst || is_brief_rate) || life.1 <= 0.0 || (engine == Engine::Cocos2dX && life.0 <= 0.0) {
            return None;
        }
        let by_bursts = particles
            .bursts
            .iter()
            .map(|burst| emitter.rounds(burst).count() as f64 * f64::from(burst.count) * f64::from(burst.sites));
        let by_rate = (particles.rate * emitter.length.unwrap_or(0.0) - 1e-6).ceil();
        let count = ((by_rate + by_bursts.sum::<f64>()) * get_surviving_fraction(life)).round();
        let life = Range(life.0.max(0.0), life.1);
        // Half a particle more keeps the last one from depending on rounding.
        let rate_over = |seconds: f64| (count + 0.5) / seconds;
        Some(match engine {
            Engine::Cocos2dX => {
                let seconds = round_up(seconds, 2.0 * FRAME);
                Pool {
                    count: (rate_over(seconds) * f64::from(life.mean())).round(),
                    life,
                    seconds: Some(seconds),
                    rate: None,
                }
            }
            // This rate fills the pool in a frame of 1 ms.
            _ if is_burst => Pool { count, life, seconds: Some(0.001), rate: Some(MIN_BURST_RATE.max(count * 2000.0)) },
            _ => {
                let seconds = round_up(seconds, FRAME);
                Pool { count, life, seconds: Some(seconds), rate: Some(rate_over(seconds)) }
            }
        })
    }
}

/// The pool for a constant `rate`, and the relative error of its live count.
fn build_steady_pool(engine: Engine, rate: f64, life: Range, seconds: Option<f64>) -> (Pool, f64) {
    let exact_count = rate * f64::from(life.mean());
    let fills_up = seconds.is_none_or(|seconds| seconds > life.mean().into());
    let get_error = |count: f64| {
        // A full pool loses one spawn in each life, and more if lives are random. Only a small one loses many.
        let loss = Some((0.6 * estimate_random_loss(life, count)).hypot((count + 1.0).recip()))
            .filter(|&loss| fills_up && loss > MIN_LOSS);
        (count * (1.0 - loss.unwrap_or(0.0)) - exact_count).abs() / exact_count.max(1e-9)
    };
    let min_count = exact_count.round().max(f64::from(rate > 0.0));
    let candidates = [0.0, 1.0, 2.0].map(|extra| (min_count + extra, get_error(min_count + extra)));
    let (count, error) = candidates.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    if error <= MAX_ROUNDING_ERROR || engine == Engine::Cocos2dX {
        return (Pool { count, life, seconds, rate: None }, error);
    }
    (Pool { count: (rate * f64::from(life.1)).ceil() + 1.0, life, seconds, rate: Some(rate) }, 0.0)
}

/// The fraction of its spawns that a pool of `count` loses once it is full, because random lives end unevenly.
pub fn estimate_random_loss(life: Range, count: f64) -> f64 {
    (f64::from((life.1 - life.0) / life.mean()) / (3.0 * PI * count.max(1.0))).sqrt()
}

/// The least whole number of frames, each `frame` seconds long, that covers `seconds`.
pub fn round_up(seconds: f64, frame: f64) -> f64 {
    (seconds / frame - 1e-3).ceil().max(1.0) * frame
}

/// The share of births whose life is above zero.
pub fn get_surviving_fraction(life: Range) -> f64 {
    if life.0 >= 0.0 { 1.0 } else { f64::from(life.1.max(0.0) / (life.1 - life.0).max(1e-9)) }
}
