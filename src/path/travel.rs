//! Where along a route a follower, or the tip of self-drawing ink, is at a given time.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::Vec2;

use super::piece::Piece;
use super::{Follow, Reveal, Route, StrokeLine};
use crate::base::anchor::Break;
use crate::base::curve::{Curve, Ramp};
use crate::base::lanes::WIDEST;
use crate::base::places::Places;
use crate::base::time::{Flicks, NEVER, SECOND, Window, flicks};

/// How finely the distance covered by an easing that turns back is tabled.
const SWING_CELLS: usize = 256;
/// A speed that changes counts as steady over this part of a stroke's time: when it eases, and when it jumps at knots.
const EASED_CELLS: Flicks = 128;
const UNEVEN_CELLS: Flicks = 1024;
/// A streak gets a node at up to this many of its path's corners.
const MOST_BREAKS: usize = 4096;

#[derive(Debug)]
pub struct Travel {
    route: Arc<Route>,
    legs: Vec<Leg>,
    /// `None` if it is linear.
    easing: Option<Ramp>,
    /// If the easing turns back: how many lengths of a stroke it has covered, either way, by each cell's edge.
    swing: Option<Vec<f32>>,
    even: bool,
    /// The time from one start to the next, if it repeats.
    period: Option<Flicks>,
}

/// The time spent on one stroke.
#[derive(Debug)]
struct Leg {
    stroke: usize,
    start: Flicks,
    end: Flicks,
}

/// A stretch of time in which it is on one stroke, and either down or lifted.
struct Stint<'a> {
    times: Range<Flicks>,
    /// When its stroke is begun, and how long that takes.
    start: Flicks,
    length: Flicks,
    per_flick: f64,
    pass: i64,
    stroke: usize,
    line: &'a StrokeLine,
    down: bool,
}

impl Stint<'_> {
    /// The share of the stroke's time that has gone.
    #[inline(always)]
    fn elapsed(&self, time: Flicks) -> f32 {
        (((time - self.start) as f64 * self.per_flick) as f32).clamp(0.0, 1.0)
    }
}

impl Travel {
    pub fn following(route: Arc<Route>, follow: &Follow) -> Self {
        let mut travel = Self::new(route, follow.seconds, follow.pause, &follow.easing, follow.even);
        travel.period = follow.repeat.then(|| (travel.duration() + flicks(follow.pause)).max(flicks(follow.seconds)));
        travel
    }

    pub fn revealing(route: Arc<Route>, reveal: &Reveal) -> Self {
        Self::new(route, reveal.seconds, reveal.pause, &reveal.easing, true)
    }

    fn new(route: Arc<Route>, seconds: f64, pause: f64, easing: &Curve, even: bool) -> Self {
        // The small floor shares the time out even when every stroke is a dot.
        let weight =
            |line: &StrokeLine| 1e-9 + if even { f64::from(line.length()) } else { (line.knots().len() - 1) as f64 };
        let drawn = || route.strokes().iter().enumerate().filter(|(_, line)| !line.points().is_empty());
        let total: f64 = drawn().map(|(_, line)| weight(line)).sum();
        let mut covered = 0.0;
        let legs = drawn().enumerate().map(|(pauses, (stroke, line))| {
            let time = |covered: f64| flicks(seconds * (covered / total) + pause * pauses as f64);
            let start = time(covered);
            covered += weight(line);
            Leg { stroke, start, end: time(covered) }
        });
        let easing = easing.ramp();
        Self {
            legs: legs.collect(),
            route,
            swing: swing(&easing),
            easing: Some(easing).filter(|easing| !easing.is_identity()),
            even,
            period: None,
        }
    }

    fn duration(&self) -> Flicks {
        self.legs.last().map_or(0, |leg| leg.end)
    }

    /// When it arrives, or `NEVER` if it repeats.
    pub fn end(&self) -> Flicks {
        if self.period.is_some() { NEVER } else { self.duration() }
    }

    /// Whether the route has no points. Nothing below may then be asked.
    pub fn is_empty(&self) -> bool {
        self.legs.is_empty()
    }

