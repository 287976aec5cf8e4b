//! Tracks which value of a valid RON text each token belongs to.

use crate::base::comments::Segment;
use crate::effect::lexer::{Token, TokenKind};

/// A field with its value, a list entry, or the root value.
#[derive(Clone, Copy, Default)]
pub struct Item {
    /// The number of items before it in its brackets.
    index: usize,
    /// Its comma has not been reached.
    pub is_open: bool,
    /// The number of `Some(` around a list that it is within. They add no segment to a path.
    wrapper_depth: usize,
    pub first_line: usize,
}

/// What a token does to the value at [`Outline::path`].
#[derive(Clone, Copy, PartialEq)]
pub enum Transition {
    Starts,
    Closes,
    None,
}

#[derive(Default)]
pub struct Outline {
    /// After a comma it is still the path of the value before.
    pub path: Vec<Segment>,
    /// The item at each prefix of `path`, the root first.
    items: Vec<Item>,
    /// The last token opened a bracket, so the next starts the first item in it.
    expects_first_item: bool,
    follows_some: bool,
    /// Counts the lines that have tokens.
    pub line: usize,
}

impl Outline {
    /// `None` before the root value.
    pub fn item(&self) -> Option<Item> {
        self.items.last().copied()
    }

    /// `next` is the first later token that is not a comment.
    pub fn advance(&mut self, token: &Token, next: Option<&Token>) -> Transition {
        self.line += usize::from(token.starts_line);
        if matches!(token.kind, TokenKind::Comment | TokenKind::Attribute) {
            return Transition::None;
        }
        let is_first = std::mem::take(&mut self.expects_first_item);
        let follows_some = std::mem::replace(&mut self.follows_some, token.text == "Some");
        let is_start = matches!(token.kind, TokenKind::Open | TokenKind::Scalar)
            && (is_first || self.item().is_none_or(|item| !item.is_open));
        if is_start {
            self.start_item(token, is_first, next.is_some_and(|next| next.kind == TokenKind::Colon));
        }
        let Some(item) = self.items.last_mut() else { return Transition::None };
        match token.kind {
            TokenKind::Open if follows_some && next.is_some_and(|next| next.kind == TokenKind::Open) => {
                item.wrapper_depth += 1
            }
            TokenKind::Open => self.expects_first_item = true,
            TokenKind::Comma if item.wrapper_depth == 0 => item.is_open = false,
            TokenKind::Close if is_first => return Transition::Closes,
            TokenKind::Close if item.wrapper_depth > 0 => item.wrapper_depth -= 1,
            TokenKind::Close => {
                self.path.pop();
                self.items.pop();
                return Transition::Closes;
            }
            _ => {}
        }
        if is_start { Transition::Starts } else { Transition::None }
    }

    fn start_item(&mut self, token: &Token, is_first: bool, is_key: bool) {
        let previous = if is_first { None } else { self.path.pop().and(self.items.pop()) };
        let index = previous.map_or(0, |previous| previous.index + 1);
        if !self.items.is_empty() {
            let key = || token.text.trim_start_matches("r#").to_ascii_lowercase().into();
            self.path.push(if is_key { Segment::Key(key()) } else { Segment::Index(index) });
        }
        self.items.push(Item { index, is_open: true, wrapper_depth: 0, first_line: self.line });
    }
}
