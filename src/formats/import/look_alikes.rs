//! Says what a file that no importer recognises seems to be.

use super::designer::plist;
use super::json::Fields;
use super::{IMPORTERS, Input, xml};

pub fn explain(input: &Input) -> String {
    if plist::is_plist(input) {
        return plist::entries(input).map_or_else(
            |error| error.cause,
            |entries| {
                let seems = match ["frames", "animations"].map(|key| entries.contains_key(key)) {
                    [true, _] => "a Cocos sprite atlas",
                    [_, true] => "a Cocos animation list",
                    _ => "a property list of another kind",
                };
                format!("it seems to be {seems}, not a particle file: it has no `maxParticles`")
            },
        );
    }
    let text = match input.text() {
        Ok(text) if text.trim().is_empty() => return "it is empty".into(),
        Ok(text) => text.trim_start(),
        Err(error) => return error.cause,
    };
    let known = IMPORTERS.iter().map(|importer| importer.title).collect::<Vec<_>>().join(", ");
    match input.json() {
        Err(error) if text.starts_with(['{', '[', '/']) && !text.starts_with("[gd_") => error.cause,
        Ok(json) if let Some(seems) = json_look_alike(json) => format!("it seems to be {seems}"),
        _ if let Some(seems) = text_look_alike(input, text) => format!("it seems to be {seems}"),
        _ => format!("it is in none of the formats that can be opened: {known}"),
    }
}

fn text_look_alike(input: &Input, text: &str) -> Option<&'static str> {
    let has_line = |start: &str| text.lines().take(8).any(|line| line.trim_start().starts_with(start));
    match xml::root_name(input) {
        Some("tileset") => Some("a Tiled tileset, not a map"),
        Some("template") => Some("a Tiled object template, not a map"),
        Some("TextureAtlas") => Some("a Starling or Sparrow atlas; export it as TexturePacker JSON"),
        _ if text.starts_with("[gd_") => Some("a Godot resource"),
        _ if has_line("size:") && has_line("filter:") => Some("a libGDX atlas, not a particle effect"),
        _ => None,
    }
}

fn json_look_alike(json: &serde_json::Value) -> Option<&'static str> {
    let has = |key| json.field(key).is_some();
    let first_frame = json.field("frames").and_then(|frames| frames.as_object()?.values().next());
    if has("mc") && json.field("res").is_none() && ["img", "spr", "btn", "s9"].into_iter().any(has) {
        Some("StarlingSwf data, not an Egret MovieClip: it has `mc`, but no `res` table of rectangles")
    } else if has("mc") {
        Some("an Egret MovieClip whose `mc` or `res` table is missing or is not an object, or else StarlingSwf data")
    } else if first_frame.is_some_and(|frame| frame.field("totalFrame").is_some()) {
        Some("a clip in Egret's old format, which has no `mc`; export it again as a MovieClip")
    } else if has("file") && first_frame.is_some_and(|frame| frame.field("w").is_some()) {
        Some("an Egret sprite sheet, not a clip: it lists pictures, but no animation")
    } else if has("anims") {
        Some("Phaser's list of animations, which has no pictures; open its atlas")
    } else if has("tilewidth") {
        Some("a Tiled map or tileset in JSON; save the map as TMX")
    } else if has("skeleton") || has("armature") {
        Some("a Spine or DragonBones skeleton")
    } else if has("fr") && has("layers") {
        Some("a Lottie animation")
    } else if has("lifetime") && (has("behaviors") || has("frequency")) {
        Some("a PixiJS particle emitter, not an Egret one")
    } else if has("maxParticles") {
        Some("a particle file, but not Egret's: that has `emitterVariance` and `lifespan`")
    } else if has("frames") {
        Some("an atlas whose `frames` are empty or have no `frame` rectangles")
    } else {
        None
    }
}
