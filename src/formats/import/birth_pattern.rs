//! Births step by step, written as a layer's rate, rate curve and bursts.

use super::population::FRAME;
use crate::base::curve::Curve;
use crate::particles::{Burst, Particles};

/// A start that is unlike the steady state goes at the head of a cycle this long.
const DAY: f64 = 86_400.0;
/// Each takes two of a curve's keys. It also bounds the bursts in each half of a script.
const MOST_STRETCHES: usize = 120;

/// The expected births in each step.
pub enum Pattern {
    /// `steps` again and again, and `opening` more at the very start.
    Cycle { opening: f64, steps: Vec<f64> },
    /// `steps` once, and then `tail` in every step.
    ThenSteady { steps: Vec<f64>, tail: f64 },
    /// `lead` once, and then `steps` again and again: all whole numbers, for bursts.
    Script { lead: Vec<f64>, steps: Vec<f64> },
}

/// The patterns that a rate curve can hold.
struct Rates<'a> {
    opening: f64,
    steps: &'a [f64],
    tail: Option<f64>,
}

impl Pattern {
    pub fn script(lead: &[f64], steps: &[f64]) -> Self {
        let gathered = |births: &[f64]| {
            let min_count = (births.iter().sum::<f64>() / MOST_STRETCHES as f64).ceil().max(1.0);
            let whole = births.iter().scan(0.0, |due: &mut f64, born| {
                *due += born;
                let count = if *due >= min_count - 0.5 { due.round() } else { 0.0 };
                *due -= count;
                Some(count)
            });
            whole.collect()
        };
        Self::Script { lead: gathered(lead), steps: gathered(steps) }
    }

    pub fn at(&self, step: usize) -> f64 {
        match self {
            Self::Cycle { opening, steps } => steps[step % steps.len()] + if step == 0 { *opening } else { 0.0 },
            Self::ThenSteady { steps, tail } => steps.get(step).copied().unwrap_or(*tail),
            Self::Script { lead, steps } => {
                *lead.get(step).unwrap_or_else(|| &steps[(step - lead.len()) % steps.len()])
            }
        }
    }

    /// Each step lasts `step` seconds. The running total of births may be off by `slack`, for a simpler curve.
    pub fn write(&self, particles: &mut Particles, step: f64, is_endless: bool, slack: f64) {
        let rates = match self {
            Self::Cycle { opening, steps } => Rates { opening: *opening, steps, tail: None },
            Self::ThenSteady { steps, tail } => Rates { opening: 0.0, steps, tail: Some(*tail) },
            Self::Script { lead, steps } => {
                let bursts =
                    lead.iter().chain(steps).enumerate().filter(|(_, count)| **count > 0.0).map(|(index, &count)| {
                        let burst = once(count, index as f64 * step);
                        if index < lead.len() {
                            burst
                        } else {
                            Burst { rounds: 0, every: steps.len() as f64 * step, ..burst }
                        }
                    });
                (particles.rate, particles.rate_curve, particles.bursts) = (0.0, None, bursts.collect());
                return;
            }
        };
        rates.write(particles, step, is_endless, slack);
    }
}

fn once(count: f64, at: f64) -> Burst {
    Burst { count: count.round() as u32, at, ..Burst::default() }
}

