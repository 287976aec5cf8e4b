//! Inserts comments into the text that a save writes, which has one field a line.

use std::collections::{HashMap, HashSet};

use super::outline::{Outline, Transition};
use crate::base::comments::{Comment, Comments, Placement, Segment};
use crate::effect::lexer::{TokenKind, tokenize};

const INDENT: &str = "    ";

/// Collects the comments of settings while they are serialized.
#[derive(Default)]
pub struct CommentCollector {
    /// From the root to the value that is being serialized.
    path: Vec<Segment>,
    /// Their paths start at the root.
    comments: Vec<Comment>,
    /// The comments' paths and all their prefixes.
    commented_paths: HashSet<Vec<Segment>>,
}

/// The comments at one line of the text.
#[derive(Clone, Default)]
struct LineComments {
    above: String,
    trailing: String,
    /// Nothing can follow a `//` comment on its line.
    is_terminated: bool,
}

impl CommentCollector {
    pub fn visit_child<T>(&mut self, segment: Segment, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(segment);
        let result = visit(self);
        self.path.pop();
        result
    }

    /// Adds the comments that the current value stores.
    pub fn add(&mut self, comments: &Comments) {
        for comment in &comments.0 {
            let path = [&self.path[..], &comment.path].concat();
            self.commented_paths.extend((0..=path.len()).map(|length| path[..length].to_vec()));
            self.comments.push(Comment { path, ..comment.clone() });
        }
    }

    /// Whether a comment is attached to the current value or within it.
    pub fn is_commented(&self) -> bool {
        self.commented_paths.contains(&self.path)
    }

    /// A comment whose value is gone, or has no line of its own, goes to the nearest value that contains it.
    pub fn insert_into(self, text: String) -> String {
        if self.comments.is_empty() {
            return text;
        }
        let (ranges, lines) = (self.find_line_ranges(&text), text.lines().chain([""]).collect::<Vec<_>>());
        let get_indent = |line: usize| &lines[line][..lines[line].len() - lines[line].trim_start().len()];
        let mut by_line = HashMap::<usize, LineComments>::new();
        for Comment { path, placement, text } in &self.comments {
            let Some(&[first, last]) = (0..=path.len()).rev().find_map(|length| ranges.get(&path[..length])) else {
                continue;
            };
            let is_exact = ranges.contains_key(path);
            let (line, extra_indent, is_trailing) = match placement {
                Placement::EndOfFirstLine | Placement::EndOfLastLine if first == last => (first, "", true),
                Placement::EndOfFirstLine if is_exact => (first, "", true),
                Placement::EndOfLastLine if is_exact => (last, "", true),
                Placement::BeforeClose if is_exact && first < last => (last, INDENT, false),
                Placement::Below => (last + 1, "", false),
                _ => (first, "", false),
            };
            let target = by_line.entry(line).or_default();
            for comment in tokenize(text).filter(|token| token.kind == TokenKind::Comment) {
                if is_trailing && !target.is_terminated {
                    target.trailing.extend([" ", comment.text]);
                    target.is_terminated = comment.text.starts_with("//");
                } else {
                    target.above.extend([get_indent(line), extra_indent, comment.text, "\n"]);
                }
            }
        }
        let mut output = String::with_capacity(text.len());
        for (index, line) in lines.iter().enumerate() {
            let LineComments { above, trailing, .. } = by_line.remove(&index).unwrap_or_default();
            output.extend([&above, *line, &trailing, "\n"]);
        }
        output.truncate(output.trim_end().len());
        output
    }

    /// The indices of the first and last line of each commented value that starts a line.
    fn find_line_ranges(&self, text: &str) -> HashMap<Vec<Segment>, [usize; 2]> {
        let (mut outline, mut tokens, mut ranges) = (Outline::default(), tokenize(text).peekable(), HashMap::new());
        while let Some(token) = tokens.next() {
            match outline.advance(&token, tokens.peek()) {
                Transition::Starts if token.starts_line && self.commented_paths.contains(&outline.path) => {
                    ranges.insert(outline.path.clone(), [outline.line - 1; 2]);
                }
                Transition::Closes if let Some([_, last]) = ranges.get_mut(&outline.path) => *last = outline.line - 1,
                _ => {}
            }
        }
        ranges
    }
}
