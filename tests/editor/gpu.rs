use streakline::editor::Command;
use streakline::formats::gallery::GALLERY;
use streakline::raster::{Textures, View, render};
use streakline::{Color, vec2};

use crate::support::*;

const BACKGROUND: [u8; 4] = [15, 17, 23, 255];
const SIZE: [u32; 2] = [760, 520];

/// Compares the middle of the canvas with the CPU's picture, and says how many drawn pixels there are.
fn compare(session: &mut Session, name: &str) -> usize {
    session.remove_cursor();
    session.settle();
    let window = session.render().unwrap();
    let (corner, origin) = ([280, 90], session.state().to_screen([0.0, 0.0]));
    let scale = session.state().to_screen([1000.0, 0.0]).distance(origin) / 1000.0;
    let view = View { size: SIZE, origin: vec2(origin.x - corner[0] as f32, origin.y - corner[1] as f32), scale };
    let expected =
        render(session.state().draw_list(), &Textures::default(), &view, Some(Color::from_bytes(BACKGROUND))).unwrap();
    let pairs =
        expected.enumerate_pixels().map(|(x, y, cpu)| (cpu.0, window.get_pixel(x + corner[0], y + corner[1]).0));
    let drawn: Vec<_> = pairs.filter(|pair| *pair != (BACKGROUND, BACKGROUND)).collect();
    let apart = drawn.iter().filter(|(cpu, gpu)| (0..3).any(|channel| cpu[channel].abs_diff(gpu[channel]) > 3)).count();
    println!("{name}: {apart} of {} drawn pixels differ by more than 3", drawn.len());
    assert!(apart * 100 <= drawn.len(), "{name}");
    drawn.len()
}

fn open(file: std::path::PathBuf, folder: tempfile::TempDir) -> Session {
    let mut session = Session::start(builder().with_size([1440.0, 900.0]).wgpu(), folder, Some(file));
    // With this tool there are no handles on the canvas.
    session.send(Command::LeadTool);
    session
}

#[test]
#[ignore = "needs a GPU adapter, such as Mesa's software one"]
fn the_canvas_agrees_with_the_rasteriser_on_every_preset() {
    for entry in GALLERY {
        let mut session = open(preset_file(entry.name), tempfile::tempdir().unwrap());
        let mut drawn = 0;
        for time in ["0.2", "0.65", "1.7"] {
            session.set("Time", time);
            drawn += compare(&mut session, &format!("{} at {time}", entry.name));
        }
        assert!(drawn > 1000, "{}", entry.name);
    }
}

#[test]
#[ignore = "needs a GPU adapter, such as Mesa's software one"]
fn the_canvas_agrees_with_the_rasteriser_on_every_blend_mode() {
    let blends = [
        "Normal",
        "Add",
        "Multiply",
        "Screen",
        "Custom()",
        "Custom(source: OneMinusDestinationColor, destination: DestinationAlpha)",
    ];
    let layer = |blend| {
        format!(
            "(blend: {blend}, kind: Particles(bursts: [(count: 6)], scatter: (90, 60), size: 120, rotation: (0, 360), texture: \"coin\", color: \"#f0a050b0\")),"
        )
    };
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("fx.ron");
    std::fs::write(&file, format!("(layers: [{}])", blends.map(layer).concat())).unwrap();
    assert!(compare(&mut open(file, folder), "blend modes") > 10_000);
}

#[test]
#[ignore = "needs a GPU adapter, such as Mesa's software one"]
fn a_lost_device_autosaves_and_says_so() {
    let directory = tempfile::tempdir().unwrap();
    let options =
        streakline::editor::Options { data_folder: Some(directory.path().join("data")), ..Default::default() };
    let (device_loss, mut device) = (options.device_loss.clone(), None);
    let mut harness = builder().wgpu().build_eframe(|creation| {
        device = creation.wgpu_render_state.as_ref().map(|state| state.device.clone());
        streakline::editor::Editor::new(creation, options)
    });
    harness.state_mut().send(Command::AddStreak);
    harness.run_steps(2);
    let (work, device) = (harness.state().preset().clone(), device.unwrap());
    device.destroy();
    _ = device.poll(eframe::egui_wgpu::wgpu::PollType::wait_indefinitely());
    harness.step();
    assert!(device_loss.report().unwrap().contains("were autosaved"));
    drop(harness);
    let mut next = Session::start(builder(), directory, None);
    next.click("Recover");
    assert_eq!(next.preset(), work);
}
