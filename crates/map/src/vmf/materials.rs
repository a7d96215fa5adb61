//! What a material makes of a brush: by the compile flags of its `.vmt` file, or else by its name.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;

use super::blocks::Block;
use crate::props::normalised;
use crate::tokens::text_of;
use crate::{Contents, GameFiles, leading_number};

/// Marks a brush that only gives its entity an origin.
pub const ORIGIN: Contents = Contents(0x100_0000);
/// Marks a brush that does not seal the map.
pub const DETAIL: Contents = Contents(0x800_0000);
const BLOCKS_CHARACTERS_SIGHT: Contents = Contents(0x40);
const CLIP: Contents = Contents(Contents::PLAYER_CLIP.0 | Contents::NPC_CLIP.0);
const BARE_LADDER: Contents = Contents(Contents::LADDER.0 | Contents::GRATE.0);
/// Patches of patches are followed this far, which also ends a loop of them.
const DEEPEST_PATCH: usize = 10;

/// The first of these flags that is set settles the matter.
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

/// By how the name in the `tools` folder begins. The first match counts.
const TOOLS: [(&str, Contents); 19] = [
    ("toolshint", Contents::EMPTY),
    ("toolsskip", Contents::EMPTY),
    ("toolsfog", Contents::EMPTY),
    ("toolsgrenadeclip", Contents::EMPTY),
    ("toolsdroneclip", Contents::EMPTY),
    ("toolsorigin", ORIGIN),
    ("toolsclip", CLIP),
    ("toolsplayerclip", Contents::PLAYER_CLIP),
    ("toolsnpcclip", Contents::NPC_CLIP),
    ("toolsinvisibleladder", BARE_LADDER),
    ("climb", BARE_LADDER),
    ("toolsinvisible", Contents::GRATE),
    ("toolsblockbullets", Contents::WINDOW),
    ("invismetal", Contents::WINDOW),
    ("hulkwall", Contents::WINDOW),
    ("toolsblocklight", Contents::OPAQUE),
    ("toolsblock_los", BLOCKS_CHARACTERS_SIGHT),
    ("toolsoccluder", Contents::EMPTY),
    ("fogvolume", Contents::EMPTY),
];

/// Words in the names of solid things that have to do with water.
const DRY_WORDS: [&str; 8] = ["fall", "tower", "tank", "pipe", "stain", "wall", "floor", "blend"];

pub struct Materials<'a> {
    game: &'a GameFiles,
    known: HashMap<String, Contents>,
    /// Each with a corner of a face that has it, unless that lies in an instance's own space.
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
        let settings = self.settings(&format!("materials/{}.vmt", name.trim_end_matches(".vmt")), 0);
        let contents = settings.map_or_else(|| by_name(&name), |settings| by_flags(&settings));
        self.known.insert(written.into(), contents);
        self.used.extend((!name.is_empty()).then_some((name, (!self.is_in_instance).then_some(corner))));
        contents
    }

    /// The numbers of a material, by their keys in lower case. A damaged file counts as missing.
    fn settings(&self, path: &str, depth: usize) -> Option<HashMap<String, f32>> {
        let bytes = self.game.read(path).filter(|_| depth < DEEPEST_PATCH)?;
        let text = text_of(&bytes);
        let root = Block::parse(&text).ok()?;
        let shader = root.blocks.first()?;
        let mut settings = match shader.get("include").filter(|_| shader.is("patch")) {
            Some(original) => self.settings(&normalised(original), depth + 1)?,
            None => HashMap::new(),
        };
        let blocks = [shader].into_iter().chain(shader.all("insert")).chain(shader.all("replace"));
        let number =
            |value: &str| if value.eq_ignore_ascii_case("true") { 1.0 } else { leading_number(value) };
        let pairs = blocks.flat_map(|block| &block.pairs);
        settings.extend(pairs.map(|(key, value)| (key.to_ascii_lowercase(), number(value))));
        Some(settings)
    }
}

/// The paths of the files that a material draws with, or is a patch of.
pub fn textures_of(material: &[u8]) -> Vec<String> {
    let text = text_of(material);
    let root = Block::parse(&text).unwrap_or_default();
    let Some(shader) = root.blocks.first() else { return Vec::new() };
    let names = ["$basetexture", "$basetexture2", "$bumpmap"].into_iter().filter_map(|key| shader.get(key));
    // The engine draws into those that begin with `_rt_`.
    let files = names.map(normalised).filter(|name| !name.is_empty() && !name.starts_with("_rt_"));
    let textures = files.map(|name| format!("materials/{}.vtf", name.trim_end_matches(".vtf")));
    textures.chain(shader.get("include").map(normalised)).collect()
}

fn by_flags(settings: &HashMap<String, f32>) -> Contents {
    let has = |flag: &str| settings.get(flag).is_some_and(|value| *value != 0.0);
    if let Some((_, contents)) = DECISIVE_FLAGS.iter().find(|(flag, _)| has(flag)) {
        return *contents;
    }
    if has("%compilenolight") && !has("%compilewater") {
        return Contents::SOLID;
    }
    let given = |is_set: bool, contents| if is_set { contents } else { Contents::EMPTY };
    let liquid = given(has("%compilewater"), Contents::WATER) | given(has("%compileslime"), Contents::SLIME);
    let is_see_through = ["$translucent", "$alphatest", "$additive"].into_iter().any(has)
        || settings.get("$alpha").is_some_and(|alpha| *alpha < 1.0);
    let body = match () {
        () if has("%compileblocklos") => return BLOCKS_CHARACTERS_SIGHT | liquid,
        () if has("%compilenonsolid") => return Contents::OPAQUE | liquid,
        () if has("%compilepassbullets") || has("%compileinvisible") => Contents::GRATE,
        () if liquid != Contents::EMPTY => Contents::EMPTY,
        () if is_see_through => Contents::WINDOW,
        () => Contents::SOLID,
    };
    body | liquid | given(has("%compileladder"), Contents::LADDER) | given(has("%compiledetail"), DETAIL)
}

fn by_name(name: &str) -> Contents {
    let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
    if folder == "tools" {
        return TOOLS
            .iter()
            .find(|(start, _)| file.starts_with(start))
            .map_or(Contents::SOLID, |tool| tool.1);
    }
    let is_wet_folder = ["water", "liquids"].contains(&folder);
    let may_be_wet = is_wet_folder || ["nature", "dev"].contains(&folder) || file.starts_with("water");
    match may_be_wet && !DRY_WORDS.iter().any(|word| file.contains(word)) {
        true if file.contains("slime") => Contents::SLIME,
        true if is_wet_folder || file.contains("water") => Contents::WATER,
        _ => Contents::SOLID,
    }
}
