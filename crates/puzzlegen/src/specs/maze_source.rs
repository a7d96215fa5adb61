//! The mazes of a `[maze]`, and a hash that tells when two are the same under other names.

use rustc_hash::FxHashMap;
use serde_json::Value;
use waysmith_files::InputError;
use waysmith_mapgen::{MazeDraw, MazeGenerator, MazeWishes, Spec};
use xxhash_rust::xxh3::xxh3_64;

use crate::batch::BatchRequest;
use crate::colour_refinement::stable_colours;

pub struct MazeSource {
    pub(crate) generator: MazeGenerator,
    /// The spec as it is written out, which includes its own seed.
    pub(crate) text: String,
}

impl MazeSource {
    /// Returns `None` for a spec with no `[maze]`, and an error if no maze has space for what it asks.
    pub fn new(spec: &Spec) -> Result<Option<Self>, InputError> {
        let Some(generator) = MazeGenerator::new(spec)? else { return Ok(None) };
        generator.draw(&MazeDraw::default(), MazeWishes::default())?;
        Ok(Some(Self { generator, text: spec.to_toml() }))
    }

    pub fn rooms(&self) -> usize {
        self.generator.rooms()
    }

    /// A maze that is built to meet the request, if one is found.
    pub(crate) fn draw(&self, draw: &MazeDraw, request: &BatchRequest) -> Option<Spec> {
        let cooperation = request.cooperation || request.all_players;
        let wishes = MazeWishes {
            trap_free: request.trap_free,
            cooperation,
            all_together: (request.all_players && self.generator.players() > 2)
                || (cooperation && request.quick),
            every_room: request.every_button || request.every_element,
        };
        let draw = MazeDraw { seed: draw.seed ^ xxh3_64(self.text.as_bytes()), ..draw.clone() };
        self.generator.draw(&draw, wishes).ok()
    }
}

/// Equal for generated specs that differ only in where their rooms lie and in how their parts are numbered. The spec is
/// taken as a graph with a node for each part, and one for each mention of a part in another.
pub fn structure_hash(spec: &Spec) -> u64 {
    let Ok(Value::Object(keys)) = serde_json::to_value(spec) else { return 0 };
    let (mut labels, mut nodes, mut mentions) = (Vec::new(), FxHashMap::default(), Vec::new());
    for (kind, parts) in &keys {
        let parts = parts.as_array().map_or(std::slice::from_ref(parts), Vec::as_slice);
        for (number, part) in parts.iter().enumerate() {
            let node = labels.len();
            labels.push(kind.clone());
            nodes.insert(format!("{}{number}", kind.trim_end_matches('s')), node);
            let Some(fields) = part.as_object() else {
                mentions.push((node, kind, part));
                continue;
            };
            for (key, values) in
                fields.iter().filter(|(key, _)| !["name", "at", "size"].contains(&key.as_str()))
            {
                let values = values.as_array().map_or(std::slice::from_ref(values), Vec::as_slice);
                mentions.extend(values.iter().map(|value| (node, key, value)));
            }
        }
    }
    let mut edges = Vec::new();
    for (node, key, value) in mentions {
        let mentioned = value.as_str().and_then(|name| nodes.get(name));
        edges.push((node, labels.len()));
        edges.extend(mentioned.map(|other| (labels.len(), *other)));
        labels.push(if mentioned.is_some() { key.clone() } else { format!("{key} {value}") });
    }
    let colours = labels.iter().map(|label| xxh3_64(label.as_bytes())).collect();
    stable_colours(colours, &edges).into_iter().fold(0, u64::wrapping_add)
}
