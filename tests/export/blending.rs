//! A baked sheet looks like the effect over any background, wherever its format can hold that.

use image::RgbaImage;
use streakline::raster::{self, Textures, View};
use streakline::{Color, Effect};

use crate::fixtures::{SPARKS, difference, drawn};
use crate::support::Folder;

const SKY: [u8; 4] = [0x6a, 0xa5, 0xd8, 255];
const SIDE: u32 = 256;

fn render_over(effect: &Effect, time: f64, background: [u8; 4]) -> RgbaImage {
    raster::render(
        &drawn(effect, time),
        &Textures::default(),
        &View::centred([SIDE; 2]),
        Some(Color::from_bytes(background)),
    )
    .unwrap()
}

/// Draws a frame of the TexturePacker sheet `fx.json` as OpenGL would, with the blend mode and alpha that it records.
fn draw_sheet_frame(directory: &Folder, index: usize, background: [u8; 4]) -> RgbaImage {
    let (sheet, page) = (directory.read_json("fx.json"), directory.image("fx.png"));
    let entry = &sheet["frames"][format!("fx_{index:04}")];
    let get = |group: &str, key: &str| entry[group][key].as_f64().unwrap();
    let [left, top] = [("x", "w"), ("y", "h")].map(|(axis, side)| {
        (f64::from(SIDE / 2) + get("spriteSourceSize", axis) - get("anchor", axis) * get("sourceSize", side)).round()
            as u32
    });
    let mut screen = RgbaImage::from_pixel(SIDE, SIDE, background.into());
    for (x, y) in (0..get("frame", "h") as u32).flat_map(|y| (0..get("frame", "w") as u32).map(move |x| (x, y))) {
        let texel =
            page[(get("frame", "x") as u32 + x, get("frame", "y") as u32 + y)].0.map(|level| f32::from(level) / 255.0);
        for channel in 0..3 {
            let source = texel[channel] * if sheet["meta"]["premultipliedAlpha"] == true { 1.0 } else { texel[3] };
            let under = f32::from(background[channel]) / 255.0;
            let blended = match sheet["meta"]["blendMode"].as_str().unwrap() {
                "normal" => source + under * (1.0 - texel[3]),
                "add" => source + under,
                "multiply" => source * under + under * (1.0 - texel[3]),
                "screen" => source + under * (1.0 - source),
                other => panic!("unknown blend mode {other}"),
            };
            screen[(left + x, top + y)][channel] = (blended * 255.0).round() as u8;
        }
    }
    screen
}

fn create_uniform_effect(blend: &str) -> Folder {
    let layer = |color: &str| {
        format!(
            r#"(blend: {blend}, kind: Particles(bursts: [(count: 3)], life: 0.2, scatter: (40, 40), size: 90, texture: "dot", color: "{color}")),"#
        )
    };
    let directory = Folder::new();
    directory.write("fx.ron", format!("(layers: [{}])", ["#ff8040", "#30a0ffa0"].map(layer).concat()));
    directory
}

#[test]
fn a_sheet_of_one_blend_mode_records_it_and_is_exact() {
    for (blend, name) in [("Add", "add"), ("Multiply", "multiply"), ("Screen", "screen"), ("Custom()", "add")] {
        for alpha in ["--fps=10", "--premultiplied"] {
            let directory = create_uniform_effect(blend);
            assert!(directory.export(&format!("fx.ron --format texturepacker {alpha} -o fx.json")).contains(name));
            for background in [SKY, [0, 0, 0, 255], [255; 4]] {
                let expected = render_over(&directory.effect("fx.ron"), 0.0, background);
                assert!(
                    difference(&draw_sheet_frame(&directory, 0, background), &expected) <= 3,
                    "{blend} {alpha} over {background:?}"
                );
            }
        }
    }
}

