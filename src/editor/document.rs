//! The effect being edited. It is always valid, so it can always be saved and opened again.

use std::path::{Path, PathBuf};

use super::history::History;
use super::watch::Stamp;
use crate::base::error::Result;
use crate::effect::{Effect, Preset};
use crate::formats;

/// Where a document came from, and where Save writes.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// New, or from the gallery: it has only a name.
    Named(String),
    /// Another tool's file, which a save never replaces.
    Imported(PathBuf),
    File(PathBuf),
}

impl Origin {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Named(_) => None,
            Self::Imported(path) | Self::File(path) => Some(path),
        }
    }

    pub fn title(&self) -> String {
        match self {
            Self::Named(name) => name.clone(),
            Self::Imported(path) | Self::File(path) => {
                path.file_name().unwrap_or_default().to_string_lossy().into_owned()
            }
        }
    }
}

pub struct Document {
    /// Panels edit this. [`check`](Self::check) then accepts or undoes what they did.
    pub preset: Preset,
    effect: Effect,
    history: History,
    /// `None` for recovered work, which matches no file.
    saved: Option<Effect>,
    pub origin: Origin,
    /// The file as it was when it was last read or written.
    pub stamp: Option<Stamp>,
    /// Counts changes to `effect`, so that what is derived from it knows when to refresh.
    revision: u64,
    committed_revision: u64,
    unsaved: bool,
}

impl Document {
    pub fn new(effect: Effect, origin: Origin) -> Self {
        Self {
            preset: effect.preset().clone(),
            history: History::new(effect.preset()),
            saved: Some(effect.clone()),
            effect,
            stamp: origin.path().and_then(Stamp::of),
            origin,
            revision: 0,
            committed_revision: 0,
            unsaved: false,
        }
    }

    /// `stamp` is that of the file when the work was autosaved.
    pub fn recovered(effect: Effect, origin: Origin, stamp: Option<Stamp>) -> Self {
        Self { saved: None, stamp, unsaved: true, ..Self::new(effect, origin) }
    }

    pub fn effect(&self) -> &Effect {
        &self.effect
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_unsaved(&self) -> bool {
        self.unsaved
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// Takes up any change to `preset`. One that is not valid is undone, and the error says why.
    pub fn check(&mut self) -> Result<()> {
        if self.preset == *self.effect.preset() {
            return Ok(());
        }
        let checked = Effect::new(std::mem::take(&mut self.preset)).map(|effect| self.set_effect(effect));
        self.preset = self.effect.preset().clone();
        checked
    }

    fn set_effect(&mut self, effect: Effect) {
        self.unsaved = self.saved.as_ref().is_none_or(|saved| saved.preset() != effect.preset());
        self.effect = effect;
        self.revision += 1;
    }

    pub fn has_uncommitted_changes(&self) -> bool {
        self.committed_revision != self.revision
    }

    /// Makes all changes since the last commit one undo step.
    pub fn commit(&mut self, selected: Option<usize>) {
        if self.has_uncommitted_changes() {
            self.history.push(self.effect.preset(), selected);
            self.committed_revision = self.revision;
        }
    }

    /// Drops all changes since the last commit.
    pub fn abort(&mut self) {
        self.preset = self.history.current().preset();
    }

    /// Undoes or redoes one step, and gives the layer that it was made in.
    pub fn step(&mut self, forward: bool, selected: Option<usize>) -> Result<Option<usize>> {
        self.commit(selected);
        let layer = self.history.step(forward);
        self.abort();
        self.check().map(|()| layer)
    }

    /// On failure nothing changes, here or on disk.
    pub fn save(&mut self, file: &Path, selected: Option<usize>) -> Result<()> {
        self.commit(selected);
        let effect = Effect::new(formats::save(self.effect.preset(), file)?)?;
        self.history.amend(effect.preset());
        self.origin = Origin::File(file.to_owned());
        self.match_file(effect);
        Ok(())
    }

    /// Takes what is now in the file, as a step that can be undone.
    pub fn match_file(&mut self, effect: Effect) {
        self.preset = effect.preset().clone();
        self.saved = Some(effect.clone());
        self.stamp = self.origin.path().and_then(Stamp::of);
        self.set_effect(effect);
    }

    /// The file has changed or gone and the user keeps this version, which is therefore unsaved.
    pub fn part_from_file(&mut self) {
        (self.saved, self.unsaved) = (None, true);
        self.stamp = self.origin.path().and_then(Stamp::of);
        self.revision += 1;
    }

    pub fn has_changed_on_disk(&self) -> bool {
        self.origin.path().is_some_and(|path| Stamp::of(path) != self.stamp)
    }
}
