//! A Tiled map's polylines and polygons, and the `path` and `points` layers of a tracing game.

use std::collections::BTreeMap;

use glam::Vec2;

use super::path_of;
use super::tmx_objects::{Object, objects};
use crate::base::error::{Result, bail};
use crate::effect::{Kind, Layer, Preset};
use crate::formats::import::options::bounds;
use crate::formats::import::{Input, xml};
use crate::path::{Path, Stroke};

/// At this tension a stroke is straight lines, as Tiled shows it.
const STRAIGHT: f32 = 1.0;

pub fn recognises(input: &Input) -> bool {
    xml::root_name(input) == Some("map")
}

pub fn read(input: &Input) -> Result<Preset> {
    let document = xml::parse(input.text()?)?;
    let map = document.root_element();
    if map.attribute("orientation").is_none() && xml::child(map, "objectgroup").is_none() {
        bail!("its <map> has no `orientation` and no objects, so it does not seem to be a Tiled map");
    }
    let objects = objects(input, map)?;
    let is_traced = objects.iter().any(|object| object.is_line && object.layer == "path" && object.group.is_some());
    let (shown, hidden) = if is_traced { traced(input, &objects) } else { plain(&objects) };

    let mut all_points = shown.iter().chain(&hidden).flat_map(|stroke| stroke.points.iter().copied());
    let Some((min, max)) = bounds(&mut all_points) else { bail!("it has no polylines or polygons to make strokes of") };
    let placement = input.options.placement((min, max));
    let mut size = max - min;
    if is_traced && input.options.fit.is_none() {
        let side = |count, tile| Some((xml::number(map, count).ok()?? * xml::number(map, tile).ok()??) as f32);
        size = size
            .max(Vec2::from([side("width", "tilewidth"), side("height", "tileheight")].map(Option::unwrap_or_default)));
    }
    let mut preset = Preset::default();
    for (mut strokes, name) in [(shown, input.stem()), (hidden, format!("{} (other)", input.stem()))] {
        let Some(tension) = strokes.first().and_then(|first| first.tension) else { continue };
        for stroke in &mut strokes {
            stroke.tension.take_if(|own| *own == tension);
            stroke.points.iter_mut().chain(&mut stroke.checkpoints).for_each(|point| *point = placement.apply(*point));
        }
        let path = Path { tension, ..path_of(strokes, size * placement.scale) };
        preset.layers.push(Layer { hidden: !preset.layers.is_empty(), ..Layer::new(name, Kind::Path(path)) });
    }
    Ok(preset)
}

fn stroke(object: &Object, tension: f32) -> Stroke {
    let tension = Some(object.tension.map_or(tension, |own| own as f32));
    Stroke { closed: object.closed, tension, ..Stroke::through(object.points.iter().copied()) }
}

/// The lines that Tiled shows, and those that it hides.
fn plain(objects: &[Object]) -> (Vec<Stroke>, Vec<Stroke>) {
    let lines = |visible| objects.iter().filter(move |object| object.is_line && object.visible == visible);
    [true, false].map(|visible| lines(visible).map(|object| stroke(object, STRAIGHT)).collect()).into()
}

/// The strokes of `path` in order of `group`, with their checkpoints in order of `index`; and any other lines.
fn traced(input: &Input, objects: &[Object]) -> (Vec<Stroke>, Vec<Stroke>) {
    let key = |number: Option<f64>| number.map_or(i64::MAX, |number| (number * 1000.0) as i64);
    let mut marks: Vec<_> = objects.iter().filter(|object| object.layer == "points").collect();
    marks.sort_by_key(|mark| key(mark.index));
    let mut checkpoints = BTreeMap::<_, Vec<Vec2>>::new();
    for mark in marks {
        checkpoints.entry(key(mark.group)).or_default().extend(mark.points.first());
    }
    let lines = objects.iter().filter(|object| object.is_line && object.layer != "points");
    let (mut own, others): (Vec<_>, Vec<_>) = lines.partition(|object| object.layer == "path");
    own.sort_by_key(|line| key(line.group));
    if own.iter().any(|line| line.group.is_none()) {
        input.note("lines of `path` with no `group` come last");
    }
    if own.windows(2).any(|pair| pair[0].group.is_some() && pair[0].group == pair[1].group) {
        input.note("some lines share a `group`; they keep their order, and the first has its check points");
    }
    let with_checkpoints = |line: &Object| {
        let checkpoints = line.group.and_then(|_| checkpoints.remove(&key(line.group))).unwrap_or_default();
        Stroke { checkpoints, ..stroke(line, 0.0) }
    };
    let strokes = own.into_iter().map(with_checkpoints).collect();
    if !checkpoints.is_empty() {
        input.note("check points whose `group` matches no line are left out");
    }
    (strokes, others.into_iter().map(|line| stroke(line, STRAIGHT)).collect())
}
