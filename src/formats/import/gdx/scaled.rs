//! libGDX's value: a low and a high range, and a curve from one to the other.

use super::sections::Section;
use crate::base::curve::Curve;
use crate::base::error::Result;
use crate::base::track::{Range, Track};

/// The default is a value that is switched off, which is always 0.
#[derive(Default)]
pub struct Scaled {
    low: Range,
    high: Range,
    pub relative: bool,
    pub keys: Vec<(f32, f32)>,
}

impl Scaled {
    pub fn read(section: Option<&Section>) -> Result<Self> {
        let Some(section) = section else { return Ok(Self::default()) };
        let keys = section.keys("scaling")?.into_iter().map(|(place, [value])| (place, value)).collect();
        Ok(Self { low: section.range("low")?, high: section.range("high")?, relative: section.flag("relative")?, keys })
    }

    /// The values that can be drawn where the curve is at `level`.
    fn range_at(&self, level: f32) -> Range {
        let (low, high) = (times(self.low, if self.relative { 1.0 } else { 1.0 - level }), times(self.high, level));
        Range(low.0 + high.0, low.1 + high.1)
    }

    /// The mean value at `progress` along the curve.
    pub fn mean_at(&self, progress: f32) -> f32 {
        self.range_at(evaluate_keys(&self.keys, progress)).mean()
    }

    /// For the values whose samples libGDX truncates to integers before it applies the curve.
    pub fn truncate(self) -> Self {
        let [low, high] = [self.low, self.high].map(|range| Range(range.0.trunc(), range.1.trunc()));
        Self { low, high, ..self }
    }

    /// Removes each interval in which the curve steps down to a value of at most `threshold`, and returns them.
    pub fn extract_gaps(&mut self, threshold: f32) -> Vec<(f32, f32)> {
        let is_low = |key: &(f32, f32)| self.range_at(key.1).max() <= threshold;
        let runs: Vec<_> = self.keys.chunk_by(|a, b| is_low(a) == is_low(b)).collect();
        let (mut kept, mut gaps) = (Vec::new(), Vec::new());
        for (index, &run) in runs.iter().enumerate() {
            let previous = index.checked_sub(1).map(|index| runs[index][runs[index].len() - 1].0);
            let next = runs.get(index + 1).map(|run| run[0].0);
            let has_steps = previous.is_none_or(|x| x == run[0].0) && next.is_none_or(|x| x == run[run.len() - 1].0);
            if runs.len() > 1 && is_low(&run[0]) && has_steps {
                gaps.push((previous.unwrap_or(0.0), next.unwrap_or(f32::MAX)));
            } else {
                kept.extend(run);
            }
        }
        self.keys = kept;
        gaps
    }

    fn steady_level(&self) -> Option<f32> {
        let first = self.keys.first().map_or(0.0, |key| key.1);
        self.keys.iter().all(|key| key.1 == first).then_some(first)
    }

    /// As a value over a particle's life, times `sign`, in the plainest form that is exact.
    pub fn track(&self, sign: f32) -> Track {
        let (low, high, curve) = (times(self.low, sign), times(self.high, sign), Curve::polyline(self.keys.clone()));
        let is_one_draw = |level| low.is_fixed() || high.is_fixed() || level == 0.0 || (level == 1.0 && !self.relative);
        match self.steady_level() {
            Some(level) if is_one_draw(level) => times(self.range_at(level), sign).into(),
            _ if high == Range::ZERO && (self.relative || low == Range::ZERO) => low.into(),
            _ if low == Range::ZERO => Track { curve: Some(curve), ..high.into() },
            _ => {
                let curve = Some(curve).filter(|curve| *curve != Curve::default());
                Track { from: low, to: Some(high), relative: self.relative, curve }
            }
        }
    }

    /// As a value over the emitter's cycle: its range where it is greatest, and its mean as a share of that. The curve
    /// takes the first `share` of the cycle. With no share, the cycle is over as it starts, and the last value holds.
    pub fn over_cycle(&self, share: Option<f32>) -> (Range, Option<Curve>) {
        let Some(share) = share else { return (self.range_at(self.keys.last().map_or(0.0, |key| key.1)), None) };
        let ranges = self.keys.iter().map(|key| self.range_at(key.1));
        let peak = ranges.clone().max_by(|a, b| a.mean().abs().total_cmp(&b.mean().abs())).unwrap_or_default();
        let factors = ranges.map(|range| (range.mean() / peak.mean()).max(0.0));
        let varies = peak.mean() != 0.0 && factors.clone().any(|factor| (factor - 1.0).abs() > 1e-5);
        (peak, varies.then(|| Curve::polyline(self.keys.iter().map(|key| key.0 * share).zip(factors))))
    }
}

/// The polyline through `keys` at `position`. At a step it has the later value, as in libGDX.
pub fn evaluate_keys(keys: &[(f32, f32)], position: f32) -> f32 {
    let next_index = keys.partition_point(|key| key.0 <= position);
    match (keys[..next_index].last(), keys.get(next_index)) {
        (Some(a), Some(b)) => a.1 + (b.1 - a.1) * (position - a.0) / (b.0 - a.0),
        (a, b) => a.or(b).map_or(0.0, |key| key.1),
    }
}

/// With the lesser end first.
pub fn times(range: Range, factor: f32) -> Range {
    let scaled = Range(range.0 * factor + 0.0, range.1 * factor + 0.0);
    Range(scaled.min(), scaled.max())
}
