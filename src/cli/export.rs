use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::{self, Overwrite, Variation};
use super::{print_notes, report};
use crate::bake::{self, Packing, Progress};
use crate::base::error::{Error, Result, bail};
use crate::formats::export::{CocosTarget, EXPORTERS, Exporter, Job, Names, Options, Output, PreparedExport};
use crate::formats::output::{OutputTransaction, Sources};
use crate::formats::{self, DirectoryCache, ImportOptions};
use crate::{Color, Effect};

const BAR_STEPS: f32 = 1000.0;

#[derive(Args)]
pub struct Export {
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What to write
    #[arg(long, value_name = "NAME", value_parser = format_parser(), ignore_case = true)]
    format: &'static Exporter,
    /// The main file to write, or a folder for `frames` and for several inputs
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write the nearest thing that a native format can hold, in place of refusing
    #[arg(long)]
    approximate: bool,
    /// The engine that `--format plist` is written for
    #[arg(long, value_name = "ENGINE", value_enum, default_value_t, ignore_case = true)]
    target: CocosTarget,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    variation: Variation,
    #[command(flatten)]
    frames: Frames,
    #[command(flatten)]
    pages: Pages,
}

#[derive(Args)]
#[command(next_help_heading = "Frames")]
struct Frames {
    /// Frames a second [default: about 30]
    #[arg(long, value_name = "F", value_parser = arguments::frame_rate)]
    fps: Option<f64>,
    /// The time of the first frame
    #[arg(long, value_name = "T", default_value_t = 0.0, value_parser = arguments::seconds)]
    start: f64,
    /// The length [default: to the finish, or one round of a loop]
    #[arg(long, value_name = "S", value_parser = arguments::length)]
    seconds: Option<f64>,
    /// Bake a looping or endless effect as it plays from its start, in place of as a seamless loop
    #[arg(long)]
    no_loop: bool,
    /// Picture pixels for each effect pixel
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = arguments::scale)]
    scale: f32,
    /// Use this size with the origin at the centre, in place of fitting the effect
    #[arg(long, value_name = "WxH", value_parser = arguments::size)]
    size: Option<[u32; 2]>,
    /// Draw over this colour, in place of transparency
    #[arg(long, value_name = "RRGGBB", value_parser = arguments::color)]
    background: Option<Color>,
    /// Cut a GIF out: pixels with less alpha (1 to 255, or a fraction) are transparent, and the others opaque
    #[arg(long, value_name = "A", value_parser = arguments::alpha_threshold)]
    alpha_threshold: Option<u8>,
}

#[derive(Args)]
#[command(next_help_heading = "Sheet")]
struct Pages {
    /// The longest side of a page [default: 2048, or as large as needed in a format that has one page]
    #[arg(long, value_name = "PX")]
    largest_page: Option<u32>,
    /// Make each side of a page a power of two
    #[arg(long)]
    power_of_two: bool,
    /// Transparent pixels between frames
    #[arg(long, value_name = "PX", default_value_t = Packing::default().padding)]
    padding: u32,
    /// How far each frame's edge is repeated outward
    #[arg(long, value_name = "PX", default_value_t = Packing::default().extrude)]
    extrude: u32,
    /// Multiply colour by alpha, which keeps additive light additive over any background
    #[arg(long)]
    premultiplied: bool,
    /// Pack clips on new pages, also where they could keep the sheet that they came with
    #[arg(long)]
    repack: bool,
}

fn format_parser() -> impl TypedValueParser<Value = &'static Exporter> {
    PossibleValuesParser::new(EXPORTERS.iter().map(|exporter| PossibleValue::new(exporter.name).help(exporter.title)))
        .try_map(|name| Exporter::named(&name).ok_or_else(|| Error::new("there is no such format")))
}

/// An input that has been opened, and where it goes.
struct Task<'a> {
    file: &'a Path,
    effect: Effect,
    output: PathBuf,
    progress: Progress,
}

