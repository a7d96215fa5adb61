//! Nested blocks of keys and values, with their order and their lines.

use crate::Problem;
use crate::tokens::{Token, Tokens, line_breaks};

/// Hammer nests six deep, and a little more with nested visgroups.
const DEEPEST: usize = 64;
/// Bounds the memory that a file of nothing but short words takes. Hammer writes one in about 10 bytes.
const MOST_WORDS: usize = 16_000_000;
const STRAY_MARK: &str = "look for a stray quote or brace, or a merge conflict, at or above this line";

#[derive(Default)]
pub struct Block<'a> {
    pub name: &'a str,
    pub line: u32,
    pub pairs: Vec<(&'a str, &'a str)>,
    pub blocks: Vec<Block<'a>>,
}

impl<'a> Block<'a> {
    /// The whole text, as a block with no name.
    pub fn parse(text: &'a str) -> Result<Self, Problem> {
        if text.len() > MOST_WORDS {
            let words = Tokens::new(text.as_bytes()).take(MOST_WORDS + 1);
            Problem::check_limit("keys, values and braces", words.count(), MOST_WORDS)?;
        }
        let (mut tokens, mut line) = (Tokens::new(text.as_bytes()), 1);
        let (mut block, mut outer) = (Self::default(), Vec::new());
        loop {
            let before = tokens.position;
            let Some(token) = tokens.next() else { break };
            line += line_breaks(&text.as_bytes()[before..tokens.position]);
            let fault = |what: &str| Problem::InSource {
                line,
                hammer_id: None,
                what: what.into(),
                remedy: STRAY_MARK,
            };
            let name = match token {
                Token::Text(name) => &text[name],
                Token::Open => return Err(fault("this block has no name")),
                Token::Close => {
                    let parent = outer.pop().ok_or_else(|| fault("this `}` closes nothing"))?;
                    let closed = std::mem::replace(&mut block, parent);
                    block.blocks.push(closed);
                    continue;
                }
            };
            if name.starts_with("<<<<<<<") {
                return Err(fault("a merge is unfinished"));
            } else if name.contains('\n') {
                return Err(fault("a quote is not closed"));
            } else if name.starts_with("[$") || name.starts_with("[!$") {
                // A material may say after a value which platform it is for.
                continue;
            }
            let before = tokens.position;
            match tokens.next() {
                Some(Token::Text(value)) => block.pairs.push((name, &text[value])),
                Some(Token::Open) if outer.len() == DEEPEST => {
                    return Err(fault(&format!("blocks are nested more than {DEEPEST} deep")));
                }
                Some(Token::Open) => {
                    outer.push(std::mem::replace(&mut block, Self { name, line, ..Self::default() }))
                }
                Some(Token::Close) => return Err(fault("this key has no value")),
                None => break,
            }
            line += line_breaks(&text.as_bytes()[before..tokens.position]);
        }
        if outer.is_empty() {
            return Ok(block);
        }
        let remedy = "the file is cut short or lacks a `}`; save it again, or use the .vmx that Hammer keeps";
        Err(block.fault("this block is never closed", remedy))
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// The last value of a key, in any letter case.
    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.pairs.iter().rev().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| *value)
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.blocks.iter().filter(move |block| block.is(name))
    }

    pub fn fault(&self, what: impl Into<String>, remedy: &'static str) -> Problem {
        let hammer_id = self.get("id").and_then(|id| id.parse().ok());
        Problem::InSource { line: self.line, hammer_id, what: what.into(), remedy }
    }
}

/// The numbers of a value such as `(0 0 16) (64 0 16)` or `[0 0 8]`. `None` unless all are finite.
pub fn numbers(text: &str) -> Option<Vec<f64>> {
    let words = text.split(|letter: char| letter.is_whitespace() || "()[]".contains(letter));
    let finite = |word: &str| word.parse().ok().filter(|number: &f64| number.is_finite());
    words.filter(|word| !word.is_empty()).map(finite).collect()
}
