//! Nested blocks of keys and values, in their order. The compiler and the engine parse them by different rules.
//!
//! The `keyvalues-parser` crate sorts keys and knows no conditionals, so it only serves for Steam's own files.

use super::tokens::{TextToken, Tokens, line_breaks, text_of};
use crate::MapProblem;

/// Hammer nests six deep, and a little more with nested visgroups.
const MAX_STRICT_DEPTH: usize = 64;
/// The engine's own limit.
const MAX_LENIENT_DEPTH: usize = 100;
/// Bounds the memory that a file of nothing but short words takes. Hammer writes one token in about 10 bytes.
const MAX_TOKENS: usize = 16_000_000;

/// A block. Names and keys are looked up in any letter case.
#[derive(Default)]
pub struct KeyValues<'a> {
    pub name: &'a str,
    /// Counting from 1. Only the strict parser sets it.
    pub line: u32,
    pub pairs: Vec<(&'a str, &'a str)>,
    pub blocks: Vec<KeyValues<'a>>,
    /// Whether the text ended before its `}`. Only the lenient parser allows that.
    pub is_unclosed: bool,
}

impl<'a> KeyValues<'a> {
    /// Parses a `.vmf` or a material into a nameless root block. Unbalanced quotes and braces are errors.
    pub fn parse_strict(text: &'a str) -> Result<Self, MapProblem> {
        if text.len() > MAX_TOKENS {
            let tokens = Tokens::new(text.as_bytes()).take(MAX_TOKENS + 1);
            MapProblem::check_limit("keys, values and braces", tokens.count(), MAX_TOKENS)?;
        }
        let mut tokens = Tokens::new(text.as_bytes());
        let mut line = 1;
        let mut block = Self::default();
        let mut parents = Vec::new();
        loop {
            let before = tokens.position;
            let Some(token) = tokens.next() else { break };
            line += line_breaks(&text.as_bytes()[before..tokens.position]);
            let error = |what: &str| MapProblem::InVmf {
                line,
                hammer_id: None,
                what: what.into(),
                remedy: "look for a stray quote or brace, or a merge conflict, at or above this line",
            };
            let name = match token {
                TextToken::Text(name) => &text[name],
                TextToken::Open => return Err(error("this block has no name")),
                TextToken::Close => {
                    let parent = parents.pop().ok_or_else(|| error("this `}` closes nothing"))?;
                    let closed = std::mem::replace(&mut block, parent);
                    block.blocks.push(closed);
                    continue;
                }
            };
            if name.starts_with("<<<<<<<") {
                return Err(error("a merge is unfinished"));
            } else if name.contains('\n') {
                return Err(error("a quote is not closed"));
            } else if name.starts_with("[$") || name.starts_with("[!$") {
                // A material may say after a value which platform it is for.
                continue;
            }
            let before = tokens.position;
            match tokens.next() {
                Some(TextToken::Text(value)) => block.pairs.push((name, &text[value])),
                Some(TextToken::Open) if parents.len() == MAX_STRICT_DEPTH => {
                    return Err(error(&format!("blocks are nested more than {MAX_STRICT_DEPTH} deep")));
                }
                Some(TextToken::Open) => {
                    parents.push(block);
                    block = Self { name, line, ..Self::default() };
                }
                Some(TextToken::Close) => return Err(error("this key has no value")),
                None => break,
            }
            line += line_breaks(&text.as_bytes()[before..tokens.position]);
        }
        if parents.is_empty() {
            return Ok(block);
        }
        let remedy = "the file is cut short or lacks a `}`; save it again, or use the .vmx that Hammer keeps";
        Err(block.error("this block is never closed", remedy))
    }

