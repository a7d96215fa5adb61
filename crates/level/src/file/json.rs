//! The level as JSON, with one waypoint or link a line so that it diffs well.

use std::io;

use serde::Serialize;
use serde_json::ser::Formatter;
use waysmith_files::FormatError;

use super::error::{FORMAT, LevelError};
use crate::model::Level;

impl Level {
    /// Parses the text of a level file, and checks that every id and position in it is in range.
    pub fn from_json(text: &str) -> Result<Self, LevelError> {
        let level: Self = waysmith_files::from_json(text, FORMAT).map_err(|error| match error {
            FormatError::Syntax(error) => LevelError::Syntax(error),
            FormatError::Version(format) => LevelError::Format(format),
        })?;
        level.validate()?;
        Ok(level)
    }

    /// The text of the level file.
    pub fn to_json(&self) -> String {
        let mut bytes = Vec::new();
        let mut serializer = serde_json::Serializer::with_formatter(&mut bytes, LinePerItem::default());
        self.serialize(&mut serializer)
            .expect("a level has only string keys, and writing to memory cannot fail");
        String::from_utf8(bytes).expect("JSON is UTF-8") + "\n"
    }
}

/// Gives a line to each key of the outer object, and to each item of an array directly inside it.
#[derive(Default)]
struct LinePerItem {
    depth: u32,
    has_items: bool,
}

impl LinePerItem {
    /// Writes what comes before an item: a comma unless it is the first, and then a new line or a space.
    fn separate<W: ?Sized + io::Write>(
        writer: &mut W,
        first: bool,
        line_start: Option<&[u8]>,
    ) -> io::Result<()> {
        writer.write_all(if first { b"" } else { b"," })?;
        writer.write_all(line_start.unwrap_or(if first { b"" } else { b" " }))
    }
}

impl Formatter for LinePerItem {
    fn begin_object<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth += 1;
        writer.write_all(b"{")
    }

    fn end_object<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth -= 1;
        writer.write_all(if self.depth == 0 { b"\n}" } else { b"}" })
    }

    fn begin_object_key<W: ?Sized + io::Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        Self::separate(writer, first, (self.depth == 1).then_some(b"\n "))
    }

    fn begin_object_value<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b": ")
    }

    fn begin_array<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth += 1;
        writer.write_all(b"[")
    }

    fn end_array<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth -= 1;
        let closes_lines = self.depth == 1 && std::mem::take(&mut self.has_items);
        writer.write_all(if closes_lines { b"\n ]" } else { b"]" })
    }

    fn begin_array_value<W: ?Sized + io::Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        self.has_items |= self.depth == 2;
        Self::separate(writer, first, (self.depth == 2).then_some(b"\n  "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALLEST: &str = r#"{"format": 1, "game": "hl2dm",
        "waypoints": [{"position": [0.0, 64.0, 0.03], "area": 0, "tags": []},
                      {"position": [90, 64, 0.03], "area": 0, "tags": [{"kind": "crouch"}]}],
        "links": [{"from": 0, "to": 1, "kind": "crouch-jump", "jump_at": 0.2}],
        "areas": [{"name": "area-spawn"}], "doors": [], "buttons": [], "boxes": []}"#;

    #[test]
    fn a_level_round_trips_with_one_link_on_each_line() {
        let level = Level::from_json(SMALLEST).unwrap();
        let text = level.to_json();
        assert!(
            text.contains("\n  {\"from\": 0, \"to\": 1, \"kind\": \"crouch-jump\", \"jump_at\": 0.2}\n"),
            "{text}"
        );
        assert_eq!(Level::from_json(&text).unwrap(), level);
    }

    #[test]
    fn crlf_changes_nothing() {
        let saved = SMALLEST.replace('\n', "\r\n");
        assert_eq!(Level::from_json(&saved).unwrap(), Level::from_json(SMALLEST).unwrap());
    }

    #[test]
    fn an_edit_invalidates_the_fingerprint() {
        let mut level = Level::from_json(SMALLEST).unwrap();
        level.set_fingerprint("abc");
        assert_eq!(Level::from_json(&level.to_json()).unwrap().input_hash(), Some("abc"));
        level.links.clear();
        assert_eq!(level.input_hash(), None);
    }

    #[test]
    fn an_error_names_the_invalid_item() {
        let error =
            |old: &str, new: &str| Level::from_json(&SMALLEST.replace(old, new)).unwrap_err().to_string();
        assert_eq!(error("\"to\": 1", "\"to\": 2"), "links[0] names a waypoint that does not exist");
        assert_eq!(error("[90,", "[1e30,"), "waypoints[1] lies outside the world");
        assert!(error("\"format\": 1", "\"format\": 2").contains("format 2"));
        assert!(error("crouch-jump", "fly").contains("line 4"));
        assert!(error("\"boxes\": []", "\"sight\": [[[1, 9]]]").starts_with("sight[0]"));
    }
}
