//! The words and braces that entity lumps, Hammer sources and materials are written in.

#[derive(PartialEq)]
pub enum Token<'a> {
    Open,
    Close,
    Text(&'a str),
}

/// Takes the next token off `rest`. Quotes have no escapes, and may hold braces and line breaks.
pub fn next_token<'a>(rest: &mut &'a str) -> Option<Token<'a>> {
    let is_space = |c: char| c <= ' ' || c == '\u{feff}';
    *rest = rest.trim_start_matches(is_space);
    while rest.starts_with("//") {
        *rest = rest.split_once('\n').unwrap_or_default().1.trim_start_matches(is_space);
    }
    let (token, after) = match rest.chars().next()? {
        '{' => (Token::Open, &rest[1..]),
        '}' => (Token::Close, &rest[1..]),
        '"' => {
            let (quoted, after) = rest[1..].split_once('"').unwrap_or((&rest[1..], ""));
            (Token::Text(quoted), after)
        }
        _ => {
            let end = rest.find(|c| is_space(c) || c == '{' || c == '}').unwrap_or(rest.len());
            (Token::Text(&rest[..end]), &rest[end..])
        }
    };
    *rest = after;
    Some(token)
}
