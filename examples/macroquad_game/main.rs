//! A small game with all four kinds of layer: trace the letters to cheer the slime, or swipe at it with the blade.
//!
//! `cargo run --release --example macroquad_game [FOLDER]` plays the presets in FOLDER, by default `presets`. Open one
//! of them in the editor, and each save shows in the running game.

mod draw;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use macroquad::prelude::*;
use streakline::preset::Stroke;
use streakline::{DrawList, EventKind, Play, Player, Pool, Result, TraceEvent, Watcher};

const LETTER_AT: [f32; 2] = [300.0, 300.0];
const SLIME_AT: [f32; 2] = [720.0, 400.0];
const SLIME_RADIUS: f32 = 70.0;

/// Each letter's strokes, and each stroke's points.
const LETTERS: &[&[&[[f32; 2]]]] = &[
    &[&[[-100.0, -140.0], [100.0, -140.0]], &[[0.0, -140.0], [0.0, 140.0]]],
    &[&[[90.0, -105.0], [0.0, -140.0], [-100.0, -70.0], [-100.0, 70.0], [0.0, 140.0], [90.0, 105.0]]],
    &[&[[80.0, -115.0], [-10.0, -140.0], [-75.0, -70.0], [75.0, 70.0], [10.0, 140.0], [-80.0, 115.0]]],
];

/// A player, and the file that it plays.
struct Actor {
    file: Watcher,
    player: Player,
}

impl Actor {
    fn new(file: PathBuf, position: [f32; 2]) -> Result<Self> {
        let file = Watcher::new(file)?;
        let mut player = Player::new(file.effect());
        player.teleport(position);
        Ok(Self { file, player })
    }
}

struct Game {
    letter: Actor,
    slime: Actor,
    blade: Actor,
    stars: Watcher,
    pool: Pool,
    letters_done: usize,
    is_cutting: bool,
    message: String,
}

impl Game {
    fn new(folder: &Path) -> Result<Self> {
        let mut game = Self {
            letter: Actor::new(folder.join("trace-lock.ron"), LETTER_AT)?,
            slime: Actor::new(folder.join("movie-clip.ron"), SLIME_AT)?,
            blade: Actor::new(folder.join("motion-streak.ron"), [0.0, 0.0])?,
            stars: Watcher::new(folder.join("star-burst.ron"))?,
            pool: Pool::new(),
            letters_done: 0,
            is_cutting: false,
            message: "Trace the letter from the ring, or swipe at the slime".into(),
        };
        game.blade.player.set_follows_paths(false);
        game.blade.player.lift();
        game.letter.player.set_strokes(None, game.strokes())?;
        game.letter.player.start_tracing(None)?;
        game.animate_slime(Play::label("idle"))?;
        Ok(game)
    }

    fn strokes(&self) -> impl Iterator<Item = Stroke> + use<> {
        LETTERS[self.letters_done % LETTERS.len()].iter().map(|points| Stroke::through(points.iter().copied()))
    }

    fn animate_slime(&mut self, play: Play) -> Result<()> {
        self.slime.player.clip("slime")?.play(play)
    }

    fn reload(&mut self) -> Result<()> {
        for actor in [&mut self.slime, &mut self.blade] {
            if let Some(edited) = actor.file.poll() {
                actor.player.set_effect(edited?);
            }
        }
        let (strokes, stars) = (self.strokes(), self.stars.effect().clone());
        if let Some(edited) = self.letter.file.poll() {
            self.letter.player.set_effect(&edited?.with_strokes(None, strokes)?);
        }
        if let Some(edited) = self.stars.poll() {
            self.pool.replace(&stars, edited?);
        }
        Ok(())
    }

