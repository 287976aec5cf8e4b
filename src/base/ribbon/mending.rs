//! Lays a ribbon that rests, turns sharply or would fold: those nodes one by one, and the rest as they were found.

use std::ops::Range;

use glam::{Vec2, vec2};

use super::APART;
use super::nodes::{Line, Node, field};
use crate::base::draw_list::Vertex;
use crate::base::reused::Reused;

/// The angle of each slice of a round join.
const JOIN_SLICE: f32 = 0.4;

/// Appends a left and a right vertex for each node, and more at joins. A line that goes nowhere gets none.
///
/// `smooth` has the vertices of the nodes that need no care.
pub fn lay(line: &Line, smooth: &[Vertex], left_v: f32, vertices: &mut Reused<Vertex>) {
    let Some((_, arriving)) = next_apart(line, 0) else { return };
    let first_vertex = vertices.len();
    let mut strip = Strip {
        line,
        vertices,
        first_vertex,
        left_v,
        index: 0,
        arriving,
        previous: None,
        pinned: [None; 2],
        is_bent: false,
    };
    while strip.index < line.len {
        if strip.is_bent || line.value(strip.index, field::NEEDS_CARE) != 0.0 {
            strip.walk()
        } else {
            strip.glide(smooth)
        }
    }
}

/// The first node after `index` that lies elsewhere, and the direction to it.
#[inline(always)]
fn next_apart(line: &Line, index: usize) -> Option<(usize, Vec2)> {
    let from = line.position(index);
    let next = (index + 1..line.len).find(|&next| line.position(next).distance_squared(from) > APART * APART)?;
    Some((next, (line.position(next) - from).normalize()))
}

struct Strip<'a> {
    line: &'a Line<'a>,
    vertices: &'a mut Reused<Vertex>,
    first_vertex: usize,
    left_v: f32,
    /// The next node, the direction in which it is reached, and the edges before it.
    index: usize,
    arriving: Vec2,
    previous: Option<[Vec2; 2]>,
    /// For the left and right edges: the inner point of the last join, and the direction in which to get past it.
    pinned: [Option<(Vec2, Vec2)>; 2],
    /// The last edges are not where a smooth ribbon's would be.
    is_bent: bool,
}

impl Strip<'_> {
    /// Copies nodes as far as none needs care.
    fn glide(&mut self, smooth: &[Vertex]) {
        let line = self.line;
        let end = (self.index..line.len).find(|&index| line.value(index, field::NEEDS_CARE) != 0.0).unwrap_or(line.len);
        let copied = &smooth[2 * self.index..2 * end];
        self.vertices.spare(copied.len()).copy_from_slice(copied);
        self.vertices.commit(copied.len());
        self.previous = Some([smooth[2 * end - 2].position, smooth[2 * end - 1].position]);
        (self.index, self.arriving) = (end, line.pair(end.min(line.len - 1), field::ARRIVING));
    }

    /// Lays the next node, and those that rest with it.
    fn walk(&mut self) {
        let (line, arriving) = (self.line, self.arriving);
        let (next, leaving) = next_apart(line, self.index).unwrap_or((line.len, arriving));
        let (resting, turn) = (self.index..next, arriving.dot(leaving));
        self.is_bent = resting.clone().any(|index| turn < line.value(index, field::SHARP_TURN));
        if self.is_bent {
            self.join(resting, arriving, leaving);
        } else {
            let along = (arriving + leaving) * (2.0 + 2.0 * turn).sqrt().recip();
            for node in resting.map(|index| line.get(index)) {
                let edges = self.unfold(&node, Self::edges(&node, along));
                self.push(&node, edges);
            }
        }
        (self.index, self.arriving) = (next, leaving);
    }

    #[inline]
    fn edges(node: &Node, along: Vec2) -> [Vec2; 2] {
        let right = along.perp() * node.half_width;
        [node.position - right, node.position + right]
    }

    #[inline(always)]
    fn push(&mut self, node: &Node, edges @ [left, right]: [Vec2; 2]) {
        let vertex = |position, v| Vertex { position, uv: vec2(node.u, v), color: node.color };
        self.vertices.spare(2).copy_from_slice(&[vertex(left, self.left_v), vertex(right, 1.0 - self.left_v)]);
        self.vertices.commit(2);
        self.previous = Some(edges);
    }

    /// Holds an edge still where it would run backwards on the inside of a turn, which would fold the ribbon.
    #[inline(always)]
    fn unfold(&mut self, node: &Node, mut edges: [Vec2; 2]) -> [Vec2; 2] {
        let Some(previous) = self.previous else { return edges };
        for side in 0..2 {
            let (held, forward) = self.pinned[side].unwrap_or((previous[side], self.arriving));
            let near = held.distance_squared(node.position) <= 16.0 * node.half_width * node.half_width;
            if (edges[side] - held).dot(forward) < -APART && near {
                (edges[side], self.is_bent) = (held, true);
            } else {
                self.pinned[side] = None;
            }
        }
        edges
    }

    /// Rounds the outside of a sharp turn. On the inside the edges meet, if there is room, and otherwise overlap.
    #[cold]
    fn join(&mut self, resting: Range<usize>, arriving: Vec2, leaving: Vec2) {
        let line = self.line;
        let (node, head) = (&line.get(resting.start), line.position(line.len - 1));
        let angle = arriving.perp_dot(leaving).atan2(arriving.dot(leaving));
        let inner = usize::from(angle > 0.0);
        let setback = node.half_width * (angle.abs() / 2.0).tan().abs();
        let meeting = Self::edges(node, arriving)[inner] - arriving * setback;
        let earlier = &mut self.vertices[self.first_vertex..];
        let passed = |vertex: &&Vertex| (vertex.position - meeting).dot(arriving) > 0.0;
        let swallowed = earlier.iter().rev().skip(1 - inner).step_by(2).take(64).take_while(passed).count();
        let has_room = swallowed < (earlier.len() / 2).min(64) && head.distance(node.position) > setback;
        let meets = has_room && setback < 3.0 * node.half_width;
        self.pinned = [None; 2];
        if meets {
            earlier
                .iter_mut()
                .rev()
                .skip(1 - inner)
                .step_by(2)
                .take(swallowed)
                .for_each(|vertex| vertex.position = meeting);
            self.pinned[inner] = Some((meeting, leaving));
        }
        let slices = (angle.abs() / JOIN_SLICE).ceil();
        let turning =
            (0..=slices as u32).map(|slice| (*node, Vec2::from_angle(angle * slice as f32 / slices).rotate(arriving)));
        for (node, along) in turning.chain(resting.skip(1).map(|index| (line.get(index), leaving))) {
            let mut edges = Self::edges(&node, along);
            if meets {
                edges[inner] = meeting;
            }
            self.push(&node, edges);
        }
    }
}
