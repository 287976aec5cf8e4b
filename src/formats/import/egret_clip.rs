//! Egret MovieClip: a JSON file of clips over one sheet.

use std::collections::{BTreeMap, BTreeSet};

use glam::vec2;
use serde_json::Value;

use super::Input;
use super::atlas_frame::read_blend;
use super::json::Fields;
use crate::base::error::{Error, Result, bail};
use crate::base::limits::{CLIP_FRAMES, LAYERS};
use crate::base::texture::Texture;
use crate::clip::{Clip, Frame, Label, Region};
use crate::effect::{Kind, Layer, Preset};

pub fn recognises(input: &Input) -> bool {
    input.json().is_ok_and(|json| ["mc", "res"].iter().all(|key| json.field(key).is_some_and(Value::is_object)))
}

pub fn read(input: &Input) -> Result<Preset> {
    let json = input.json()?;
    let (Some(Value::Object(clips)), Some(regions)) = (json.field("mc"), json.field("res")) else {
        bail!("it has no `mc` or `res`")
    };
    LAYERS.check(clips.len() as u64)?;
    let stem = input.stem();
    let by_convention = stem.strip_suffix("_mc").map(|name| format!("{name}_tex.png"));
    let names = json
        .text("file")
        .filter(|name| !name.is_empty())
        .into_iter()
        .chain([format!("{stem}.png")])
        .chain(by_convention);
    let texture = input.image(&names.collect::<Vec<_>>());

    // The engine plays the first key, and JavaScript puts keys that are whole numbers first.
    let mut clips: Vec<_> = clips.iter().collect();
    clips.sort_by_key(|(name, _)| {
        name.parse::<u32>().ok().filter(|number| number.to_string() == **name).map_or(u64::MAX, u64::from)
    });
    let mut layers = Vec::new();
    for (name, data) in clips {
        let clip = read_clip(input, name, data, regions, &texture)
            .map_err(|error| error.within(format_args!("clip {name:?}")))?;
        if !clip.frames.is_empty() {
            layers.push(Layer {
                hidden: !layers.is_empty(),
                blend: read_blend(json),
                ..Layer::new(name, Kind::Clip(clip))
            });
        }
    }
    if layers.is_empty() {
        bail!("it has no clip with any frames");
    }
    Ok(Preset::of(layers))
}

fn read_clip(input: &Input, name: &str, data: &Value, regions: &Value, texture: &Texture) -> Result<Clip> {
    let frames = read_frames(data.list("frames")?, regions, |region, name| input.name_region(texture, region, name))?;
    let mut clip = Clip { texture: texture.clone(), frames, ..Clip::default() };
    clip.frame_rate = data.number("frameRate")?.filter(|&rate| rate != 0.0).unwrap_or(clip.frame_rate);
    let count = clip.frame_count();
    let note = |text: String| input.note(format!("clip {name:?}: {text}"));

    let mut seen = BTreeSet::new();
    for label in data.list("labels")?.iter().filter(|_| count > 0) {
        let name = label.text("name").ok_or_else(|| Error::new("a label has no `name`"))?;
        let (first, last) = (
            label.number("frame")?.unwrap_or(1.0) as u32,
            label.number("end")?.map(|end| end as u32).filter(|&end| end > 0),
        );
        if !seen.insert(name.clone()) {
            note(format!("the second label called {name:?} is left out, as Egret never plays it"));
            continue;
        }
        let kept_first = first.clamp(1, count);
        let kept_last = last.map(|last| last.clamp(kept_first, count));
        if (kept_first, kept_last) != (first, last) {
            note(format!(
                "label {name:?} did not fit the {count} frames, and now runs from {kept_first} to {}",
                kept_last.unwrap_or(count)
            ));
        }
        clip.labels.push(Label { name, first: kept_first, last: kept_last, ..Label::default() });
    }
    if !input.options.end_labels && clip.labels.iter().any(|label| label.last.is_none() && label.first > 1) {
        note(
            "labels with no end run to the last frame and loop to their own start, where Egret loops to frame 1".into(),
        );
    }

    let mut events = BTreeMap::new();
    for event in data.list("events")? {
        let (number, name) = (event.number("frame")?.unwrap_or(0.0) as u32, event.text("name").unwrap_or_default());
        if (1..=count).contains(&number) {
            events.insert(number, name);
        } else {
            note(format!("event {name:?} is left out, as there is no frame {number}"));
        }
    }
    events.retain(|_, name| !name.is_empty());
    clip.frames = with_events(clip.frames, &events);
    Ok(clip)
}

