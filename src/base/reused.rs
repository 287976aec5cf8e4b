//! A list that is refilled every frame.

use std::ops::{Deref, DerefMut};

/// Stays initialised past its length, so that SIMD code can write whole vectors into it and keep only a part.
#[derive(Clone, Debug, Default)]
pub struct Reused<T> {
    storage: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> Reused<T> {
    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Room for `count` more items, to be filled and then committed.
    #[inline(always)]
    pub fn spare(&mut self, count: usize) -> &mut [T] {
        if self.len + count > self.storage.len() {
            self.grow(self.len + count);
        }
        &mut self.storage[self.len..][..count]
    }

    /// Half again leaves room for a count that wanders.
    #[cold]
    fn grow(&mut self, needed: usize) {
        let size = needed + needed / 2;
        self.storage.reserve_exact(size - self.storage.len());
        self.storage.resize(size, T::default());
    }

    #[inline(always)]
    pub fn commit(&mut self, count: usize) {
        self.len += count;
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.spare(1)[0] = item;
        self.commit(1);
    }

    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) {
        items.into_iter().for_each(|item| self.push(item));
    }
}

impl<T> Deref for Reused<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.storage[..self.len]
    }
}

impl<T> DerefMut for Reused<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[..self.len]
    }
}
