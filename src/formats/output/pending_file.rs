//! A file's new contents, complete but not yet in place.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::resolve_path;
use super::staging::StagingDirectory;
use crate::base::error::{Error, Result};

const BUFFER_BYTES: usize = 1 << 16;

/// A file that has been written beside its target. Dropping it leaves the target as it was.
#[derive(Debug)]
pub struct PendingFile {
    /// The target, as it was named.
    pub path: PathBuf,
    /// The length of the new contents, in bytes.
    pub size: u64,
    contents: Contents,
}

#[derive(Debug)]
enum Contents {
    /// The target has these bytes already.
    Unchanged,
    /// They were only measured.
    Discarded,
    /// `target` has links resolved.
    Staged { temporary: PathBuf, target: PathBuf, _directory: Arc<StagingDirectory> },
    /// For a device or a pipe, which is written to and never replaced.
    Buffered(Vec<u8>),
}

/// Counts bytes, and keeps an I/O error apart from the encoder's error that it causes.
struct CountingWriter<W> {
    inner: W,
    size: u64,
    error: Option<String>,
}

impl<W: Write> Write for CountingWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.inner.write_all(bytes).inspect_err(|error| self.error = Some(error.to_string()))?;
        self.size += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush().inspect_err(|error| self.error = Some(error.to_string()))
    }
}

impl PendingFile {
    /// Stages `bytes` for `path`.
    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self> {
        Self::encode(path, |writer| writer.write_all(bytes).map_err(Error::new))
    }

    /// Stages what `encode` writes. It follows a symbolic link, keeps the target's permissions, and creates missing
    /// directories.
    pub fn encode(path: &Path, encode: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Self> {
        let io_error = |error: io::Error| create_write_error(path, error);
        let target = resolve_path(path);
        let existing = match path.metadata().or_else(|_| target.metadata()) {
            Ok(metadata) if metadata.is_dir() => return Err(io_error(io::ErrorKind::IsADirectory.into())),
            Ok(metadata) if !metadata.is_file() => {
                let mut bytes = Vec::new();
                let size = run_encoder(path, &mut bytes, encode)?;
                return Ok(Self { path: path.to_owned(), size, contents: Contents::Buffered(bytes) });
            }
            Ok(metadata) => Some(metadata),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(io_error(error)),
        };
        let directory = StagingDirectory::acquire(target.parent().unwrap_or(&target)).map_err(io_error)?;
        let (file, temporary) = directory.create_file().map_err(io_error)?;
        let size = run_encoder(path, BufWriter::with_capacity(BUFFER_BYTES, &file), encode)?;
        if let Some(existing) = existing {
            if existing.len() == size && have_equal_contents(&temporary, &target).unwrap_or(false) {
                return Ok(Self { path: path.to_owned(), size, contents: Contents::Unchanged });
            }
            if existing.permissions().readonly() {
                return Err(create_write_error(path, "the file is read-only"));
            }
            file.set_permissions(existing.permissions()).map_err(io_error)?;
        }
        Ok(Self {
            path: path.to_owned(),
            size,
            contents: Contents::Staged { temporary, target, _directory: directory },
        })
    }

    /// Finds the size of what `encode` writes, and touches no disk. Committing the result changes nothing.
    pub fn measure(path: &Path, encode: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Self> {
        Ok(Self { path: path.to_owned(), size: run_encoder(path, io::sink(), encode)?, contents: Contents::Discarded })
    }

    /// The file that a commit would create or change, with links resolved.
    pub(super) fn changed_target(&self) -> Option<&Path> {
        if let Contents::Staged { target, .. } = &self.contents { Some(target) } else { None }
    }

    /// Whether a commit would destroy other contents.
    pub fn replaces_file(&self) -> bool {
        self.changed_target().is_some_and(|target| target.symlink_metadata().is_ok())
    }

    /// Waits until the contents are on the disk, or sends them to their device.
    pub(super) fn flush(&self) -> Result<()> {
        match &self.contents {
            Contents::Unchanged | Contents::Discarded => Ok(()),
            Contents::Staged { temporary, .. } => {
                File::options().write(true).open(temporary).and_then(|file| file.sync_all())
            }
            Contents::Buffered(bytes) => fs::write(&self.path, bytes),
        }
        .map_err(|error| create_write_error(&self.path, error))
    }

    /// Gives an unchanged target the current time, so that build tools and watchers see it as written.
    pub(super) fn touch_if_unchanged(&self) {
        if let Contents::Unchanged = self.contents {
            // A read-only target has the right contents, so it is no error.
            _ = File::options().write(true).open(&self.path).and_then(|file| file.set_modified(SystemTime::now()));
        }
    }

    pub(super) fn rename_into_place(&self) -> Result<()> {
        let Contents::Staged { temporary, target, .. } = &self.contents else { return Ok(()) };
        fs::rename(temporary, target).map_err(|error| create_write_error(&self.path, error))
    }
}

fn create_write_error(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::at(path, format_args!("it could not be written: {cause}"))
}

/// Returns the number of bytes written.
fn run_encoder(path: &Path, inner: impl Write, encode: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<u64> {
    let mut writer = CountingWriter { inner, size: 0, error: None };
    let result = encode(&mut writer).and_then(|()| writer.flush().map_err(Error::new));
    writer.error.map_or(result, |error| Err(create_write_error(path, error))).map(|()| writer.size)
}

fn have_equal_contents(first: &Path, second: &Path) -> io::Result<bool> {
    let open = |path| File::open(path).map(|file| BufReader::with_capacity(BUFFER_BYTES, file));
    let (mut first, mut second) = (open(first)?, open(second)?);
    loop {
        let (a, b) = (first.fill_buf()?, second.fill_buf()?);
        let length = a.len().min(b.len());
        if length == 0 || a[..length] != b[..length] {
            return Ok(a.is_empty() && b.is_empty());
        }
        first.consume(length);
        second.consume(length);
    }
}
