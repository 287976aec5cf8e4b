//! A draw list as plain indexed triangles, for engines that do not draw instances.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use glam::{Vec2, vec2};

use super::draw_list::{DrawList, Geometry, Material, Sprite, Vertex};
use super::lanes::{Floats, heading};
use super::reused::Reused;
use super::texture::Texture;

const RUN: usize = 64;

/// One draw call of [`Triangles`].
#[derive(Clone, Debug, PartialEq)]
pub struct TriangleBatch {
    /// Its texture and blend mode.
    pub material: Material,
    /// Its range of [`Triangles::vertices`].
    pub vertices: Range<usize>,
    /// Its range of [`Triangles::indices`].
    pub indices: Range<usize>,
}

/// Vertices and indices for all of a [`DrawList`]. Keep one and refill it each frame: it then stops allocating.
#[derive(Clone, Debug, Default)]
pub struct Triangles {
    batches: Vec<TriangleBatch>,
    vertices: Reused<Vertex>,
    /// A pattern that all sprite batches share, followed by the indices of meshes.
    indices: Vec<u32>,
    quads_in_pattern: usize,
}

impl Triangles {
    /// The draw calls, in order.
    pub fn batches(&self) -> &[TriangleBatch] {
        &self.batches
    }

    /// The vertices of all batches.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// Three to a triangle, counted from the first vertex of their batch. Batches may share a range.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// Replaces the contents with `list`. `size_of` is asked for the pixel size of clip sheets only.
    pub fn fill(&mut self, list: &DrawList, mut size_of: impl FnMut(&Texture) -> [u32; 2]) {
        self.batches.clear();
        self.extend_pattern(list);
        self.vertices.clear();
        for batch in list.batches() {
            let start = self.vertices.len();
            let (count, indices) = match &batch.geometry {
                Geometry::Sprites(range) => {
                    let size = if batch.material.grid.is_some() { [1, 1] } else { size_of(&batch.material.texture) };
                    let (sprites, per_cell) = (&list.sprites()[range.clone()], batch.material.cells(size).recip());
                    let spare = self.vertices.spare(sprites.len() * 4);
                    dispatch!(Level::new(), simd => expand(simd, sprites, per_cell, spare));
                    (sprites.len() * 4, 0..sprites.len() * 6)
                }
                Geometry::Mesh(range) => {
                    let indices = &list.indices()[range.clone()];
                    let (first, last) = indices.iter().fold((u32::MAX, 0), |(min, max), &i| (min.min(i), max.max(i)));
                    let vertices = &list.vertices()[first as usize..=last as usize];
                    self.vertices.spare(vertices.len()).copy_from_slice(vertices);
                    self.indices.extend(indices.iter().map(|index| index - first));
                    (vertices.len(), self.indices.len() - indices.len()..self.indices.len())
                }
            };
            self.batches.push(TriangleBatch {
                material: batch.material.clone(),
                vertices: start..start + count,
                indices,
            });
            self.vertices.commit(count);
        }
    }

    fn extend_pattern(&mut self, list: &DrawList) {
        self.indices.truncate(self.quads_in_pattern * 6);
        let needed = list.sprites().len();
        if needed > self.quads_in_pattern {
            let quads = self.quads_in_pattern as u32..(needed + needed / 4) as u32;
            self.indices.extend(quads.flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| quad * 4 + corner)));
            self.quads_in_pattern = self.indices.len() / 6;
        }
    }
}

/// Sines come from SIMD, a few dozen at a time. The corners are too irregular in memory to gain from it.
#[inline(always)]
fn expand<S: Simd>(simd: S, sprites: &[Sprite], per_cell: Vec2, vertices: &mut [Vertex]) {
    let (mut cosines, mut sines) = ([0.0; RUN], [0.0; RUN]);
    let (mut region, mut min, mut max) = ([0; 4], Vec2::ZERO, Vec2::ZERO);
    for (sprites, quads) in sprites.chunks(RUN).zip(vertices.as_chunks_mut::<4>().0.chunks_mut(RUN)) {
        sines.iter_mut().zip(sprites).for_each(|(degrees, sprite)| *degrees = sprite.rotation);
        for (cosines, sines) in cosines.chunks_exact_mut(Floats::<S>::LEN).zip(sines.chunks_exact_mut(Floats::<S>::LEN))
        {
            let axes = heading::<S>(Floats::<S>::from_slice(simd, sines));
            axes.x.store_slice(cosines);
            axes.y.store_slice(sines);
        }
        for ((sprite, quad), (&cos, &sin)) in sprites.iter().zip(quads).zip(cosines.iter().zip(&sines)) {
            if sprite.region != region {
                region = sprite.region;
                min = vec2(region[0].into(), region[1].into()) * per_cell;
                max = (vec2(region[0].into(), region[1].into()) + vec2(region[2].into(), region[3].into())) * per_cell;
            }
            let [a, b, c, d] = sprite.corners_along(vec2(cos, sin));
            let vertex = |position, uv| Vertex { position, uv, color: sprite.color };
            *quad = [vertex(a, min), vertex(b, vec2(max.x, min.y)), vertex(c, max), vertex(d, vec2(min.x, max.y))];
        }
    }
}
