//! A control for any parameter, chosen by its type, with its name, help and reset.

use eframe::egui::collapsing_header::CollapsingState;
use eframe::egui::{self, Align, Id, Layout, RichText, Ui};
use lucide_icons::Icon;

use super::color::{color_button, gradient_editor};
use super::curve::{curve_button, curve_editor};
use super::numbers::{self, ICON_WIDTH, number};
use super::texture::texture_picker;
use super::{Pictures, icon_button, icon_toggle, words};
use crate::base::color::Color;
use crate::base::curve::Curve;
use crate::base::params::{Choice, Field, List, Optional, Settings, Spec, Value};
use crate::base::track::Track;
use crate::editor::theme::{Theme, icon};

const LABEL_WIDTH: f32 = 84.0;
const INDENT: f32 = 10.0;

/// What the controls need to know beyond the values themselves.
pub struct Form<'a> {
    pub pictures: &'a mut Pictures,
    /// The kind and name of each layer that a parameter may refer to.
    pub layers: Vec<(&'static str, String)>,
    /// Fields that are shown elsewhere or do not apply, as `Type.field`.
    pub skipped: Vec<&'static str>,
}

/// A heading that folds its contents away. `marked` says that something inside is not at its default.
pub fn section(ui: &mut Ui, id: Id, title: &str, open: bool, marked: bool, body: impl FnOnce(&mut Ui)) {
    let mut state = CollapsingState::load_with_default_open(ui.ctx(), id, open);
    let theme = Theme::of(ui);
    ui.add_space(3.0);
    let chevron = icon(if state.is_open() { Icon::ChevronDown } else { Icon::ChevronRight }).color(theme.weak_text);
    let mark = RichText::new(if marked && !state.is_open() { "•" } else { "" }).color(theme.accent);
    let heading = egui::Button::new((chevron, title))
        .right_text(mark)
        .fill(theme.sunken)
        .min_size(egui::vec2(ui.available_width(), 24.0));
    let heading = ui.add(heading).accessible_name(format!("{title} section"));
    ui.ctx().accesskit_node_builder(heading.id, |node| node.set_expanded(state.is_open()));
    if heading.clicked() {
        state.toggle(ui);
    }
    if state.is_open() {
        body(ui);
    }
    state.store(ui.ctx());
}

/// A name and its controls on one line. Says whether reset was asked for.
pub fn row(ui: &mut Ui, name: &str, help: &str, can_reset: bool, controls: impl FnOnce(&mut Ui)) -> bool {
    let depth = ui.data(|data| data.get_temp(Id::unique("form depth"))).unwrap_or(0.0);
    let label_width = LABEL_WIDTH + (ui.available_width() - 290.0).clamp(0.0, 100.0) * 0.3;
    let line = ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(egui::vec2(label_width, 22.0), egui::Sense::hover());
        let mut cell = ui.new_child(
            egui::UiBuilder::new()
                .max_rect(rect.with_min_x(rect.left() + 4.0 + depth))
                .layout(Layout::left_to_right(Align::Center)),
        );
        let text = RichText::new(name).color(if can_reset { Theme::of(ui).text } else { Theme::of(ui).weak_text });
        let label = cell
            .add(egui::Label::new(text).truncate().show_tooltip_when_elided(false))
            .on_hover_text(format!("{name}: {}", help.trim().replace('`', "")));
        let size = egui::vec2(ui.available_width() - ICON_WIDTH, 22.0);
        ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
            ui.set_width(size.x);
            ui.label_inputs_by(label.id, controls);
        });
        can_reset && icon_button(ui, Icon::RotateCcw, &format!("Reset {name}")).clicked()
    });
    line.inner
}

fn indented(ui: &mut Ui, body: impl FnOnce(&mut Ui)) {
    let shift = |ui: &Ui, by: f32| ui.data_mut(|data| *data.get_temp_mut_or(Id::unique("form depth"), 0.0) += by);
    shift(ui, INDENT);
    body(ui);
    shift(ui, -INDENT);
}

/// One parameter that is being shown.
#[derive(Clone, Copy)]
struct Item<'a> {
    id: Id,
    name: &'a str,
    /// With the names of the parameters that it is part of, to tell it from others for screen readers.
    full_name: &'a str,
    spec: &'a Spec,
}

