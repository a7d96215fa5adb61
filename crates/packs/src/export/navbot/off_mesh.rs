//! Off-mesh links, from the level's jumps, drops, teleports and pushes.

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashSet;
use waysmith_level::{Level, Link, LinkKind, Skill};

use crate::export::corrections::{Corrections, Fate, LinkId, PackLink};
use crate::export::floor_graph::{FloorEdge, FloorGraph, FloorMove};
use crate::export::usable_skills;
use crate::formats::smnav::{OffMeshLink, move_type};
use crate::report::{ExportReport, Unusable};
use crate::target::PackTarget;

/// A bot jumps up from this far before the link's start, and half its width more.
const JUMP_TOLERANCE: f32 = 25.0;
/// A push that carries a player no further sideways than this is a ladder to NavBot.
const MAX_LADDER_OFFSET: f32 = 96.0;
/// A jump that rises no more than this is taken to clear a gap.
const STEP_HEIGHT: f32 = 18.0;

/// One way to write a link: its type, and how much further on its start lies than the level has it.
type Variant = (u32, f32);

fn variants_of(level: &Level, link: &Link) -> Vec<Variant> {
    use move_type::{CATAPULT, DOUBLE_JUMP, DROP, GAP_JUMP, JUMP_UP, PUSH_LADDER, TELEPORT, WALK};
    let (from, to) = level.ends(link);
    match link.kind {
        LinkKind::Jump | LinkKind::CrouchJump if link.technique.air_jump_at.is_some() => {
            vec![(DOUBLE_JUMP, 0.0)]
        }
        LinkKind::Jump | LinkKind::CrouchJump if to.z > from.z + STEP_HEIGHT => {
            vec![(JUMP_UP, 0.0), (JUMP_UP, -16.0), (GAP_JUMP, 0.0), (JUMP_UP, 12.0)]
        }
        LinkKind::Jump | LinkKind::CrouchJump => vec![(GAP_JUMP, 0.0), (JUMP_UP, 0.0), (JUMP_UP, -16.0)],
        LinkKind::Drop => vec![(DROP, 0.0), (WALK, 0.0)],
        LinkKind::Teleport => vec![(TELEPORT, 0.0), (TELEPORT, 24.0)],
        LinkKind::Push if to.z > from.z && from.xy().distance(to.xy()) <= MAX_LADDER_OFFSET => {
            vec![(PUSH_LADDER, 0.0), (CATAPULT, 0.0)]
        }
        LinkKind::Push => vec![(CATAPULT, 0.0), (CATAPULT, 24.0)],
        LinkKind::Walk
        | LinkKind::Crouch
        | LinkKind::Ladder
        | LinkKind::Swim
        | LinkKind::Lift
        | LinkKind::Climb => Vec::new(),
    }
}

/// Two areas can have one link at most, and need none if a connection leads from one to the other.
pub fn add_edges(graph: &mut FloorGraph, corrections: &Corrections, report: &mut ExportReport) {
    let level = graph.level;
    let is_dropped = |id: &LinkId| corrections.get(id).is_some_and(|it| it.fate == Fate::Dropped);
    let mut joined =
        FxHashSet::from_iter(graph.edges.iter().filter(|it| !is_dropped(&it.origin.id)).map(|it| it.ends));
    for (index, link) in level.links.iter().enumerate() {
        let mut skills = Skill::needed_for(link.kind, &link.technique);
        let missing = skills.find(|skill| !usable_skills(PackTarget::NavBot).contains(skill));
        if let Some(cause) = missing.map(Unusable::from).or(link.sent_by().map(|_| Unusable::Kind(link.kind)))
        {
            *report.unusable_links.entry(cause).or_default() += 1;
            continue;
        }
        let (id, variants) = (LinkId::Waypoints(link.from, link.to), variants_of(level, link).len() as u8);
        if variants == 0 || is_dropped(&id) || graph.is_shut(&link.needs) {
            continue;
        }
        if let (Some(from), Some(to)) = (graph.patch_under(link.from), graph.patch_under(link.to))
            && from != to
            && joined.insert([from, to])
        {
            let is_exempt = link.forced || graph.opens_later(&link.needs);
            let origin =
                PackLink { variants, team: level.only_team(&link.needs), is_exempt, ..PackLink::new(id) };
            graph.edges.push(FloorEdge {
                ends: [from, to],
                kind: FloorMove::OffMesh(index),
                origin,
                damage: link.damage,
            });
        }
    }
}

/// `None` for a ride, which an elevator stands for.
pub fn encode(
    link: &Link,
    level: &Level,
    edge: &FloorEdge,
    corrections: &Corrections,
) -> Option<OffMeshLink> {
    let number = corrections.get(&edge.origin.id).map_or(0, |correction| correction.variant);
    let (kind, shift) = *variants_of(level, link).get(usize::from(number))?;
    let (from, end) = level.ends(link);
    let point = link.technique.via.or(link.take_off).unwrap_or(from);
    let ahead = (link.technique.via.unwrap_or(end) - from).with_z(0.0).normalize_or_zero();
    let start: Vec3 = match kind {
        move_type::JUMP_UP | move_type::DOUBLE_JUMP => {
            point + ahead * (JUMP_TOLERANCE + level.player.width / 2.0 + shift)
        }
        // The bot steers at the start until it is down.
        move_type::DROP => end.with_z(from.z),
        _ => point + ahead * shift,
    };
    Some(OffMeshLink { to: edge.ends[1] as u32 + 1, kind, start: start.into(), end: end.into() })
}
