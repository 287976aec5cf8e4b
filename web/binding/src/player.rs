//! A player's methods, each under its own name.

use streakline::{ClipControl, Color, Effect, Play, Player, Result, TraceEvent};

use crate::effect::strokes;
use crate::export;
use crate::json::{Json, object};
use crate::list::List;
use crate::mailbox::{attempt, json_event, name, reply, reply_with_any, text};

export! {
    fn player_new(effect: &Effect) -> Box<Player> { Box::new(Player::new(effect)) }
    fn player_free(player: Box<Player>) { drop(player) }
    fn player_set_effect(player: &mut Player, effect: &Effect) { player.set_effect(effect) }
    fn player_draw(player: &Player, list: &mut List) { player.draw(&mut list.drawn) }

    fn player_advance(player: &mut Player, dt: f64) -> bool { reply_with_any(player.advance(dt).map(json_event)) }
    fn player_seek(player: &mut Player, time: f64) { player.seek(time) }
    fn player_restart(player: &mut Player) { player.restart() }
    fn player_stop(player: &mut Player) { player.stop() }
    fn player_time(player: &Player) -> f64 { player.time() }
    fn player_is_finished(player: &Player) -> bool { player.is_finished() }
    fn player_live_particles(player: &Player) -> usize { player.live_particles() }

    fn player_move_to(player: &mut Player, x: f32, y: f32) { player.move_to([x, y]) }
    fn player_teleport(player: &mut Player, x: f32, y: f32) { player.teleport([x, y]) }
    fn player_press(player: &mut Player, x: f32, y: f32) { player.press([x, y]) }
    fn player_lift(player: &mut Player) { player.lift() }

    fn player_set_seed(player: &mut Player, seed: u32) { player.set_seed(seed) }
    fn player_set_rotation(player: &mut Player, degrees: f32) { player.set_rotation(degrees) }
    fn player_set_scale(player: &mut Player, scale: f32) { player.set_scale(scale) }
    fn player_set_flipped(player: &mut Player, flipped: bool) { player.set_flipped(flipped) }
    fn player_set_speed(player: &mut Player, speed: f64) { player.set_speed(speed) }
    fn player_set_follows_paths(player: &mut Player, follows: bool) { player.set_follows_paths(follows) }
    fn player_set_tint(player: &mut Player, red: f32, green: f32, blue: f32, alpha: f32) {
        player.set_tint(Color::new(red, green, blue, alpha))
    }

    /// Texts: the path layer, and the strokes.
    fn player_set_strokes(player: &mut Player) -> bool {
        attempt(|| player.set_strokes(name(0).as_deref(), strokes(&text(1))?)).is_some()
    }

    /// Text: the path layer.
    fn player_start_tracing(player: &mut Player) -> bool {
        attempt(|| player.start_tracing(name(0).as_deref())).is_some()
    }
    fn player_stop_tracing(player: &mut Player) { player.stop_tracing() }
    fn player_trace_down(player: &mut Player, x: f32, y: f32) { player.trace_down([x, y]) }
    fn player_trace_move(player: &mut Player, x: f32, y: f32) { player.trace_move([x, y]) }
    fn player_trace_up(player: &mut Player) { player.trace_up() }
    fn player_trace_from(player: &mut Player, stroke: usize) { player.trace_from(stroke) }
    fn player_trace_events(player: &mut Player) -> bool { reply_with_any(player.trace_events().map(json_trace_event)) }
    fn player_pen(player: &Player) {
        reply(player.tracer().map(|tracer| {
            let pen = player.pose().then(&tracer.pen());
            object! {
                x: pen.position.x,
                y: pen.position.y,
                rotation: pen.rotation,
                held: tracer.is_held(),
                strokesDone: tracer.strokes_done(),
                progress: tracer.progress(),
                finished: tracer.is_finished(),
            }
        }));
    }

    /// Texts: the clip layer, and the label. A number that is NaN was left out.
    fn clip_play(player: &mut Player, from: f64, times: f64) -> bool {
        let [from, times] = [from, times].map(|number| given(number).map(|number| number as u32));
        command(player, |clip| clip.play(Play { label: name(1).map(Into::into), from, times }))
    }
    fn clip_set_frame_rate(player: &mut Player, rate: f64) -> bool {
        command(player, |clip| clip.set_frame_rate(given(rate)))
    }
    fn clip_replay(player: &mut Player) -> bool { plain_command(player, |clip| clip.replay()) }
    fn clip_pause(player: &mut Player) -> bool { plain_command(player, |clip| clip.pause()) }
    fn clip_resume(player: &mut Player) -> bool { plain_command(player, |clip| clip.resume()) }
    fn clip_stop(player: &mut Player) -> bool { plain_command(player, |clip| clip.stop()) }
    /// Text: the clip layer. It gives 0 if no frame shows.
    fn clip_frame(player: &Player) -> u32 {
        player.effect().preset().find(&text(0)).and_then(|index| player.clip_frame(index)).unwrap_or(0)
    }
}

fn given(number: f64) -> Option<f64> {
    Some(number).filter(|number| !number.is_nan())
}

/// Commands the clip layer that the first text names.
fn command(player: &mut Player, give: impl FnOnce(&mut ClipControl) -> Result<()>) -> bool {
    attempt(|| give(&mut player.clip(&text(0))?)).is_some()
}

fn plain_command(player: &mut Player, give: fn(&mut ClipControl)) -> bool {
    attempt(|| player.clip(&text(0)).map(|mut clip| give(&mut clip))).is_some()
}

fn json_trace_event(event: TraceEvent) -> Json {
    match event {
        TraceEvent::Grabbed { stroke } => object! { kind: "grabbed", stroke: stroke },
        TraceEvent::Checkpoint { stroke, checkpoint } => {
            object! { kind: "checkpoint", stroke: stroke, checkpoint: checkpoint }
        }
        TraceEvent::StrokeDone { stroke, accuracy } => {
            object! { kind: "stroke_done", stroke: stroke, accuracy: accuracy }
        }
        TraceEvent::Refused { stroke, reason } => {
            object! { kind: "refused", stroke: stroke, reason: reason.name(), advice: reason.advice() }
        }
        TraceEvent::Finished => object! { kind: "finished" },
    }
}