    /// A press on the left traces, and one on the right swings the blade.
    fn handle_pointer(&mut self) -> Result<()> {
        let pointer = mouse_position();
        if is_mouse_button_pressed(MouseButton::Left) {
            self.is_cutting = pointer.0 > LETTER_AT[0].midpoint(SLIME_AT[0]);
            if self.is_cutting { self.blade.player.press(pointer) } else { self.letter.player.trace_down(pointer) }
        }
        let is_over_slime = |point: [f32; 2]| Vec2::from(point).distance(SLIME_AT.into()) < SLIME_RADIUS;
        let was_over_slime = is_over_slime(self.blade.player.pose().position.into());
        self.blade.player.move_to(pointer);
        self.letter.player.trace_move(pointer);
        if self.is_cutting && is_over_slime(pointer.into()) && !was_over_slime {
            self.animate_slime(Play::label("hit").times(1))?;
        }
        if is_mouse_button_released(MouseButton::Left) {
            self.is_cutting = false;
            self.blade.player.lift();
            self.letter.player.trace_up();
        }
        Ok(())
    }

    fn handle_tracing(&mut self) -> Result<()> {
        for event in self.letter.player.trace_events().collect::<Vec<_>>() {
            match event {
                TraceEvent::Refused { reason, .. } => self.message = reason.advice().into(),
                TraceEvent::StrokeDone { accuracy, .. } => {
                    self.message = format!("{:.0}% accurate", accuracy * 100.0);
                    self.pool.fire(self.stars.effect(), mouse_position()).set_scale(0.6);
                }
                TraceEvent::Finished => {
                    self.letters_done += 1;
                    self.letter.player.set_strokes(None, self.strokes())?;
                    self.pool.fire(self.stars.effect(), LETTER_AT).set_scale(2.0);
                    self.animate_slime(Play::label("jump").times(2))?;
                }
                TraceEvent::Grabbed { .. } | TraceEvent::Checkpoint { .. } => {}
            }
        }
        Ok(())
    }

    fn advance(&mut self, dt: f64) -> Result<()> {
        self.letter.player.advance(dt);
        self.blade.player.advance(dt);
        self.pool.advance(dt);
        for event in self.slime.player.advance(dt).collect::<Vec<_>>() {
            match (event.kind, event.name.as_deref()) {
                (EventKind::Frame, Some("ouch" | "land")) => _ = self.pool.fire(self.stars.effect(), SLIME_AT),
                (EventKind::Finished, Some(_)) => self.animate_slime(Play::label("idle"))?,
                _ => {}
            }
        }
        Ok(())
    }

    async fn run(mut self) {
        let (mut renderer, mut list) = (draw::Renderer::default(), DrawList::new());
        while !is_key_pressed(KeyCode::Escape) {
            let dt = get_frame_time().into();
            for outcome in [self.reload(), self.handle_pointer(), self.handle_tracing(), self.advance(dt)] {
                if let Err(error) = outcome {
                    eprintln!("{error}");
                    self.message = error.cause;
                }
            }
            list.clear();
            [&self.letter, &self.slime, &self.blade].iter().for_each(|actor| actor.player.draw(&mut list));
            self.pool.draw(&mut list);

            clear_background(Color::from_hex(0x141824));
            renderer.draw(&list);
            if let Some(tracer) = self.letter.player.tracer() {
                let pen = self.letter.player.pose().apply(tracer.pen().position);
                draw_poly_lines(pen.x, pen.y, 48, 18.0, 0.0, 3.0, WHITE);
            }
            draw_text(format!("Letters: {}", self.letters_done), 24.0, 44.0, 32.0, WHITE);
            draw_text(&self.message, 24.0, screen_height() - 24.0, 24.0, LIGHTGRAY);
            next_frame().await;
        }
    }
}

fn main() -> ExitCode {
    let presets = || Path::new(env!("CARGO_MANIFEST_DIR")).join("presets");
    match Game::new(&std::env::args_os().nth(1).map_or_else(presets, PathBuf::from)) {
        Ok(game) => {
            let window_title = "Slime letters".into();
            let window = Conf { window_title, window_width: 960, window_height: 600, ..Default::default() };
            macroquad::Window::from_config(window, game.run());
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
