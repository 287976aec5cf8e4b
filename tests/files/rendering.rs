use crate::support::*;

fn render(layers: &str, options: &[&str]) -> image::RgbaImage {
    let folder = Folder::new();
    folder.write("fx.ron", format!("(layers: [{layers}])"));
    folder.run(&[&["render", "fx.ron", "--at", "0", "-o", "out.png"], options].concat());
    folder.image("out.png")
}

fn square(layer: &str, color: &str) -> String {
    format!("({layer}, kind: Particles(bursts: [(count: 1)], texture: \"square\", color: \"{color}\")),")
}

#[test]
fn a_frame_is_fitted_or_centred() {
    let fitted = render(&square("position: (100, 50)", "#ffffff80"), &[]);
    assert_eq!(fitted.dimensions(), (16, 16));
    assert!(fitted.pixels().all(|pixel| pixel.0 == [255, 255, 255, 128]));
    let centred = render(&square("position: (10, -4)", "#ff0000"), &["--size", "64x32", "--background", "0000ff"]);
    for (x, y, pixel) in centred.enumerate_pixels() {
        assert_eq!(
            pixel.0,
            if (34..50).contains(&x) && (4..20).contains(&y) { [255, 0, 0, 255] } else { [0, 0, 255, 255] }
        );
    }
}

#[test]
fn blend_modes_follow_their_formulas() {
    // Half of (200, 100, 0) meets (40, 80, 200).
    let modes = [
        ("Normal", [120, 90, 100]),
        ("Add", [140, 130, 200]),
        ("Multiply", [36, 56, 100]),
        ("Screen", [125, 114, 200]),
        ("Custom(source: One, destination: One)", [240, 180, 200]),
    ];
    for (blend, expected) in modes {
        let pixel =
            render(&square(&format!("blend: {blend}"), "#c8640080"), &["--background", "2850c8"]).get_pixel(8, 8).0;
        assert!((0..3).all(|channel| pixel[channel].abs_diff(expected[channel]) <= 1), "{blend}: {pixel:?}");
    }
}

#[test]
fn additive_light_is_right_over_black() {
    let glow = "(blend: Add, kind: Particles(bursts: [(count: 3)], size: 40, scatter: (8, 8), color: \"#ff8020\"))";
    let (clear, on_black) =
        (render(glow, &["--size", "80x80"]), render(glow, &["--size", "80x80", "--background", "000000"]));
    assert_eq!(clear.get_pixel(0, 0).0, [0; 4]);
    assert!(on_black.get_pixel(40, 40)[0] > 200);
    for (clear, on_black) in clear.pixels().zip(on_black.pixels()) {
        assert!((0..3).all(|channel| {
            (f32::from(clear[channel]) * f32::from(clear[3]) / 255.0 - f32::from(on_black[channel])).abs() <= 1.0
        }));
    }
}

#[test]
fn a_clip_frame_is_its_pixels_upright() {
    let folder = Folder::new();
    let colour = |x: u32, y: u32| [x as u8 * 20, y as u8 * 20, 7, 255];
    folder.write_image("sheet.png", [12, 12], colour);
    for rotated in [false, true] {
        folder.write("fx.ron", format!("(layers: [(kind: Clip(texture: \"sheet.png\", frames: [(offset: (-7, 2), region: (x: 2, y: 1, width: 5, height: 3, rotated: {rotated}))]))])"));
        folder.run(&["render", "fx.ron", "--at", "0", "-o", "out.png"]);
        assert_eq!(folder.image("out.png").dimensions(), (5, 3));
        for (u, v, pixel) in folder.image("out.png").enumerate_pixels() {
            assert_eq!(pixel.0, if rotated { colour(2 + 3 - 1 - v, 1 + u) } else { colour(2 + u, 1 + v) });
        }
    }
    folder.fails(&["render", "fx.ron", "--at", "0", "-o", "sheet.png"], &["sheet.png", "overwrite"]);
    folder.write_image("sheet.png", [4, 4], colour);
    folder.fails(&["render", "fx.ron", "--at", "0", "-o", "out.png"], &["fx.ron", "outside", "4x4"]);
}

#[test]
fn a_ribbons_triangles_neither_overlap_nor_leave_gaps() {
    let image = render(
        "(kind: Path(width: 20, texture: \"square\", color: \"#ffffff80\", strokes: [(points: [(0, 0), (60, -50), (140, 10), (200, -20)])]))",
        &[],
    );
    assert!(image.pixels().all(|pixel| matches!(pixel[3], 0 | 128)));
    let rows_are_whole = (0..image.width()).all(|x| {
        (1..image.height()).filter(|&y| image.get_pixel(x, y)[3] != image.get_pixel(x, y - 1)[3]).count() <= 2
    });
    assert!(rows_are_whole && image.pixels().filter(|pixel| pixel[3] > 0).count() > 4000);
}

#[test]
fn a_png_of_any_color_type_is_the_same_texture() {
    let directory = Folder::new();
    let rgba = image::DynamicImage::from(image::RgbaImage::from_fn(5, 3, |x, y| {
        [x as u8 * 50, y as u8 * 90, 7, 200 - x as u8].into()
    }));
    let images: [image::DynamicImage; 4] =
        [rgba.to_luma8().into(), rgba.to_luma_alpha8().into(), rgba.to_rgb8().into(), rgba.to_rgba16().into()];
    for image in images {
        image.save(directory.path("a.png")).unwrap();
        let decoded = streakline::raster::decode_image(&streakline::Texture::file(directory.path("a.png"))).unwrap();
        assert_eq!(decoded, image.to_rgba8(), "{:?}", image.color());
    }
}
