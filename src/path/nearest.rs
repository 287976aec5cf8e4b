//! Finds the point of a stroke that is nearest to another, without looking at all of it.

use std::ops::Range;

use glam::Vec2;

use super::StrokeLine;
use crate::base::pose::{distance_to_segment, project_on_segment};

/// The straight lines in each of the smallest boxes.
const LEAF: usize = 8;
/// This many lines are quicker to look through than to search.
const FEW: usize = 64;
/// The first splits go by order, as searches keep to a stretch. The rest go by place, which parts a spiral's windings.
const SPLITS_BY_ORDER: u32 = 3;
/// Distances that differ by less than this are the same.
const TIE: f32 = 1e-4;

/// The point of a stroke that is nearest to another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nearest {
    /// Where it is.
    pub point: Vec2,
    /// How far along the stroke it is.
    pub along: f32,
    /// How far it is from the other point.
    pub distance: f32,
}

/// A box round some lines, all of which are within `first..end`.
#[derive(Clone, Copy, Debug)]
struct Bounds {
    min: Vec2,
    max: Vec2,
    first: usize,
    end: usize,
    /// For the smallest boxes: how far the lines stray from their chord. That bounds a slanting curve more tightly.
    bulge: f32,
}

impl Bounds {
    fn with(self, other: Self) -> Self {
        let (min, max) = (self.min.min(other.min), self.max.max(other.max));
        Self { min, max, first: self.first.min(other.first), end: self.end.max(other.end), bulge: 0.0 }
    }

    fn distance(&self, target: Vec2) -> f32 {
        (self.min - target).max(target - self.max).max(Vec2::ZERO).length()
    }
}

/// A binary tree in a list: each box is followed by the tree of its first half, and then by that of the rest.
#[derive(Debug)]
pub struct Boxes(Vec<Bounds>);

impl Boxes {
    fn new(points: &[Vec2]) -> Self {
        let leaf = |first: usize| {
            let end = (first + LEAF).min(points.len() - 1);
            let mut leaf = Bounds { min: Vec2::MAX, max: Vec2::MIN, first, end, bulge: 0.0 };
            for &point in &points[first..=end] {
                (leaf.min, leaf.max) = (leaf.min.min(point), leaf.max.max(point));
                leaf.bulge = leaf.bulge.max(distance_to_segment(point, points[first], points[end]));
            }
            leaf
        };
        let mut leaves: Vec<_> = (0..points.len() - 1).step_by(LEAF).map(leaf).collect();
        let mut boxes = Self(Vec::with_capacity(2 * leaves.len()));
        boxes.add(&mut leaves, 0);
        boxes
    }

    fn add(&mut self, leaves: &mut [Bounds], depth: u32) {
        let whole = leaves[1..].iter().copied().fold(leaves[0], Bounds::with);
        self.0.push(whole);
        if leaves.len() == 1 {
            return;
        }
        let (half, axis) = (leaves.len() / 2, (whole.max - whole.min).max_position());
        if depth >= SPLITS_BY_ORDER {
            leaves.select_nth_unstable_by(half, |a, b| (a.min + a.max)[axis].total_cmp(&(b.min + b.max)[axis]));
        }
        self.add(&mut leaves[..half], depth + 1);
        self.add(&mut leaves[half..], depth + 1);
    }
}

impl StrokeLine {
    /// The point of the stroke nearest to `target`.
    pub fn nearest(&self, target: Vec2) -> Nearest {
        self.nearest_within(target, 0.0, self.length())
    }

    /// The nearest point between two distances along the stroke. The earliest wins a tie.
    pub fn nearest_within(&self, target: Vec2, from: f32, to: f32) -> Nearest {
        let start = self.piece_at(from);
        let best = Nearest { point: start.point(from), along: from, distance: start.point(from).distance(target) };
        if self.points().len() < 2 {
            return best;
        }
        let lines = start.index..self.piece_at(to).index + 1;
        let mut search = Search { line: self, target, from, to, best_line: lines.start, lines: lines.clone(), best };
        if lines.len() <= FEW {
            search.visit(lines);
        } else {
            search.descend(&self.boxes.get_or_init(|| Boxes::new(self.points())).0);
        }
        search.best
    }
}

struct Search<'a> {
    line: &'a StrokeLine,
    target: Vec2,
    from: f32,
    to: f32,
    lines: Range<usize>,
    best: Nearest,
    best_line: usize,
}

impl Search<'_> {
    fn would_win(&self, line: usize, distance: f32) -> bool {
        distance < self.best.distance + if line < self.best_line { TIE } else { -TIE }
    }

    fn descend(&mut self, tree: &[Bounds]) {
        if let [leaf] = tree {
            let points = self.line.points();
            if self.would_win(
                leaf.first,
                distance_to_segment(self.target, points[leaf.first], points[leaf.end]) - leaf.bulge,
            ) {
                self.visit(leaf.first..leaf.end);
            }
            return;
        }
        let (first, rest) = tree[1..].split_at(tree.len().div_ceil(2) / 2 * 2 - 1);
        let mut halves = [(first, first[0].distance(self.target)), (rest, rest[0].distance(self.target))];
        if halves[1].1 < halves[0].1 {
            halves.swap(0, 1);
        }
        for (half, distance) in halves {
            let first = half[0].first.max(self.lines.start);
            if first < half[0].end.min(self.lines.end) && self.would_win(first, distance) {
                self.descend(half);
            }
        }
    }

    fn visit(&mut self, lines: Range<usize>) {
        for index in lines.start.max(self.lines.start)..lines.end.min(self.lines.end) {
            let piece = self.line.piece(index);
            let (near, far) = (piece.span.start.max(self.from), piece.span.end.min(self.to));
            let (a, b) = (piece.point(near), piece.point(far));
            let share = project_on_segment(self.target, a, b);
            let (point, along) = (a.lerp(b, share), near + (far - near) * share);
            let distance = point.distance(self.target);
            if self.would_win(index, distance) {
                (self.best, self.best_line) = (Nearest { point, along, distance }, index);
            }
        }
    }
}
