//! Puts a set of files in place together, and replaces only what it is allowed to.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::PendingFile;
use super::staging::lock_registry;
use crate::base::error::{Error, Result};

/// An error names at most this many of the files that are in the way.
const MAX_LISTED_CONFLICTS: usize = 12;

/// Files to write and files to remove. Dropping it leaves the disk as it was.
#[derive(Debug, Default)]
pub struct OutputTransaction {
    /// Each file, and whether it may replace other contents without the user's consent.
    files: Vec<(PendingFile, bool)>,
    removals: Vec<PathBuf>,
}

impl OutputTransaction {
    /// Files are put in place in the order in which they were added.
    pub fn add(&mut self, file: PendingFile, may_replace: bool) {
        self.files.push((file, may_replace));
    }

    /// Removes the file at `path` once all others are in place.
    pub fn add_removal(&mut self, path: PathBuf) {
        self.removals.push(path);
    }

    /// Adds all of `other` after its own files.
    pub fn append(&mut self, mut other: Self) {
        self.files.append(&mut other.files);
        self.removals.append(&mut other.removals);
    }

    /// The files to write, also those whose bytes would not change.
    pub fn files(&self) -> impl Iterator<Item = &PendingFile> {
        self.files.iter().map(|entry| &entry.0)
    }

    /// The existing files that only a forced commit replaces.
    pub fn find_conflicts(&self) -> Vec<&Path> {
        let conflicts = self.files.iter().filter(|(file, may_replace)| !may_replace && file.replaces_file());
        conflicts.map(|(file, _)| file.path.as_path()).collect()
    }

    /// Puts every file in place. Without `force`, a conflict fails before anything is changed.
    pub fn commit(self, force: bool) -> Result<()> {
        if !force {
            self.reject_conflicts()?;
        }
        let mut targets = HashSet::new();
        let is_duplicate = |file: &&PendingFile| {
            file.changed_target().is_some_and(|target| !targets.insert(target.as_os_str().to_ascii_lowercase()))
        };
        if let Some(file) = self.files().find(is_duplicate) {
            return Err(Error::at(&file.path, "two outputs have this path; rename one of the inputs"));
        }
        self.files.par_iter().try_for_each(|(file, _)| file.flush())?;
        let _uninterrupted = lock_registry();
        self.files().try_for_each(PendingFile::rename_into_place)?;
        self.files.iter().filter(|(_, may_replace)| *may_replace).for_each(|(file, _)| file.touch_if_unchanged());
        let written: HashSet<_> = self.files().map(|file| file.path.as_os_str().to_ascii_lowercase()).collect();
        let mut stale = self
            .removals
            .iter()
            .filter(|path| !written.contains(&path.as_os_str().to_ascii_lowercase()) && path.is_file());
        stale.try_for_each(|path| {
            std::fs::remove_file(path).map_err(|error| {
                Error::at(path, format_args!("this file of the earlier export could not be removed: {error}"))
            })
        })
    }

    fn reject_conflicts(&self) -> Result<()> {
        let conflicts = self.find_conflicts();
        let Some((first, others)) = conflicts.split_first() else { return Ok(()) };
        let mut cause = "this file exists, and would be overwritten".to_owned();
        for (index, path) in others.iter().take(MAX_LISTED_CONFLICTS).enumerate() {
            cause += &format!("{}{}", if index == 0 { ", as would " } else { ", " }, path.display());
        }
        if others.len() > MAX_LISTED_CONFLICTS {
            cause += &format!(" and {} more", others.len() - MAX_LISTED_CONFLICTS);
        }
        Err(Error::at(first, cause + ". Nothing was written: choose another output path, or pass --force"))
    }
}

/// Whether an output that the user named may be replaced: it is of the kind being written, or it is empty.
pub fn is_named_output_replaceable(path: &Path, is_same_kind: impl FnOnce(&Path) -> bool) -> bool {
    path.metadata().is_ok_and(|metadata| metadata.is_file() && (metadata.len() == 0 || is_same_kind(path)))
}

/// Replaces the file at `path` with `bytes`, whatever it holds. On failure the file is as it was.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    OutputTransaction { files: vec![(PendingFile::from_bytes(path, bytes)?, true)], removals: Vec::new() }.commit(false)
}
