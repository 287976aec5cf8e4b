//! Godot 4's SpriteFrames resource.

use std::collections::HashMap;

use super::{Atlas, Entry, Parcel, SheetFormat};
use crate::Blend;
use crate::base::error::Result;

pub const GODOT: SheetFormat = SheetFormat { centred: true, ..SheetFormat::new(describe) };

fn describe(atlas: &Atlas, parcel: &mut Parcel) -> Result<()> {
    let (mut textures, mut ids) = (String::new(), HashMap::new());
    let mut texture_id = |entry: &Entry| {
        let next = ids.len();
        *ids.entry(texture(entry)).or_insert_with_key(|fields| {
            textures += &format!("[sub_resource type=\"AtlasTexture\" id=\"f{next}\"]\n{fields}\n");
            next
        })
    };
    let (mut animations, mut events) = (Vec::new(), Vec::new());
    for mut track in atlas.tracks()? {
        track.sequence.unroll()?;
        parcel.add_animation(&track.name, track.sequence.steps.len(), track.sequence.seconds());
        let (name, rate, loops) = (quoted(&track.name), track.sequence.frame_rate, track.sequence.times.is_none());
        let (mut frames, mut own_events) = (Vec::new(), Vec::new());
        for (at, &(cel, seconds)) in track.sequence.steps.iter().enumerate() {
            let entry = atlas.entry(track.animation, cel);
            let (weight, id) = ((seconds * rate) as f32, texture_id(&entry));
            frames.push(format!("{{\"duration\": {weight:?}, \"texture\": SubResource(\"f{id}\")}}"));
            own_events.extend(entry.cel.event.as_deref().map(|event| format!("{at}: {}", quoted(event))));
        }
        let frames = frames.join(",\n");
        animations.push(format!(
            "{{\n\"frames\": [{frames}],\n\"loop\": {loops},\n\"name\": &{name},\n\"speed\": {rate:?}\n}}"
        ));
        events.extend((!own_events.is_empty()).then(|| format!("{name}: {{{}}}", own_events.join(", "))));
    }
    let steps = atlas.pages.len() + ids.len() + 1;
    let mut text = format!("[gd_resource type=\"SpriteFrames\" load_steps={steps} format=3]\n\n");
    for (page, id) in atlas.pages.iter().zip(1..) {
        text += &format!("[ext_resource type=\"Texture2D\" path={} id=\"{id}\"]\n", quoted(&page.image));
    }
    text += &format!("\n{textures}[resource]\nanimations = [{}]\n", animations.join(", "));
    if atlas.encoding.blend != Blend::Normal {
        text += &format!("metadata/blend_mode = {}\n", quoted(&atlas.get_blend_name()));
    }
    if atlas.encoding.premultiplied {
        text += "metadata/premultiplied = true\n";
    }
    if !events.is_empty() {
        text += &format!("metadata/events = {{{}}}\n", events.join(", "));
    }
    parcel.main = Some(text.into_bytes());
    Ok(())
}

/// The last two numbers of a margin are all that was trimmed away, not the right and the bottom.
fn texture(entry: &Entry) -> String {
    let ([x, y], [w, h], [left, top]) = (entry.place.corner, entry.place.size, entry.cel.corner);
    let (page, across, down) = (entry.place.page + 1, entry.animation.size[0] - w, entry.animation.size[1] - h);
    format!(
        "atlas = ExtResource(\"{page}\")\nregion = Rect2({x}, {y}, {w}, {h})\nmargin = Rect2({left}, {top}, {across}, {down})\n"
    )
}

/// Godot reads the escapes that JSON has.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
