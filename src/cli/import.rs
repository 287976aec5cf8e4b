use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use clap::Args;
use indicatif::ProgressBar;
use rayon::prelude::*;
use walkdir::WalkDir;

use super::arguments::{self, Overwrite};
use super::{print_notes, protect_sources, report, warn};
use crate::base::error::{Error, Result, bail};
use crate::effect::Preset;
use crate::formats::output::{OutputTransaction, is_named_output_replaceable};
use crate::formats::{
    self, DirectoryCache, IMPORTERS, ImportOptions, PRESET_FORMAT, SheetGrid, TextureCopies, has_extension,
};
use crate::raster::{TextureSizes, decode_image};

/// This many files are read at a time, so that a batch holds few of their images in memory.
const CHUNK_LENGTH: usize = 32;

#[derive(Args)]
pub struct Import {
    /// Files, or folders to search with their subfolders
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// The preset to write, or a folder for several
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Give each clip this frame rate
    #[arg(long, value_name = "F", value_parser = arguments::frame_rate)]
    fps: Option<f64>,
    /// End each label that has no end where the next label starts
    #[arg(long)]
    end_labels: bool,
    /// Cut each image on a grid of this many columns and rows
    #[arg(long, value_name = "CxR", value_parser = arguments::size)]
    grid: Option<[u32; 2]>,
    /// Scale each import to fit this size, centred on the origin
    #[arg(long, visible_alias = "fit", value_name = "WxH", value_parser = arguments::size)]
    size: Option<[u32; 2]>,
    /// Turn particles' motion upside down
    #[arg(long)]
    flip_y: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

struct Job {
    file: PathBuf,
    output: PathBuf,
}

/// What the inputs hold.
#[derive(Default)]
struct Found {
    jobs: Vec<Job>,
    /// Images in folders, and frames of sequences. They wait, as most turn out to be other files' textures.
    images: Vec<Job>,
    /// Presets in folders, which need no import and are replaced only by force.
    presets: BTreeSet<PathBuf>,
    failures: Vec<Error>,
}

struct Batch<'a> {
    options: ImportOptions,
    progress: ProgressBar,
    directories: &'a DirectoryCache,
    textures: TextureCopies,
    presets: OutputTransaction,
}

impl Import {
    pub fn run(self) -> Result<()> {
        let options = ImportOptions {
            frame_rate: self.fps,
            end_labels: self.end_labels,
            grid: self.grid.map(|[columns, rows]| SheetGrid { columns, rows }),
            fit: self.size,
            flip_y: self.flip_y,
        };
        let (directories, textures, presets) =
            (&DirectoryCache::default(), TextureCopies::default(), OutputTransaction::default());
        let mut batch = Batch { options, progress: ProgressBar::hidden(), directories, textures, presets };
        let names_folder = self.output.is_dir() || self.output.to_string_lossy().ends_with(['/', '\\']);
        let is_one_file = matches!(&self.inputs[..], [file] if !file.is_dir());
        if !names_folder && (is_one_file || has_extension(&self.output, "ron") || self.output.exists()) {
            let file = if is_one_file { self.inputs[0].clone() } else { self.only_effect(directories)? };
            let (preset, _) = batch.read(&Job { file, output: self.output.clone() })?;
            let is_preset = |path: &Path| formats::recognise(path).is_some_and(|format| format.name == PRESET_FORMAT);
            batch.stage(&preset, &self.output, is_named_output_replaceable(&self.output, is_preset))?;
            return batch.commit(self.overwrite);
        }
        batch.progress = ProgressBar::new(0);

        let Found { jobs, images, mut presets, mut failures } = self.search(directories);
        presets.retain(|_| !self.overwrite.force);
        presets.extend(jobs.iter().map(|job| real(&job.file)));
        let mut taken = BTreeMap::new();
        let mut outcomes = batch.run(&jobs, &presets, &mut taken);
        let used: BTreeSet<_> = outcomes.iter().flatten().flatten().map(|source| real(source)).collect();
        let image_jobs = self.select_image_jobs(images, used, directories);
        outcomes.extend(batch.run(&image_jobs, &presets, &mut taken));
        batch.progress.finish_and_clear();

        let done = outcomes.iter().flatten().count();
        failures.extend(outcomes.into_iter().filter_map(Result::err));
        failures.iter().for_each(report);
        batch.commit(self.overwrite)?;
        match (done, failures.len()) {
            (0, 0) => Err(Error::at(&self.inputs[0], "there is nothing in it to import")),
            (_, 0) => super::print(format_args!("imported {done} into {}", self.output.display())),
            (_, failed) => bail!("{failed} of {} could not be imported", done + failed),
        }
    }

    /// The one file, or the one sequence of images, that the inputs come to.
    fn only_effect(&self, directories: &DirectoryCache) -> Result<PathBuf> {
        let Found { jobs, images, .. } = self.search(directories);
        match &(if jobs.is_empty() { self.select_image_jobs(images, BTreeSet::new(), directories) } else { jobs })[..] {
            [only] => Ok(only.file.clone()),
            jobs => Err(Error::at(
                &self.output,
                format_args!("a preset holds one import, not {}; name a folder", jobs.len()),
            )),
        }
    }

