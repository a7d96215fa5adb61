//! Writing the finished graph down as a level: its [`links`], its [`tags`] and its [`doors`].

mod doors;
mod links;
mod tags;

use std::collections::BTreeSet;

use glam::{IVec3, Vec3};
use petgraph::visit::NodeIndexable;
pub use tags::ProvedTag;
use waysmith_game::GameRole;
use waysmith_level::{
    FORMAT, Leak, Level, MissingInstance, Omissions, Players, Tag, Unplaced, Waypoint, WaypointId,
};
use waysmith_map::Entity;
use waysmith_physics::solid_props;
use waysmith_sim::{MapWorld, Medium, Spot, unplaced};

use crate::GenerateInput;
use crate::anchors::{Anchors, Purpose};
use crate::sparsify::{Graph, Point, PointId};
use crate::survey::{NodeId, Survey};

pub struct Assembled {
    /// All of it but its areas, hints, sight table, floor and fingerprint.
    pub level: Level,
    /// For each waypoint, its place in the graph.
    pub points: Vec<PointId>,
    /// For each waypoint, its lattice node.
    pub nodes: Vec<NodeId>,
    /// For each link, whether it passes through something that can close the way.
    pub barred: Vec<bool>,
    /// By anchor, unless its waypoint turned out to be unreachable.
    pub homes: Vec<Option<WaypointId>>,
    pub proved: Vec<ProvedTag>,
}

/// The graph with the ids that the level gives its waypoints.
struct Numbered<'a> {
    field: &'a MapWorld<'a>,
    survey: &'a Survey,
    graph: &'a Graph,
    anchors: &'a Anchors,
    /// By waypoint.
    order: Vec<PointId>,
    /// By point.
    ids: Vec<WaypointId>,
    /// By anchor, unless its waypoint turned out to be unreachable.
    homes: Vec<Option<WaypointId>>,
}

impl Numbered<'_> {
    fn spot(&self, id: WaypointId) -> &Spot {
        &self.graph[self.order[id.index()]].spot
    }
}

pub fn level(
    source: GenerateInput,
    field: &MapWorld,
    survey: &Survey,
    graph: &Graph,
    anchors: &Anchors,
) -> Assembled {
    let mut order: Vec<_> = graph.node_indices().collect();
    order.sort_by_key(|id| reading_order(&graph[*id]));
    let (mut ids, mut homes) = (vec![WaypointId(0); graph.node_bound()], vec![None; anchors.placed.len()]);
    for (point, id) in order.iter().zip((0..).map(WaypointId)) {
        ids[point.index()] = id;
        graph[*point].anchors.iter().for_each(|anchor| homes[*anchor] = Some(id));
    }
    let numbered = Numbered { field, survey, graph, anchors, order, ids, homes };

    let (profile, wiring) = (source.profile, field.entity_io());
    let mut level = Level {
        format: FORMAT,
        game: profile.id.clone(),
        class: profile.class.clone(),
        map: source.name.to_owned(),
        map_size: source.map.file_size,
        player: field.player(),
        players: players(source, &numbered),
        goal: anchors.goal.clone(),
        omissions: omissions(source, survey, &numbered),
        waypoints: numbered.order.iter().map(|id| waypoint(&graph[*id], anchors)).collect(),
        doors: doors::list(field),
        buttons: wiring.buttons.iter().map(Into::into).collect(),
        triggers: wiring.triggers.iter().map(Into::into).collect(),
        boxes: field.boxes().to_vec(),
        devices: wiring.devices.clone(),
        wires: wiring.wires.clone(),
        unknowns: wiring.unknowns.clone(),
        ..Level::default()
    };
    links::add(&mut level, &numbered);
    let proved = tags::add(&mut level, &numbered);
    let barred = doors::relate(&mut level, &numbered);
    Assembled {
        level,
        nodes: numbered.order.iter().map(|id| graph[*id].node).collect(),
        barred,
        homes: numbered.homes,
        points: numbered.order,
        proved,
    }
}

/// Block by block, so that waypoints that are near each other have ids that are too.
fn reading_order(point: &Point) -> [i32; 6] {
    let at = point.spot.position.as_ivec3();
    let block = at.div_euclid(IVec3::new(512, 512, 192));
    [block.y, block.x, block.z, at.y, at.x, at.z]
}

