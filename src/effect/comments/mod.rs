//! Carries comments from a preset's text into its settings, and back into the text that a save writes.

mod attach;
mod insert;
mod outline;

pub use attach::attach;
pub use insert::CommentCollector;
