//! What games use: the pool, new strokes, the watcher, the adapters and the JavaScript package.

mod egui_painter;
mod macroquad_game;
mod pool;
mod strokes;
mod support;
mod watcher;
mod web;
