//! Keeps an imported emitter's live count at or below its `max`.
//!
//! Spawns here never depend on deaths, so with random lives a pool that is full on average is overfull half the time.
//! A large pool gets slightly fewer spawns. A small one gets a script of bursts whose lives are chosen in advance.

use super::script::Script;
use crate::formats::import::population::{Simulation, sample_spawns};
use crate::particles::Particles;

/// The count stays this many standard deviations below `max`, unless it cannot reach `max` at all.
const SIGMA_COUNT: f64 = 5.0;
/// A script is hard to edit, so a rate is preferred while its error is within this fraction of the peak count.
const ACCEPTABLE_ERROR: f64 = 0.1;
/// The greatest fraction of the spawns that may be dropped to stay below `max`.
const MAX_REDUCTION: f64 = 0.15;

/// Rewrites the emission of `particles` if it could exceed `cap`, and returns a note if anything else had to change.
pub fn enforce_cap(simulation: &mut Simulation, particles: &mut Particles, cap: f64) -> Option<&'static str> {
    let factor = (cap / get_peak_bound(simulation, particles)).min(1.0);
    // libGDX cannot state such a burst, so the effect could not be written back.
    let has_late_burst = particles.bursts.iter().any(|burst| burst.rounds == 0 && burst.at > burst.every + 0.001);
    if factor > 1.0 - 1e-6 && !has_late_burst {
        return None;
    }
    particles.rate *= factor;
    particles.bursts.iter_mut().for_each(|burst| burst.count = (f64::from(burst.count) * factor) as u32);
    particles.bursts.retain(|burst| burst.count > 0);
    let spawns = sample_spawns(particles, &simulation.clock);
    let scaled_error = simulation.measure_error(&simulation.clock.run(|step, _| spawns[step]).1);
    let script = Script::new(simulation, cap as u32);
    let script_error = simulation.measure_error(&script.live_counts);
    let prefers_script = match has_late_burst {
        true => script_error <= scaled_error.max(ACCEPTABLE_ERROR),
        false => factor < 1.0 - MAX_REDUCTION || scaled_error > script_error.max(ACCEPTABLE_ERROR),
    };
    simulation.error = Some(if prefers_script { script_error } else { scaled_error });
    if !prefers_script {
        return None;
    }
    let had_shape_curve = particles.shape_curve.is_some();
    script.write(particles);
    (had_shape_curve && particles.shape_curve.is_none())
        .then_some("its shape is always at its largest, where in libGDX it changes over the cycle")
}

/// The most particles that the rate of `particles` can keep alive.
pub fn get_steady_bound(particles: &Particles) -> f64 {
    let [life_factor, rate_factor] = [&particles.life_curve, &particles.rate_curve]
        .map(|curve| curve.as_ref().map_or(1.0, |curve| f64::from(curve.ramp().highest.max(0.0))));
    (particles.rate * rate_factor * f64::from(particles.life.max()) * life_factor * (1.0 - 1e-6)).ceil()
}

/// An upper bound on the live count of `particles`, certain or at `SIGMA_COUNT` standard deviations.
fn get_peak_bound(simulation: &Simulation, particles: &Particles) -> f64 {
    let clock = &simulation.clock;
    let spawns = sample_spawns(particles, clock);
    let total = if simulation.is_endless { f64::MAX } else { (spawns.iter().sum::<f64>() - 1e-3).ceil() };

    // A rate spawns up to a step later than the step's start, and rounds its count up.
    let rate_margin = f64::from(particles.rate > 0.0);
    let run_with = |select: &dyn Fn([f64; 2]) -> [f64; 2]| {
        let to_steps = |life: f64| (life / clock.step + rate_margin - 1e-3).ceil().clamp(1.0, 1e9) as usize;
        let lives = clock.life_seconds.iter().map(|&range| select(range).map(to_steps).into()).collect::<Vec<_>>();
        clock.run_with_lives(&lives, |step, _| spawns[step]).1
    };
    let (lows, means, highs) =
        (run_with(&|[min, _]| [min, min]), run_with(&|range| range), run_with(&|[_, max]| [max, max]));
    let bounds = lows.into_iter().zip(means).zip(highs).map(|((low, mean), high)| {
        // Each of the `high - low` uncertain particles is an independent trial.
        let variance = ((mean - low) * (high - mean) / (high - low).max(1e-9)).max(0.0);
        high.min(mean + SIGMA_COUNT * variance.sqrt()) + rate_margin
    });
    bounds.fold(1e-9, f64::max).min(total).min(if particles.bursts.is_empty() {
        get_steady_bound(particles)
    } else {
        f64::MAX
    })
}
