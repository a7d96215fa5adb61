//! Text in SVG drawings.

use svg::node::element::Text;

/// The embedded font, so that a PNG looks the same on every machine.
pub const FONT: &str = "Hack";

/// Cuts the text to `max_chars`, and drops control characters, which XML cannot hold even when escaped.
pub fn svg_text(text: &str, max_chars: usize) -> Text {
    let is_printable = |letter: &char| !letter.is_control() && !('\u{fffe}'..='\u{ffff}').contains(letter);
    Text::new(text.chars().filter(is_printable).take(max_chars).collect::<String>())
}
