//! Creator keeps a particle's color in 8 bits and rounds it after each frame, so a slow change runs at the wrong speed.

use super::{Line, give_or_take};
use crate::base::track::Range;
use crate::formats::export::native::tracks::pick;

/// The mean error that a channel may reach, as a fraction of its full range.
const MAX_ERROR: f64 = 0.15;
/// A change of at least this size is an error if Creator all but omits it.
const MIN_VISIBLE_CHANGE: f64 = 0.1;

/// The error that Creator makes in a channel that follows `line` over `life`, if it is too large at 30 or 60 fps.
pub fn find_color_error(line: Line, life: Range) -> Option<f64> {
    let fractions = |count: u32| (0..count).map(move |index| (f64::from(index) + 0.5) / f64::from(count));
    // Each end as the effect and as Creator sample it. Creator clamps the middle and the variance first.
    let [starts, ends] = line.map(|range| {
        let [middle, variance] = give_or_take(range);
        let sample = |offset: f64| [middle + variance * offset, middle.clamp(0.0, 1.0) + variance.min(1.0) * offset];
        fractions(5).map(|fraction| sample(2.0 * fraction - 1.0).map(|level| level.clamp(0.0, 1.0))).collect::<Vec<_>>()
    });
    let errors = [30.0, 60.0].into_iter().filter_map(|fps| {
        let (mut error, mut change, mut count) = (0.0, 0.0, 0.0);
        for fraction in fractions(16) {
            let frame_count = (f64::from(pick(Range(life.min().max(0.0), life.max()), fraction as f32)) * fps).max(1.0);
            for (start, end) in starts.iter().flat_map(|start| ends.iter().map(move |end| (start, end))) {
                let stepped_change = ((end[1] - start[1]) * 255.0 / frame_count).round() * frame_count / 255.0;
                let error_at = |progress: f64| {
                    let expected = start[0] + (end[0] - start[0]) * progress;
                    ((start[1] + stepped_change * progress).clamp(0.0, 1.0) - expected).abs()
                };
                error += (0..=16).map(|index| error_at(f64::from(index) / 16.0)).fold(0.0, f64::max);
                (change, count) = (change + (end[0] - start[0]).abs(), count + 1.0);
            }
        }
        let (error, change) = (error / count, change / count);
        (error > MAX_ERROR || (change >= MIN_VISIBLE_CHANGE && error > 0.9 * change)).then_some(error)
    });
    errors.reduce(f64::max)
}
