//! Packs for RCBot2.

mod thinning;

use glam::Vec3;
use petgraph::Direction::Incoming;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;
pub use thinning::thin;
use waysmith_level::{
    Activation, Aim, EdgeMove, GraphEdge, GraphNode, Level, Link, LinkKind, Need, NodeFlag, Tag,
    WaypointGraph,
};

use crate::rcw::{HABITS, RcwFile};
use crate::roaming::{Bot, Graph, Path, add_take_offs, select};
use crate::{ExportReport, PackError, way};

/// Bots make for any point this near to a waypoint in the open, which keeps them from walking in single file.
const WIDEST_RADIUS: f32 = 48.0;

pub fn export(level: &Level) -> Result<(RcwFile, ExportReport), PackError> {
    let bot = Bot {
        heights: [HABITS.height; 2],
        safe_fall: way::safe_fall(&level.player),
        range: HABITS.range,
        is_agile: true,
        solves_puzzles: false,
    };
    let (mut graph, mut report) = select(level, &bot)?;
    report.take_offs = add_take_offs(level, &mut graph, 0.0, |_| false);
    let links = FxHashMap::from_iter(level.links.iter().map(|link| ((link.from, link.to), link)));
    let rooms = crate::mesh::elbow_room(level);
    let stations = graph
        .node_indices()
        .map(|id| station(level, &graph, id, &|path| links.get(&path.ends).copied(), &rooms));
    let legs = graph.edge_references().map(|edge| GraphEdge {
        ends: [edge.source().index(), edge.target().index()],
        motion: motion(edge.weight()),
    });
    let mut sketch = WaypointGraph { stations: stations.collect(), legs: legs.collect() };
    sketch.legs.sort_by_key(|leg| leg.ends);
    report.thinned_waypoints = thin(&mut sketch)?;
    let tags =
        graph.node_weights().filter(|stop| !stop.is_added).flat_map(|stop| &level.waypoint(stop.source).tags);
    report.cannot_say(
        "weapons, which its bots find by themselves",
        tags.filter(|tag| matches!(tag, Tag::Weapon { .. })).count(),
    );
    report.cannot_say("names of areas", level.areas.len());
    Ok((RcwFile::of_sketch(&sketch, &level.map, &level.player, &mut report), report))
}

fn motion(path: &Path) -> EdgeMove {
    EdgeMove {
        jump_at: path.jumps().then(|| path.technique.jump_at.unwrap_or(0.0)),
        jumps_twice: path.technique.air_jump_at.is_some(),
        crouches: path.kind == LinkKind::Crouch || path.technique.crouch,
        sprints: path.technique.sprint,
        rides_lift: path.kind == LinkKind::Lift,
        breaks: path.breaks,
        hurts: path.damage > 0 && !path.kind.is_on_foot(),
        ..EdgeMove::default()
    }
}

fn claim_of(tag: &Tag) -> Option<(NodeFlag, Option<Aim>)> {
    let is_derived =
        matches!(tag, Tag::Weapon { .. } | Tag::Button { .. } | Tag::SeeButton { .. } | Tag::Stop);
    tag.claim().filter(|_| !is_derived)
}

fn station<'a>(
    level: &Level,
    graph: &Graph,
    id: NodeIndex,
    link_of: &impl Fn(&Path) -> Option<&'a Link>,
    rooms: &[f32],
) -> GraphNode {
    let stop = graph[id];
    let tags = level.waypoint(stop.source).tags.iter().filter(|tag| !stop.is_added || **tag == Tag::Crouch);
    let presses = graph.edges(id).filter_map(|edge| Some((NodeFlag::Use, Some(edge.weight().press?.aim))));
    let own = Vec::from_iter(presses.chain(tags.filter_map(claim_of)));
    let mut ways_in = graph.edges_directed(id, Incoming).map(|edge| edge.weight());
    // A team is kept from the waypoint behind its barrier, since links have no flags.
    let team = |path: &Path| {
        link_of(path)?.needs.iter().find_map(|need| match need {
            Need::Team { team } => Some(*team),
            Need::Door { door, .. } => {
                let triggers =
                    level.doors[*door as usize].triggers.iter().map(|it| &level.triggers[*it as usize]);
                triggers
                    .filter(|it| it.by.contains(&Activation::Touch))
                    .map(|it| it.team)
                    .reduce(|a, b| a.filter(|_| a == b))?
            }
            _ => None,
        })
    };
    let side = ways_in
        .clone()
        .find_map(team)
        .map(|team| if team == 2 { NodeFlag::FirstTeam } else { NodeFlag::SecondTeam });
    let is_shut = ways_in.clone().any(|path| path.is_shut);
    let is_plain = |path: &Path| path.kind == LinkKind::Walk && path.mover.is_none() && !path.starts_at_rest;
    let is_in_the_open = own.is_empty()
        && !stop.is_added
        && ways_in.all(is_plain)
        && graph.edges(id).all(|edge| is_plain(edge.weight()));
    GraphNode {
        id: id.index() as u32,
        feet: stop.eye - Vec3::Z * HABITS.height,
        claims: own
            .iter()
            .map(|(claim, _)| *claim)
            .chain(side)
            .chain(is_shut.then_some(NodeFlag::OpensLater))
            .collect(),
        aim: own.iter().find_map(|(_, aim)| *aim),
        radius: if is_in_the_open {
            (rooms[stop.source.index()] / 2.0).floor().min(WIDEST_RADIUS)
        } else {
            0.0
        },
    }
}