    /// Parses the first block of a file such as `gameinfo.txt` as the engine does: conditionals are evaluated, whatever
    /// follows the block is ignored, and the end of the text stands in for any missing `}`, which mods rely on.
    pub fn parse_lenient(text: &'a str) -> Result<Self, String> {
        let mut tokens = Tokens::new(text.as_bytes());
        match Self::lenient_block(text, &mut tokens, 0) {
            Ok(mut root) => root.blocks.pop().ok_or_else(|| "it has no block in braces".into()),
            Err(what) => Err(format!("line {}: {what}", line_breaks(&tokens.bytes[..tokens.position]) + 1)),
        }
    }

    fn lenient_block(text: &'a str, tokens: &mut Tokens, depth: usize) -> Result<Self, &'static str> {
        if depth > MAX_LENIENT_DEPTH {
            return Err("blocks are nested too deep");
        }
        let mut block = Self::default();
        while let Some(token) = tokens.next() {
            let name = match token {
                TextToken::Text(name) => &text[name],
                TextToken::Open => return Err("this block has no name"),
                TextToken::Close => return Ok(block),
            };
            let applies = take_conditional(tokens);
            match tokens.next() {
                Some(TextToken::Text(value)) => {
                    if take_conditional(tokens) && applies {
                        block.pairs.push((name, &text[value]));
                    }
                }
                Some(TextToken::Open) => {
                    let inner = Self::lenient_block(text, tokens, depth + 1)?;
                    if applies {
                        block.blocks.push(Self { name, ..inner });
                    }
                }
                Some(TextToken::Close) => return Ok(block),
                None => break,
            }
            if depth == 0 && !block.blocks.is_empty() {
                break;
            }
        }
        Ok(Self { is_unclosed: true, ..block })
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// The last value of a key, which is the one that the compiler uses.
    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.pairs.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| *value)
    }

    /// The first value of a key, which is the one that the engine uses.
    pub fn first(&self, key: &str) -> Option<&'a str> {
        self.pairs.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| *value)
    }

    /// The numbers in a value such as `(0 0 16) (64 0 16)` or `[0 0 8]`. `None` unless all are finite.
    pub fn numbers(&self, key: &str) -> Option<Vec<f64>> {
        let words = self.get(key)?.split(|letter: char| letter.is_whitespace() || "()[]".contains(letter));
        let finite = |word: &str| word.parse().ok().filter(|number: &f64| number.is_finite());
        words.filter(|word| !word.is_empty()).map(finite).collect()
    }

    pub fn children(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.blocks.iter().filter(move |block| block.is(name))
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.blocks.iter().find(|block| block.is(name))
    }

    /// An error that points at this block of a `.vmf`.
    pub fn error(&self, what: impl Into<String>, remedy: &'static str) -> MapProblem {
        let hammer_id = self.get("id").and_then(|id| id.parse().ok());
        MapProblem::InVmf { line: self.line, hammer_id, what: what.into(), remedy }
    }
}

/// Consumes a conditional such as `[$WIN32 || !$OSX]`, if one is next. Returns false if it does not hold.
fn take_conditional(tokens: &mut Tokens) -> bool {
    let Some(inside) = tokens.bytes[tokens.position..].trim_ascii_start().strip_prefix(b"[") else {
        return true;
    };
    let Some(end) = inside.iter().position(|byte| b"][\n".contains(byte)).filter(|end| inside[*end] == b']')
    else {
        return true;
    };
    tokens.position = tokens.bytes.len() - inside.len() + end + 1;
    text_of(&inside[..end]).split("||").any(|terms| terms.split("&&").all(holds))
}

fn holds(term: &str) -> bool {
    let term = term.trim().to_ascii_uppercase();
    let is_set = match term.trim_start_matches('!') {
        // To the engine this is any PC, as against a console.
        "$WIN32" => true,
        "$WINDOWS" => cfg!(windows),
        "$LINUX" => cfg!(target_os = "linux"),
        "$OSX" => cfg!(target_os = "macos"),
        "$POSIX" => cfg!(unix),
        _ => false,
    };
    is_set != term.starts_with('!')
}
