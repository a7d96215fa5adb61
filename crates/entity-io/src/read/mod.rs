//! From entities and their outputs to devices and wires.
//!
//! [`doors`], [`trains`] and [`classes`] give every entity a mechanism. Each [`connection`] then
//! becomes wires by way of [`vocabulary`], or goes to [`unknowns`]. [`implied`] adds what the engine
//! does without an output, and [`relevance`] drops all that cannot change the way. [`faults`] lists the
//! connections that the game drops, by the classes' [`inputs`].

mod classes;
mod connection;
mod doors;
mod faults;
mod filters;
mod implied;
mod inputs;
mod relevance;
mod trains;
mod unknowns;
mod vocabulary;

use std::collections::BTreeMap;

use connection::Connection;
pub use faults::{IoFault, destroys_boxes, disposes_of_players, flaws, is_known_class, receivers_of};
pub use filters::{PlayerFilter, admission};
use glam::Vec3;
use vocabulary::Meaning;
use waysmith_map::{Bounds, COORDINATE_LIMIT, Entity, Map, Names, Placement};

use crate::device::{
    Activation, Device, DeviceId, DeviceInput, DeviceMemory, DeviceState, EntityRef, Mechanism,
    SourceLocation, UnmodelledReason, Wire,
};
use crate::{IoContext, IoLimitExceeded};

/// Real maps have a few thousand.
const MOST_WIRES: usize = 500_000;

/// Where a mover stands in one state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoverPose {
    /// The state.
    pub state: DeviceState,
    /// The place, with the mover's own parent where the map has it.
    pub placement: Placement,
    /// False for a node that a train only passes.
    pub rests: bool,
}

impl MoverPose {
    fn at_rest(state: DeviceState, placement: Placement) -> Self {
        Self { state, placement, rests: true }
    }
}

/// What players can do to a device.
#[derive(Clone, Default)]
pub struct Offer {
    pub by: Vec<(Activation, DeviceInput)>,
    pub team: Option<u8>,
    can_be_left: bool,
}

impl Offer {
    fn by_flags(entity: &Entity, choices: &[(u32, Activation, DeviceInput)]) -> Self {
        let chosen = choices.iter().filter(|(flag, ..)| entity.has_flag(*flag));
        Self { by: chosen.map(|(_, means, input)| (*means, *input)).collect(), ..Self::default() }
    }

    pub fn means(&self) -> Vec<Activation> {
        self.by.iter().map(|(means, _)| *means).collect()
    }

    pub fn inputs(&self) -> impl Iterator<Item = DeviceInput> {
        let leave = (self.can_be_left && !self.by.is_empty()).then_some(DeviceInput::Leave);
        self.by.iter().map(|(_, input)| *input).chain(leave)
    }
}

/// A device to be.
pub struct Description {
    mechanism: Mechanism,
    loaded: DeviceMemory,
    templated: bool,
    entity: usize,
    /// The entities of a train's nodes.
    track: Vec<usize>,
    pub poses: Vec<MoverPose>,
    pub offer: Offer,
    pub unknown: Option<(UnmodelledReason, String)>,
    /// It is an unknown that matters even if it is wired to nothing.
    is_alarming: bool,
}

impl Description {
    fn new(mechanism: Mechanism, state: DeviceState) -> Self {
        let (track, poses, offer, unknown) = Default::default();
        let loaded = state.into();
        Self {
            mechanism,
            loaded,
            templated: false,
            entity: 0,
            track,
            poses,
            offer,
            unknown,
            is_alarming: false,
        }
    }
}

pub struct Circuit {
    pub devices: Vec<Device>,
    pub wires: Vec<Wire>,
    pub notes: Vec<Description>,
}

/// The circuit while it is drawn. The first nodes are the entities, and the rest stand for no entity
/// of their own.
struct Draft<'a> {
    entities: &'a [Entity],
    names: Names<'a>,
    classes: Names<'a>,
    nodes: Vec<Description>,
    wires: Vec<Wire>,
    /// For each path entity, the trains that run through it, and its index on their tracks.
    trains_at: BTreeMap<usize, Vec<(usize, usize)>>,
    /// The node that stands for each entity's own doings that are not modelled.
    opaque: BTreeMap<usize, usize>,
    /// The node through which scripts reach everything that has a name.
    everything: Option<usize>,
}

pub fn circuit(map: &Map, context: &IoContext) -> Result<Circuit, IoLimitExceeded> {
    let mut draft = Draft::new(&map.entities, context)?;
    for (index, entity) in map.entities.iter().enumerate() {
        // The game queues an output's connections last first.
        for (output, text) in entity.pairs().rev() {
            if let Some(connection) = Connection::of_pair(output, text) {
                draft.connect_output(index, output, &connection)?;
            }
        }
    }
    implied::add(&mut draft)?;
    let Draft { nodes, wires, .. } = draft;
    let (notes, wires) = relevance::keep(&map.entities, nodes, wires);
    let device = |note: &Description| Device {
        label: label(&map.entities[note.entity], note.entity, context),
        mechanism: note.mechanism.clone(),
        loaded: note.loaded,
        templated: note.templated,
        start: note.loaded.state,
        states: Vec::new(),
    };
    Ok(Circuit { devices: notes.iter().map(device).collect(), wires, notes })
}

