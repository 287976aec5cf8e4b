//! The frame entries that TexturePacker and Aseprite JSON share.

use std::collections::BTreeMap;

use glam::{Vec2, vec2};
use serde_json::Value;

use super::Input;
use super::json::Fields;
use crate::base::blend::Blend;
use crate::base::error::{Error, Result, bail};
use crate::base::limits::CLIP_FRAMES;
use crate::base::params::Choice;
use crate::base::texture::Texture;
use crate::clip::{Frame, Region};

/// A picture in a sheet, and its place on the canvas that it was trimmed from.
pub struct AtlasFrame {
    pub region: Region,
    pub corner: Vec2,
    /// The size that the entry says was kept.
    pub kept: Vec2,
    /// In pixels on the canvas. With no anchor it is the centre.
    pub pivot: Vec2,
}

/// The first entry of a page's `frames`, if it has a rectangle as these formats do.
pub fn first_entry(page: &Value) -> Option<&Value> {
    let first = match page.field("frames")? {
        Value::Object(hash) => hash.values().next(),
        other => other.as_array()?.first(),
    };
    first.filter(|entry| entry.field("frame").is_some_and(Value::is_object))
}

/// A page's entries and their names in file order, from either a hash or an array.
pub fn entries(page: &Value) -> Result<Vec<(String, &Value)>> {
    let named = |(index, entry): (usize, &Value)| entry.text("filename").unwrap_or_else(|| index.to_string());
    let entries: Vec<_> = match page.field("frames") {
        Some(Value::Object(hash)) => hash.iter().map(|(name, entry)| (name.clone(), entry)).collect(),
        _ => page.list("frames")?.iter().enumerate().map(|pair| (named(pair), pair.1)).collect(),
    };
    CLIP_FRAMES.check(entries.len() as u64)?;
    Ok(entries)
}

/// The image that a page names, or else the one named after its file.
pub fn sheet(input: &Input, page: &Value, stem: &str) -> Texture {
    let named = page.field("meta").and_then(|meta| meta.text("image")).or_else(|| page.text("image"));
    let names = named.filter(|name| !name.is_empty()).into_iter().chain([format!("{stem}.png")]);
    input.image(&names.collect::<Vec<_>>())
}

/// The blend mode that our own sheets record under `blendMode`.
pub fn read_blend(object: &Value) -> Blend {
    let name = object.text("blendMode").unwrap_or_default();
    let mut modes = [Blend::Add, Blend::Multiply, Blend::Screen].into_iter();
    modes.find(|mode| mode.variant_name().eq_ignore_ascii_case(name.trim())).unwrap_or_default()
}

/// The text at `key` of each entry, by its `frame`. Those count from 0 in the file, and from 1 here.
pub fn events<'a>(entries: impl IntoIterator<Item = &'a Value>, key: &str) -> Result<BTreeMap<u32, String>> {
    let event =
        |entry: &Value| Some(entry.number("frame").transpose()?.map(|frame| (frame + 1.0) as u32)).zip(entry.text(key));
    entries.into_iter().filter_map(event).map(|(frame, name)| Ok((frame?, name))).collect()
}

impl AtlasFrame {
    pub fn read(name: &str, entry: &Value) -> Result<Self> {
        Self::read_fields(entry).map_err(|error| error.within(format_args!("frame {name:?}")))
    }

    fn read_fields(entry: &Value) -> Result<Self> {
        let rectangle = entry.field("frame").ok_or_else(|| Error::new("it has no `frame` rectangle"))?;
        let side = |key| match rectangle.number(key)? {
            None => bail!("its `frame` has no `{key}`"),
            Some(pixels) if pixels < 0.0 => bail!("its `frame` has a negative `{key}`"),
            Some(pixels) => Ok(pixels as u32),
        };
        let rotated = entry.flag("rotated")?.unwrap_or(false);
        let region = Region { x: side("x")?, y: side("y")?, width: side("w")?, height: side("h")?, rotated };
        let size = vec2(region.width as f32, region.height as f32);
        let is_trimmed = entry.flag("trimmed")? != Some(false);
        let corner = entry.pair("spriteSourceSize", ["x", "y"])?.filter(|_| is_trimmed).unwrap_or_default();
        let kept = entry.pair("spriteSourceSize", ["w", "h"])?.unwrap_or(size);
        let canvas = entry.pair("sourceSize", ["w", "h"])?.unwrap_or(size);
        let anchor = entry.pair("anchor", ["x", "y"])?.or(entry.pair("pivot", ["x", "y"])?);
        Ok(Self { region, corner, kept, pivot: anchor.map_or((canvas / 2.0).floor(), |anchor| anchor * canvas) })
    }

    /// As a frame of a clip whose pivot is `clip_pivot`.
    pub fn frame(&self, clip_pivot: Vec2) -> Frame {
        let region = Some(self.region).filter(Region::has_pixels);
        Frame { region, offset: self.corner + (clip_pivot - self.pivot), ..Frame::default() }
    }
}
