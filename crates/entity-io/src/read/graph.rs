//! The entity I/O graph while it is built.

use std::collections::{BTreeMap, BTreeSet};

use waysmith_game::{ClassTrait, EntityClass, EntityRole, MapEnding};
use waysmith_map::{Entity, Fgd, Map, NameIndex};

use super::node::IoNode;
use super::players::PlayerIo;
use super::tracks::Tracks;
use super::{characters, masters, roles};
use crate::changes::Changes;
use crate::context::IoContext;
use crate::device::{DeviceId, DeviceInput, DeviceState, Mechanism, Wire};
use crate::limit::IoLimitExceeded;
use crate::templates::Templates;

/// Real maps have a few thousand.
const MAX_WIRES: usize = 500_000;

pub struct IoGraph<'a> {
    pub entities: &'a [Entity],
    pub fgd: &'a Fgd,
    /// The global states that are known from the maps before, by their names in lower case.
    pub known_globals: BTreeMap<String, bool>,
    pub names: NameIndex<'a>,
    pub classes: NameIndex<'a>,
    pub templates: Templates,
    pub changes: Changes,
    /// First one for each entity, with the entity's index. The rest stand for start-up events and unmodelled actions.
    pub nodes: Vec<IoNode>,
    /// Their device ids are indices into `nodes`.
    pub wires: Vec<Wire>,
    /// For each path node, the trains that run through it, and its index on their tracks.
    pub trains_at: BTreeMap<usize, Vec<(usize, usize)>>,
    /// For a character that is only a template, the makers that copy it.
    pub makers_of: BTreeMap<usize, Vec<usize>>,
    /// For an entity, the node that stands for the unmodelled behaviour of its class.
    pub unmodelled_nodes: BTreeMap<usize, usize>,
    /// For an entity and a way in which its inputs end the map, the exit that stands for that.
    pub ending_nodes: BTreeMap<(usize, MapEnding), usize>,
    /// For an entity, the unmodelled nodes that may fire its outputs.
    pub stand_ins: BTreeMap<usize, Vec<usize>>,
    /// The relay through which scripts reach every entity that has a name.
    pub broadcast: Option<usize>,
    pub players: PlayerIo<'a>,
}

impl<'a> IoGraph<'a> {
    /// The graph with a node for each entity, and no wires.
    pub fn new(map: &'a Map, context: &IoContext<'a>) -> Result<Self, IoLimitExceeded> {
        let entities = &map.entities[..];
        let names = NameIndex::new(entities);
        let tracks = Tracks::new(entities, &names, context.model_bounds);
        let templates = Templates::new(entities, &names)?;
        let mut nodes = Vec::new();
        let mut trains_at = BTreeMap::<_, Vec<_>>::new();
        let mut track_nodes = 0;
        for (index, entity) in entities.iter().enumerate() {
            let node = roles::node_of(entity, &names, &tracks, context.model_bounds[index], context.profile);
            for (place, path_node) in node.track.iter().enumerate() {
                trains_at.entry(*path_node).or_default().push((index, place));
            }
            track_nodes += node.track.len();
            IoLimitExceeded::check("nodes on trains' tracks", track_nodes, MAX_WIRES)?;
            nodes.push(IoNode { entity: index, templated: templates.removes(index), ..node });
        }
        let changes = Changes::of(entities, &names);
        let players = PlayerIo::new(entities, &names, &changes, context.profile, &mut nodes);
        Ok(Self {
            players,
            makers_of: characters::makers_by_template(&nodes, entities, &names),
            changes,
            entities,
            fgd: &map.fgd,
            known_globals: masters::known_globals(entities),
            names,
            classes: NameIndex::by_key(entities, "classname"),
            templates,
            nodes,
            wires: Vec::new(),
            trains_at,
            unmodelled_nodes: BTreeMap::new(),
            ending_nodes: BTreeMap::new(),
            stand_ins: BTreeMap::new(),
            broadcast: None,
        })
    }

    pub fn add_node(&mut self, entity: usize, mechanism: Mechanism) -> usize {
        self.nodes.push(IoNode { entity, ..IoNode::new(mechanism, DeviceState::On) });
        self.nodes.len() - 1
    }

    /// Whether players may bring weapons and global states along, because the map has another end than its goal.
    pub fn may_follow_another_map(&self) -> bool {
        let is_exit = |entity: &&Entity| EntityRole::of(entity) == EntityRole::ChangeLevel;
        let maps = BTreeSet::from_iter(self.entities.iter().filter(is_exit).map(|exit| exit.text("map")));
        let landmarks =
            self.entities.iter().filter(|entity| EntityClass::of(entity).has_trait(ClassTrait::Landmark));
        maps.len().max(landmarks.count()) + usize::from(!self.ending_nodes.is_empty()) > 1
    }

    /// Adds a node that fires `start` whenever an entity has come into the map.
    pub fn add_start_node(&mut self, entity: usize) -> Result<usize, IoLimitExceeded> {
        let start = self.add_node(entity, Mechanism::Start);
        self.nodes[start].templated = self.nodes[entity].templated;
        if !self.templates.of(entity).is_empty() {
            self.add_wire(entity, "spawned", start, DeviceInput::Spawn)?;
            self.add_wire(start, "spawned", start, DeviceInput::Trigger)?;
        }
        Ok(start)
    }

    /// Adds a wire with no parameter and no delay.
    pub fn add_wire(
        &mut self,
        from: usize,
        output: &str,
        to: usize,
        input: DeviceInput,
    ) -> Result<&mut Wire, IoLimitExceeded> {
        IoLimitExceeded::check("connections", self.wires.len(), MAX_WIRES)?;
        let (from, to) = (DeviceId(from as u32), DeviceId(to as u32));
        let wire = Wire {
            from,
            output: output.into(),
            to,
            input,
            value: None,
            delay: 0.0,
            times: None,
            for_each: false,
        };
        Ok(self.wires.push_mut(wire))
    }
}
