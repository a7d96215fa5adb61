//! The contents that a material gives a brush: by the compile flags in its `.vmt` file, or else by its name.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;

use crate::paths::normalised;
use crate::text::{KeyValues, text_of};
use crate::{Contents, GameFiles, leading_number};

/// Marks a brush that only gives its entity an origin.
pub const ORIGIN: Contents = Contents(0x100_0000);
/// Marks a brush that does not seal the map.
pub const DETAIL: Contents = Contents(0x800_0000);
const BLOCK_LOS: Contents = Contents(0x40);
const CLIP: Contents = Contents(Contents::PLAYER_CLIP.0 | Contents::NPC_CLIP.0);
const INVISIBLE_LADDER: Contents = Contents(Contents::LADDER.0 | Contents::GRATE.0);
/// Patches of patches are followed this far, which also ends a loop of them.
const MAX_PATCH_DEPTH: usize = 10;

/// The first of these flags that is set decides the contents, whatever others there are.
const DECISIVE_FLAGS: [(&str, Contents); 10] = [
    ("%compilesky", Contents::SOLID),
    ("%compile2dsky", Contents::SOLID),
    ("%compilehint", Contents::EMPTY),
    ("%compileskip", Contents::EMPTY),
    ("%compileorigin", ORIGIN),
    ("%compileclip", CLIP),
    ("%playerclip", Contents::PLAYER_CLIP),
    ("%compilenpcclip", Contents::NPC_CLIP),
    ("%compilenochop", Contents::SOLID),
    ("%compiletrigger", Contents::SOLID),
];

/// Prefixes of the names in the `tools` folder. The first match counts.
const TOOLS: [(&str, Contents); 20] = [
    ("toolshint", Contents::EMPTY),
    ("toolsskip", Contents::EMPTY),
    ("toolsfog", Contents::EMPTY),
    ("toolsgrenadeclip", Contents::EMPTY),
    ("toolsdroneclip", Contents::EMPTY),
    ("toolsorigin", ORIGIN),
    ("toolsclip", CLIP),
    ("toolsplayerclip", Contents::PLAYER_CLIP),
    ("toolsnpcclip", Contents::NPC_CLIP),
    ("toolsinvisibleladder", INVISIBLE_LADDER),
    ("climb", INVISIBLE_LADDER),
    ("toolsinvisible", Contents::GRATE),
    ("toolsblockbullets", Contents::WINDOW),
    ("invismetal", Contents::WINDOW),
    ("hulkwall", Contents::WINDOW),
    ("toolsblocklight", Contents::OPAQUE),
    ("toolsblock_los", BLOCK_LOS),
    ("toolsoccluder", Contents::EMPTY),
    // Decompilers leave these brushes in the world.
    ("toolsareaportal", Contents::EMPTY),
    ("fogvolume", Contents::EMPTY),
];

/// Words that mark a material as solid although its name suggests water, as in `watertank`.
const NOT_LIQUID_WORDS: [&str; 8] = ["fall", "tower", "tank", "pipe", "stain", "wall", "floor", "blend"];

/// Words that mark a material as one that bullets pass, unless it also has one of the second list.
const GRATE_WORDS: [&str; 3] = ["metalgrate", "metalfence", "chainlink"];
const NOT_GRATE_WORDS: [&str; 2] = ["solid", "opaque"];

pub struct Materials<'a> {
    game: &'a GameFiles,
    known: HashMap<String, Contents>,
    /// Every material seen, with a corner of a face that has it, unless that lies in an instance's own space.
    pub used: BTreeMap<String, Option<Vec3>>,
    pub is_in_instance: bool,
}

impl<'a> Materials<'a> {
    pub fn new(game: &'a GameFiles) -> Self {
        Self { game, known: HashMap::new(), used: BTreeMap::new(), is_in_instance: false }
    }

    pub fn contents(&mut self, written: &str, corner: Vec3) -> Contents {
        if let Some(contents) = self.known.get(written) {
            return *contents;
        }
        let name = normalised(written);
        let parameters = self.parameters(&format!("materials/{}.vmt", name.trim_end_matches(".vmt")), 0);
        let contents = parameters.map_or_else(|| by_name(&name), |parameters| by_flags(&parameters));
        self.known.insert(written.into(), contents);
        if !name.is_empty() {
            self.used.insert(name, if self.is_in_instance { None } else { Some(corner) });
        }
        contents
    }

