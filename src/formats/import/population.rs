//! Turns an engine's cap and floor on live particles into rates and bursts that give the same count over time.
//!
//! Births here never depend on deaths. So the engine is stepped once on expected values, and its births are kept.

use super::Input;
use super::birth_pattern::Pattern;
use crate::base::curve::Curve;
use crate::base::limits::CURVE_KEYS;
use crate::particles::Particles;

/// The frame that engines are assumed to step by.
pub const FRAME: f64 = 1.0 / 60.0;
const MOST_STEPS_A_CYCLE: f64 = 20_000.0;
const MOST_STEPS: usize = 120_000;
/// An endless emitter has settled after this many lives.
const SETTLING_LIVES: f64 = 8.0;
/// Shares of the greatest live count: what a simpler pattern may be off by, and what its straightening may add.
const GOOD_ENOUGH: f64 = 0.08;
const STRAIGHTENING: f64 = 0.02;
/// The shares of what a pattern lacks at the very start that are tried as one burst.
const OPENINGS: [f64; 3] = [1.0, 0.75, 0.5];
/// The numbers of rounds after which the births are tried as settled.
const LEADS: [usize; 4] = [1, 2, 4, 8];

/// How an engine limits its live particles.
pub struct Pool {
    pub cap: f64,
    /// The share of the free room that one frame can fill.
    pub fill: f64,
    /// Births at the very start, besides those by rate.
    pub opening: f64,
}

/// What an engine would spawn in one step, if it had no cap.
#[derive(Clone, Copy, Default)]
pub struct Request {
    pub count: f64,
    /// The live count is raised to this.
    pub floor: f64,
}

/// The steps that an emitter is followed in.
pub struct Clock {
    pub step: f64,
    pub count: usize,
    /// For each step of a cycle, the fewest and the most steps that a particle born in it lives.
    pub lives: Vec<(usize, usize)>,
    /// The same range in seconds, at the shortest head start.
    pub life_seconds: Vec<[f64; 2]>,
}

/// An engine's expected spawns and live count in each step.
pub struct Simulation {
    pub clock: Clock,
    pub is_endless: bool,
    pub spawns: Vec<f64>,
    pub live_counts: Vec<f64>,
    /// If the layer's emission was rewritten, its worst error as a fraction of the peak count.
    pub error: Option<f64>,
}

impl Pool {
    /// Rewrites the rate, its curve and the bursts of an emitter that runs for `duration`, if the cap ever binds.
    pub fn limit(&self, input: &Input, name: &str, particles: &mut Particles, duration: Option<f64>) {
        if particles.rate * f64::from(particles.life.mean()) > self.cap * 1.001 {
            let rate = particles.rate;
            let list_requests = |clock: &Clock| vec![Request { count: rate * clock.step, floor: 0.0 }; clock.count];
            self.fit(particles, duration, list_requests).report(input, name);
        }
    }

