//! Gives the images that are written beside presets names that no other file has.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use super::output::{OutputTransaction, PendingFile};
use crate::base::error::Result;
use crate::base::texture::EmbeddedImage;

const MAX_STEM_CHARACTERS: usize = 60;

/// The images of any number of presets. Equal images with the same name share one file.
#[derive(Default)]
pub struct TextureCopies {
    pub transaction: OutputTransaction,
    /// Existing files that count as free names.
    pub replaceable: HashSet<PathBuf>,
    /// Paths that have been handed out, in lower case.
    reserved: HashSet<String>,
    /// By the path that an image would have without a number.
    series: HashMap<PathBuf, NameSeries>,
    hasher: RandomState,
}

/// The names `sheet.png`, `sheet-2.png` and so on. Each is examined once, however many images ask for it.
#[derive(Default)]
struct NameSeries {
    examined_count: u32,
    by_content_hash: HashMap<u64, PathBuf>,
}

impl TextureCopies {
    /// Keeps images away from `path`. Returns whether it was free.
    pub fn reserve(&mut self, path: &Path) -> bool {
        self.reserved.insert(path.to_string_lossy().to_lowercase())
    }

    /// Returns the image's path in `directory`: its own name, or the first numbered one that is free or already holds
    /// the same bytes.
    pub fn stage(&mut self, image: &EmbeddedImage, directory: &Path) -> Result<PathBuf> {
        let (stem, extension) = split_safe_name(&image.name);
        let (unnumbered, hash) = (directory.join(format!("{stem}.{extension}")), self.hasher.hash_one(&image.bytes));
        loop {
            let series = self.series.entry(unnumbered.clone()).or_default();
            if let Some(path) = series.by_content_hash.get(&hash) {
                return Ok(path.clone());
            }
            series.examined_count += 1;
            let path = match series.examined_count {
                1 => unnumbered.clone(),
                number => directory.join(format!("{stem}-{number}.{extension}")),
            };
            let is_replaceable = self.replaceable.contains(&path);
            let content_hash = if path.symlink_metadata().is_ok() && !is_replaceable {
                path.is_file().then(|| std::fs::read(&path).ok()).flatten().map(|bytes| self.hasher.hash_one(&bytes))
            } else if self.reserve(&path) {
                self.transaction.add(PendingFile::from_bytes(&path, &image.bytes)?, is_replaceable);
                Some(hash)
            } else {
                None
            };
            self.series
                .entry(unnumbered.clone())
                .or_default()
                .by_content_hash
                .extend(content_hash.map(|hash| (hash, path)));
        }
    }
}

/// The stem and the extension of the last component of `name`, made safe for any file system.
fn split_safe_name(name: &str) -> (String, String) {
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let name = name.replace(|letter: char| letter.is_control() || "<>:\"|?*".contains(letter), "_");
    let (stem, extension) =
        name.rsplit_once('.').filter(|(_, extension)| (1..=4).contains(&extension.len())).unwrap_or((&name, "png"));
    let stem: String = stem.trim_matches(['.', ' ']).chars().take(MAX_STEM_CHARACTERS).collect();
    (if stem.is_empty() { "texture".into() } else { stem }, extension.into())
}
