//! Draws a path: its guide, and its ink as far as it has been revealed or traced.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use glam::Vec2;

use super::{Path, Route, StrokeLine, Travel};
use crate::base::anchor::Scene;
use crate::base::blend::Blend;
use crate::base::builtin::Builtin;
use crate::base::color::{Color, Gradient};
use crate::base::draw_list::{DrawList, Material, Vertex};
use crate::base::pose::Pose;
use crate::base::ribbon::{Fit, Node, Ribbon, Spot};
use crate::base::time::Flicks;

/// A [`Path`], ready to draw.
#[derive(Debug)]
pub struct Ink {
    pub route: Arc<Route>,
    reveal: Option<Travel>,
    width: f32,
    tile: Option<f32>,
    ribbon: Ribbon,
    guide: Option<(Color, Ribbon)>,
    /// Each whole stroke in the layer's space, from when it is first drawn.
    spots: Vec<OnceLock<Vec<Spot>>>,
    /// Each stroke's outline, with the indices of its triangles.
    outlines: Vec<(Vec<Vec2>, Vec<u32>)>,
}

thread_local! {
    static SPOTS: RefCell<Vec<Spot>> = const { RefCell::new(Vec::new()) };
}

/// A round end has this many slices.
const CAP_SLICES: u32 = 10;
/// A line whose width or colour varies has at least this many nodes.
const VARYING_NODES: f32 = 48.0;

impl Ink {
    pub fn new(path: &Path, route: Arc<Route>, blend: Blend) -> Self {
        let triangulated = |outline: &Vec<Vec2>| {
            let mut triangles = Vec::new();
            earcut::Earcut::new().earcut(outline.iter().map(|point| point.to_array()), &[], &mut triangles);
            (outline.clone(), triangles)
        };
        let ribbon = |color: &Gradient, material| Ribbon {
            width: path.taper.ramp(),
            color: color.ramp(),
            left_v: 0.0,
            material,
        };
        Self {
            reveal: path.reveal.as_ref().map(|reveal| Travel::revealing(route.clone(), reveal)),
            route,
            width: path.width,
            tile: path.tile,
            ribbon: ribbon(
                &path.color,
                Material { tiled: path.tile.is_some(), ..Material::new(path.texture.clone(), blend) },
            ),
            guide: path
                .guide
                .map(|color| (color, ribbon(&Gradient::default(), Material::new(Builtin::Line.into(), Blend::Normal)))),
            spots: vec![OnceLock::new(); path.strokes.len()],
            outlines: path.strokes.iter().map(|stroke| triangulated(&stroke.outline)).collect(),
        }
    }

    /// When it has drawn itself on, if it does.
    pub fn reveal_end(&self) -> Option<Flicks> {
        self.reveal.as_ref().map(Travel::end)
    }

    /// The stroke, and the distance along it, that the ink has reached at the layer's own `time`.
    pub fn revealed(&self, time: Flicks) -> (usize, f32) {
        let unfinished = self.reveal.as_ref().filter(|reveal| !reveal.is_empty() && time < reveal.end());
        unfinished.map_or((self.route.strokes().len(), 0.0), |reveal| reveal.at(time))
    }

    pub fn draw(&self, scene: &Scene, (tip_stroke, tip_along): (usize, f32), list: &mut DrawList) {
        let pose = scene.present;
        if let Some((color, ribbon)) = &self.guide {
            let color = *color * scene.tint;
            for (stroke, (outline, triangles)) in self.outlines.iter().enumerate() {
                if triangles.is_empty() {
                    self.draw_line(stroke, f32::MAX, &pose, ribbon, color, list);
                } else {
                    fill(outline.iter().map(|&point| pose.apply(point)), triangles, color, &ribbon.material, list);
                }
            }
        }
        let whole = (0..tip_stroke).map(|stroke| (stroke, f32::MAX));
        for (stroke, until) in whole.chain((tip_along > 0.0).then_some((tip_stroke, tip_along))) {
            self.draw_line(stroke, until, &pose, &self.ribbon, scene.tint, list);
        }
    }

