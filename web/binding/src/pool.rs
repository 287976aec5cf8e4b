//! A pool's methods.

use streakline::{Effect, Player, Pool};

use crate::export;
use crate::list::List;
use crate::mailbox::{json_event, reply_with_any};

export! {
    fn pool_new() -> Box<Pool> { Box::default() }
    fn pool_free(pool: Box<Pool>) { drop(pool) }
    /// The player may be used until the pool's next call.
    fn pool_fire(pool: &mut Pool, effect: &Effect, x: f32, y: f32) -> *mut Player { pool.fire(effect, [x, y]) }
    fn pool_advance(pool: &mut Pool, dt: f64) -> bool { reply_with_any(pool.advance(dt).map(json_event)) }
    fn pool_draw(pool: &Pool, list: &mut List) { pool.draw(&mut list.drawn) }
    fn pool_replace(pool: &mut Pool, effect: &Effect, edited: &Effect) { pool.replace(effect, edited) }
    fn pool_len(pool: &Pool) -> usize { pool.len() }
    fn pool_clear(pool: &mut Pool) { pool.clear() }
}
