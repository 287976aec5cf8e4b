//! Remembers how far stepped particles got in the last frame, so that a frame takes a few steps and not a whole life.
//!
//! It never changes a result: a checkpoint is used only by a particle whose launch and forces are the same to the last
//! bit, and it holds just what stepping from birth would reach.

use std::sync::{Mutex, PoisonError};

use super::block::Block;
use crate::base::time::{Flicks, seconds};

/// The hash of a launch, the steps taken, and the position, velocity and acceleration after them.
pub type Checkpoint = [f32; 8];
/// It fits no launch, because no particle has taken this many steps.
const NONE: Checkpoint = [f32::MAX; 8];

/// The checkpoints of one layer, or of one thread's share of it.
#[derive(Debug, Default)]
pub struct Memo {
    earlier: Frame,
    present: Frame,
    /// Particles come in the same order in every frame. This is how far into `earlier` they have got.
    cursor: usize,
}

#[derive(Debug, Default)]
struct Frame {
    time: Flicks,
    ids: Vec<u32>,
    checkpoints: Vec<Checkpoint>,
}

impl Memo {
    pub fn begin(&mut self, now: Flicks) {
        std::mem::swap(&mut self.earlier, &mut self.present);
        self.present.ids.clear();
        self.present.checkpoints.clear();
        (self.present.time, self.cursor) = (now, 0);
    }

    /// Appends the block's particles to the present frame, each with its last checkpoint, to be brought up to date.
    pub fn recall(&mut self, block: &Block) -> &mut [Checkpoint] {
        let Self { earlier, present, cursor } = self;
        let (first, step) = (present.checkpoints.len(), seconds(present.time - earlier.time) as f32);
        let ids = &bytemuck::cast_slice::<_, u32>(&block.id.0)[..block.len];
        present.ids.extend_from_slice(ids);
        let mut row = 0;
        while row < ids.len() {
            let rest = &earlier.ids[*cursor..];
            let same = ids[row..].iter().zip(rest).take_while(|(id, known)| id == known).count();
            if same > 0 {
                present.checkpoints.extend_from_slice(&earlier.checkpoints[*cursor..][..same]);
                (row, *cursor) = (row + same, *cursor + same);
            } else if rest.is_empty() || block.elapsed(row) < step + 1e-3 {
                // A search for a newborn would run to the end, and leave nothing for the others.
                present.checkpoints.push(NONE);
                row += 1;
            } else {
                *cursor += rest.iter().position(|&known| known == ids[row]).unwrap_or(rest.len());
            }
        }
        &mut present.checkpoints[first..]
    }
}

/// A player's memos, by layer and share. A copy of a player starts with none.
#[derive(Debug, Default)]
pub struct Memos(Mutex<Vec<Vec<Memo>>>);

impl Memos {
    /// Lends a memo out, so that threads do not wait for one another.
    pub fn with(&self, layer: usize, share: usize, run: &mut dyn FnMut(&mut Memo)) {
        let swap = |memo: &mut Memo| {
            let mut layers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            std::mem::swap(slot(slot(&mut layers, layer), share), memo);
        };
        let mut memo = Memo::default();
        swap(&mut memo);
        run(&mut memo);
        swap(&mut memo);
    }
}

fn slot<T: Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    list.resize_with(list.len().max(index + 1), T::default);
    &mut list[index]
}

impl Clone for Memos {
    fn clone(&self) -> Self {
        Self::default()
    }
}
