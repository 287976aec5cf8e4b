//! Text to and from JavaScript, as UTF-16 so that it needs no `TextEncoder` or `TextDecoder`.

use std::cell::RefCell;

use streakline::{Event, Result};

use crate::export;
use crate::json::{Json, ToJson, object};

thread_local! {
    static ARGUMENTS: RefCell<[Vec<u16>; 2]> = const { RefCell::new([Vec::new(), Vec::new()]) };
    static REPLY: RefCell<Vec<u16>> = const { RefCell::new(Vec::new()) };
}

export! {
    /// Room for a text argument of the next call.
    fn mailbox_argument(index: usize, length: usize) -> *mut u16 {
        ARGUMENTS.with_borrow_mut(|arguments| {
            arguments[index] = vec![0; length];
            arguments[index].as_mut_ptr()
        })
    }

    /// The JSON that the last call replied with.
    fn mailbox_reply() -> *const u16 {
        REPLY.with_borrow(|reply| reply.as_ptr())
    }

    fn mailbox_reply_length() -> usize {
        REPLY.with_borrow(Vec::len)
    }
}

pub fn text(index: usize) -> String {
    ARGUMENTS.with_borrow_mut(|arguments| String::from_utf16_lossy(&std::mem::take(&mut arguments[index])))
}

/// A text argument that may be left out. No layer or label has an empty name.
pub fn name(index: usize) -> Option<String> {
    Some(text(index)).filter(|name| !name.is_empty())
}

pub fn reply(value: impl ToJson) {
    REPLY.set(value.to_json().0.encode_utf16().collect());
}

/// `None` after replying with the error's message.
pub fn attempt<T>(job: impl FnOnce() -> Result<T>) -> Option<T> {
    job().map_err(|error| reply(error.to_string())).ok()
}

/// Replies with the items and gives `true`, unless there are none.
pub fn reply_with_any(items: impl Iterator<Item = Json>) -> bool {
    let items: Vec<_> = items.collect();
    (!items.is_empty()).then(|| reply(items)).is_some()
}

pub fn json_event(event: Event) -> Json {
    object! { kind: event.kind.name(), layer: event.layer.as_deref(), name: event.name.as_deref(), time: event.time }
}
