//! Checks every value of a preset against its stated limits.

use std::collections::HashSet;

use super::{Kind, Preset};
use crate::base::color::Color;
use crate::base::curve::place_order;
use crate::base::error::{Result, bail};
use crate::base::limits::{CLIP_FRAMES, CONTROL_POINTS, CURVE_KEYS, LAYERS};
use crate::base::params::{ANY, FRACTION, Param, Settings, Spec, Value};

/// It also fills in names and seeds, and puts curve keys in order.
pub fn check(preset: &mut Preset) -> Result<()> {
    LAYERS.check(preset.layers.len() as u64)?;
    preset.fill_in();
    let mut layers = std::mem::take(&mut preset.layers);
    check_value(preset.value(), &ANY)?;
    let (mut points, mut frames) = (0, 0);
    for layer in &mut layers {
        let checked = check_value(layer.value(), &ANY).and_then(|()| check_kind(&layer.kind, &mut points, &mut frames));
        checked.map_err(|error| error.within(format_args!("layer {:?}", layer.name)))?;
    }
    let mut names = HashSet::new();
    if let Some(twin) = layers.iter().find(|layer| !names.insert(&layer.name)) {
        bail!("two layers are called {:?}; each needs its own name", twin.name);
    }
    preset.layers = layers;
    Ok(())
}

/// `points` and `frames` count up over the whole effect.
fn check_kind(kind: &Kind, points: &mut u64, frames: &mut u64) -> Result<()> {
    match kind {
        Kind::Clip(clip) => {
            *frames += clip.frames.iter().map(|frame| u64::from(frame.hold)).sum::<u64>();
            CLIP_FRAMES.check(*frames).and_then(|()| clip.check_labels())
        }
        Kind::Path(path) => path.strokes.iter().zip(1..).try_for_each(|(stroke, number)| {
            if let Some(corner) = stroke.corners.iter().find(|&&corner| corner as usize >= stroke.points.len()) {
                bail!("stroke {number} has no point {corner} to be a corner; points count from 0");
            }
            *points += stroke.points.len() as u64;
            CONTROL_POINTS.check(*points)
        }),
        Kind::Streak(_) | Kind::Particles(_) => Ok(()),
    }
}

fn check_value(value: Value, spec: &Spec) -> Result<()> {
    let check_limit = |amount: u64| spec.limit.map_or(Ok(()), |limit| limit.check(amount));
    match value {
        Value::Flag(_) | Value::Text(_) | Value::Texture(_) => Ok(()),
        Value::Count(count) => check_limit((*count).into()).and_then(|()| check_number(*count, spec.min, spec.max)),
        Value::Number(number) => check_floats([*number], spec),
        Value::Precise(number) => check_number(*number, spec.min, spec.max),
        Value::Point(point) => check_floats(point.to_array(), spec),
        Value::Range(range) => check_floats([range.0, range.1], spec),
        Value::Track(track) => {
            check_value(track.from.value(), spec)?;
            check_value(track.to.value(), spec)?;
            check_value(track.curve.value(), &ANY)
        }
        Value::Curve(curve) => {
            check_keys(&mut curve.keys, |key| key.x)?;
            check_floats(curve.keys.iter().map(|key| key.y), spec)
        }
        Value::Color(color) => check_color(*color),
        Value::Gradient(gradient) => {
            check_keys(&mut gradient.stops, |stop| stop.0)?;
            gradient.stops.iter().try_for_each(|stop| check_color(stop.1))
        }
        Value::Choice(choice) => choice.settings().map_or(Ok(()), check_group),
        Value::Group(group) => check_group(group),
        Value::Optional(optional) => optional.inner().map_or(Ok(()), |inner| check_value(inner, spec)),
        Value::List(list) => {
            check_limit(list.count() as u64)?;
            (0..list.count()).try_for_each(|index| {
                check_value(list.entry(index), spec).map_err(|error| error.within(format_args!("entry {}", index + 1)))
            })
        }
    }
}

fn check_group(group: &mut dyn Settings) -> Result<()> {
    group.fields().iter().enumerate().try_for_each(|(index, field)| {
        let checked = check_value(group.get(index), &field.spec);
        checked.map_err(|error| if field.name == "kind" { error } else { error.within(field.name) })
    })
}

fn check_keys<T>(keys: &mut [T], place: fn(&T) -> f32) -> Result<()> {
    if keys.is_empty() {
        bail!("it needs at least one key");
    }
    CURVE_KEYS.check(keys.len() as u64)?;
    check_floats(keys.iter().map(place), &FRACTION).map_err(|error| error.within("a key's place"))?;
    keys.sort_by_cached_key(|key| place_order(place(key)));
    Ok(())
}

fn check_color(color: Color) -> Result<()> {
    check_floats(color.0.to_array(), &FRACTION).map_err(|error| error.within("a colour channel"))
}

fn check_floats(numbers: impl IntoIterator<Item = f32>, spec: &Spec) -> Result<()> {
    // The bounds are rounded as the numbers were, so that a bound itself passes.
    numbers.into_iter().try_for_each(|number| check_number(number, (spec.min as f32).into(), (spec.max as f32).into()))
}

fn check_number(number: impl Into<f64> + Copy + std::fmt::Display, min: f64, max: f64) -> Result<()> {
    match number.into() {
        value if !value.is_finite() => bail!("{number} is not a finite number"),
        value if value < min => bail!("{number} is below the least allowed, {}", min as f32),
        value if value > max => bail!("{number} is above the most allowed, {}", max as f32),
        _ => Ok(()),
    }
}