fn waypoint(point: &Point, anchors: &Anchors) -> Waypoint {
    let mut tags: Vec<Tag> = Vec::new();
    for anchor in &point.anchors {
        if let Purpose::Tagged { tag, .. } = &anchors.placed[*anchor].purpose
            && !tags.contains(tag)
        {
            tags.push(tag.clone());
        }
    }
    for anchor in &point.anchors {
        if let Purpose::Kept { tags: own, .. } = &anchors.placed[*anchor].purpose {
            tags.extend(own.iter().filter(|tag| !tags.contains(tag)).cloned().collect::<Vec<_>>());
        }
    }
    tags.extend(point.spot.is_low.then_some(Tag::Crouch));
    tags.extend(point.spot.medium.is_water().then_some(Tag::Water));
    tags.extend((point.spot.medium == Medium::Ladder).then_some(Tag::Ladder));
    Waypoint { position: point.spot.position, area: 0, tags }
}

fn players(source: GenerateInput, numbered: &Numbered) -> Players {
    let (count, weapons) = (source.author.player_count(), source.profile.body.weapons.clone());
    let spawns = numbered.anchors.placed.iter().zip(&numbered.homes).filter(|(anchor, _)| anchor.is_spawn());
    let starts: Vec<WaypointId> =
        spawns.filter_map(|(_, home)| *home).filter(|_| !source.author.starts.is_empty()).collect();
    let roles = || weapons.iter().map(|class| source.profile.role(class));
    Players {
        count,
        starts: starts.into_iter().cycle().take(count as usize).collect(),
        gravity_gun: roles().any(GameRole::is_gravity_gun),
        scope: roles().any(GameRole::has_scope),
        weapons,
        needs_scope: source.profile.body.needs_scope,
        speed: source.profile.body.sprint_speed.unwrap_or(source.profile.body.run_speed),
    }
}

fn omissions(source: GenerateInput, survey: &Survey, numbered: &Numbered) -> Omissions {
    // Adding 0 turns −0 into 0.
    let whole = |point: Vec3| point.clamp_length_max(1e6).round() + 0.0;
    let missing = |instance: &Entity| MissingInstance {
        file: instance.text("file").into(),
        entity: unplaced(instance),
    };
    let mut props = solid_props(source.map);
    props.retain(|prop| !source.models.has(prop));
    let anchors = numbered.anchors;
    let lost =
        anchors.placed.iter().zip(&numbered.homes).filter_map(|(anchor, home)| match &anchor.purpose {
            Purpose::Tagged { tag, entity } if home.is_none() => Some((tag, entity)),
            _ => None,
        });
    let unreached = anchors.unreached.iter().map(|(tag, entity)| (tag, entity)).chain(lost);
    // An edit may open the way to something that had no waypoint.
    let has_waypoint = |wanted: (&Tag, &Unplaced)| {
        anchors.placed.iter().zip(&numbered.homes).any(|(anchor, home)| {
            home.is_some()
                && matches!(&anchor.purpose, Purpose::Tagged { tag, entity } if (tag, entity) == wanted)
        })
    };
    let unreached = Vec::from_iter(unreached.filter(|it| !has_waypoint(*it)));
    let those = |is_wanted: fn(&Tag) -> bool| {
        unreached
            .iter()
            .filter(|(tag, _)| is_wanted(tag))
            .map(|(_, entity)| (*entity).clone())
            .collect::<Vec<_>>()
    };
    Omissions {
        props_without_model: props.len(),
        missing_models: Vec::from_iter(props.into_iter().map(|prop| prop.model).collect::<BTreeSet<_>>()),
        unread_prop_version: source.map.unread_prop_version,
        unusable_spawns: [anchors.unusable_spawns.clone(), those(|tag| matches!(tag, Tag::Spawn { .. }))]
            .concat(),
        unreached_pickups: those(|tag| tag.pickup_class().is_some()),
        unreached_objectives: those(|tag| matches!(tag, Tag::Objective { .. })),
        unmatched_areas: Vec::new(),
        leak: source.map.leak.as_ref().map(|leak| Leak {
            entity: unplaced(&leak.entity),
            way: leak.way.iter().copied().map(whole).collect(),
            outside: survey.first_outside.map(whole),
        }),
        missing_instances: source.map.missing_instances.iter().map(missing).collect(),
    }
}
