//! The `streakline` program: the editor, and the command line.

#[cfg(all(windows, feature = "editor"))]
mod windows;

use std::process::ExitCode;

fn main() -> ExitCode {
    #[cfg(feature = "editor")]
    let editor = |file| {
        #[cfg(windows)]
        windows::release_own_console();
        streakline::editor::run(file)
    };
    #[cfg(not(feature = "editor"))]
    let editor = |_| Err(streakline::Error::new("this build has no editor; see --help for its commands"));
    streakline::cli::main(editor)
}
