//! Assembly. In: the sparse graph, the anchors and the map's entity I/O. Out: a [`Level`].
//!
//! Vertices are [`numbered`] and become waypoints, and edges become [`links`]. [`tags`] proves from where each
//! button and the like is reached, [`doors`] finds what each door is to the graph, and [`omissions`] lists what
//! the level lacks.

mod arrivals;
mod doors;
mod links;
mod numbered;
mod omissions;
mod plates;
mod rides;
mod tags;

use waysmith_game::GameRole;
use waysmith_level::{Control, FORMAT, Level, Players, SprintLimit, Tag, Waypoint, WaypointId};
use waysmith_sim::{JumpReach, MapWorld, Medium};

use self::numbered::NumberedGraph;
pub use self::tags::ProvedTag;
use crate::anchors::{AnchorKind, Anchors};
use crate::input::GenerateInput;
use crate::sparsify::{SparseGraph, Vertex, VertexId};
use crate::survey::{NodeId, Survey};

/// What the parts of a level were assembled from.
pub struct LevelIndex {
    /// For each waypoint, its vertex in the sparse graph.
    pub waypoint_vertices: Vec<VertexId>,
    /// For each waypoint, its lattice node.
    pub waypoint_nodes: Vec<NodeId>,
    /// For each anchor, its waypoint, unless that turned out to be unreachable.
    pub anchor_waypoints: Vec<Option<WaypointId>>,
    /// For each link, whether it passes through something that can close.
    pub is_link_barred: Vec<bool>,
    pub proved_tags: Vec<ProvedTag>,
}

/// Assembles all of a level but its areas, hints, sight table, nav mesh and fingerprint.
pub fn level(
    input: GenerateInput,
    map_world: &MapWorld,
    survey: &Survey,
    graph: &SparseGraph,
    anchors: &Anchors,
) -> (Level, LevelIndex) {
    let numbered = NumberedGraph::new(map_world, survey, graph, anchors);
    let io = map_world.entity_io();
    let mut level = Level {
        format: FORMAT,
        game: input.profile.id.clone(),
        class: input.profile.class.clone(),
        map: input.name.to_owned(),
        map_size: input.map.file_size,
        map_revision: input.map.revision(),
        player: map_world.player(),
        players: players(input, &numbered),
        goal: anchors.goal.clone(),
        omissions: omissions::list(input, &numbered),
        waypoints: numbered.vertices.iter().map(|id| waypoint(&graph[*id], anchors)).collect(),
        doors: doors::list(map_world),
        buttons: io.buttons.iter().map(Control::from).collect(),
        triggers: io.triggers.iter().map(Control::from).collect(),
        boxes: map_world.boxes().to_vec(),
        devices: io.devices.clone(),
        wires: io.wires.clone(),
        unknowns: io.unknowns.clone(),
        ..Level::default()
    };
    links::add(&mut level, &numbered);
    rides::tag_waiting_spots(&mut level, &numbered);
    let proved_tags = tags::add(&mut level, &numbered);
    arrivals::add(&mut level, &numbered);
    plates::wire_dropped_boxes(&mut level, map_world);
    plates::mark_strays(&mut level, map_world);
    let is_link_barred = doors::assign_roles(&mut level, &numbered);
    let index = LevelIndex {
        waypoint_nodes: numbered.vertices.iter().map(|id| graph[*id].node).collect(),
        waypoint_vertices: numbered.vertices,
        anchor_waypoints: numbered.anchor_waypoints,
        is_link_barred,
        proved_tags,
    };
    (level, index)
}

/// A waypoint with the tags that need no proof: those of its anchors, and those of its spot.
fn waypoint(vertex: &Vertex, anchors: &Anchors) -> Waypoint {
    let kinds = || vertex.anchors.iter().map(|anchor| &anchors.placed[*anchor].kind);
    let mut tags: Vec<Tag> = Vec::new();
    for kind in kinds() {
        if let AnchorKind::Entity { tag, .. } = kind
            && !tags.contains(tag)
        {
            tags.push(tag.clone());
        }
    }
    for kind in kinds() {
        if let AnchorKind::Imported { tags: imported, .. } = kind {
            let new = Vec::from_iter(imported.iter().filter(|tag| !tags.contains(tag)).cloned());
            tags.extend(new);
        }
    }
    if vertex.spot.is_low {
        tags.push(Tag::Crouch);
    }
    match vertex.spot.medium {
        Medium::Ground => {}
        Medium::Afloat | Medium::Submerged => tags.push(Tag::Water),
        Medium::Ladder => tags.push(Tag::Ladder),
    }
    Waypoint { position: vertex.spot.position, area: 0, tags }
}

fn players(input: GenerateInput, numbered: &NumberedGraph) -> Players {
    let body = &input.profile.body;
    let count = input.config.player_count();
    // Players have fixed starts only if `MAP.toml` lists some.
    let mut starts = Vec::new();
    if !input.config.starts.is_empty() {
        let spawns = numbered.anchors_with_waypoints().filter(|(anchor, _)| anchor.is_spawn());
        starts.extend(spawns.filter_map(|(_, waypoint)| waypoint));
    }
    let weapons = waysmith_entity_io::starting_weapons(&input.map.entities, input.profile);
    let weapon_roles = || weapons.iter().map(|class| input.profile.role(class));
    let (speed, jump) = (body.sprint_speed.unwrap_or(body.run_speed), JumpReach::of(input.profile));
    Players {
        count,
        starts: starts.into_iter().cycle().take(count as usize).collect(),
        names: input.config.player_names.iter().map(|name| name.get_ref().trim().to_owned()).collect(),
        gravity_gun: weapon_roles().any(GameRole::is_gravity_gun),
        scope: weapon_roles().any(GameRole::has_scope),
        may_arrive_armed: numbered.anchors.is_entered_from_another_map
            && input.config.arrival.as_ref().is_none_or(|it| it.may_bring_more),
        weapons,
        needs_scope: body.needs_scope,
        speed,
        hop_speed: Some(numbered.map_world.top_speed().round()).filter(|hop_speed| *hop_speed > speed.ceil()),
        sprint: body.sprint_speed.and(body.sprint_seconds).map(|seconds| SprintLimit {
            seconds,
            recharge_seconds: body.sprint_recharge_seconds.unwrap_or(0.0),
            run_speed: body.run_speed,
        }),
        jump_height: jump.height,
    }
}
