//! Comments stay at the field or layer where they were typed.

use proptest::prelude::*;
use streakline::preset::{Kind, Layer, Particles, Preset, Shape};

use crate::support::seeded;

const TYPED: &str = r#"// My fire.
(
    layers: [
        // Base glow: keep under 40 px for the phone build.
        (name: "glow", seed: 1, kind: Particles(
            rate: 30, // do not raise: budget
            size: 38, // matches the torch sprite
            speed: 50,
            // gravity: (0, 200),
        )),
        // (name: "old smoke", kind: Particles(rate: 5)),
    ],
)
"#;

const SAVED: &str = r#"// My fire.
(
    version: 1,
    seed: 0,
    layers: [
        // Base glow: keep under 40 px for the phone build.
        (
            name: "glow",
            seed: 1,
            kind: Particles(
                rate: 30.0, // do not raise: budget
                speed: 50.0,
                size: 38.0, // matches the torch sprite
                // gravity: (0, 200),
            ),
        ),
        // (name: "old smoke", kind: Particles(rate: 5)),
    ],
)
"#;

fn save(text: &str) -> String {
    Preset::from_ron(text).unwrap().to_ron()
}

/// The text without indentation, with `|` for each line break.
fn flatten(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join("|")
}

fn get_particles(preset: &mut Preset) -> &mut Particles {
    let Kind::Particles(particles) = &mut preset.layers[0].kind else { panic!("the first layer is not particles") };
    particles
}

#[test]
fn a_save_keeps_each_comment_at_its_field_or_layer() {
    assert_eq!(save(TYPED), SAVED);
    assert_eq!(save(&format!("\u{feff}{}", TYPED.replace('\n', "\r\n"))), SAVED);
    assert_eq!(save(SAVED), SAVED);
}

#[test]
fn comments_stay_in_every_position_and_spelling() {
    for (settings, expected) in [
        ("life: 1, // the default\n", "|life: 1.0, // the default|"),
        ("RATE: 2, /* 速度 */ speed: 3", "|/* 速度 */|speed: 3.0,|"),
        ("rate: 2 // no comma\n", "|rate: 2.0, // no comma|"),
        ("rate: /* before the value */ 2", "|rate: 2.0, /* before the value */|"),
        ("// header\n rate: 2", "|kind: Particles( // header|"),
        ("gravity: (0, // x\n 9)", "|gravity: (0.0, 9.0), // x|"),
        ("floor: Some(y: 5, // ground\n)", "|y: 5.0, // ground|"),
        ("life_curve: Some([(0, 1),\n (1, 3), // peak\n])", "|(1.0, 3.0), // peak|"),
        ("color: [(0, \"#fff\"),\n (1, \"#f00\"), // hot\n]", "|(1.0, \"#ff0000\"), // hot|"),
        ("size: (from: 1,\n to: 2,\n), // grows\n", "|to: 2.0,|), // grows|"),
        ("texture: r#\"a\"//b.png\"#, // raw\n", "// raw|"),
        ("bursts: [\n// (count: 3),\n]", "|// (count: 3),|bursts: [],|"),
    ] {
        let saved = save(&format!("#![enable(implicit_some)]\nPreset(layers: [(kind: Particles({settings}))])"));
        assert!(flatten(&saved).contains(expected), "{settings}\n{saved}");
        assert_eq!(save(&saved), saved);
    }
    assert!(
        save("() // end\n// footer")
            .ends_with("// end\n    version: 1,\n    seed: 0,\n    layers: [],\n)\n// footer\n")
    );
}

#[test]
fn comments_follow_layers_and_list_entries_through_edits() {
    let mut preset = Preset::from_ron(
        "(layers: [
            (name: \"a\", kind: Streak()), // first
            (name: \"b\", kind: Particles(shape: Ring(radius: 9, /* wide */), bursts: [
                (count: 1), // opening
                (count: 2), // finale
            ])), // second
        ])",
    )
    .unwrap();
    preset.layers.swap(0, 1);
    preset.layers[1].name = "renamed".into();
    get_particles(&mut preset).bursts.remove(0);
    get_particles(&mut preset).shape = Shape::Point;
    let saved = flatten(&preset.to_ron());
    for expected in
        ["( // first|name: \"renamed\"", "( // finale|count: 2,", "shape: Point, /* wide */", "), // second|("]
    {
        assert!(saved.contains(expected), "{expected}\n{saved}");
    }
    assert!(!saved.contains("opening"));
    let copied = Layer::list_from_ron(&preset.layers[1].to_ron()).unwrap();
    assert_eq!(copied, [preset.layers[1].clone()]);
}

#[test]
fn every_line_ending_ends_a_comment() {
    let text = "// Title\n(\nseed: 3, // Lucky\nduration: 2,\n)\n";
    assert!(save(text).contains("seed: 3, // Lucky\n"));
    assert!(["\r\n", "\r"].iter().all(|ending| save(&text.replace('\n', ending)) == save(text)));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_comment_is_lost_or_changes_a_value(insertions in prop::collection::vec((0..59usize, 0..4usize), 1..8)) {
        let clean = "( seed : 3 , duration : Some ( 2 ) , layers : [ ( kind : Path ( strokes : [ ( points : [ ( 1 , 2 ) , ] ) ] ) ) , \
            ( kind : Particles ( size : ( from : 2 , to : 3 ) ) ) ] )";
        let mut tokens: Vec<_> = clean.split(' ').map(String::from).collect();
        for (number, &(index, style)) in insertions.iter().enumerate() {
            let styles = ["// <>\n", "\n// <>\n", "/* <> */", "/* <>\n  /* nested */ */"];
            tokens[index] += &format!(" {}", styles[style].replace("<>", &format!("<{number}>")));
        }
        let saved = save(&tokens.join(" "));
        prop_assert!((0..insertions.len()).all(|number| saved.matches(&format!("<{number}>")).count() == 1), "{}", saved);
        prop_assert_eq!(&save(&saved), &saved);
        let mut stripped = saved.replace("/* nested */ */", "*/");
        while let Some((before, rest)) = stripped.split_once("/*") {
            stripped = format!("{before}{}", rest.split_once("*/").unwrap().1);
        }
        let code: String = stripped.lines().map(|line| line.split("//").next().unwrap()).collect();
        prop_assert_eq!(Preset::from_ron(&code).unwrap(), Preset::from_ron(clean).unwrap());
    }
}
