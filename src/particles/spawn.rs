//! Where in its shape a particle is born, and which way it is aimed.

use std::sync::Arc;

use fearless_simd::prelude::*;
use glam::Vec2;

use super::block::{Block, Column, Points, vector_rows};
use super::varying::{Drawn, Property, Varying};
use super::{Particles, Shape};
use crate::base::curve::{Curve, Ramp};
use crate::base::lanes::{Floats, Pairs, WIDEST, Words, heading, splat};
use crate::base::pose::Pose;
use crate::base::track::Range;
use crate::path::Route;

#[derive(Debug)]
pub struct Spawn {
    form: Form,
    scatter: Vec2,
    growth: Option<Ramp>,
    even: bool,
    outward: bool,
    pub direction: Varying,
    /// The shape's end meets its start.
    pub wraps: bool,
}

#[derive(Debug)]
enum Form {
    Point,
    Line {
        span: Vec2,
        normal: f32,
    },
    Area(Vec2),
    Outline(Vec2),
    /// `hole` is the share of the area that is left out in the middle.
    Round {
        radii: Vec2,
        hole: f32,
        arc: Range,
    },
    Path(Arc<Route>, Pose),
}

/// A block's births, in the layer's space.
#[derive(Default)]
pub struct Births {
    spots: Points,
    /// Otherwise they are all at the centre, and `spots` is not filled in.
    is_spread: bool,
    pub direction: Drawn,
}

impl Births {
    pub fn spots(&self) -> &Points {
        static CENTRE: Points = Points { x: Column::ZERO, y: Column::ZERO };
        if self.is_spread { &self.spots } else { &CENTRE }
    }
}

impl Spawn {
    /// `path` is the route that a `Path` shape names, and where it stands.
    pub fn new(particles: &Particles, path: Option<(Arc<Route>, Pose)>) -> Self {
        let round = |radius: f32, inner: f32, aspect: f32, arc| Form::Round {
            radii: Vec2::new(radius, radius * aspect),
            hole: (inner.max(0.0) / radius.max(1e-6)).powi(2),
            arc,
        };
        let form = match &particles.shape {
            Shape::Point => Form::Point,
            Shape::Line(line) => {
                Form::Line { span: Vec2::from_angle(line.angle.to_radians()) * line.length, normal: line.angle - 90.0 }
            }
            Shape::Box(shape) if shape.edge => Form::Outline(shape.size),
            Shape::Box(shape) => Form::Area(shape.size),
            Shape::Disc(disc) => round(disc.radius, 0.0, disc.aspect, disc.arc),
            Shape::Ring(ring) => round(ring.radius, ring.radius - ring.thickness, ring.aspect, ring.arc),
            Shape::Path(_) => path.map_or(Form::Point, |(route, pose)| Form::Path(route, pose)),
        };
        let is_full_turn = |arc: Range| (arc.1 - arc.0).abs() >= 359.99;
        let wraps = match &form {
            Form::Point => is_full_turn(particles.direction.from),
            Form::Round { arc, .. } => is_full_turn(*arc),
            Form::Outline(_) => true,
            Form::Path(route, _) => matches!(route.strokes(), [only] if only.is_closed()),
            Form::Line { .. } | Form::Area(_) => false,
        };
        Self {
            form,
            scatter: particles.scatter,
            growth: particles.shape_curve.as_ref().map(Curve::ramp),
            even: particles.even,
            outward: particles.outward,
            direction: Varying::new(&particles.direction, Property::Direction),
            wraps,
        }
    }

    #[inline(always)]
    pub fn bear<S: Simd>(&self, simd: S, block: &Block, births: &mut Births) {
        let is_point = matches!(self.form, Form::Point);
        self.direction.draw(simd, block, (self.even && is_point).then_some(&block.order.x), &mut births.direction);
        births.is_spread = !is_point || self.scatter != Vec2::ZERO;
        if births.is_spread {
            simd.vectorize(
                #[inline(always)]
                || self.spread(simd, block, births),
            );
        }
    }

