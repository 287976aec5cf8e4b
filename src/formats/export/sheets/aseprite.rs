//! Aseprite's JSON: one run of timed frames, with tags.

use serde_json::{Map, json};

use super::texture_packer::{frame, meta};
use super::{Atlas, Entry, Names, Parcel, SheetFormat, json_bytes, number};
use crate::Blend;
use crate::bake::whole_units;
use crate::base::error::Result;
use crate::clip::{Direction, Label};

pub const ASEPRITE: SheetFormat = SheetFormat { one_page: true, is_imported: true, ..SheetFormat::new(describe) };

fn describe(atlas: &Atlas, parcel: &mut Parcel) -> Result<()> {
    let (mut frames, mut tags, mut events, mut origins) = (Map::new(), Vec::new(), Vec::new(), Vec::new());
    let mut names = Names::default();
    for own in &atlas.animations {
        let animation = &own.spelled_out(|label| label.frame_rate.is_none_or(|rate| rate == own.frame_rate))?;
        let before = frames.len() as u32;
        if atlas.animations.len() > 1 {
            let whole = Label { last: Some(own.cels.len() as u32), ..Label::default() };
            tags.push(tag(&names.unique(&own.name), &whole, before));
        }
        for label in &animation.labels {
            tags.push(tag(&names.unique(&atlas.label_name(own, &label.name)), label, before));
        }
        let ([w, h], [x, y]) = (own.size, own.pivot.to_array().map(|at| number(at.into())));
        origins.push(json!({"frame": before, "bounds": {"x": 0, "y": 0, "w": w, "h": h}, "pivot": {"x": x, "y": y}}));
        parcel.add_animation(&own.name, animation.cels.len(), animation.cels.iter().map(|cel| cel.seconds).sum());
        let milliseconds = whole_units(animation.cels.iter().map(|cel| cel.seconds), 1000.0);
        for (cel, duration) in animation.cels.iter().zip(milliseconds) {
            let index = frames.len();
            let mut fields =
                frame(&Entry { animation, cel, place: atlas.places[cel.image_index], prefix: "", index }, "pivot");
            fields.insert("duration".into(), duration.max(1).into());
            events.extend(cel.event.as_deref().map(|name| json!({"frame": index, "data": name})));
            // Phaser looks frames up by exactly these names.
            frames.insert(index.to_string(), fields.into());
        }
    }
    let mut meta = meta(atlas, &atlas.pages[0]);
    let blend_mode = if atlas.encoding.blend == Blend::Add { "addition".into() } else { atlas.get_blend_name() };
    meta["frameTags"] = tags.into();
    meta["layers"] = json!([{"name": parcel.stem, "opacity": 255, "blendMode": blend_mode, "cels": events}]);
    meta["slices"] = json!([{"name": "origin", "color": "#0000ffff", "keys": origins}]);
    parcel.main = Some(json_bytes(&json!({"frames": frames, "meta": meta}))?);
    Ok(())
}

/// `before` is the number of frames of earlier clips. Aseprite counts each one-way sweep as a repeat.
fn tag(name: &str, label: &Label, before: u32) -> serde_json::Value {
    let (direction, sweeps) = match label.direction {
        Direction::Forward => ("forward", 1),
        Direction::Reverse => ("reverse", 1),
        Direction::PingPong => ("pingpong", 2),
        Direction::PingPongReverse => ("pingpong_reverse", 2),
    };
    let (first, last) = label.range(label.first);
    let mut tag = json!({"name": name, "from": before + first - 1, "to": before + last - 1, "direction": direction});
    if let Some(times) = label.times {
        tag["repeat"] = (u64::from(times) * sweeps).to_string().into();
    }
    tag
}
