//! A stamp is a note in a file that says that Waysmith wrote it, with a checksum of the rest of the file. Any edit
//! breaks it, but a change of line endings does not. Packs have stamps of their own.

use xxhash_rust::xxh3::xxh3_64;

use crate::text::{decode, hash_of_lines};

/// The length of the `IEND` chunk, which ends every PNG file.
const PNG_END_BYTES: usize = 12;

/// Where a file format has room for a stamp.
#[derive(Clone, Copy, Debug)]
pub enum Stamp {
    /// A comment on the first line.
    Pddl,
    /// A comment on the first line of the `MAP.toml` that `level-build` writes.
    BuiltConfig,
    /// A comment on the first line of a `mapcycle.txt`.
    MapCycle,
    /// A last field, `stamp`.
    Json,
    /// A comment on the last line of SVG or HTML.
    Markup,
    /// A `tEXt` chunk just before `IEND`.
    Png,
}

fn note(checksum: u64) -> String {
    format!("Written by Waysmith ({checksum:016x}).")
}

impl Stamp {
    pub fn apply(self, bytes: &[u8]) -> Vec<u8> {
        match self {
            Self::Pddl => [pddl_line(&decode(bytes)).as_bytes(), b"\n", bytes].concat(),
            Self::BuiltConfig => [built_config_line(&decode(bytes)).as_bytes(), b"\n", bytes].concat(),
            Self::MapCycle => [map_cycle_line(&decode(bytes)).as_bytes(), b"\n", bytes].concat(),
            Self::Json => {
                let text = decode(bytes);
                let body = text.trim_end().strip_suffix('}').unwrap_or(&text).trim_end();
                format!("{body},\n {}", json_ending(body)).into_bytes()
            }
            Self::Markup => {
                let text = decode(bytes);
                format!("{}\n{}", text.trim_end(), markup_ending(text.trim_end())).into_bytes()
            }
            Self::Png => {
                let (body, end) = bytes.split_at(bytes.len().saturating_sub(PNG_END_BYTES));
                [body, &png_chunk(bytes), end].concat()
            }
        }
    }

    pub fn is_intact(self, bytes: &[u8]) -> bool {
        match self {
            Self::Pddl => starts_as_stamped(&decode(bytes), pddl_line),
            Self::BuiltConfig => starts_as_stamped(&decode(bytes), built_config_line),
            Self::MapCycle => starts_as_stamped(&decode(bytes), map_cycle_line),
            Self::Json => ends_as_stamped(&decode(bytes), "\"stamp\": ", ",", json_ending),
            Self::Markup => ends_as_stamped(&decode(bytes), "<!--", "", markup_ending),
            Self::Png => {
                let Some(start) = bytes.len().checked_sub(png_chunk(&[]).len() + PNG_END_BYTES) else {
                    return false;
                };
                self.apply(&[&bytes[..start], &bytes[bytes.len() - PNG_END_BYTES..]].concat()) == bytes
            }
        }
    }
}

fn starts_as_stamped(text: &str, line_for: fn(&str) -> String) -> bool {
    text.split_once('\n').is_some_and(|(first, body)| first.trim_end() == line_for(body))
}

/// The ending begins at the last `opening`, and `separator` lies between it and the body.
fn ends_as_stamped(text: &str, opening: &str, separator: &str, ending_for: fn(&str) -> String) -> bool {
    let Some((before, ending)) = text.rfind(opening).map(|start| text.split_at(start)) else { return false };
    before.trim_end().strip_suffix(separator).is_some_and(|body| ending.lines().eq(ending_for(body).lines()))
}

fn pddl_line(body: &str) -> String {
    format!("; {}", note(hash_of_lines(body)))
}

fn map_cycle_line(body: &str) -> String {
    format!("// {}", note(hash_of_lines(body)))
}

/// Files of earlier releases have this wording and this hash, so neither can change.
fn built_config_line(body: &str) -> String {
    let checksum = xxh3_64(body.replace("\r\n", "\n").as_bytes());
    format!("# Written by level-build, which leaves it alone once you edit it. Check: {checksum:016x}")
}

fn json_ending(body: &str) -> String {
    format!("\"stamp\": \"{}\"\n}}\n", note(hash_of_lines(body)))
}

fn markup_ending(body: &str) -> String {
    format!("<!-- {} -->\n", note(hash_of_lines(body)))
}

fn png_chunk(picture: &[u8]) -> Vec<u8> {
    let text = format!("Comment\0{}", note(xxh3_64(picture)));
    let chunk = [b"tEXt", text.as_bytes()].concat();
    [&(text.len() as u32).to_be_bytes()[..], &chunk, &crc32fast::hash(&chunk).to_be_bytes()].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLES: [(Stamp, &str); 6] = [
        (Stamp::MapCycle, "dm_a\ndm_b\n"),
        (Stamp::BuiltConfig, "format = 1\nplayers = 2\n"),
        (Stamp::Pddl, "(define\n(a))\n"),
        (Stamp::Json, "{\"a\": [\n{\"b\": 1}\n]}\n"),
        (Stamp::Markup, "<svg>\n<!-- a -->\n</svg>\n"),
        (Stamp::Png, "the picture, and its last chunk"),
    ];

    #[test]
    fn any_changed_or_added_letter_breaks_a_stamp() {
        for (stamp, sample) in SAMPLES {
            let stamped = stamp.apply(sample.as_bytes());
            assert!(stamp.is_intact(&stamped) && !stamp.is_intact(sample.as_bytes()), "{sample}");
            for place in 0..stamped.len() {
                let (mut changed, mut longer) = (stamped.clone(), stamped.clone());
                changed[place] = b'~';
                longer.insert(place + 1, b'~');
                assert!(!stamp.is_intact(&longer), "{sample} at {place}");
                assert!(changed == stamped || !stamp.is_intact(&changed), "{sample} at {place}");
            }
        }
    }

    #[test]
    fn other_line_endings_leave_a_stamp_intact() {
        for (stamp, sample) in &SAMPLES[..4] {
            let stamped = String::from_utf8(stamp.apply(sample.as_bytes())).unwrap();
            assert!(
                stamp.is_intact(format!("\u{feff}{}", stamped.replace('\n', "\r\n")).as_bytes()),
                "{sample}"
            );
        }
    }
}
