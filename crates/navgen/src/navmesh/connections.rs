//! What leads from patch to patch, and which patches are not worth having.

use glam::{IVec2, Vec2};
use waysmith_level::{FloorPatch, Ladder, Level, LinkKind};
use waysmith_sim::{GroundProbe, JumpEnvelope};

use super::Mesh;
use super::cells::Tile;
use crate::LevelBuild;
use crate::survey::{AXES, NodeId, SPACING, Survey};

/// In square units. A patch that is no larger stays only if a waypoint or a way needs it.
const SLIVER: f32 = 4.0 * SPACING * SPACING;
/// Patches that are further apart are not joined by a mere step.
const WIDEST_STEP: f32 = 3.0 * SPACING;

fn gap(a: &FloorPatch, b: &FloorPatch) -> f32 {
    (a.min().max(b.min()) - a.max().min(b.max())).max(Vec2::ZERO).length()
}

impl Mesh<'_> {
    fn step(&mut self, from: Option<u32>, to: Option<u32>) {
        if let Some((from, to)) = from.zip(to).filter(|(from, to)| from != to)
            && gap(&self.patches[from as usize], &self.patches[to as usize]) <= WIDEST_STEP
        {
            self.join(from, to, false);
        }
    }

    /// Between patches that overlap in plan, only the move tells which edge it crosses.
    fn note_exit(&mut self, ends: Option<(u32, u32)>, way: Vec2) {
        let Some((from, to)) = ends else { return };
        let (other, patch) = (self.patches[to as usize].clone(), &mut self.patches[from as usize]);
        let overlaps = from != to && patch.min().max(other.min()).cmplt(patch.max().min(other.max())).all();
        let reaches_beyond = |axis: &IVec2| {
            let furthest = |it: &FloorPatch| it.min().dot(axis.as_vec2()).max(it.max().dot(axis.as_vec2()));
            furthest(&other) > furthest(patch)
        };
        let axis = AXES
            .into_iter()
            .filter(reaches_beyond)
            .max_by(|a, b| way.dot(a.as_vec2()).total_cmp(&way.dot(b.as_vec2())));
        if overlaps && patch.exits.iter().all(|(known, _)| *known != to) {
            patch.exits.extend(axis.map(|axis| (to, axis.as_i8vec2().into())));
        }
    }

    fn join(&mut self, from: u32, to: u32, is_jump: bool) {
        let patch = &mut self.patches[from as usize];
        if from != to && !patch.to.contains(&to) && !patch.jumps.contains(&to) {
            if is_jump { &mut patch.jumps } else { &mut patch.to }.push(to);
        }
    }
}

pub fn walks(mesh: &mut Mesh, tiles: &[Tile], of_tile: &[u32]) {
    let lattice = mesh.lattice;
    for (tile, own) in tiles.iter().zip(of_tile) {
        tile.beside.iter().flatten().for_each(|next| mesh.join(*own, of_tile[*next as usize], false));
    }
    for node in lattice.ids() {
        for next in lattice[node].neighbours() {
            mesh.step(mesh.owners[node.index()], mesh.owners[next.index()]);
        }
    }
}

/// The proved jumps and drops that take no more than running.
pub fn jumps(mesh: &mut Mesh, LevelBuild { level, nodes, .. }: &LevelBuild) {
    for link in
        level.links.iter().filter(|link| !link.technique.sprint && link.technique.air_jump_at.is_none())
    {
        let (start, end) = level.ends(link);
        let is_connection = match link.kind {
            LinkKind::Jump | LinkKind::CrouchJump | LinkKind::Drop | LinkKind::Swim => true,
            LinkKind::Walk
            | LinkKind::Crouch
            | LinkKind::Ladder
            | LinkKind::Teleport
            | LinkKind::Push
            | LinkKind::Lift
            | LinkKind::Climb => false,
        };
        if is_connection
            && let Some(from) = mesh.last_towards(nodes[link.from.index()], end)
            && let Some(to) = mesh.last_towards(nodes[link.to.index()], start)
            && (link.kind != LinkKind::Swim || !are_joined(mesh, nodes[link.from.index()], to))
        {
            mesh.join(from, to, link.technique.jump_at.is_some());
            mesh.note_exit(Some((from, to)), (end - start).truncate());
        }
    }
}

