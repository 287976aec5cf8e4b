//! Finds a streak's nodes: where its anchor was at even times, and at each corner, teleport and lift between them.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use super::Brush;
use super::samples::Survey;
use crate::base::anchor::{Scene, Stance};
use crate::base::draw_list::DrawList;
use crate::base::history::Sample;
use crate::base::reused::Reused;
use crate::base::ribbon::Spot;
use crate::base::time::Flicks;

/// The anchor has jumped if it moves this many pixels in one flick.
const JUMP: f32 = 0.05;
/// A sample this near a regular node is that node: frame times given as f32 miss the clock by about as much.
const SAME_MOMENT: Flicks = 2000;

thread_local! {
    static SCRATCH: RefCell<(Survey, Reused<Spot>)> = RefCell::default();
}

impl Brush {
    pub fn draw(&self, scene: &Scene, list: &mut DrawList) {
        let Scene { now, ref window, anchor, .. } = *scene;
        // Before its start and after its end the anchor counts as resting, so the streak grows and shrinks.
        let tail_time = now - self.reach();
        let (first, last) = (tail_time.max(window.first()), now.min(window.end() - 1));
        if scene.stance != Stance::Moving || first >= last {
            return;
        }
        let (scale, time) = (scene.present.scale, window.local(now));
        let recording = anchor.recording().filter(|_| !window.has_gaps());
        // A game that steps as often as the streak has nodes has recorded the nodes themselves.
        if let Some(history) = recording.filter(|_| (first, last) == (tail_time, now))
            && let Some(samples) =
                history.in_step(now, self.places.len(), self.spacing, SAME_MOMENT.min(self.spacing / 4096))
            && self.paint_recorded(samples, scale, scene.tint, time, list)
        {
            return;
        }
        SCRATCH.with_borrow_mut(|(survey, spots)| {
            let samples = match recording {
                Some(history) => history.since(first),
                None => survey.take(self, scene, (first, last)),
            };
            let room = spots.spare(self.places.len() + samples.len());
            let mut walk = Walk {
                brush: self,
                samples,
                places: &self.places,
                time: tail_time,
                tail_time,
                corner: false,
                room,
                len: 0,
            };
            walk.add_nodes(first, first..=first);
            loop {
                let after_jump = walk.until_jump(last);
                self.paint(&mut walk.room[..std::mem::take(&mut walk.len)], scale, scene.tint, time, list);
                let Some(sample) = after_jump else { break };
                walk.add_corner(sample, sample.time());
            }
        });
    }
}

/// Goes through the anchor's samples and the streak's regular nodes together, in order of time.
struct Walk<'a> {
    brush: &'a Brush,
    /// The first is the last one passed.
    samples: &'a [Sample],
    /// The regular nodes that are left, the time of the next, and whether it is a corner.
    places: &'a [f32],
    time: Flicks,
    corner: bool,
    tail_time: Flicks,
    /// The spots of the present ribbon.
    room: &'a mut [Spot],
    len: usize,
}

impl Walk<'_> {
    /// Adds spots up to the next jump, and gives the sample after it; or else up to the head.
    #[inline(always)]
    fn until_jump(&mut self, last: Flicks) -> Option<Sample> {
        while let &[passed, next, ..] = self.samples
            && next.time() <= last
        {
            self.add_nodes(next.time(), Flicks::MIN..=Flicks::MAX);
            self.samples = &self.samples[1..];
            if next.jumped() && !(passed.is_down() && next.is_down() && passed.position.distance(next.position) <= JUMP)
            {
                self.add_corner(passed, next.time());
                return Some(next);
            }
            let is_corner = next.is_corner() || next.jumped();
            if self.time - next.time() <= SAME_MOMENT {
                self.corner |= is_corner;
            } else if is_corner {
                match &mut self.room[..self.len] {
                    [.., node] if next.time() - (self.time - self.brush.spacing) <= SAME_MOMENT => {
                        *node = Spot::new(node.position, node.along, true);
                    }
                    _ => self.add_corner(next, next.time()),
                }
            }
        }
        self.add_nodes(Flicks::MAX, Flicks::MIN..=last);
        None
    }

    /// Adds the regular nodes before `until`, which are all on the way from the last sample to the next. The anchor
    /// counts as resting outside `moving`.
    #[inline(always)]
    fn add_nodes(&mut self, until: Flicks, moving: RangeInclusive<Flicks>) {
        let passed = self.samples[0];
        let next = self.samples.get(1).unwrap_or(&passed);
        while self.time < until
            && let Some(&along) = self.places.split_off_first()
        {
            let position = passed.position_towards(next, self.time.max(*moving.start()).min(*moving.end()));
            self.room[self.len] = Spot::new(position, along, std::mem::take(&mut self.corner));
            self.len += usize::from(passed.is_down());
            self.time += self.brush.spacing;
        }
    }

    #[inline(always)]
    fn add_corner(&mut self, sample: Sample, time: Flicks) {
        let along = (time - self.tail_time) as f32 / self.brush.reach() as f32;
        self.room[self.len] = Spot::new(sample.position, along, true);
        self.len += usize::from(sample.is_down());
    }
}
