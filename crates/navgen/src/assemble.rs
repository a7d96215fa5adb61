//! Writing the finished graph down as a level.

use std::collections::BTreeSet;

use glam::IVec3;
use petgraph::visit::{EdgeRef, IntoEdgeReferences, NodeIndexable};
use waysmith_level::{Area, FORMAT, Level, Link, Omissions, PlayerSize, Tag, Waypoint, WaypointId};
use waysmith_physics::solid_props;

use crate::Source;
use crate::anchors::Anchors;
use crate::footing::Medium;
use crate::thin::{Graph, Point};

/// All of the level but its sight table, floor and fingerprint.
pub fn level(source: Source, graph: &Graph, anchors: &Anchors) -> Level {
    let mut order: Vec<_> = graph.node_indices().collect();
    order.sort_by_key(|id| reading_order(&graph[*id]));
    let mut ids = vec![WaypointId(0); graph.node_bound()];
    order.iter().zip(0..).for_each(|(point, id)| ids[point.index()] = WaypointId(id));

    let mut links: Vec<Link> = (graph.edge_references())
        .map(|edge| {
            let (from, to, proof) = (ids[edge.source().index()], ids[edge.target().index()], edge.weight());
            Link { from, to, kind: proof.kind, technique: proof.technique, damage: proof.damage }
        })
        .collect();
    links.sort_by_key(|link| (link.from, link.to));

    let (profile, body) = (source.profile, &source.profile.body);
    Level {
        format: FORMAT,
        game: profile.id.clone(),
        class: profile.class.clone(),
        map: source.name.to_owned(),

        player: PlayerSize {
            width: body.width,
            standing_height: body.standing_height,
            crouched_height: body.crouched_height,
        },
        omissions: omissions(source, graph, anchors),
        waypoints: order.iter().map(|id| waypoint(&graph[*id], anchors)).collect(),
        links,
        areas: vec![Area { name: "area-spawn".into() }],
        ..Level::default()
    }
}

/// Block by block, so that waypoints that are near each other have ids that are too.
fn reading_order(point: &Point) -> [i32; 6] {
    let at = point.spot.position.as_ivec3();
    let block = at.div_euclid(IVec3::new(512, 512, 192));
    [block.y, block.x, block.z, at.y, at.x, at.z]
}

fn waypoint(point: &Point, anchors: &Anchors) -> Waypoint {
    let mut tags: BTreeSet<Tag> =
        point.anchors.iter().map(|anchor| anchors.placed[*anchor].tag.clone()).collect();
    tags.extend(point.spot.is_low.then_some(Tag::Crouch));
    tags.extend(point.spot.medium.is_water().then_some(Tag::Water));
    tags.extend((point.spot.medium == Medium::Ladder).then_some(Tag::Ladder));
    Waypoint { position: point.spot.position, area: 0, tags: tags.into_iter().collect() }
}

fn omissions(source: Source, graph: &Graph, anchors: &Anchors) -> Omissions {
    let mut props = solid_props(source.map);
    props.retain(|prop| !source.models.has(prop));
    let kept: BTreeSet<usize> =
        graph.node_weights().flat_map(|point| point.anchors.iter().copied()).collect();
    let lost = anchors.placed.iter().enumerate().filter(|(index, _)| !kept.contains(index));
    Omissions {
        props_without_model: props.len(),
        missing_models: Vec::from_iter(props.into_iter().map(|prop| prop.model).collect::<BTreeSet<_>>()),
        unread_prop_version: source.map.unread_prop_version,
        unusable_spawns: anchors.unusable_spawns.clone(),
        unreached_pickups: anchors
            .unreached_pickups
            .iter()
            .chain(lost.map(|(_, anchor)| &anchor.entity))
            .cloned()
            .collect(),
    }
}
