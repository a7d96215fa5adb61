//! The directed connections between patches: walks where cells or lattice nodes are adjacent, the level's proved
//! jumps, drops and swims, and the survey's short drops.

use glam::{IVec2, Vec2, Vec3Swizzles};
use waysmith_level::{FloorPatch, Level, LinkKind, Skill};
use waysmith_sim::{GroundProbe, JumpEnvelope};

use super::cells::FloorCell;
use super::mesh::MeshBuilder;
use crate::survey::{AXES, NodeId, SPACING, Survey};

/// Patches that are further apart are not joined by a step.
const WIDEST_STEP: f32 = 3.0 * SPACING;

/// `cell_patches` has the patch of each of the `cells`.
pub fn add_walks(mesh: &mut MeshBuilder, cells: &[FloorCell], cell_patches: &[u32]) {
    for (cell, patch) in cells.iter().zip(cell_patches) {
        for next in cell.adjacent.iter().flatten() {
            connect(&mut mesh.patches, *patch, cell_patches[*next as usize], false);
        }
    }
    // Diagonal and narrow passages are only in the lattice.
    let lattice = mesh.lattice;
    for node in lattice.ids() {
        let Some(from) = mesh.patch_of(node) else { continue };
        for next in lattice[node].neighbours() {
            if let Some(to) = mesh.patch_of(next) {
                connect_if_near(&mut mesh.patches, from, to);
            }
        }
    }
}

/// Adds the level's jumps, drops and swims, except those that take another skill.
pub fn add_proved_moves(mesh: &mut MeshBuilder, level: &Level, waypoint_nodes: &[NodeId]) {
    for link in &level.links {
        let mut skills = Skill::needed_for(link.kind, &link.technique);
        if !becomes_connection(link.kind) || skills.any(|skill| skill != Skill::Swim) {
            continue;
        }
        let (start, end) = level.ends(link);
        let start_node = waypoint_nodes[link.from.index()];
        let Some(from) = mesh.last_patch_towards(start_node, end) else { continue };
        let Some(to) = mesh.last_patch_towards(waypoint_nodes[link.to.index()], start) else { continue };
        if link.kind == LinkKind::Swim && already_leads_to(mesh, start_node, to) {
            continue;
        }
        connect(&mut mesh.patches, from, to, link.technique.jump_at.is_some());
        record_exit(&mut mesh.patches, from, to, (end - start).xy());
    }
}

/// Walks and ladders are in the mesh already, and it has no means to express the other kinds.
fn becomes_connection(kind: LinkKind) -> bool {
    match kind {
        LinkKind::Jump | LinkKind::CrouchJump | LinkKind::Drop | LinkKind::Swim => true,
        LinkKind::Walk
        | LinkKind::Crouch
        | LinkKind::Ladder
        | LinkKind::Teleport
        | LinkKind::Push
        | LinkKind::Lift
        | LinkKind::Climb => false,
    }
}

fn already_leads_to(mesh: &MeshBuilder, node: NodeId, patch: u32) -> bool {
    mesh.patch_of(node).is_none_or(|own| own == patch || mesh.patches[own as usize].to.contains(&patch))
}

/// Adds the harmless falls straight over an edge that the survey's sweeps found clear. They are not simulated.
pub fn add_short_drops(mesh: &mut MeshBuilder, probe: &GroundProbe, survey: &Survey) {
    let depths = probe.step..=JumpEnvelope::new(&probe.world.profile, false).safe_fall;
    for candidate in survey.candidates.iter().filter(|it| it.is_open && it.via.is_none() && !it.needs_box) {
        let ends = [candidate.from, candidate.to];
        let [start, end] = ends.map(|node| &survey.lattice[node].spot);
        if start.flat_distance(end) <= 1.5 * SPACING
            && depths.contains(&(start.position.z - end.position.z))
            && let [Some(upper), Some(lower)] = ends.map(|node| mesh.patch_of(node))
        {
            connect_if_near(&mut mesh.patches, upper, lower);
            record_exit(&mut mesh.patches, upper, lower, (end.position - start.position).xy());
        }
    }
}

fn connect(patches: &mut [FloorPatch], from: u32, to: u32, is_jump: bool) {
    let patch = &mut patches[from as usize];
    if from != to && !patch.to.contains(&to) && !patch.jumps.contains(&to) {
        let list = if is_jump { &mut patch.jumps } else { &mut patch.to };
        list.push(to);
    }
}

fn connect_if_near(patches: &mut [FloorPatch], from: u32, to: u32) {
    if from == to {
        return;
    }
    let (a, b) = (&patches[from as usize], &patches[to as usize]);
    let gap = (a.min().max(b.min()) - a.max().min(b.max())).max(Vec2::ZERO).length();
    if gap <= WIDEST_STEP {
        connect(patches, from, to, false);
    }
}

/// Records which edge a move leaves by, for patches that overlap when seen from above. For all others their
/// positions tell.
fn record_exit(patches: &mut [FloorPatch], from: u32, to: u32, direction: Vec2) {
    let (patch, other) = (&patches[from as usize], &patches[to as usize]);
    let overlaps = from != to && patch.min().max(other.min()).cmplt(patch.max().min(other.max())).all();
    if !overlaps || patch.exits.iter().any(|(known, _)| *known == to) {
        return;
    }
    let other_reaches_beyond = |axis: &IVec2| {
        let furthest = |it: &FloorPatch| it.min().dot(axis.as_vec2()).max(it.max().dot(axis.as_vec2()));
        furthest(other) > furthest(patch)
    };
    let exit = AXES
        .into_iter()
        .filter(other_reaches_beyond)
        .max_by(|a, b| direction.dot(a.as_vec2()).total_cmp(&direction.dot(b.as_vec2())));
    if let Some(axis) = exit {
        patches[from as usize].exits.push((to, axis.as_i8vec2().into()));
    }
}
