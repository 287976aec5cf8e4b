//! A layer's rate and its curves as libGDX emitters.
//!
//! The engine accumulates elapsed time and spawns `elapsed × rate` particles, so time spent at a rate of 0, or at a low
//! one, becomes a backlog that a later high rate spawns at once. A Delay avoids that, but precedes every cycle, so it
//! cannot state a gap that follows the emission. Gaps therefore keep a rate, and give their particles a life of 1 ms.

use super::bursts::{self, Spawn};
use super::streams::{Context, Cycle, Group, MAX_REPEAT_COUNT, SLOW_FRAME_SECONDS, Stream};
use super::timeline::{EPSILON, Timeline};
use crate::formats::export::native::Faults;

/// A Delay precedes every cycle, so a delayed endless emitter has the longest cycle that an f32 counts in whole ms.
const MAX_CYCLE_SECONDS: f64 = 16_000.0;
/// The engine rounds a Delay up to whole frames. Half a frame less makes that the nearest frame at 60 fps.
const DELAY_ROUNDING_SECONDS: f64 = 0.008;
/// The usual number of emitters that a rate is split over.
const SPLIT_COUNT: usize = 8;
/// Emitters with equal rates spawn in the same frames. From this rate up, each one spawns in every frame anyway.
const EVERY_FRAME_RATE: f64 = 60.0;
const MIN_LOCKSTEP_SPLIT: usize = 4;
/// The usual and the greatest number of lanes for a rate that is written as timed spawns.
const LANE_COUNT: f64 = 64.0;
const MAX_LANE_COUNT: f64 = 192.0;
const MAX_SPAWN_COUNT: f64 = 8192.0;
/// A loop with at most this many particles in a round is written as timed spawns, as one more or less would show.
const MAX_SPARSE_COUNT: f64 = 12.0;
/// An interval of emission shorter than this has only one or two frames at 30 fps, and is written as two bursts.
const MAX_SPIKE_SECONDS: f64 = 0.066;

pub fn convert_rate(context: &Context, faults: &mut Faults) -> Vec<Group> {
    let emitter = context.emitter;
    let (particles, start) = (&emitter.particles, emitter.layer.start);
    let curves = [(&particles.rate_curve, particles.rate), (&particles.life_curve, 1.0), (&particles.shape_curve, 1.0)];
    let timelines = curves.map(|(curve, factor)| Timeline::from_curve(curve.as_ref(), emitter.cycle, factor));
    if timelines[0].max_value() <= 0.0 || emitter.length.is_some_and(|length| length <= 0.0) {
        return Vec::new();
    }
    let has_gap = emitter.period.is_some_and(|period| emitter.length < Some(period - EPSILON));
    if timelines.iter().all(Timeline::is_constant) && !has_gap {
        let length = emitter.length.filter(|_| emitter.period.is_none());
        let [rate, life, shape] = timelines;
        let streams =
            build_steady_streams(context, rate.max_value() / particles.rate * emitter.get_steady_rate(), start, length)
                .into_iter();
        return vec![streams.map(|stream| Stream { life: life.clone(), shape: shape.clone(), ..stream }).collect()];
    }
    let template = match emitter.length {
        Some(length) => lay_out_finite(context, timelines, length, faults),
        None => lay_out_endless(context, timelines, faults),
    };
    convert_varying(context, template, faults)
}

/// The number of emitters to split over. A multiple of the palette's length uses each color equally.
fn get_split_count(context: &Context, max_count: usize) -> usize {
    let color_count = context.emitter.particles.palette.len().max(1);
    if context.splits { color_count * (max_count / color_count).max(1) } else { 1 }
}

/// Emitters that take turns to spawn at a constant `rate`, for `length` seconds or for ever.
pub fn build_steady_streams(context: &Context, rate: f64, delay: f64, length: Option<f64>) -> Group {
    let total_count = length.map(|length| (rate * length - EPSILON).ceil().max(1.0));
    let split_count = (get_split_count(context, SPLIT_COUNT) as f64).min(total_count.unwrap_or(f64::MAX));
    let build_stream = |index: u32| {
        let offset = (f64::from(index) / rate - DELAY_ROUNDING_SECONDS).max(0.0);
        let cycle = match length {
            Some(length) => Cycle::once(delay + offset, length - offset),
            None => {
                let period = if delay > 0.0 || split_count > 1.0 { MAX_CYCLE_SECONDS } else { 1.0 };
                Cycle { continuous: true, ..Cycle::once(delay + offset, period) }
            }
        };
        // The last frame emits for its whole length, so `max` keeps a brief emitter to its total.
        let max_count = total_count.map(|total| ((total - f64::from(index)) / split_count).ceil() as u32);
        Stream { max_count, rate: Timeline::constant(rate / split_count), ..Stream::idle(cycle) }
    };
    (0..split_count as u32).map(build_stream).collect()
}

