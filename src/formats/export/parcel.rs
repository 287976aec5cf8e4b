//! What a format's writer produces.

use std::path::Path;

use super::FramePreview;
use super::names::file_stem;
use crate::formats::output::PendingFile;

/// What a format's writer produces.
pub struct Parcel {
    /// The output's name without its extension, safe to use in file names.
    pub stem: String,
    pub main_name: String,
    pub main: Option<Vec<u8>>,
    /// Files that go beside the main one, by name.
    pub companions: Vec<(String, Vec<u8>)>,
    /// Files that are too large to hold in memory, and were staged as they were encoded.
    pub staged: Vec<PendingFile>,
    pub notes: Vec<String>,
    pub animations: Vec<AnimationSummary>,
    pub preview: Option<FramePreview>,
}

/// An animation as a file lists it.
#[derive(Clone, Debug, PartialEq)]
pub struct AnimationSummary {
    /// What a game calls it. It is empty in a file that has only one.
    pub name: String,
    /// The number of frames, as the format counts them.
    pub frame_count: usize,
    /// How long they take.
    pub seconds: f64,
}

impl Parcel {
    pub fn new(output: &Path) -> Self {
        Self {
            stem: file_stem(&output.file_stem().unwrap_or_default().to_string_lossy()),
            main_name: output.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            main: None,
            companions: Vec::new(),
            staged: Vec::new(),
            notes: Vec::new(),
            animations: Vec::new(),
            preview: None,
        }
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.notes.push(text.into());
    }

    pub fn add_animation(&mut self, name: &str, frame_count: usize, seconds: f64) {
        self.animations.push(AnimationSummary { name: name.into(), frame_count, seconds });
    }
}
