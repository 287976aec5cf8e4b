//! What players draw into, and renderers read.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::blend::Blend;
use super::indices::Indices;
use super::reused::Reused;
use super::sprite_store::SpriteStore;
use super::texture::Texture;

/// A textured rectangle, as 32 bytes of instance data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
// Aligned so that no SIMD store of sprites straddles two cache lines more often than it must.
#[repr(C, align(32))]
pub struct Sprite {
    /// The centre, in pixels.
    pub position: Vec2,
    /// Width and height. A negative width mirrors the picture.
    pub size: Vec2,
    /// Degrees clockwise.
    pub rotation: f32,
    /// RGBA with straight alpha.
    pub color: [u8; 4],
    /// Left, top, width and height within the texture, in the material's [`cells`](Material::cells).
    pub region: [u16; 4],
}

/// A corner of a triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In pixels.
    pub position: Vec2,
    /// From (0, 0) at the texture's top left to (1, 1) at its bottom right.
    pub uv: Vec2,
    /// RGBA with straight alpha.
    pub color: [u8; 4],
}

/// The render state that a batch needs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Material {
    /// The picture, to be premultiplied before it is filtered.
    pub texture: Texture,
    /// How it meets what is under it.
    pub blend: Blend,
    /// The columns and rows that sprite regions count in, or `None` if they count the texture's pixels.
    pub grid: Option<[u16; 2]>,
    /// The texture repeats along u. Otherwise it is clamped, as it always is along v.
    pub tiled: bool,
    /// Use nearest-neighbour filtering in place of bilinear.
    pub crisp: bool,
}

impl Material {
    /// A whole texture, clamped and smoothly filtered.
    pub fn new(texture: Texture, blend: Blend) -> Self {
        Self { texture, blend, grid: Some([1, 1]), tiled: false, crisp: false }
    }

    /// What to divide a sprite's region by to get texture coordinates.
    pub fn cells(&self, texture_size: [u32; 2]) -> Vec2 {
        Vec2::from(self.grid.map_or(texture_size, |grid| grid.map(u32::from)).map(|side| side.max(1) as f32))
    }
}

/// The part of a [`DrawList`] that a batch draws.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Geometry {
    /// A range of [`DrawList::sprites`].
    Sprites(Range<usize>),
    /// A range of [`DrawList::indices`], three to a triangle.
    Mesh(Range<usize>),
}

/// One draw call.
#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    /// Its texture and blend mode.
    pub material: Material,
    /// What it draws.
    pub geometry: Geometry,
}

/// A run of batches, back to front. Neighbours with the same material merge, also across players.
///
/// Keep one and [`clear`](Self::clear) it each frame: it then stops allocating.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    batches: Vec<Batch>,
    pub(crate) sprites: SpriteStore,
    /// The address of the emitter that drew last. Drawing it again suggests that more will follow.
    pub(crate) last_emitter: usize,
    pub(crate) vertices: Reused<Vertex>,
    pub(crate) indices: Indices,
}

impl PartialEq for DrawList {
    fn eq(&self, other: &Self) -> bool {
        (&self.batches, self.sprites(), self.vertices(), self.indices())
            == (&other.batches, other.sprites(), other.vertices(), other.indices())
    }
}

impl DrawList {
    /// An empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.batches.clear();
        self.sprites.clear();
        self.vertices.clear();
        self.indices.clear();
        self.last_emitter = 0;
    }

    /// The draw calls, in order.
    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    /// The sprites of all batches: particles and clip frames.
    pub fn sprites(&self) -> &[Sprite] {
        self.sprites.read()
    }

    /// The mesh vertices of all batches: streaks and paths.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// Indices into [`vertices`](Self::vertices).
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The top-left and bottom-right corners of all that is drawn, or `None` if nothing is.
    pub fn bounds(&self) -> Option<(Vec2, Vec2)> {
        let sprites = self.sprites().iter().flat_map(Sprite::corners);
        let points = sprites.chain(self.vertices.iter().map(|vertex| vertex.position));
        points.map(|point| (point, point)).reduce(|(min, max), (point, _)| (min.min(point), max.max(point)))
    }

    /// Appends one sprite.
    pub fn push_sprite(&mut self, material: &Material, sprite: Sprite) {
        self.spare_sprites(1)[0] = sprite;
        self.commit_sprites(material, 1);
    }

    /// Room for `count` more sprites, to be filled and then committed.
    #[inline]
    pub(crate) fn spare_sprites(&mut self, count: usize) -> &mut [Sprite] {
        self.sprites.settled().spare(count)
    }

    #[inline]
    pub(crate) fn commit_sprites(&mut self, material: &Material, count: usize) {
        let sprites = self.sprites.settled();
        let first = sprites.len();
        sprites.commit(count);
        self.add_sprites(material, first..first + count);
    }

    /// Makes a batch of the latest sprites.
    #[inline]
    pub(crate) fn add_sprites(&mut self, material: &Material, range: Range<usize>) {
        self.add_batch(material, Geometry::Sprites(range));
    }

    /// Lets the last batch run on to the sprite before `end`, and says whether it is one of sprites.
    #[inline]
    pub(crate) fn extend_sprites(&mut self, end: usize) -> bool {
        let Some(Batch { geometry: Geometry::Sprites(range), .. }) = self.batches.last_mut() else { return false };
        range.end = end;
        true
    }

    /// Makes a batch of the indices from `first_index` on.
    #[inline]
    pub(crate) fn commit_mesh(&mut self, material: &Material, first_index: usize) {
        self.add_batch(material, Geometry::Mesh(first_index..self.indices.len()));
    }

    #[inline]
    fn add_batch(&mut self, material: &Material, geometry: Geometry) {
        let last = self.batches.last_mut().filter(|last| last.material == *material);
        match (last.map(|last| &mut last.geometry), &geometry) {
            (_, Geometry::Sprites(added) | Geometry::Mesh(added)) if added.is_empty() => {}
            (Some(Geometry::Sprites(range)), Geometry::Sprites(added))
            | (Some(Geometry::Mesh(range)), Geometry::Mesh(added)) => range.end = added.end,
            _ => self.batches.push(Batch { material: material.clone(), geometry }),
        }
    }
}

impl Sprite {
    /// The picture's top-left, top-right, bottom-right and bottom-left corners.
    pub fn corners(&self) -> [Vec2; 4] {
        self.corners_along(Vec2::from_angle(self.rotation.to_radians()))
    }

    /// `axis` is the unit vector at the sprite's rotation.
    #[inline(always)]
    pub(crate) fn corners_along(&self, axis: Vec2) -> [Vec2; 4] {
        let (right, down) = (axis * (self.size.x / 2.0), axis.perp() * (self.size.y / 2.0));
        let (falling, rising) = (right + down, right - down);
        [self.position - falling, self.position + rising, self.position + falling, self.position - rising]
    }
}
