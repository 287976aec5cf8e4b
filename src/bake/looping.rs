//! Closes an endless effect into a loop.

use crate::effect::{Kind, Layer, Preset, Ready};
use crate::{Effect, Player};

/// An endless effect with no period of its own loops over its longest life, kept within these seconds.
const LOOP_SECONDS: (f64, f64) = (1.0, 2.0);
/// A loop holds a whole number of each layer's spawns and bursts, which may change their rate by this fraction.
pub const MAX_RATE_ERROR: f64 = 0.05;
/// The search for a length aims lower, as the length is then rounded to whole frames.
const TARGET_RATE_ERROR: f64 = 0.035;
const MAX_CANDIDATE_LENGTHS: usize = 1000;

/// A plain path has no end either, but nothing about it changes.
pub fn is_endless_layer(effect: &Effect, index: usize) -> bool {
    effect.plan().layers[index].end.is_some() && effect.layer_end(index).is_none()
}

/// The indices of the visible layers, and of the hidden ones that they emit from.
fn find_active_layers(effect: &Effect) -> Vec<usize> {
    let visible = (0..effect.preset().layers.len()).filter(|&index| !effect.preset().layers[index].hidden);
    let with_source = |index: usize| match &effect.plan().layers[index].ready {
        Ready::Particles(_, Some(link)) => [link.parent, index],
        _ => [index; 2],
    };
    std::collections::BTreeSet::from_iter(visible.flat_map(with_source)).into_iter().collect()
}

/// The seconds in each thing that the effect repeats for ever: a way along a path, a clip, a burst, a cycle or a scroll.
pub fn find_periods(effect: &Effect) -> Vec<f64> {
    let mut periods = Vec::new();
    for index in find_active_layers(effect) {
        retime(effect, index, &mut effect.preset().layers[index].clone(), |period| {
            periods.push(period);
            1.0
        });
    }
    periods
}

/// The mean spawns per second of the layer at `index`, if it has a `rate` that never ends.
fn find_endless_rate(effect: &Effect, index: usize) -> Option<f64> {
    match &effect.plan().layers[index].ready {
        Ready::Particles(emitter, None) if is_endless_layer(effect, index) => {
            Some(emitter.mean_rate()).filter(|&rate| rate > 0.0)
        }
        _ => None,
    }
}

/// Each endless rate, with the index of its layer.
pub fn find_rates(effect: &Effect) -> Vec<(usize, f64)> {
    find_active_layers(effect)
        .into_iter()
        .filter_map(|index| Some((index, find_endless_rate(effect, index)?)))
        .collect()
}

/// The nearest rate that has a whole number of events in a loop of `length`, and at least one.
pub fn fit_rate(rate: f64, length: f64) -> f64 {
    (rate * length).round().max(1.0) / length
}

/// Multiplies each of a layer's periods by what `stretch` returns for its seconds.
fn retime(effect: &Effect, index: usize, layer: &mut Layer, mut stretch: impl FnMut(f64) -> f64) {
    if layer.duration.is_some() {
        return;
    }
    if let Some(follow) = layer.follow.as_mut().filter(|follow| follow.repeat) {
        let route = effect.preset().find(&follow.path).and_then(|path| effect.route(path));
        let strokes = route.map_or(1, |route| route.strokes().iter().filter(|line| !line.points().is_empty()).count());
        let factor = stretch(follow.seconds + follow.pause * strokes as f64);
        (follow.seconds, follow.pause) = (follow.seconds * factor, follow.pause * factor);
    }
    match &mut layer.kind {
        Kind::Clip(clip) if is_endless_layer(effect, index) => {
            let period = Player::new(effect).clip_round(index).filter(|&period| period > 0.0);
            let factor = period.map_or(1.0, stretch);
            clip.frame_rate /= factor;
            clip.labels.iter_mut().filter_map(|label| label.frame_rate.as_mut()).for_each(|rate| *rate /= factor);
            clip.frames.iter_mut().filter_map(|frame| frame.seconds.as_mut()).for_each(|seconds| *seconds *= factor);
        }
        Kind::Particles(particles) if particles.source.is_none() => {
            for burst in particles.bursts.iter_mut().filter(|burst| burst.rounds == 0) {
                burst.every *= stretch(burst.every);
            }
            if particles.rate_curve.is_some() || particles.life_curve.is_some() || particles.shape_curve.is_some() {
                let cycle = particles.cycle.unwrap_or(1.0);
                particles.cycle = Some(cycle * stretch(cycle));
            }
        }
        Kind::Streak(streak) if streak.scroll != 0.0 => {
            streak.scroll /= stretch(f64::from(streak.scroll.abs()).recip()) as f32;
        }
        _ => {}
    }
}

