//! Egret MovieClip: clips of even ticks over one page.

use serde_json::{Map, Value, json};

use super::{Atlas, Names, Parcel, SheetFormat, json_bytes, number};
use crate::Blend;
use crate::bake::{Animation, Cel, LISTED_FRAMES, even_rate, whole_units};
use crate::base::error::Result;
use crate::clip::{Direction, Label};
use crate::formats::export::earlier_export::GENERATOR;

pub const EGRET: SheetFormat =
    SheetFormat { one_page: true, is_imported: true, blend_modes: &[Blend::Add], ..SheetFormat::new(describe) };

/// A label with a rate of its own may change frames this many seconds early or late, which is less than a screen's
/// frame. Beyond that the clip's rate is multiplied, which renumbers all its frames.
const MAX_TIMING_ERROR: f64 = 0.011;
const MAX_SEARCHED_MULTIPLE: u64 = 64;

fn describe(atlas: &Atlas, parcel: &mut Parcel) -> Result<()> {
    let mut unique = Names::default();
    let name_region =
        |index| unique.unique(&atlas.region_names.get(index).cloned().flatten().unwrap_or_else(|| format!("p{index}")));
    let names: Vec<_> = (0..atlas.places.len()).map(name_region).collect();
    let clips = atlas
        .animations
        .iter()
        .map(|animation| Ok((animation.name.clone(), describe_clip(animation, &names, parcel)?)));
    let clips = clips.collect::<Result<Map<_, _>>>()?;
    let regions = names.into_iter().zip(&atlas.places).map(|(name, place)| {
        let ([x, y], [w, h]) = (place.corner, place.size);
        (name, json!({"x": x, "y": y, "w": w, "h": h}))
    });
    let file = json!({
        "file": atlas.pages[0].image,
        "app": GENERATOR,
        "blendMode": atlas.get_blend_name(),
        "mc": clips,
        "res": regions.collect::<Map<_, _>>(),
    });
    parcel.main = Some(json_bytes(&file)?);
    Ok(())
}

/// A held frame is one entry with a `duration`. A bake has an entry for each tick.
fn describe_clip(own: &Animation, region_names: &[String], parcel: &mut Parcel) -> Result<Value> {
    let animation = own.spelled_out(|label| {
        label.direction == Direction::Forward && label.frame_rate.is_none_or(|rate| rate == own.frame_rate)
    })?;
    let get_cels = |label: &Label| {
        let (first, last) = label.range(animation.cels.len() as u32);
        first as usize - 1..last as usize
    };
    let appended: Vec<_> = animation
        .labels
        .iter()
        .map(get_cels)
        .filter(|cels| cels.start >= own.cels.len())
        .map(|cels| &animation.cels[cels])
        .collect();
    let (rate, ticks) = count_ticks(own, &appended)?;
    // The frame number, from 1, at which each cel starts, and then the one after the last.
    let mut starts = vec![1];
    ticks.iter().for_each(|ticks| starts.push(starts[starts.len() - 1] + ticks));
    let (mut frames, mut index) = (Vec::new(), 0);
    for held in [&own.cels[..]].into_iter().chain(appended.iter().copied()).flat_map(split_held_frames) {
        let [x, y] = [0, 1].map(|axis| (held[0].corner[axis] as f32 - animation.pivot[axis] + 0.5).floor() as i32);
        let entry = frames.push_mut(json!({"res": region_names[held[0].image_index], "x": x, "y": y}));
        let duration = starts[index + held.len()] - starts[index];
        if duration > 1 {
            entry["duration"] = duration.into();
        }
        index += held.len();
    }
    let events = animation
        .cels
        .iter()
        .zip(&starts)
        .filter_map(|(cel, start)| Some(json!({"name": cel.event.as_deref()?, "frame": start})));
    let mut labels: Vec<_> = animation.labels.iter().collect();
    labels.sort_by_key(|label| label.first);
    let mut names = Names::default();
    let labels = labels.into_iter().map(|label| {
        let (name, cels) = (names.unique(&label.name), get_cels(label));
        if let Some(times @ 2..) = own.get_times(Some(label)) {
            parcel.note(format!("Egret takes the number of rounds from the game: call gotoAndPlay({name:?}, {times})"));
        }
        json!({"name": name, "frame": starts[cels.start], "end": starts[cels.end] - 1})
    });
    let labels: Value = labels.collect();
    let frame_count = starts[index] as usize - 1;
    if !appended.is_empty() {
        let (name, first_added) = (&own.name, starts[own.cels.len()]);
        parcel.note(format!(
            "clip {name:?}: Egret has no directions or label rates, so those labels play frames {first_added} to {frame_count}, which are added at the end"
        ));
    }
    if rate != own.frame_rate {
        parcel.note(format!(
            "clip {:?}: it is written at {rate} fps, so that each of its frames lasts whole ticks",
            own.name
        ));
    }
    parcel.add_animation(&own.name, frame_count, frame_count as f64 / rate);
    Ok(json!({"frameRate": number(rate), "labels": labels, "events": events.collect::<Value>(), "frames": frames}))
}

fn split_held_frames(cels: &[Cel]) -> impl Iterator<Item = &[Cel]> {
    cels.chunk_by(|a, b| a.source_frame == b.source_frame)
}

/// The clip's rate, and the ticks of its own cels followed by those of the `appended` labels.
fn count_ticks(own: &Animation, appended: &[&[Cel]]) -> Result<(f64, Vec<u64>)> {
    let (own_rate, own_ticks) = even_rate(&own.cels.iter().map(|cel| cel.seconds).collect::<Vec<_>>(), own.frame_rate)?;
    let shortest = appended.iter().copied().flatten().map(|cel| cel.seconds).fold(2.0 * MAX_TIMING_ERROR, f64::min);
    let is_accurate = |&multiple: &u64| appended.iter().all(|cels| is_accurate_at(cels, own_rate * multiple as f64));
    let multiple = (1..=MAX_SEARCHED_MULTIPLE).find(is_accurate).unwrap_or((shortest * own_rate).recip().ceil() as u64);
    let rate = own_rate * multiple as f64;
    let appended_ticks = appended.iter().flat_map(|cels| whole_units(cels.iter().map(|cel| cel.seconds), rate));
    let ticks: Vec<_> = own_ticks.into_iter().map(|ticks| ticks * multiple).chain(appended_ticks).collect();
    LISTED_FRAMES.check(ticks.iter().sum())?;
    Ok((rate, ticks))
}

/// Whether at `rate` each image ends on time, and each image and each event has a tick of its own.
fn is_accurate_at(cels: &[Cel], rate: f64) -> bool {
    let (mut ticks, mut error) = (whole_units(cels.iter().map(|cel| cel.seconds), rate), 0.0);
    split_held_frames(cels).all(|held| {
        let (mut total, mut has_every_event) = (0, true);
        for (cel, ticks) in held.iter().zip(&mut ticks) {
            (total, error) = (total + ticks, error + ticks as f64 / rate - cel.seconds);
            has_every_event &= ticks > 0 || cel.event.is_none();
        }
        total > 0 && has_every_event && error.abs() <= MAX_TIMING_ERROR
    })
}
