//! Asks an anchor where it was at each of a streak's nodes and at each break between them.

use super::Brush;
use crate::base::anchor::{Break, Scene};
use crate::base::history::Sample;
use crate::base::limits::STREAK_NODES;
use crate::base::places::Places;
use crate::base::time::Flicks;

#[derive(Default)]
pub struct Survey {
    breaks: Vec<Break>,
    times: Vec<Flicks>,
    samples: Vec<Sample>,
}

impl Survey {
    /// Samples from `first` to `last`, as if the anchor had recorded them.
    pub fn take(&mut self, brush: &Brush, scene: &Scene, (first, last): (Flicks, Flicks)) -> &[Sample] {
        self.find_breaks(scene, first, last);
        self.list_times(scene.now - brush.reach(), brush.spacing, first, last);
        let (window, mut breaks) = (scene.window, self.breaks.iter().peekable());
        self.samples.clear();
        for times in self.times.chunks(Places::ROWS) {
            let places = scene.anchor.at(times);
            self.samples.extend(times.iter().enumerate().map(|(row, &time)| {
                let down = places.is_down(row) && (!window.has_gaps() || window.is_active(time));
                let mut sample = Sample::new(time, places.position(row), down);
                while let Some(moment) = breaks.next_if(|moment| moment.time <= time) {
                    sample = if moment.may_jump { sample.after_jump() } else { sample.at_corner() };
                }
                sample
            }));
        }
        &self.samples
    }

    fn find_breaks(&mut self, scene: &Scene, first: Flicks, last: Flicks) {
        let window = scene.window;
        self.breaks.clear();
        scene.anchor.breaks(first, last, &mut self.breaks);
        if let Some(period) = window.period.filter(|_| window.has_gaps()) {
            let recent = first.max(last - period * STREAK_NODES.max as Flicks);
            let edges = window.rounds(recent, last).flat_map(|start| [start, start + window.length]);
            self.breaks.extend(
                edges.filter(|time| (first + 1..=last).contains(time)).map(|time| Break { time, may_jump: true }),
            );
        }
        // Most are in order already. A heap sort is 1 kB smaller in WebAssembly than another copy of `sort_unstable`.
        if !self.breaks.is_sorted_by_key(|moment| moment.time) {
            self.breaks = std::collections::BinaryHeap::from(std::mem::take(&mut self.breaks)).into_sorted_vec();
        }
    }

    /// In order and once each: the ends, the regular nodes, the breaks, and the flick before each that may be a jump.
    fn list_times(&mut self, tail_time: Flicks, spacing: Flicks, first: Flicks, last: Flicks) {
        let (times, mut node_time) = (&mut self.times, tail_time);
        let (mut latest, end) = (first, Break { time: last, may_jump: false });
        times.clear();
        times.push(first);
        let mut add = |time: Flicks| {
            if time > latest {
                times.push(time);
                latest = time;
            }
        };
        for moments in self.breaks.chunk_by(|a, b| a.time == b.time).chain([&[end][..]]) {
            let time = moments[0].time;
            while node_time < time {
                add(node_time);
                node_time += spacing;
            }
            if moments.iter().any(|moment| moment.may_jump) {
                add(time - 1);
            }
            add(time);
        }
    }
}
