//! What is in a picture.

use resvg::tiny_skia::Pixmap;
use resvg::usvg::roxmltree::Document;
use waysmith_level::Level;
use waysmith_view::{PictureOptions, ViewError, png, svg};

const EVERYTHING: PictureOptions =
    PictureOptions { heights: f32::MIN..=f32::MAX, size: 400, overlay: waysmith_view::Overlay::NONE };

fn level() -> Level {
    let text = r#"{"format": 1, "game": "hl2dm", "areas": [{"name": "all"}],
        "waypoints": [{"position": [0, 0, 0], "area": 0, "tags": []}, {"position": [100, 0, 0], "area": 0, "tags": []},
                      {"position": [100, 100, 200], "area": 0, "tags": []}],
        "links": [{"from": 0, "to": 1, "kind": "walk"}, {"from": 2, "to": 1, "kind": "drop"}],
        "floor": [
                  {"bounds": [0, 0, 100, 40], "heights": [0, 0, 0, 0], "area": 0},
                  {"bounds": [0, 60, 100, 100], "heights": [200, 200, 200, 200], "area": 0}]}"#;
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
        ["walk (1)", "drop (1)", "plain waypoint (3)"].iter().all(|line| words.contains(&line.to_string())),
        "{words:?}"
    );
}

#[test]
fn north_is_up_and_higher_floor_is_lighter() {
    let picture = Pixmap::decode_png(&png(&svg(&level(), &EVERYTHING).unwrap()).unwrap()).unwrap();
    let [north, gap, south] = [100, 200, 300].map(|y| picture.pixel(150, y).unwrap().red());
    assert!(north > south && south > gap, "{north} {gap} {south}");
}

#[test]
fn a_goal_that_no_route_leads_to_is_in_the_picture() {
    let position = glam::vec3(9000.0, 0.0, 0.0);
    let goal = waysmith_level::Goal { position, entity: None, device: None, waypoint: None };
    let [without, with] =
        [None, Some(goal)].map(|goal| svg(&Level { goal, ..level() }, &EVERYTHING).unwrap());
    let names_it = |picture: &str| words(picture).iter().any(|it| it.contains("goal, not reached"));
    assert!(names_it(&with) && !names_it(&without));
}

#[test]
fn a_height_cut_leaves_out_the_roof() {
    let cut = |heights| svg(&level(), &PictureOptions { heights, ..EVERYTHING });
    assert!(words(&cut(-10.0..=100.0).unwrap()).contains(&"plain waypoint (2)".to_owned()));
    assert!(matches!(cut(500.0..=600.0), Err(ViewError::NothingAtHeights(0.0, 200.0))));
}

#[test]
fn markup_in_a_name_stays_text() {
    let level = Level { map: "</text><script>&\u{1}".into(), ..level() };
    assert!(words(&svg(&level, &EVERYTHING).unwrap()).contains(&"</text><script>&".into()));
}

/// Two areas with a door between them, and a button for that.
fn wired_level() -> Level {
    let text = r#"{"format": 1, "game": "hl2dm", "areas": [{"name": "area-hall"}, {"name": "area-<vault>"}],
        "waypoints": [{"position": [0, 50, 0], "area": 0, "tags": []}, {"position": [400, 50, 0], "area": 1, "tags": []}],
        "links": [{"from": 0, "to": 1, "kind": "walk", "needs": [{"kind": "door", "door": 0, "states": ["open"]}]}],
        "floor": [
                  {"bounds": [0, 0, 190, 400], "heights": [0, 0, 0, 0], "area": 0},
                  {"bounds": [210, 0, 400, 400], "heights": [0, 0, 0, 0], "area": 1}],
        "doors": [{"entity": 1, "class": "func_door", "position": [200, 300, 50], "device": 0, "origin": [200, 300, 50],
                   "bounds": [[196, 280, 0], [204, 320, 100]], "start": "closed", "buttons": [0], "role": "passage"}],
        "buttons": [{"entity": 2, "class": "func_button", "position": [20, 300, 50], "device": 0, "by": ["use"],
                     "effects": [{"device": 0, "door": 0, "input": "open"}], "waypoints": []}],
        "devices": [{"entity": 1, "class": "func_door", "position": [200, 300, 50], "kind": "door", "seconds": 1,
                     "loaded": {"state": "closed"}, "start": "closed", "states": ["closed", "open"]}]}"#;
    Level::from_json(text).unwrap()
}

#[test]
fn neighbouring_areas_differ_in_colour_and_have_their_names() {
    let picture = Pixmap::decode_png(&png(&svg(&wired_level(), &EVERYTHING).unwrap()).unwrap()).unwrap();
    assert_ne!(picture.pixel(100, 220), picture.pixel(300, 220));
    let words = words(&svg(&wired_level(), &EVERYTHING).unwrap());
    assert!(words.contains(&"hall".into()) && words.contains(&"<vault>".into()), "{words:?}");
}

#[test]
fn a_line_runs_from_a_button_to_what_it_moves() {
    let mut idle = wired_level();
    idle.buttons[0].effects.clear();
    let [with, without] = [wired_level(), idle]
        .map(|level| Pixmap::decode_png(&png(&svg(&level, &EVERYTHING).unwrap()).unwrap()).unwrap());
    let pixels = (0..400).flat_map(|x| (0..400).map(move |y| (x, y)));
    let (xs, ys): (Vec<u32>, Vec<u32>) =
        pixels.filter(|(x, y)| with.pixel(*x, *y) != without.pixel(*x, *y)).unzip();
    let span = |values: &[u32]| values.iter().max().unwrap() - values.iter().min().unwrap();
    assert!((130..180).contains(&span(&xs)) && span(&ys) < 4, "{} by {}", span(&xs), span(&ys));
}
