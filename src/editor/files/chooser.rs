//! Asks for a file: with the system's dialog, or where there is none, as a typed path.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::time::{Duration, Instant};

use eframe::egui;

use super::{Intent, is_image};
use crate::base::texture::Texture;
use crate::editor::Editor;
use crate::editor::dialogs::{Dialog, PathPrompt, SheetCutter};
use crate::formats::IMPORTERS;

/// A missing dialog answers just as Cancel does, but sooner than a person could.
const QUICKER_THAN_A_PERSON: Duration = Duration::from_millis(900);
const IMAGE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "gif", "tif", "tiff"];

/// What a file is wanted for.
#[derive(Clone, Debug)]
pub enum Purpose {
    Open,
    AddLayers,
    AddClip,
    SaveAs(Option<Intent>),
    Reference,
    /// For the texture picker with this id.
    Texture(egui::Id),
    Relink(Texture),
    /// For the export dialog, which waits at the other end of `answer`.
    Export {
        extension: &'static str,
        suggested: PathBuf,
        answer: Sender<PathBuf>,
    },
}

pub struct Choosing {
    purpose: Purpose,
    /// The dialog's answer, and how long it took. `None` until the dialog has been opened.
    answer: Option<Receiver<(Option<PathBuf>, Duration)>>,
}

impl Purpose {
    pub fn title(&self) -> &'static str {
        match self {
            Self::Open => "Open",
            Self::AddLayers => "Add a file as layers",
            Self::AddClip => "Add a clip from a sheet or an animation file",
            Self::SaveAs(_) => "Save as",
            Self::Reference => "Choose a reference image",
            Self::Texture(_) => "Choose a texture",
            Self::Relink(_) => "Find the missing image",
            Self::Export { .. } => "Export to",
        }
    }

    /// What the button that takes the file says.
    pub fn verb(&self) -> &'static str {
        match self {
            Self::SaveAs(_) => "Save",
            Self::Export { .. } => "Choose",
            _ => "Open",
        }
    }

    pub fn extensions(&self) -> Vec<&'static str> {
        let effects = IMPORTERS.iter().flat_map(|importer| importer.extensions);
        match self {
            Self::Open | Self::AddLayers | Self::AddClip => effects.chain(IMAGE_EXTENSIONS).copied().collect(),
            Self::SaveAs(_) => vec!["ron"],
            Self::Export { extension, .. } => vec![extension],
            Self::Reference | Self::Texture(_) | Self::Relink(_) => IMAGE_EXTENSIONS.to_vec(),
        }
    }
}

impl Editor {
    pub(in crate::editor) fn choose_file(&mut self, purpose: Purpose) {
        self.files.choosing = Some(Choosing { purpose, answer: None });
        if !self.files.system_dialogs {
            self.type_path_instead();
        }
    }

    pub(in crate::editor) fn is_choosing_file(&self) -> bool {
        self.files.choosing.is_some()
    }

    pub(in crate::editor) fn type_path_instead(&mut self) {
        if let Some(Choosing { purpose, .. }) = self.files.choosing.take() {
            let (folder, name) = self.suggestion(&purpose);
            self.dialogs.push(Dialog::Path(PathPrompt::new(purpose, folder, name)));
        }
    }

    /// The folder to start in, and the name to offer.
    pub(in crate::editor) fn suggestion(&self, purpose: &Purpose) -> (PathBuf, String) {
        if let Purpose::Export { suggested, .. } = purpose {
            let folder = suggested.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
            return (folder.to_owned(), suggested.file_name().unwrap_or_default().to_string_lossy().into_owned());
        }
        let near = self.document.origin.path().or(self.preferences.recent_files.first().map(PathBuf::as_path));
        let folder = near
            .and_then(Path::parent)
            .filter(|folder| folder.is_dir())
            .map_or_else(|| std::env::current_dir().unwrap_or_default(), Path::to_owned);
        let title = self.document.origin.title();
        let stem = if self.document.origin.path().is_some() { title } else { title.to_lowercase().replace(' ', "-") };
        (
            folder,
            if matches!(purpose, Purpose::SaveAs(_)) {
                Path::new(&stem).with_extension("ron").display().to_string()
            } else {
                String::new()
            },
        )
    }

