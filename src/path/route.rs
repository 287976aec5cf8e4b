//! A path's strokes, measured by length.

use std::sync::OnceLock;

use glam::Vec2;

use super::nearest::Boxes;
use super::piece::Piece;
use super::{Path, Stroke, spline};

/// The flattened points that one effect may take, which bounds its memory. Past it all curves are coarser alike.
const POINT_BUDGET: f64 = 500_000.0;
/// A flattened curve never turns this sharply (a cosine), but at a cusp.
const CUSP: f32 = 0.5;

/// All the strokes of a path, in the layer's own coordinates.
#[derive(Debug)]
pub struct Route {
    strokes: Vec<StrokeLine>,
    /// The summed length of all strokes up to and including each.
    ends: Vec<f64>,
}

impl Route {
    /// Measures `path`. Strokes with no points are kept, so indices match the path's.
    pub fn new(path: &Path) -> Self {
        Self::among(path, Self::count_steps(path))
    }

    /// The straight lines that `path` takes at full detail.
    pub(crate) fn count_steps(path: &Path) -> u64 {
        let spans = path.strokes.iter().flat_map(|stroke| spline::spans(stroke, path.tension));
        spans.map(|span| span.count_steps() as u64).sum()
    }

    /// As [`new`](Self::new), in an effect whose paths take `step_count` straight lines in all at full detail.
    pub(crate) fn among(path: &Path, step_count: u64) -> Self {
        let detail = (POINT_BUDGET / step_count as f64).min(1.0);
        let strokes: Vec<_> = path.strokes.iter().map(|stroke| StrokeLine::new(stroke, path.tension, detail)).collect();
        let ends = strokes.iter().scan(0.0, |sum, stroke| {
            *sum += f64::from(stroke.length());
            Some(*sum)
        });
        Self { ends: ends.collect(), strokes }
    }

    /// The strokes, in order.
    pub fn strokes(&self) -> &[StrokeLine] {
        &self.strokes
    }

    /// The length of all strokes together.
    pub fn length(&self) -> f64 {
        self.ends.last().copied().unwrap_or(0.0)
    }

    /// The length of the strokes before the one at `index`.
    pub fn length_before(&self, index: usize) -> f64 {
        self.ends[..index].last().copied().unwrap_or(0.0)
    }

    /// The stroke, and the distance along it, at `share` of the whole length.
    #[inline]
    pub(crate) fn locate(&self, share: f32) -> Option<(&StrokeLine, f32)> {
        let distance = f64::from(share) * self.length();
        let index = self.ends.partition_point(|&end| end <= distance).min(self.ends.len().checked_sub(1)?);
        Some((&self.strokes[index], (distance - self.length_before(index)) as f32))
    }
}

/// One stroke as short straight lines, within 0.02 px of its spline.
#[derive(Debug, Default)]
pub struct StrokeLine {
    points: Vec<Vec2>,
    distances: Vec<f32>,
    /// Of unit length, from each point to the next.
    directions: Vec<Vec2>,
    /// For each of twice as many even stretches as there are points: the last point before it.
    index: Vec<u32>,
    stretches_per_pixel: f32,
    /// Built when it is first searched, which most strokes never are.
    pub(super) boxes: OnceLock<Boxes>,
    knots: Vec<f32>,
    corners: Vec<f32>,
    checkpoints: Vec<f32>,
    closed: bool,
}

impl StrokeLine {
    fn new(stroke: &Stroke, tension: f32, detail: f64) -> Self {
        let Some(&first) = stroke.points.first() else { return Self::default() };
        let mut line = Self { points: vec![first], distances: vec![0.0], knots: vec![0.0], ..Self::default() };
        line.closed = stroke.closed;
        let (mut length, mut previous, mut heading, mut sharp) = (0.0f64, first, None::<Vec2>, false);
        for span in spline::spans(stroke, tension) {
            for point in span.flatten(detail) {
                let Some(direction) = (point - previous).try_normalize() else { continue };
                if heading.is_some_and(|heading| heading.dot(direction) < if sharp { 0.999_999 } else { CUSP }) {
                    line.corners.push(length as f32);
                }
                length += f64::from(point.distance(previous));
                line.points.push(point);
                line.distances.push(length as f32);
                line.directions.push(direction);
                (previous, heading, sharp) = (point, Some(direction), false);
            }
            sharp |= span.ends_sharply;
            line.knots.push(length as f32);
        }
        line.build_index();
        line.checkpoints = if stroke.checkpoints.is_empty() {
            line.knots[..stroke.points.len()].to_vec()
        } else {
            line.project_in_order(&stroke.checkpoints)
        };
        line
    }

