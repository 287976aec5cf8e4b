//! Carries out commands.

use std::hash::BuildHasher;

use eframe::egui;

use super::Editor;
use super::canvas::Tool;
use super::commands::Command;
use super::dialogs::Dialog;
use super::document::Origin;
use super::edits::{frames, layers, strokes};
use super::files::{Intent, Purpose};
use crate::base::texture::Texture;
use crate::effect::{Kind, Layer, Preset};

impl Editor {
    /// Carries out the waiting commands that pass `is_due`.
    pub(super) fn run_commands(&mut self, ctx: &egui::Context, is_due: impl Fn(Command) -> bool) {
        for command in self.commands.extract_if(.., |command| is_due(*command)).collect::<Vec<_>>() {
            if self.is_enabled(command) {
                self.run(ctx, command);
                self.settle();
                ctx.request_repaint();
            }
        }
    }

    pub(super) fn is_enabled(&self, command: Command) -> bool {
        use Command::*;
        let (kind, history) = (self.selection.kind(&self.document.preset), self.document.history());
        match command {
            Undo => history.undo_steps() > 0 || self.document.has_uncommitted_changes(),
            PreviousFile | NextFile => self.document.origin.path().is_some(),
            Redo => history.redo_steps() > 0,
            Cut | Copy | Delete | Duplicate | Rename | Hide | Solo | Raise | Lower | DeleteLayer => kind.is_some(),
            SelectAll | NewStroke => matches!(kind, Some(Kind::Path(_))),
            ToggleCorner => !self.selection.points.is_empty(),
            SheetView => matches!(kind, Some(Kind::Clip(_))),
            _ => true,
        }
    }

    /// For a command that switches something: whether it is on.
    pub(super) fn is_on(&self, command: Command) -> Option<bool> {
        let layer = self.selection.layer.and_then(|index| self.document.preset.layers.get(index));
        match command {
            _ if let Some(tool) = Tool::of(command) => Some(self.canvas.tool == tool),
            Command::Hide => Some(layer.is_some_and(|layer| layer.hidden)),
            Command::Solo => Some(layer.is_some_and(|layer| self.preview.solo.as_ref() == Some(&layer.name))),
            Command::Repeat => Some(self.preview.repeats),
            Command::SheetView => Some(self.canvas.shows_sheet),
            _ => self.preferences.clone().switch(command).copied(),
        }
    }

    fn run(&mut self, ctx: &egui::Context, command: Command) {
        use Command::*;
        let selected = self.selection.layer;
        match command {
            New => self.when_work_is_safe(Intent::New),
            Open => self.when_work_is_safe(Intent::Browse),
            AddFile => self.choose_file(Purpose::AddLayers),
            PreviousFile | NextFile => self.open_neighbour(command == NextFile),
            ImportOptions => self.show_import_options(),
            Export => self.show_export(),
            Save => self.save_then(None),
            SaveAs => self.choose_file(Purpose::SaveAs(None)),
            Quit => self.when_work_is_safe(Intent::Quit),
            Undo | Redo => match self.document.step(command == Redo, selected) {
                Ok(layer) => self.selection.select(layer.or(selected)),
                Err(error) => self.notices.fail(error),
            },
            Paste => ctx.send_viewport_cmd(egui::ViewportCommand::RequestPaste),
            Delete => self.delete_selection(),
            SelectAll => {
                let strokes = self
                    .selection
                    .path_in(&mut self.document.preset)
                    .into_iter()
                    .flat_map(|path| path.strokes.iter().enumerate());
                self.selection.points = strokes
                    .flat_map(|(index, stroke)| (0..stroke.points.len()).map(move |point| (index, point)))
                    .collect();
            }
            ToggleCorner => self
                .selection
                .path_in(&mut self.document.preset)
                .into_iter()
                .for_each(|path| strokes::toggle_corners(path, &self.selection.points)),
            NewStroke => self.begin_new_stroke(),
            NewSeed => self.document.preset.seed = std::hash::RandomState::new().hash_one(()) as u32 % 1_000_000,
            AddParticles => self.add_starter(layers::starter_particles()),
            AddStreak => self.add_starter(layers::starter_streak()),
            AddPath => {
                self.add_layers(vec![layers::starter_path()]);
                self.set_tool(Tool::Pen);
            }
            AddClip => self.choose_file(Purpose::AddClip),
            Cut | Copy | Duplicate | Rename | Hide | Solo | Raise | Lower | DeleteLayer => {
                selected.into_iter().for_each(|index| self.run_on_layer(ctx, command, index))
            }
            SelectTool | PenTool | FreehandTool | CheckpointTool | TraceTool | LeadTool => {
                Tool::of(command).into_iter().for_each(|tool| self.set_tool(tool))
            }
            Fit => self.canvas.needs_fit = true,
            ActualSize => self.canvas.camera.zoom = 1.0,
            Grid | Snap | Checker | Wireframe | ExportFrame | OnionSkin | LightTheme => {
                self.preferences.switch(command).into_iter().for_each(|on| *on ^= true)
            }
            SheetView => (self.canvas.shows_sheet, self.canvas.needs_fit) = (!self.canvas.shows_sheet, true),
            Reference => self.choose_file(Purpose::Reference),
            Shortcuts => self.dialogs.push(Dialog::Shortcuts),
            PlayPause => self.preview.toggle(),
            Rewind => self.preview.seek(self.preview.loop_range.map_or(0.0, |range| range.0)),
            StepBack | StepForward => self.step_frame(command == StepForward),
            Repeat => self.preview.repeats ^= true,
        }
    }

