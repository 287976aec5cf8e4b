//! Turns a line of spots into a strip of triangles, for streaks, particle trails and ink.

mod edges;
mod mending;
mod nodes;

use std::cell::RefCell;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec2;
pub use nodes::Node;
use nodes::{CacheLine, Course, Line};

use super::color::{Color, ColorRamp};
use super::curve::Ramp;
use super::draw_list::{DrawList, Material, Vertex};
use super::history::Sample;
use super::lanes::WIDEST;
use super::reused::Reused;

/// Cosines of the turns past which a corner, and any other spot, gets a round join.
const SHARP_CORNER: f32 = 0.9;
const SHARP_BEND: f32 = 0.0;
/// Nodes nearer than this give no direction.
const APART: f32 = 1e-3;

/// A place that a ribbon passes through.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Spot {
    pub position: Vec2,
    /// From 0 at the tail end to 1 at the head.
    pub along: f32,
    sharp_turn: f32,
}

impl Spot {
    /// `corner` says that the line really changes direction here, and that this is not just a sample of a curve.
    #[inline(always)]
    pub fn new(position: Vec2, along: f32, corner: bool) -> Self {
        Self { position, along, sharp_turn: if corner { SHARP_CORNER } else { SHARP_BEND } }
    }
}

/// What all the ribbons of a layer have in common.
#[derive(Debug)]
pub struct Ribbon {
    pub width: Ramp,
    pub color: ColorRamp,
    /// v on the left of travel: 0, or 1 to flip the texture.
    pub left_v: f32,
    pub material: Material,
}

/// What differs from one ribbon to the next.
#[derive(Clone, Copy)]
pub struct Fit {
    pub half_width: f32,
    pub tint: Color,
    /// u where `along` is 0, and its change from there to 1.
    pub u_start: f32,
    pub u_span: f32,
    /// Each span of u covers this many pixels, counted back from the head.
    pub tile: Option<f32>,
}

#[derive(Default)]
struct Scratch {
    tiles: Reused<CacheLine>,
    smooth: Reused<Vertex>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

impl Ribbon {
    /// Appends a ribbon through `spots`, from tail to head. It takes two spots at least.
    #[inline]
    pub fn draw(&self, spots: &[Spot], fit: &Fit, list: &mut DrawList) {
        self.draw_course(Course { spots, is_recorded: false }, fit, list, None);
    }

    /// As [`draw`](Self::draw), and gives its two ends.
    pub fn draw_with_ends(&self, spots: &[Spot], fit: &Fit, list: &mut DrawList) -> [Node; 2] {
        let mut ends = Default::default();
        self.draw_course(Course { spots, is_recorded: false }, fit, list, Some(&mut ends));
        ends
    }

    /// Appends a ribbon through samples that are evenly spaced in time.
    #[inline]
    pub fn draw_recorded(&self, samples: &[Sample], fit: &Fit, list: &mut DrawList) {
        self.draw_course(Course { spots: bytemuck::cast_slice(samples), is_recorded: true }, fit, list, None);
    }

    fn draw_course(&self, course: Course, fit: &Fit, list: &mut DrawList, ends: Option<&mut [Node; 2]>) {
        SCRATCH.with_borrow_mut(|scratch| {
            let line = dispatch!(Level::new(), simd => self.build(simd, course, fit, scratch, list));
            if let Some(ends) = ends {
                *ends = [line.get(0), line.get(line.len - 1)];
            }
        });
    }

    #[inline(always)]
    fn build<'a, S: Simd>(
        &self,
        simd: S,
        course: Course,
        fit: &Fit,
        scratch: &'a mut Scratch,
        list: &mut DrawList,
    ) -> Line<'a> {
        let (mut line, first_vertex) = (Line::new(simd, course, self, fit, &mut scratch.tiles), list.vertices.len());
        let needs_care = edges::find(simd, &mut line);
        let room = if needs_care { &mut scratch.smooth } else { &mut list.vertices };
        edges::write(simd, &line, self.left_v, room.spare(2 * (line.len + WIDEST)));
        if needs_care {
            mending::lay(&line, scratch.smooth.spare(2 * line.len), self.left_v, &mut list.vertices);
        } else {
            list.vertices.commit(2 * line.len);
        }
        let first_index = list.indices.len();
        list.indices.add_strip(simd, first_vertex, ((list.vertices.len() - first_vertex) / 2).saturating_sub(1));
        list.commit_mesh(&self.material, first_index);
        line
    }
}
