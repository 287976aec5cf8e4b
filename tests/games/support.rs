use std::time::{Duration, Instant};

use streakline::{DrawList, Effect};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub fn effect(text: &str) -> Effect {
    Effect::from_ron(text).unwrap()
}

pub fn drawn(draw: impl FnOnce(&mut DrawList)) -> DrawList {
    let mut list = DrawList::new();
    draw(&mut list);
    list
}

/// Asks until there is an answer.
#[track_caller]
pub fn eventually<T>(what: &str, mut answer: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(60);
    let tries = std::iter::repeat_with(|| std::thread::sleep(Duration::from_millis(30)));
    tries.take_while(|()| Instant::now() < deadline).find_map(|()| answer()).unwrap_or_else(|| panic!("no {what}"))
}
