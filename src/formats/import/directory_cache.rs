//! Directory listings that all the files of an import share, so that a batch reads each directory once.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::numbered::Numbered;

/// Lists each directory when it is first needed. It does not see later changes.
#[derive(Debug, Default)]
pub struct DirectoryCache(Mutex<HashMap<PathBuf, Arc<Listing>>>);

#[derive(Debug, Default)]
struct Listing {
    by_lowercase_name: HashMap<String, OsString>,
    /// The numbered files in order, by their name without its number.
    sequences: HashMap<String, Vec<(u64, OsString)>>,
}

impl DirectoryCache {
    /// What `directory` holds under `name`, in any letter case.
    pub(super) fn find_child(&self, directory: &Path, name: &str) -> Option<PathBuf> {
        let find_any_case =
            || Some(directory.join(self.get_listing(directory).by_lowercase_name.get(&name.to_lowercase())?));
        Some(directory.join(name)).filter(|path| path.exists()).or_else(find_any_case)
    }

    /// The files beside `file` whose names differ from its own only in their last number, in order and with itself.
    pub fn find_sequence(&self, file: &Path) -> Vec<PathBuf> {
        let mut frames = self
            .with_sequence(file, |names| names.iter().map(|(_, name)| file.with_file_name(name)).collect::<Vec<_>>());
        frames.retain(|path| path.is_file());
        if frames.is_empty() { vec![file.to_owned()] } else { frames }
    }

    /// Whether `file` has numbered neighbours.
    pub fn is_in_sequence(&self, file: &Path) -> bool {
        self.with_sequence(file, |names| {
            names.iter().filter(|(_, name)| file.with_file_name(name).is_file()).nth(1).is_some()
        })
    }

    fn with_sequence<T>(&self, file: &Path, read: impl FnOnce(&[(u64, OsString)]) -> T) -> T {
        let Some((key, _)) = split_number(&file.file_name().unwrap_or_default().to_string_lossy()) else {
            return read(&[]);
        };
        read(self.get_listing(&file.with_file_name(".")).sequences.get(&key).map_or(&[], Vec::as_slice))
    }

    fn get_listing(&self, directory: &Path) -> Arc<Listing> {
        let mut listings = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        listings.entry(directory.to_owned()).or_insert_with(|| Arc::new(Listing::read(directory))).clone()
    }
}

impl Listing {
    fn read(directory: &Path) -> Self {
        let mut names: Vec<_> =
            directory.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name()).collect();
        names.sort();
        let mut listing = Self::default();
        for name in names {
            if let Some((key, number)) = split_number(&name.to_string_lossy()) {
                listing.sequences.entry(key).or_default().push((number, name.clone()));
            }
            listing.by_lowercase_name.entry(name.to_string_lossy().to_lowercase()).or_insert(name);
        }
        listing.sequences.values_mut().for_each(|frames| frames.sort());
        listing
    }
}

/// `name` in lower case without its last number, and that number.
fn split_number(name: &str) -> Option<(String, u64)> {
    let name = name.to_lowercase();
    let Numbered { stem, number, extension } = Numbered::of(&name);
    Some((format!("{stem}.{extension}"), number?))
}