    #[inline]
    fn stint(&self, time: Flicks) -> Stint<'_> {
        let pass = self.period.map_or(0, |period| time.div_euclid(period));
        let offset = pass * self.period.unwrap_or(0);
        let index = self.legs.partition_point(|leg| leg.start <= time - offset).saturating_sub(1);
        let Leg { stroke, start, end } = self.legs[index];
        let next = self.legs.get(index + 1).map(|next| next.start).or(self.period);
        let down = time - offset < end || next.is_none();
        let times = match next {
            Some(next) if !down => end..next,
            _ => (if index == 0 && self.period.is_none() { -NEVER } else { start })..next.map_or(NEVER, |_| end),
        };
        let (times, line) = (times.start + offset..times.end + offset, &self.route.strokes()[stroke]);
        Stint {
            times,
            start: start + offset,
            length: end - start,
            per_flick: ((end - start).max(1) as f64).recip(),
            pass,
            stroke,
            line,
            down,
        }
    }

    /// The distance along the stint's stroke.
    #[inline(always)]
    fn along(&self, stint: &Stint, time: Flicks) -> f32 {
        let elapsed = stint.elapsed(time);
        self.along_at(stint, self.easing.as_ref().map_or(elapsed, |easing| easing.at(elapsed)))
    }

    /// The distance along the stint's stroke at an eased `share` of the way.
    #[inline(always)]
    fn along_at(&self, stint: &Stint, share: f32) -> f32 {
        let share = share.clamp(0.0, 1.0);
        if self.even {
            return share * stint.line.length();
        }
        let knots = stint.line.knots();
        let place = share * (knots.len() - 1) as f32;
        let (from, to) = (knots[place as usize], knots[(place as usize + 1).min(knots.len() - 1)]);
        from + (to - from) * (place - (place as u32) as f32)
    }

    /// The stroke that it is on, and the distance along it.
    pub fn at(&self, time: Flicks) -> (usize, f32) {
        let stint = self.stint(time);
        (stint.stroke, self.along(&stint, time))
    }

    /// Where it is in the path's space at `times` of the player's clock, for a follower that is active in `window`.
    pub fn places(&self, times: &[Flicks], window: &Window, turns: bool) -> Places {
        let mut places = Places::all(Vec2::ZERO, 0.0);
        let mut directions = turns.then(|| places.clone());
        let (mut alongs, mut row) = ([0.0; Places::ROWS + WIDEST], 0);
        while row < times.len() {
            let stint = self.stint_in(window, times[row]);
            let count = times[row + 1..].iter().take_while(|time| stint.times.contains(time)).count() + 1;
            let rows = row..row + count;
            // Short loops let the processor work on several rows at once.
            rows.clone().for_each(|row| alongs[row] = stint.elapsed(times[row]));
            if let Some(easing) = &self.easing {
                dispatch!(Level::new(), simd => easing.apply(simd, &mut alongs[row..], count));
            }
            alongs[rows.clone()].iter_mut().for_each(|share| *share = self.along_at(&stint, *share));
            // Neighbouring rows mostly lie on the same straight line.
            let mut piece = Piece::dot(Vec2::ZERO);
            for (row, &along) in rows.clone().zip(&alongs[rows]) {
                if !piece.holds(along) {
                    piece = stint.line.piece_after(&piece, along);
                    if turns {
                        stint.line.bend(&mut piece);
                    }
                }
                places.set_position(row, piece.point(along));
                if let Some(directions) = &mut directions {
                    directions.set_position(row, piece.heading(along));
                }
            }
            places.lifted |= if stint.down { 0 } else { u64::MAX >> (64 - count) << row };
            row += count;
        }
        if let Some(directions) = &directions {
            places.face(directions, times.len());
        }
        places
    }

    /// The stint that holds `time`, on the player's clock. Before its layer starts, a follower waits at the start.
    fn stint_in(&self, window: &Window, time: Flicks) -> Stint<'_> {
        let start = window.round_start(time);
        let round = window.period.map_or(-NEVER..NEVER, |period| start - window.start..start - window.start + period);
        let waits = time < start && !window.has_past();
        let stint = self.stint(if waits { 0 } else { time - start });
        let times = if waits {
            round.start..start
        } else {
            (stint.times.start + start).max(round.start)..(stint.times.end + start).min(round.end)
        };
        Stint { times, start: stint.start + start, ..stint }
    }

    /// Appends the latest corners, jumps and lifts in `from + 1..=to` of the player's clock.
    pub fn breaks(&self, from: Flicks, mut to: Flicks, window: &Window, breaks: &mut Vec<Break>) {
        while to > from && breaks.len() < MOST_BREAKS {
            let stint = self.stint_in(window, to);
            let first = stint.times.start.max(from);
            if !stint.line.corners().is_empty() {
                let passed = |time| {
                    let along = self.along(&stint, time);
                    stint.line.corners().partition_point(|&corner| corner <= along)
                };
                find_changes((first, passed(first)), (to, passed(to)), &passed, breaks);
            }
            if first > from {
                breaks.push(Break { time: first, may_jump: true });
            }
            to = first - 1;
        }
    }

    /// A speed that keeps changing is looked at no more often than `least_step`.
    pub fn odometer(&self, least_step: Flicks) -> Odometer<'_> {
        Odometer { travel: self, least_step: least_step.max(SECOND / 1000), stint: None }
    }

    #[inline]
    fn travelled(&self, stint: &Stint, time: Flicks) -> f64 {
        let before = stint.pass as f64 * self.route.length() + self.route.length_before(stint.stroke);
        match &self.swing {
            None => before + f64::from(self.along(stint, time)),
            Some(swing) => {
                let place = stint.elapsed(time) * SWING_CELLS as f32;
                let cell = (place as usize).min(SWING_CELLS - 1);
                let lengths = swing[cell] + (swing[cell + 1] - swing[cell]) * (place - cell as f32);
                before * f64::from(swing[SWING_CELLS]) + f64::from(lengths * stint.line.length())
            }
        }
    }

    /// The answers lie on a fixed grid, so that a birth by distance has the same time in every frame.
    #[inline]
    fn steady_until(&self, stint: &Stint, time: Flicks, least_step: Flicks) -> Flicks {
        let next_multiple = |step: Flicks| (time.div_euclid(step) + 1) * step;
        let end = stint.start + stint.length;
        if time < stint.start {
            stint.start
        } else if self.period.is_some_and(|period| period < least_step * self.legs.len() as Flicks) {
            next_multiple(least_step)
        } else if time >= end {
            stint.times.end
        } else if self.even && self.easing.is_none() {
            end
        } else {
            let cell = if self.even { stint.length / EASED_CELLS } else { stint.length / UNEVEN_CELLS };
            next_multiple(cell.max(least_step)).min(end)
        }
    }
}

