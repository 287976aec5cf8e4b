//! Opens a preset or another tool's file, recognised by its content.

mod aseprite;
mod atlas_frame;
mod birth_pattern;
mod designer;
mod directory_cache;
mod egret_clip;
mod gdx;
mod images;
mod input;
mod json;
mod look_alikes;
mod numbered;
mod options;
mod picture;
mod population;
mod strokes;
mod texture_packer;
mod xml;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use directory_cache::DirectoryCache;
pub use images::is_image;
use input::Input;
pub use options::ImportOptions;
pub use picture::sequence_name;

use crate::base::error::{Error, Result, bail};
use crate::base::texture::Texture;
use crate::clip::Region;
use crate::effect::{Effect, Preset, read_limited};

/// The name of the preset format itself.
pub const PRESET_FORMAT: &str = "preset";

/// A format that can be opened.
#[derive(Clone, Copy, Debug)]
pub struct Importer {
    /// As `check` reports it.
    pub name: &'static str,
    /// For people.
    pub title: &'static str,
    /// The usual extensions, for file dialogs.
    pub extensions: &'static [&'static str],
    recognises: fn(&Input) -> bool,
    read: fn(&Input) -> Result<Preset>,
}

/// Every format that can be opened. The first that recognises a file reads it.
pub const IMPORTERS: &[Importer] = &[
    Importer {
        name: PRESET_FORMAT,
        title: "Streakline preset",
        extensions: &["ron"],
        recognises: is_preset,
        read: read_preset,
    },
    Importer {
        name: "egret",
        title: "Egret MovieClip",
        extensions: &["json"],
        recognises: egret_clip::recognises,
        read: egret_clip::read,
    },
    Importer {
        name: "aseprite",
        title: "Aseprite JSON",
        extensions: &["json"],
        recognises: aseprite::recognises,
        read: aseprite::read,
    },
    Importer {
        name: "texturepacker",
        title: "TexturePacker JSON",
        extensions: &["json"],
        recognises: texture_packer::recognises,
        read: texture_packer::read,
    },
    Importer {
        name: "tmx",
        title: "Tiled map",
        extensions: &["tmx"],
        recognises: strokes::tmx::recognises,
        read: strokes::tmx::read,
    },
    Importer {
        name: "svg",
        title: "SVG",
        extensions: &["svg"],
        recognises: strokes::svg::recognises,
        read: strokes::svg::read,
    },
    Importer {
        name: "hanzi",
        title: "hanzi-writer-data",
        extensions: &["json"],
        recognises: strokes::hanzi::recognises,
        read: strokes::hanzi::read,
    },
    Importer {
        name: "plist",
        title: "Cocos particle plist",
        extensions: &["plist"],
        recognises: designer::plist::recognises,
        read: designer::plist::read,
    },
    Importer {
        name: "pex",
        title: "Starling pex",
        extensions: &["pex"],
        recognises: designer::pex::recognises,
        read: designer::pex::read,
    },
    Importer {
        name: "egret-particle",
        title: "Egret particle JSON",
        extensions: &["json"],
        recognises: designer::egret::recognises,
        read: designer::egret::read,
    },
    Importer {
        name: "libgdx-particle",
        title: "libGDX particle effect",
        extensions: &["p", "particle"],
        recognises: gdx::recognises,
        read: gdx::read,
    },
    Importer {
        name: "image",
        title: "an image",
        extensions: &["png", "jpg", "jpeg", "gif", "tif", "tiff"],
        recognises: picture::recognises,
        read: picture::read,
    },
];

/// A file that has been opened.
#[derive(Clone, Debug)]
pub struct Opened {
    /// Its texture paths are absolute. The images are not loaded, and may be missing.
    pub effect: Effect,
    /// The [`Importer::name`] of its format.
    pub format: &'static str,
    /// Where the effect differs from what the file's own engine would show.
    pub notes: Vec<String>,
    /// The other files that it was made from: images, further pages and templates.
    pub sources: Vec<PathBuf>,
    /// What the file calls the regions of its sheet, where its format's exporter writes such names back.
    pub region_names: HashMap<(Texture, Region), String>,
}

/// Opens `file`, whatever its extension.
pub fn open(file: &Path) -> Result<Opened> {
    open_with(file, ImportOptions::default())
}

/// As [`open`], with choices about how another tool's file is read.
pub fn open_with(file: &Path, options: ImportOptions) -> Result<Opened> {
    open_in_batch(file, options, &DirectoryCache::default())
}

/// As [`open_with`], for one of many files that may share directories.
pub fn open_in_batch(file: &Path, options: ImportOptions, directories: &DirectoryCache) -> Result<Opened> {
    let attempt = || {
        let bytes = read_limited(file)?;
        let absolute = std::path::absolute(file).map_err(Error::new)?;
        let input = Input::new(&absolute, &bytes, options, directories);
        let Some(importer) = IMPORTERS.iter().find(|importer| (importer.recognises)(&input)) else {
            bail!("{}", look_alikes::explain(&input));
        };
        let preset = (importer.read)(&input)?;
        let effect = if importer.name == PRESET_FORMAT { Effect::new(preset) } else { options.apply(preset) }?;
        Ok(input.into_opened(effect, importer.name))
    };
    attempt().map_err(|error| error.in_file(file))
}

/// The format that `file` is recognised as, if any. It may still fail to open.
pub fn recognise(file: &Path) -> Option<&'static Importer> {
    let bytes = file.is_file().then(|| read_limited(file).ok())??;
    let directories = DirectoryCache::default();
    let input = Input::new(file, &bytes, ImportOptions::default(), &directories);
    IMPORTERS.iter().find(|importer| (importer.recognises)(&input))
}

/// A preset starts with a bracket, a comment, an attribute or its type's name. A broken one is still known by `.ron`.
fn is_preset(input: &Input) -> bool {
    let start = input.text().unwrap_or_default().trim_start();
    let is_named = super::has_extension(input.file, "ron");
    let looks_so = ["(", "//", "/*", "#!", "Preset"].iter().any(|opening| start.starts_with(opening))
        || (is_named && !start.starts_with(['{', '<']));
    let is_commented_json =
        start.lines().find(|line| !line.starts_with("//")).is_some_and(|line| line.starts_with('{'));
    // A libGDX file starts with any name at all.
    looks_so && !is_commented_json && !gdx::recognises(input) && !designer::plist::is_plist(input)
}

fn read_preset(input: &Input) -> Result<Preset> {
    let mut preset = Preset::from_ron(input.text()?)?;
    preset.resolve_textures_beside(input.file);
    Ok(preset)
}
