//! Hidden directories that hold pending files beside their targets.
//!
//! A process has at most one in each output directory, and holds a lock on a file in it. The system releases the lock
//! when the process ends, so the next writer can tell a killed process's files from a running one's.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

const PREFIX: &str = ".streakline-";
const RANDOM_LENGTH: usize = 6;
const LOCK_NAME: &str = "lock";

pub struct Registry {
    /// Each staging directory and its path, by the output directory that it is in.
    directories: BTreeMap<PathBuf, (Weak<StagingDirectory>, PathBuf)>,
    /// The output directories that had to be created, parents first.
    created: Vec<PathBuf>,
    /// Staging directories share a lock through hard links, so that a large batch does not exhaust file descriptors.
    shared_lock: Option<(Weak<File>, PathBuf)>,
}

static REGISTRY: Mutex<Registry> =
    Mutex::new(Registry { directories: BTreeMap::new(), created: Vec::new(), shared_lock: None });

/// While the guard lives, [`exit_without_temporary_files`] waits. No [`StagingDirectory`] may be dropped meanwhile.
pub fn lock_registry() -> MutexGuard<'static, Registry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the process with `status`, after any commit in progress, and removes all uncommitted files first.
pub fn exit_without_temporary_files(status: i32) -> ! {
    let mut registry = lock_registry();
    registry.directories.values().for_each(|(_, path)| _ = fs::remove_dir_all(path));
    registry.remove_empty_output_directories();
    std::process::exit(status)
}

impl Registry {
    fn remove_empty_output_directories(&mut self) {
        self.created.drain(..).rev().for_each(|directory| _ = fs::remove_dir(directory));
    }

    fn create_staging_directory(&mut self, parent: &Path) -> io::Result<(PathBuf, Arc<File>)> {
        let missing: Vec<_> =
            parent.ancestors().take_while(|ancestor| !ancestor.exists()).map(Path::to_owned).collect();
        self.created.extend(missing.into_iter().rev());
        fs::create_dir_all(parent)?;
        let directory = tempfile::Builder::new().prefix(PREFIX).rand_bytes(RANDOM_LENGTH).tempdir_in(parent)?;
        let lock_path = directory.path().join(LOCK_NAME);
        let shared = self
            .shared_lock
            .as_ref()
            .and_then(|(lock, path)| lock.upgrade().filter(|_| fs::hard_link(path, &lock_path).is_ok()));
        let lock = shared.map_or_else(|| create_lock(&lock_path).map(Arc::new), Ok)?;
        self.shared_lock = Some((Arc::downgrade(&lock), lock_path));
        Ok((directory.keep(), lock))
    }
}

/// The file gets its name only once it is locked, so that no other process takes it for abandoned.
fn create_lock(path: &Path) -> io::Result<File> {
    let unnamed = path.with_extension("new");
    let file = File::create_new(&unnamed)?;
    // On a file system without locks, other processes cannot take the lock either, and so remove nothing.
    _ = file.try_lock();
    fs::rename(unnamed, path).map(|()| file)
}

/// Removes what killed processes left in `directory`. A file that cannot be removed stays for the next attempt.
fn remove_abandoned_files(directory: &Path) {
    let is_temporary = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        let suffix = name.as_encoded_bytes().strip_prefix(PREFIX.as_bytes());
        suffix.is_some_and(|suffix| suffix.len() == RANDOM_LENGTH && suffix.iter().all(u8::is_ascii_alphanumeric))
    };
    for path in fs::read_dir(directory).into_iter().flatten().flatten().filter(is_temporary).map(|entry| entry.path()) {
        if path.is_file() {
            _ = fs::remove_file(path);
        } else if File::open(path.join(LOCK_NAME)).is_ok_and(|lock| lock.try_lock_shared().is_ok()) {
            _ = fs::remove_dir_all(path);
        }
    }
}

/// Dropping it removes the files that are still in it.
#[derive(Debug)]
pub struct StagingDirectory {
    path: PathBuf,
    file_count: AtomicUsize,
    _lock: Arc<File>,
}

impl StagingDirectory {
    /// This process's staging directory in `parent`, which is created if it is missing.
    pub fn acquire(parent: &Path) -> io::Result<Arc<Self>> {
        let mut registry = lock_registry();
        if let Some(existing) = registry.directories.get(parent).and_then(|entry| entry.0.upgrade()) {
            return Ok(existing);
        }
        remove_abandoned_files(parent);
        let (path, lock) = registry.create_staging_directory(parent)?;
        let directory = Arc::new(Self { path: path.clone(), file_count: AtomicUsize::new(0), _lock: lock });
        registry.directories.insert(parent.to_owned(), (Arc::downgrade(&directory), path));
        Ok(directory)
    }

    pub fn create_file(&self) -> io::Result<(File, PathBuf)> {
        let path = self.path.join(self.file_count.fetch_add(1, Ordering::Relaxed).to_string());
        let _registry = lock_registry();
        Ok((File::create_new(&path)?, path))
    }
}

impl Drop for StagingDirectory {
    fn drop(&mut self) {
        let mut registry = lock_registry();
        _ = fs::remove_dir_all(&self.path);
        let parent = self.path.parent().unwrap_or(&self.path);
        if registry.directories.get(parent).is_some_and(|entry| entry.1 == self.path) {
            registry.directories.remove(parent);
        }
        if registry.directories.is_empty() {
            registry.remove_empty_output_directories();
        }
    }
}
