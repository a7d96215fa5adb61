//! S-expressions with their byte spans.

use std::ops::Range;

use waysmith_files::InputError;

const MAX_DEPTH: usize = 64;

/// A word or a list.
pub struct SExpr {
    pub span: Range<usize>,
    /// The word in lower case, or empty for a list.
    pub word: String,
    pub items: Vec<SExpr>,
}

impl SExpr {
    /// The first word of a list.
    pub fn head(&self) -> &str {
        self.items.first().map_or("", |first| &first.word)
    }

    /// The items of a list after the first.
    pub fn tail(&self) -> &[SExpr] {
        self.items.get(1..).unwrap_or_default()
    }

    /// An error that points at this expression, or only at the head of a long list.
    pub fn error(&self, message: impl Into<String>, help: impl Into<String>) -> InputError {
        let end = match self.items.first() {
            Some(head) if self.span.len() > 100 => head.span.start + head.word.len(),
            _ => self.span.end,
        };
        InputError::at(self.span.start..end, message, help)
    }
}

/// Commas count as space, since the Botrix thesis printed its lists with them.
fn is_space(character: char) -> bool {
    character.is_whitespace() || character == ','
}

/// Returns the expressions at the top level.
pub fn parse(text: &str) -> Result<Vec<SExpr>, InputError> {
    let list = |start: usize| SExpr { span: start..start + 1, word: String::new(), items: Vec::new() };
    let mut current = list(0);
    let mut enclosing = Vec::new();
    let mut offset = 0;
    while let Some(character) = text[offset..].chars().next() {
        let (start, rest) = (offset, &text[offset..]);
        offset += character.len_utf8();
        match character {
            ';' => offset = start + rest.find(['\n', '\r']).unwrap_or(rest.len()),
            '(' if enclosing.len() == MAX_DEPTH => {
                return Err(
                    list(start).error(format!("lists are nested more than {MAX_DEPTH} deep"), "flatten them")
                );
            }
            '(' => enclosing.push(std::mem::replace(&mut current, list(start))),
            ')' => {
                let stray = || list(start).error("this `)` closes nothing", "remove it, or one before it");
                current.span.end = offset;
                let done = std::mem::replace(&mut current, enclosing.pop().ok_or_else(stray)?);
                current.items.push(done);
            }
            _ if is_space(character) => {}
            _ => {
                offset =
                    start + rest.find(|next| is_space(next) || "();".contains(next)).unwrap_or(rest.len());
                current.items.push(SExpr {
                    span: start..offset,
                    word: text[start..offset].to_lowercase(),
                    items: Vec::new(),
                });
            }
        }
    }
    if enclosing.is_empty() {
        Ok(current.items)
    } else {
        Err(current.error("this `(` is never closed", "add the missing `)`"))
    }
}

/// Whether a lower-case word is a valid PDDL name.
pub fn is_symbol(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_lowercase())
        && word.chars().all(|character| character.is_ascii_alphanumeric() || "-_".contains(character))
}

/// A comment that cannot leave its line. It is ASCII, which is all that some planners read.
pub fn comment(text: &str) -> String {
    let plain =
        |character: char| if character == ' ' || character.is_ascii_graphic() { character } else { '?' };
    "; ".chars().chain(text.chars().map(plain)).collect()
}
