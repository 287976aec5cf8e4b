//! Spawns at given times as libGDX emitters.
//!
//! The engine has no bursts. A single one is a `min` count held for one frame. Repeated ones are windows of a very high
//! rate in an emitter whose `max` is the burst's count: the pool fills in the window's first frame at any frame rate,
//! and the engine drops the rest. Bursts whose particles overlap in time need separate pools, here called lanes.

use super::rates;
use super::streams::{Context, Cycle, Group, MAX_REPEAT_COUNT, SLOW_FRAME_SECONDS, Stream};
use super::timeline::{EPSILON, Timeline};
use crate::base::curve::Curve;
use crate::formats::export::native::Faults;
use crate::particles::Burst;

const MAX_ROUND_COUNT: usize = 256;
/// Up to this many rounds of a finite burst each get their own emitters, and so their own random variation.
const MAX_SEPARATE_ROUNDS: usize = 32;
/// The most emitters that one round, and all the lanes of one burst, are split over.
const MAX_ROUND_SPLIT: u32 = 15;
const MAX_BURST_SPLIT: u32 = 480;
/// A longer window survives a longer frame, but must close before the first particle dies.
const MAX_WINDOW_SECONDS: f64 = 0.25;
/// Rounds this close together are at most one to a frame at 30 fps, so a steady rate is equivalent.
const MIN_DISTINCT_INTERVAL: f64 = 1.0 / 30.0;

/// `count` particles at `time` seconds into a cycle.
#[derive(Clone, Copy)]
pub struct Spawn {
    pub time: f64,
    pub count: u32,
    pub life_factor: f64,
    pub shape_factor: f64,
}

/// How long a spawn whose longest life is `max_life` keeps its lane. Its start and its end can each be a frame late.
pub fn get_occupancy(max_life: f64) -> f64 {
    max_life + 2.0 * SLOW_FRAME_SECONDS
}

pub fn convert_burst(context: &Context, burst: &Burst, faults: &mut Faults) -> Vec<Group> {
    let (emitter, count) = (context.emitter, burst.count.saturating_mul(burst.sites));
    let (particles, start) = (&emitter.particles, emitter.layer.start);
    // `offset` is the cycle's time at the layer's start.
    let spawn_at = |local_time: f64, offset: f64| {
        let phase = (local_time / emitter.cycle).fract() as f32;
        let factor = |curve: &Option<Curve>| curve.as_ref().map_or(1.0, |curve| curve.ramp().at(phase).max(0.0).into());
        let (life_factor, shape_factor) = (factor(&particles.life_curve), factor(&particles.shape_curve));
        Spawn { time: local_time + offset, count, life_factor, shape_factor }
    };
    if burst.rounds == 0 && emitter.length.is_none() {
        let (first_time, every) = (start + burst.at, burst.every);
        let overlaps_too_much = get_occupancy(emitter.get_max_life()) > every * f64::from(MAX_REPEAT_COUNT);
        if every <= MIN_DISTINCT_INTERVAL || overlaps_too_much {
            if every > MIN_DISTINCT_INTERVAL {
                emitter.fault(faults, format_args!("`bursts` with over {MAX_REPEAT_COUNT} rounds alive at once"));
            }
            return vec![rates::build_steady_streams(context, f64::from(count) / every, first_time, None)];
        }
        let is_late = first_time > every + 0.001;
        if is_late {
            emitter.fault(faults, "an endless burst whose first round is later than its `every`");
        }
        let mut cycle = Cycle::periodic(every, context.effect_max_life);
        if particles.life_curve.is_some() || particles.shape_curve.is_some() {
            // The emitter must repeat after a whole number of the curves' cycles too.
            let is_aligned = |count: &u32| {
                let cycle_count = every * f64::from(*count) / emitter.cycle;
                (cycle_count - cycle_count.round()).abs() < 1e-3
            };
            match (cycle.repeat_count..=2 * MAX_REPEAT_COUNT).find(is_aligned) {
                Some(count) => cycle.repeat_count = count,
                None => emitter.fault(faults, "an endless burst whose `every` has no common period with its `cycle`"),
            }
        }
        let offset = if is_late { first_time % every - burst.at } else { start };
        let spawns = (0..cycle.repeat_count).map(|round| spawn_at(burst.at + every * f64::from(round), offset));
        return split_lanes(context, build_lanes(context, cycle, spawns.collect()));
    }
    let mut times: Vec<_> = emitter.rounds(burst).take(MAX_ROUND_COUNT + 1).collect();
    if times.len() > MAX_ROUND_COUNT {
        emitter.fault(faults, format_args!("a burst of more than {MAX_ROUND_COUNT} `rounds`"));
        times.pop();
    }
    let spawns = |offset| times.iter().map(|&time| spawn_at(time, offset)).collect::<Vec<_>>();
    let lanes = match emitter.period {
        Some(period) => {
            let cycle = Cycle::periodic(period, context.effect_max_life);
            build_lanes(context, cycle, repeat_spawns(&spawns(start), cycle))
        }
        None if times.len() <= MAX_SEPARATE_ROUNDS => spawns(start).into_iter().map(build_single_burst).collect(),
        None => build_lanes(context, Cycle::once(start, times[times.len() - 1] + MAX_WINDOW_SECONDS), spawns(0.0)),
    };
    split_lanes(context, lanes)
}

