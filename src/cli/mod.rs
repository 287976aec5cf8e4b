//! The command line.

mod arguments;
mod bench;
mod check;
mod export;
mod import;
mod render;
mod sample;
mod trace;

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::base::error::{Error, Result};
use crate::formats::{self, Opened};

/// What a shell reports for a program that Ctrl+C ended.
const INTERRUPTED_STATUS: i32 = 130;

/// A 2D effect editor for game makers. With no command, it opens the editor.
///
/// FILE is a preset or any file that can be imported. Exit status: 0 for success, 1 for a bad input or a failed job,
/// 2 for a wrong call.
#[derive(Parser)]
#[command(name = "streakline", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// A file to open in the editor
    file: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Validate files, textures included, and summarise each
    Check(check::Check),
    /// Print what is drawn at each time, as a line of JSON
    Sample(sample::Sample),
    /// Draw one frame to a PNG file
    Render(render::Render),
    /// Write a preset, with its textures beside it
    Import(import::Import),
    /// Write for a game: a baked sheet, an animated image or another tool's own format
    Export(export::Export),
    /// Replay pointer input against the first path, and print the verdict
    Trace(trace::Trace),
    /// Measure what an effect costs a game each frame
    Bench(bench::Bench),
}

/// Runs the program. `editor` opens the window, on a file if one was given.
pub fn main(editor: fn(Option<PathBuf>) -> Result<()>) -> ExitCode {
    let arguments = Arguments::parse();
    // Without the handler, the next command that writes to the same directory removes the temporary files.
    _ = ctrlc::set_handler(|| formats::output::exit_without_temporary_files(INTERRUPTED_STATUS));
    let outcome = match arguments.command {
        None => editor(arguments.file),
        Some(Command::Check(command)) => command.run(),
        Some(Command::Sample(command)) => command.run(),
        Some(Command::Render(command)) => command.run(),
        Some(Command::Import(command)) => command.run(),
        Some(Command::Export(command)) => command.run(),
        Some(Command::Trace(command)) => command.run(),
        Some(Command::Bench(command)) => command.run(),
    };
    outcome.inspect_err(report).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// Unlike `println!`, it does not panic when the reader has gone.
fn print(line: impl Display) -> Result<()> {
    let line = format!("{line}\n");
    std::io::stdout().write_all(line.as_bytes()).map_err(|error| Error::new(format_args!("standard output: {error}")))
}

fn warn(line: impl Display) {
    // There is nowhere left to report a failure to.
    _ = writeln!(std::io::stderr(), "{line}");
}

fn report(error: &Error) {
    warn(format_args!("error: {error}"));
}

/// Opens a file, and passes on the importer's notes.
fn open(file: &Path) -> Result<Opened> {
    let opened = formats::open(file)?;
    print_notes(file, &opened.notes);
    Ok(opened)
}

fn print_notes(file: &Path, notes: &[String]) {
    notes.iter().for_each(|note| warn(format_args!("note: {}: {note}", file.display())));
}

/// Refuses an output that is one of the files that it is made from.
fn protect_sources(output: &Path, file: &Path, opened: &Opened) -> Result<()> {
    let mut sources = formats::output::Sources::default();
    sources.add_opened(file, opened);
    sources.protect(output)
}

/// An f32 with the digits that it was typed with, where a plain widening would print 0.1 as 0.10000000149.
fn json_number(number: f32) -> f64 {
    (number + 0.0).to_string().parse().unwrap_or_default()
}
