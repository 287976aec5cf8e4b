//! The one way to the disk for every command and the editor.
//!
//! Each file is first written whole as a [`PendingFile`]. An [`OutputTransaction`] then checks what the files would
//! replace, and renames all of them into place or none.

mod paths;
mod pending_file;
mod sources;
mod staging;
mod transaction;

pub(crate) use paths::{is_same_volume, resolve_path};
pub use pending_file::PendingFile;
pub use sources::Sources;
pub use staging::exit_without_temporary_files;
pub use transaction::{OutputTransaction, is_named_output_replaceable, write_atomically};