fn are_joined(mesh: &Mesh, node: NodeId, patch: u32) -> bool {
    let own = mesh.owners[node.index()];
    own.is_none_or(|own| own == patch || mesh.patches[own as usize].to.contains(&patch))
}

/// The harmless falls straight over an edge that the survey saw to be free.
pub fn drops(mesh: &mut Mesh, ground_probe: &GroundProbe, survey: &Survey) {
    let depths = ground_probe.step..=JumpEnvelope::new(&ground_probe.world.profile, false).safe_fall;
    for leap in survey.leaps.iter().filter(|leap| leap.is_open && leap.via.is_none() && !leap.needs_box) {
        let [from, to] = [leap.from, leap.to].map(|node| &survey.lattice[node].spot);
        if from.flat_distance(to) <= 1.5 * SPACING && depths.contains(&(from.position.z - to.position.z)) {
            let [upper, lower] = [leap.from, leap.to].map(|node| mesh.owners[node.index()]);
            mesh.step(upper, lower);
            mesh.note_exit(upper.zip(lower), (to.position - from.position).truncate());
        }
    }
}

pub fn drop_slivers(mesh: &mut Mesh, level: &Level, nodes: &[NodeId], ladders: &mut [Ladder]) {
    let mut is_needed = Vec::from_iter(mesh.patches.iter().map(|patch| patch.size() > SLIVER));
    let tagged = level.waypoints.iter().zip(nodes).filter(|(waypoint, _)| !waypoint.tags.is_empty());
    let patches = &mesh.patches;
    let leapt = patches.iter().zip(0..).flat_map(|(patch, id)| {
        let drops = patch.to.iter().filter(move |to| !patches[**to as usize].to.contains(&id));
        drops.chain(&patch.jumps).flat_map(move |to| [id, *to])
    });
    let climbed = ladders.iter().flat_map(|ladder| ladder.patches);
    let held = tagged.filter_map(|(_, node)| mesh.owners[node.index()]);
    held.chain(leapt).chain(climbed).for_each(|patch| is_needed[patch as usize] = true);

    let patches = &mut mesh.patches;
    let mut is_kept = vec![true; patches.len()];
    // The last ones are the smallest, and the furthest out.
    for id in (0..patches.len()).rev().filter(|id| !is_needed[*id]) {
        if has_way_round(patches, id as u32) {
            is_kept[id] = false;
            for other in std::mem::take(&mut patches[id].to) {
                patches[other as usize].to.retain(|to| *to != id as u32);
            }
        }
    }
    let mut numbers = 0..;
    let new = Vec::from_iter(is_kept.iter().map(|is_kept| is_kept.then(|| numbers.next())?));
    let mut old = is_kept.iter();
    patches.retain(|_| old.next() == Some(&true));
    let ids = patches.iter_mut().flat_map(|patch| {
        let exits = patch.exits.iter_mut().map(|(to, _)| to);
        patch.to.iter_mut().chain(&mut patch.jumps).chain(exits)
    });
    ids.chain(ladders.iter_mut().flat_map(|ladder| &mut ladder.patches))
        .for_each(|id| *id = new[*id as usize].unwrap_or(0));
    mesh.owners.iter_mut().for_each(|owner| *owner = owner.and_then(|patch| new[patch as usize]));
    mesh.spread_owners();
}

/// Whether its neighbours are within a few walks of each other without it.
fn has_way_round(patches: &[FloorPatch], id: u32) -> bool {
    const MOST_STEPS: usize = 3;
    let around = &patches[id as usize].to;
    let mut found = Vec::from_iter(around.first().copied());
    for _ in 0..MOST_STEPS {
        for from in found.clone() {
            let walks = patches[from as usize]
                .to
                .iter()
                .filter(|to| **to != id && patches[**to as usize].to.contains(&from));
            found.extend(walks.filter(|to| !found.contains(to)).collect::<Vec<_>>());
        }
        if around.iter().all(|other| found.contains(other)) {
            return true;
        }
    }
    false
}
