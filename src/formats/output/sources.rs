//! The files that an output is made from, which it never replaces.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::resolve_path;
use crate::base::error::{Error, Result};
use crate::clip::Region;
use crate::formats::Opened;
use crate::{Effect, Texture};

/// The files that an output is made from.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: HashSet<PathBuf>,
    /// The format of each input.
    formats: HashMap<PathBuf, &'static str>,
    region_names: HashMap<(Texture, Region), String>,
}

impl Sources {
    /// An effect's textures.
    pub fn of(effect: &Effect) -> Self {
        let mut sources = Self::default();
        sources.add_textures(effect);
        sources
    }

    /// Adds `file`, and all that it was opened with.
    pub fn add_opened(&mut self, file: &Path, opened: &Opened) {
        self.add_file(file);
        self.add_textures(&opened.effect);
        opened.sources.iter().for_each(|source| self.add_file(source));
        self.formats.insert(resolve_path(file), opened.format);
        self.region_names.extend(opened.region_names.clone());
    }

    pub(crate) fn add_file(&mut self, file: &Path) {
        self.files.extend(file.canonicalize());
    }

    fn add_textures(&mut self, effect: &Effect) {
        for texture in effect.preset().textures() {
            if let Texture::File(file) = texture {
                self.add_file(&file);
            }
        }
    }

    /// Whether `path` leads to one of them.
    pub fn contains(&self, path: &Path) -> bool {
        self.files.contains(&resolve_path(path))
    }

    /// Fails if `output` leads to one of them.
    pub fn protect(&self, output: &Path) -> Result<()> {
        if self.contains(output) {
            let cause = "the output would overwrite a file that it is made from; choose another name or directory";
            return Err(Error::at(output, cause));
        }
        Ok(())
    }

    /// Whether `output` is an input of the given format, which is therefore being written back in place.
    pub fn is_input_of_format(&self, output: &Path, format: &str) -> bool {
        self.formats.get(&resolve_path(output)) == Some(&format)
    }

    /// What an input calls this region of a sheet.
    pub(crate) fn get_region_name(&self, texture: &Texture, region: Region) -> Option<&str> {
        self.region_names.get(&(texture.clone(), region)).map(String::as_str)
    }
}
