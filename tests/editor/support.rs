#[path = "../common/seeded.rs"]
mod seeded;
pub use seeded::seeded;

use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};

use eframe::egui::{self, Key, Modifiers, Pos2};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, HarnessBuilder};
use streakline::editor::{Command, Editor, Options};
use streakline::preset::{self, Kind, Preset};
use tempfile::TempDir;

/// An editor with a folder of its own, in a window tall enough to show the whole inspector.
pub struct Session {
    harness: Harness<'static, Editor>,
    pub folder: TempDir,
}

impl Deref for Session {
    type Target = Harness<'static, Editor>;

    fn deref(&self) -> &Self::Target {
        &self.harness
    }
}

impl DerefMut for Session {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.harness
    }
}

pub fn builder() -> HarnessBuilder<Editor> {
    Harness::builder().with_size([1440.0, 2200.0]).with_step_dt(1.0 / 60.0).allow_missing_glyphs()
}

pub fn preset_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("presets/{name}.ron"))
}

macro_rules! first_of_kind {
    ($($method:ident $kind:ident),*) => {$(
        /// The first layer of this kind.
        pub fn $method(&self) -> preset::$kind {
            let found = self.state().preset().layers.iter().find_map(|layer| if let Kind::$kind(settings) = &layer.kind { Some(settings.clone()) } else { None });
            found.unwrap()
        }
    )*};
}

impl Session {
    pub fn start(builder: HarnessBuilder<Editor>, folder: TempDir, file: Option<PathBuf>) -> Self {
        let options = Options { file, data_folder: Some(folder.path().join("data")), ..Options::default() };
        let mut session = Self { harness: builder.build_eframe(|creation| Editor::new(creation, options)), folder };
        session.settle();
        session
    }

    pub fn gallery(name: &str) -> Self {
        Self::start(builder(), TempDir::new().unwrap(), Some(preset_file(name)))
    }

    /// Opens `fx.ron`, which holds these layers, at actual size.
    pub fn with(layers: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let file = folder.path().join("fx.ron");
        std::fs::write(&file, format!("(layers: [{layers}])")).unwrap();
        let mut session = Self::start(builder(), folder, Some(file));
        session.send(Command::ActualSize);
        session
    }

    first_of_kind!(streak Streak, path Path, clip Clip, particles Particles);

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn preset(&self) -> Preset {
        self.state().preset().clone()
    }

    pub fn settle(&mut self) {
        self.run_steps(4);
    }

    /// Lets enough time pass that the next click is not a double click.
    pub fn rest(&mut self) {
        self.run_steps(40);
    }

    pub fn send(&mut self, command: Command) {
        self.state_mut().send(command);
        self.settle();
    }

    pub fn key(&mut self, key: Key) {
        self.keys(Modifiers::NONE, key);
    }

    pub fn keys(&mut self, modifiers: Modifiers, key: Key) {
        self.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn shows(&self, text: &str) -> bool {
        self.query_all_by_label_contains(text).next().is_some()
    }

    /// The middle of the control with this name. Its caption may have the same name.
    #[track_caller]
    pub fn place_of(&self, name: &str) -> Pos2 {
        self.get_all_by_label(name)
            .find(|node| node.accesskit_node().role() != egui::Role::Label)
            .unwrap()
            .rect()
            .center()
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.click_at(self.place_of(name));
    }

    pub fn click_at(&mut self, place: Pos2) {
        self.drag_through(&[place]);
    }

    pub fn right_click_at(&mut self, pos: Pos2) {
        self.hover_at(pos);
        for pressed in [true, false] {
            self.event(egui::Event::PointerButton {
                pos,
                button: egui::PointerButton::Secondary,
                pressed,
                modifiers: Modifiers::NONE,
            });
        }
        self.settle();
    }

    /// Presses at the first place, moves through the rest, and lets go.
    pub fn drag_through(&mut self, places: &[Pos2]) {
        self.hold_through(places);
        self.let_go(places[places.len() - 1]);
    }

    pub fn hold_through(&mut self, places: &[Pos2]) {
        self.hover_at(places[0]);
        self.drag_at(places[0]);
        places[1..].iter().for_each(|&place| self.hover_at(place));
        self.step();
    }

    pub fn let_go(&mut self, pos: Pos2) {
        self.event(egui::Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed: false,
            modifiers: Modifiers::NONE,
        });
        self.settle();
    }

