//! What the editor remembers between runs.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::commands::Command;
use super::theme::STAGE;
use crate::formats::write_atomically;

const MOST_RECENT_FILES: usize = 10;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub light_theme: bool,
    pub recent_files: Vec<PathBuf>,
    pub background: [u8; 3],
    pub checker: bool,
    pub grid: bool,
    pub grid_size: f32,
    pub snap: bool,
    pub wireframe: bool,
    pub export_frame: bool,
    pub onion_skin: bool,
    pub followers_in_step: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            light_theme: false,
            recent_files: Vec::new(),
            background: [STAGE.r(), STAGE.g(), STAGE.b()],
            checker: false,
            grid: false,
            grid_size: 20.0,
            snap: false,
            wireframe: false,
            export_frame: false,
            onion_skin: false,
            followers_in_step: true,
        }
    }
}

impl Preferences {
    /// A missing or damaged file gives the defaults.
    pub fn load(data_folder: Option<&Path>) -> Self {
        let bytes = data_folder.and_then(|folder| std::fs::read(folder.join("preferences.json")).ok());
        let loaded: Self = bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
        Self { grid_size: loaded.grid_size.clamp(1.0, 1000.0), ..loaded }
    }

    /// No work is lost if this fails, so it is not worth a message.
    pub fn store(&self, data_folder: Option<&Path>) {
        if let Some((folder, bytes)) = data_folder.zip(serde_json::to_vec_pretty(self).ok()) {
            _ = write_atomically(&folder.join("preferences.json"), &bytes);
        }
    }

    /// The setting that a command switches.
    pub fn switch(&mut self, command: Command) -> Option<&mut bool> {
        Some(match command {
            Command::Grid => &mut self.grid,
            Command::Snap => &mut self.snap,
            Command::Checker => &mut self.checker,
            Command::Wireframe => &mut self.wireframe,
            Command::ExportFrame => &mut self.export_frame,
            Command::OnionSkin => &mut self.onion_skin,
            Command::LightTheme => &mut self.light_theme,
            _ => return None,
        })
    }

    pub fn remember(&mut self, file: &Path) {
        self.recent_files.retain(|recent| recent != file);
        // JSON holds only paths that are text.
        self.recent_files.splice(0..0, file.to_str().map(PathBuf::from));
        self.recent_files.truncate(MOST_RECENT_FILES);
    }
}