    #[inline(always)]
    fn spread<S: Simd>(&self, simd: S, block: &Block, births: &mut Births) {
        for row in vector_rows::<S>(block.len) {
            let ids = block.ids(simd, row);
            let (mut spot, normal) = self.in_shape(simd, block, row, ids);
            if let Some(growth) = &self.growth {
                spot = spot * growth.at_lanes::<S>(block.phase.load(simd, row));
            }
            if self.scatter != Vec2::ZERO {
                spot.x += Property::ScatterX.draw::<S>(Range(-self.scatter.x, self.scatter.x), ids);
                spot.y += Property::ScatterY.draw::<S>(Range(-self.scatter.y, self.scatter.y), ids);
            }
            births.spots.store(row, spot);
            if self.outward {
                births.direction.base.store::<S>(row, births.direction.base.load(simd, row) + normal);
            }
        }
    }

    /// A spot, and the angle that is outward there.
    #[inline(always)]
    fn in_shape<S: Simd>(&self, simd: S, block: &Block, row: usize, ids: Words<S>) -> (Pairs<S>, Floats<S>) {
        let Pairs { x: place, y: depth } = if self.even {
            block.order.load(simd, row)
        } else {
            Pairs { x: Property::Place.unit::<S>(ids), y: Property::Depth.unit::<S>(ids) }
        };
        match &self.form {
            Form::Point => (Pairs::splat(simd, Vec2::ZERO), splat(simd, 0.0)),
            Form::Line { span, normal } => (Pairs::splat(simd, *span) * (place - 0.5), splat(simd, *normal)),
            Form::Area(size) => {
                let spot = Pairs::<S> { x: (place - 0.5) * size.x, y: (depth - 0.5) * size.y };
                (spot, spot.degrees())
            }
            Form::Outline(size) => on_outline::<S>(*size, place),
            Form::Round { radii, hole, arc } => {
                let angle = place.mul_add(arc.1 - arc.0, arc.0);
                let unit = heading::<S>(angle) * depth.mul_add(1.0 - hole, *hole).sqrt();
                (Pairs { x: unit.x * radii.x, y: unit.y * radii.y }, angle)
            }
            Form::Path(route, pose) => self.on_path::<S>(route, pose, place),
        }
    }

    #[inline(always)]
    fn on_path<S: Simd>(&self, route: &Route, pose: &Pose, place: Floats<S>) -> (Pairs<S>, Floats<S>) {
        let mut found = [[0.0; WIDEST]; 4];
        for (lane, &share) in place.as_slice().iter().enumerate() {
            let Some((line, along)) = route.locate(share) else { break };
            let piece = line.piece_at(along);
            let (point, chord) = (piece.point(along), piece.direction);
            [found[0][lane], found[1][lane], found[2][lane], found[3][lane]] = [point.x, point.y, chord.x, chord.y];
        }
        let [x, y, chord_x, chord_y] = [0, 1, 2, 3].map(
            #[inline(always)]
            |part| Floats::<S>::from_slice(place.token(), &found[part][..Floats::<S>::LEN]),
        );
        let (spot, tangent) = (Pairs::<S> { x, y }, Pairs::<S> { x: chord_x, y: chord_y });
        let axis = Pairs::splat(place.token(), pose.apply_to_vector(Vec2::X));
        (spot.turned(axis) + Pairs::splat(place.token(), pose.position), tangent.degrees() + (pose.rotation - 90.0))
    }
}

/// Clockwise round a rectangle from its top left. The second half is the first, turned about.
#[inline(always)]
fn on_outline<S: Simd>(size: Vec2, place: Floats<S>) -> (Pairs<S>, Floats<S>) {
    let simd = place.token();
    let half = (place * 2.0).floor();
    let distance = (place * 2.0 - half) * (size.x + size.y);
    let spot = Pairs { x: distance.min(size.x) - size.x / 2.0, y: (distance - size.x).max(0.0) - size.y / 2.0 };
    let normal = distance.simd_lt(size.x).select(splat(simd, -90.0), splat(simd, 0.0));
    (spot * half.mul_add(-2.0, 1.0), half.mul_add(180.0, normal))
}