    #[track_caller]
    pub fn drag_by(&mut self, name: &str, by: (f32, f32)) {
        let from = self.place_of(name);
        self.drag_through(&[0.0, 0.3, 0.6, 1.0].map(|share| from + egui::Vec2::from(by) * share));
    }

    pub fn on_canvas(&self, points: &[(f32, f32)]) -> Vec<Pos2> {
        points.iter().map(|&point| self.state().to_screen(point)).collect()
    }

    /// A click if there is one point, and otherwise a drag, in the effect's coordinates.
    pub fn touch(&mut self, points: &[(f32, f32)]) {
        self.drag_through(&self.on_canvas(points));
    }

    pub fn shift_click(&mut self, name: &str) {
        self.get_by_label(name).click_modifiers(Modifiers::SHIFT);
        self.settle();
    }

    pub fn paste(&mut self, text: &str) {
        self.event(egui::Event::Paste(text.into()));
        self.settle();
    }

    pub fn drop_file(&mut self, file: PathBuf) {
        #[derive(Debug)]
        struct Dropped(PathBuf);

        impl egui::DroppedFile for Dropped {
            fn path(&self) -> &Path {
                &self.0
            }

            fn bytes(&self) -> Result<Vec<u8>, String> {
                std::fs::read(&self.0).map_err(|error| error.to_string())
            }
        }

        self.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(file)));
        self.settle();
    }

    /// The names of the controls that are showing.
    pub fn names(&self) -> Vec<String> {
        let controls = self.query_all_by(|node| {
            node.role() != egui::Role::Label && !node.is_disabled() && node.bounding_box().is_some()
        });
        controls.filter_map(|node| node.accesskit_node().label()).filter(|name| !name.is_empty()).collect()
    }

    /// Opens every section of the inspector.
    pub fn unfold_all(&mut self) {
        self.settle();
        let is_folded = |node: &egui_kittest::kittest::AccessKitNode| {
            node.data().is_expanded() == Some(false) && node.label().is_some_and(|name| name.ends_with(" section"))
        };
        let first_folded = |session: &Self| session.query_all_by(is_folded).map(|node| node.rect().center()).next();
        while let Some(place) = first_folded(self) {
            self.click_at(place);
        }
    }

    /// For what another thread brings about.
    #[track_caller]
    pub fn wait_until(&mut self, has_happened: impl Fn(&Self) -> bool) {
        let happened = (0..3000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            self.settle();
            has_happened(self)
        });
        assert!(happened);
    }

    /// Ends the editor as a crash would, and keeps its files.
    pub fn into_folder(self) -> TempDir {
        self.folder
    }

    pub fn type_and_enter(&mut self, text: &str) {
        self.event(egui::Event::Text(text.into()));
        self.key(Key::Enter);
    }

    #[track_caller]
    pub fn set(&mut self, name: &str, text: &str) {
        self.click(name);
        self.type_and_enter(text);
    }

    /// Answers the typed-path prompt with a file in the session's folder.
    pub fn choose(&mut self, name: &str) {
        let file = self.file(name);
        self.type_and_enter(file.to_str().unwrap());
    }

    /// Checks that `edit` is one undo step, which undoes and redoes exactly.
    #[track_caller]
    pub fn one_step(&mut self, edit: impl FnOnce(&mut Self)) {
        let (before, steps) = (self.preset(), self.state().undo_steps());
        edit(self);
        let after = self.preset();
        assert!(before != after, "nothing changed");
        assert_eq!(self.state().undo_steps(), steps + 1);
        self.keys(Modifiers::COMMAND, Key::Z);
        assert_eq!(self.preset(), before);
        self.keys(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
        assert_eq!(self.preset(), after);
    }
}

pub fn write_image(file: &Path, size: [u32; 2], pixel: impl Fn(u32, u32) -> [u8; 4]) {
    streakline::formats::write_png(file, &image::RgbaImage::from_fn(size[0], size[1], |x, y| image::Rgba(pixel(x, y))))
        .unwrap();
}
