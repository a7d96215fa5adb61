//! The text of a `.vmf`: as different editors save it, and as it gets damaged.

use waysmith_map::testing::cuboid;
use waysmith_map::{BoxBrush, Entity, MapFile, VmfBuilder};

use crate::support::*;

fn sample() -> String {
    let outputs = connections(&[("OnPressed", "b,Open,,0,-1"), ("OnPressed", "a\x1bClose\x1b\x1b1\x1b1")]);
    world(&cube(WALL)) + &entity("func_button", &[("id", "42")], &(outputs + &cube(WALL)))
}

#[test]
fn an_entity_has_its_outputs_in_order_its_line_and_its_hammer_id() {
    let (text, map) = (sample(), parse(&sample()));
    let button = &map.entities[1];
    let outputs = button.pairs().filter(|(key, _)| *key == "onpressed").map(|(_, value)| &value[..1]);
    assert_eq!((Vec::from_iter(outputs), button.hammer_id()), (vec!["b", "a"], Some(42)));
    let site = button.site.as_ref().unwrap();
    assert_eq!((&*site.file, text.lines().nth(site.line as usize - 1)), ("a.vmf", Some("entity")));
}

#[test]
fn the_fingerprint_ignores_how_the_file_was_saved() {
    let fingerprint = |bytes: Vec<u8>| {
        let file = MapFile::from_bytes("a.vmf".as_ref(), bytes);
        file.fingerprint(&file.parse().unwrap())
    };
    let (text, clean) = (sample(), fingerprint(sample().into()));
    let variants: [Vec<u8>; 4] = [
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace("solid", "SOLID").replace("\"plane\"", "\"Plane\"").into(),
        [text.as_bytes(), b"// Ren\xe9\ncameras { \"activecamera\" \"3\" }"].concat(),
    ];
    for variant in variants {
        assert_eq!(fingerprint(variant), clean);
    }
    assert_ne!(fingerprint(text.replace("64", "65").into()), clean);
}

#[test]
fn an_error_names_its_file_and_line() {
    let text = sample();
    let open = cube(WALL).replacen("side", "lost", 1);
    for (damaged, expected) in [
        (text[..text.len() - 2].into(), "a.vmf: line 40, Hammer id 42: this block is never closed"),
        (text.clone() + "}", "closes nothing"),
        (text.replacen("(0 64 64)", "(0 nan 64)", 1), "line 8: this side's `plane`"),
        (text.replacen("solid", "<<<<<<< HEAD\nsolid", 1), "line 5: a merge is unfinished"),
        (text.replacen("\"7\"", "\"7", 1), "line "),
        (world(&open), "line 5, Hammer id 7: this brush is not closed"),
        ("a{".repeat(100), "nested more than 64"),
        (String::new(), "no `world` block"),
    ] {
        let message = try_parse(damaged).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert!(try_parse(*b"\xff\xfew\0").unwrap_err().to_string().contains("UTF-16"));
}

#[test]
fn a_written_value_cannot_add_a_key() {
    let mut vmf = VmfBuilder::default();
    vmf.add_brush_entity(
        Entity::new("func_brush").with("message", "x\"\n\"speed\" \"9"),
        BoxBrush::new(cuboid([0; 3], [8, 16, 32]), "a"),
    );
    let map = parse(&vmf.to_string());
    assert_eq!(
        (map.entities[1].get("speed"), map.models[1][0].bounds),
        (None, cuboid([-4, -8, -16], [4, 8, 16]))
    );
}

#[test]
fn no_damage_causes_a_panic() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..2000 {
        let mut bytes = sample().into_bytes();
        for _ in 0..random.usize(1..4) {
            let place = random.usize(..bytes.len());
            bytes[place] = *random.choice(b"{}\"\n 09-e.(\xc3").unwrap();
        }
        refused += usize::from(try_parse(bytes).is_err());
    }
    assert!((100..1900).contains(&refused), "{refused}");
}
