//! A draw list's triangles. Those of a strip that lies where it did in the last frame are not written again.

use std::ops::Deref;

use fearless_simd::prelude::*;

use super::lanes::{WIDEST, Words};
use super::reused::Reused;

#[derive(Clone, Debug, Default)]
pub struct Indices {
    items: Reused<u32>,
    /// The first index, the first vertex and the quads of each strip that is still in memory.
    strips: Vec<[usize; 3]>,
    /// How many of those are in this frame.
    strips_used: usize,
}

/// The indices of a strip's first few quads.
const QUAD_CORNERS: [u32; 3 * WIDEST] = {
    let (mut corners, mut index) = ([0; _], 0);
    while index < corners.len() {
        corners[index] = index as u32 / 6 * 2 + [0, 1, 2, 2, 1, 3][index % 6];
        index += 1;
    }
    corners
};

impl Indices {
    #[inline]
    pub fn clear(&mut self) {
        self.items.clear();
        self.strips_used = 0;
    }

    pub fn extend(&mut self, indices: impl IntoIterator<Item = u32>) {
        self.strips.truncate(self.strips_used);
        self.items.extend(indices);
    }

    /// Appends two triangles between each two pairs of vertices from `first_vertex` on.
    #[inline(always)]
    pub fn add_strip<S: Simd>(&mut self, simd: S, first_vertex: usize, quads: usize) {
        let (strip, lanes) = ([self.items.len(), first_vertex, quads], Words::<S>::LEN);
        if self.strips.get(self.strips_used) != Some(&strip) {
            self.strips.truncate(self.strips_used);
            self.strips.push(strip);
            // Three vectors hold a whole number of quads.
            let groups = self.items.spare((quads * 6).next_multiple_of(3 * lanes)).chunks_exact_mut(3 * lanes);
            for (group, left) in groups.zip((first_vertex as u32..).step_by(lanes)) {
                for part in 0..3 {
                    let corners = Words::<S>::from_slice(simd, &QUAD_CORNERS[part * lanes..][..lanes]);
                    (corners + left).store_slice(&mut group[part * lanes..][..lanes]);
                }
            }
        }
        self.items.commit(quads * 6);
        self.strips_used += 1;
    }
}

impl Deref for Indices {
    type Target = [u32];

    #[inline]
    fn deref(&self) -> &[u32] {
        &self.items
    }
}
