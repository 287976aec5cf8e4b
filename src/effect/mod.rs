//! Presets: their data, their text, and the checked form that players share.

mod check;
mod comments;
mod lexer;
mod loose;
mod plan;
mod preset;
mod read;
mod write;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use plan::{Brood, Plan, Ready};
pub use preset::{Kind, Layer, Preset};
pub use write::value_to_ron;

use crate::base::error::{Error, Result, bail};
use crate::base::limits::TEXT_BYTES;
use crate::base::time::{NEVER, seconds};
use crate::path::{Route, Tracer};

/// A valid [`Preset`], ready to play. Cloning is cheap, and any number of players can share one.
#[derive(Clone, Debug)]
pub struct Effect(Arc<(Preset, Plan)>);

impl Effect {
    /// Checks `preset` against every limit, and prepares it.
    pub fn new(mut preset: Preset) -> Result<Self> {
        check::check(&mut preset)?;
        let plan = Plan::new(&preset)?;
        Ok(Self(Arc::new((preset, plan))))
    }

    /// Reads a preset's text. Texture paths stay as they are written.
    pub fn from_ron(text: &str) -> Result<Self> {
        Self::new(Preset::from_ron(text)?)
    }

    /// Reads a preset file, and joins its directory to its texture paths. It loads no images.
    pub fn load(file: impl AsRef<Path>) -> Result<Self> {
        let file = file.as_ref();
        let load = || {
            let mut preset = Preset::from_ron(decode_text(&read_limited(file)?)?)?;
            preset.resolve_textures_beside(file);
            Self::new(preset)
        };
        load().map_err(|error| error.in_file(file))
    }

    /// The settings that it was made from.
    #[inline]
    pub fn preset(&self) -> &Preset {
        &self.0.0
    }

    #[inline]
    pub(crate) fn plan(&self) -> &Plan {
        &self.0.1
    }

    /// Seconds in one round of a loop; otherwise its own duration, or the end of its last layer. `None` is endless.
    pub fn duration(&self) -> Option<f64> {
        self.plan().duration.map(seconds)
    }

    /// The seconds after which it repeats, if it loops.
    pub fn period(&self) -> Option<f64> {
        self.plan().period.map(seconds)
    }

    /// A time by which nothing is left of the layer at `index` in its first round, or `None` if it does not end.
    pub fn layer_end(&self, index: usize) -> Option<f64> {
        self.plan().layers.get(index)?.end.filter(|&end| end < NEVER).map(seconds)
    }

    /// The longest time that anything it emits lasts.
    pub fn memory(&self) -> f64 {
        seconds(self.plan().memory)
    }

    /// A bound on the particles, and the nodes of their trails, that are alive at once.
    pub fn max_particles(&self) -> u64 {
        self.plan().max_particles
    }

    /// The measured strokes of the layer at `index`, if it is a path.
    pub fn route(&self, index: usize) -> Option<&Route> {
        match &self.plan().layers.get(index)?.ready {
            Ready::Path(ink) => Some(&ink.route),
            _ => None,
        }
    }

    /// The index of the path layer called `name`, or with `None` of the first path.
    pub fn find_path(&self, name: Option<&str>) -> Result<usize> {
        let is_wanted =
            |layer: &Layer| matches!(layer.kind, Kind::Path(_)) && name.is_none_or(|name| layer.name == name);
        match (self.preset().layers.iter().position(is_wanted), name) {
            (Some(index), _) => Ok(index),
            (None, Some(name)) => bail!("there is no path layer called {name:?}"),
            (None, None) => bail!("there is no path layer"),
        }
    }

    /// A tracer for the path layer called `name`, or with `None` for the first path. To draw the ink and the pen's
    /// followers as well, use [`Player::start_tracing`](crate::Player::start_tracing).
    pub fn tracer(&self, name: Option<&str>) -> Result<Tracer> {
        let index = self.find_path(name)?;
        let layer = &self.preset().layers[index];
        match (&layer.kind, &self.plan().layers[index].ready) {
            (Kind::Path(path), Ready::Path(ink))
                if ink.route.strokes().iter().any(|line| !line.points().is_empty()) =>
            {
                Ok(Tracer::new(path, ink.route.clone(), layer.pose()))
            }
            _ => bail!("the path {:?} has no points to trace", layer.name),
        }
    }
}

/// The file that `file` leads to, if it is a symbolic link.
pub fn resolve_link(file: &Path) -> Option<PathBuf> {
    file.is_symlink().then(|| dunce::canonicalize(file).ok())?
}

/// A file's bytes, unless it is past the limit for text files.
pub fn read_limited(file: &Path) -> Result<Vec<u8>> {
    let failed = |error| Error::at(file, error);
    let opened = std::fs::File::open(file).map_err(failed)?;
    TEXT_BYTES.check(opened.metadata().map_err(failed)?.len()).map_err(|error| error.in_file(file))?;
    // A pipe or a device states no length.
    let mut bytes = Vec::new();
    opened.take(TEXT_BYTES.max + 1).read_to_end(&mut bytes).map_err(failed)?;
    TEXT_BYTES.check(bytes.len() as u64).map_err(|error| error.in_file(file))?;
    Ok(bytes)
}

/// UTF-8 text, without a byte order mark.
pub fn decode_text(bytes: &[u8]) -> Result<&str> {
    match std::str::from_utf8(bytes) {
        Ok(text) => Ok(text.trim_start_matches('\u{feff}')),
        Err(error) => bail!("it is not UTF-8 text (at byte {}); save it as UTF-8", error.valid_up_to()),
    }
}
