//! Builds `.vmf` text as Hammer writes it, independently of the project's own writer.

use std::fs;

use tempfile::TempDir;
use waysmith_map::{GameFiles, Map, MapError, MapFile};

pub const WALL: &str = "BRICK/BRICKWALL003A";

pub fn side(points: [[f32; 3]; 3], material: &str, more: &str) -> String {
    let plane = points.map(|[x, y, z]| format!("({x} {y} {z})")).join(" ");
    format!("side\n{{\n\"plane\" \"{plane}\"\n\"material\" \"{material}\"\n{more}}}\n")
}

/// A box whose first side is its top, with the material `top` and the extra text `more`.
pub fn block_with(min: [i32; 3], max: [i32; 3], material: &str, top: &str, more: &str) -> String {
    let [[x, y, z], [u, v, w]] = [min, max].map(|corner| corner.map(|part| part as f32));
    let others = [
        [[x, y, z], [u, y, z], [u, v, z]],
        [[x, v, w], [x, y, w], [x, y, z]],
        [[u, v, z], [u, y, z], [u, y, w]],
        [[u, v, w], [x, v, w], [x, v, z]],
        [[u, y, z], [x, y, z], [x, y, w]],
    ];
    let first = side([[x, v, w], [u, v, w], [u, y, w]], top, more);
    format!(
        "solid\n{{\n\"id\" \"7\"\n{first}{}}}\n",
        others.map(|points| side(points, material, "")).concat()
    )
}

pub fn block(min: [i32; 3], max: [i32; 3], material: &str) -> String {
    block_with(min, max, material, material, "")
}

pub fn cube(material: &str) -> String {
    block([0; 3], [64; 3], material)
}

pub fn world(inside: &str) -> String {
    format!("world\n{{\n\"id\" \"1\"\n\"classname\" \"worldspawn\"\n{inside}}}\n")
}

pub fn entity(class: &str, keys: &[(&str, &str)], inside: &str) -> String {
    let keys: String = keys.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    format!("entity\n{{\n\"classname\" \"{class}\"\n{keys}{inside}}}\n")
}

pub fn connections(outputs: &[(&str, &str)]) -> String {
    entity("", outputs, "").replace("entity", "connections").replace("\"classname\" \"\"\n", "")
}

pub fn try_parse(text: impl Into<Vec<u8>>) -> Result<Map, MapError> {
    MapFile::from_bytes("a.vmf".as_ref(), text.into()).parse()
}

pub fn parse(text: &str) -> Map {
    try_parse(text).unwrap()
}

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::Builder::new().prefix("my game ").tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// The first of the files is the map, and their folder is the game's.
pub fn read(files: &[(&str, &str)]) -> Result<Map, MapError> {
    let folder = folder(files);
    MapFile::read(&folder.path().join(files[0].0))?.parse_with(&GameFiles::new(&[folder.path().into()]))
}