impl Export {
    pub fn run(self) -> Result<()> {
        let (options, mut names, mut sources) = (self.options(), Names::default(), Sources::default());
        let (mut tasks, mut failures, directories) = (Vec::new(), Vec::new(), DirectoryCache::default());
        for file in &self.files {
            let output = self.output_for(file, &mut names);
            sources.add_file(file);
            let opened = formats::open_in_batch(file, ImportOptions::default(), &directories).inspect(|opened| {
                print_notes(file, &opened.notes);
                sources.add_opened(file, opened);
            });
            match opened.and_then(|opened| self.variation.apply(&opened.effect)) {
                Ok(effect) => tasks.push(Task { file, effect, output, progress: Progress::default() }),
                Err(error) => failures.push(error.in_file(file)),
            }
        }
        let prepare = |Task { effect, output, progress, .. }: &Task| {
            let output = Output { path: output, is_named: *output == self.output, sources: &sources };
            self.format.prepare(&Job { effect, options: &options, progress }, output)
        };
        let mut transaction = OutputTransaction::default();
        for (task, outcome) in tasks.iter().zip(run_with_progress_bar(&tasks, prepare)) {
            match outcome {
                Ok(prepared) => {
                    print_notes(task.file, &prepared.notes);
                    transaction.append(prepared.transaction);
                }
                Err(error) => failures.push(error.in_file(task.file)),
            }
        }
        transaction.commit(self.overwrite.force).inspect_err(|_| failures.iter().for_each(report))?;
        match &failures[..] {
            [] => Ok(()),
            [only] if self.files.len() == 1 => Err(only.clone()),
            _ => {
                failures.iter().for_each(report);
                bail!("{} of {} files were not exported", failures.len(), self.files.len())
            }
        }
    }

    fn options(&self) -> Options {
        let Frames { fps, start, seconds, no_loop, scale, size, background, alpha_threshold } = self.frames;
        let Pages { largest_page, power_of_two, padding, extrude, premultiplied, repack } = self.pages;
        Options {
            frames: bake::Options { frame_rate: fps, start, seconds, seamless: !no_loop, scale, size, background },
            packing: Packing { largest_page, power_of_two, padding, extrude, premultiplied },
            repack,
            alpha_threshold,
            approximate: self.approximate,
            target: self.target,
        }
    }

    fn output_for(&self, file: &Path, names: &mut Names) -> PathBuf {
        let is_folder = self.output.is_dir() || self.output.to_string_lossy().ends_with(std::path::is_separator);
        if self.files.len() == 1 && (self.format.writes_directory() || !is_folder) {
            return self.output.clone();
        }
        let stem = names.for_file(&file.file_stem().unwrap_or_default().to_string_lossy());
        self.output.join(self.format.file_name(&stem))
    }
}

/// Tasks run on threads of their own, as one may wait for another's memory, which a rayon worker must not. The bar shows
/// only on a terminal.
fn run_with_progress_bar(
    tasks: &[Task],
    prepare: impl Fn(&Task) -> Result<PreparedExport> + Sync,
) -> Vec<Result<PreparedExport>> {
    let style = ProgressStyle::with_template("Exporting {wide_bar} {percent:>3}%").expect("the template is valid");
    let bar = &ProgressBar::new(tasks.len() as u64 * BAR_STEPS as u64).with_style(style);
    let mut outcomes: Vec<_> = tasks.iter().map(|_| Ok(PreparedExport::default())).collect();
    let (queue, (working, work)) = (Mutex::new(tasks.iter().zip(&mut outcomes)), channel::<()>());
    std::thread::scope(|scope| {
        for _ in 0..rayon::current_num_threads().min(tasks.len()) {
            let (queue, prepare, working) = (&queue, &prepare, working.clone());
            scope.spawn(move || {
                let (_working, take_next) = (working, || queue.lock().ok()?.next());
                std::iter::from_fn(take_next).for_each(|(task, outcome)| *outcome = prepare(task));
            });
        }
        drop(working);
        while work.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
            bar.set_position(tasks.iter().map(|task| (task.progress.fraction() * BAR_STEPS) as u64).sum());
        }
    });
    bar.finish_and_clear();
    outcomes
}
