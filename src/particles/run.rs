//! Births with consecutive numbers, as a schedule hands them to the first pass.

use std::ops::Range;

use glam::Vec2;

use super::block::CAPACITY;
use crate::base::lanes::WIDEST;

/// The fraction of the square root of two, in 32 bits: stepping by it fills a range evenly, however far it goes.
const ENDLESS_ORDER_STEP: u32 = 0x6a09_e667;
/// Fewer evenly spaced births than this cost more as a run of their own than in a list.
const SHORT_RUN: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct Run<'a> {
    /// With a birth's number, this gives its id.
    pub key: u32,
    pub first: i64,
    pub count: u64,
    /// When the first is born, from the layer's start, and the time to the next; in seconds.
    pub time: f64,
    pub interval: f64,
    /// If they are not evenly spaced: the seconds since each, and then a vector's worth of anything.
    pub elapsed: Option<&'a [f32]>,
    /// A burst's site, in the layer's space.
    pub site: Vec2,
    /// How far along the shape each evenly spaced birth is from the last, as a fraction of 2³².
    pub order_step: u32,
}

impl Run<'_> {
    pub fn steady(key: u32, first: f64, last: f64, time: f64, interval: f64) -> Self {
        let (first, count) = (first as i64, (last - first + 1.0) as u64);
        Self { key, first, count, time, interval, elapsed: None, site: Vec2::ZERO, order_step: ENDLESS_ORDER_STEP }
    }

    /// Keeps the births at the places in `wanted`, which then counts from the next run.
    pub fn keep(&mut self, wanted: &mut Range<u64>) {
        let Range { start, end } = *wanted;
        *wanted = start.saturating_sub(self.count)..end.saturating_sub(self.count);
        self.count = self.count.min(end);
        self.skip(start.min(self.count));
    }

    /// Drops the first `count` births.
    #[inline]
    pub fn skip(&mut self, count: u64) {
        self.first = self.first.wrapping_add(count as i64);
        self.count -= count;
        match &mut self.elapsed {
            Some(elapsed) => {
                self.time += f64::from(elapsed[0] - elapsed[count as usize]);
                *elapsed = &elapsed[count as usize..];
            }
            None => self.time += self.interval * count as f64,
        }
    }
}

/// Joins short runs that follow one another, so that a changing rate still fills whole vectors.
pub struct Gatherer<'a> {
    /// The present, on the runs' clock.
    now: f64,
    /// Its count is that of `elapsed`.
    gathered: Run<'a>,
    elapsed: [f32; CAPACITY + WIDEST],
    emit: &'a mut dyn FnMut(&mut Run),
}

impl<'a> Gatherer<'a> {
    pub fn new(key: u32, now: f64, emit: &'a mut dyn FnMut(&mut Run)) -> Self {
        Self { now, gathered: Run::steady(key, 1.0, 0.0, 0.0, 0.0), elapsed: [0.0; _], emit }
    }

    /// Adds the births numbered `first..=last`, the first of which is at `time`.
    #[inline(always)]
    pub fn add(&mut self, first: f64, last: f64, time: f64, interval: f64) {
        let run = Run::steady(self.gathered.key, first, last, time, interval);
        let follows = run.first == self.gathered.first.wrapping_add(self.gathered.count as i64);
        if run.count >= SHORT_RUN as u64 {
            self.flush();
            return (self.emit)(&mut { run });
        }
        if !follows || self.gathered.count == 0 || self.gathered.count + run.count > CAPACITY as u64 {
            self.flush();
            self.gathered = Run { count: 0, ..run };
        }
        let mut since = self.now - time;
        for elapsed in &mut self.elapsed[self.gathered.count as usize..][..run.count as usize] {
            (*elapsed, since) = (since as f32, since - interval);
        }
        self.gathered.count += run.count;
    }

    /// Hands on what has been gathered.
    pub fn flush(&mut self) {
        if self.gathered.count > 0 {
            (self.emit)(&mut Run { elapsed: Some(&self.elapsed), ..self.gathered });
            self.gathered.count = 0;
        }
    }
}