/// One period of a layer that emits for `length` seconds, once or in each round of a loop.
fn lay_out_finite(context: &Context, timelines: [Timeline; 3], length: f64, faults: &mut Faults) -> Stream {
    let (emitter, start) = (context.emitter, context.emitter.layer.start);
    let cycle_count = (length / emitter.cycle - EPSILON).ceil() as u32;
    if cycle_count > MAX_REPEAT_COUNT && !timelines.iter().all(Timeline::is_constant) {
        emitter.fault(faults, format_args!("a `cycle` that repeats over {MAX_REPEAT_COUNT} times in a `duration`"));
    }
    let [mut rate, life, shape] = timelines.map(|timeline| {
        let mut delayed = Timeline::constant(timeline.value_at(0.0));
        let repeated = timeline.repeat(emitter.cycle, cycle_count.min(MAX_REPEAT_COUNT)).slice(0.0, length);
        delayed.splice(emitter.period.map_or(0.0, |_| start), &repeated);
        delayed
    });
    let Some(period) = emitter.period else {
        return Stream { rate, life, shape, ..Stream::idle(Cycle::once(start, length)) };
    };
    rate.fill(0.0, start, 0.0);
    rate.splice(start + length, &Timeline::constant(0.0));
    Stream { rate, life, shape, ..Stream::idle(Cycle::periodic(period, context.effect_max_life)) }
}

/// A whole number of an endless layer's cycles as one period, rotated by the layer's start.
fn lay_out_endless(context: &Context, timelines: [Timeline; 3], faults: &mut Faults) -> Stream {
    let (emitter, start) = (context.emitter, context.emitter.layer.start);
    let (period, phase) = (emitter.cycle, (-start).rem_euclid(emitter.cycle));
    if start > SLOW_FRAME_SECONDS && (start > period || timelines[0].integrate(phase, period) > 0.5) {
        emitter.fault(faults, "an endless `rate` with a curve over its `cycle`, after a `start`");
    }
    let cycle = Cycle::periodic(period, context.effect_max_life);
    let [rate, life, shape] =
        timelines.map(|timeline| timeline.repeat(period, cycle.repeat_count + 1).slice(phase, phase + cycle.length()));
    Stream { rate, life, shape, ..Stream::idle(Cycle { period: cycle.length(), repeat_count: 1, ..cycle }) }
}

/// `template` has timelines for one period of its cycle.
fn convert_varying(context: &Context, mut template: Stream, faults: &mut Faults) -> Vec<Group> {
    let (cycle, period) = (template.cycle, template.cycle.period);
    let active_intervals = template.rate.find_intervals(period, false);
    let active_seconds: f64 = active_intervals.iter().map(|(start, end)| end - start).sum();
    let mean_rate = template.rate.integrate(0.0, period) / active_seconds.max(EPSILON);
    let lockstep_count = ((mean_rate / EVERY_FRAME_RATE) as usize).min(SPLIT_COUNT);
    let split_count = get_split_count(context, lockstep_count.max(1));
    let is_sparse_loop = context.emitter.period.is_some() && template.rate.integrate(0.0, period) <= MAX_SPARSE_COUNT;
    if is_sparse_loop || (context.splits && lockstep_count < MIN_LOCKSTEP_SPLIT.max(split_count.min(SPLIT_COUNT))) {
        let spawns = list_even_spawns(context, &template, faults);
        let lanes = bursts::build_lanes(context, cycle, bursts::repeat_spawns(&spawns, cycle));
        return Vec::from_iter((!lanes.is_empty()).then_some(lanes));
    }

    let spikes: Vec<_> = active_intervals.into_iter().filter(|(start, end)| end - start < MAX_SPIKE_SECONDS).collect();
    let count_before = |time: f64| (template.rate.integrate(0.0, time) - 1e-3).ceil() as u32;
    let halves = spikes.iter().flat_map(|&(start, end)| [(start, start.midpoint(end)), (start.midpoint(end), end)]);
    let to_spawn =
        |(start, end): (f64, f64)| get_spawn(&template, start.midpoint(end), count_before(end) - count_before(start));
    let spawns: Vec<_> = halves.map(to_spawn).filter(|spawn| spawn.count > 0).collect();
    let lanes = bursts::build_lanes(context, cycle, bursts::repeat_spawns(&spawns, cycle));
    let mut groups = bursts::split_lanes(context, lanes);
    spikes.into_iter().for_each(|(start, end)| template.rate.fill(start, end, 0.0));

    let total_count = template.rate.integrate(0.0, period) / split_count as f64;
    if total_count > EPSILON {
        template.rate = template.rate.scale((split_count as f64).recip());
        template.max_count = (!cycle.continuous).then_some(total_count.ceil() as u32);
        discard_backlog(&mut template);
        for timeline in [&mut template.rate, &mut template.life, &mut template.shape] {
            *timeline = timeline.repeat(period, cycle.repeat_count);
        }
        groups.push(vec![template; split_count]);
    }
    groups
}

