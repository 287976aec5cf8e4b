//! Opening and saving, and asking first wherever work could be lost.

mod chooser;
mod importing;
mod upkeep;

use std::path::{Path, PathBuf};

use chooser::Choosing;
pub use chooser::Purpose;
use upkeep::Upkeep;

use super::Editor;
use super::dialogs::Dialog;
use super::document::{Document, Origin};
use crate::base::error::Result;
use crate::base::texture::Texture;
use crate::effect::{Effect, Preset};
use crate::formats::gallery::GalleryEntry;
pub use crate::formats::is_image;
use crate::formats::{self, ImportOptions, Opened, PRESET_FORMAT};

/// Something that would replace the document.
#[derive(Clone, Debug)]
pub enum Intent {
    New,
    Browse,
    Open(PathBuf),
    Gallery(GalleryEntry),
    Quit,
}

pub struct Files {
    data_folder: Option<PathBuf>,
    system_dialogs: bool,
    choosing: Option<Choosing>,
    upkeep: Upkeep,
    import_options: ImportOptions,
    /// The user has agreed to close.
    closing: bool,
}

impl Files {
    pub fn new(data_folder: Option<PathBuf>, system_dialogs: bool) -> Self {
        Self {
            data_folder,
            system_dialogs,
            choosing: None,
            upkeep: Upkeep::default(),
            import_options: ImportOptions::default(),
            closing: false,
        }
    }

    pub fn data_folder(&self) -> Option<&Path> {
        self.data_folder.as_deref()
    }

    pub fn start_afresh(&mut self) {
        self.upkeep.start_afresh();
    }
}

impl Editor {
    /// Reads any file, with the import options that the user has set.
    pub(super) fn read_file(&self, file: &Path) -> Result<Opened> {
        formats::open_with(file, self.files.import_options)
    }

    pub(super) fn when_work_is_safe(&mut self, intent: Intent) {
        if !self.document.is_unsaved() {
            return self.go_ahead(intent);
        }
        self.dialogs.retain(|dialog| !matches!(dialog, Dialog::Unsaved(_)));
        self.dialogs.push(Dialog::Unsaved(intent));
    }

    pub(super) fn go_ahead(&mut self, intent: Intent) {
        match intent {
            Intent::New => self.start(Effect::new(Preset::default()), "Untitled".into()),
            Intent::Browse => self.choose_file(Purpose::Open),
            Intent::Open(file) => self.open(&file),
            Intent::Gallery(entry) => self.start(entry.preset().and_then(Effect::new), entry.title()),
            Intent::Quit => self.files.closing = true,
        }
    }

    pub(super) fn may_close(&mut self) -> bool {
        if !self.files.closing {
            self.when_work_is_safe(Intent::Quit);
        }
        self.files.closing
    }

    fn start(&mut self, effect: Result<Effect>, name: String) {
        match effect {
            Ok(effect) => self.set_document(Document::new(effect, Origin::Named(name))),
            Err(error) => self.notices.fail(error),
        }
    }

    /// If it fails, the present document stays.
    pub(super) fn open(&mut self, file: &Path) {
        let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
        if is_image(&file) {
            return self.dialogs.push(Dialog::UseImage(Texture::file(file)));
        }
        match self.read_file(&file) {
            Ok(opened) => {
                self.preferences.remember(&file);
                let origin = if opened.format == PRESET_FORMAT { Origin::File(file) } else { Origin::Imported(file) };
                self.set_document(Document::new(opened.effect, origin));
                opened.notes.iter().for_each(|note| self.notices.note(note));
            }
            Err(error) => self.notices.fail(error),
        }
    }

    pub(super) fn add_file(&mut self, file: &Path) {
        self.add_file_with(file, self.files.import_options);
    }

    /// Gives the other files that the layers were made from.
    pub(super) fn add_file_with(&mut self, file: &Path, options: ImportOptions) -> Vec<PathBuf> {
        match formats::open_with(file, options) {
            Ok(opened) => {
                self.canvas.needs_fit |= self.document.preset.layers.is_empty();
                self.add_layers(opened.effect.preset().layers.clone());
                opened.notes.iter().for_each(|note| self.notices.note(note));
                opened.sources
            }
            Err(error) => {
                self.notices.fail(error);
                Vec::new()
            }
        }
    }

    /// One file opens. Several are added as layers.
    pub(super) fn take_dropped(&mut self, files: Vec<PathBuf>) {
        match &files[..] {
            [only] if is_image(only) => self.open(only),
            [only] => self.when_work_is_safe(Intent::Open(only.clone())),
            several => {
                // The images that come with a file are its textures, and a sequence is one clip.
                let mut used = std::collections::HashSet::new();
                let (images, others): (Vec<_>, Vec<_>) = several.iter().partition(|file| is_image(file));
                for file in others.into_iter().chain(images) {
                    if !used.contains(file) {
                        used.extend(self.add_file_with(file, self.files.import_options));
                    }
                }
            }
        }
    }

    /// Saves, asking for a name if there is none, and goes on to `then` only if that worked.
    pub(super) fn save_then(&mut self, then: Option<Intent>) {
        match self.document.origin.clone() {
            Origin::File(file) if file.exists() && self.document.has_changed_on_disk() => {
                self.dialogs.push(Dialog::Replace { file, then, changed: true })
            }
            Origin::File(file) => self.save_to(&file, then),
            Origin::Named(_) | Origin::Imported(_) => self.choose_file(Purpose::SaveAs(then)),
        }
    }

    pub(super) fn save_to(&mut self, file: &Path, then: Option<Intent>) {
        let is_source = matches!(&self.document.origin, Origin::Imported(source) if source.canonicalize().is_ok_and(|source| file.canonicalize().is_ok_and(|file| file == source)));
        if is_source {
            return self
                .notices
                .fail(format_args!("{}: an imported file is never replaced; choose another name", file.display()));
        }
        match self.document.save(file, self.selection.layer) {
            Ok(()) => {
                self.preferences.remember(file);
                self.notices.tell(format_args!("Saved {}", self.document.origin.title()));
                then.into_iter().for_each(|intent| self.go_ahead(intent));
            }
            Err(error) => self.notices.fail(format_args!("Not saved: {error}")),
        }
    }
}
