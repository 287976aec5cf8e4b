//! A character of hanzi-writer-data: a centre line and an outline for each stroke.

use glam::{Vec2, vec2};
use kurbo::{BezPath, PathEl};
use serde_json::Value;

use super::{fit, path_of, rounded};
use crate::base::color::Color;
use crate::base::error::{Error, Result, bail};
use crate::base::limits::{CONTROL_POINTS, PRESET_ENTRIES};
use crate::effect::{Kind, Layer, Preset};
use crate::formats::import::Input;
use crate::formats::import::json::{Fields, as_number};
use crate::path::{Path, Stroke};

/// Characters fill a square of this side, whose top is at `TOP` with y up.
const SIDE: f32 = 1024.0;
const TOP: f32 = 900.0;
const INK_WIDTH: f32 = 32.0;
const GUIDE: Color = Color::new(0.6, 0.6, 0.6, 0.4);
const OUTLINE_FLATNESS: f64 = 0.4;
/// A spline overshoots beside a segment much longer than its neighbour, and bulges along a long one.
const MOST_UNEVEN: f32 = 2.0;
const LONGEST: f32 = 100.0;
const SHORTEST_SPLIT: f32 = 16.0;

pub fn recognises(input: &Input) -> bool {
    input.json().is_ok_and(|json| json.field("medians").is_some())
}

pub fn read(input: &Input) -> Result<Preset> {
    let json = input.json()?;
    let (medians, outlines) = (json.list("medians")?, json.list("strokes")?);
    if medians.is_empty() || !(outlines.is_empty() || outlines.len() == medians.len()) {
        bail!("it has {} `medians` and {} `strokes`; each stroke needs one of each", medians.len(), outlines.len());
    }
    let placement = input.options.placement((Vec2::ZERO, Vec2::splat(SIDE)));
    let place = |points: Vec<Vec2>| {
        points.into_iter().map(|point| rounded(placement.apply(vec2(point.x, TOP - point.y)))).collect::<Vec<_>>()
    };
    let (mut strokes, mut points, mut outline_points) = (Vec::new(), 0, 0);
    for (index, median) in medians.iter().enumerate() {
        let within = |error: Error| error.within(format_args!("stroke {}", index + 1));
        let median = read_median(median).map_err(within)?;
        let outline = outlines.get(index).map_or(Ok(Vec::new()), read_outline).map_err(within)?;
        let stroke =
            Stroke { outline: place(outline), ..Stroke::through(place(evened(median.clone()).map_err(within)?)) };
        (points, outline_points) = (points + stroke.points.len() as u64, outline_points + stroke.outline.len() as u64);
        CONTROL_POINTS.check(points).and(PRESET_ENTRIES.check(outline_points))?;
        strokes.push(Stroke { checkpoints: place(median), ..stroke });
    }
    let size = Vec2::splat(SIDE * placement.scale);
    let path = Path { width: INK_WIDTH * placement.scale, guide: Some(GUIDE), ..path_of(strokes, size) };
    Ok(Preset::of([Layer::new(input.stem(), Kind::Path(path))]))
}

fn read_median(median: &Value) -> Result<Vec<Vec2>> {
    let point = |point: &Value| match &point.as_array()?[..] {
        [x, y] => Some(vec2(as_number(x)? as f32, as_number(y)? as f32)).filter(|point| point.is_finite()),
        _ => None,
    };
    let points = median.as_array().and_then(|points| points.iter().map(point).collect::<Option<Vec<_>>>());
    let Some(mut points) = points.filter(|points| !points.is_empty()) else {
        bail!("its median is not a list of [x, y] points")
    };
    points.dedup();
    Ok(points)
}

fn read_outline(outline: &Value) -> Result<Vec<Vec2>> {
    let text = outline.as_str().ok_or_else(|| Error::new("its outline is not text"))?;
    // An arc's cost depends on its numbers, and the format has none.
    if text.contains(['A', 'a']) {
        bail!("its outline has an arc, where only lines and Bézier curves are expected");
    }
    let shape =
        BezPath::from_svg(text).map_err(|error| Error::new(error).within("its outline is not SVG path data"))?;
    fit::check_reach(shape.elements())?;
    // A few outlines have specks or holes besides their main shape.
    let parts = shape.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    let area = |part: &&[PathEl]| kurbo::Shape::area(part).abs();
    let main = parts.max_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or_default();
    fit::flatten(main.iter().copied(), OUTLINE_FLATNESS)
}

/// Halves long segments until the spline keeps to the straight lines.
fn evened(mut points: Vec<Vec2>) -> Result<Vec<Vec2>> {
    loop {
        let lengths: Vec<f32> = points.windows(2).map(|pair| pair[0].distance(pair[1])).collect();
        let mut split = vec![points[0]];
        for (index, pair) in points.windows(2).enumerate() {
            let shortest = lengths[index.saturating_sub(1)..].iter().take(if index == 0 { 2 } else { 3 });
            let most = (shortest.copied().fold(f32::MAX, f32::min) * MOST_UNEVEN).clamp(SHORTEST_SPLIT, LONGEST);
            split.extend((lengths[index] > most && lengths.len() > 1).then(|| pair[0].midpoint(pair[1])));
            split.push(pair[1]);
        }
        CONTROL_POINTS.check(split.len() as u64)?;
        if split.len() == points.len() {
            return Ok(points);
        }
        points = split;
    }
}
