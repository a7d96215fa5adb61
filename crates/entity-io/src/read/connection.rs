//! The text of an output.

use waysmith_map::{leading_number, output_separator};

/// Longer than any map is played.
const LONGEST_DELAY: f32 = 1e6;

pub struct Connection<'a> {
    pub target: &'a str,
    /// In lower case.
    pub input: String,
    pub value: &'a str,
    pub delay: f32,
    pub times: Option<u32>,
}

impl<'a> Connection<'a> {
    /// Nothing marks a key as an output, so this goes by the shape of the value.
    pub fn of_pair(key: &str, text: &'a str) -> Option<Self> {
        let fields: Vec<&str> = text.splitn(6, output_separator(text)).collect();
        let is_number = |field: &&str| field.is_empty() || field.trim().parse::<f32>().is_ok();
        let has_the_shape = fields.len() == 5 && fields[3..].iter().all(is_number) && !is_number(&fields[0]);
        (has_the_shape || (key.starts_with("on") && fields.len() > 1)).then(|| Self::of_fields(&fields))
    }

    pub fn of_fields(fields: &[&'a str]) -> Self {
        let field = |index: usize| fields.get(index).copied().unwrap_or_default();
        Self {
            target: field(0),
            input: if field(1).is_empty() { "use".into() } else { field(1).to_ascii_lowercase() },
            value: field(2),
            delay: leading_number(field(3)).clamp(0.0, LONGEST_DELAY),
            times: Some(leading_number(field(4)) as u32).filter(|times| *times > 0),
        }
    }
}
