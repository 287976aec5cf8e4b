//! The runtime as a WebAssembly module with no imports. `web/src/module.ts` lists its exports.
//!
//! Calls take numbers alone, so that the module runs in hosts that lack what generated bindings expect. An object is the
//! address of its box, which JavaScript owns and frees once. Text goes through [`mailbox`].

mod effect;
mod json;
mod list;
mod mailbox;
mod player;
mod pool;

/// Exports each function under its own name.
macro_rules! export {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {
        $(
            $(#[$doc])*
            // SAFETY: each name starts with its object's, and no library in the module has such a symbol.
            #[unsafe(no_mangle)]
            extern "C" fn $name($($argument: $type),*) $(-> $result)? $body
        )*
    };
}
use export;
