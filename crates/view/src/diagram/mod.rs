//! A level as its puzzle sees it: a card for each area, and a line for each way between two.

mod contents;
mod layout;

use contents::{Card, Crossing, Line};
use glam::{Vec2, vec2};
use svg::node::element::{Group, Path, Rectangle};
use svg::{Document, Node};
use waysmith_level::Level;

use crate::palette::{self, TINTS};
use crate::{FONT, areas, words};

const FONT_SIZE: f32 = 13.0;
/// The room that one letter takes.
const LETTER: Vec2 = vec2(0.602 * FONT_SIZE, 18.0);
const LONGEST_LINE: usize = 44;
const PADDING: Vec2 = vec2(10.0, 7.0);
const MARGIN: f32 = 40.0;
/// Between the lines of one pair of areas.
const LANE: f32 = 22.0;

struct Frame {
    middle: Vec2,
    size: Vec2,
}

pub fn draw(level: &Level) -> Document {
    let cards = contents::cards(level);
    let sizes = Vec::from_iter(cards.iter().map(size_of));
    let middles = layout::arrange(&Vec::from_iter(cards.iter().map(|card| card.middle)), &sizes);
    let frames = Vec::from_iter(middles.into_iter().zip(sizes).map(|(middle, size)| Frame { middle, size }));
    let low = frames.iter().map(|it| it.middle - it.size / 2.0).reduce(Vec2::min).unwrap_or_default();
    let high = frames.iter().map(|it| it.middle + it.size / 2.0).reduce(Vec2::max).unwrap_or_default();
    let (corner, size) = ((low - MARGIN).round(), (high - low + 2.0 * MARGIN).round());

    let (mut lines, mut captions) = (Group::new().set("fill", "none").set("stroke-width", 2), Group::new());
    for of_pair in contents::crossings(level).chunk_by(|a, b| a.pair() == b.pair()) {
        for (crossing, lane) in of_pair.iter().zip(0u16..) {
            let ends = ends_of(crossing, &frames, f32::from(lane), of_pair.len() as f32);
            lines.append(line(crossing, ends));
            let along = (f32::from(lane) + 1.0) / (of_pair.len() as f32 + 1.0);
            let is_reversed = crossing.areas != crossing.pair();
            let at = ends[usize::from(is_reversed)].lerp(ends[usize::from(!is_reversed)], along).round();
            captions.append(caption(&crossing.caption, at));
        }
    }
    let tints = areas::tints(level);
    let cards = cards.iter().zip(&frames).enumerate();
    let cards = cards.map(|(area, (card, frame))| draw_card(card, frame, tints[area]).set("data-area", area));
    let background = Rectangle::new().set("x", corner.x).set("y", corner.y).set("fill", palette::BACKGROUND);
    Document::new()
        .set("viewBox", (corner.x, corner.y, size.x, size.y))
        .set("width", size.x)
        .set("height", size.y)
        .set("font-family", format!("{FONT}, monospace"))
        .set("font-size", FONT_SIZE)
        .add(background.set("width", size.x).set("height", size.y))
        .add(lines)
        .add(cards.fold(Group::new(), Group::add))
        .add(captions)
}

fn size_of(card: &Card) -> Vec2 {
    let letters = card.lines.iter().map(|(text, _)| text.chars().count().min(LONGEST_LINE)).max();
    vec2(letters.unwrap_or(0) as f32, card.lines.len() as f32) * LETTER + 2.0 * PADDING
}

fn caption((text, colour): &Line, middle: Vec2) -> Group {
    let size = vec2(text.chars().count().min(LONGEST_LINE) as f32, 1.0) * LETTER;
    let corner = (middle - size / 2.0).round();
    let ground = Rectangle::new().set("x", corner.x).set("y", corner.y).set("fill", palette::BACKGROUND);
    let text =
        words(text, LONGEST_LINE).set("x", corner.x).set("y", corner.y + FONT_SIZE).set("fill", *colour);
    Group::new().add(ground.set("width", size.x.round()).set("height", size.y)).add(text)
}

fn draw_card(card: &Card, frame: &Frame, tint: usize) -> Group {
    let (corner, size) = ((frame.middle - frame.size / 2.0).round(), frame.size.round());
    let outline = Rectangle::new().set("width", size.x).set("height", size.y).set("rx", 6);
    let outline = outline
        .set("fill", palette::floor(-0.3, TINTS[tint]))
        .set("stroke", palette::floor(1.0, TINTS[tint]));
    let mut group =
        Group::new().set("transform", format!("translate({} {})", corner.x, corner.y)).add(outline);
    for ((text, colour), row) in card.lines.iter().zip(0u8..) {
        let y = PADDING.y + FONT_SIZE + f32::from(row) * LETTER.y;
        group.append(words(text, LONGEST_LINE).set("x", PADDING.x).set("y", y).set("fill", *colour));
    }
    group
}

/// On the rims of its two cards.
fn ends_of(crossing: &Crossing, frames: &[Frame], lane: f32, lanes: f32) -> [Vec2; 2] {
    let [first, second] = crossing.pair().map(|area| frames[area].middle);
    let aside = (second - first).normalize_or_zero().perp() * (lane - (lanes - 1.0) / 2.0) * LANE;
    let rim = |own: &Frame, other: &Frame| {
        let (way, half) = (other.middle - own.middle, own.size / 2.0);
        let start = aside.clamp(-half, half);
        own.middle
            + start
            + way * ((half - start * way.signum()) / way.abs().max(Vec2::splat(1e-3))).min_element()
    };
    let [from, to] = crossing.areas.map(|area| &frames[area]);
    [rim(from, to), rim(to, from)]
}

fn line(crossing: &Crossing, [from, to]: [Vec2; 2]) -> Path {
    let back = (from - to).normalize_or_zero() * 11.0;
    let point = |at: Vec2| format!("{:.0} {:.0}", at.x, at.y);
    let [left, right] = [1.0, -1.0].map(|side| point(to + back + back.perp() * 0.45 * side));
    let head = if crossing.is_one_way { format!("M{left}L{}L{right}", point(to)) } else { String::new() };
    let path = Path::new().set("d", format!("M{}L{}{head}", point(from), point(to)));
    path.set("stroke", crossing.caption.1).set("stroke-opacity", if crossing.has_need { 1.0 } else { 0.6 })
}