    fn search(&self, directories: &DirectoryCache) -> Found {
        let (mut found, mut seen, output) = (Found::default(), BTreeSet::new(), real(&self.output));
        let job =
            |file: &Path, name: &Path| Job { file: file.into(), output: self.output.join(name.with_extension("ron")) };
        for input in self.inputs.iter().filter(|input| seen.insert(real(input))) {
            if !input.is_dir() {
                let is_frame = self.grid.is_none() && formats::is_image(input) && directories.is_in_sequence(input);
                let list = if is_frame { &mut found.images } else { &mut found.jobs };
                list.push(job(input, input.file_name().unwrap_or_default().as_ref()));
                continue;
            }
            let is_wanted = |entry: &walkdir::DirEntry| {
                let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
                entry.depth() == 0 || !(is_hidden || (entry.file_type().is_dir() && real(entry.path()) == output))
            };
            for entry in WalkDir::new(input).sort_by_file_name().into_iter().filter_entry(is_wanted) {
                let file = match entry {
                    Ok(entry) if entry.path().is_file() => entry.into_path(),
                    Ok(_) => continue,
                    Err(error) => {
                        found.failures.push(Error::at(input, error));
                        continue;
                    }
                };
                let job = job(&file, file.strip_prefix(input).unwrap_or(&file));
                let is_named =
                    || IMPORTERS.iter().flat_map(|format| format.extensions).any(|known| has_extension(&file, known));
                if has_extension(&file, "ron") {
                    found.presets.insert(real(&file));
                } else if formats::is_image(&file) {
                    found.images.push(job);
                } else if is_named() || formats::recognise(&file).is_some_and(|format| format.name != PRESET_FORMAT) {
                    found.jobs.push(job);
                }
            }
        }
        found
    }

    /// Of the images that no file `used`: with a grid each one, and otherwise each numbered sequence once.
    fn select_image_jobs(
        &self,
        images: Vec<Job>,
        mut used: BTreeSet<PathBuf>,
        directories: &DirectoryCache,
    ) -> Vec<Job> {
        let picture = |job: Job| {
            if used.contains(&real(&job.file)) {
                return None;
            }
            if self.grid.is_some() {
                return Some(job);
            }
            let frames = directories.find_sequence(&job.file);
            let unused = frames.iter().filter(|frame| used.insert(real(frame))).count();
            let output = job.output.with_file_name(format!("{}.ron", formats::sequence_name(&job.file)));
            (unused > 1 && unused == frames.len()).then_some(Job { output, ..job })
        };
        images.into_iter().filter_map(picture).collect()
    }
}

impl Batch<'_> {
    /// Gives each job's sources, or why it failed. `taken` holds the files that want each output, in any letter case.
    fn run(
        &mut self,
        jobs: &[Job],
        kept: &BTreeSet<PathBuf>,
        taken: &mut BTreeMap<String, Vec<PathBuf>>,
    ) -> Vec<Result<Vec<PathBuf>>> {
        let key = |job: &Job| job.output.to_string_lossy().to_lowercase();
        jobs.iter().for_each(|job| taken.entry(key(job)).or_default().push(job.file.clone()));
        self.progress.inc_length(jobs.len() as u64);
        let read = |batch: &Self, job: &Job| {
            let output = job.output.display();
            // A file that will fail anyway, such as an atlas beside its particle file, takes no name.
            let rival = taken[&key(job)].iter().find(|file| **file != job.file && formats::recognise(file).is_some());
            if let Some(rival) = rival.filter(|_| formats::recognise(&job.file).is_some()) {
                bail!("its name collides with {}: both would be written to {output}", rival.display());
            }
            if kept.contains(&real(&job.output)) {
                bail!(
                    "its preset would overwrite {output}, which is among the inputs; choose another directory, or pass --force"
                );
            }
            batch.read(job)
        };
        let mut outcomes = Vec::new();
        for chunk in jobs.chunks(CHUNK_LENGTH) {
            let results: Vec<_> = chunk.par_iter().map(|job| read(self, job)).collect();
            // In order, so that the same image gets the same numbered name on every run.
            for (job, result) in chunk.iter().zip(results) {
                let staged =
                    result.and_then(|(preset, sources)| self.stage(&preset, &job.output, false).map(|()| sources));
                let name_input = |error: Error| {
                    if error.file.as_ref() == Some(&job.file) { error } else { Error::at(&job.file, error) }
                };
                outcomes.push(staged.map_err(name_input));
                self.progress.inc(1);
            }
        }
        outcomes
    }

    /// Returns the preset with its images embedded, and the other files that it was made from.
    fn read(&self, Job { file, output }: &Job) -> Result<(Preset, Vec<PathBuf>)> {
        let opened = formats::open_in_batch(file, self.options, self.directories)?;
        self.progress.suspend(|| print_notes(file, &opened.notes));
        protect_sources(output, file, &opened)?;
        let mut preset = opened.effect.preset().clone();
        let unreadable = preset.textures().into_par_iter().filter_map(|texture| decode_image(&texture).err());
        let mut faults: Vec<_> = unreadable.map(|error| format!("texture {error}")).collect();
        faults.extend(TextureSizes::read(&preset).err().filter(|_| faults.is_empty()).map(|error| error.cause));
        self.progress
            .suspend(|| faults.iter().for_each(|fault| warn(format_args!("warning: {}: {fault}", file.display()))));
        formats::embed_textures(&mut preset, |_| true);
        Ok((preset, opened.sources))
    }

    fn stage(&mut self, preset: &Preset, output: &Path, may_replace: bool) -> Result<()> {
        formats::stage_preset(preset, output, &mut self.textures).map(|(file, _)| self.presets.add(file, may_replace))
    }

    fn commit(mut self, overwrite: Overwrite) -> Result<()> {
        self.textures.transaction.append(self.presets);
        self.textures.transaction.commit(overwrite.force)
    }
}

/// With links resolved, if it exists.
fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
