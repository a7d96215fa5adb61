//! The level as JSON, with one waypoint or link a line so that it diffs well.

use std::io;

use miette::Diagnostic;
use serde::Serialize;
use serde_json::ser::Formatter;
use thiserror::Error;
use waysmith_files::FormatError;
use xxhash_rust::xxh3::xxh3_64;

use crate::Level;

/// The version of the format that this release writes.
pub const FORMAT: u32 = 1;

/// Why a level file cannot be used.
#[derive(Debug, Error, Diagnostic)]
#[expect(missing_docs, reason = "the messages say what each case means")]
pub enum LevelError {
    #[error("not a valid level file: {0}")]
    #[diagnostic(help("generate it again with waypoint-gen"))]
    Syntax(serde_json::Error),

    #[error("the level file has format {0}, and this release reads format {FORMAT}")]
    #[diagnostic(help("use a later release of Waysmith, or generate the file again with this one"))]
    Format(u32),

    #[error("{list}[{index}] {fault}")]
    #[diagnostic(help("generate the level file again with waypoint-gen"))]
    Invalid { list: &'static str, index: usize, fault: &'static str },
}

impl Level {
    /// Reads the text of a level file, and checks that its ids and positions make sense.
    pub fn from_json(text: &str) -> Result<Self, LevelError> {
        let level: Self = waysmith_files::from_json(text, FORMAT).map_err(|error| match error {
            FormatError::Syntax(error) => LevelError::Syntax(error),
            FormatError::Version(format) => LevelError::Format(format),
        })?;
        level.check().map(|()| level)
    }

    /// Records what the level was made from, as a text without `-`, along with a checksum of its graph.
    pub fn seal(&mut self, source: &str) {
        self.fingerprint = format!("{source}-{}", self.checksum());
    }

    /// For a level that has been edited anywhere. It then has no [`source`](Self::source).
    pub fn unseal(&mut self) {
        self.fingerprint.truncate(self.fingerprint.find('-').unwrap_or(self.fingerprint.len()));
    }

    /// What the level was made from, unless its graph has been edited since.
    pub fn source(&self) -> Option<&str> {
        self.fingerprint
            .split_once('-')
            .filter(|(_, checksum)| *checksum == self.checksum())
            .map(|(source, _)| source)
    }

    /// Whether it keeps the waypoints of another program's graph, whose hash then follows a `+`.
    pub fn is_based_on_graph(&self) -> bool {
        self.fingerprint.contains('+')
    }

    fn checksum(&self) -> String {
        let fittings = (&self.doors, &self.buttons, &self.triggers, &self.devices);
        let graph = serde_json::to_vec(&(&self.waypoints, &self.links, fittings)).unwrap_or_default();
        format!("{:08x}", xxh3_64(&graph) as u32)
    }

    /// The text of the level file.
    pub fn to_json(&self) -> String {
        let mut bytes = Vec::new();
        let mut serializer = serde_json::Serializer::with_formatter(&mut bytes, LinePerItem::default());
        self.serialize(&mut serializer).expect("a level has only string keys, and memory takes every write");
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
    fn a_level_comes_back_whole_with_one_link_a_line() {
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
    fn an_edit_breaks_the_seal() {
        let mut level = Level::from_json(SMALLEST).unwrap();
        level.seal("abc");
        assert_eq!(Level::from_json(&level.to_json()).unwrap().source(), Some("abc"));
        level.links.clear();
        assert_eq!(level.source(), None);
    }

    #[test]
    fn faults_are_named_with_their_place() {
        let error =
            |old: &str, new: &str| Level::from_json(&SMALLEST.replace(old, new)).unwrap_err().to_string();
        assert_eq!(error("\"to\": 1", "\"to\": 2"), "links[0] names a waypoint that does not exist");
        assert_eq!(error("[90,", "[1e30,"), "waypoints[1] lies outside the world");
        assert!(error("\"format\": 1", "\"format\": 2").contains("format 2"));
        assert!(error("crouch-jump", "fly").contains("line 4"));
        assert!(error("\"boxes\": []", "\"sight\": [[[1, 9]]]").starts_with("sight[0]"));
    }
}
