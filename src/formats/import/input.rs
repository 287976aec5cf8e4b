//! A file that is being imported, and what lies beside it.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::{DirectoryCache, ImportOptions, Opened};
use crate::base::error::{Error, Result};
use crate::base::limits::{JSON_OBJECTS, JSON_VALUES};
use crate::base::texture::Texture;
use crate::clip::Region;
use crate::effect::{Effect, decode_text, resolve_link};

/// Past this many notes, a file is so unlike its format that more would not help.
const MOST_NOTES: usize = 200;

pub struct Input<'a> {
    /// An absolute path.
    pub file: &'a Path,
    pub bytes: &'a [u8],
    pub options: ImportOptions,
    pub directories: &'a DirectoryCache,
    json: OnceCell<Result<serde_json::Value>>,
    notes: RefCell<Vec<String>>,
    sources: RefCell<BTreeSet<PathBuf>>,
    region_names: RefCell<HashMap<(Texture, Region), String>>,
}

impl<'a> Input<'a> {
    pub fn new(file: &'a Path, bytes: &'a [u8], options: ImportOptions, directories: &'a DirectoryCache) -> Self {
        Self {
            file,
            bytes,
            options,
            directories,
            json: OnceCell::new(),
            notes: RefCell::default(),
            sources: RefCell::default(),
            region_names: RefCell::default(),
        }
    }

    pub fn text(&self) -> Result<&'a str> {
        decode_text(self.bytes)
    }

    /// Parsed once, however many formats look at it.
    pub fn json(&self) -> Result<&serde_json::Value> {
        let parse = || {
            check_json_size(self.bytes)?;
            serde_json::from_str(self.text()?)
                .map_err(|error| Error::new(format_args!("it is not valid JSON: {error}")))
        };
        self.json.get_or_init(parse).as_ref().map_err(Error::clone)
    }

    pub fn folder(&self) -> &'a Path {
        self.file.parent().unwrap_or(self.file)
    }

    pub fn stem(&self) -> String {
        self.file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Tells the user where the import differs from the file's own engine.
    pub fn note(&self, note: impl Into<String>) {
        let (mut notes, note) = (self.notes.borrow_mut(), note.into());
        if notes.len() < MOST_NOTES && !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn into_opened(self, effect: Effect, format: &'static str) -> Opened {
        let sources = self.sources.into_inner().into_iter().collect();
        Opened { effect, format, notes: self.notes.into_inner(), sources, region_names: self.region_names.into_inner() }
    }

    /// The first of `names` that is beside the file. If none is, the first is named as the missing image.
    pub fn image(&self, names: &[String]) -> Texture {
        let missing = || self.folder().join(names.first().map_or("", |name| base_name(name)));
        Texture::file(names.iter().find_map(|name| self.find_beside(name)).unwrap_or_else(missing))
    }

    /// Tries `name` as a relative path, and then its last part, as authors' paths seldom survive. Letter case is free.
    /// If the file is a symbolic link, it looks beside the target first.
    pub fn find_beside(&self, name: &str) -> Option<PathBuf> {
        let target = resolve_link(self.file);
        // Formats find an image by the data file's own name, which a symbolic link may not have.
        let beside_target = target.as_deref().and_then(|target| {
            let renamed = name.strip_prefix(&self.stem()).zip(target.file_stem()?.to_str());
            let renamed =
                || renamed.and_then(|(suffix, stem)| self.find_in(target.parent()?, &format!("{stem}{suffix}")));
            self.find_in(target.parent()?, name).or_else(renamed)
        });
        beside_target.or_else(|| self.find_in(self.folder(), name)).inspect(|file| self.depends_on(file))
    }

    fn find_in(&self, directory: &Path, name: &str) -> Option<PathBuf> {
        let is_relative = !name.starts_with(['/', '\\']) && !name.contains(':');
        let find = |name: &str| {
            let mut components = name.split(['/', '\\']);
            let found =
                components.try_fold(directory.to_owned(), |parent, part| self.directories.find_child(&parent, part));
            found.filter(|path| path.is_file())
        };
        is_relative.then(|| find(name)).flatten().or_else(|| find(base_name(name)))
    }

    /// Records what the file calls a region of its sheet. The first name of a region stays.
    pub fn name_region(&self, texture: &Texture, region: Region, name: String) {
        self.region_names.borrow_mut().entry((texture.clone(), region)).or_insert(name);
    }

    pub fn depends_on(&self, file: &Path) {
        self.sources.borrow_mut().insert(file.to_owned());
    }
}

/// Parsed JSON can take a hundred times the memory of its text, so it is counted first.
fn check_json_size(json: &[u8]) -> Result<()> {
    let (mut values, mut objects, mut in_string) = (0, 0, false);
    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => _ = bytes.next(),
            (b',' | b'[', false) => values += 1,
            (b'{', false) => (values, objects) = (values + 1, objects + 1),
            _ => {}
        }
    }
    JSON_OBJECTS.check(objects).and(JSON_VALUES.check(values))
}

pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
