//! Writes effects for games: baked into sheets or animated images, or in another tool's own format.

mod bundle;
mod destination;
mod earlier_export;
mod gl_factors;
mod json;
mod movies;
mod names;
mod native;
mod parcel;
mod preview;
mod property_list;
mod sheets;

use std::path::Path;

use destination::Destination;
use earlier_export::{EarlierExport, GENERATOR, Signature};
pub(crate) use names::Names;
pub use parcel::AnimationSummary;
use parcel::Parcel;
pub use preview::{FramePreview, PreviewFrame, PreviewImage};
use sheets::SheetFormat;

use super::output::{OutputTransaction, Sources};
use crate::Effect;
use crate::bake::{self, Packing, Progress};
use crate::base::error::Result;

/// A format that can be written.
#[derive(Clone, Copy, Debug)]
pub struct Exporter {
    /// As the command line takes it.
    pub name: &'static str,
    /// For people.
    pub title: &'static str,
    /// The main file's. Empty if the output is a folder.
    pub extension: &'static str,
    writer: Writer,
    signature: Signature,
}

#[derive(Clone, Copy, Debug)]
enum Writer {
    Sheet(&'static SheetFormat),
    Movie(fn(&Job, &Destination, &mut Parcel) -> Result<()>),
    Frames,
    Bundle,
    Native(fn(&Job, &mut Parcel) -> Result<()>),
}

/// What kind of thing a format holds, and so which options it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Frames packed on pages.
    Sheet,
    /// Whole frames.
    Movie,
    /// The effect's own parameters.
    Native,
}

const fn exporter(
    name: &'static str,
    title: &'static str,
    extension: &'static str,
    writer: Writer,
    signature: Signature,
) -> Exporter {
    Exporter { name, title, extension, writer, signature }
}

const OWN_JSON: Signature = Signature { format: &[], generator: "\"app\": \"Streakline\"" };
const OWN_PARTICLES: Signature = Signature { format: &[], generator: "_particle1.png" };
const SPRITE_FRAMES: Signature = Signature { format: &["[gd_resource type=\"SpriteFrames\""], generator: "id=\"f0\"" };
const COCOS_ATLAS: Signature =
    Signature { format: &["<key>frames</key>", "<key>metadata</key>"], generator: "<string>Streakline</string>" };
const LIBGDX_ATLAS: Signature = Signature { format: &[".png", "size:", "filter:"], generator: "\nmicroseconds:" };
const GIF: Signature = Signature { format: &["GIF89a"], generator: GENERATOR };
const APNG: Signature = Signature { format: &["PNG\r\n", "acTL"], generator: GENERATOR };
const TILED_MAP: Signature = Signature { format: &[], generator: ".tiles.png" };
/// A directory has no main file to recognise.
const DIRECTORY: Signature = Signature { format: &[], generator: GENERATOR };

/// Every format that can be written.
#[rustfmt::skip]
pub const EXPORTERS: &[Exporter] = &[
    exporter("texturepacker", "PixiJS and Phaser (TexturePacker)", "json", Writer::Sheet(&sheets::TEXTURE_PACKER), OWN_JSON),
    exporter("godot", "Godot SpriteFrames", "tres", Writer::Sheet(&sheets::GODOT), SPRITE_FRAMES),
    exporter("cocos", "Cocos atlas and animation", "plist", Writer::Sheet(&sheets::COCOS), COCOS_ATLAS),
    exporter("libgdx", "libGDX atlas", "atlas", Writer::Sheet(&sheets::LIBGDX), LIBGDX_ATLAS),
    exporter("egret", "Egret MovieClip", "json", Writer::Sheet(&sheets::EGRET), OWN_JSON),
    exporter("aseprite", "Aseprite JSON", "json", Writer::Sheet(&sheets::ASEPRITE), OWN_JSON),
    exporter("gif", "GIF", "gif", Writer::Movie(movies::write_gif), GIF),
    exporter("apng", "Animated PNG", "png", Writer::Movie(movies::write_apng), APNG),
    exporter("frames", "Numbered PNG frames", "", Writer::Frames, DIRECTORY),
    exporter("bundle", "Preset with its textures", "", Writer::Bundle, DIRECTORY),
    exporter("tmx", "Tiled map of paths", "tmx", Writer::Native(native::tmx), TILED_MAP),
    exporter("plist", "Cocos particles", "plist", Writer::Native(native::plist), OWN_PARTICLES),
    exporter("egret-particle", "Egret particles", "json", Writer::Native(native::egret_particle), OWN_PARTICLES),
    exporter("libgdx-particle", "libGDX particles", "p", Writer::Native(native::libgdx_particle), OWN_PARTICLES),
];

