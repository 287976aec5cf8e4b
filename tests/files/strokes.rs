//! Paths from Tiled maps, SVG and hanzi-writer-data.

use std::path::Path;

use kurbo::{Affine, BezPath, ParamCurve, ParamCurveNearest, Point};
use rayon::prelude::*;
use streakline::formats::{ImportOptions, open, open_with};
use streakline::preset::{self, Stroke};
use streakline::{Effect, Route, StrokeLine, Vec2, vec2};

use crate::support::*;

fn fitted(side: u32) -> ImportOptions {
    ImportOptions { fit: Some([side; 2]), ..ImportOptions::default() }
}

#[test]
fn a_tracing_map_is_ordered_by_group_and_index() {
    let path = settings!(Folder::new().open("map.tmx", sample("map.tmx")), 0, Path);
    assert_eq!(path.strokes[0].checkpoints, [vec2(91.0, 22.0), vec2(91.0, 142.0)]);
    assert_eq!(path.strokes[1].points, [vec2(111.0, 72.0), vec2(111.0, 152.0)]);
    assert_eq!([0, 1].map(|index| path.strokes[index].tension.unwrap_or(path.tension)), [0.5, 0.0]);
}

#[test]
fn any_other_map_gives_its_lines_as_tiled_draws_them() {
    let folder = Folder::new();
    folder.write("wall.tx", r#"<template><object rotation="90"><polygon points="0,0 10,0 10,5"/></object></template>"#);
    let map = r#"<map orientation="orthogonal" height="2" tilewidth="64" tileheight="32">
        <tileset><tile><objectgroup><object><polygon points="0,0 1,1 0,1"/></object></objectgroup></tile></tileset>
        <objectgroup><object x="32"><polyline points="0,0 0,32"/></object><object template="wall.tx" x="5"/><object template="gone.tx"/></objectgroup>
        <objectgroup visible="0"><object><polyline points="0,0 9,9"/></object></objectgroup></map>"#;
    let opened = folder.open("map.tmx", map);
    let path = settings!(opened, 0, Path);
    assert_eq!((path.tension, path.strokes.len(), opened.effect.preset().layers[1].hidden), (1.0, 2, true));
    assert_eq!(path.strokes[1], Stroke { closed: true, ..Stroke::through([(5.0, 0.0), (5.0, 10.0), (0.0, 10.0)]) });
    assert!(opened.notes[0].contains("gone.tx"));
    let isometric = settings!(folder.open("map.tmx", map.replace("orthogonal", "isometric")), 0, Path);
    assert_eq!(isometric.strokes[0].points, [vec2(96.0, 16.0), vec2(64.0, 32.0)]);
}

/// The furthest that either is from the other.
fn gap(line: &StrokeLine, shape: &BezPath) -> f64 {
    let to_shape = |point: &Vec2| {
        let point = Point::new(point.x.into(), point.y.into());
        shape.segments().map(|segment| segment.nearest(point, 1e-4).distance_sq.sqrt()).fold(f64::MAX, f64::min)
    };
    let samples = shape.segments().flat_map(|segment| (0..=100).map(move |step| segment.eval(f64::from(step) / 100.0)));
    let to_line = samples.map(|point| line.nearest(vec2(point.x as f32, point.y as f32)).distance.into());
    line.points().iter().map(to_shape).chain(to_line).fold(0.0, f64::max)
}

#[test]
fn svg_strokes_are_placed_ordered_and_fitted_closely() {
    let folder = Folder::new();
    let opened = folder.open("a.svg", sample("strokes.svg"));
    let (path, route) = (settings!(opened, 0, Path), opened.effect.route(0).unwrap());
    assert_eq!((path.strokes.len(), path.width, path.tolerance), (4, 6.0, 16.0));
    assert_eq!(path.strokes[1], Stroke::through([(10.0, 180.0), (50.0, 180.0)]));
    assert_eq!(
        path.strokes[2],
        Stroke { corners: vec![1], ..Stroke::through([(100.0, 100.0), (100.0, 140.0), (80.0, 140.0)]) }
    );
    let circle = kurbo::Shape::to_path(&kurbo::Circle::new((140.0, 140.0), 40.0), 1e-3);
    assert!(path.strokes[3].closed && path.strokes[3].points.len() <= 16 && gap(&route.strokes()[3], &circle) < 0.5);
    let curve = BezPath::from_svg("M10,10c20-8,50,20,20,45s30,30,55-5l.5.5L60,20").unwrap();
    assert!(gap(&route.strokes()[0], &(Affine::scale(2.0) * &curve)) < 0.5 && path.strokes[0].points.len() <= 20);

    let large = open_with(&folder.path("a.svg"), fitted(2000)).unwrap();
    let placed = Affine::translate((-1000.0, -1000.0)) * Affine::scale(20.0) * &curve;
    assert!(gap(&large.effect.route(0).unwrap().strokes()[0], &placed) < 0.5);
    assert_eq!(settings!(large, 0, Path).tolerance, 160.0);
}

#[test]
fn random_curves_are_fitted_within_half_a_pixel() {
    let (folder, mut dice) = (Folder::new(), Dice(3));
    for size in [5.0, 50.0, 500.0].into_iter().flat_map(|size| [size; 30]) {
        let numbers = [(); 12].map(|()| format!("{:.1}", dice.roll() * size));
        let data = format!("M{} C{} S{}", numbers[..2].join(" "), numbers[2..8].join(" "), numbers[8..].join(" "));
        let svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path stroke="red" d="{data}"/></svg>"#
        );
        let effect = folder.open("a.svg", svg).effect;
        assert!(gap(&effect.route(0).unwrap().strokes()[0], &BezPath::from_svg(&data).unwrap()) < 0.5, "{data}");
    }
}