    /// Simulates the engine, and rewrites the emission of `particles` unless it already gives the engine's count.
    pub fn fit(
        &self,
        particles: &mut Particles,
        duration: Option<f64>,
        list_requests: impl FnOnce(&Clock) -> Vec<Request>,
    ) -> Simulation {
        let settling = f64::from(particles.life.max()) * SETTLING_LIVES;
        let duration = duration.filter(|&duration| particles.cycle.is_some() || duration < settling);
        let clock = Clock::new(particles, duration, settling);
        let requests = list_requests(&clock);
        let opening = |step: usize| if step == 0 { self.opening } else { 0.0 };
        let (spawns, live_counts) = clock.run(|step, live| {
            let Request { count, floor } = requests[step];
            (count + opening(step)).max(floor - live).min((self.cap - live) * self.fill).max(0.0)
        });
        let mut simulation = Simulation { clock, is_endless: duration.is_none(), spawns, live_counts, error: None };
        let Simulation { clock, spawns, live_counts, .. } = &simulation;
        let peak = simulation.get_peak();
        let error =
            |spawns: &dyn Fn(usize) -> f64| simulation.get_deviation(&clock.run(|step, _| spawns(step)).1) / peak;
        let (own, by_rate) = (sample_spawns(particles, clock), f64::from(particles.rate > 0.0));
        // A rate gives the opening spawn itself, by rounding its count up, so it is within one particle of that sum.
        if error(&|step| own[step] + opening(step) * by_rate)
            <= STRAIGHTENING.max(1.001 * self.opening * by_rate / peak)
        {
            return simulation;
        }
        let patterns = match duration {
            Some(_) => vec![Pattern::Cycle { opening: 0.0, steps: spawns.clone() }],
            None => endless_patterns(spawns, live_counts, clock, particles),
        };
        // They come simplest first, and the first of equals wins.
        let judged = patterns.into_iter().map(|pattern| (error(&|step| pattern.at(step)).max(GOOD_ENOUGH), pattern));
        if let Some((error, pattern)) = judged.min_by(|a, b| a.0.total_cmp(&b.0)) {
            pattern.write(particles, clock.step, duration.is_none(), peak * STRAIGHTENING);
            simulation.error = Some(error);
        }
        simulation
    }
}

impl Simulation {
    fn get_peak(&self) -> f64 {
        self.live_counts.iter().copied().fold(1e-9, f64::max)
    }

    fn get_deviation(&self, live_counts: &[f64]) -> f64 {
        live_counts.iter().zip(&self.live_counts).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
    }

    /// The worst error of `live_counts` beyond one particle, as a fraction of the peak count.
    pub fn measure_error(&self, live_counts: &[f64]) -> f64 {
        (self.get_deviation(live_counts) - 1.0).max(0.0) / self.get_peak()
    }

    /// Adds a note if the emission of the layer `name` was rewritten.
    pub fn report(&self, input: &Input, name: &str) {
        let Some(error) = self.error else { return };
        let off = match error > GOOD_ENOUGH {
            true => format!(", though at times they are {:.0}% off", error * 100.0),
            false => String::new(),
        };
        input.note(format!("{name:?}: limits on the live count became rates and bursts that follow it{off}"));
    }
}

/// The spawns of `particles` in each step of `clock`, by rate and by burst.
pub fn sample_spawns(particles: &Particles, clock: &Clock) -> Vec<f64> {
    let (ramp, cycle) = (particles.rate_curve.as_ref().map(Curve::ramp), particles.cycle.unwrap_or(1.0));
    let factor_at = |step: usize| {
        let phase = ((step as f64 + 0.5) * clock.step / cycle).fract() as f32;
        ramp.as_ref().map_or(1.0, |ramp| ramp.at(phase).max(0.0).into())
    };
    let mut spawns: Vec<f64> = (0..clock.count).map(|step| factor_at(step) * particles.rate * clock.step).collect();
    for burst in &particles.bursts {
        let rounds = 0..if burst.rounds == 0 { u32::MAX } else { burst.rounds };
        let steps = rounds.map(|round| ((burst.at + burst.every * f64::from(round)) / clock.step).round() as usize);
        steps.take_while(|&step| step < clock.count).for_each(|step| spawns[step] += f64::from(burst.count));
    }
    spawns
}

