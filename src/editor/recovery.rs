//! Autosave. Each running editor locks a folder of its own; one that is found unlocked was left by a crash.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use super::document::{Document, Origin};
use crate::base::error::{Error, Result};
use crate::base::texture::Texture;
use crate::effect::Effect;
use crate::formats;

const PRESET: &str = "effect.ron";
const ORIGIN: &str = "origin.txt";
/// The version of the document's file that the work is based on.
const STAMP: &str = "stamp.json";
const LOCK: &str = "lock";

pub struct Shelter {
    folder: PathBuf,
    /// The system lets go of it when the process ends, however that happens.
    lock: File,
}

impl Shelter {
    pub fn create(data_folder: &Path) -> Result<Self> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros();
        let folder = data_folder.join("recovery").join(format!("{now}-{}", std::process::id()));
        fs::create_dir_all(&folder).and_then(|()| Self::claim(&folder)).map_err(|error| Error::at(&folder, error))
    }

    fn claim(folder: &Path) -> std::io::Result<Self> {
        let lock = File::create(folder.join(LOCK))?;
        lock.try_lock()?;
        Ok(Self { folder: folder.to_owned(), lock })
    }

    /// The newest work that no running editor holds.
    pub fn abandoned(data_folder: &Path) -> Option<Self> {
        let mut folders: Vec<_> =
            fs::read_dir(data_folder.join("recovery")).ok()?.flatten().map(|entry| entry.path()).collect();
        folders.sort();
        folders.iter().rev().filter(|folder| folder.join(PRESET).is_file()).find_map(|folder| Self::claim(folder).ok())
    }

    pub fn store(&self, document: &Document) -> Result<()> {
        let origin = match &document.origin {
            Origin::Named(name) => format!("named {name}"),
            Origin::Imported(path) => format!("imported {}", path.display()),
            Origin::File(path) => format!("file {}", path.display()),
        };
        formats::write_atomically(&self.folder.join(ORIGIN), origin.as_bytes())?;
        formats::write_atomically(&self.folder.join(STAMP), &serde_json::to_vec(&document.stamp).map_err(Error::new)?)?;
        formats::save(document.effect().preset(), &self.folder.join(PRESET)).map(drop)
    }

    pub fn origin(&self) -> Origin {
        match fs::read_to_string(self.folder.join(ORIGIN)).unwrap_or_default().split_once(' ') {
            Some(("file", path)) => Origin::File(path.into()),
            Some(("imported", path)) => Origin::Imported(path.into()),
            named => Origin::Named(named.map_or("Recovered", |(_, name)| name).into()),
        }
    }

    pub fn recover(&self) -> Result<Document> {
        let directory = dunce::canonicalize(&self.folder).map_err(|error| Error::at(&self.folder, error))?;
        let mut preset = Effect::load(directory.join(PRESET))?.preset().clone();
        // This directory is about to go, so no path may lead through it.
        preset.for_each_texture(|texture| {
            if let Texture::File(path) = texture {
                let climbs = path
                    .strip_prefix(&directory)
                    .ok()
                    .map(|rest| (rest, rest.iter().take_while(|part| *part == "..").count()));
                let direct = climbs.and_then(|(rest, up)| {
                    Some(directory.ancestors().nth(up)?.join(rest.iter().skip(up).collect::<PathBuf>()))
                });
                *texture = direct.map_or_else(|| texture.clone(), Texture::file);
            }
        });
        formats::embed_textures(&mut preset, |path| path.starts_with(&directory));
        // Without a stamp the file counts as changed, so a save asks first.
        let stamp = fs::read(directory.join(STAMP)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()?);
        Ok(Document::recovered(Effect::new(preset)?, self.origin(), stamp))
    }

    /// A folder that cannot be removed is only offered again.
    pub fn remove(self) {
        _ = fs::remove_file(self.folder.join(PRESET));
        drop(self.lock);
        _ = fs::remove_dir_all(&self.folder);
    }
}
