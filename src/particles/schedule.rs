//! When particles are born. Any span of time is listed directly, as runs of evenly spaced births.

use std::ops::Range;

use glam::{Vec2, vec2};

use super::Particles;
use super::run::{Gatherer, Run};
use crate::base::anchor::Anchor;
use crate::base::curve::{Curve, knots};
use crate::base::random::{derive, unit};
use crate::base::time::{Flicks, NEVER, flicks, seconds};

/// A rate curve is followed in at least this many cells of steady rate.
const RATE_CELLS: u32 = 128;
/// A speed that keeps changing is looked at no more often than this in a particle's life.
const MOST_MILEPOSTS: Flicks = 4096;
/// Births by distance keep up with an anchor that averages this many pixels a second; beyond it the oldest are dropped.
const FASTEST_ANCHOR: f64 = 20_000.0;

#[derive(Debug)]
pub struct Schedule {
    rate: f64,
    /// For a rate curve: times within the cycle, and the births before each.
    cells: Vec<(f64, f64)>,
    peak_rate: f64,
    pub cycle: f64,
    bursts: Vec<Salvo>,
    spacing: Option<f64>,
}

#[derive(Debug)]
struct Salvo {
    count: u32,
    sites: u32,
    area: Vec2,
    at: Flicks,
    at_seconds: f64,
    every: Flicks,
    /// `None` is for ever.
    rounds: Option<i64>,
    order_step: u32,
}

/// The stretch of a layer's own time to list, with both ends included.
#[derive(Clone, Copy)]
pub struct Span {
    pub from: Flicks,
    pub to: Flicks,
    /// The present, which may be later.
    pub now: Flicks,
    /// The layer is prewarmed, so bursts that go on for ever also always have.
    pub has_past: bool,
}

impl Schedule {
    /// `wraps` says that the shape's end meets its start, so evenly spaced births must not take both.
    pub fn new(particles: &Particles, cycle: f64, wraps: bool) -> Self {
        let salvos = particles.bursts.iter().map(|burst| Salvo {
            count: burst.count,
            sites: burst.sites,
            area: burst.area,
            at: flicks(burst.at),
            at_seconds: seconds(flicks(burst.at)),
            every: flicks(burst.every),
            rounds: (burst.rounds > 0).then_some(burst.rounds.into()),
            order_step: u32::MAX / burst.count.saturating_sub(u32::from(!wraps)).max(1),
        });
        let cells =
            particles.rate_curve.as_ref().map_or_else(Vec::new, |curve| rate_cells(curve, particles.rate, cycle));
        let peak = particles.rate_curve.as_ref().map_or(1.0, |curve| f64::from(curve.ramp().highest.max(0.0)));
        let emits = cells.last().is_none_or(|cell| cell.1 > 0.0);
        let rate = if emits { particles.rate } else { 0.0 };
        Self {
            rate,
            cells,
            peak_rate: rate * peak,
            cycle,
            bursts: salvos.collect(),
            spacing: particles.spacing.map(f64::from),
        }
    }

    /// The time of the last birth in a layer that is active for `length`, or a bound on it. It may be `NEVER`.
    pub fn last_birth(&self, length: Flicks) -> Flicks {
        if self.is_spaced() { length } else { self.last_timed_spawn(length) }
    }

    /// As [`last_birth`](Self::last_birth), for the rate and the bursts alone.
    pub fn last_timed_spawn(&self, length: Flicks) -> Flicks {
        if self.rate > 0.0 {
            return length;
        }
        let last = |salvo: &Salvo| match salvo.rounds {
            None if length >= NEVER => NEVER,
            rounds => {
                salvo.at + salvo.every * ((length - 1 - salvo.at) / salvo.every).min(rounds.map_or(NEVER, |n| n - 1))
            }
        };
        self.bursts.iter().filter(|salvo| salvo.count > 0 && salvo.at < length).map(last).max().unwrap_or(0)
    }

    /// Spawns per second by `rate`, averaged over its curve.
    #[cfg(feature = "files")]
    pub fn mean_rate(&self) -> f64 {
        self.cells.last().map_or(self.rate, |cell| cell.1 / self.cycle)
    }

    /// The most births in any stretch of `span` seconds.
    pub fn most_within(&self, span: f64) -> f64 {
        let by_cycles = self.cells.last().map_or(f64::MAX, |cell| cell.1 * (span / self.cycle).ceil());
        let in_bursts = self.bursts.iter().map(|salvo| {
            let rounds = (span / seconds(salvo.every)).ceil().clamp(1.0, salvo.rounds.map_or(f64::MAX, |n| n as f64));
            f64::from(salvo.count) * f64::from(salvo.sites) * rounds
        });
        (self.peak_rate * span).min(by_cycles).ceil() + in_bursts.sum::<f64>() + self.most_by_distance(span)
    }

    fn most_by_distance(&self, span: f64) -> f64 {
        self.spacing.map_or(0.0, |spacing| (span.max(0.25) * FASTEST_ANCHOR / spacing).ceil())
    }

    /// Lists the births by rate and by burst. A span before zero is the past of a prewarmed layer.
    #[inline]
    pub fn timed_runs(&self, seed: u32, span: &Span, mut emit: impl FnMut(&mut Run)) {
        if self.rate > 0.0 {
            self.rate_runs(seed, span, &mut emit);
        }
        for (salvo, stream) in self.bursts.iter().zip(2..).filter(|(salvo, _)| salvo.count > 0) {
            for round in salvo.rounds_within(span) {
                let round_key = derive(derive(seed, stream), round as u32);
                let time = if round == 0 { salvo.at_seconds } else { seconds(salvo.at + salvo.every * round) };
                for key in (0..salvo.sites).map(|site| derive(round_key, site)) {
                    let scatter = || (vec2(unit(derive(!key, 0)), unit(derive(!key, 1))) - 0.5) * salvo.area;
                    let site = if salvo.area == Vec2::ZERO { Vec2::ZERO } else { scatter() };
                    emit(&mut Run {
                        key,
                        first: 0,
                        count: salvo.count.into(),
                        time,
                        interval: 0.0,
                        elapsed: None,
                        site,
                        order_step: salvo.order_step,
                    });
                }
            }
        }
    }

