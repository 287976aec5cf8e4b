//! Searches for the pool whose live count is nearest to that of any mix of rates, curves and bursts.

use super::Design;
use super::pool::{Engine, FRAME, MAX_FRAMES, Pool, estimate_random_loss, get_surviving_fraction, round_up};
use crate::base::curve::Curve;
use crate::base::track::Range;

/// An endless emitter has settled after this many lives.
const SETTLING_LIVES: f64 = 6.0;
/// The first pool within this fraction of the peak live count is taken.
const AS_GOOD_AS_EXACT: f64 = 0.02;
/// The error in particles that comes of rounding the count alone.
const COUNT_TOLERANCE: f64 = 0.5;

impl Design<'_> {
    /// The nearest pool, and how far off it is at worst, at 30 or 60 fps.
    pub(super) fn fit(&self, life: Range, seconds: Option<f64>, engine: Engine) -> (Pool, f64) {
        let longest = f64::from(life.1.max(0.0));
        let rhythms = self.particles().bursts.iter().map(|burst| burst.at + burst.every).chain(self.emitter.period);
        let span = seconds.unwrap_or_else(|| rhythms.fold(longest * SETTLING_LIVES, f64::max) * 2.0) + longest;
        let frames = ((span / FRAME) as usize).clamp(2, MAX_FRAMES);
        let births = self.births(frames);
        let expected = live_counts(frames, FRAME, life, |frame, _| births[frame] * get_surviving_fraction(life));
        let peak = expected.iter().copied().fold(1e-9, f64::max);

        let shares = std::iter::once(0.0).chain((1..=40).map(|step| 0.5 * 0.85f32.powi(step)));
        let lower_bases = shares.filter(|_| life.0 <= 0.0).map(|share| Range(life.1 * (2.0 * share - 1.0), life.1));
        let last_birth = births.iter().rposition(|&born| born > 0.0).map(|frame| (frame + 1) as f64 * FRAME);
        let lengths = [seconds, last_birth.filter(|_| seconds.is_some()).or(seconds)];
        let at_30_fps = lengths.map(|seconds| seconds.map(|seconds| round_up(seconds, 2.0 * FRAME)));
        let mut lengths = [lengths, at_30_fps].concat();
        lengths.dedup();
        let lives = std::iter::once(life).chain(lower_bases);
        let judged =
            lives.flat_map(|life| lengths.iter().map(move |&seconds| (life, seconds))).map(|(life, seconds)| {
                // All of a pool's counts grow with its size, so that of size one is enough to find it.
                let unit_pool = Pool { count: 1.0, life, seconds, rate: None };
                let units = [1, 2].map(|stride| (stride, unit_pool.simulate(engine, frames, stride)));
                let dot = |other: &[f64]| units[0].1.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
                let count = (dot(&expected) / dot(&units[0].1).max(1e-12)).round();
                // Cocos spawns at the end of each interval, which on average is half a particle behind.
                let lag = if engine == Engine::Egret { 0.0 } else { 0.5 };
                let lag = lag
                    + if seconds.is_none() && life.0 > 0.0 { count * estimate_random_loss(life, count) } else { 0.0 };
                let errors = units.iter().flat_map(|(stride, unit)| {
                    // The engine may be a frame early or late.
                    unit.array_windows::<3>().zip(expected.iter().skip(2 * stride - 1).step_by(*stride)).map(
                        |(near, expected)| {
                            let (min, max) = (near[0].min(near[1]).min(near[2]), near[0].max(near[1]).max(near[2]));
                            (min * count - expected).max(expected - max * count + lag)
                        },
                    )
                });
                let worst = errors.fold(0.0, f64::max);
                let own_peak = units[0].1.iter().copied().fold(1e-9, f64::max) * count.max(1.0);
                (Pool { count, ..unit_pool }, (worst - COUNT_TOLERANCE).max(0.0) / peak.min(own_peak))
            });
        let rank = |judged: &(Pool, f64)| judged.1.max(AS_GOOD_AS_EXACT);
        judged.min_by(|a, b| rank(a).total_cmp(&rank(b))).expect("the emitter's own life is always tried")
    }

    /// The births that are expected in each frame.
    fn births(&self, frames: usize) -> Vec<f64> {
        let (emitter, particles) = (&self.emitter, self.particles());
        let round = emitter.period.map_or(frames, |period| (period / FRAME).round().max(1.0) as usize);
        let ramp = particles.rate_curve.as_ref().map(Curve::ramp);
        let by_rate = (0..round.min(frames)).map(|frame| (frame as f64 + 0.5) * FRAME).map(|time| {
            let factor = ramp.as_ref().map_or(1.0, |ramp| ramp.at((time / emitter.cycle).fract() as f32).max(0.0));
            if emitter.length.is_none_or(|length| time < length) {
                particles.rate * f64::from(factor) * FRAME
            } else {
                0.0
            }
        });
        // A rate starts with a spawn, in each round of a loop too, so its running total rounds up.
        let whole_counts = by_rate.scan(0.0, |total: &mut f64, count| {
            let before = (*total - 1e-3).ceil();
            *total += count;
            Some((*total - 1e-3).ceil() - before)
        });
        let mut births: Vec<_> = whole_counts.collect();
        for burst in &particles.bursts {
            for frame in emitter.rounds(burst).map(|time| (time / FRAME).round() as usize) {
                let Some(born) = births.get_mut(frame) else { break };
                *born += f64::from(burst.count) * f64::from(burst.sites);
            }
        }
        births.into_iter().cycle().take(frames).collect()
    }
}

impl Pool {
    /// The live counts over `frame_count` frames at 60 fps, in an engine that steps `stride` of them at a time.
    fn simulate(&self, engine: Engine, frame_count: usize, stride: usize) -> Vec<f64> {
        let (step, life) = (FRAME * stride as f64, self.life);
        let per_step = self.count * step / f64::from(life.mean()).max(1e-9) * get_surviving_fraction(life);
        // In Cocos, a particle whose life is not above 0 still occupies the pool for a frame.
        let fill = if engine == Engine::Egret { 1.0 } else { get_surviving_fraction(life) };
        let emitting = self.seconds.map_or(frame_count, |seconds| (seconds / FRAME).round().max(1.0) as usize);
        live_counts(frame_count / stride, step, life, |index, live| {
            if index * stride < emitting { per_step.min((self.count - live) * fill) } else { 0.0 }
        })
    }
}

/// The live count after each frame. `births` gives those that show, from the frame and the live count.
fn live_counts(frames: usize, step: f64, life: Range, births: impl Fn(usize, f64) -> f64) -> Vec<f64> {
    let [min_steps, max_steps] = [life.0, life.1].map(|life| (f64::from(life) / step).round().max(1.0) as usize);
    let (mut born_by, mut live, mut counts) = (vec![0.0], 0.0, Vec::with_capacity(frames));
    for frame in 0..frames {
        // Each frame's births die evenly over the frames from `min_steps` to `max_steps` after it.
        let dying = born_by[(frame + 1).saturating_sub(min_steps)] - born_by[frame.saturating_sub(max_steps)];
        live -= dying / (max_steps - min_steps + 1) as f64;
        let born = births(frame, live).max(0.0);
        born_by.push(born_by[frame] + born);
        live += born;
        counts.push(live);
    }
    counts
}
