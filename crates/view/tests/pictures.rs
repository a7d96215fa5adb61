//! What is in a picture.

use resvg::tiny_skia::Pixmap;
use resvg::usvg::roxmltree::Document;
use waysmith_level::Level;
use waysmith_view::{Options, ViewError, png, svg};

const EVERYTHING: Options = Options { heights: f32::MIN..=f32::MAX, size: 400 };

fn level() -> Level {
    let text = r#"{"format": 1, "game": "hl2dm", "areas": [{"name": "all"}],
        "waypoints": [{"position": [0, 0, 0], "area": 0, "tags": []}, {"position": [100, 0, 0], "area": 0, "tags": []},
                      {"position": [100, 100, 200], "area": 0, "tags": []}],
        "links": [{"from": 0, "to": 1, "kind": "walk"}, {"from": 2, "to": 1, "kind": "drop"}],
        "floor": [[0, 0, 100, 40, 0, 0], [0, 60, 100, 100, 200, 0]]}"#;
    Level::from_json(text).unwrap()
}

fn words(picture: &str) -> Vec<String> {
    let document = Document::parse(picture).unwrap();
    document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| Some(node.text()?.trim().to_owned()))
        .collect()
}

#[test]
fn the_legend_counts_each_kind_of_link() {
    let words = words(&svg(&level(), &EVERYTHING).unwrap());
    assert!(
        ["walk (1)", "drop (1)", "waypoint (3)"].iter().all(|line| words.contains(&line.to_string())),
        "{words:?}"
    );
}

#[test]
fn north_is_up_and_higher_floor_is_lighter() {
    let picture = Pixmap::decode_png(&png(&level(), &EVERYTHING).unwrap()).unwrap();
    let [north, gap, south] = [100, 200, 300].map(|y| picture.pixel(150, y).unwrap().red());
    assert!(north > south && south > gap, "{north} {gap} {south}");
}

#[test]
fn a_height_cut_leaves_out_the_roof() {
    let cut = |heights| svg(&level(), &Options { heights, ..EVERYTHING });
    assert!(words(&cut(-10.0..=100.0).unwrap()).contains(&"waypoint (2)".to_owned()));
    assert!(matches!(cut(500.0..=600.0), Err(ViewError::NothingAtHeights(0.0, 200.0))));
}

#[test]
fn markup_in_a_name_stays_text() {
    let level = Level { map: "</text><script>&\u{1}".into(), ..level() };
    assert_eq!(words(&svg(&level, &EVERYTHING).unwrap())[0], "</text><script>&");
}