/// Names an entity, with the middle of its model for its position.
pub fn label(entity: &Entity, index: usize, context: &IoContext) -> EntityRef {
    let model = (context.model_bounds)(entity);
    let middle =
        entity.placement().to_world()(if model == Bounds::EMPTY { Vec3::ZERO } else { model.centre() });
    let position =
        (middle.clamp(Vec3::splat(-COORDINATE_LIMIT), Vec3::splat(COORDINATE_LIMIT)) * 100.0).round() / 100.0;
    EntityRef {
        entity: index as u32,
        class: entity.class().into(),
        name: entity.text("targetname").into(),
        position,
        source: provenance(entity),
    }
}

/// Where an entity's author finds it.
pub fn provenance(entity: &Entity) -> SourceLocation {
    let (file, line) = entity.site.as_ref().map(|site| (site.file.to_string(), site.line)).unzip();
    SourceLocation { file, line, hammer_id: entity.hammer_id() }
}

impl<'a> Draft<'a> {
    fn new(entities: &'a [Entity], context: &IoContext) -> Result<Self, IoLimitExceeded> {
        let names = Names::new(entities);
        let tracks = trains::Tracks::new(entities, &names);
        let (mut nodes, mut trains_at, mut track_nodes) = (Vec::new(), BTreeMap::<_, Vec<_>>::new(), 0);
        for (index, entity) in entities.iter().enumerate() {
            let model = || (context.model_bounds)(entity);
            let is_train = matches!(entity.class(), "func_tracktrain" | "func_tanktrain");
            let description = (doors::describe(entity, model))
                .or_else(|| is_train.then(|| tracks.describe(entities, &names, entity)))
                .or_else(|| classes::describe(entity, &names, model))
                .or_else(|| (context.is_item)(entity.class()).then(classes::item))
                .unwrap_or_else(|| Description::new(Mechanism::Passive, DeviceState::On));
            for (place, node) in description.track.iter().enumerate() {
                trains_at.entry(*node).or_default().push((index, place));
            }
            track_nodes += description.track.len();
            IoLimitExceeded::check("nodes on trains' tracks", track_nodes, MOST_WIRES)?;
            nodes.push(Description { entity: index, ..description });
        }
        let classes = Names::by_key(entities, "classname");
        Ok(Self {
            entities,
            names,
            classes,
            nodes,
            wires: Vec::new(),
            trains_at,
            opaque: BTreeMap::new(),
            everything: None,
        })
    }

    fn add_node(&mut self, entity: usize, mechanism: Mechanism) -> usize {
        self.nodes.push(Description { entity, ..Description::new(mechanism, DeviceState::On) });
        self.nodes.len() - 1
    }

    /// Adds a wire with no parameter and no delay.
    fn wire(
        &mut self,
        from: usize,
        output: &str,
        to: usize,
        input: DeviceInput,
    ) -> Result<&mut Wire, IoLimitExceeded> {
        IoLimitExceeded::check("connections", self.wires.len(), MOST_WIRES)?;
        let (from, to) = (DeviceId(from as u32), DeviceId(to as u32));
        Ok(self.wires.push_mut(Wire {
            from,
            output: output.into(),
            to,
            input,
            value: None,
            delay: 0.0,
            times: None,
        }))
    }

    fn connect_output(
        &mut self,
        entity: usize,
        name: &str,
        connection: &Connection,
    ) -> Result<(), IoLimitExceeded> {
        let known = vocabulary::outputs(&self.entities[entity], &self.nodes[entity].mechanism, name);
        let sources: Vec<(usize, String)> = match (self.trains_at.get(&entity), known) {
            (Some(trains), _) if name == "onpass" => {
                trains.iter().map(|(train, place)| (*train, format!("onpass{place}"))).collect()
            }
            _ if name == "onspawn" && self.entities[entity].class() == "logic_relay" => {
                vec![(self.add_node(entity, Mechanism::Start), "start".into())]
            }
            (_, Some(outputs)) => outputs.into_iter().map(|output| (entity, output.into())).collect(),
            (_, None) => vec![(self.unprompted(entity, name), name.into())],
        };
        sources.into_iter().try_for_each(|(from, output)| self.connect(from, &output, connection))
    }

    fn connect(&mut self, from: usize, output: &str, connection: &Connection) -> Result<(), IoLimitExceeded> {
        let sender = self.nodes[from].entity;
        let target = connection.target.to_ascii_lowercase();
        let named = if matches!(target.as_str(), "!self" | "!caller") {
            vec![sender]
        } else {
            self.names.all(&target)
        };
        let is_player = named.is_empty() && (target.starts_with('!') || target == "player");
        let mut deliveries = Vec::new();
        if is_player {
            deliveries
                .extend(self.told_to_player(sender, connection)?.map(|node| (node, DeviceInput::Trigger)));
        }
        for to in if named.is_empty() { self.classes.all(&target) } else { named } {
            match vocabulary::input(
                &self.names,
                &self.entities[to],
                &self.nodes[to],
                &connection.input,
                connection.value,
            ) {
                Meaning::Nothing => {}
                Meaning::Input(input) => deliveries.push((to, input)),
                Meaning::Unknown(cause) => {
                    deliveries.extend(
                        self.told_unknown(to, cause, connection)?.map(|node| (node, DeviceInput::Trigger)),
                    );
                }
            }
        }
        for (to, input) in deliveries {
            let value = match input {
                DeviceInput::FireUser => connection.input.trim_start_matches("fireuser"),
                _ if crate::step::takes_value(input) => connection.value,
                _ => "",
            };
            let wire = self.wire(from, output, to, input)?;
            wire.value = (!value.is_empty()).then(|| value.into());
            (wire.delay, wire.times) = (connection.delay, connection.times);
        }
        Ok(())
    }
}