fn get_spawn(stream: &Stream, time: f64, count: u32) -> Spawn {
    Spawn { time, count, life_factor: stream.life.value_at(time), shape_factor: stream.shape.value_at(time) }
}

/// The spawns of one period of `stream`, singly, or in small groups where that many lanes would be needed.
fn list_even_spawns(context: &Context, stream: &Stream, faults: &mut Faults) -> Vec<Spawn> {
    let (period, peak_rate) = (stream.cycle.period, stream.rate.max_value());
    let total_count = stream.rate.integrate(0.0, period);
    let occupancy = bursts::get_occupancy(context.emitter.get_max_life());
    let overlap_count = if stream.cycle.continuous { (occupancy / period).ceil() } else { 1.0 };
    let live_count = (peak_rate * occupancy).min(total_count * overlap_count);
    let max_even_size = (peak_rate / 30.0).floor().max(1.0);
    let min_size = (live_count / MAX_LANE_COUNT).max(total_count / MAX_SPAWN_COUNT).ceil();
    let size = (live_count / LANE_COUNT).ceil().min(max_even_size).max(min_size).max(1.0);
    if size > max_even_size {
        let fault =
            format!("a `rate` with gaps or curves and random ranges, which would spawn {size} particles at a time");
        context.emitter.fault(faults, fault);
    }
    // A round that has a length starts with a spawn, and rounds its total up. An endless cycle carries the remainder.
    let (exact_count, has_length) = (total_count / size, context.emitter.length.is_some());
    let spawn_count = if has_length { (exact_count - 1e-3).ceil() } else { exact_count.round().max(1.0) };
    let interval = if has_length { size } else { total_count / spawn_count };
    let spawn_at = |index| stream.rate.invert_integral(f64::from(index) * interval, period);
    (0..spawn_count as u32).map(|index| get_spawn(stream, spawn_at(index), size as u32)).collect()
}

/// Makes one period of `stream` spend each backlog on particles that are never drawn.
fn discard_backlog(stream: &mut Stream) {
    let (Cycle { period, continuous, .. }, margin) = (stream.cycle, SLOW_FRAME_SECONDS);
    let mut rate = stream.rate.repeat(period, if continuous { 3 } else { 1 });
    // With a period on each side, an interval can cross the start or the end of the middle one.
    let offset = if continuous { period } else { 0.0 };
    if !continuous {
        rate.splice(period, &Timeline::constant(0.0));
    }
    let rate_after = |time: f64| rate.slice(offset + time, offset + time + margin).max_value();
    let is_steep_rise = |&time: &f64| {
        let before = rate.integrate((offset + time - margin).max(0.0), offset + time) / margin.min(offset + time);
        // The mean backlog is half an interval. Discarding it also loses the particles that were due in `margin`.
        (rate_after(time) / before - 1.0) / 2.0 > (before * margin).max(1.5)
    };
    let times = stream.rate.key_times().chain([period]).filter(|&time| time > EPSILON && time <= period);
    let rises = times.filter(is_steep_rise).map(|time| ((time - margin).max(0.0), time));
    let intervals: Vec<_> = stream.rate.find_intervals(period, true).into_iter().chain(rises).collect();
    for (start, end) in intervals {
        if rate_after(end) > 0.0 {
            stream.rate.fill(start, end, rate_after(end));
            stream.life.fill(start, end, 0.0);
        }
    }
}
