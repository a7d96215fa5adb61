//! The area graph as a diagram: a card for each area, and a line for each connection between two.

mod contents;
mod layout;

use contents::{AreaConnection, Card, ColouredText};
use glam::{Vec2, vec2};
use svg::node::element::{Group, Path, Rectangle};
use svg::{Document, Node};
use waysmith_level::Level;

use crate::palette::{self, TINTS};
use crate::text::{FONT, svg_text};

const FONT_SIZE: f32 = 13.0;
/// The room that one letter takes.
const LETTER: Vec2 = vec2(0.602 * FONT_SIZE, 18.0);
const MAX_LINE_CHARS: usize = 44;
const PADDING: Vec2 = vec2(10.0, 7.0);
const MARGIN: f32 = 40.0;
/// The spacing of the lines of one pair of areas.
const LANE: f32 = 22.0;

struct CardBox {
    middle: Vec2,
    size: Vec2,
}

/// Draws the diagram as SVG.
pub fn diagram(level: &Level) -> String {
    let cards = contents::cards(level);
    let sizes = Vec::from_iter(cards.iter().map(size_of));
    let middles = layout::arrange(&Vec::from_iter(cards.iter().map(|card| card.middle)), &sizes);
    let boxes = Vec::from_iter(middles.into_iter().zip(sizes).map(|(middle, size)| CardBox { middle, size }));
    let low = boxes.iter().map(|it| it.middle - it.size / 2.0).reduce(Vec2::min).unwrap_or_default();
    let high = boxes.iter().map(|it| it.middle + it.size / 2.0).reduce(Vec2::max).unwrap_or_default();
    let (corner, size) = ((low - MARGIN).round(), (high - low + 2.0 * MARGIN).round());

    let (mut lines, mut captions) = (Group::new().set("fill", "none").set("stroke-width", 2), Group::new());
    for of_pair in contents::connections(level).chunk_by(|a, b| a.pair() == b.pair()) {
        for (connection, lane) in of_pair.iter().zip(0u16..) {
            let ends = ends_of(connection, &boxes, f32::from(lane), of_pair.len() as f32);
            lines.append(line(connection, ends));
            let along = (f32::from(lane) + 1.0) / (of_pair.len() as f32 + 1.0);
            let is_reversed = connection.areas != connection.pair();
            let at = ends[usize::from(is_reversed)].lerp(ends[usize::from(!is_reversed)], along).round();
            captions.append(caption(&connection.caption, at));
        }
    }
    let tints = palette::area_tints(level);
    let cards = cards.iter().zip(&boxes).enumerate();
    let cards =
        cards.map(|(area, (card, card_box))| draw_card(card, card_box, tints[area]).set("data-area", area));
    let background = Rectangle::new().set("x", corner.x).set("y", corner.y).set("fill", palette::BACKGROUND);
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

fn size_of(card: &Card) -> Vec2 {
    let letters = card.lines.iter().map(|(text, _)| text.chars().count().min(MAX_LINE_CHARS)).max();
    vec2(letters.unwrap_or(0) as f32, card.lines.len() as f32) * LETTER + 2.0 * PADDING
}

fn caption((text, colour): &ColouredText, middle: Vec2) -> Group {
    let size = vec2(text.chars().count().min(MAX_LINE_CHARS) as f32, 1.0) * LETTER;
    let corner = (middle - size / 2.0).round();
    let ground = Rectangle::new().set("x", corner.x).set("y", corner.y).set("fill", palette::BACKGROUND);
    let text =
        svg_text(text, MAX_LINE_CHARS).set("x", corner.x).set("y", corner.y + FONT_SIZE).set("fill", *colour);
    Group::new().add(ground.set("width", size.x.round()).set("height", size.y)).add(text)
}

fn draw_card(card: &Card, card_box: &CardBox, tint: usize) -> Group {
    let (corner, size) = ((card_box.middle - card_box.size / 2.0).round(), card_box.size.round());
    let outline = Rectangle::new().set("width", size.x).set("height", size.y).set("rx", 6);
    let outline = outline
        .set("fill", palette::floor(-0.3, TINTS[tint]))
        .set("stroke", palette::floor(1.0, TINTS[tint]));
    let mut group =
        Group::new().set("transform", format!("translate({} {})", corner.x, corner.y)).add(outline);
    for ((text, colour), row) in card.lines.iter().zip(0u8..) {
        let y = PADDING.y + FONT_SIZE + f32::from(row) * LETTER.y;
        group.append(svg_text(text, MAX_LINE_CHARS).set("x", PADDING.x).set("y", y).set("fill", *colour));
    }
    group
}

/// The ends of its line, which lie on the edges of its two cards.
fn ends_of(connection: &AreaConnection, boxes: &[CardBox], lane: f32, lanes: f32) -> [Vec2; 2] {
    let [first, second] = connection.pair().map(|area| boxes[area].middle);
    let aside = (second - first).normalize_or_zero().perp() * (lane - (lanes - 1.0) / 2.0) * LANE;
    let rim = |own: &CardBox, other: &CardBox| {
        let (way, half) = (other.middle - own.middle, own.size / 2.0);
        let start = aside.clamp(-half, half);
        own.middle
            + start
            + way * ((half - start * way.signum()) / way.abs().max(Vec2::splat(1e-3))).min_element()
    };
    let [from, to] = connection.areas.map(|area| &boxes[area]);
    [rim(from, to), rim(to, from)]
}

fn line(connection: &AreaConnection, [from, to]: [Vec2; 2]) -> Path {
    let back = (from - to).normalize_or_zero() * 11.0;
    let point = |at: Vec2| format!("{:.0} {:.0}", at.x, at.y);
    let [left, right] = [1.0, -1.0].map(|side| point(to + back + back.perp() * 0.45 * side));
    let head = if connection.is_one_way { format!("M{left}L{}L{right}", point(to)) } else { String::new() };
    let path = Path::new().set("d", format!("M{}L{}{head}", point(from), point(to)));
    path.set("stroke", connection.caption.1)
        .set("stroke-opacity", if connection.has_need { 1.0 } else { 0.6 })
}
