//! Notices when the preset or a texture changes on disk, without polling.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use eframe::egui;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use serde::{Deserialize, Serialize};

use crate::game::may_affect;

/// Other programs write in several steps, so a change is looked at only after this long.
const SETTLE: Duration = Duration::from_millis(150);

/// Tells one version of a file from another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp(SystemTime, u64);

impl Stamp {
    pub fn of(file: &Path) -> Option<Self> {
        let metadata = file.metadata().ok()?;
        Some(Self(metadata.modified().ok()?, metadata.len()))
    }
}

#[derive(Default)]
pub struct Watch {
    watcher: Option<RecommendedWatcher>,
    files: BTreeMap<PathBuf, Option<Stamp>>,
    last_event: Arc<Mutex<Option<Instant>>>,
}

impl Watch {
    pub fn set_files(&mut self, ctx: &egui::Context, files: Vec<PathBuf>) {
        if files.len() == self.files.len() && files.iter().all(|file| self.files.contains_key(file)) {
            return;
        }
        let known = std::mem::take(&mut self.files);
        self.files = files
            .iter()
            .map(|file| (file.clone(), known.get(file).copied().unwrap_or_else(|| Stamp::of(file))))
            .collect();
        let targets: Vec<PathBuf> =
            self.files.keys().map(|file| file.canonicalize().unwrap_or_else(|_| file.clone())).collect();
        let names: Vec<_> = targets.iter().filter_map(|file| file.file_name().map(ToOwned::to_owned)).collect();
        let (ctx, last_event) = (ctx.clone(), self.last_event.clone());
        let on_event = move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| may_affect(&event, &names)) {
                *last_event.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
                ctx.request_repaint_after(SETTLE);
            }
        };
        // Without a watcher, a save still compares stamps before it writes.
        self.watcher = if targets.is_empty() { None } else { notify::recommended_watcher(on_event).ok() };
        if let Some(watcher) = &mut self.watcher {
            // Folders, because a safe save replaces the file itself.
            targets
                .iter()
                .filter_map(|file| file.parent())
                .for_each(|folder| _ = watcher.watch(folder, RecursiveMode::NonRecursive));
        }
    }

    /// The files that have changed since the last call.
    pub fn changes(&mut self, ctx: &egui::Context) -> Vec<PathBuf> {
        let mut last_event = self.last_event.lock().unwrap_or_else(PoisonError::into_inner);
        if last_event.take_if(|time| time.elapsed() >= SETTLE).is_none() {
            last_event.inspect(|_| ctx.request_repaint_after(SETTLE));
            return Vec::new();
        }
        let has_changed = |(file, stamp): (&PathBuf, &mut Option<Stamp>)| {
            (std::mem::replace(stamp, Stamp::of(file)) != *stamp).then(|| file.clone())
        };
        self.files.iter_mut().filter_map(has_changed).collect()
    }
}