impl Clock {
    fn new(particles: &Particles, duration: Option<f64>, settling: f64) -> Self {
        let cycle = duration.or(particles.cycle).unwrap_or(FRAME).max(FRAME);
        let steps = (cycle / FRAME).round().min(MOST_STEPS_A_CYCLE) as usize;
        let step = cycle / steps as f64;
        let cycles = ((settling / cycle) as usize).saturating_add(4).min(MOST_STEPS / steps);
        let ramp = particles.life_curve.as_ref().map(Curve::ramp);
        let get_lives = |index: usize, head_start: f32| {
            let factor = ramp.as_ref().map_or(1.0, |ramp| ramp.at(index as f32 / steps as f32));
            [particles.life.min(), particles.life.max()].map(|life| f64::from(life * factor - head_start))
        };
        let lives = (0..steps).map(|index| {
            let [min_steps, max_steps] =
                get_lives(index, particles.head_start.mean()).map(|life| (life / step).round());
            (min_steps.clamp(1.0, 1e9) as usize, max_steps.clamp(min_steps.clamp(1.0, 1e9), 2e9) as usize)
        });
        let life_seconds = (0..steps).map(|index| get_lives(index, particles.head_start.min())).collect();
        Self { step, count: steps * if duration.is_some() { 1 } else { cycles }, lives: lives.collect(), life_seconds }
    }

    /// The births in each step, which `births` gives from the step and the live count, and the count after it.
    pub fn run(&self, births: impl Fn(usize, f64) -> f64) -> (Vec<f64>, Vec<f64>) {
        self.run_with_lives(&self.lives, births)
    }

    /// As `run`, with `lives` in place of the clock's own.
    pub fn run_with_lives(&self, lives: &[(usize, usize)], births: impl Fn(usize, f64) -> f64) -> (Vec<f64>, Vec<f64>) {
        let mut changes_in_dying = vec![0.0; self.count + 1];
        let (mut dying, mut live) = (0.0, 0.0f64);
        let steps = (0..self.count).map(|step| {
            dying += changes_in_dying[step];
            live = (live - dying).max(0.0);
            let (born, (min_steps, max_steps)) = (births(step, live), lives[step % lives.len()]);
            let each_step = born / (max_steps - min_steps + 1) as f64;
            changes_in_dying[(step + min_steps).min(self.count)] += each_step;
            changes_in_dying[(step + max_steps + 1).min(self.count)] -= each_step;
            live += born;
            (born, live)
        });
        steps.unzip()
    }
}

/// A steady rate, births that repeat with the cycle or a life apart, the whole start with a steady rate after, and last
/// scripts of bursts.
fn endless_patterns(births: &[f64], live: &[f64], clock: &Clock, particles: &Particles) -> Vec<Pattern> {
    let (cycle, curves) = (clock.lives.len(), [&particles.life_curve, &particles.shape_curve]);
    let life = clock.lives.iter().map(|lives| (lives.0 + lives.1) as f64 / 2.0).sum::<f64>() / cycle as f64;
    let mut periods = vec![1, cycle];
    periods.extend(curves.iter().all(|curve| curve.is_none()).then_some((life as usize).min(births.len())));
    let (mut patterns, mut scripts) = (Vec::new(), Vec::new());
    for period in periods {
        let rounds: Vec<_> = births.chunks_exact(period).collect();
        for lead in LEADS.into_iter().filter(|&lead| lead < rounds.len()) {
            scripts.push(Pattern::script(&births[..lead * period], rounds[lead]));
        }
        for chosen in [&rounds[rounds.len() / 2..], &rounds[..1], &rounds[..rounds.len().min(2)]] {
            let mean = |step: usize| chosen.iter().map(|round| round[step]).sum::<f64>() / chosen.len() as f64;
            let steps: Vec<f64> = (0..period).map(mean).collect();
            let lacking = (births[0] - steps[0]).max(0.0);
            patterns.extend(OPENINGS.map(|share| Pattern::Cycle { opening: lacking * share, steps: steps.clone() }));
        }
    }
    let cycles = (births.len() / cycle / 2).max(1);
    if curves.into_iter().flatten().all(|curve| ((curve.keys.len() + 2) * cycles) < CURVE_KEYS.max as usize) {
        let settled = &live[live.len() / 2..];
        let tail = settled.iter().sum::<f64>() / settled.len() as f64 / life;
        patterns.push(Pattern::ThenSteady { steps: births[..cycles * cycle].to_vec(), tail });
    }
    patterns.extend(scripts);
    patterns
}
