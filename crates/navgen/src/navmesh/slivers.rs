//! Removing the tiny patches that the cover leaves along uneven walls, where no tag, move or route needs them.

use waysmith_level::{FloorPatch, Ladder, Level};

use super::mesh::MeshBuilder;
use crate::survey::{NodeId, SPACING};

/// In square units. A patch that is no larger is a sliver.
const SLIVER_SIZE: f32 = 4.0 * SPACING * SPACING;

/// Removes the slivers, and renumbers the other patches in the mesh and in `ladders`.
pub fn remove(mesh: &mut MeshBuilder, level: &Level, waypoint_nodes: &[NodeId], ladders: &mut [Ladder]) {
    let is_needed = needed_patches(mesh, level, waypoint_nodes, ladders);
    let patches = &mut mesh.patches;
    let mut is_kept = vec![true; patches.len()];
    // The last patches are the smallest, and the nearest to walls.
    for id in (0..patches.len()).rev() {
        if !is_needed[id] && can_be_bypassed(patches, id as u32) {
            is_kept[id] = false;
            for other in std::mem::take(&mut patches[id].to) {
                patches[other as usize].to.retain(|to| *to != id as u32);
            }
        }
    }

    let mut new_ids = vec![None; patches.len()];
    for (old, patch) in std::mem::take(patches).into_iter().enumerate() {
        if is_kept[old] {
            new_ids[old] = Some(patches.len() as u32);
            patches.push(patch);
        }
    }
    let in_patches = patches.iter_mut().flat_map(|patch| {
        let exits = patch.exits.iter_mut().map(|(to, _)| to);
        patch.to.iter_mut().chain(&mut patch.jumps).chain(exits)
    });
    for id in in_patches.chain(ladders.iter_mut().flat_map(|ladder| &mut ladder.patches)) {
        *id = new_ids[*id as usize].unwrap_or(0);
    }
    mesh.renumber_nodes(&new_ids);
}

/// For each patch, whether it is large, has needs or a tagged waypoint, or is an end of a jump, a drop or a ladder.
fn needed_patches(
    mesh: &MeshBuilder,
    level: &Level,
    waypoint_nodes: &[NodeId],
    ladders: &[Ladder],
) -> Vec<bool> {
    let patches = &mesh.patches;
    let mut is_needed = Vec::from_iter(
        patches.iter().map(|patch| patch.surface_area() > SLIVER_SIZE || !patch.needs.is_empty()),
    );
    for (waypoint, node) in level.waypoints.iter().zip(waypoint_nodes) {
        if !waypoint.tags.is_empty()
            && let Some(patch) = mesh.patch_of(*node)
        {
            is_needed[patch as usize] = true;
        }
    }
    for (patch, id) in patches.iter().zip(0..) {
        let one_way = patch.to.iter().filter(|to| !patches[**to as usize].to.contains(&id));
        for to in one_way.chain(&patch.jumps) {
            is_needed[id as usize] = true;
            is_needed[*to as usize] = true;
        }
    }
    for patch in ladders.iter().flat_map(|ladder| ladder.patches) {
        is_needed[patch as usize] = true;
    }
    is_needed
}

/// Whether a patch's neighbours are within a few two-way walks of each other without it.
fn can_be_bypassed(patches: &[FloorPatch], id: u32) -> bool {
    const MAX_STEPS: usize = 3;
    let neighbours = &patches[id as usize].to;
    let mut found = Vec::from_iter(neighbours.first().copied());
    for _ in 0..MAX_STEPS {
        for index in 0..found.len() {
            let from = found[index];
            for &to in &patches[from as usize].to {
                if to != id && patches[to as usize].to.contains(&from) && !found.contains(&to) {
                    found.push(to);
                }
            }
        }
        if neighbours.iter().all(|neighbour| found.contains(neighbour)) {
            return true;
        }
    }
    false
}
