//! TexturePacker's JSON hash, which PixiJS and Phaser read, and Phaser's own file of animations.

use serde_json::{Map, Value, json};

use super::{Atlas, Entry, Page, Parcel, SheetFormat, json_bytes, number};
use crate::base::error::Result;
use crate::formats::export::earlier_export::GENERATOR;

pub const TEXTURE_PACKER: SheetFormat = SheetFormat { is_imported: true, rotates: true, ..SheetFormat::new(describe) };

fn describe(atlas: &Atlas, parcel: &mut Parcel) -> Result<()> {
    let (mut animations, mut playback, mut anims) = (Map::new(), Map::new(), Vec::new());
    for track in atlas.tracks()? {
        let (rate, ticks) = atlas.ticks(&track)?;
        parcel.add_animation(&track.name, ticks.len(), ticks.len() as f64 / rate);
        let names = || ticks.iter().map(|tick| tick.0.name());
        let events = ticks.iter().enumerate().filter_map(|(at, tick)| Some(json!({"frame": at, "name": tick.1?})));
        let (rate, times, events) = (number(rate), track.sequence.times.unwrap_or(0), events.collect::<Value>());
        anims.push(json!({
            "key": track.name,
            "type": "frame",
            "frameRate": rate,
            "repeat": i64::from(times) - 1,
            "frames": names().map(|name| json!({"key": parcel.stem, "frame": name})).collect::<Value>(),
        }));
        playback.insert(track.name.clone(), json!({"frameRate": rate, "times": times, "events": events}));
        animations.insert(track.name, names().collect());
    }

    let mut files = atlas.pages.iter().enumerate().map(|(index, page)| {
        let frames = atlas.entries_on(index).map(|entry| (entry.name(), Value::Object(frame(&entry, "anchor"))));
        json!({"frames": frames.collect::<Map<_, _>>(), "meta": meta(atlas, page)})
    });
    let mut first = files.next().unwrap_or_default();
    first["animations"] = animations.into();
    first["meta"]["playback"] = playback.into();
    for (page, file) in atlas.pages[1..].iter().zip(files) {
        parcel.companions.push((format!("{}.json", page.stem), json_bytes(&file)?));
    }
    if atlas.pages.len() > 1 {
        first["meta"]["related_multi_packs"] =
            atlas.pages[1..].iter().map(|page| format!("{}.json", page.stem)).collect();
        parcel.companions.push((format!("{}.multiatlas.json", parcel.stem), json_bytes(&multi_atlas(atlas))?));
    }
    parcel.companions.push((format!("{}.anims.json", parcel.stem), json_bytes(&json!({"anims": anims}))?));
    parcel.main = Some(json_bytes(&first)?);
    Ok(())
}

/// Phaser takes several pages from one file.
fn multi_atlas(atlas: &Atlas) -> Value {
    let textures = atlas.pages.iter().enumerate().map(|(index, page)| {
        let named = |entry: Entry| {
            let mut frame = frame(&entry, "anchor");
            frame.insert("filename".into(), entry.name().into());
            frame
        };
        let mut texture = meta(atlas, page);
        texture["frames"] = atlas.entries_on(index).map(named).collect();
        texture
    });
    json!({"textures": textures.collect::<Value>(), "meta": meta(atlas, &atlas.pages[0])})
}

/// `pivot_key` is what the origin's place, in shares of the frame, is called.
pub(super) fn frame(entry: &Entry, pivot_key: &str) -> Map<String, Value> {
    let ([x, y], [w, h], [left, top]) = (entry.place.corner, entry.place.size, entry.cel.corner);
    let (size, pivot) = (entry.animation.size, entry.animation.pivot);
    let share = |axis: usize| f64::from(pivot[axis]) / f64::from(size[axis]);
    let fields = [
        ("frame", json!({"x": x, "y": y, "w": w, "h": h})),
        ("rotated", entry.place.rotated.into()),
        ("trimmed", (entry.place.size != size).into()),
        ("spriteSourceSize", json!({"x": left, "y": top, "w": w, "h": h})),
        ("sourceSize", json!({"w": size[0], "h": size[1]})),
        (pivot_key, json!({"x": share(0), "y": share(1)})),
    ];
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

pub(super) fn meta(atlas: &Atlas, page: &Page) -> Value {
    let [w, h] = page.size;
    json!({
        "app": GENERATOR,
        "image": page.image,
        "format": "RGBA8888",
        "size": {"w": w, "h": h},
        "scale": "1",
        "blendMode": atlas.get_blend_name(),
        "premultipliedAlpha": atlas.encoding.premultiplied,
    })
}
