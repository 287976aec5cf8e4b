//! Fits a Bézier outline with few control points of a Catmull-Rom spline.

use glam::Vec2;
use kurbo::{CubicBez, ParamCurve, PathEl, PathSeg, Point};

use super::smooth_run::Run;
use super::{FARTHEST, rounded, to_vec2};
use crate::base::error::{Result, bail};
use crate::base::limits::{CONTROL_POINTS, PRESET_ENTRIES};
use crate::path::Stroke;

const FLATNESS: f64 = 0.02;
/// A join that turns more than this many radians is a corner, as is any between two lines of this length.
const SHARP: f64 = 0.2;
const LONG_LINE: f64 = 8.0;

/// Fails if the outline has a point that no path can hold, before time is spent on it.
pub fn check_reach(elements: &[PathEl]) -> Result<()> {
    let is_near = |point: &Point| point.x.abs() <= FARTHEST && point.y.abs() <= FARTHEST;
    let all_near = elements.iter().all(|element| match *element {
        PathEl::MoveTo(a) | PathEl::LineTo(a) => is_near(&a),
        PathEl::QuadTo(a, b) => [a, b].iter().all(is_near),
        PathEl::CurveTo(a, b, c) => [a, b, c].iter().all(is_near),
        PathEl::ClosePath => true,
    });
    if !all_near {
        bail!("a point is not within {FARTHEST} px of the origin");
    }
    Ok(())
}

/// The outline as straight lines, without repeated points.
pub fn flatten(elements: impl IntoIterator<Item = PathEl>, flatness: f64) -> Result<Vec<Vec2>> {
    let mut points = Vec::new();
    kurbo::flatten(elements, flatness, |element| {
        let has_room = points.len() as u64 <= PRESET_ENTRIES.max;
        points.extend(element.end_point().filter(|_| has_room).map(to_vec2));
    });
    PRESET_ENTRIES.check(points.len() as u64)?;
    points.dedup();
    Ok(points)
}

/// One subpath as a stroke.
pub fn stroke(subpath: &[PathEl]) -> Result<Stroke> {
    check_reach(subpath)?;
    let has_length = |segment: &PathSeg| tangents(segment).is_some();
    let segments: Vec<_> = kurbo::segments(subpath.iter().copied()).filter(has_length).collect();
    let mut stroke = Stroke::through(subpath.first().and_then(PathEl::end_point).map(to_vec2));
    for run in segments.chunk_by(|a, b| !is_corner(a, b)) {
        let elements = std::iter::once(PathEl::MoveTo(run[0].start())).chain(run.iter().map(PathSeg::as_path_el));
        stroke.corners.push(stroke.points.len() as u32 - 1);
        stroke.points.extend(Run::new(flatten(elements, FLATNESS)?).fit()?.into_iter().skip(1));
        CONTROL_POINTS.check(stroke.points.len() as u64)?;
    }
    stroke.closed = subpath.last() == Some(&PathEl::ClosePath) && stroke.points.len() > 3;
    stroke.points.truncate(stroke.points.len() - usize::from(stroke.closed));
    // The ends of an open stroke are sharp anyway.
    stroke.corners.retain(|&corner| (corner > 0 || stroke.closed) && (corner as usize) < stroke.points.len());
    stroke.corners.dedup();
    stroke.points.iter_mut().for_each(|point| *point = rounded(*point));
    Ok(stroke)
}

/// The ways that a segment leaves and arrives, if it goes anywhere.
fn tangents(segment: &PathSeg) -> Option<[kurbo::Vec2; 2]> {
    let CubicBez { p0, p1, p2, p3 } = segment.to_cubic();
    let first = |steps: [kurbo::Vec2; 3]| steps.into_iter().find(|step| step.hypot() > 1e-4);
    Some([first([p1 - p0, p2 - p0, p3 - p0])?, first([p3 - p2, p3 - p1, p3 - p0])?])
}

fn is_corner(before: &PathSeg, after: &PathSeg) -> bool {
    let is_long_line = |segment: &PathSeg| matches!(segment, PathSeg::Line(line) if line.length() > LONG_LINE);
    let Some(([_, arriving], [leaving, _])) = tangents(before).zip(tangents(after)) else { return true };
    let turn = arriving.cross(leaving).atan2(arriving.dot(leaving)).abs();
    turn > SHARP || (is_long_line(before) && is_long_line(after))
}
