use egui::emath::TSTransform;
use egui::{Color32, ColorImage, Context, LayerId, Mesh, RawInput, Shape, pos2};
use streakline::{EguiPainter, Player, Result, Texture};

use crate::support::{drawn, effect};

/// The meshes for `layers` at twice the size, with the origin at (100, 50).
fn paint(painter: &mut EguiPainter, layers: &str) -> (Vec<Mesh>, Result<()>) {
    let list = drawn(|list| Player::new(&effect(&format!("(layers: [{layers}])"))).draw(list));
    let mut outcome = Ok(());
    let mut output = Context::default().run_ui(RawInput::default(), |ui| {
        let transform = TSTransform::new([100.0, 50.0].into(), 2.0);
        outcome = painter.paint(&ui.layer_painter(LayerId::background()), &list, transform);
    });
    output.textures_delta.clear();
    let mesh = |shape| if let Shape::Mesh(mesh) = shape { Some(Mesh::clone(&mesh)) } else { None };
    (output.shapes.into_iter().filter_map(|clipped| mesh(clipped.shape)).collect(), outcome)
}

#[test]
fn each_blend_becomes_a_premultiplied_colour() {
    // egui gives colour + under × (1 - alpha). The layer is grey 200 at an opacity of 0.4.
    for (blend, [light, alpha]) in
        [("Normal", [80, 102]), ("Add", [80, 0]), ("Screen", [80, 80]), ("Multiply", [0, 22])]
    {
        let layer =
            format!(r##"(blend: {blend}, kind: Particles(bursts: [(count: 1)], size: 10, color: "#c8c8c866"))"##);
        let (meshes, outcome) = paint(&mut EguiPainter::new(), &layer);
        assert_eq!((outcome, meshes.len(), meshes[0].indices.len()), (Ok(()), 1, 6));
        assert_eq!(
            meshes[0].vertices[0].color,
            Color32::from_rgba_premultiplied(light, light, light, alpha),
            "{blend}"
        );
        assert!(meshes[0].vertices[0].pos.distance(pos2(90.0, 40.0)) < 0.01);
    }
}

#[test]
fn a_missing_image_is_named_and_the_rest_is_drawn() {
    let layers = r#"(kind: Clip(texture: "sheet.png", frames: [(region: (x: 16, width: 16, height: 8))])),
        (kind: Particles(bursts: [(count: 1)]))"#;
    let mut painter = EguiPainter::new();
    let (meshes, outcome) = paint(&mut painter, layers);
    assert!(outcome.unwrap_err().cause.contains("sheet.png"));
    assert_eq!(meshes.len(), 1);

    painter.set_image(Texture::file("sheet.png"), ColorImage::filled([64, 16], Color32::RED));
    let (meshes, outcome) = paint(&mut painter, layers);
    assert_eq!(outcome, Ok(()));
    assert_eq!([meshes[0].vertices[0].uv, meshes[0].vertices[2].uv], [pos2(0.25, 0.0), pos2(0.5, 0.5)]);
}