    /// A spot at each of the line's points, and more between them if its width or colour varies.
    fn spots_of(&self, line: &StrokeLine) -> Vec<Spot> {
        let length = line.length().max(1e-6);
        let varies = !self.ribbon.width.pieces.is_empty() || !self.ribbon.color.steps.is_empty();
        let longest_step = if varies { length / VARYING_NODES } else { f32::MAX };
        let (mut spots, mut previous) = (Vec::new(), 0.0);
        for (point, along) in line.samples(0.0, f32::MAX) {
            let steps = ((along - previous) / longest_step).ceil();
            let between = (1..steps as u32).map(|step| previous + (along - previous) * step as f32 / steps);
            spots.extend(between.map(|along| Spot::new(line.point_at(along), along / length, false)));
            spots.push(Spot::new(point, along / length, line.has_corner_at(along)));
            previous = along;
        }
        spots
    }

    fn draw_line(&self, stroke: usize, until: f32, pose: &Pose, ribbon: &Ribbon, tint: Color, list: &mut DrawList) {
        let Some(line) = self.route.strokes().get(stroke).filter(|line| self.width != 0.0 && !line.points().is_empty())
        else {
            return;
        };
        let (length, until) = (line.length().max(1e-6), until.min(line.length()));
        let u_span = self.tile.map_or(1.0, |tile| length / tile);
        let fit = Fit { half_width: self.width / 2.0 * pose.scale, tint, u_start: 0.0, u_span, tile: None };
        let whole = self.spots[stroke].get_or_init(|| self.spots_of(line));
        let is_ring = line.is_closed() && until >= line.length() && line.points().len() > 2;
        let is_smooth_ring = is_ring && line.direction_at(0.0).dot(line.direction_at(length)) > 0.98;
        SPOTS.with_borrow_mut(|spots| {
            spots.clear();
            spots.extend_from_slice(&whole[..whole.partition_point(|spot| spot.along < until / length)]);
            spots.push(Spot::new(line.point_at(until), until / length, false));
            let affine = pose.affine();
            spots.iter_mut().for_each(|spot| spot.position = affine.transform_point2(spot.position));
            // A dot has no length, and is drawn by its two caps.
            spots.resize(spots.len().max(2), spots[0]);
            let first = list.vertices.len();
            let [start, end] = ribbon.draw_with_ends(spots, &fit, list);
            let edges = match &mut list.vertices[first..] {
                [left, right, .., last_left, last_right] if is_smooth_ring => {
                    // The two ends of a ring meet on one line, so that no crack shows.
                    for (start, end) in [(left, last_left), (right, last_right)] {
                        start.position = start.position.midpoint(end.position);
                        end.position = start.position;
                    }
                    return;
                }
                [_, right, .., last_left, _] => [right.position - start.position, last_left.position - end.position],
                _ => [Vec2::Y * start.half_width, Vec2::NEG_Y * start.half_width],
            };
            [start, end].iter().zip(edges).for_each(|(node, edge)| cap(node, edge, &ribbon.material, list));
        });
    }
}

/// Half a disc, clockwise from `edge`. The texture's middle is at its centre, so a soft line ends in a soft glow.
fn cap(node: &Node, edge: Vec2, material: &Material, list: &mut DrawList) {
    let (centre, first_index) = (list.vertices.len() as u32, list.indices.len());
    let vertex =
        |offset: Vec2, v: f32| Vertex { position: node.position + offset, uv: Vec2::new(node.u, v), color: node.color };
    let turn = Vec2::from_angle(std::f32::consts::PI / CAP_SLICES as f32);
    let rim = std::iter::successors(Some(edge), |&offset| Some(turn.rotate(offset))).take(CAP_SLICES as usize + 1);
    list.vertices.push(vertex(Vec2::ZERO, 0.5));
    list.vertices.extend(rim.map(|offset| vertex(offset, 0.0)));
    list.indices.extend((1..=CAP_SLICES).flat_map(|slice| [centre, centre + slice, centre + slice + 1]));
    list.commit_mesh(material, first_index);
}

fn fill(points: impl Iterator<Item = Vec2>, triangles: &[u32], color: Color, material: &Material, list: &mut DrawList) {
    let (first_vertex, first_index) = (list.vertices.len() as u32, list.indices.len());
    list.vertices.extend(points.map(|position| Vertex { position, uv: Vec2::splat(0.5), color: color.to_bytes() }));
    list.indices.extend(triangles.iter().map(|index| first_vertex + index));
    list.commit_mesh(material, first_index);
}
