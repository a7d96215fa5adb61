//! The area graph as a diagram: a card for each area, and a line for each connection between two.

mod contents;
mod layout;
mod routing;
mod theme;

use contents::{AreaConnection, Card, ColouredText};
use glam::{Vec2, vec2};
use routing::{Curve, Frame};
use svg::node::element::{Group, Path, Rectangle};
use svg::{Document, Node};
pub use theme::DiagramTheme;
use waysmith_level::Level;

use crate::palette;
use crate::text::{FONT, svg_text};

const FONT_SIZE: f32 = 13.0;
/// The room that one letter takes.
const LETTER: Vec2 = vec2(0.602 * FONT_SIZE, 18.0);
const MAX_LINE_CHARS: usize = 56;
const PADDING: Vec2 = vec2(10.0, 7.0);
const MARGIN: f32 = 24.0;
/// The cards are moved apart by this factor, at most so many times, until every caption has a place.
const SPREAD: f32 = 1.12;
const MAX_SPREADS: i32 = 10;

struct Arrangement {
    cards: Vec<Frame>,
    /// For each connection. A caption that has no place is left out.
    lines: Vec<(Curve, Option<Frame>)>,
}

impl Arrangement {
    fn new(cards: Vec<Frame>, connections: &[AreaConnection]) -> Self {
        let mut curves = Vec::new();
        for of_pair in connections.chunk_by(|a, b| a.pair() == b.pair()) {
            let middle = (of_pair.len() - 1) as f32 / 2.0;
            curves.extend(
                of_pair
                    .iter()
                    .zip(0u16..)
                    .map(|(it, lane)| Curve::between(&cards, it.areas, f32::from(lane) - middle)),
            );
        }
        let (mut taken, mut lines) = (cards.clone(), Vec::new());
        for (connection, curve) in connections.iter().zip(&curves) {
            let size = text_size(std::slice::from_ref(&connection.caption));
            let place = (size.x > 0.0).then(|| curve.caption_place(size, &taken, &curves)).flatten();
            taken.extend(place);
            lines.push((*curve, place));
        }
        Self { cards, lines }
    }

    fn of(cards: &[Card], connections: &[AreaConnection]) -> Self {
        let sizes = Vec::from_iter(cards.iter().map(|card| text_size(&card.lines) + 2.0 * PADDING));
        let middles = layout::arrange(&Vec::from_iter(cards.iter().map(|card| card.middle)), &sizes);
        let spread = |times: i32| {
            let frame =
                |(middle, size): (&Vec2, &Vec2)| Frame { middle: *middle * SPREAD.powi(times), size: *size };
            Self::new(middles.iter().zip(&sizes).map(frame).collect(), connections)
        };
        let has_all_captions = |arrangement: &Self| {
            connections
                .iter()
                .zip(&arrangement.lines)
                .all(|(it, (_, place))| it.caption.0.is_empty() || place.is_some())
        };
        (0..MAX_SPREADS).map(spread).find(has_all_captions).unwrap_or_else(|| spread(MAX_SPREADS))
    }

    /// The corner and the size of all that is drawn.
    fn extent(&self) -> [Vec2; 2] {
        let frames = self.cards.iter().chain(self.lines.iter().filter_map(|(_, caption)| caption.as_ref()));
        let corners =
            frames.flat_map(|frame| [frame.middle - frame.size / 2.0, frame.middle + frame.size / 2.0]);
        let points = Vec::from_iter(corners.chain(self.lines.iter().flat_map(|(curve, _)| curve.points())));
        let [low, high] =
            [Vec2::min, Vec2::max].map(|pick| points.iter().copied().reduce(pick).unwrap_or_default());
        [(low - MARGIN).round(), (high - low + 2.0 * MARGIN).round()]
    }
}