/// Tells how far a [`Travel`] has gone, and is quickest when asked in order of time.
pub struct Odometer<'a> {
    travel: &'a Travel,
    least_step: Flicks,
    stint: Option<Stint<'a>>,
}

impl Odometer<'_> {
    /// The distance covered by `time` over all passes, and until when the speed counts as steady. It never falls: going
    /// back is travel too.
    #[inline]
    pub fn read(&mut self, time: Flicks) -> (f64, Flicks) {
        self.stint.take_if(|stint| !stint.times.contains(&time));
        let stint = self.stint.get_or_insert_with(|| self.travel.stint(time));
        (self.travel.travelled(stint, time), self.travel.steady_until(stint, time, self.least_step))
    }
}

/// Finds the flicks at which `value` changes by halving, as easing cannot be inverted directly.
fn find_changes(from: (Flicks, usize), to: (Flicks, usize), value: &impl Fn(Flicks) -> usize, breaks: &mut Vec<Break>) {
    if from.1 == to.1 || breaks.len() >= MOST_BREAKS {
        return;
    }
    if to.0 - from.0 == 1 {
        return breaks.push(Break { time: to.0, may_jump: true });
    }
    let middle = from.0.midpoint(to.0);
    let middle = (middle, value(middle));
    find_changes(middle, to, value, breaks);
    find_changes(from, middle, value, breaks);
}

fn swing(easing: &Ramp) -> Option<Vec<f32>> {
    let share = |edge: usize| easing.at(edge as f32 / SWING_CELLS as f32).clamp(0.0, 1.0);
    let steps = (0..=SWING_CELLS).map(|edge| share(edge) - share(edge.saturating_sub(1)));
    let covered = steps.clone().scan(0.0, |covered, step| {
        *covered += step.abs();
        Some(*covered)
    });
    steps.clone().any(|step| step < -1e-6).then(|| covered.collect())
}
