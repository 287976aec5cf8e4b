//! A piecewise-linear function of time in seconds, from which an emitter's curves over its cycle are built.

use crate::base::curve::Curve;
use crate::formats::export::native::tracks::{Keys, polyline};

/// `(time, value)` keys in order of time, from time 0. Two keys at one time make a step. The last value holds.
#[derive(Clone, Debug)]
pub struct Timeline(Vec<(f64, f64)>);

/// Times that differ by less than this many seconds are equal.
pub const EPSILON: f64 = 1e-6;

impl Timeline {
    pub fn constant(value: f64) -> Self {
        Self(vec![(0.0, value)])
    }

    /// One `cycle` of `curve` times `factor`, clamped at 0. A missing curve has the value 1.
    pub fn from_curve(curve: Option<&Curve>, cycle: f64, factor: f64) -> Self {
        let convert = |(x, y): (f32, f32)| (f64::from(x) * cycle, f64::from(y.max(0.0)) * factor);
        curve.map_or(Self::constant(factor), |curve| Self(polyline(curve).into_iter().map(convert).collect()))
    }

    pub fn is_constant(&self) -> bool {
        self.0.iter().all(|key| key.1 == self.0[0].1)
    }

    pub fn key_times(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|key| key.0)
    }

    /// At a step, the value after it.
    pub fn value_at(&self, time: f64) -> f64 {
        self.interpolate(self.0.partition_point(|key| key.0 <= time + EPSILON), time)
    }

    fn value_before(&self, time: f64) -> f64 {
        self.interpolate(self.0.partition_point(|key| key.0 < time - EPSILON), time)
    }

    /// The value at `time` on the segment that ends at the key `next_index`.
    fn interpolate(&self, next_index: usize, time: f64) -> f64 {
        let (start, value) = self.0[next_index.saturating_sub(1)];
        match self.0.get(next_index) {
            Some(&(end, next)) if end > start => {
                value + (next - value) * ((time - start) / (end - start)).clamp(0.0, 1.0)
            }
            _ => value,
        }
    }

    /// The part from `start` to `end`, moved to begin at 0.
    pub fn slice(&self, start: f64, end: f64) -> Self {
        let inner = self.0.iter().filter(|key| key.0 > start + EPSILON && key.0 < end - EPSILON).copied();
        let keys = [(start, self.value_at(start))].into_iter().chain(inner).chain([(end, self.value_before(end))]);
        Self(keys.map(|(time, value)| (time - start, value)).collect())
    }

    /// Replaces everything from `time` on with `other`.
    pub fn splice(&mut self, time: f64, other: &Self) {
        let last = (time > EPSILON).then(|| (time, self.value_before(time)));
        self.0.truncate(self.0.partition_point(|key| key.0 < time - EPSILON));
        self.0.extend(last.into_iter().chain(other.0.iter().map(|key| (key.0 + time, key.1))));
    }

    /// Replaces the interval from `start` to `end` with a constant `value`.
    pub fn fill(&mut self, start: f64, end: f64, value: f64) {
        let tail = self.slice(end, self.0[self.0.len() - 1].0.max(end) + 1.0);
        self.splice(start, &Self::constant(value));
        self.splice(end, &tail);
    }

    /// The first `period` seconds, `count` times in a row.
    pub fn repeat(&self, period: f64, count: u32) -> Self {
        let (once, mut repeated) = (self.slice(0.0, period), Self::constant(0.0));
        (0..count.max(1)).for_each(|index| repeated.splice(f64::from(index) * period, &once));
        repeated
    }

    pub fn scale(&self, factor: f64) -> Self {
        Self(self.0.iter().map(|key| (key.0, key.1 * factor)).collect())
    }

    pub fn max_value(&self) -> f64 {
        self.0.iter().map(|key| key.1).fold(0.0, f64::max)
    }

    pub fn integrate(&self, start: f64, end: f64) -> f64 {
        self.slice(start, end).0.array_windows().map(|[a, b]| (b.0 - a.0) * a.1.midpoint(b.1)).sum()
    }

    /// The last time before `end` at which the integral from 0 is at most `area`.
    pub fn invert_integral(&self, mut area: f64, end: f64) -> f64 {
        for &[(start, value), (next_time, next_value)] in self.slice(0.0, end).0.array_windows() {
            let own_area = (next_time - start) * value.midpoint(next_value);
            if area + 1e-9 < own_area {
                let slope = (next_value - value) / (next_time - start);
                let reached = (value * value + 2.0 * slope * area).max(0.0).sqrt();
                return start + (area / value.midpoint(reached).max(1e-12)).max(0.0);
            }
            area -= own_area;
        }
        end
    }

    /// The maximal intervals before `end` in which the value is 0, or with `is_zero` false, is not.
    pub fn find_intervals(&self, end: f64, is_zero: bool) -> Vec<(f64, f64)> {
        let (threshold, mut intervals) = (self.max_value() * 1e-6, Vec::<(f64, f64)>::new());
        for [a, b] in self.slice(0.0, end).0.array_windows() {
            if b.0 > a.0 + EPSILON && (a.1.max(b.1) <= threshold) == is_zero {
                let previous = intervals.pop_if(|previous| previous.1 >= a.0 - 2.0 * EPSILON);
                intervals.push((previous.map_or(a.0, |previous| previous.0), b.0));
            }
        }
        intervals
    }

    /// The curve of an emitter whose Duration is `duration`. One frame in each cycle overshoots the Duration and reads
    /// the last key, which therefore has the maximum of the interval from `duration` to `end`.
    pub fn to_keys(&self, duration: f64, end: f64) -> Keys {
        let mut points = self.slice(0.0, duration).0;
        points.extend((end > duration).then(|| (duration, self.slice(duration, end).max_value())));
        let mut keys = Keys::new();
        for (time, value) in points {
            let key = ((time / duration).min(1.0) as f32, value as f32);
            if matches!(keys[..], [.., a, b] if a.1 == key.1 && b.1 == key.1) {
                keys.pop();
            }
            keys.push(key);
        }
        keys.pop_if(|last| self.is_constant() && last.0 > 0.0);
        keys.dedup();
        keys
    }
}
