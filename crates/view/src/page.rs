//! The page as one file. No text of a map or a user is in its markup: the scene goes in as base64.

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::Serialize;
use serde_json::{Value, json};

const TEMPLATE: &str = include_str!("../page/index.html");
const STYLE: &str = include_str!("../page/style.css");

macro_rules! modules {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../page/", $name, ".js")))),*]
    };
}

/// `types.js` is missing, since only the type checker reads it.
const MODULES: &[(&str, &str)] = modules![
    "app",
    "bodies",
    "buffers",
    "camera",
    "caps",
    "captions",
    "cards",
    "controls",
    "diagram",
    "dom",
    "drawing",
    "edit-tools",
    "editor",
    "height-cut",
    "highlight",
    "layers",
    "level-layers",
    "main",
    "map-layers",
    "match",
    "mode-layers",
    "names",
    "notices",
    "panel",
    "picking",
    "renderer",
    "replay",
    "replay-bar",
    "route",
    "routing",
    "scene",
    "search",
    "shaders",
    "standing",
    "tools",
    "vector",
    "viewport",
    "words"
];

/// `contents` serialises as `{"scene": …}`. If it also has the key `editing`, the page sends edits to its server.
pub fn html(contents: &impl Serialize) -> String {
    let mut packed = ZlibEncoder::new(Vec::new(), Compression::new(5));
    let json = serde_json::to_vec(contents).expect("a scene has only keys that are text");
    let packed = std::io::Write::write_all(&mut packed, &json).and_then(|()| packed.finish());
    let address = |text: &str| format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(text));
    let imports =
        Value::from_iter(MODULES.iter().map(|(name, text)| (format!("#page/{name}"), address(text))));
    TEMPLATE
        .replace("/* STYLE */", STYLE)
        .replace("/* IMPORTS */", &json!({ "imports": imports }).to_string())
        .replace("/* SCENE */", &BASE64_STANDARD.encode(packed.expect("writing to memory cannot fail")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_module_that_is_imported_is_in_the_page() {
        let lines =
            MODULES.iter().flat_map(|(_, text)| text.lines()).filter(|line| !line.contains("@import"));
        let imported =
            lines.chain([TEMPLATE]).filter_map(|line| line.split_once("\"#page/")?.1.split('"').next());
        let imported = std::collections::BTreeSet::from_iter(imported);
        assert_eq!(imported, MODULES.iter().map(|(name, _)| *name).collect());
    }
}
