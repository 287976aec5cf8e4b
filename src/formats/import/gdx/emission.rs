//! When a libGDX emitter spawns: its cycle, rate, life, and minimum and maximum counts.

use glam::Vec2;

use super::scaled::{Scaled, evaluate_keys};
use super::{Conversion, capacity};
use crate::base::curve::Curve;
use crate::base::error::Result;
use crate::base::track::Range;
use crate::formats::import::population::{Clock, FRAME, Pool, Request};
use crate::particles::Burst;

/// In a cycle shorter than this many seconds, a part of a frame matters to the count.
const BRIEF_SECONDS: f64 = 0.25;
/// A continuous emitter with no curves and a cycle longer than this is steady: its repeated Delay is negligible.
const STEADY_SECONDS: f64 = 3600.0;
/// A particle with this life in ms is removed in the update that spawns it.
const INVISIBLE_LIFE: f32 = 1.0;
/// The value of the Duration's timer after `start`.
const INITIAL_TIMER_SECONDS: f64 = -0.001;
/// The counter's total may differ from the integral of the rate by this many particles, by rounding alone.
const MAX_SURPLUS: f64 = 1.5;

/// An emitter's cycle at 60 fps, in seconds. It starts after the first Delay.
#[derive(Clone, Copy)]
struct Timing {
    /// The time that the curves span.
    duration: f64,
    /// The time that it emits for. A continuous emitter also emits in the frame in which it restarts.
    emitting: f64,
    /// `emitting`, and the Delay of the next cycle.
    cycle: f64,
}

/// What decides how many particles a frame requests.
struct Source {
    timing: Timing,
    rate: Scaled,
    min_count: f64,
    /// Intervals of the Duration, as fractions, whose particles are never drawn.
    gaps: Vec<(f32, f32)>,
}

impl Timing {
    fn new(delay: f64, duration: f64, continuous: bool) -> Self {
        let round_up = |seconds: f64| (seconds / FRAME - 0.05).ceil().max(0.0) * FRAME;
        if !continuous {
            let emitting = if duration < BRIEF_SECONDS { round_up(duration) } else { duration };
            return Self { duration: emitting, emitting, cycle: emitting.max(0.001) };
        }
        // The Duration's timer carries its remainder into the next cycle, and the Delay's does not.
        let frame_count = duration / FRAME;
        let duration = if (frame_count - frame_count.round()).abs() < 0.05 { round_up(duration) } else { duration };
        Self { duration, emitting: duration + FRAME, cycle: duration + FRAME + round_up(delay) }
    }

    fn has_delay(&self) -> bool {
        self.cycle > self.emitting + FRAME / 2.0
    }

    /// The fraction of the Duration that the step at `index` of `step_count` reads its curves at. `None` is the Delay.
    fn get_progress(&self, index: usize, step_count: usize) -> Option<f32> {
        let step = self.cycle / step_count as f64;
        let time = (index as f64 + 0.5) * step;
        if time >= self.emitting {
            None
        } else if time >= self.duration && self.duration >= FRAME && self.has_delay() {
            // The frame that restarts the cycle reads the start of the curves, and comes before the Delay.
            Some((FRAME / 2.0 / self.duration) as f32)
        } else if time + step >= self.duration && self.duration > BRIEF_SECONDS {
            Some(1.0)
        } else {
            Some((time / self.duration).min(1.0) as f32)
        }
    }
}

impl Source {
    fn is_visible_at(&self, progress: f32) -> bool {
        find_gap(&self.gaps, progress).is_none()
    }

    /// Steps the engine's counter of elapsed time, which only a rate above 0 drains.
    fn list_requests(&self, clock: &Clock) -> Vec<Request> {
        let (Timing { duration, emitting, .. }, mut timer) = (self.timing, INITIAL_TIMER_SECONDS);
        // A brief continuous cycle has few frames, and what they read depends on the timer's remainder.
        let follows_timer =
            emitting > duration && (FRAME..BRIEF_SECONDS).contains(&duration) && !self.timing.has_delay();
        let (step_count, mut elapsed, mut surplus) = (clock.lives.len(), 0.0, 0.0f64);
        let request_at = |index: usize| {
            let Some(progress) = self.timing.get_progress(index % step_count, step_count) else {
                return Request::default();
            };
            timer += if timer < duration { FRAME } else { -duration };
            let progress = if follows_timer { (timer / duration) as f32 } else { progress };
            let rate = f64::from(self.rate.mean_at(progress).max(0.0));
            elapsed += clock.step;
            let (due, steady) = ((elapsed * rate).floor(), rate * clock.step);
            elapsed -= if due > 0.0 { due / rate } else { 0.0 };
            // The steady count is smoother, so it stands until the counter's total departs from it.
            surplus += due - steady;
            let excess = surplus - surplus.clamp(-MAX_SURPLUS, MAX_SURPLUS);
            let correction = if excess > MAX_SURPLUS { surplus } else { excess.max(-steady) };
            surplus -= correction;
            let count = steady + correction;
            if self.is_visible_at(progress) { Request { count, floor: self.min_count } } else { Request::default() }
        };
        (0..clock.count).map(request_at).collect()
    }
}

