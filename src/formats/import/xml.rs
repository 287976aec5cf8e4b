//! XML as people's tools write it.

use roxmltree::{Document, Node, ParsingOptions};

use super::Input;
use crate::base::error::{Error, Result, bail};
use crate::base::limits::PRESET_ENTRIES;

/// The name of the first element, without its prefix. It is found even in a file that does not parse.
pub fn root_name<'a>(input: &Input<'a>) -> Option<&'a str> {
    let mut rest = input.text().ok()?.trim_start().strip_prefix('<')?;
    while !rest.starts_with(char::is_alphabetic) {
        let after_comment = if rest.starts_with("!--") { rest.split_once("-->")?.1 } else { rest };
        rest = after_comment.split_once('<')?.1;
    }
    rest.split(|letter: char| letter.is_whitespace() || "/>".contains(letter)).next()?.rsplit(':').next()
}

/// A DOCTYPE is allowed, and never fetched.
pub fn parse(text: &str) -> Result<Document<'_>> {
    let options = ParsingOptions { allow_dtd: true, nodes_limit: PRESET_ENTRIES.max as u32, ..Default::default() };
    Document::parse_with_options(text.trim_start(), options).map_err(|error| match error {
        roxmltree::Error::NodesLimitReached => Error::new(format_args!("it is past the limit of {PRESET_ENTRIES}")),
        error => Error::new(format_args!("it is not valid XML: {error}")),
    })
}

pub fn child<'a, 'text>(node: Node<'a, 'text>, name: &str) -> Option<Node<'a, 'text>> {
    node.children().find(|child| child.tag_name().name().eq_ignore_ascii_case(name))
}

/// All the text directly in an element, which comments may have cut into parts.
pub fn content(node: Node) -> String {
    node.children().filter(Node::is_text).filter_map(|part| part.text()).collect()
}

/// An attribute's number, or `None` if it is missing or empty.
pub fn number(node: Node, attribute: &str) -> Result<Option<f64>> {
    let Some(text) = node.attribute(attribute).map(str::trim).filter(|text| !text.is_empty()) else { return Ok(None) };
    match text.parse() {
        Ok(number) if f64::is_finite(number) => Ok(Some(number)),
        _ => bail!("`{attribute}` of <{}> is \"{text:.40}\", which is not a number", node.tag_name().name()),
    }
}