/// The spawns of one period, in every period of `cycle`.
pub fn repeat_spawns(spawns: &[Spawn], cycle: Cycle) -> Vec<Spawn> {
    let offsets = (0..cycle.repeat_count).map(|index| cycle.period * f64::from(index));
    offsets.flat_map(|offset| spawns.iter().map(move |spawn| Spawn { time: spawn.time + offset, ..*spawn })).collect()
}

/// Assigns each of `spawns`, which are in order of time, to the first lane that is free for it.
pub fn build_lanes(context: &Context, cycle: Cycle, spawns: Vec<Spawn>) -> Vec<Stream> {
    let life = f64::from(context.emitter.particles.life.max().max(0.0));
    let free_at = |spawn: &Spawn| spawn.time + get_occupancy(life * spawn.life_factor) - EPSILON;
    let mut lanes: Vec<Vec<Spawn>> = Vec::new();
    for spawn in spawns {
        let is_free = |lane: &&mut Vec<Spawn>| {
            let (first, last) = (lane[0], lane[lane.len() - 1]);
            let ends_in_time = !cycle.continuous || free_at(&spawn) <= first.time + cycle.length();
            first.count == spawn.count && free_at(&last) <= spawn.time && ends_in_time
        };
        match lanes.iter_mut().find(is_free) {
            Some(lane) => lane.push(spawn),
            None => lanes.push(vec![spawn]),
        }
    }
    let build_lane = |lane: &Vec<Spawn>| match lane[..] {
        [spawn] if !cycle.continuous => build_single_burst(Spawn { time: cycle.delay + spawn.time, ..spawn }),
        _ => build_windows(context, cycle, lane),
    };
    lanes.iter().map(build_lane).collect()
}

fn build_single_burst(spawn: Spawn) -> Stream {
    Stream {
        min_count: spawn.count,
        max_count: Some(spawn.count),
        life: Timeline::constant(spawn.life_factor),
        shape: Timeline::constant(spawn.shape_factor),
        ..Stream::idle(Cycle::once(spawn.time, 0.0))
    }
}

fn build_windows(context: &Context, cycle: Cycle, spawns: &[Spawn]) -> Stream {
    let (particles, count) = (&context.emitter.particles, spawns[0].count);
    let mut stream = Stream { max_count: Some(count), ..Stream::idle(cycle) };
    for (index, spawn) in spawns.iter().enumerate() {
        let life_at = |life: f32| f64::from(life) * spawn.life_factor - f64::from(particles.head_start.max());
        let min_window = SLOW_FRAME_SECONDS.min(life_at(particles.life.max()).max(0.017));
        let window = (life_at(particles.life.min()) - SLOW_FRAME_SECONDS).clamp(min_window, MAX_WINDOW_SECONDS);
        let start = spawn.time.min(cycle.length() - 0.001);
        // This rate fills the pool in the engine's shortest step, 1 ms.
        stream.rate.fill(start, start + window, f64::from(count) * 1000.0);
        let since = if index == 0 { 0.0 } else { start - SLOW_FRAME_SECONDS / 2.0 };
        stream.life.splice(since, &Timeline::constant(spawn.life_factor));
        stream.shape.splice(since, &Timeline::constant(spawn.shape_factor));
    }
    if spawns[0].time > 0.001 {
        // The engine spawns one particle when it starts, whatever the rate.
        stream.life.fill(0.0, spawns[0].time.min(SLOW_FRAME_SECONDS) / 2.0, 0.0);
    }
    stream
}

/// Splits each lane's count over several emitters, if the layer's ranges need that.
pub fn split_lanes(context: &Context, lanes: Vec<Stream>) -> Vec<Group> {
    let max_split = if context.splits { MAX_ROUND_SPLIT.min(MAX_BURST_SPLIT / lanes.len().max(1) as u32) } else { 1 };
    let split_lane = |lane: Stream| {
        let count = lane.max_count.unwrap_or(0);
        let part_count = count.min(max_split).max(1);
        let build_part = |index: u32| {
            let own_count = ((u64::from(count) + u64::from(index)) / u64::from(part_count)) as u32;
            Stream { min_count: lane.min_count.min(own_count), max_count: Some(own_count), ..lane.clone() }
        };
        (0..part_count).map(build_part).collect()
    };
    lanes.into_iter().map(split_lane).collect()
}
