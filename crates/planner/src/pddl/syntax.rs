//! Lists and words, with the places where they stand.

use std::ops::Range;

use waysmith_files::InputError;

const DEEPEST: usize = 64;

pub struct Node {
    pub span: Range<usize>,
    /// In lower case. Empty for a list.
    pub word: String,
    pub items: Vec<Node>,
}

impl Node {
    /// The first word of a list.
    pub fn head(&self) -> &str {
        self.items.first().map_or("", |first| &first.word)
    }

    /// What follows that.
    pub fn rest(&self) -> &[Node] {
        self.items.get(1..).unwrap_or_default()
    }

    /// A long list is pointed at by its beginning.
    pub fn mistake(&self, message: impl Into<String>, help: impl Into<String>) -> InputError {
        let end = self
            .items
            .first()
            .filter(|_| self.span.len() > 100)
            .map_or(self.span.end, |first| first.span.start + first.word.len());
        InputError::at(self.span.start..end, message, help)
    }
}

/// Commas count as space, since the thesis printed its lists with them.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() || letter == ','
}

/// Everything at the top level.
pub fn parse(text: &str) -> Result<Vec<Node>, InputError> {
    let list = |start: usize| Node { span: start..start + 1, word: String::new(), items: Vec::new() };
    let (mut current, mut outer, mut at) = (list(0), Vec::new(), 0);
    while let Some(letter) = text[at..].chars().next() {
        let (start, rest) = (at, &text[at..]);
        at += letter.len_utf8();
        match letter {
            ';' => at = start + rest.find(['\n', '\r']).unwrap_or(rest.len()),
            '(' if outer.len() == DEEPEST => {
                return Err(
                    list(start).mistake(format!("lists are nested more than {DEEPEST} deep"), "flatten them")
                );
            }
            '(' => outer.push(std::mem::replace(&mut current, list(start))),
            ')' => {
                let stray = || list(start).mistake("this `)` closes nothing", "remove it, or one before it");
                current.span.end = at;
                let done = std::mem::replace(&mut current, outer.pop().ok_or_else(stray)?);
                current.items.push(done);
            }
            _ if is_space(letter) => {}
            _ => {
                at = start + rest.find(|next| is_space(next) || "();".contains(next)).unwrap_or(rest.len());
                current.items.push(Node {
                    span: start..at,
                    word: text[start..at].to_lowercase(),
                    items: Vec::new(),
                });
            }
        }
    }
    if outer.is_empty() {
        Ok(current.items)
    } else {
        Err(current.mistake("this `(` is never closed", "add the missing `)`"))
    }
}

/// Whether a planner takes it for a name.
pub fn is_symbol(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_lowercase())
        && word.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter))
}

/// Text that stays within its line, and within ASCII, which is all that some planners read.
pub fn comment(text: &str) -> String {
    let plain = |letter: char| if letter == ' ' || letter.is_ascii_graphic() { letter } else { '?' };
    "; ".chars().chain(text.chars().map(plain)).collect()
}