    fn build_index(&mut self) {
        self.stretches_per_pixel = 2.0 * self.points.len() as f32 / self.length().max(1e-6);
        let mut point = 0;
        for stretch in 0..=self.stretch(f32::MAX) + 1 {
            point +=
                self.distances[point + 1..].iter().take_while(|&&distance| self.stretch(distance) < stretch).count();
            self.index.push(point.min(self.points.len().saturating_sub(2)) as u32);
        }
    }

    #[inline(always)]
    fn stretch(&self, along: f32) -> usize {
        ((along * self.stretches_per_pixel) as u32 as usize).min(2 * self.points.len())
    }

    fn project_in_order(&self, points: &[Vec2]) -> Vec<f32> {
        let project = |passed: &mut f32, &point| {
            *passed = self.nearest_within(point, *passed, self.length()).along;
            Some(*passed)
        };
        points.iter().scan(0.0, project).collect()
    }

    /// The ends of its straight lines.
    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    /// Its length in pixels.
    pub fn length(&self) -> f32 {
        self.distances.last().copied().unwrap_or(0.0)
    }

    /// The distance along it of each control point. A closed stroke has its first point again at the end.
    pub fn knots(&self) -> &[f32] {
        &self.knots
    }

    /// The distance along it of each checkpoint.
    pub fn checkpoints(&self) -> &[f32] {
        &self.checkpoints
    }

    /// The distances at which its direction jumps.
    pub(crate) fn corners(&self) -> &[f32] {
        &self.corners
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.closed
    }

    /// Each flattened point from `from` up to, not including, `until`, with its distance.
    pub(crate) fn samples(&self, from: f32, until: f32) -> impl Iterator<Item = (Vec2, f32)> {
        let first = self.distances.partition_point(|&distance| distance < from);
        (first..self.points.len())
            .map(|index| (self.points[index], self.distances[index]))
            .take_while(move |sample| sample.1 < until)
    }

    /// The index of the point that starts the line holding `along`.
    #[inline(always)]
    fn line_at(&self, along: f32) -> usize {
        let stretch = self.stretch(along);
        let (first, last) = (self.index[stretch] as usize, self.index[stretch + 1] as usize);
        if last - first > 2 {
            return first + self.distances[first + 1..=last].partition_point(|&distance| distance <= along);
        }
        // Distances may come in any order, so a branch here would often be guessed wrong.
        let passed = |point: usize| usize::from((point <= last) & (self.distances[point.min(last)] <= along));
        first + passed(first + 1) + passed(first + 2)
    }

    #[inline(always)]
    pub(super) fn piece(&self, index: usize) -> Piece {
        let (ends, distances) = (&self.points[index..index + 2], &self.distances[index..index + 2]);
        Piece::new(index, [ends[0], ends[1]], self.directions[index], distances[0]..distances[1])
    }

    /// The straight line that holds a distance along it.
    #[inline(always)]
    pub(crate) fn piece_at(&self, along: f32) -> Piece {
        match self.points[..] {
            [] => Piece::dot(Vec2::ZERO),
            [only] => Piece::dot(only),
            _ => self.piece(self.line_at(along)),
        }
    }

    /// As [`piece_at`](Self::piece_at), and quicker if it is the one after `last`.
    #[inline(always)]
    pub(super) fn piece_after(&self, last: &Piece, along: f32) -> Piece {
        match self.distances.get(last.index + 1..last.index + 3) {
            Some(&[from, to]) if (from..to).contains(&along) => self.piece(last.index + 1),
            _ => self.piece_at(along),
        }
    }

    /// Tells a piece how the stroke turns at its ends.
    #[inline(always)]
    pub(super) fn bend(&self, piece: &mut Piece) {
        let beyond = |joint: usize, neighbour: usize| match self.directions.get(neighbour) {
            Some(&direction) if !self.has_corner_at(self.distances[joint]) => direction,
            _ => piece.direction,
        };
        let (before, after) =
            (beyond(piece.index, piece.index.wrapping_sub(1)), beyond(piece.index + 1, piece.index + 1));
        piece.bend(before, after);
    }

    /// The point at a distance along it, held at the ends.
    pub fn point_at(&self, along: f32) -> Vec2 {
        self.piece_at(along).point(along)
    }

    /// The unit tangent at a distance along it. A stroke with no length points right.
    pub fn direction_at(&self, along: f32) -> Vec2 {
        let mut piece = self.piece_at(along);
        self.bend(&mut piece);
        piece.heading(along).normalize_or(Vec2::X)
    }

    #[inline]
    pub(crate) fn has_corner_at(&self, along: f32) -> bool {
        self.corners.binary_search_by(|corner| corner.total_cmp(&along)).is_ok()
    }
}
