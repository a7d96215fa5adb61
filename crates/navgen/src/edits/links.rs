//! Adding and removing links. An added link is proved like any other, unless the mapper forces it.

use glam::Vec3;
use waysmith_level::{DeviceState, EditFailure, LinkEdit, LinkKind, Place, Technique};
use waysmith_physics::StateAssignment;
use waysmith_sim::{MapWorld, MoveEffort, Proof, Spot, prover};

use super::editor::{AddedLink, GraphEditor, VertexRef};
use super::locate::{self, SAME_PLACE};
use super::log::EditResult;
use crate::sparsify::SHORTEST_LINK;

/// How far the centre of a door may be from the position that an edit gives for it.
const DOOR_RADIUS: f32 = 96.0;

impl GraphEditor<'_, '_> {
    /// Adds all that the edit with this index asks for, or nothing.
    pub(super) fn link(&mut self, index: usize, edit: &LinkEdit, [from, to]: [Vec3; 2]) -> EditResult {
        let ends = [self.existing_or_new(from, SAME_PLACE)?, self.existing_or_new(to, SAME_PLACE)?];
        let spots = ends.each_ref().map(|end| match end {
            VertexRef::Existing(id) => self.spot(*id),
            VertexRef::New(vertex) => vertex.spot,
        });
        if spots[0].distance(&spots[1]) < SHORTEST_LINK {
            return Err(EditFailure::Occupied);
        }
        let needs = match &edit.door {
            Some(door) => open_door(self.map_world, door)?,
            None => StateAssignment::EMPTY,
        };

        let mut proofs = Vec::new();
        for &[a, b] in directions(edit.both_ways) {
            let known = self.known_proof(&ends[a], &ends[b]);
            let proof = prove_as_stated(self.map_world, edit, [spots[a], spots[b]], known);
            if proof.is_none() {
                self.unproved_directions.push((index, [spots[a].position, spots[b].position]));
            }
            proofs.push(([a, b], proof));
        }
        if !edit.force && proofs.iter().any(|(_, proof)| proof.is_none()) {
            return Err(EditFailure::Unproved);
        }

        let ids = ends.map(|end| self.insert(end));
        let (kind, technique) = stated_move(edit);
        let forced = Proof { technique, ..Proof::plain(kind, needs) };
        for (direction, proof) in proofs {
            let [from, to] = direction.map(|end| ids[end]);
            self.builder.unlink(from, to);
            self.builder.link(from, to, proof.unwrap_or(forced));
            self.banned_links.remove(&[from, to]);
            let added = AddedLink { edit: index, is_forced: proof.is_none(), flashlight: edit.flashlight };
            self.added_links.insert([from, to], added);
        }
        Ok(spots.map(|spot| spot.position).into())
    }

    pub(super) fn unlink(&mut self, [from, to]: [Vec3; 2], both_ways: bool) -> EditResult {
        let ids = [self.existing(from)?, self.existing(to)?];
        let mut has_removed = false;
        for direction in directions(both_ways) {
            let ends = direction.map(|end| ids[end]);
            let Some(proof) = self.builder.unlink(ends[0], ends[1]) else { continue };
            has_removed = true;
            // A forced link has no proof worth keeping, and would not come back unasked.
            if self.added_links.remove(&ends).is_none_or(|added| !added.is_forced) {
                self.banned_links.insert(ends, proof);
            }
        }
        if has_removed { Ok(ids.map(|id| self.position(id)).into()) } else { Err(EditFailure::NoLink) }
    }

    /// The proof of a link that exists or was unlinked. It may be one that no search finds, such as a lift ride.
    fn known_proof(&self, from: &VertexRef, to: &VertexRef) -> Option<Proof> {
        let (&VertexRef::Existing(from), &VertexRef::Existing(to)) = (from, to) else { return None };
        let is_forced = self.added_links.get(&[from, to]).is_some_and(|added| added.is_forced);
        match self.builder.graph.find_edge(from, to) {
            Some(edge) if !is_forced => Some(self.builder.graph[edge]),
            _ => self.banned_links.get(&[from, to]).copied(),
        }
    }
}

/// The directions that an edit applies to, as indices of its two ends.
fn directions(both_ways: bool) -> &'static [[usize; 2]] {
    if both_ways { &[[0, 1], [1, 0]] } else { &[[0, 1]] }
}

/// The move that an edit states, with defaults for what it leaves out.
fn stated_move(edit: &LinkEdit) -> (LinkKind, Technique) {
    let kind = edit.kind.unwrap_or(if edit.jump_at.is_some() { LinkKind::Jump } else { LinkKind::Walk });
    let jump_at = edit.jump_at.or(kind.is_jump().then_some(0.0));
    (kind, Technique { jump_at, sprint: edit.sprint, ..Technique::default() })
}

/// Finds a proof that agrees with all that an edit states: the `known` one, the best move, or the
/// stated move itself.
fn prove_as_stated(
    map_world: &MapWorld,
    edit: &LinkEdit,
    [from, to]: [Spot; 2],
    known: Option<Proof>,
) -> Option<Proof> {
    let world = map_world.world();
    let agrees = |proof: &Proof| {
        edit.kind.is_none_or(|kind| kind == proof.kind)
            && edit.jump_at.is_none_or(|at| proof.technique.jump_at == Some(at))
            && (proof.technique.sprint || !edit.sprint)
    };
    let (kind, technique) = stated_move(edit);
    let verify = |jump_at| prover::verify_move(world, &from, &to, kind, Technique { jump_at, ..technique });
    let found = known
        .filter(agrees)
        .or_else(|| prover::find_walk_or_move(world, &from, &to, MoveEffort::AllOut).filter(agrees))
        .or_else(|| verify(technique.jump_at));
    // A jump whose time is not stated is also tried later.
    if found.is_none() && edit.jump_at.is_none() && technique.jump_at.is_some() {
        return (1..=7u8).find_map(|tenths| verify(Some(f32::from(tenths) / 10.0)));
    }
    found
}

/// The state assignment in which the door nearest to a place is open.
fn open_door(map_world: &MapWorld, place: &Place) -> Result<StateAssignment, EditFailure> {
    let io = map_world.entity_io();
    let position = locate::position(map_world, place)?;
    let doors = io.devices.iter().filter_map(|device| {
        let id = io.device_of(device.label.entity as usize)?;
        let (dynamic, open) = map_world.dynamic_states(id, &[DeviceState::Open, DeviceState::OpenBack])?;
        let distance = device.label.position.distance(position);
        (open != 0 && distance <= DOOR_RADIUS).then_some((distance.to_bits(), dynamic, open))
    });
    let (_, dynamic, open) = doors.min().ok_or(EditFailure::NoDoor)?;
    StateAssignment::EMPTY.with(dynamic, open).ok_or(EditFailure::NoDoor)
}
