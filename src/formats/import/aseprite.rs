//! Aseprite's JSON: one clip, with a length for each frame and tags for labels.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use serde_json::Value;

use super::Input;
use super::atlas_frame::{AtlasFrame, entries, events, first_entry, read_blend, sheet};
use super::egret_clip::with_events;
use super::json::Fields;
use super::numbered::Numbered;
use crate::base::error::{Result, bail};
use crate::base::limits::CLIP_FRAMES;
use crate::clip::{Clip, Direction, Frame, Label};
use crate::effect::{Kind, Layer, Preset};

pub fn recognises(input: &Input) -> bool {
    input.json().ok().and_then(first_entry).is_some_and(|entry| entry.field("duration").is_some())
}

pub fn read(input: &Input) -> Result<Preset> {
    let json = input.json()?;
    let meta = json.field("meta").unwrap_or(&Value::Null);
    let mut entries = entries(json)?;
    if json.field("frames").is_some_and(Value::is_object) {
        restore_order(input, &mut entries);
    }
    let (mut pictures, mut milliseconds) = (Vec::new(), Vec::new());
    for (name, entry) in &entries {
        pictures.push(without_padding(AtlasFrame::read(name, entry)?));
        match entry.number("duration").map_err(|error| error.within(format_args!("frame {name:?}")))? {
            Some(duration) if duration > 0.0 => milliseconds.push(duration),
            _ => bail!("frame {name:?} needs a `duration` above 0"),
        }
    }
    let usual = commonest(&milliseconds);
    let frames = pictures.iter().zip(&milliseconds).map(|(picture, &duration)| Frame {
        seconds: (duration != usual).then_some(duration / 1000.0),
        ..picture.frame(pictures[0].pivot)
    });
    let cels = meta.list("layers")?.iter().flat_map(|layer| layer.list("cels").unwrap_or_default());
    let clip = Clip {
        texture: sheet(input, json, &input.stem()),
        frame_rate: 1000.0 / usual,
        pivot: slice_pivot(meta)?.unwrap_or(pictures[0].pivot),
        crisp: true,
        frames: with_events(frames.collect(), &events(cels, "data")?),
        labels: read_tags(input, meta.list("frameTags")?, pictures.len() as u32)?,
        ..Clip::default()
    };
    Ok(Preset::of([Layer { blend: read_blend(meta), ..Layer::new(input.stem(), Kind::Clip(clip)) }]))
}

/// Aseprite writes one series of numbered names in rising order, so any other order is the work of a JSON tool.
fn restore_order(input: &Input, entries: &mut [(String, &Value)]) {
    let names: Vec<_> = entries.iter().map(|entry| Numbered::of(&entry.0)).collect();
    if names.iter().all(|name| name.number.is_some() && name.stem == names[0].stem) && !names.is_sorted() {
        input.note("the frames were not listed in the order of their numbers, and have been put in it");
        entries.sort_by_key(|entry| Numbered::of(&entry.0).number);
    }
}

fn without_padding(mut picture: AtlasFrame) -> AtlasFrame {
    let region = &mut picture.region;
    for (start, side, kept) in
        [(&mut region.x, &mut region.width, picture.kept.x), (&mut region.y, &mut region.height, picture.kept.y)]
    {
        let padding = if kept > 0.0 { side.saturating_sub(kept as u32) / 2 } else { 0 };
        (*start, *side) = (start.saturating_add(padding), *side - 2 * padding);
    }
    picture
}

fn commonest(numbers: &[f64]) -> f64 {
    let mut counts = BTreeMap::new();
    numbers.iter().for_each(|number| *counts.entry(number.to_bits()).or_insert(0) += 1);
    counts.into_iter().rev().max_by_key(|entry| entry.1).map_or(100.0, |entry| f64::from_bits(entry.0))
}

/// The first pivot that a slice has.
fn slice_pivot(meta: &Value) -> Result<Option<Vec2>> {
    for slice in meta.list("slices")? {
        let Some(key) = slice.list("keys")?.first() else { continue };
        if let Some(pivot) = key.pair("pivot", ["x", "y"])? {
            return Ok(Some(key.pair("bounds", ["x", "y"])?.unwrap_or_default() + pivot));
        }
    }
    Ok(None)
}

fn read_tags(input: &Input, tags: &[Value], count: u32) -> Result<Vec<Label>> {
    CLIP_FRAMES.check(tags.len() as u64)?;
    let (mut labels, mut taken) = (Vec::new(), BTreeSet::new());
    for (tag, number) in tags.iter().zip(1..) {
        let name = tag.text("name").unwrap_or_default();
        let mut label =
            read_tag(input, &name, tag, count).map_err(|error| error.within(format_args!("tag {name:?}")))?;
        while !taken.insert(label.name.clone()) {
            label.name = format!("{} {number}", label.name);
        }
        if label.name != name {
            input.note(format!("two tags are called {name:?}; the later is now {:?}", label.name));
        }
        labels.push(label);
    }
    Ok(labels)
}

fn read_tag(input: &Input, name: &str, tag: &Value, count: u32) -> Result<Label> {
    let (Some(from), Some(to)) = (tag.number("from")?, tag.number("to")?) else { bail!("it needs `from` and `to`") };
    let first = ((from + 1.0) as u32).clamp(1, count);
    let last = ((to + 1.0) as u32).clamp(first, count);
    if (f64::from(first), f64::from(last)) != (from + 1.0, to + 1.0) {
        input.note(format!("tag {name:?} did not fit the {count} frames, and now runs from {first} to {last}"));
    }
    let sweeps = tag.number("repeat")?.map(|sweeps| sweeps as u32).filter(|&sweeps| sweeps > 0);
    // Aseprite counts each way of a ping-pong as a repeat, where a round here is there and back.
    let (direction, times) = match (tag.text("direction").unwrap_or_default().trim().to_lowercase().as_str(), sweeps) {
        ("" | "forward", _) | ("pingpong", Some(1)) => (Direction::Forward, sweeps),
        ("reverse", _) | ("pingpong_reverse", Some(1)) => (Direction::Reverse, sweeps),
        ("pingpong", _) => (Direction::PingPong, sweeps.map(|sweeps| sweeps.div_ceil(2))),
        ("pingpong_reverse", _) => (Direction::PingPongReverse, sweeps.map(|sweeps| sweeps.div_ceil(2))),
        (other, _) => bail!("its direction {other:?} is not forward, reverse, pingpong or pingpong_reverse"),
    };
    if let Some((sweeps, times)) = sweeps.zip(times).filter(|(sweeps, times)| sweeps != times) {
        input.note(format!(
            "tag {name:?} plays {times} whole rounds, so it ends on another frame than its {sweeps} sweeps"
        ));
    }
    Ok(Label { name: name.into(), first, last: Some(last), direction, times, ..Label::default() })
}
