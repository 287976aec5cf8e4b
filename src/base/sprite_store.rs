//! A draw list's sprites, the last of which may be worked out only when they are read.
//!
//! Small emitters that are drawn one after another can then share the cost of a block.

use std::any::Any;
use std::sync::{Mutex, OnceLock, PoisonError};

use super::draw_list::Sprite;
use super::reused::Reused;

/// Sprites that have been counted and not yet written.
pub trait Backlog: Any + Send {
    /// Appends them, and is then empty.
    fn write(&mut self, sprites: &mut Reused<Sprite>);
    fn clear(&mut self);
}

/// Reading moves the sprites from `open` to `read`, and writing moves them back. Only the first read takes the lock.
#[derive(Default)]
pub struct SpriteStore {
    read: OnceLock<Reused<Sprite>>,
    open: Mutex<Open>,
}

#[derive(Default)]
struct Open {
    written: Reused<Sprite>,
    backlog: Option<Box<dyn Backlog>>,
    /// The backlog may hold sprites.
    is_owed: bool,
}

impl Open {
    #[inline]
    fn settle(&mut self) -> &mut Reused<Sprite> {
        if let (true, Some(backlog)) = (std::mem::take(&mut self.is_owed), &mut self.backlog) {
            backlog.write(&mut self.written);
        }
        &mut self.written
    }
}

impl SpriteStore {
    #[inline]
    pub fn read(&self) -> &[Sprite] {
        self.read.get_or_init(|| std::mem::take(self.open.lock().unwrap_or_else(PoisonError::into_inner).settle()))
    }

    #[inline]
    fn open(&mut self) -> &mut Open {
        let open = self.open.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(read) = self.read.take() {
            open.written = read;
        }
        open
    }

    /// All the sprites so far, to be added to.
    #[inline]
    pub fn settled(&mut self) -> &mut Reused<Sprite> {
        self.open().settle()
    }

    /// The sprites that have been written, and the backlog that follows them. A store only ever has one type of it.
    #[inline]
    pub fn with_backlog<B: Backlog + Default>(&mut self) -> (&mut Reused<Sprite>, Option<&mut B>) {
        let Open { written, backlog, is_owed } = self.open();
        let backlog: &mut dyn Any = &mut **backlog.get_or_insert_with(|| Box::new(B::default()));
        *is_owed = true;
        (written, backlog.downcast_mut())
    }

    pub fn clear(&mut self) {
        let open = self.open();
        open.written.clear();
        open.backlog.iter_mut().for_each(|backlog| backlog.clear());
    }
}

impl Clone for SpriteStore {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.settled().extend(self.read().iter().copied());
        copy
    }
}

impl std::fmt::Debug for SpriteStore {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.read().fmt(formatter)
    }
}