/// How an effect is exported.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// For sheets and movies.
    pub frames: bake::Options,
    /// For sheets.
    pub packing: Packing,
    /// Packs clips on new pages, also where they could keep the sheet that they came with.
    pub repack: bool,
    /// For a GIF: pixels with less alpha are transparent, and the others opaque.
    pub alpha_threshold: Option<u8>,
    /// A native format writes the nearest thing that it can hold, in place of refusing.
    pub approximate: bool,
    /// The engine that a particle plist is written for.
    pub target: CocosTarget,
}

/// The Cocos engines, which need different particle files for the same image on screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum CocosTarget {
    /// Cocos Creator 3
    #[default]
    Creator,
    /// Cocos2d-x
    #[cfg_attr(feature = "cli", value(name = "cocos2d-x"))]
    Cocos2dX,
}

/// What is to be exported.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// The effect.
    pub effect: &'a Effect,
    /// How.
    pub options: &'a Options,
    /// Follows the work, and can cancel it.
    pub progress: &'a Progress,
}

/// Where an export goes.
#[derive(Clone, Copy, Debug)]
pub struct Output<'a> {
    /// The main file, or the directory of a format that writes one.
    pub path: &'a Path,
    /// The user gave this very path, and not only its directory.
    pub is_named: bool,
    /// The files that it must not replace.
    pub sources: &'a Sources,
}

/// An export that is complete, and waits to be committed.
#[derive(Debug, Default)]
pub struct PreparedExport {
    /// Its files, with the main one last.
    pub transaction: OutputTransaction,
    /// Where they differ from the effect, and what the game must do about it.
    pub notes: Vec<String>,
    /// The animations that they hold.
    pub animations: Vec<AnimationSummary>,
    /// From [`Exporter::preview`], unless the format is native.
    pub preview: Option<FramePreview>,
}

impl Exporter {
    /// The format called `name`, in any letter case.
    pub fn named(name: &str) -> Option<&'static Self> {
        EXPORTERS.iter().find(|exporter| exporter.name.eq_ignore_ascii_case(name))
    }

    /// What kind of thing it holds.
    pub fn family(&self) -> Family {
        match self.writer {
            Writer::Sheet(_) => Family::Sheet,
            Writer::Movie(_) | Writer::Frames => Family::Movie,
            Writer::Bundle | Writer::Native(_) => Family::Native,
        }
    }

    /// Whether its output is a folder.
    pub fn writes_directory(&self) -> bool {
        self.extension.is_empty()
    }

    /// The usual name of its output for an effect called `stem`.
    pub fn file_name(&self, stem: &str) -> String {
        if self.writes_directory() { stem.into() } else { format!("{stem}.{}", self.extension) }
    }

    /// Does the whole export into temporary files. Nothing is replaced until its transaction is committed, so a failed
    /// or cancelled export leaves earlier files as they were.
    pub fn prepare(&self, job: &Job, output: Output) -> Result<PreparedExport> {
        self.run(job, &Destination::new(self, output, false)?)
    }

    /// Does the whole export and writes nothing. It keeps the pixels, and the files' names and sizes.
    pub fn preview(&self, job: &Job, output: Output) -> Result<PreparedExport> {
        self.run(job, &Destination::new(self, output, true)?)
    }

    /// Whether `output` is a bundle's preset, in place of its directory.
    fn names_preset(&self, output: &Path) -> bool {
        matches!(self.writer, Writer::Bundle) && super::has_extension(output, "ron")
    }

    fn run(&self, job: &Job, destination: &Destination) -> Result<PreparedExport> {
        let (path, mut parcel) = (destination.output.path, Parcel::new(destination.output.path));
        let mut earlier = None;
        match self.writer {
            Writer::Sheet(format) => format.write(job, destination, &mut parcel)?,
            Writer::Movie(write) => write(job, destination, &mut parcel)?,
            Writer::Frames => earlier = Some(movies::write_numbered_frames(job, destination, &mut parcel)?),
            Writer::Native(write) => write(job, &mut parcel)?,
            Writer::Bundle => {
                let file =
                    if self.names_preset(path) { path.to_owned() } else { path.join(format!("{}.ron", parcel.stem)) };
                return Ok(PreparedExport {
                    transaction: bundle::stage_bundle(job, &file, destination)?,
                    ..PreparedExport::default()
                });
            }
        }
        let earlier = earlier.unwrap_or_else(|| EarlierExport::find(self, destination, &parcel));
        let transaction = destination.create_transaction(&mut parcel, earlier)?;
        job.progress.go_on()?;
        Ok(PreparedExport { transaction, notes: parcel.notes, animations: parcel.animations, preview: parcel.preview })
    }
}
