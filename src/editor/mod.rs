//! The editor. Panels change the document's preset in place; the document then checks it and makes the undo steps.

mod actions;
mod app;
mod canvas;
mod commands;
mod device_loss;
mod dialogs;
mod document;
mod edits;
mod export;
mod files;
mod history;
mod notices;
mod panels;
mod preferences;
mod preview;
mod recovery;
mod selection;
mod survey;
mod test_motion;
mod theme;
mod watch;
mod widgets;

use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;

pub use app::{Editor, Options};
pub use commands::Command;
use eframe::egui;
use eframe::egui_wgpu::{WgpuSetup, wgpu};

use crate::base::error::{Error, Result};

/// Opens the window, and returns when it is closed.
pub fn run(file: Option<PathBuf>) -> Result<()> {
    let icon = crate::Builtin::Flare;
    let icon = egui::IconData { rgba: icon.pixels(), width: icon.size()[0], height: icon.size()[1] };
    let viewport = egui::ViewportBuilder::default().with_title("Streakline").with_app_id("streakline").with_icon(icon);
    let mut native = eframe::NativeOptions {
        viewport: viewport.with_inner_size([1440.0, 900.0]).with_min_inner_size([1000.0, 600.0]),
        ..Default::default()
    };
    if let WgpuSetup::CreateNew(setup) = &mut native.wgpu_options.wgpu_setup {
        // The default limits stop at 8,192 px, and sheets may be twice that.
        setup.device_descriptor =
            Arc::new(|adapter| wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() });
    }
    let data_folder =
        directories::ProjectDirs::from("", "", "Streakline").map(|folders| folders.data_local_dir().to_owned());
    let options = Options { file, data_folder, system_dialogs: true, ..Options::default() };
    let device_loss = options.device_loss.clone();
    let create_editor: eframe::AppCreator = Box::new(|creation| Ok(Box::new(Editor::new(creation, options))));
    let outcome =
        std::panic::catch_unwind(AssertUnwindSafe(|| eframe::run_native("Streakline", native, create_editor)));
    let result = match (device_loss.report(), outcome) {
        (Some(report), _) => Err(Error::new(report)),
        (None, Err(panic)) => std::panic::resume_unwind(panic),
        (None, Ok(result)) => result.map_err(|error| {
            Error::new(format_args!("the editor needs a display and a Vulkan, Metal, DirectX 12 or OpenGL driver (the commands in --help need neither): {error}"))
        }),
    };
    // An editor that was started from the desktop has nowhere to print.
    if let Some(error) = result.as_ref().err().filter(|_| cfg!(windows) || device_loss.report().is_some()) {
        rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title("Streakline")
            .set_description(&error.cause)
            .show();
    }
    result
}
