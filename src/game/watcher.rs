//! Reloads a preset when it is saved, so that it can be tuned while a game runs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::base::error::{Error, Result};
use crate::effect::Effect;

/// Text editors write in several steps, so a file is read only when it has been left alone this long.
const SETTLE: Duration = Duration::from_millis(100);

/// A preset file, and the last good effect that it held.
#[derive(Debug)]
pub struct Watcher {
    file: PathBuf,
    effect: Effect,
    last_change: Arc<Mutex<Option<Instant>>>,
    _notifier: RecommendedWatcher,
}

impl Watcher {
    /// Loads `file` as [`Effect::load`] does, and starts to watch it.
    pub fn new(file: impl AsRef<Path>) -> Result<Self> {
        let file = file.as_ref();
        let target = file.canonicalize().map_err(|error| Error::at(file, error))?;
        let last_change = Arc::new(Mutex::new(None));
        let notifier = note_changes(&target, last_change.clone())
            .map_err(|error| Error::at(file, format_args!("it cannot be watched: {error}")))?;
        Ok(Self { file: file.to_owned(), effect: Effect::load(file)?, last_change, _notifier: notifier })
    }

    /// The last version that loaded.
    pub fn effect(&self) -> &Effect {
        &self.effect
    }

    /// Call it each frame. After a save it gives, once, the new effect or what is wrong with the file. It touches the
    /// disk only then.
    pub fn poll(&mut self) -> Option<Result<&Effect>> {
        self.last_change.lock().unwrap_or_else(PoisonError::into_inner).take_if(|time| time.elapsed() >= SETTLE)?;
        Some(Effect::load(&self.file).map(|effect| {
            self.effect = effect;
            &self.effect
        }))
    }
}

fn note_changes(file: &Path, last_change: Arc<Mutex<Option<Instant>>>) -> notify::Result<RecommendedWatcher> {
    let names = Vec::from_iter(file.file_name().map(ToOwned::to_owned));
    let mut notifier = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        if event.is_ok_and(|event| may_affect(&event, &names)) {
            *last_change.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
        }
    })?;
    // The folder, because a safe save replaces the file itself.
    notifier.watch(file.parent().unwrap_or(file), RecursiveMode::NonRecursive)?;
    Ok(notifier)
}

/// Whether `event` may have changed a file with one of these names. A request to rescan stands for events that were lost.
pub(crate) fn may_affect(event: &notify::Event, names: &[OsString]) -> bool {
    let is_watched = |path: &PathBuf| path.file_name().is_some_and(|name| names.iter().any(|watched| watched == name));
    event.need_rescan() || (!event.kind.is_access() && event.paths.iter().any(is_watched))
}

#[cfg(test)]
mod tests {
    use notify::EventKind;
    use notify::event::{AccessKind, Flag, ModifyKind};

    use super::*;

    #[test]
    fn a_rescan_counts_as_a_change_and_a_read_does_not() {
        let affects = |event| may_affect(&event, &["fx.ron".into()]);
        let at = |kind, path: &str| notify::Event::new(kind).add_path(path.into());
        assert!(affects(notify::Event::new(EventKind::Other).set_flag(Flag::Rescan)));
        assert!(affects(at(EventKind::Modify(ModifyKind::Any), "art/fx.ron")));
        assert!(!affects(at(EventKind::Modify(ModifyKind::Any), "art/other.ron")));
        assert!(!affects(at(EventKind::Access(AccessKind::Any), "art/fx.ron")));
    }
}
