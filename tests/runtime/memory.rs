use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use streakline::{DrawList, Player, Triangles, Vec2};

use crate::support::*;

thread_local! {
    /// This thread's allocations so far, and the bytes that it holds.
    static USED: Cell<(usize, isize)> = const { Cell::new((0, 0)) };
}

struct Counting;

// SAFETY: it passes every call on to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        USED.set((USED.get().0 + 1, USED.get().1 + layout.size() as isize));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        USED.set((USED.get().0, USED.get().1 - layout.size() as isize));
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn playing_allocates_nothing_once_warm() {
    for (name, effect) in gallery() {
        let (mut player, mut list, mut triangles) = (Player::new(&effect), DrawList::new(), Triangles::default());
        let mut play = || {
            player.teleport(Vec2::X * 80.0);
            player.restart();
            for step in 0..360 {
                player.move_to(Vec2::from_angle(step as f32 * 0.05) * 80.0);
                player.advance(1.0 / 60.0);
                list.clear();
                // Drawing again joins a crowd.
                (0..3).for_each(|_| player.draw(&mut list));
                triangles.fill(&list, |_| [1, 1]);
            }
        };
        play();
        let before = USED.get().0;
        play();
        assert_eq!(USED.get().0, before, "{name}");
    }
}

#[test]
fn the_fountain_takes_at_most_64_bytes_a_particle() {
    let before = USED.get().1;
    let mut player = Player::new(&particles("rate: 66667, life: (1, 2), speed: (50, 150), gravity: (0, 100)"));
    let mut list = DrawList::new();
    for _ in 0..180 {
        player.advance(1.0 / 60.0);
        list.clear();
        player.draw(&mut list);
    }
    let each = (USED.get().1 - before) as usize / list.sprites().len();
    assert!(list.sprites().len().abs_diff(100_000) < 1000 && (32..=64).contains(&each), "{each}");
}

#[test]
fn a_player_can_be_sent_to_another_thread() {
    let mut player = Player::new(&particles("rate: 10, speed: 5"));
    player.seek(1.0);
    let here = frame(&player);
    assert_eq!(std::thread::spawn(move || frame(&player)).join().unwrap(), here);
}

#[test]
#[cfg(feature = "files")]
fn all_cores_draw_what_one_does() {
    let effect = effect(
        r#"(name: "a", kind: Particles(rate: 50001, bursts: [(count: 7001, at: 0.5, sites: 3, area: (90, 90))], life: (0.5, 1), speed: 90)),
        (kind: Particles(source: (layer: "a"), bursts: [(count: 3)], life: 0.2, speed: 9))"#,
    );
    let (mut player, mut list) = (Player::new(&effect), DrawList::new());
    player.seek(1.234_567);
    let threads = rayon::ThreadPoolBuilder::new().num_threads(5).build().unwrap();
    threads.install(|| (0..2).for_each(|layer| player.draw_layer_on_all_cores(layer, &mut list)));
    assert!(effect.max_particles() > 200_000 && difference(&list, &frame(&player)) < 0.001);
}
