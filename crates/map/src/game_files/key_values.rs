//! KeyValues as the engine reads them: in order, with conditionals, and with no escapes.
//!
//! `keyvalues-parser` sorts keys and knows no conditionals, so it only serves for Steam's own files.

use std::path::Path;

use super::GameWarning;
use crate::file::read_up_to;
use crate::tokens::{Token, Tokens, line_breaks, text_of};

pub const MOST_BYTES: usize = 1 << 20;
/// The engine's own limit.
const DEEPEST: usize = 100;

#[derive(Default)]
pub struct KeyValues {
    pub pairs: Vec<(String, String)>,
    blocks: Vec<(String, KeyValues)>,
    /// The engine takes the end of the file for any `}` that is missing, and mods rely on that.
    pub is_closed: bool,
}

impl KeyValues {
    /// The first block of a file, whatever its name.
    pub fn read(file: &Path) -> Result<Self, GameWarning> {
        let unreadable = |cause| GameWarning::UnreadableList { file: file.to_owned(), cause };
        let bytes = read_up_to(file, MOST_BYTES).map_err(|error| unreadable(error.problem.to_string()))?;
        let mut tokens = Tokens::new(&bytes);
        match Self::parse(&mut tokens, 0) {
            Ok(mut whole) => match whole.blocks.pop() {
                Some((_, root)) => Ok(root),
                None => Err(unreadable("it has no block in braces".into())),
            },
            Err(fault) => {
                let line = line_breaks(&bytes[..tokens.position]) + 1;
                Err(unreadable(format!("line {line}: {fault}")))
            }
        }
    }

    fn parse(tokens: &mut Tokens, depth: usize) -> Result<Self, &'static str> {
        if depth > DEEPEST {
            return Err("blocks are nested too deep");
        }
        let mut block = Self::default();
        while let Some(token) = tokens.next() {
            let key = match token {
                Token::Text(key) => text_of(&tokens.bytes[key]).into_owned(),
                Token::Open => return Err("this block has no name"),
                Token::Close => return Ok(Self { is_closed: true, ..block }),
            };
            let applies = take_conditional(tokens);
            match tokens.next() {
                Some(Token::Text(value)) => {
                    if take_conditional(tokens) && applies {
                        block.pairs.push((key, text_of(&tokens.bytes[value]).into_owned()));
                    }
                }
                Some(Token::Open) => {
                    let inner = Self::parse(tokens, depth + 1)?;
                    if applies {
                        block.blocks.push((key, inner));
                    }
                }
                Some(Token::Close) => return Ok(Self { is_closed: true, ..block }),
                None => break,
            }
            // Whatever follows the first block does not matter to the game.
            if depth == 0 && !block.blocks.is_empty() {
                break;
            }
        }
        Ok(block)
    }

    pub fn value(&self, key: &str) -> Option<&str> {
        self.pairs.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value.as_str())
    }

    pub fn block(&self, key: &str) -> Option<&Self> {
        self.blocks.iter().find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, block)| block)
    }
}

/// Takes a conditional such as `[$WIN32 || !$OSX]` off the tokens. False if there is one and it does not hold.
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
