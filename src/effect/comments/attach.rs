//! Attaches each comment of a text to the value that it was typed at.

use super::outline::{Outline, Transition};
use crate::base::comments::{Comment, Placement, Segment};
use crate::base::params::Value;
use crate::effect::lexer::{Token, TokenKind, tokenize};

/// `root` is what `text` has been parsed into.
pub fn attach(text: &str, mut root: Value) {
    if cfg!(streakline_play_only) || !text.contains('/') {
        return;
    }
    let is_code = |token: &Token| token.kind != TokenKind::Comment;
    let (mut outline, mut tokens) = (Outline::default(), tokenize(text));
    let (mut code, mut leading) = (tokens.clone().filter(is_code).peekable(), String::new());
    let mut attach_at = |path: &[Segment], placement, text: String| {
        if !text.is_empty() {
            _ = store(&mut root, path, Comment { path: Vec::new(), placement, text });
        }
    };
    while let Some(token) = tokens.next() {
        code.next_if(|_| is_code(&token));
        match outline.advance(&token, code.peek()) {
            Transition::Starts => attach_at(&outline.path, Placement::Above, std::mem::take(&mut leading)),
            Transition::Closes => attach_at(&outline.path, Placement::BeforeClose, std::mem::take(&mut leading)),
            Transition::None if is_code(&token) => {}
            Transition::None => {
                let comment = token.text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
                let precedes_value = tokens
                    .clone()
                    .next()
                    .is_some_and(|next| !next.starts_line && matches!(next.kind, TokenKind::Open | TokenKind::Scalar));
                let is_trailing = !token.starts_line && leading.is_empty();
                match outline.item().filter(|item| is_trailing && (item.is_open || !precedes_value)) {
                    Some(item) if item.first_line == outline.line => {
                        attach_at(&outline.path, Placement::EndOfFirstLine, comment)
                    }
                    Some(_) => attach_at(&outline.path, Placement::EndOfLastLine, comment),
                    None => leading.extend([if leading.is_empty() { "" } else { "\n" }, &comment]),
                }
            }
        }
    }
    attach_at(&[], Placement::Below, leading);
}

/// Stores `comment` in the innermost settings on `path` that store comments, or returns it if there are none.
fn store(value: &mut Value, path: &[Segment], comment: Comment) -> Result<(), Comment> {
    match (value, path) {
        (Value::Optional(optional), _) => match optional.inner() {
            Some(mut inner) => store(&mut inner, path, comment),
            None => Err(comment),
        },
        (Value::Choice(choice), _) => match choice.settings() {
            Some(group) => store(&mut Value::Group(group), path, comment),
            None => Err(comment),
        },
        (Value::List(list), [Segment::Index(index), rest @ ..]) if *index < list.count() => {
            store(&mut list.entry(*index), rest, comment)
        }
        (Value::Group(group), _) => {
            let field =
                |segment: &Segment| group.fields().iter().position(|field| *segment == Segment::Key(field.name.into()));
            let stored = match path.first().and_then(field) {
                Some(index) => store(&mut group.get(index), &path[1..], comment),
                None => Err(comment),
            };
            let (Err(comment), Some(comments)) = (&stored, group.comments_mut()) else { return stored };
            match comments.0.last_mut().filter(|last| last.path == path && last.placement == comment.placement) {
                Some(last) => last.text.extend(["\n", &comment.text]),
                None => comments.0.push(Comment { path: path.to_vec(), ..comment.clone() }),
            }
            Ok(())
        }
        _ => Err(comment),
    }
}
