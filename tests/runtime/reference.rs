//! The tables of docs/presets.md are made from the parameters' own statements. `UPDATE_DOCS=1` rewrites them.

use std::fmt::Write;

use streakline::preset::{Choice, Curve, Param, Preset, Settings, Spec, Value, value_to_ron};
use streakline::{Builtin, Effect};

const MARKER: &str = "<!-- The rest of this page is checked against the code. -->\n";

#[derive(Default)]
struct Tables(Vec<(&'static str, String)>);

impl Tables {
    fn settings(&mut self, settings: &mut dyn Settings) -> String {
        let name = settings.type_name();
        if self.0.iter().all(|table| table.0 != name) {
            let place = self.0.len();
            self.0.push((
                name,
                "| Field | Type | Default | Unit | Limits | Meaning |\n|---|---|---|---|---|---|\n".into(),
            ));
            for (index, field) in settings.fields().iter().enumerate() {
                let default = value_to_ron(settings.get(index)).split_whitespace().collect::<Vec<_>>().join(" ");
                let (kind, is_numeric) = self.kind(settings.get(index));
                let limits = if is_numeric && name != "Track" {
                    limits(&field.spec)
                } else {
                    field.spec.limit.map(|limit| limit.to_string()).unwrap_or_default()
                };
                writeln!(
                    self.0[place].1,
                    "| `{}` | {kind} | `{default}` | {} | {limits} |{} |",
                    field.name, field.spec.unit, field.help
                )
                .unwrap();
            }
        }
        format!("[{name}](#{})", name.to_lowercase())
    }

    fn choice(&mut self, choice: &mut dyn Choice) -> String {
        let variants = choice.variants().iter().enumerate().map(|(index, (name, help))| {
            choice.select(index);
            let settings =
                choice.settings().map(|settings| format!("({})", self.settings(settings))).unwrap_or_default();
            format!("`{name}`{settings}:{help}")
        });
        variants.collect::<Vec<_>>().join("<br>")
    }

    /// The type's name, and whether it holds numbers that the limits apply to.
    fn kind(&mut self, value: Value) -> (String, bool) {
        let plain = |name: &str, is_numeric| (name.to_owned(), is_numeric);
        match value {
            Value::Flag(_) => plain("flag", false),
            Value::Count(_) => plain("whole number", true),
            Value::Number(_) | Value::Precise(_) => plain("number", true),
            Value::Text(_) => plain("text", false),
            Value::Point(_) => plain("point", true),
            Value::Range(_) => plain("range", true),
            Value::Curve(_) => plain("curve", false),
            Value::Color(_) => plain("colour", false),
            Value::Gradient(_) => plain("gradient", false),
            Value::Texture(_) => plain("texture", false),
            Value::Track(track) => (self.settings(track), true),
            Value::Group(group) => (self.settings(group), false),
            Value::Choice(choice) => (self.choice(choice), false),
            Value::Optional(optional) => {
                optional.switch(true);
                self.kind(optional.inner().unwrap())
            }
            Value::List(list) => (format!("list of {}", self.kind(list.add()).0), false),
        }
    }
}

fn limits(spec: &Spec) -> String {
    match (spec.min, spec.limit.map_or(spec.max, |limit| limit.max as f64)) {
        (-1e6, 1e6) => String::new(),
        (min, max) if max == 1e6 || max >= f64::from(u32::MAX) => format!("{min} or more"),
        (min, max) => format!("{min} to {max}"),
    }
}

#[test]
fn the_preset_reference_matches_the_code() {
    let mut tables = Tables::default();
    tables.kind(Preset::default().value());
    let quoted = |names: Vec<&str>| names.iter().map(|name| format!("`\"{name}\"`")).collect::<Vec<_>>().join(", ");
    let mut expected =
        format!("\n## Built-in textures\n\n{}\n", quoted(Builtin::ALL.iter().map(|builtin| builtin.name()).collect()));
    write!(expected, "\n## Named curves\n\n{}\n", quoted(Curve::shapes().map(|shape| shape.0).collect())).unwrap();
    tables.0.iter().for_each(|(name, table)| write!(expected, "\n## {name}\n\n{table}").unwrap());

    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/presets.md");
    let page = std::fs::read_to_string(file).unwrap();
    let (prose, tables) = page.split_once(MARKER).unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(file, [prose, MARKER, &expected].concat()).unwrap();
    }
    assert!(tables == expected, "docs/presets.md is out of date: run this test with UPDATE_DOCS=1");
}

/// These files are never edited: every release must open them whole.
#[test]
fn version_1_presets_open_whole() {
    for kind in ["streak", "path", "clip", "particles"] {
        let text =
            std::fs::read_to_string(format!("{}/tests/runtime/version-1/{kind}.ron", env!("CARGO_MANIFEST_DIR")))
                .unwrap();
        let effect = Effect::from_ron(&text).unwrap();
        assert!(effect.preset().layers.iter().any(|layer| layer.kind.name() == kind));
        assert!(!crate::support::frame_at(&effect, 0.6).batches().is_empty(), "{kind}");
        assert_eq!(effect.preset().to_ron(), text);
    }
}
