//! What goes on by itself: autosaving, and following changes on disk.

use std::path::PathBuf;

use eframe::egui;

use crate::base::texture::Texture;
use crate::editor::Editor;
use crate::editor::dialogs::Dialog;
use crate::editor::document::Origin;
use crate::editor::recovery::Shelter;
use crate::editor::watch::Watch;

/// The most seconds of work that a crash can lose.
const AUTOSAVE_DELAY: f64 = 0.75;

#[derive(Default)]
pub struct Upkeep {
    watch: Watch,
    shelter: Option<Shelter>,
    /// The document's revision when it was last looked at.
    seen: Option<u64>,
    autosave_due: Option<f64>,
}

impl Upkeep {
    pub fn start_afresh(&mut self) {
        self.seen = None;
    }
}

impl Editor {
    pub(in crate::editor) fn tend_files(&mut self, ctx: &egui::Context, window: &eframe::Frame) {
        self.tend_chooser(ctx, window);
        for file in self.files.upkeep.watch.changes(ctx) {
            self.take_change(file);
            ctx.request_repaint();
        }
        self.settle();
        let now = ctx.input(|input| input.time);
        if self.files.upkeep.seen.replace(self.document.revision()) != Some(self.document.revision()) {
            self.pictures.set_used(&self.document.preset);
            let images = self
                .pictures
                .used
                .iter()
                .filter_map(|texture| if let Texture::File(path) = texture { Some(&**path) } else { None });
            self.files
                .upkeep
                .watch
                .set_files(ctx, images.chain(self.document.origin.path()).map(PathBuf::from).collect());
            self.files
                .upkeep
                .autosave_due
                .get_or_insert(now + if self.document.is_unsaved() { AUTOSAVE_DELAY } else { 0.0 });
        }
        match self.files.upkeep.autosave_due {
            Some(due) if now < due => ctx.request_repaint_after_secs((due - now) as f32),
            Some(_) => _ = self.autosave_now(),
            None => {}
        }
        if self.files.closing {
            ctx.send_viewport_cmd(egui::ViewportCommand::Close);
        }
    }

    /// Keeps unsaved work in the shelter, and clears it away when there is none. Returns whether work was stored.
    pub(in crate::editor) fn autosave_now(&mut self) -> bool {
        let upkeep = &mut self.files.upkeep;
        upkeep.autosave_due = None;
        let Some(folder) =
            self.files.data_folder.as_deref().filter(|_| self.document.is_unsaved() && !self.files.closing)
        else {
            upkeep.shelter.take().into_iter().for_each(Shelter::remove);
            return false;
        };
        let shelter = upkeep.shelter.take().map_or_else(|| Shelter::create(folder), Ok);
        let stored = shelter.and_then(|shelter| upkeep.shelter.insert(shelter).store(&self.document));
        stored.map_err(|error| self.notices.fail(format_args!("Autosave failed: {}", error.cause))).is_ok()
    }

    pub(in crate::editor) fn offer_recovery(&mut self) {
        self.dialogs.extend(self.files.data_folder().and_then(Shelter::abandoned).map(Dialog::Recovery));
    }

    /// The shelter becomes this editor's own, so the work is never without one.
    pub(in crate::editor) fn recover(&mut self, shelter: Shelter) {
        match shelter.recover() {
            Ok(document) => {
                self.set_document(document);
                self.files.upkeep.shelter.replace(shelter).into_iter().for_each(Shelter::remove);
            }
            Err(error) => self.notices.fail(error),
        }
    }

    fn take_change(&mut self, file: PathBuf) {
        if self.document.origin.path() != Some(&file) {
            _ = self.pictures.reload(&Texture::file(file));
            return self.pictures.set_used(&self.document.preset);
        }
        if !self.document.has_changed_on_disk()
            || self.dialogs.iter().any(|dialog| matches!(dialog, Dialog::ChangedOnDisk))
        {
            return;
        }
        if !file.exists() {
            self.notices.fail(format_args!("{} is gone from the disk. Save to keep this effect.", file.display()));
            self.document.part_from_file();
        } else if self.document.is_unsaved() {
            self.dialogs.push(Dialog::ChangedOnDisk);
        } else {
            self.reload();
        }
    }

    pub(in crate::editor) fn reload(&mut self) {
        let (Origin::File(file) | Origin::Imported(file)) = &self.document.origin else { return };
        match self.read_file(file) {
            Ok(opened) => {
                self.document.commit(self.selection.layer);
                self.document.match_file(opened.effect);
                self.notices.clear();
                self.notices.tell(format_args!("Reloaded {}", self.document.origin.title()));
            }
            Err(error) => self.notices.fail(format_args!("Not reloaded: {error}")),
        }
    }
}
