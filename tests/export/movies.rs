use std::io::BufReader;

use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, RgbaImage};

use crate::fixtures::{SPARKS, difference, over, picture};
use crate::support::Folder;

/// Each frame, and its milliseconds.
fn decode(folder: &Folder, name: &str) -> Vec<(RgbaImage, f64)> {
    let file = BufReader::new(std::fs::File::open(folder.path(name)).unwrap());
    let frames = match name.ends_with(".gif") {
        true => GifDecoder::new(file).unwrap().into_frames(),
        false => PngDecoder::new(file).unwrap().apng().unwrap().into_frames(),
    };
    let timed = |frame: image::Frame| {
        let (above, below) = frame.delay().numer_denom_ms();
        (frame.into_buffer(), f64::from(above) / f64::from(below))
    };
    frames.map(|frame| timed(frame.unwrap())).collect()
}

#[test]
fn an_apng_has_exact_frames_and_times() {
    let folder = Folder::new();
    folder.write("fx.ron", SPARKS);
    folder.export("fx.ron --format apng --fps 24 --size 200x200 -o fx.png");
    let frames = decode(&folder, "fx.png");
    assert_eq!(frames.len(), 12);
    for (index, (frame, milliseconds)) in frames.iter().enumerate() {
        assert!((milliseconds - 1000.0 / 24.0).abs() < 1e-6);
        assert!(difference(&over(frame, 0), &picture(&folder.effect("fx.ron"), index as f64 / 24.0, 200)) <= 1);
    }
}

#[test]
fn a_gif_keeps_time_at_any_rate_and_looks_right_over_black() {
    let folder = Folder::new();
    folder.write("fx.ron", SPARKS);
    for rate in [24, 30, 60] {
        folder.export(&format!("fx.ron --format gif --fps {rate} --size 200x200 -o fx.gif"));
        let frames = decode(&folder, "fx.gif");
        assert_eq!(frames.iter().map(|frame| frame.1).sum::<f64>(), 500.0);
        assert!(frames.iter().all(|frame| frame.1 >= 20.0 && frame.0.pixels().all(|pixel| pixel[3] == 255)));
    }
    folder.export("fx.ron --format gif --fps 10 --size 200x200 -o fx.gif");
    let (frame, wanted) = (over(&decode(&folder, "fx.gif")[2].0, 0), picture(&folder.effect("fx.ron"), 0.2, 200));
    let lit = frame.pixels().zip(wanted.pixels()).filter(|(_, wanted)| wanted.0 != [0, 0, 0, 255]);
    let errors: Vec<_> =
        lit.map(|(own, wanted)| (0..3).map(|at| f64::from(own[at].abs_diff(wanted[at]))).sum::<f64>() / 3.0).collect();
    assert!(errors.iter().sum::<f64>() / (errors.len() as f64) < 3.0);
}

#[test]
fn a_gif_is_cut_out_only_for_hard_edges_or_by_a_threshold() {
    let directory = Folder::new();
    let export = |layer: &str, particles: &str, options: &str| {
        directory.write(
            "fx.ron",
            format!("(layers: [({layer}, kind: Particles(bursts: [(count: 1)], life: 0.2, size: 40, {particles}))])"),
        );
        let notes = directory.export(&format!("fx.ron --format gif --size 64x64 {options} -o fx.gif"));
        let frames = decode(&directory, "fx.gif");
        assert!(frames.iter().all(|frame| frame.0[(0, 0)] == frames[0].0[(0, 0)]));
        (frames[0].0[(0, 0)].0, frames[0].0.clone(), notes)
    };
    let glow = r##"opacity: 0.3, color: "#ff8800""##;
    let (corner, _, notes) = export("blend: Add", glow, "--fps=10");
    assert!(corner == [0, 0, 0, 255] && notes.contains("over black"), "{notes}");
    assert_eq!(export("blend: Multiply", glow, "--fps=10").0, [255; 4]);
    assert_eq!(export("blend: Add", glow, "--background=6aa5d8").0, [0x6a, 0xa5, 0xd8, 255]);
    assert_eq!(export("blend: Normal", r#"texture: "square""#, "--fps=10").0[3], 0);
    // It turns soft only after its first frame.
    assert_eq!(export("blend: Normal", r#"texture: "square", opacity: (from: 1, to: 0)"#, "--fps=10").0[3], 255);
    for threshold in ["--alpha-threshold=26", "--alpha-threshold=0.1"] {
        let (corner, frame, _) = export("blend: Add", glow, threshold);
        assert!(
            corner[3] == 0 && frame[(32, 32)][3] == 255 && frame.pixels().all(|pixel| pixel[3] == 0 || pixel[0] > 240)
        );
    }
}

#[test]
fn a_lone_clip_plays_its_label_with_its_exact_colours() {
    let folder = Folder::new();
    folder.write_clip(r#"labels: [(name: "go", first: 3, last: 7, direction: PingPong)]"#);
    let number = |frame: &RgbaImage| frame.pixels().find(|pixel| pixel[3] == 255).unwrap()[0];
    let wanted = [3, 4, 5, 6, 7, 6, 5, 4].map(|number| number * 30);
    for (format, name) in [("gif", "out.gif"), ("apng", "out.png")] {
        folder.export(&format!("clip.ron --format {format} --label go -o {name}"));
        let frames: Vec<_> = decode(&folder, name).iter().map(|frame| (number(&frame.0), frame.1)).collect();
        assert_eq!(frames, wanted.map(|red| (red, 100.0)));
    }
    for options in ["", "--fps=10 "] {
        folder.export(&format!("clip.ron --format frames --label go {options}-o out"));
        let frames: Vec<_> =
            folder.list("out").iter().map(|name| number(&folder.image(&format!("out/{name}")))).collect();
        assert_eq!(frames, wanted);
    }
}
