//! Changes to strokes, with corners staying on their points and checkpoints on the curve.

use std::collections::BTreeSet;

use glam::Vec2;

use crate::base::pose::distance_to_segment;
use crate::editor::selection::PointId;
use crate::path::{Path, Route, Stroke};

/// A drawn line has a corner where it turns more sharply than this cosine.
const CORNER_TURN: f32 = 0.35;
const MOST_FITTED_POINTS: usize = 200;

pub fn insert_point(stroke: &mut Stroke, index: usize, point: Vec2) {
    stroke.points.insert(index, point);
    stroke.corners.iter_mut().filter(|corner| **corner as usize >= index).for_each(|corner| *corner += 1);
}

/// A stroke goes with its last point.
pub fn delete_points(path: &mut Path, points: &BTreeSet<PointId>) {
    for &(index, point) in points.iter().rev() {
        let stroke = &mut path.strokes[index];
        stroke.points.remove(point);
        stroke.corners.retain(|&corner| corner as usize != point);
        stroke.corners.iter_mut().filter(|corner| **corner as usize > point).for_each(|corner| *corner -= 1);
        if stroke.points.is_empty() {
            path.strokes.remove(index);
        }
    }
}

/// Makes all of `points` corners, or if they all are already, smooth.
pub fn toggle_corners(path: &mut Path, points: &BTreeSet<PointId>) {
    let all_sharp = points.iter().all(|&(stroke, point)| path.strokes[stroke].corners.contains(&(point as u32)));
    for &(stroke, point) in points {
        let corners = &mut path.strokes[stroke].corners;
        corners.retain(|&corner| corner as usize != point);
        corners.extend((!all_sharp).then_some(point as u32));
        corners.sort_unstable();
    }
}

/// A closed stroke keeps its first point.
pub fn reverse(stroke: &mut Stroke) {
    let (count, kept) = (stroke.points.len() as u32, usize::from(stroke.closed).min(stroke.points.len()));
    stroke.points[kept..].reverse();
    stroke.checkpoints.reverse();
    stroke.corners.iter_mut().for_each(|corner| *corner = (count - 1 - *corner + kept as u32) % count);
    stroke.corners.sort_unstable();
}

pub fn move_points(path: &mut Path, points: &BTreeSet<PointId>, offset: Vec2) {
    points.iter().for_each(|&(stroke, point)| {
        let point = &mut path.strokes[stroke].points[point];
        *point = tidy(*point + offset);
    });
}

fn measure(stroke: &Stroke, tension: f32) -> Route {
    Route::new(&Path {
        tension,
        strokes: vec![Stroke { checkpoints: Vec::new(), ..stroke.clone() }],
        ..Path::default()
    })
}

/// Puts each checkpoint on the nearest point of the curve, and puts them in order along it.
pub fn settle_checkpoints(stroke: &mut Stroke, tension: f32) {
    if stroke.checkpoints.is_empty() {
        return;
    }
    let route = measure(stroke, tension);
    let mut places: Vec<_> = stroke.checkpoints.iter().map(|&point| route.strokes()[0].nearest(point)).collect();
    places.sort_by(|a, b| a.along.total_cmp(&b.along));
    stroke.checkpoints = places.iter().map(|place| tidy(place.point)).collect();
}

/// Rounded to a tenth of a pixel, so that presets stay readable.
pub fn tidy(point: Vec2) -> Vec2 {
    (point * 10.0).round() / 10.0 + 0.0
}

/// Few control points whose spline stays within `tolerance` of a drawn line.
pub fn fit(line: &[Vec2], tension: f32, tolerance: f32) -> Stroke {
    let corners = find_corners(line, tolerance * 5.0);
    let mut kept: BTreeSet<usize> = corners.iter().copied().chain([0, line.len() - 1]).collect();
    let build = |kept: &BTreeSet<usize>| Stroke {
        corners: kept.iter().zip(0..).filter(|(index, _)| corners.contains(index)).map(|(_, place)| place).collect(),
        ..Stroke::through(kept.iter().map(|&index| tidy(line[index])))
    };
    let worst = |kept: &BTreeSet<usize>| {
        let (route, ends): (_, Vec<usize>) = (measure(&build(kept), tension), kept.iter().copied().collect());
        let curve = &route.strokes()[0];
        let errors = ends.windows(2).zip(curve.knots().windows(2)).flat_map(|(span, knots)| {
            (span[0] + 1..span[1])
                .map(move |index| (index, curve.nearest_within(line[index], knots[0], knots[1]).distance))
        });
        errors.filter(|error| error.1 > tolerance).max_by(|a, b| a.1.total_cmp(&b.1)).map(|error| error.0)
    };
    while let Some(index) = worst(&kept).filter(|_| kept.len() < MOST_FITTED_POINTS) {
        // A cardinal spline loops where a short span meets a long one, so a span is split near its middle.
        let (from, to) =
            (kept.range(..index).last().map_or(0, |from| *from), kept.range(index..).next().map_or(index, |to| *to));
        kept.insert(index.clamp(from + (to - from) / 3, to - (to - from) / 3));
    }
    // Later points often make earlier ones needless.
    for index in
        kept.clone().into_iter().filter(|index| (1..line.len() - 1).contains(index) && !corners.contains(index))
    {
        kept.remove(&index);
        if worst(&kept).is_some() {
            kept.insert(index);
        }
    }
    build(&kept)
}

/// The sharpest point of each place where the line turns hard within `reach`.
fn find_corners(line: &[Vec2], reach: f32) -> Vec<usize> {
    let sharpness = |index: usize| {
        let is_far = |point: &&Vec2| point.distance(line[index]) >= reach;
        let (before, after) = (*line[..index].iter().rev().find(is_far)?, *line[index..].iter().find(is_far)?);
        let turn = (line[index] - before).normalize().dot((after - line[index]).normalize());
        (turn < CORNER_TURN).then(|| (index, distance_to_segment(line[index], before, after) - turn * reach))
    };
    let sharp: Vec<_> = (0..line.len()).filter_map(sharpness).collect();
    let runs = sharp.chunk_by(|a, b| a.0 + 1 == b.0);
    runs.filter_map(|run| run.iter().max_by(|a, b| a.1.total_cmp(&b.1))).map(|corner| corner.0).collect()
}