    #[inline(never)]
    fn rate_runs(&self, seed: u32, span: &Span, emit: &mut dyn FnMut(&mut Run)) {
        let key = derive(seed, 0);
        // Half a flick keeps a birth that falls exactly on the clock on the right side of rounding.
        let (from, to) = (seconds(span.from) - seconds(1) / 2.0, seconds(span.to) + seconds(1) / 2.0);
        let Some(&(_, per_cycle)) = self.cells.last() else {
            let (first, last) = ((from * self.rate).ceil(), (to * self.rate).floor());
            return emit(&mut Run::steady(key, first, last, first / self.rate, self.rate.recip()));
        };
        let (mut next, last) = (self.births_before(from, per_cycle).ceil(), self.births_before(to, per_cycle).floor());
        let (mut gatherer, mut cell) = (Gatherer::new(key, seconds(span.now), emit), 1);
        while next <= last {
            let cycles = (next / per_cycle).floor();
            let within = (next - cycles * per_cycle).max(0.0);
            if within < self.cells[cell - 1].1 {
                cell = 1;
            }
            while cell + 1 < self.cells.len() && self.cells[cell].1 <= within {
                cell += 1;
            }
            let ((start, before), (end, after)) = (self.cells[cell - 1], self.cells[cell]);
            let interval = (end - start) / (after - before).max(1e-300);
            let time = cycles * self.cycle + start + (within - before) * interval;
            let until = if after - within > 1.0 { (next + (after - within).ceil() - 1.0).min(last) } else { next };
            if time <= to {
                gatherer.add(next, until, time, interval.min(self.cycle));
            }
            // The second term matters only once the count is too large for f64 to add one to it.
            next = (until + 1.0).max(until.next_up());
        }
        gatherer.flush();
    }

    fn births_before(&self, time: f64, per_cycle: f64) -> f64 {
        let within = time.rem_euclid(self.cycle);
        let cell = self.cells.partition_point(|cell| cell.0 <= within).clamp(1, self.cells.len() - 1);
        let ((start, before), (end, after)) = (self.cells[cell - 1], self.cells[cell]);
        time.div_euclid(self.cycle) * per_cycle + before + (after - before) * (within - start) / (end - start)
    }

    #[inline]
    pub fn is_spaced(&self) -> bool {
        self.spacing.is_some()
    }

    /// Lists the births by distance, in the round that began at `start`. None lives longer than `life`.
    pub fn distance_runs(
        &self,
        seed: u32,
        span: &Span,
        (anchor, start): (&dyn Anchor, Flicks),
        life: Flicks,
        emit: &mut dyn FnMut(&mut Run),
    ) {
        let Some(spacing) = self.spacing else { return };
        let (times, step, mut next) = ((start + span.from, start + span.to), life / MOST_MILEPOSTS, 0.0);
        let most = self.most_by_distance(seconds(span.to - span.from));
        anchor.mileposts((times.1, times.1), start, step, &mut |_, end| next = (end / spacing).floor() - most + 1.0);
        // An age is rounded by about this much, which must not carry a birth past a jump that follows it at once.
        let margin = seconds(life) * 4e-7;
        let (mut gatherer, mut passed) = (Gatherer::new(derive(seed, 1), seconds(span.now), emit), None);
        anchor.mileposts(times, start, step, &mut |time, distance| {
            let (time, births) = (time - start, distance / spacing);
            match passed.replace((time, births)) {
                None => next = next.max(births.floor() + 1.0),
                Some((since, before)) if births >= next && births > before => {
                    let (last, length) = (births.floor(), seconds(time - since));
                    let interval = (length - margin.min(length / 2.0)) / (births - before);
                    gatherer.add(next, last, seconds(since) + (next - before) * interval, interval);
                    next = last + 1.0;
                }
                Some(_) => {}
            }
        });
        gatherer.flush();
    }
}

impl Salvo {
    #[inline]
    fn rounds_within(&self, span: &Span) -> Range<i64> {
        // Most go off once, which needs no division.
        if self.rounds == Some(1) {
            return 0..i64::from((span.from..=span.to).contains(&self.at));
        }
        let first = (span.from - self.at + self.every - 1).div_euclid(self.every);
        let end = (span.to - self.at).div_euclid(self.every) + 1;
        match self.rounds {
            Some(rounds) => first.max(0)..end.min(rounds),
            None => (if span.has_past { first } else { first.max(0) })..end,
        }
    }
}

fn rate_cells(curve: &Curve, rate: f64, cycle: f64) -> Vec<(f64, f64)> {
    let ramp = curve.ramp();
    let places = knots([&ramp], RATE_CELLS);
    let mut births = 0.0;
    let cells = places.windows(2).map(|pair| {
        let factor = ramp.at(pair[0].midpoint(pair[1])).max(0.0);
        births += f64::from(factor) * f64::from(pair[1] - pair[0]) * rate * cycle;
        (f64::from(pair[1]) * cycle, births)
    });
    std::iter::once((0.0, 0.0)).chain(cells).collect()
}