fn read_frames(entries: &[Value], regions: &Value, name_region: impl Fn(Region, String)) -> Result<Vec<Frame>> {
    let (mut own, mut count) = (Vec::new(), 0u64);
    // Pictures by their expanded frame number. A reference to any other frame shows blank.
    let mut pictures = BTreeMap::new();
    for (entry, number) in entries.iter().zip(1..) {
        let (frame, reference) =
            read_entry(entry, regions).map_err(|error| error.within(format_args!("frame entry {number}")))?;
        if let Some((region, name)) = frame.region.zip(entry.text("res")) {
            name_region(region, name);
        }
        if reference.is_none() {
            pictures.insert(count + 1, own.len());
        }
        count += u64::from(frame.hold);
        CLIP_FRAMES.check(count)?;
        own.push((frame, reference));
    }
    let mut frames = Vec::new();
    for (frame, reference) in &own {
        match *reference {
            None => frames.push(frame.clone()),
            Some(target) if target > count => bail!("a frame refers to frame {target}, but there are only {count}"),
            Some(target) => {
                frames.push(Frame {
                    hold: 1,
                    ..pictures.get(&target).map_or_else(Frame::default, |&index| own[index].0.clone())
                });
                frames.extend((frame.hold > 1).then(|| Frame { hold: frame.hold - 1, ..Frame::default() }));
            }
        }
    }
    Ok(frames)
}

/// A frame, and the frame number that it refers to in place of a picture of its own.
fn read_entry(entry: &Value, regions: &Value) -> Result<(Frame, Option<u64>)> {
    if !entry.is_object() {
        bail!("it is not an object; this may be StarlingSwf data, not an Egret MovieClip");
    }
    let whole = |value: &Value, key| Ok::<_, Error>(value.number(key)?.unwrap_or(0.0).trunc() + 0.0);
    let reference = Some(whole(entry, "frame")? as u64).filter(|&number| number > 0);
    let mut frame = Frame { hold: (whole(entry, "duration")? as u32).max(1), ..Frame::default() };
    if let Some(name) = entry.text("res").filter(|name| !name.is_empty() && reference.is_none()) {
        let Some(rectangle) = regions.get(&name).filter(|rectangle| rectangle.is_object()) else {
            bail!("`res` has no picture called {name:?}")
        };
        let side = |key| match whole(rectangle, key)? {
            pixels if pixels < 0.0 => bail!("picture {name:?} has a negative `{key}`"),
            pixels => Ok(pixels as u32),
        };
        let region = Region { x: side("x")?, y: side("y")?, width: side("w")?, height: side("h")?, rotated: false };
        frame.region = Some(region).filter(Region::has_pixels);
        frame.offset = vec2(whole(entry, "x")? as f32, whole(entry, "y")? as f32);
    }
    Ok((frame, reference))
}

/// Splits a held frame where an event falls within it.
pub fn with_events(frames: Vec<Frame>, events: &BTreeMap<u32, String>) -> Vec<Frame> {
    let (mut split, mut number) = (Vec::new(), 1);
    for frame in frames {
        let end = number + frame.hold;
        for next in events.range(number + 1..end).map(|(&at, _)| at).chain([end]).collect::<Vec<_>>() {
            split.push(Frame { hold: next - number, event: events.get(&number).cloned(), ..frame.clone() });
            number = next;
        }
    }
    split
}
