//! Stages an export's files at their paths, and decides which existing files they may replace.

use std::io::Write;
use std::path::Path;

use super::earlier_export::EarlierExport;
use super::{Exporter, Output, Parcel};
use crate::base::error::{Error, Result};
use crate::formats::output::{OutputTransaction, PendingFile};

pub struct Destination<'a> {
    pub output: Output<'a>,
    /// Where the files go.
    pub directory: &'a Path,
    /// The output is an input of the same format. It and its images may be replaced, with the user's consent.
    pub is_write_back: bool,
    /// Files are measured and previewed, and nothing is written.
    pub is_dry_run: bool,
}

impl<'a> Destination<'a> {
    /// Fails at once where it can, so that no long bake is wasted.
    pub fn new(exporter: &Exporter, output: Output<'a>, is_dry_run: bool) -> Result<Self> {
        let Output { path, sources, .. } = output;
        let directory = if exporter.writes_directory() { path } else { path.parent().unwrap_or(Path::new("")) };
        let is_write_back = sources.is_input_of_format(path, exporter.name);
        if !is_dry_run && !is_write_back {
            sources.protect(path)?;
        }
        let nearest = directory.ancestors().find(|ancestor| !is_dry_run && ancestor.exists());
        if let Some(file) =
            nearest.filter(|nearest| !(nearest.is_dir() || exporter.names_preset(path) && *nearest == path))
        {
            return Err(Error::at(
                path,
                format_args!("it could not be written: {} is not a directory", file.display()),
            ));
        }
        Ok(Self { output, directory, is_write_back, is_dry_run })
    }

    pub fn stage_main(&self, encode: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<PendingFile> {
        self.stage(self.output.path, encode)
    }

    pub fn stage_companion(
        &self,
        name: &str,
        encode: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<PendingFile> {
        if self.output.path.file_name().is_some_and(|main_name| main_name.eq_ignore_ascii_case(name)) {
            return Err(Error::at(self.output.path, "that name is needed for its image; choose another extension"));
        }
        self.stage(&self.directory.join(name), encode)
    }

    fn stage(&self, path: &Path, encode: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<PendingFile> {
        let file =
            if self.is_dry_run { PendingFile::measure(path, encode) } else { PendingFile::encode(path, encode) }?;
        // A texture that is already in place is not overwritten by being exported.
        if file.replaces_file() && !self.is_write_back {
            self.output.sources.protect(path)?;
        }
        Ok(file)
    }

    /// Stages the rest of `parcel`. The main file goes last, so that a game which watches it finds the others in place.
    pub fn create_transaction(&self, parcel: &mut Parcel, mut earlier: EarlierExport) -> Result<OutputTransaction> {
        let mut files = std::mem::take(&mut parcel.staged);
        for (name, bytes) in std::mem::take(&mut parcel.companions) {
            files.push(self.stage_companion(&name, |writer| writer.write_all(&bytes).map_err(Error::new))?);
        }
        if let Some(bytes) = parcel.main.take() {
            files.push(self.stage_main(|writer| writer.write_all(&bytes).map_err(Error::new))?);
        }
        earlier.files.retain(|path| !self.output.sources.contains(path));
        let mut transaction = OutputTransaction::default();
        for file in files {
            let may_replace = earlier.files.remove(&file.path);
            transaction.add(file, may_replace);
        }
        earlier.files.into_iter().filter(|_| !self.is_dry_run).for_each(|path| transaction.add_removal(path));
        Ok(transaction)
    }
}
