//! Files: opening presets and other tools' formats, and saving safely.

pub mod export;
pub mod gallery;
mod import;
pub mod output;
mod png_file;
mod save;
mod sheet_grid;
mod texture_copies;

pub use import::*;
pub use output::write_atomically;
pub use png_file::write_png;
pub(crate) use png_file::{encode_png, stream_png};
pub(crate) use save::stage_preset;
pub use save::{embed_textures, save};
pub use sheet_grid::SheetGrid;
pub(crate) use texture_copies::TextureCopies;

/// Whether `file` has this extension, in any letter case.
pub(crate) fn has_extension(file: &std::path::Path, extension: &str) -> bool {
    file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