impl Form<'_> {
    fn shows(&self, settings: &dyn Settings, field: &Field) -> bool {
        !self.skipped.iter().any(|skipped| skipped.split_once('.') == Some((settings.type_name(), field.name)))
    }

    /// Each section of `settings` under its heading. `folded` lists those that start so.
    pub fn sections(&mut self, ui: &mut Ui, id: Id, owner: &str, settings: &mut dyn Settings, folded: &[&str]) {
        let fields: Vec<_> =
            settings.fields().iter().enumerate().filter(|(_, field)| self.shows(settings, field)).collect();
        for fields in fields.chunk_by(|a, b| a.1.section == b.1.section) {
            let title = fields[0].1.section;
            let marked = fields.iter().any(|(index, field)| !settings.is_default(*index) && field.name != "seed");
            section(ui, Id::unique((settings.type_name(), title)), title, !folded.contains(&title), marked, |ui| {
                fields.iter().for_each(|(index, _)| self.field(ui, id, owner, settings, *index, None));
            });
        }
    }

    /// All the fields of `settings`, with no headings.
    pub fn fields(&mut self, ui: &mut Ui, id: Id, owner: &str, settings: &mut dyn Settings) {
        for (index, field) in settings.fields().iter().enumerate() {
            if self.shows(settings, field) {
                self.field(ui, id, owner, settings, index, None);
            }
        }
    }

    /// The field called `name`, even if it is skipped elsewhere.
    pub fn named_field(&mut self, ui: &mut Ui, id: Id, settings: &mut dyn Settings, name: &str) {
        if let Some(index) = settings.fields().iter().position(|field| field.name == name) {
            self.field(ui, id, "", settings, index, None);
        }
    }

    fn field(
        &mut self,
        ui: &mut Ui,
        id: Id,
        owner: &str,
        settings: &mut dyn Settings,
        index: usize,
        spec: Option<&Spec>,
    ) {
        let field = &settings.fields()[index];
        let name = words(field.name).replace("Color", "Colour");
        let full_name = if owner.is_empty() { name.clone() } else { format!("{owner} {}", name.to_lowercase()) };
        let item =
            Item { id: id.with(field.name), name: &name, full_name: &full_name, spec: spec.unwrap_or(&field.spec) };
        let can_reset = !settings.is_default(index) && item.spec.names_layer.is_none() && field.name != "seed";
        ui.push_id(field.name, |ui| {
            let reset = row(ui, &name, field.help, can_reset, |ui| self.controls(ui, item, settings.get(index)));
            indented(ui, |ui| self.details(ui, item, settings.get(index)));
            if reset {
                settings.reset(index);
            }
        });
    }

    /// What goes on the parameter's own line.
    fn controls(&mut self, ui: &mut Ui, item: Item, value: Value) {
        let Item { id, full_name: name, spec, .. } = item;
        let width = ui.available_width();
        match value {
            Value::Flag(flag) => _ = ui.checkbox(flag, "").accessible_name(name),
            Value::Count(count) => _ = number(ui, count, spec, width, name, ""),
            Value::Number(value) => _ = number(ui, value, spec, width, name, ""),
            Value::Precise(value) => _ = number(ui, value, spec, width, name, ""),
            Value::Text(text) if let Some(kind) = spec.names_layer => {
                let list = egui::ComboBox::from_id_salt(id)
                    .selected_text(text.as_str())
                    .width(width)
                    .truncate()
                    .show_ui(ui, |ui| {
                        self.layers
                            .iter()
                            .filter(|layer| layer.0 == kind)
                            .for_each(|(_, layer)| _ = ui.selectable_value(text, layer.clone(), layer));
                    });
                list.response.accessible_name(name);
            }
            Value::Text(text) => {
                _ = ui.add(egui::TextEdit::singleline(text).desired_width(width - 8.0)).accessible_name(name)
            }
            Value::Point(point) => numbers::point(ui, point, spec, name),
            Value::Range(range) => numbers::range(ui, id, range, spec, name, 0.0),
            Value::Track(track) => {
                numbers::range(ui, id, &mut track.from, spec, name, ICON_WIDTH);
                if icon_toggle(ui, Icon::ChartSpline, &format!("{name}: change over life"), !track.is_steady())
                    .clicked()
                {
                    *track = if track.is_steady() { Track::between(track.from, track.from) } else { track.from.into() };
                }
            }
            Value::Curve(curve) => {
                let is_open = is_unfolded(ui, id);
                if curve_button(ui, curve, width, is_open, &format!("Edit {name}")).clicked() {
                    set_unfolded(ui, id, !is_open);
                }
            }
            Value::Color(color) => color_button(ui, color, width, name),
            Value::Gradient(gradient) => gradient_editor(ui, id, gradient, name),
            Value::Texture(texture) => texture_picker(ui, id, texture, self.pictures),
            Value::Choice(choice) => self.choice(ui, item, choice),
            Value::Group(_) => {}
            Value::Optional(optional) => self.optional(ui, item, optional),
            Value::List(list) => {
                let has_room = spec.limit.is_none_or(|limit| (list.count() as u64) < limit.max);
                if ui
                    .add_enabled(has_room, egui::Button::new((icon(Icon::Plus), "Add")))
                    .accessible_name(format!("Add to {name}"))
                    .clicked()
                {
                    list.add();
                }
            }
        }
    }

    /// What goes on further lines.
    fn details(&mut self, ui: &mut Ui, item: Item, value: Value) {
        let Item { id, full_name: name, spec, .. } = item;
        match value {
            Value::Track(track) if !track.is_steady() => {
                // Its fields are from, to, relative and curve. The first is on the line above.
                for index in [1, 2, 3].into_iter().filter(|&index| index != 2 || track.to.is_some()).collect::<Vec<_>>()
                {
                    let had_curve = track.curve.is_some();
                    self.field(ui, id, &format!("{name} over life:"), track, index, (index == 1).then_some(spec));
                    if let Some(curve) = track.curve.as_mut().filter(|_| !had_curve) {
                        *curve = Curve::named("ease_out").unwrap_or_default();
                    }
                }
            }
            Value::Curve(curve) if is_unfolded(ui, id) => curve_editor(ui, id, curve, spec.min as f32, name),
            Value::Choice(choice) => {
                choice.settings().into_iter().for_each(|settings| self.fields(ui, id, name, settings))
            }
            Value::Group(settings) => self.fields(ui, id, name, settings),
            Value::Optional(optional) => optional.inner().into_iter().for_each(|inner| self.details(ui, item, inner)),
            Value::List(list) => self.entries(ui, item, list),
            _ => {}
        }
    }

    fn choice(&mut self, ui: &mut Ui, item: Item, choice: &mut dyn Choice) {
        let list = egui::ComboBox::from_id_salt(item.id)
            .selected_text(words(choice.variant_name()))
            .width(ui.available_width())
            .truncate()
            .show_ui(ui, |ui| {
                for (index, (variant, help)) in choice.variants().iter().enumerate() {
                    let is_selected = index == choice.selected();
                    let response = ui.add_enabled(
                        *variant != "Path" || self.first_layer("Path").is_some(),
                        egui::Button::selectable(is_selected, words(variant)),
                    );
                    if response.on_hover_text(help.trim()).on_disabled_hover_text("Add a path layer first").clicked()
                        && !is_selected
                    {
                        choice.select(index);
                        self.name_layers(Value::Choice(choice), item.spec);
                    }
                }
            });
        list.response.accessible_name(item.full_name);
    }

    fn optional(&mut self, ui: &mut Ui, item: Item, optional: &mut dyn Optional) {
        let mut is_on = optional.inner().is_some();
        // What is always saved is filled in when it is left out, so it cannot be switched off.
        if !item.spec.always_saved
            && ui.checkbox(&mut is_on, "").accessible_name(format!("Use {}", item.full_name)).changed()
        {
            optional.switch(is_on);
            set_unfolded(ui, item.id, is_on);
            let suggested = item.spec.suggested.clamp(item.spec.min, item.spec.max);
            match optional.inner() {
                Some(Value::Count(count)) => *count = suggested as u32,
                Some(Value::Number(value)) => *value = suggested as f32,
                Some(Value::Precise(value)) => *value = suggested,
                Some(Value::Track(track)) => *track = (suggested as f32).into(),
                Some(Value::Curve(curve)) => *curve = Curve::constant(),
                Some(Value::Color(color)) => *color = Color::from_bytes([143, 163, 199, 71]),
                Some(value) => self.name_layers(value, item.spec),
                None => {}
            }
        }
        optional.inner().into_iter().for_each(|inner| self.controls(ui, item, inner));
    }

    fn entries(&mut self, ui: &mut Ui, item: Item, list: &mut dyn List) {
        let mut removed = None;
        for index in 0..list.count() {
            let name = format!("{} {}", item.name.trim_end_matches('s'), index + 1);
            let entry = Item { id: item.id.with(index), name: &name, full_name: &name, ..item };
            ui.push_id(index, |ui| {
                row(ui, &name, "", false, |ui| {
                    removed =
                        removed.or(icon_button(ui, Icon::Trash2, &format!("Remove {name}")).clicked().then_some(index));
                    self.controls(ui, entry, list.entry(index));
                });
                indented(ui, |ui| self.details(ui, entry, list.entry(index)));
            });
        }
        removed.into_iter().for_each(|index| list.delete(index));
    }

    fn first_layer(&self, kind: &str) -> Option<&String> {
        self.layers.iter().find(|layer| layer.0 == kind).map(|layer| &layer.1)
    }

    /// Points each reference in a value that has just been made at the first layer that suits it.
    fn name_layers(&self, value: Value, spec: &Spec) {
        value.for_each_leaf(spec, &mut |leaf, spec| {
            if let (Value::Text(name), Some(layer)) = (leaf, spec.names_layer.and_then(|kind| self.first_layer(kind))) {
                name.clone_from(layer);
            }
        });
    }
}

fn is_unfolded(ui: &Ui, id: Id) -> bool {
    ui.data(|data| data.get_temp(id.with("unfolded")).unwrap_or(false))
}

fn set_unfolded(ui: &Ui, id: Id, unfolded: bool) {
    ui.data_mut(|data| data.insert_temp(id.with("unfolded"), unfolded));
}