    fn run_on_layer(&mut self, ctx: &egui::Context, command: Command, index: usize) {
        let preset = &mut self.document.preset;
        let name = preset.layers[index].name.clone();
        if matches!(command, Command::Cut | Command::Copy) {
            ctx.copy_text(preset.layers[index].to_ron());
            self.pictures.copied = Preset::of([preset.layers[index].clone()]).textures();
            self.notices.tell(format_args!("Copied {name:?} as RON text"));
        }
        match command {
            Command::Cut | Command::DeleteLayer => layers::remove(preset, index),
            Command::Duplicate => {
                // With the same seed, the copy's particles would hide exactly behind the original's.
                let copy = Layer { seed: None, ..preset.layers[index].clone() };
                self.add_layers(vec![copy]);
            }
            Command::Rename => self.panels.renaming = Some(index),
            Command::Hide => preset.layers[index].hidden ^= true,
            Command::Solo => self.preview.solo = Some(name).filter(|name| self.preview.solo.as_ref() != Some(name)),
            Command::Raise | Command::Lower => {
                let to = if command == Command::Raise {
                    (index + 1).min(preset.layers.len() - 1)
                } else {
                    index.saturating_sub(1)
                };
                layers::reorder(&mut preset.layers, index, to);
                self.selection.layer = Some(to);
            }
            _ => {}
        }
    }

    /// The selected points or frames, or else the layer.
    fn delete_selection(&mut self) {
        let (selection, preset) = (&mut self.selection, &mut self.document.preset);
        let is_authoring = matches!(self.canvas.tool, Tool::Pen | Tool::Freehand | Tool::Checkpoints);
        if let Some(path) = selection.path_in(preset).filter(|_| is_authoring || !selection.points.is_empty()) {
            strokes::delete_points(path, &selection.points);
            // Selecting the point before lets the key take back one click after another.
            let before = selection.points.first().and_then(|&(stroke, point)| Some((stroke, point.checked_sub(1)?)));
            selection.points = before.filter(|_| is_authoring).into_iter().collect();
        } else if let Some((clip, pictures)) = selection.clip_in(preset).zip(selection.pictures.take()) {
            frames::delete(clip, pictures);
        } else if let Some((clip, label)) = selection.clip_in(preset).zip(selection.label.take()) {
            frames::delete_label(clip, label);
        } else if let Some(index) = selection.layer {
            layers::remove(preset, index);
        }
    }

    /// A selected clip steps through its own frames.
    fn step_frame(&mut self, forward: bool) {
        let shown = self.selection.layer.and_then(|index| Some((index, self.preview.player.clip_frame(index)?)));
        match shown.zip(self.selection.clip_in(&mut self.document.preset).map(|clip| clip.frame_count())) {
            Some(((index, number), count)) => {
                let next = if forward { number % count + 1 } else { (number + count - 2) % count + 1 };
                self.preview.hold_frame(&self.document.preset.layers[index].name, next);
            }
            None => self.preview.step(if forward { 1.0 } else { -1.0 }),
        }
    }

    fn add_starter(&mut self, mut layer: Layer) {
        let follow =
            self.selection.layer_in(&mut self.document.preset).and_then(|neighbour| layers::follow_beside(neighbour));
        if let (Kind::Particles(particles), Some(_)) = (&mut layer.kind, &follow) {
            // By distance, they suit any speed and stop where the path does.
            (particles.rate, particles.spacing) = (0.0, Some(5.0));
        }
        self.add_layers(vec![Layer { follow, ..layer }]);
        self.set_tool(Tool::Select);
        self.preview.playing = true;
    }

    /// Puts `added` in front of the selected layer, and selects the first.
    pub(super) fn add_layers(&mut self, added: Vec<Layer>) {
        let preset = &mut self.document.preset;
        let index = self.selection.layer.map_or(preset.layers.len(), |selected| selected + 1);
        layers::insert(preset, index, added);
        self.selection.select(Some(index));
        self.preview.solo = None;
    }

    pub(super) fn paste(&mut self, text: &str) {
        let read = Layer::list_from_ron(text)
            .or_else(|error| Preset::from_ron(text).map(|preset| preset.layers).map_err(|_| error));
        let mut pasted = match read {
            Ok(layers) => Preset::of(layers),
            Err(error) => return self.notices.refuse(format_args!("the clipboard does not hold a layer: {error}")),
        };
        // As text, an image that is not on disk yet is only a name.
        pasted.for_each_texture(|texture| {
            let is_meant = |copied: &&Texture| copied.to_string() == texture.to_string();
            *texture = self.pictures.copied.iter().find(is_meant).unwrap_or(texture).clone();
        });
        if let Origin::File(file) = &self.document.origin {
            pasted.resolve_textures_beside(file);
        }
        self.add_layers(pasted.layers);
    }
}