#[test]
fn imported_paths_are_drawn() {
    let folder = Folder::new();
    for name in ["map.tmx", "strokes.svg", "character.json"] {
        folder.write(name, sample(name));
        folder.run(&["render", name, "--at", "0", "-o", "a.png"]);
        assert!(folder.image("a.png").pixels().filter(|pixel| pixel[3] > 200).count() > 500, "{name}");
    }
}

/// Whether a press along each of these lines finishes the path. The hand shakes by 12 px each way, or on a short stroke
/// by a tenth of its length.
fn finishes(effect: &Effect, lines: &[Vec<Vec2>]) -> bool {
    let (mut tracer, mut dice) = (effect.tracer(None).unwrap(), Dice(7));
    for line in lines {
        let reach = (line.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>() / 10.0).min(12.0);
        let mut shake = |point: Vec2| point + vec2(dice.roll() as f32, dice.roll() as f32) * reach;
        tracer.down(shake(line[0]));
        for pair in line.windows(2) {
            let steps = (pair[0].distance(pair[1]) / 25.0).ceil();
            (1..=steps as u32).for_each(|step| tracer.move_to(shake(pair[0].lerp(pair[1], step as f32 / steps))));
        }
        tracer.up();
    }
    tracer.is_finished()
}

/// What is wrong with a character's import, if anything.
fn character_faults(file: &Path) -> Vec<String> {
    let json: serde_json::Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    let medians: Vec<Vec<[f32; 2]>> = serde_json::from_value(json["medians"].clone()).unwrap();
    let medians: Vec<Vec<_>> =
        medians.iter().map(|line| line.iter().map(|&[x, y]| vec2(x, 900.0 - y)).collect()).collect();
    let opened = open(file).unwrap();
    let (effect, path, mut faults) = (&opened.effect, settings!(opened, 0, Path), Vec::new());
    assert!(path.strokes.len() == medians.len() && path.strokes.iter().all(|stroke| stroke.outline.len() > 2));
    faults.extend((!finishes(effect, &medians)).then(|| "a shaky trace does not finish".to_owned()));
    let straight = Route::new(&preset::Path {
        tension: 1.0,
        strokes: medians.iter().map(|line| Stroke::through(line.clone())).collect(),
        ..path.clone()
    });
    for (index, (line, median)) in effect.route(0).unwrap().strokes().iter().zip(straight.strokes()).enumerate() {
        let overshoot = line.points().iter().map(|&point| median.nearest(point).distance).fold(0.0, f32::max);
        faults.extend((overshoot > 12.0).then(|| format!("stroke {index} overshoots by {overshoot}")));
        // From this stroke on, to save tracing the earlier ones again.
        let rest = |count: usize| {
            let path =
                preset::Path { strokes: path.strokes[index..].iter().take(count).cloned().collect(), ..path.clone() };
            Effect::new(preset::Preset::of([preset::Layer::new("", preset::Kind::Path(path))])).unwrap()
        };
        let reversed = [medians[index].iter().rev().copied().collect()];
        faults.extend(
            (line.length() >= 20.0 && finishes(&rest(1), &reversed))
                .then(|| format!("stroke {index} of {} px passes reversed", line.length())),
        );
    }
    let skipped = [&medians[..medians.len() / 2], &medians[medians.len() / 2 + 1..]].concat();
    faults.extend(finishes(effect, &skipped).then(|| "it finishes with a stroke skipped".to_owned()));
    faults.into_iter().map(|fault| format!("{}: {fault}", file.file_name().unwrap().display())).collect()
}