#[test]
fn every_sheet_format_records_the_blend_mode_that_its_engine_has() {
    let directory = create_uniform_effect("Multiply");
    for (format, output, records) in [
        ("godot", "a.tres", &["metadata/blend_mode = \"multiply\""][..]),
        ("cocos", "b.plist", &["<string>multiply</string>"]),
        ("libgdx", "c.atlas", &["pma:true", "\nblend:774,771\n"]),
        ("aseprite", "d.json", &["\"blendMode\": \"multiply\""]),
    ] {
        directory.export(&format!("fx.ron --format {format} -o {output}"));
        assert!(records.iter().all(|record| directory.read(output).contains(record)), "{format}");
    }
    let expected = render_over(&directory.effect("fx.ron"), 0.0, SKY);
    assert!(difference(&render_over(&directory.effect("d.json"), 0.0, SKY), &expected) <= 3);
    assert!(directory.export("fx.ron --format egret -o e.json").contains(r#"layers "particles", "particles 2""#));
    assert_eq!(directory.read_json("e.json")["blendMode"], "normal");
    directory.write("fx.ron", SPARKS);
    directory.export("fx.ron --format libgdx --premultiplied -o f.atlas");
    assert!(directory.read("f.atlas").contains("\nblend:1,771\n"));
}

#[test]
fn a_mix_that_no_sheet_holds_is_near_and_names_its_layers() {
    let layer = |name: &str, blend: &str, x: i32, color: &str| {
        format!(
            r#"(name: "{name}", blend: {blend}, position: ({x}, 0), kind: Particles(bursts: [(count: 1)], size: 60, texture: "dot", color: "{color}")),"#
        )
    };
    let directory = Folder::new();
    let layers = [
        layer("orange", "Multiply", -70, "#ff8040"),
        layer("white", "Multiply", 0, "#ffffff"),
        layer("grey", "Screen", 70, "#404040"),
    ];
    directory.write("fx.ron", format!("(layers: [{}])", layers.concat()));
    assert!(
        directory.export("fx.ron --format texturepacker -o fx.json").contains(r#"layers "orange", "white", "grey""#)
    );
    let effect = directory.effect("fx.ron");
    assert!(
        difference(
            &draw_sheet_frame(&directory, 0, [128, 128, 128, 255]),
            &render_over(&effect, 0.0, [128, 128, 128, 255])
        ) <= 3
    );
    // Over the sky the orange dot is (106, 83, 54). Red is off by 3/4 of the sky's distance from mid grey.
    let (actual, expected) = (draw_sheet_frame(&directory, 0, SKY), render_over(&effect, 0.0, SKY));
    assert!(difference(&actual, &expected) <= 18 && actual[(58, 128)][0] > actual[(58, 128)][2]);
}

/// A normal blend rounds by up to half a level in each of the two images, so the bound is a level for each normal
/// sprite that covers a pixel. Additive blends round alike in both.
#[test]
fn a_premultiplied_mix_of_normal_and_additive_layers_differs_only_by_rounding_over_any_background() {
    let directory = Folder::new();
    for smoke_count in [3, 12] {
        directory.write(
            "fx.ron",
            format!(
                r##"(layers: [
                (name: "smoke", kind: Particles(bursts: [(count: {smoke_count})], life: 0.5, speed: (30, 90), size: 70, color: "#20202090")),
                (name: "glow", blend: Add, kind: Particles(bursts: [(count: 30)], life: 0.5, speed: (60, 160), size: 40, color: "#ff8020"))])"##
            ),
        );
        assert!(
            directory.export("fx.ron --format texturepacker --fps 10 -o fx.json").contains(r#"layer "glow": additive"#)
        );
        assert_eq!(directory.export("fx.ron --format texturepacker --fps 10 --premultiplied -o fx.json"), "");
        for (index, background) in
            (0..5).flat_map(|index| [SKY, [255; 4], [0, 0, 0, 255]].map(|background| (index, background)))
        {
            let expected = render_over(&directory.effect("fx.ron"), index as f64 / 10.0, background);
            let error = difference(&draw_sheet_frame(&directory, index, background), &expected);
            assert!(error <= smoke_count, "frame {index} over {background:?} is off by {error}");
        }
    }
    directory.write("fx.ron", SPARKS);
    directory.export("fx.ron --format texturepacker --fps 10 --premultiplied -o fx.json");
    let errors: Vec<_> = (0..5)
        .map(|index| {
            difference(
                &draw_sheet_frame(&directory, index, SKY),
                &render_over(&directory.effect("fx.ron"), index as f64 / 10.0, SKY),
            )
        })
        .collect();
    // Its 8 stars coincide at time 0, and are apart after that.
    assert!(errors[0] <= 8 && errors[1..].iter().all(|&error| error <= 3), "{errors:?}");
}
