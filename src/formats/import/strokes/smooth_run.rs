//! Chooses few knots on a smooth line, such that the spline through them stays on it.

use glam::Vec2;

use crate::base::error::Result;
use crate::base::limits::CONTROL_POINTS;
use crate::base::pose::distance_to_segment;

/// The most that the spline may stray where it is measured, which keeps it within half a pixel everywhere.
const ACCURACY: f32 = 0.4;
const SAMPLES_A_SPAN: usize = 24;
/// Where the knots beside a dropped one are tried, as shares of the way to it.
const NUDGES: [f64; 3] = [0.0, 0.33, 0.16];
/// A knot bears on two spans each way, and so do the two beside it that may be nudged.
const REACH: usize = 4;

/// A smooth stretch between corners.
pub struct Run {
    points: Vec<Vec2>,
    distances: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Knot {
    along: f64,
    point: Vec2,
    /// The first of the run's points that is not before it.
    next: usize,
    /// It has been tried, and nothing that bears on the result has changed since.
    settled: bool,
}

impl Run {
    pub fn new(points: Vec<Vec2>) -> Self {
        let steps = points.windows(2).scan(0.0, |sum, pair| {
            *sum += f64::from(pair[0].distance(pair[1]));
            Some(*sum)
        });
        Self { distances: std::iter::once(0.0).chain(steps).collect(), points }
    }

    /// Halves each span that strays until none does, and then drops the knots that can be spared.
    pub fn fit(&self) -> Result<Vec<Vec2>> {
        if self.points.len() <= 2 {
            return Ok(self.points.clone());
        }
        let end = |next: usize| Knot { along: self.distances[next], point: self.points[next], next, settled: false };
        let mut knots = vec![end(0), end(self.points.len() - 1)];
        while self.halve(&mut knots) {
            CONTROL_POINTS.check(knots.len() as u64)?;
        }
        knots.iter_mut().for_each(|knot| knot.settled = false);
        while self.thin(&mut knots) {}
        Ok(knots.iter().map(|knot| knot.point).collect())
    }

    /// The knot `share` of the way from one to another.
    fn between(&self, from: Knot, to: Knot, share: f64) -> Knot {
        let (along, first) = (from.along + (to.along - from.along) * share, from.next.min(to.next));
        let next = first + self.distances[first..from.next.max(to.next)].partition_point(|&distance| distance < along);
        let before = next.saturating_sub(1);
        let part = (along - self.distances[before]) / (self.distances[next] - self.distances[before]).max(1e-9);
        Knot { along, point: self.points[before].lerp(self.points[next], part as f32), next, settled: false }
    }

    /// One pass of halving spans. Says whether any were.
    fn halve(&self, knots: &mut Vec<Knot>) -> bool {
        let strays = |span: usize| {
            let is_long = knots.get(span + 1).is_some_and(|end| end.along - knots[span].along > f64::from(ACCURACY));
            is_long && !knots[span].settled && !self.fits(knots, span)
        };
        let strayed: Vec<bool> = (0..knots.len()).map(strays).collect();
        let mut halved = Vec::new();
        for (span, &knot) in knots.iter().enumerate() {
            let neighbours = &strayed[span.saturating_sub(1)..(span + 2).min(knots.len())];
            halved.push(Knot { settled: !neighbours.contains(&true), ..knot });
            halved.extend(strayed[span].then(|| self.between(knot, knots[span + 1], 0.5)));
        }
        std::mem::replace(knots, halved).len() < knots.len()
    }

    /// One pass of dropping knots. Says whether any went.
    fn thin(&self, knots: &mut Vec<Knot>) -> bool {
        let (before, mut kept, mut trial) = (knots.len(), vec![knots[0]], Vec::new());
        for index in 1..before - 1 {
            let (knot, gap) = (knots[index], kept.len().min(REACH));
            let (earlier, later) = (kept.len() - gap.., index + 1..(index + 1 + REACH).min(before));
            let mut can_go = |(left, right): (f64, f64)| {
                trial.clear();
                trial.extend(kept[earlier.clone()].iter().chain(&knots[later.clone()]));
                // The ends stay where they are.
                if kept.len() > 1 {
                    trial[gap - 1] = self.between(trial[gap - 1], knot, left);
                }
                if later.len() > 1 {
                    trial[gap] = self.between(trial[gap], knot, right);
                }
                // The span across the gap is the likeliest to stray.
                let others = (gap.saturating_sub(3)..(gap + 2).min(trial.len() - 1)).filter(|&span| span != gap - 1);
                std::iter::once(gap - 1).chain(others).all(|span| self.fits(&trial, span))
            };
            if !knot.settled && NUDGES.iter().flat_map(|&left| NUDGES.map(|right| (left, right))).any(&mut can_go) {
                trial.iter_mut().for_each(|knot: &mut Knot| knot.settled = false);
                kept[earlier].copy_from_slice(&trial[..gap]);
                knots[later].copy_from_slice(&trial[gap..]);
            } else {
                kept.push(Knot { settled: true, ..knot });
            }
        }
        kept.push(knots[before - 1]);
        *knots = kept;
        knots.len() < before
    }

    /// Whether a span of the spline and its part of the run are each near the other.
    fn fits(&self, knots: &[Knot], span: usize) -> bool {
        let [before, start, end, after] =
            [span.saturating_sub(1), span, span + 1, (span + 2).min(knots.len() - 1)].map(|knot| knots[knot].point);
        // Counting from the span's start keeps the curve precise far from the origin.
        let (leaving, arriving, chord) = ((end - before) / 2.0, (after - start) / 2.0, end - start);
        let (square, cube) = (chord * 3.0 - leaving * 2.0 - arriving, leaving + arriving - chord * 2.0);
        let curve = |t: f32| (leaving + (square + cube * t) * t) * t;
        let inner = &self.points[knots[span].next..knots[span + 1].next];
        let part = || [Vec2::ZERO].into_iter().chain(inner.iter().map(|&point| point - start)).chain([chord]);
        let bend = square.length().max((square + cube * 3.0).length()) / 3.0;
        let samples = SAMPLES_A_SPAN.max((bend * 15.0).sqrt() as usize);
        let spline = || (0..=samples).map(|step| curve(step as f32 / samples as f32));
        // Most trials fail, and most of those in the middle.
        follows([curve(0.5)].into_iter(), part()) && follows(spline(), part()) && follows(part(), spline())
    }
}

/// Whether each of `points` is near `line`, in order along it.
fn follows(mut points: impl Iterator<Item = Vec2>, mut line: impl Iterator<Item = Vec2>) -> bool {
    let Some(mut from) = line.next() else { return false };
    let mut to = from;
    points.all(|point| {
        while distance_to_segment(point, from, to) > ACCURACY {
            let Some(next) = line.next() else { return false };
            (from, to) = (to, next);
        }
        true
    })
}
