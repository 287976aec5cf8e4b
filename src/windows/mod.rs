//! Keeps the editor from showing a console when it is started from the desktop.
//!
//! The program stays a console program, because shells wait for one and report its exit status. From Windows 11 24H2
//! the manifest beside this file stops a console from being created. On earlier versions it is closed here.

use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

/// Closes the console if this process is the only one attached to it, so that no shell is waiting there.
pub fn release_own_console() {
    let mut process_ids = [0; 2];
    // SAFETY: the pointer and the length describe `process_ids`.
    let process_count = unsafe { GetConsoleProcessList(process_ids.as_mut_ptr(), process_ids.len() as u32) };
    if process_count == 1 {
        // SAFETY: it takes no arguments, and the standard library tolerates standard streams that have been closed.
        unsafe { FreeConsole() };
    }
}