    pub(super) fn tend_chooser(&mut self, ctx: &egui::Context, window: &eframe::Frame) {
        let Some(Choosing { purpose, answer }) = self.files.choosing.take() else { return };
        let answer = answer.unwrap_or_else(|| self.open_system_dialog(ctx, window, &purpose));
        match answer.try_recv() {
            Ok((Some(file), _)) => self.use_file(purpose, file, true),
            Ok((None, took)) if took > QUICKER_THAN_A_PERSON => {}
            Err(TryRecvError::Empty) => return self.files.choosing = Some(Choosing { purpose, answer: Some(answer) }),
            Ok((None, _)) | Err(TryRecvError::Disconnected) => {
                self.files.choosing = Some(Choosing { purpose, answer: None });
                self.type_path_instead();
            }
        }
        ctx.request_repaint();
    }

    /// macOS needs the dialog made on this thread. It is awaited on another, so that the editor keeps playing.
    fn open_system_dialog(
        &self,
        ctx: &egui::Context,
        window: &eframe::Frame,
        purpose: &Purpose,
    ) -> Receiver<(Option<PathBuf>, Duration)> {
        let (folder, name) = self.suggestion(purpose);
        // Without a parent, Windows lets the dialog fall behind the editor.
        let plain = rfd::AsyncFileDialog::new().set_parent(window).set_title(purpose.title()).set_directory(folder);
        let dialog = plain.clone().add_filter("Supported files", &purpose.extensions());
        let choice: Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>> = match purpose {
            Purpose::Export { extension: "", .. } => Box::pin(plain.set_file_name(name).save_file()),
            Purpose::SaveAs(_) | Purpose::Export { .. } => Box::pin(dialog.set_file_name(name).save_file()),
            // macOS merges all filters into one list of extensions, in which `*` matches nothing.
            _ if cfg!(target_os = "macos") => Box::pin(plain.pick_file()),
            _ => Box::pin(dialog.add_filter("All files", &["*"]).pick_file()),
        };
        let ((sender, receiver), ctx, start) = (channel(), ctx.clone(), Instant::now());
        std::thread::spawn(move || {
            // The user may have turned to typing the path meanwhile.
            _ = sender.send((pollster::block_on(choice).map(|file| file.path().to_owned()), start.elapsed()));
            ctx.request_repaint();
        });
        receiver
    }

    /// `confirmed` says that the user has already agreed to replace this very file.
    pub(in crate::editor) fn use_file(&mut self, purpose: Purpose, chosen: PathBuf, confirmed: bool) {
        let texture = Texture::file(&chosen);
        match purpose {
            Purpose::Open => self.open(&chosen),
            Purpose::AddClip if is_image(&chosen) => self.dialogs.push(Dialog::CutSheet(SheetCutter::new(texture))),
            Purpose::AddLayers if is_image(&chosen) => self.dialogs.push(Dialog::UseImage(texture)),
            Purpose::AddLayers | Purpose::AddClip => self.add_file(&chosen),
            Purpose::SaveAs(then) => {
                let is_ron = crate::formats::has_extension(&chosen, "ron");
                let file = if is_ron { chosen } else { chosen.with_added_extension("ron") };
                let is_own = self.document.origin.path() == Some(&file) && !self.document.has_changed_on_disk();
                if file.exists() && !is_own && !(confirmed && is_ron) {
                    self.dialogs.push(Dialog::Replace { file, then, changed: false });
                } else {
                    self.save_to(&file, then);
                }
            }
            // The dialog may have been closed meanwhile.
            Purpose::Export { answer, .. } => _ = answer.send(chosen),
            _ if let Err(error) = self.pictures.reload(&texture) => self.notices.fail(error),
            Purpose::Reference => self.canvas.set_reference(texture),
            Purpose::Texture(picker) => self.pictures.chosen = Some((picker, texture)),
            Purpose::Relink(missing) => self.document.preset.for_each_texture(|used| {
                if *used == missing {
                    *used = texture.clone();
                }
            }),
        }
    }
}
