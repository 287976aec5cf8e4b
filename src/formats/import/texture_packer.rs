//! TexturePacker's JSON, as PixiJS and Phaser read it: a clip for each animation or series of names.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::Value;

use super::Input;
use super::atlas_frame::{AtlasFrame, entries, events, first_entry, read_blend, sheet};
use super::egret_clip::with_events;
use super::json::Fields;
use super::numbered::Numbered;
use crate::base::error::{Error, Result, bail};
use crate::base::limits::{CLIP_FRAMES, LAYERS, PRESET_ENTRIES, SHORT_LIST};
use crate::base::texture::Texture;
use crate::clip::{Clip, Frame, Label};
use crate::effect::{Kind, Layer, Preset, read_limited};

/// Everything is kept by name, so that the order of a file's keys does not matter.
#[derive(Default)]
struct Atlas {
    pictures: BTreeMap<String, (AtlasFrame, Texture)>,
    animations: BTreeMap<String, Vec<String>>,
}

pub fn recognises(input: &Input) -> bool {
    input.json().is_ok_and(|json| pages(json).iter().any(|page| first_entry(page).is_some()))
}

/// Phaser's multi-atlas lists its pages. Any other file is one page.
fn pages(json: &Value) -> &[Value] {
    json.field("textures").and_then(Value::as_array).map_or(std::slice::from_ref(json), Vec::as_slice)
}

pub fn read(input: &Input) -> Result<Preset> {
    let json = input.json()?;
    let meta = json.field("meta").unwrap_or(&Value::Null);
    let mut atlas = Atlas::default();
    atlas.add(input, json, &input.stem())?;
    let related = meta.list("related_multi_packs")?;
    SHORT_LIST.check(related.len() as u64).map_err(|error| error.within("related_multi_packs"))?;
    for name in related.iter().filter_map(Value::as_str).collect::<BTreeSet<_>>() {
        match input.find_beside(name) {
            Some(file) => atlas.add_file(input, &file).map_err(|error| error.within(format_args!("page {name}")))?,
            None => input.note(format!("the further page {name} is missing, so its frames are left out")),
        }
    }
    if let Some(scale) = meta.number("scale")?.filter(|&scale| scale != 1.0 && scale > 0.0) {
        input.note(format!("frames keep their size in the sheet, as in Phaser; PixiJS divides it by {scale}"));
    }

    let (mut preset, blend) = (Preset::default(), read_blend(meta));
    for (title, names) in atlas.series(input)? {
        let name = preset.unused_name(&title);
        let playback = meta.field("playback").and_then(|all| all.get(&title)).unwrap_or(&Value::Null);
        let clip = atlas.clip(&title, &names).and_then(|clip| with_playback(clip, playback));
        let clip = clip.map_err(|error| error.within(format_args!("animation {title:?}")))?;
        preset.layers.push(Layer { hidden: !preset.layers.is_empty(), blend, ..Layer::new(name, Kind::Clip(clip)) });
    }
    Ok(preset)
}

/// The format has no timing or events, so our own exports keep them in `meta.playback`.
fn with_playback(mut clip: Clip, playback: &Value) -> Result<Clip> {
    clip.frame_rate = playback.number("frameRate")?.unwrap_or(clip.frame_rate);
    clip.labels[0].times = playback.number("times")?.map(|times| times as u32).filter(|&times| times > 0);
    Ok(Clip { frames: with_events(clip.frames, &events(playback.list("events")?, "name")?), ..clip })
}

impl Atlas {
    fn add_file(&mut self, input: &Input, file: &Path) -> Result<()> {
        let bytes = read_limited(file)?;
        let page = Input::new(file, &bytes, input.options, input.directories);
        self.add(input, page.json()?, &page.stem())
    }

    fn add(&mut self, input: &Input, json: &Value, stem: &str) -> Result<()> {
        SHORT_LIST.check(pages(json).len() as u64).map_err(|error| error.within("textures"))?;
        for page in pages(json) {
            let texture = sheet(input, page, stem);
            for (name, entry) in entries(page)? {
                let picture = (AtlasFrame::read(&name, entry)?, texture.clone());
                if entry.field("triangles").is_some() {
                    input.note("polygon-packed frames are drawn as rectangles, so parts of their neighbours may show");
                }
                self.pictures.entry(name).or_insert(picture);
            }
            CLIP_FRAMES.check(self.pictures.len() as u64)?;
        }
        for (title, names) in json.field("animations").and_then(Value::as_object).into_iter().flatten() {
            let Some(names) = names.as_array() else { bail!("animation {title:?} is not a list of frame names") };
            CLIP_FRAMES.check(names.len() as u64)?;
            let names = names.iter().map(|name| name.as_str().map_or_else(|| name.to_string(), str::to_owned));
            self.animations.entry(title.clone()).or_insert_with(|| names.collect());
        }
        PRESET_ENTRIES.check(self.animations.values().map(|names| names.len() as u64).sum())
    }

    /// The animations, then the other pictures by series, and last those that stand alone.
    fn series(&self, input: &Input) -> Result<Vec<(String, Vec<&str>)>> {
        let listed = self.animations.iter().filter(|(_, names)| !names.is_empty());
        let mut series: Vec<(String, Vec<&str>)> =
            listed.map(|(title, names)| (title.clone(), names.iter().map(String::as_str).collect())).collect();
        let animated: BTreeSet<&str> = series.iter().flat_map(|(_, names)| names.iter().copied()).collect();
        let mut groups = BTreeMap::<_, Vec<&str>>::new();
        for name in self.pictures.keys().filter(|name| !animated.contains(name.as_str())) {
            groups.entry(Numbered::of(name).stem).or_default().push(name);
        }
        let titled = groups.into_values().map(|mut names| {
            names.sort_by_key(|name| Numbered::of(name));
            let title = Numbered::of(names[0]).title();
            (if title.is_empty() { input.stem() } else { title.to_owned() }, names)
        });
        let (mut moving, mut stills): (Vec<_>, Vec<_>) = titled.partition(|(_, names)| names.len() > 1);
        moving.sort_by_key(|(_, names)| std::cmp::Reverse(names.len()));
        series.extend(moving);
        if (series.len() + stills.len()) as u64 > LAYERS.max {
            stills = vec![("stills".into(), stills.into_iter().flat_map(|(_, names)| names).collect())];
        }
        series.extend(stills);
        LAYERS.check(series.len() as u64)?;
        Ok(series)
    }

    fn clip(&self, title: &str, names: &[&str]) -> Result<Clip> {
        let find = |name: &str| {
            self.pictures.get(name).ok_or_else(|| Error::new(format_args!("no page has a frame called {name:?}")))
        };
        let (first, texture) = find(names[0])?;
        let mut frames = Vec::new();
        for held in names.chunk_by(|a, b| a == b) {
            let (picture, page) = find(held[0])?;
            let texture = (page != texture).then(|| page.clone());
            frames.push(Frame { hold: held.len() as u32, texture, ..picture.frame(first.pivot) });
        }
        let whole = Label { name: title.into(), last: Some(names.len() as u32), ..Label::default() };
        Ok(Clip { texture: texture.clone(), pivot: first.pivot, frames, labels: vec![whole], ..Clip::default() })
    }
}