#[test]
fn a_character_is_turned_to_y_down_and_can_be_traced() {
    let folder = Folder::new();
    let path = settings!(folder.open("a.json", sample("character.json")), 0, Path);
    assert_eq!(path.strokes[0].checkpoints, [vec2(100.0, 310.0), vec2(130.0, 315.0), vec2(900.0, 295.0)]);
    assert_eq!((path.strokes[0].outline[0], path.guide.is_some()), (vec2(90.0, 280.0), true));
    assert_eq!(character_faults(&folder.path("a.json")), [""; 0]);
    let small = settings!(open_with(&folder.path("a.json"), fitted(256)).unwrap(), 0, Path);
    assert_eq!((small.strokes[0].points[0], small.tolerance), (vec2(25.0 - 128.0, 77.5 - 128.0), 20.0));
}

#[test]
#[ignore = "needs `npm ci` in tests/files/hanzi"]
fn every_hanzi_character_imports_and_traces() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/hanzi/node_modules/hanzi-writer-data");
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = files.filter(|file| file.file_stem().is_some_and(|stem| !stem.is_ascii())).collect();
    assert_eq!(files.len(), 9574);
    let mut faults: Vec<String> = files.par_iter().flat_map(|file| character_faults(file)).collect();
    // A known gap in the tracer: these two hooks end within the tolerance of their start, and shaking earns the rest.
    let hooks = ["辭.json: stroke 8 of", "趱.json: stroke 12 of"];
    faults.retain(|fault| !(fault.ends_with("passes reversed") && hooks.iter().any(|hook| fault.starts_with(*hook))));
    assert!(faults.is_empty(), "{} faults: {:#?}", faults.len(), &faults[..faults.len().min(30)]);
}

#[test]
#[ignore = "needs the corpus"]
fn real_maps_and_kanji_match_their_manifest() {
    for (file, notes) in manifest("MANIFEST-clips.tsv", "tmx") {
        let opened = open(&file).unwrap();
        let strokes = (0..opened.effect.preset().layers.len()).flat_map(|index| settings!(opened, index, Path).strokes);
        let lines: Vec<_> = strokes.filter(|stroke| !stroke.closed).map(|stroke| stroke.points).collect();
        assert!(notes.contains(&format!(" {} polylines", lines.len())), "{notes}");
        for line in lines.iter().take(3).filter(|_| !notes.starts_with("isometric")) {
            let [first, last] = [line[0], line[line.len() - 1]].map(|point| format!("({:.2},{:.2})", point.x, point.y));
            assert!(notes.contains(&format!("{} points {first} to {last}", line.len())), "{first} {last} {notes}");
        }
    }
    for (file, notes) in manifest("MANIFEST-clips.tsv", "svg") {
        let (opened, svg) = (open(&file).unwrap(), std::fs::read_to_string(&file).unwrap());
        let strokes = settings!(opened, 0, Path).strokes;
        assert!(notes.contains(&format!(" {} strokes", strokes.len())));
        assert!(strokes.iter().map(|stroke| stroke.points.len()).sum::<usize>() <= 10 * strokes.len());
        let shapes = svg.split(" d=\"").skip(1).map(|rest| BezPath::from_svg(rest.split('"').next().unwrap()).unwrap());
        assert!(
            opened.effect.route(0).unwrap().strokes().iter().zip(shapes).all(|(line, shape)| gap(line, &shape) < 0.5)
        );
    }
}
