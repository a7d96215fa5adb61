//! The bytes of a `.way` file, in the one layout that every version of the loader reads alike:
//! a visibility table, no named areas and no item marks.

use petgraph::visit::EdgeRef;
use waysmith_level::{Level, Link, LinkKind, Tag};

use super::{Graph, Stop};

pub(super) const MAGIC: &[u8] = b"BtxW";
/// Where the map's name is, NUL-terminated.
pub(super) const NAME: std::ops::Range<usize> = 4..68;
const VERSION: u32 = 1;
const HAS_VISIBILITY_AND_AREAS: u32 = 3;

mod waypoint_flag {
    pub const WEAPON: u16 = 0x8;
    pub const AMMO: u16 = 0x10;
    pub const HEALTH: u16 = 0x20;
    pub const ARMOR: u16 = 0x40;
    pub const LADDER: u16 = 0x2000;
}

mod link_flag {
    pub const CROUCH: u16 = 0x1;
    pub const JUMP: u16 = 0x2;
    pub const LADDER: u16 = 0x10;
    pub const STOP: u16 = 0x20;
    pub const DAMAGE: u16 = 0x40;
}

/// How long after a jump the bot stays crouched, in tenths of a second. Jumps are proved with this.
const TUCK_TENTHS: u8 = 10;

pub(super) fn write(level: &Level, graph: &Graph) -> Vec<u8> {
    let mut bytes = MAGIC.to_vec();
    bytes.extend(level.map.to_ascii_lowercase().bytes().take(NAME.len() - 1));
    bytes.resize(NAME.end, 0);
    bytes.extend(
        [VERSION, graph.node_count() as u32, HAS_VISIBILITY_AND_AREAS].into_iter().flat_map(u32::to_le_bytes),
    );

    for stop in graph.node_weights() {
        bytes.extend(stop.eye.to_array().into_iter().flat_map(f32::to_le_bytes));
        bytes.extend(waypoint_flags(level, stop).to_le_bytes());
        // The area, and the argument that none of these flags needs.
        bytes.extend([0; 5]);
    }
    for from in graph.node_indices() {
        let mut links: Vec<(u32, &Link)> =
            graph.edges(from).map(|edge| (edge.target().index() as u32, edge.weight())).collect();
        links.sort_by_key(|(to, _)| *to);
        bytes.extend((links.len() as u32).to_le_bytes());
        for (to, link) in links {
            bytes.extend(to.to_le_bytes());
            bytes.extend(link_flags(link).to_le_bytes());
            bytes
                .extend(link.technique.jump_at.map_or([0; 2], |at| [(at * 10.0).round() as u8, TUCK_TENTHS]));
        }
    }
    let area_count = 0u32;
    bytes.extend(area_count.to_le_bytes());
    bytes.extend(visibility(level, graph));
    bytes
}

fn waypoint_flags(level: &Level, stop: &Stop) -> u16 {
    let flag = |tag: &Tag| match tag {
        Tag::Ladder => waypoint_flag::LADDER,
        Tag::Pickup { class } if class.starts_with("weapon_") => waypoint_flag::WEAPON,
        Tag::Pickup { class } if class.starts_with("item_health") => waypoint_flag::HEALTH,
        Tag::Pickup { class } if class == "item_battery" => waypoint_flag::ARMOR,
        Tag::Pickup { class } if class != "item_suit" => waypoint_flag::AMMO,
        _ => 0,
    };
    let tags = level.waypoint(stop.source).tags.iter().filter(|_| !stop.is_added);
    tags.map(flag).fold(0, |all, flag| all | flag)
}

fn link_flags(link: &Link) -> u16 {
    let jumps =
        link.technique.jump_at.is_some() || matches!(link.kind, LinkKind::Jump | LinkKind::CrouchJump);
    [
        (link.kind == LinkKind::Crouch || link.technique.crouch, link_flag::CROUCH),
        (jumps, link_flag::JUMP),
        (link.kind == LinkKind::Ladder, link_flag::LADDER),
        // A jump is timed from rest, so the bot must not arrive with speed.
        (jumps, link_flag::STOP),
        (link.damage > 0, link_flag::DAMAGE),
    ]
    .into_iter()
    .fold(0, |all, (applies, flag)| if applies { all | flag } else { all })
}

fn visibility(level: &Level, graph: &Graph) -> Vec<u8> {
    let mut stops_of = vec![Vec::new(); level.waypoints.len()];
    graph.node_indices().for_each(|id| stops_of[graph[id].source.index()].push(id.index()));
    let row = graph.node_count().div_ceil(8);
    let mut table = vec![0; row * graph.node_count()];
    let itself = (0..level.waypoints.len()).map(|index| (index, index));
    for (a, b) in level.sight_pairs().map(|(a, b)| (a.index(), b.index())).chain(itself) {
        for (i, j) in stops_of[a].iter().flat_map(|i| stops_of[b].iter().map(move |j| (i, j))) {
            table[i * row + j / 8] |= 1 << (j % 8);
            table[j * row + i / 8] |= 1 << (i % 8);
        }
    }
    table
}