    /// A material's parameters as numbers, by their keys in lower case. A damaged file counts as missing.
    fn parameters(&self, path: &str, depth: usize) -> Option<HashMap<String, f32>> {
        let bytes = self.game.read(path).filter(|_| depth < MAX_PATCH_DEPTH)?;
        let text = text_of(&bytes);
        let root = KeyValues::parse_strict(&text).ok()?;
        let shader = root.blocks.first()?;
        let mut parameters = match shader.get("include").filter(|_| shader.is("patch")) {
            Some(original) => self.parameters(&normalised(original), depth + 1)?,
            None => HashMap::new(),
        };
        let blocks = [shader].into_iter().chain(shader.children("insert")).chain(shader.children("replace"));
        let number =
            |value: &str| if value.eq_ignore_ascii_case("true") { 1.0 } else { leading_number(value) };
        let pairs = blocks.flat_map(|block| &block.pairs);
        parameters.extend(pairs.map(|(key, value)| (key.to_ascii_lowercase(), number(value))));
        Some(parameters)
    }
}

/// The paths of the files that a material draws with, or is a patch of.
pub fn textures_of(material: &[u8]) -> Vec<String> {
    let text = text_of(material);
    let root = KeyValues::parse_strict(&text).unwrap_or_default();
    let Some(shader) = root.blocks.first() else { return Vec::new() };
    let names = ["$basetexture", "$basetexture2", "$bumpmap"].into_iter().filter_map(|key| shader.get(key));
    // The engine draws into those that begin with `_rt_`.
    let files = names.map(normalised).filter(|name| !name.is_empty() && !name.starts_with("_rt_"));
    let textures = files.map(|name| format!("materials/{}.vtf", name.trim_end_matches(".vtf")));
    textures.chain(shader.get("include").map(normalised)).collect()
}

fn by_flags(parameters: &HashMap<String, f32>) -> Contents {
    let has = |flag: &str| parameters.get(flag).is_some_and(|value| *value != 0.0);
    if let Some((_, contents)) = DECISIVE_FLAGS.iter().find(|(flag, _)| has(flag)) {
        return *contents;
    }
    if has("%compilenolight") && !has("%compilewater") {
        return Contents::SOLID;
    }
    let if_set = |is_set: bool, contents| if is_set { contents } else { Contents::EMPTY };
    let liquid =
        if_set(has("%compilewater"), Contents::WATER) | if_set(has("%compileslime"), Contents::SLIME);
    let is_see_through = ["$translucent", "$alphatest", "$additive"].into_iter().any(has)
        || parameters.get("$alpha").is_some_and(|alpha| *alpha < 1.0);
    if has("%compileblocklos") {
        return BLOCK_LOS | liquid;
    }
    if has("%compilenonsolid") {
        return Contents::OPAQUE | liquid;
    }
    let body = if has("%compilepassbullets") || has("%compileinvisible") {
        Contents::GRATE
    } else if liquid != Contents::EMPTY {
        Contents::EMPTY
    } else if is_see_through {
        Contents::WINDOW
    } else {
        Contents::SOLID
    };
    body | liquid | if_set(has("%compileladder"), Contents::LADDER) | if_set(has("%compiledetail"), DETAIL)
}

/// Whether the name of a material says that it can be climbed.
pub fn is_ladder_material(name: &str) -> bool {
    by_name(&normalised(name)).intersects(Contents::LADDER)
}

fn by_name(name: &str) -> Contents {
    let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
    if folder == "tools" {
        return TOOLS
            .iter()
            .find(|(start, _)| file.starts_with(start))
            .map_or(Contents::SOLID, |tool| tool.1);
    }
    let has_any = |words: &[&str]| words.iter().any(|word| file.contains(word));
    if has_any(&GRATE_WORDS) && !has_any(&NOT_GRATE_WORDS) {
        return Contents::GRATE;
    }
    let is_liquid_folder = ["water", "liquids"].contains(&folder);
    let may_be_liquid = is_liquid_folder || ["nature", "dev"].contains(&folder) || file.starts_with("water");
    if !may_be_liquid || NOT_LIQUID_WORDS.iter().any(|word| file.contains(word)) {
        Contents::SOLID
    } else if file.contains("slime") {
        Contents::SLIME
    } else if is_liquid_folder || file.contains("water") {
        Contents::WATER
    } else {
        Contents::SOLID
    }
}
