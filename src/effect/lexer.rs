//! Splits RON text into tokens, for what the RON parser does not report: comments, and the version before the rest.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Open,
    Close,
    Comma,
    Colon,
    Comment,
    /// `#![enable(..)]`.
    Attribute,
    /// An identifier, a number or a string.
    Scalar,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// Whether a line break separates it from the previous token, or it is the first.
    pub starts_line: bool,
}

/// It accepts any text, valid RON or not.
pub fn tokenize(text: &str) -> impl Iterator<Item = Token<'_>> + Clone {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_ascii_start();
        let offset = text.len() - rest.len();
        let starts_line = end == 0 || text.as_bytes()[end..offset].contains(&b'\n');
        let find = |is_end: fn(&u8) -> bool| {
            rest.as_bytes()[1..].iter().position(is_end).map_or(rest.len(), |index| index + 1)
        };
        let (kind, length) = match rest.as_bytes() {
            [] => return None,
            [b'(' | b'[' | b'{', ..] => (TokenKind::Open, 1),
            [b')' | b']' | b'}', ..] => (TokenKind::Close, 1),
            [b',', ..] => (TokenKind::Comma, 1),
            [b':', ..] => (TokenKind::Colon, 1),
            [b'/', b'/', ..] => (TokenKind::Comment, find(|&byte| byte == b'\n')),
            [b'/', b'*', ..] => (TokenKind::Comment, measure_block_comment(rest.as_bytes())),
            [b'#', ..] => (TokenKind::Attribute, (find(|&byte| byte == b']') + 1).min(rest.len())),
            [b'"', ..] => (TokenKind::Scalar, measure_string(rest.as_bytes())),
            _ => {
                let measure_word = || find(|byte| byte.is_ascii_whitespace() || b"()[]{},:/\"".contains(byte));
                (TokenKind::Scalar, measure_raw_string(rest).unwrap_or_else(measure_word))
            }
        };
        end = offset + length;
        Some(Token { kind, text: &rest[..length], starts_line })
    })
}

/// The value of the top-level `version` field.
pub fn find_version(text: &str) -> Option<f64> {
    let (mut depth, mut tokens) = (0, tokenize(text).filter(|token| token.kind != TokenKind::Comment));
    loop {
        let token = tokens.next()?;
        match token.kind {
            TokenKind::Open => depth += 1,
            TokenKind::Close => depth -= 1,
            TokenKind::Scalar if depth == 1 && token.text.eq_ignore_ascii_case("version") => {
                return tokens.nth(1)?.text.trim_matches('"').parse().ok();
            }
            _ => {}
        }
    }
}

fn measure_string(bytes: &[u8]) -> usize {
    let mut index = 1;
    while index < bytes.len() && bytes[index] != b'"' {
        index += if bytes[index] == b'\\' { 2 } else { 1 };
    }
    (index + 1).min(bytes.len())
}

/// `None` unless `text` starts as `r#"..."#` does.
fn measure_raw_string(text: &str) -> Option<usize> {
    let after_prefix = text.strip_prefix('r')?;
    let contents = after_prefix.trim_start_matches('#').strip_prefix('"')?;
    let terminator = format!("\"{}", &after_prefix[..after_prefix.len() - contents.len() - 1]);
    Some(text.len() - contents.split_once(&terminator).map_or(0, |(_, rest)| rest.len()))
}

/// RON's block comments nest.
fn measure_block_comment(bytes: &[u8]) -> usize {
    let (mut depth, mut index) = (0, 0);
    while index < bytes.len() {
        match bytes[index..] {
            [b'/', b'*', ..] => (depth, index) = (depth + 1, index + 2),
            [b'*', b'/', ..] if depth == 1 => return index + 2,
            [b'*', b'/', ..] => (depth, index) = (depth - 1, index + 2),
            _ => index += 1,
        }
    }
    bytes.len()
}
