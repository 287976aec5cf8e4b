//! The editor, driven by pointer and keyboard. Tests that need a GPU adapter or a window are ignored unless asked for.

mod canvas;
mod clips;
mod documents;
mod exporting;
mod gpu;
mod importing;
mod inspector;
mod layers;
mod paths;
mod random_use;
mod support;
mod window;
