//! The comments of a preset's text, each attached to the value that it was typed at.

use std::borrow::Cow;

/// The comments within one preset, layer or list entry. A save writes each at the same value again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comments(pub(crate) Vec<Comment>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Comment {
    /// From the owner of the [`Comments`] to the value.
    pub path: Vec<Segment>,
    pub placement: Placement,
    /// One or more comments with their delimiters, separated by line breaks.
    pub text: String,
}

/// One step of a path into a preset.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Segment {
    /// A field's name, in lower case.
    Key(Cow<'static, str>),
    Index(usize),
}

/// Where a comment is, relative to its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Placement {
    Above,
    EndOfFirstLine,
    /// On a line of its own before the closing bracket.
    BeforeClose,
    EndOfLastLine,
    Below,
}

impl Comments {
    /// Comments that stand above their owner. `text` includes their delimiters, and anything else in it is dropped.
    pub fn above(text: &str) -> Self {
        let comment = Comment { path: Vec::new(), placement: Placement::Above, text: text.trim().into() };
        Self(Vec::from_iter(Some(comment).filter(|comment| !comment.text.is_empty())))
    }
}