/// Draws the diagram as SVG.
pub fn diagram(level: &Level, theme: DiagramTheme) -> String {
    let (cards, connections) = (contents::cards(level), contents::connections(level));
    let arrangement = Arrangement::of(&cards, &connections);
    let (mut lines, mut captions) = (Group::new().set("fill", "none").set("stroke-width", 2), Group::new());
    for (connection, (curve, place)) in connections.iter().zip(&arrangement.lines) {
        lines.append(line(connection, *curve, theme));
        if let Some(place) = place {
            captions.append(caption(&connection.caption, *place, theme));
        }
    }
    let (tints, [corner, size]) = (palette::area_tints(level), arrangement.extent());
    let cards = cards.iter().zip(&arrangement.cards).enumerate();
    let cards =
        cards.map(|(area, (card, frame))| draw_card(card, *frame, tints[area], theme).set("data-area", area));
    let background = Rectangle::new().set("x", corner.x).set("y", corner.y).set("fill", theme.background());
    let document = Document::new()
        .set("viewBox", (corner.x, corner.y, size.x, size.y))
        .set("width", size.x)
        .set("height", size.y)
        .set("font-family", format!("{FONT}, monospace"))
        .set("font-size", FONT_SIZE)
        .add(background.set("width", size.x).set("height", size.y))
        .add(lines)
        .add(cards.fold(Group::new(), Group::add))
        .add(captions);
    document.to_string() + "\n"
}

fn text_size(lines: &[ColouredText]) -> Vec2 {
    let letters = lines.iter().map(|(text, _)| text.chars().count().min(MAX_LINE_CHARS)).max();
    vec2(letters.unwrap_or(0) as f32, lines.len() as f32) * LETTER
}

fn caption((text, colour): &ColouredText, place: Frame, theme: DiagramTheme) -> Group {
    let corner = (place.middle - place.size / 2.0).round();
    let ground = Rectangle::new().set("x", corner.x).set("y", corner.y).set("fill", theme.background());
    let text = svg_text(text, MAX_LINE_CHARS)
        .set("x", corner.x)
        .set("y", corner.y + FONT_SIZE)
        .set("fill", theme.ink(colour));
    Group::new().add(ground.set("width", place.size.x.round()).set("height", place.size.y)).add(text)
}

fn draw_card(card: &Card, frame: Frame, tint: usize, theme: DiagramTheme) -> Group {
    let (corner, size, [fill, stroke]) =
        ((frame.middle - frame.size / 2.0).round(), frame.size.round(), theme.card(tint));
    let outline = Rectangle::new().set("width", size.x).set("height", size.y).set("rx", 6);
    let mut group = Group::new()
        .set("transform", format!("translate({} {})", corner.x, corner.y))
        .add(outline.set("fill", fill).set("stroke", stroke));
    for ((text, colour), row) in card.lines.iter().zip(0u8..) {
        let y = PADDING.y + FONT_SIZE + f32::from(row) * LETTER.y;
        group.append(
            svg_text(text, MAX_LINE_CHARS).set("x", PADDING.x).set("y", y).set("fill", theme.ink(colour)),
        );
    }
    group
}

fn line(connection: &AreaConnection, Curve([from, control, to]): Curve, theme: DiagramTheme) -> Path {
    let back = (control - to).normalize_or_zero() * 11.0;
    let point = |at: Vec2| format!("{:.0} {:.0}", at.x, at.y);
    let [left, right] = [1.0, -1.0].map(|side| point(to + back + back.perp() * 0.45 * side));
    let head = if connection.is_one_way { format!("M{left}L{}L{right}", point(to)) } else { String::new() };
    let path = Path::new().set("d", format!("M{}Q{} {}{head}", point(from), point(control), point(to)));
    let path = path
        .set("stroke", theme.ink(connection.caption.1))
        .set("stroke-opacity", if connection.has_need { 1.0 } else { 0.6 });
    if connection.caption.0.ends_with(contents::STARTS_OPEN) {
        path.set("stroke-dasharray", "6 4")
    } else {
        path
    }
}
