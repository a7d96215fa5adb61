//! The inputs and outputs that a game's FGD files declare for Hammer.

use std::collections::{BTreeMap, BTreeSet};

/// Bases of bases are followed this far, which also ends a loop of them.
const MAX_BASES: usize = 256;

/// All names are in lower case.
#[derive(Clone, Debug, Default)]
pub struct Fgd {
    classes: BTreeMap<String, Declaration>,
}

#[derive(Clone, Debug, Default)]
struct Declaration {
    bases: Vec<String>,
    inputs: BTreeSet<String>,
    outputs: BTreeSet<String>,
}

/// The words and punctuation of a file, without its comments and quoted texts.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            let skip_to = |end: &[char]| rest[1..].split_once(end).map_or("", |(_, after)| after);
            let length = match rest.chars().next()? {
                '"' => {
                    rest = skip_to(&['"', '\n']);
                    continue;
                }
                '/' if rest.starts_with("//") => {
                    rest = skip_to(&['\n']);
                    continue;
                }
                first if is_in_word(first) => rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()),
                first => first.len_utf8(),
            };
            let token;
            (token, rest) = rest.split_at(length);
            return Some(token);
        }
    })
}

impl Fgd {
    /// Adds the classes of one file. What two files declare for one class adds up, as which is the later is not known.
    pub fn add(&mut self, text: &str) {
        let text = text.to_ascii_lowercase();
        let tokens = Vec::from_iter(tokens(&text));
        for class in tokens
            .split(|token| *token == "@")
            .filter(|it| it.first().is_some_and(|kind| kind.ends_with("class")))
        {
            let Some(equals) = class.iter().position(|token| *token == "=") else { continue };
            let (header, body) = class.split_at(equals);
            let Some(name) = body.get(1) else { continue };
            let declaration = self.classes.entry((*name).into()).or_default();
            let bases = header.iter().skip_while(|it| **it != "base").skip(2).take_while(|it| **it != ")");
            declaration.bases.extend(bases.map(|base| (*base).into()));
            for words in body.windows(3) {
                match words {
                    ["input", name, "("] => _ = declaration.inputs.insert((*name).into()),
                    ["output", name, "("] => _ = declaration.outputs.insert((*name).into()),
                    _ => {}
                }
            }
        }
    }

    /// The inputs of a class, with those of its bases. `None` unless it and all of them are declared.
    pub fn inputs(&self, class: &str) -> Option<BTreeSet<&str>> {
        Some(self.lineage(class)?.iter().flat_map(|it| &it.inputs).map(String::as_str).collect())
    }

    /// The same for its outputs.
    pub fn outputs(&self, class: &str) -> Option<BTreeSet<&str>> {
        Some(self.lineage(class)?.iter().flat_map(|it| &it.outputs).map(String::as_str).collect())
    }

    /// Whether a class or one of its bases declares an input, even if other bases are missing.
    pub fn declares_input(&self, class: &str, input: &str) -> bool {
        self.names_in_lineage(class)
            .iter()
            .filter_map(|name| self.classes.get(*name))
            .any(|it| it.inputs.contains(input))
    }

    fn lineage(&self, class: &str) -> Option<Vec<&Declaration>> {
        self.names_in_lineage(class).iter().map(|name| self.classes.get(*name)).collect()
    }

    fn names_in_lineage<'a>(&'a self, class: &'a str) -> Vec<&'a str> {
        let (mut names, mut followed) = (vec![class], 0);
        while let Some(name) = names.get(followed).filter(|_| names.len() < MAX_BASES) {
            let bases =
                self.classes.get(*name).into_iter().flat_map(|it| &it.bases).filter(|base| *base != ",");
            let new = Vec::from_iter(bases.map(String::as_str).filter(|base| !names.contains(base)));
            names.extend(new);
            followed += 1;
        }
        names
    }
}
