//! What games want on top of a player: a pool, new strokes, reloading, and drawing with egui.

#[cfg(feature = "egui")]
mod egui_painter;
mod pool;
mod strokes;
#[cfg(feature = "watch")]
mod watcher;

#[cfg(feature = "egui")]
pub use egui_painter::EguiPainter;
pub use pool::Pool;
#[cfg(feature = "watch")]
pub use watcher::Watcher;
#[cfg(feature = "editor")]
pub(crate) use watcher::may_affect;
