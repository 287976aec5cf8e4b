//! Cocos: a property list of frames for each page, and one of animations.

use plist::Value;

use super::{Atlas, Entry, Parcel, SheetFormat, Track};
use crate::base::error::Result;
use crate::formats::export::earlier_export::GENERATOR;
use crate::formats::export::names::xml_text;
use crate::formats::export::property_list::{dictionary, plist_bytes};

pub const COCOS: SheetFormat = SheetFormat { centred: true, ..SheetFormat::new(describe) };

/// The rate of the Cocos Creator recipe in docs/engines.md.
const RECIPE_FRAME_RATE: f64 = 30.0;

fn describe(atlas: &Atlas, parcel: &mut Parcel) -> Result<()> {
    let mut sheets = Vec::new();
    for (index, page) in atlas.pages.iter().enumerate() {
        let metadata = dictionary([
            ("app", GENERATOR.into()),
            ("blendMode", atlas.get_blend_name().into()),
            ("format", 3.into()),
            ("pixelFormat", "RGBA8888".into()),
            ("premultiplyAlpha", atlas.encoding.premultiplied.into()),
            ("realTextureFileName", xml_text(&page.image).into()),
            ("size", pair(page.size).into()),
            ("textureFileName", xml_text(&page.image).into()),
        ]);
        let frames = dictionary(atlas.entries_on(index).map(|entry| (frame_name(&entry), frame(&entry))));
        let bytes = plist_bytes(&dictionary([("frames", frames), ("metadata", metadata)]))?;
        let name = if index == 0 { parcel.main_name.clone() } else { format!("{}.plist", page.stem) };
        sheets.push(xml_text(&name).into());
        match index {
            0 => parcel.main = Some(bytes),
            _ => parcel.companions.push((name, bytes)),
        }
    }
    let tracks = atlas.tracks()?;
    tracks
        .iter()
        .for_each(|track| parcel.add_animation(&track.name, track.sequence.steps.len(), track.sequence.seconds()));
    if let Some(rate) = Some(atlas.animations[0].frame_rate).filter(|&rate| rate != RECIPE_FRAME_RATE) {
        parcel.note(format!("Cocos Creator does not read the animation file: play the frames at {} fps", rate as f32));
    }
    let animations = tracks.iter().map(|track| (xml_text(&track.name), animation(atlas, track)));
    let properties = dictionary([("format", 2.into()), ("spritesheets", Value::Array(sheets))]);
    let file = dictionary([("animations", dictionary(animations)), ("properties", properties)]);
    parcel.companions.push((format!("{}.animations.plist", parcel.stem), plist_bytes(&file)?));
    Ok(())
}

fn pair<T: std::fmt::Display>([first, second]: [T; 2]) -> String {
    format!("{{{first},{second}}}")
}

fn frame_name(entry: &Entry) -> String {
    format!("{}.png", entry.name())
}

fn frame(entry: &Entry) -> Value {
    let (place, canvas) = (entry.place, entry.animation.size);
    let from_centre =
        |axis: usize| f64::from(entry.cel.corner[axis]) + (f64::from(place.size[axis]) - f64::from(canvas[axis])) / 2.0;
    dictionary([
        ("aliases", Value::Array(Vec::new())),
        ("spriteOffset", pair([from_centre(0), 0.0 - from_centre(1)]).into()),
        ("spriteSize", pair(place.size).into()),
        ("spriteSourceSize", pair(canvas).into()),
        ("textureRect", pair([pair(place.corner), pair(place.size)]).into()),
        ("textureRotated", false.into()),
    ])
}

fn animation(atlas: &Atlas, track: &Track) -> Value {
    let sequence = &track.sequence;
    let frames = sequence.steps.iter().map(|&(cel, seconds)| {
        let entry = atlas.entry(track.animation, cel);
        let event = entry.cel.event.as_deref().map(|name| ("event", xml_text(name).into()));
        dictionary([
            ("delayUnits", ((seconds * sequence.frame_rate * 1e6).round() / 1e6).into()),
            ("notification", dictionary(event)),
            ("spriteframe", frame_name(&entry).into()),
        ])
    });
    dictionary([
        ("delayPerUnit", sequence.frame_rate.recip().into()),
        ("frames", Value::Array(frames.collect())),
        ("loops", sequence.times.unwrap_or(1).into()),
        ("restoreOriginalFrame", false.into()),
    ])
}