impl Rates<'_> {
    fn write(&self, particles: &mut Particles, step: f64, is_endless: bool, slack: f64) {
        let span = self.steps.len() as f64 * step;
        let cycle = if self.tail.is_some() { DAY.max(span * 2.0) } else { span };
        let mut bursts = vec![once(self.opening, 0.0)];
        // When each rate starts. Going backwards, a spike becomes a burst on top of the rate that follows it.
        let mut rates = Vec::from_iter(self.tail.map(|births| (span, births / step)));
        let is_steady = is_endless && self.steps.len() == 1;
        for ends in stretches(self.steps, slack).windows(2).rev() {
            let (start, births) = (ends[0] as f64 * step, self.steps[ends[0]..ends[1]].iter().sum::<f64>());
            let (mut rate, later) = (births / (ends[1] - ends[0]) as f64 / step, rates.last().map_or(0.0, |at| at.1));
            if ends[1] - ends[0] == 1 && !is_steady && births >= (later * step * 2.0).max(0.5) {
                let burst = once(births - later * step, start);
                let repeats = is_endless && self.tail.is_none();
                bursts.push(if repeats { Burst { rounds: 0, every: cycle, ..burst } } else { burst });
                rate = later;
            }
            rates.pop_if(|at| at.1 == rate);
            rates.push((start, rate));
        }
        rates.reverse();
        bursts.retain(|burst| burst.count > 0);
        bursts.sort_by(|a, b| a.at.total_cmp(&b.at));
        let peak = rates.iter().map(|at| at.1).fold(0.0, f64::max);
        let ends = rates.iter().skip(1).map(|at| at.0).chain([cycle]);
        let keys = rates.iter().zip(ends).flat_map(|(&(start, rate), end)| {
            [start, end].map(|time| ((time / cycle).min(1.0) as f32, (rate / peak) as f32))
        });
        // What is left of a burst by rounding is not a rate.
        let has_rate = peak * cycle > 0.05 || (is_endless && bursts.is_empty() && peak > 0.0) || is_steady;
        particles.rate = if has_rate { peak } else { 0.0 };
        particles.rate_curve = (has_rate && rates.len() > 1).then(|| Curve::polyline(keys));
        if let Some(own) = particles.cycle.filter(|_| self.tail.is_some()) {
            for curve in [&mut particles.life_curve, &mut particles.shape_curve].into_iter().flatten() {
                *curve = tiled(curve, (span / own.max(FRAME)).round() as usize, own.max(FRAME) / cycle);
            }
            particles.cycle = Some(cycle);
        }
        particles.cycle = particles.rate_curve.as_ref().map(|_| cycle).or(particles.cycle);
        particles.bursts = bursts;
    }
}

/// `curve` so many times over, each taking `share` of the whole, and then its mean.
fn tiled(curve: &Curve, times: usize, share: f64) -> Curve {
    let ramp = curve.ramp();
    let mean = (0..100).map(|step| ramp.at((step as f32 + 0.5) / 100.0)).sum::<f32>() / 100.0;
    let place = |time: usize, within: f32| ((time as f64 + f64::from(within)) * share) as f32;
    let once = || [(0.0, ramp.at(0.0))].into_iter().chain(curve.keys.iter().map(|key| (key.x, key.y)));
    let keys =
        (0..times).flat_map(|time| once().chain([(1.0, ramp.at(1.0))]).map(move |key| (place(time, key.0), key.1)));
    Curve::polyline(keys.chain([(place(times, 0.0), mean)]))
}

/// Cuts the steps into stretches whose births, spread evenly, stay within `slack` of the true running total.
fn stretches(births: &[f64], slack: f64) -> Vec<usize> {
    let mut totals = vec![0.0];
    births.iter().for_each(|born| totals.push(totals[totals.len() - 1] + born));
    select_vertices(births.len(), MOST_STRETCHES + 1, slack, |[start, index, end]| {
        let slope = (totals[end] - totals[start]) / (end - start) as f64;
        (totals[index] - totals[start] - slope * (index - start) as f64).abs()
    })
}

/// Simplifies a polyline to at most `max_count` of the indices `0..=last_index`, adding the worst vertex until none
/// deviates by more than `tolerance`. `get_deviation` takes a segment's start, a vertex within it, and its end.
pub fn select_vertices(
    last_index: usize,
    max_count: usize,
    tolerance: f64,
    get_deviation: impl Fn([usize; 3]) -> f64,
) -> Vec<usize> {
    let mut selected = vec![0, last_index];
    while selected.len() < max_count {
        let candidates =
            selected.array_windows().flat_map(|&[start, end]| (start + 1..end).map(move |at| [start, at, end]));
        let worst = candidates.map(|indices| (get_deviation(indices), indices[1])).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, index)) = worst.filter(|worst| worst.0 > tolerance) else { break };
        selected.insert(selected.partition_point(|&other| other < index), index);
    }
    selected
}