impl Conversion<'_, '_> {
    pub(super) fn convert_emission(&mut self) -> Result<()> {
        let (delays, durations) = (self.low("Delay")?, self.emitter.section("Duration")?.range("low")?);
        let [delay, duration] = [delays, durations].map(|range| f64::from(range.mean().max(0.0)) / 1000.0);
        let continuous = self.option("continuous")?;
        let (rate, mut life) = (self.required("Emission")?.truncate(), self.required("Life")?.truncate());
        let gaps = life.extract_gaps(INVISIBLE_LIFE);
        let is_steady = duration > STEADY_SECONDS && rate.keys.len() == 1 && gaps.is_empty();
        let timing = Timing::new(if is_steady { 0.0 } else { delay }, duration, continuous);
        let cycle = timing.cycle;
        let fraction = (timing.duration > 0.0).then_some((timing.duration / cycle) as f32);
        self.layer.start = delay;
        self.layer.duration = (!continuous).then_some(cycle);
        self.shape(fraction)?;
        self.convert_life(&life, fraction, &timing)?;

        let (rates, rate_curve) = rate.over_cycle(fraction);
        if !(delays.is_fixed() && durations.is_fixed() && rates.is_fixed()) {
            self.note("its delay, duration and rate are their means, where libGDX draws them for each cycle");
        }
        let to_cycle = |progress: f32| {
            if progress > 1.0 { (timing.emitting / cycle) as f32 } else { progress * fraction.unwrap_or(0.0) }
        };
        let mut rests: Vec<_> = gaps.iter().map(|gap| (to_cycle(gap.0), to_cycle(gap.1))).collect();
        rests.extend(timing.has_delay().then(|| (to_cycle(f32::MAX), 1.0)));
        let count = self.emitter.section("Count")?;
        let (min_count, cap) = (f64::from(count.number("min")?).trunc(), f64::from(count.number("max")?).trunc());
        let particles = &mut self.particles;
        particles.rate = if timing.emitting > 0.0 && cap > 0.0 { rates.mean().max(0.0).into() } else { 0.0 };
        particles.rate_curve = mask_curve(rate_curve, &rests);
        if particles.life_curve.is_some() || particles.rate_curve.is_some() || particles.shape_curve.is_some() {
            particles.cycle = Some(cycle);
        }
        if cap <= 0.0 {
            return Ok(());
        }
        let source = Source { timing, rate, min_count: min_count.min(cap), gaps };
        // One particle comes at once. A rate gives that spawn by itself.
        let opening = f64::from(source.is_visible_at(0.0));
        if particles.rate == 0.0 && opening > 0.0 {
            particles.bursts = vec![Burst { count: 1, ..Burst::default() }];
        }
        // A cycle this long is simulated in steps longer than a life, which only a limit on the count can justify.
        if cycle > STEADY_SECONDS && source.min_count <= 0.0 && capacity::get_steady_bound(particles) <= cap {
            return Ok(());
        }
        let pool = Pool { cap, fill: 1.0, opening };
        let mut simulation = pool.fit(particles, self.layer.duration, |clock| source.list_requests(clock));
        if let Some(note) = capacity::enforce_cap(&mut simulation, particles, cap) {
            self.note(note);
        }
        simulation.report(self.input, &self.layer.name);
        Ok(())
    }

    /// `fraction` is as for [`Scaled::over_cycle`].
    fn convert_life(&mut self, life: &Scaled, fraction: Option<f32>, timing: &Timing) -> Result<()> {
        let (life, life_curve) = life.over_cycle(fraction);
        let (head_start, head_start_curve) = self.optional("Life Offset")?.truncate().over_cycle(fraction);
        if head_start_curve.is_some() {
            self.note("its life offset is always at its greatest, where in libGDX it changes over the cycle");
        }
        if !life.is_fixed() && !self.emitter.section("Life")?.flag("independent")? {
            self.note("each particle draws its own life, where in libGDX those of one cycle share one");
        }
        // The spawns of a frame, such as the first burst, take their life from within it and not from its start.
        let shift = (timing.duration < BRIEF_SECONDS).then_some((FRAME / 2.0 / timing.cycle) as f32);
        let in_seconds = |range: Range| Range(range.0.round() / 1000.0, range.1.round() / 1000.0);
        self.particles.life = in_seconds(life);
        self.particles.life_curve = life_curve.map(|curve| shift.map_or(curve.clone(), |by| shift_curve(&curve, by)));
        self.particles.head_start = in_seconds(Range(head_start.0.max(0.0), head_start.1.max(0.0)));
        Ok(())
    }
}

fn shift_curve(curve: &Curve, earlier_by: f32) -> Curve {
    let later_keys = curve.keys.iter().filter(|key| key.x > earlier_by).map(|key| (key.x - earlier_by, key.y));
    Curve::polyline([(0.0, curve.ramp().at(earlier_by))].into_iter().chain(later_keys))
}

/// The one of the ordered, half-open `gaps` that contains `position`.
fn find_gap(gaps: &[(f32, f32)], position: f32) -> Option<&(f32, f32)> {
    gaps[..gaps.partition_point(|gap| gap.0 <= position)].last().filter(|gap| position < gap.1)
}

/// `curve`, or the value 1, with 0 in each of the ordered `gaps`.
fn mask_curve(curve: Option<Curve>, gaps: &[(f32, f32)]) -> Option<Curve> {
    if gaps.is_empty() {
        return curve;
    }
    let keys: Vec<_> = curve.map_or(vec![Vec2::Y], |curve| curve.keys).iter().map(|key| (key.x, key.y)).collect();
    let is_outside = |x: f32| find_gap(gaps, x).or(find_gap(gaps, x.next_down())).is_none();
    let value_at = |x: f32| if find_gap(gaps, x).is_some() { 0.0 } else { evaluate_keys(&keys, x) };
    let edges = gaps.iter().flat_map(|&(start, end)| {
        let before = (start > 0.0).then(|| (start, value_at(start.next_down())));
        before.into_iter().chain([(start, 0.0), (end, 0.0)]).chain((end < 1.0).then(|| (end, value_at(end))))
    });
    let mut masked: Vec<_> = keys.iter().copied().filter(|key| is_outside(key.0)).chain(edges).collect();
    masked.sort_by(|a, b| a.0.total_cmp(&b.0));
    Some(Curve::polyline(masked))
}
