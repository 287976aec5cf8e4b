use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::builtin::Builtin;

/// The picture that a layer draws with.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Texture {
    /// A generated picture; [`Builtin::pixels`] gives it.
    Builtin(Builtin),
    /// An image file for the game to load. Loading a preset from a file joins the preset's folder to the path.
    File(Arc<Path>),
    /// An image that is not on disk yet. Saving writes it beside the preset.
    Embedded(Arc<EmbeddedImage>),
}

/// An image file held in memory.
#[derive(PartialEq, Eq)]
pub struct EmbeddedImage {
    /// The file name that it would like.
    pub name: String,
    /// The encoded file.
    pub bytes: Vec<u8>,
}

// Renderers look textures up every frame, and must not hash whole images to do so.
impl std::hash::Hash for EmbeddedImage {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (&self.name, self.bytes.len()).hash(state);
    }
}

impl fmt::Debug for EmbeddedImage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({} bytes)", self.name, self.bytes.len())
    }
}

impl Default for Texture {
    fn default() -> Self {
        Builtin::Square.into()
    }
}

impl Texture {
    /// A built-in texture if `name` is one, and otherwise a path with either kind of slash.
    pub fn named(name: &str) -> Self {
        Builtin::named(name).map_or_else(|| Self::file(name.replace('\\', "/")), Self::Builtin)
    }

    /// The image file at `path`.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::File(path.into().into())
    }

    /// An encoded image that would like to be saved as `name`.
    pub fn embedded(name: impl Into<String>, bytes: Vec<u8>) -> Self {
        Self::Embedded(Arc::new(EmbeddedImage { name: name.into(), bytes }))
    }
}

/// The name as a preset holds it.
impl fmt::Display for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin(builtin) => f.write_str(builtin.name()),
            Self::Embedded(image) => f.write_str(&image.name),
            Self::File(path) => {
                let name = path.to_string_lossy().replace('\\', "/");
                let folder = if Builtin::named(&name).is_some() { "./" } else { "" };
                write!(f, "{folder}{name}")
            }
        }
    }
}

impl From<Builtin> for Texture {
    fn from(builtin: Builtin) -> Self {
        Self::Builtin(builtin)
    }
}