/// Whole multiples of the longest period: enough of them to hold every layer that ends, to vary the particles, and to
/// keep every rate and every burst's frequency.
pub fn find_loop_length(effect: &Effect) -> f64 {
    let layers = || find_active_layers(effect).into_iter().map(|index| (index, &effect.preset().layers[index]));
    let one_way = |layer: &Layer| layer.follow.as_ref().filter(|follow| !follow.repeat).map(|follow| follow.seconds);
    let last_end = layers().filter_map(|(index, layer)| effect.layer_end(index).or(one_way(layer))).fold(0.0, f64::max);
    let mut frequencies: Vec<_> = find_rates(effect).into_iter().map(|(_, rate)| rate).collect();
    let mut has_particles = false;
    for (index, layer) in layers() {
        let Kind::Particles(particles) = &layer.kind else { continue };
        let repeats = particles.source.is_none() && is_endless_layer(effect, index);
        let bursts = particles.bursts.iter().filter(|burst| repeats && burst.rounds == 0 && burst.count > 0);
        frequencies.extend(bursts.map(|burst| burst.every.recip()));
        has_particles = true;
    }
    let longest_interval = frequencies.iter().map(|frequency| frequency.recip()).fold(0.0, f64::max);
    let get_error =
        |length: f64| frequencies.iter().map(|&rate| (fit_rate(rate, length) / rate - 1.0).abs()).fold(0.0, f64::max);
    let (unit, min_length) = match find_periods(effect).into_iter().reduce(f64::max) {
        Some(period) => (period, last_end.max(longest_interval).max(if has_particles { LOOP_SECONDS.0 } else { 0.0 })),
        None => match last_end.max(effect.memory().clamp(LOOP_SECONDS.0, LOOP_SECONDS.1)) {
            length if get_error(length) <= TARGET_RATE_ERROR => return length,
            length => (longest_interval, length),
        },
    };
    let first_count = (min_length / unit - 1e-9).ceil().max(1.0);
    let mut lengths = (0..MAX_CANDIDATE_LENGTHS).map(|extra| unit * (first_count + extra as f64));
    lengths.find(|&length| get_error(length) <= TARGET_RATE_ERROR).unwrap_or(unit * first_count)
}

/// Makes `preset` repeat after `length`. With `may_retime`, each period is adjusted so that whole ones fit.
pub fn close_loop(effect: &Effect, preset: &mut Preset, length: f64, may_retime: bool) {
    (preset.duration, preset.r#loop) = (Some(length.max(0.001)), true);
    for (index, layer) in preset.layers.iter_mut().enumerate().filter(|(index, _)| is_endless_layer(effect, *index)) {
        if may_retime {
            retime(effect, index, layer, |period| fit_rate(period.recip(), length).recip() / period);
        }
        // A late start would leave a gap in every iteration. A sub-emitter's counts from its parent instead.
        let start = match &layer.kind {
            Kind::Particles(particles) if particles.source.is_some() => continue,
            _ => std::mem::take(&mut layer.start),
        };
        if let Kind::Particles(particles) = &mut layer.kind {
            // Slightly less, so that rounding does not fit the next iteration's first spawn into this one.
            particles.rate *=
                find_endless_rate(effect, index).map_or(1.0, |rate| fit_rate(rate, length) / rate * (1.0 - 1e-7));
            for burst in &mut particles.bursts {
                burst.at = (burst.at + start) % if burst.rounds == 0 { burst.every } else { f64::INFINITY };
            }
        }
    }
}
