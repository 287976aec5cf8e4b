//! Every parameter of the selected layer, and of the effect.

use eframe::egui::{self, Id, Ui};

use super::{clip_details, stroke_list};
use crate::base::params::Choice;
use crate::editor::Editor;
use crate::editor::commands::Command;
use crate::editor::edits::layers;
use crate::editor::files::Purpose;
use crate::editor::theme::{Theme, icon};
use crate::editor::widgets::{Form, command_button, name_field};
use crate::effect::{Kind, Layer, Preset};

/// Fields that have controls of their own.
const SHOWN_ELSEWHERE: [&str; 13] = [
    "Preset.version",
    "Preset.layers",
    "Layer.name",
    "Layer.hidden",
    "Layer.kind",
    "Path.strokes",
    "Path.tension",
    "Clip.label",
    "Clip.labels",
    "Clip.frames",
    "Stroke.points",
    "Stroke.corners",
    "Stroke.outline",
];
/// Sections that start folded: these, and the shape of particles.
const FOLDED: [&str; 5] = ["Transform", "Colour variation", "Forces", "Trail", "Over the cycle"];

pub fn show(editor: &mut Editor, ui: &mut Ui) {
    ui.add_space(5.0);
    if let Some(index) = editor.selection.layer {
        header(editor, ui, index);
    }
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        let (selection, preset) = (&mut editor.selection, &mut editor.document.preset);
        let keeps_together = &mut editor.preferences.followers_in_step;
        let mut form = Form { pictures: &mut editor.pictures, layers: Vec::new(), skipped: SHOWN_ELSEWHERE.into() };
        if let Some(index) = selection.layer {
            form.layers = references(preset, index);
            form.skipped.extend(not_applicable(preset, index, &form.layers));
            let (layer, id) = (&mut preset.layers[index], Id::unique(("layer", index)));
            match &mut layer.kind {
                Kind::Path(path) => stroke_list::show(ui, id, path, selection, &mut form, &mut editor.commands),
                Kind::Clip(clip) => clip_details::show(ui, id, clip, selection, &mut form, &mut editor.preview),
                Kind::Particles(_) | Kind::Streak(_) => {}
            }
            let folded =
                [&FOLDED[..], if matches!(layer.kind, Kind::Particles(_)) { &["Shape"] } else { &[] }].concat();
            let texture =
                if let Kind::Particles(particles) = &layer.kind { Some(particles.texture.clone()) } else { None };
            layer.kind.settings().into_iter().for_each(|settings| form.sections(ui, id, "", settings, &folded));
            if let (Kind::Particles(particles), Some(earlier)) = (&mut layer.kind, texture) {
                layers::match_sheet(particles, &earlier);
            }
            let followed = layer.follow.clone();
            form.sections(ui, id.with("own"), "", layer, &folded);
            adopt_source(layer);
            if *keeps_together {
                layers::keep_together(preset, index, followed);
            }
            if preset.layers[index].follow.is_some() {
                let help = "Layers that follow a path exactly as this one does change with it.";
                ui.checkbox(keeps_together, "Keep fellow travellers in step").on_hover_text(help);
            }
        }
        form.sections(ui, Id::unique("effect"), "Effect", preset, &[]);
        ui.add_space(8.0);
    });
    if let Some(picker) = editor.pictures.wanted_by.take() {
        editor.choose_file(Purpose::Texture(picker));
    }
}

fn header(editor: &mut Editor, ui: &mut Ui, index: usize) {
    ui.horizontal(|ui| {
        let layer = &editor.document.preset.layers[index];
        let (symbol, color) = Theme::of(ui).kind(&layer.kind);
        ui.label(icon(symbol).size(18.0).color(color)).on_hover_text(layer.kind.variant_name());
        let (field, typed) = name_field(ui, Id::unique(("name", index)), &layer.name, ui.available_width() - 84.0);
        field.accessible_name("Layer name");
        typed.inspect(|typed| layers::rename(&mut editor.document.preset, index, typed));
        [Command::Duplicate, Command::DeleteLayer].into_iter().for_each(|command| command_button(editor, ui, command));
    });
}

/// The layers that the one at `index` could follow or emit from.
fn references(preset: &Preset, index: usize) -> Vec<(&'static str, String)> {
    let own = &preset.layers[index].name;
    let leader = |&index: &usize| preset.find(&preset.layers[index].follow.as_ref()?.path);
    let suits = |layer: &&Layer| match &layer.kind {
        Kind::Path(_) => std::iter::successors(preset.find(&layer.name), leader)
            .take(preset.layers.len())
            .all(|leader| leader != index),
        Kind::Particles(particles) => particles.source.is_none() && layer.name != *own,
        Kind::Streak(_) | Kind::Clip(_) => false,
    };
    preset.layers.iter().filter(suits).map(|layer| (layer.kind.variant_name(), layer.name.clone())).collect()
}

/// Fields that would do nothing for this layer, or that it may not have.
fn not_applicable(preset: &Preset, index: usize, references: &[(&str, String)]) -> Vec<&'static str> {
    let layer = &preset.layers[index];
    let source_of =
        |layer: &Layer| if let Kind::Particles(particles) = &layer.kind { particles.source.clone() } else { None };
    let is_parent = preset.layers.iter().filter_map(source_of).any(|source| source.layer == layer.name);
    let lacks = |kind: &str| references.iter().all(|reference| reference.0 != kind);
    let rules: [(bool, &[&str]); 5] = [
        (lacks("Path"), &["Layer.follow"]),
        (lacks("Particles") || is_parent, &["Particles.source"]),
        (source_of(layer).is_some(), &["Layer.follow", "Layer.attached", "Particles.spacing"]),
        (!matches!(layer.kind, Kind::Particles(_)), &["Layer.seed"]),
        (matches!(layer.kind, Kind::Path(_) | Kind::Clip(_)), &["Layer.attached"]),
    ];
    rules.into_iter().filter(|rule| rule.0).flat_map(|rule| rule.1).copied().collect()
}

/// A layer that has just been given a source goes where its parent does.
fn adopt_source(layer: &mut Layer) {
    if let Kind::Particles(particles) = &mut layer.kind
        && particles.source.is_some()
    {
        (layer.follow, particles.spacing) = (None, None);
    }
}
