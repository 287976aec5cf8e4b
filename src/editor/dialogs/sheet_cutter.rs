//! Makes a clip from a plain sheet, cut on a grid.

use std::path::Path;

use eframe::egui::{self, DragValue, Ui};

use super::answer;
use crate::base::texture::Texture;
use crate::editor::Editor;
use crate::editor::theme::HANDLE;
use crate::editor::widgets::paint_checker;
use crate::effect::{Kind, Layer};
use crate::formats::{self, ImportOptions, SheetGrid};

pub struct SheetCutter {
    texture: Texture,
    /// `None` until it has been guessed from the image.
    grid: Option<SheetGrid>,
    frame_rate: f64,
    /// How many images the numbered sequence that it is part of has.
    sequence: usize,
}

impl SheetCutter {
    pub fn new(texture: Texture) -> Self {
        let sequence = if let Texture::File(file) = &texture {
            formats::DirectoryCache::default().find_sequence(file).len()
        } else {
            1
        };
        Self { texture, grid: None, frame_rate: 12.0, sequence }
    }

    /// Gives itself back until it is answered.
    pub fn show(mut self, editor: &mut Editor, ui: &mut Ui) -> Option<Self> {
        let bitmap = editor.pictures.textures.get(&self.texture).map_err(|error| editor.notices.fail(error)).ok()?;
        let grid = self.grid.get_or_insert_with(|| SheetGrid::guess(&bitmap));
        ui.set_width(540.0);
        ui.heading("Cut the sheet into frames");
        let size = egui::vec2(bitmap.size[0] as f32, bitmap.size[1] as f32);
        let (rect, _) =
            ui.allocate_exact_size(size * (egui::vec2(540.0, 280.0) / size).min_elem(), egui::Sense::hover());
        paint_checker(ui.painter(), rect, 8.0);
        editor.pictures.paint(ui, &self.texture, None, rect, egui::Color32::WHITE);
        let cell = grid.cell(bitmap.size).map(|side| side as f32 * rect.width() / size.x);
        for column in 1..=grid.columns.min(256) {
            ui.painter().vline(rect.left() + cell[0] * column as f32, rect.y_range(), (1.0, HANDLE));
        }
        for row in 1..=grid.rows.min(256) {
            ui.painter().hline(rect.x_range(), rect.top() + cell[1] * row as f32, (1.0, HANDLE));
        }
        ui.horizontal(|ui| {
            for (name, count, most) in
                [("Columns", &mut grid.columns, bitmap.size[0]), ("Rows", &mut grid.rows, bitmap.size[1])]
            {
                let label = ui.label(name);
                ui.add(DragValue::new(count).range(1..=most.min(256)).speed(0.05)).labelled_by(label.id);
            }
            let label = ui.label("Frame rate");
            ui.add(DragValue::new(&mut self.frame_rate).range(0.1..=240.0).speed(0.1).suffix(" fps"))
                .labelled_by(label.id);
            let [width, height] = grid.cell(bitmap.size);
            ui.weak(format!("cells of {width} × {height} px"));
        });
        let whole_sequence = format!("Add all {} numbered images as frames", self.sequence);
        let mut choices = vec!["Add clip", "Cancel"];
        if self.sequence > 1 {
            choices.insert(1, &whole_sequence);
        }
        match answer(ui, &choices) {
            Some("Add clip") => {
                let name =
                    Path::new(&self.texture.to_string()).file_stem().unwrap_or_default().to_string_lossy().into_owned();
                let clip = crate::clip::Clip { frame_rate: self.frame_rate, ..grid.cut(&self.texture, &bitmap) };
                editor.canvas.needs_fit |= editor.document.preset.layers.is_empty();
                editor.add_layers(vec![Layer::new(name, Kind::Clip(clip))]);
                None
            }
            Some("Cancel") => None,
            Some(_) => {
                self.add_sequence(editor);
                None
            }
            None => Some(self),
        }
    }

    fn add_sequence(&self, editor: &mut Editor) {
        let Texture::File(file) = &self.texture else { return };
        editor.add_file_with(file, ImportOptions { frame_rate: Some(self.frame_rate), ..ImportOptions::default() });
    }
}
