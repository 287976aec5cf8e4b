//! The command line, other tools' formats and the rasteriser.
//!
//! Tests that read other people's files are ignored unless asked for. docs/testing.md says how to run them.

mod atlases;
mod batches;
mod command_line;
mod designer;
mod egret_clips;
mod foreign_files;
mod gdx;
mod manual;
mod rendering;
mod saving;
mod strokes;
mod support;
