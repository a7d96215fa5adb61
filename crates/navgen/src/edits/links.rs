//! Adding and removing links.

use glam::Vec3;
use waysmith_level::{DeviceState, EditFailure, LinkEdit, LinkKind, Place, Technique};
use waysmith_physics::StateAssignment;
use waysmith_sim::{MoveEffort, Proof, Spot, prover};

use super::locate::{self, SAME_PLACE, Site};
use super::{Editor, Ends};
use crate::sparsify::SHORTEST_LINK;

/// How far the middle of a door may be from the position that an edit gives for it.
const DOOR_REACH: f32 = 96.0;

/// A link that an edit drew.
#[derive(Clone, Copy)]
pub struct Drawn {
    pub edit: usize,
    pub is_forced: bool,
    pub flashlight: Option<bool>,
}

/// The move that the author says it is.
fn told(edit: &LinkEdit) -> (LinkKind, Technique) {
    let kind = edit.kind.unwrap_or(if edit.jump_at.is_some() { LinkKind::Jump } else { LinkKind::Walk });
    let jump_at = edit.jump_at.or(kind.is_jump().then_some(0.0));
    (kind, Technique { jump_at, sprint: edit.sprint, ..Technique::default() })
}

impl Editor<'_, '_> {
    pub(super) fn cut(&mut self, [from, to]: Ends) -> Option<Proof> {
        self.draft.graph.find_edge(from, to).and_then(|edge| self.draft.graph.remove_edge(edge))
    }

    /// `known` is the link that the generator made, which may be one that no search finds, such as a ride.
    fn prove(&self, edit: &LinkEdit, [from, to]: [Spot; 2], known: Option<Proof>) -> Option<Proof> {
        let (world, (kind, technique)) = (self.field.world(), told(edit));
        let is_as_told = |proof: &Proof| {
            edit.kind.is_none_or(|kind| kind == proof.kind)
                && edit.jump_at.is_none_or(|at| proof.technique.jump_at == Some(at))
                && edit.sprint <= proof.technique.sprint
        };
        let best = || prover::find_walk_or_move(world, &from, &to, MoveEffort::AllOut).filter(is_as_told);
        known.filter(is_as_told).or_else(best).or_else(|| {
            let is_open = edit.jump_at.is_none() && technique.jump_at.is_some();
            let later = (1..=7u8).filter(|_| is_open).map(|tenths| Some(f32::from(tenths) / 10.0));
            let mut times = std::iter::once(technique.jump_at).chain(later);
            times.find_map(|jump_at| {
                prover::verify_move(world, &from, &to, kind, Technique { jump_at, ..technique })
            })
        })
    }

    fn known(&self, sites: [&Site; 2]) -> Option<Proof> {
        let [&Site::Taken(from), &Site::Taken(to)] = sites else { return None };
        let is_forced = self.drawn.get(&[from, to]).is_some_and(|drawn| drawn.is_forced);
        let present = self.draft.graph.find_edge(from, to).filter(|_| !is_forced);
        present.map(|edge| self.draft.graph[edge]).or(self.banned.get(&[from, to]).copied())
    }

    fn open_door(&self, place: &Place) -> Result<StateAssignment, EditFailure> {
        let (field, at) = (self.field, locate::point(self.field, place)?);
        let dynamics = field.entity_io().devices.iter().filter_map(|device| {
            let id = field.entity_io().device_of(device.label.entity as usize)?;
            let (dynamic, states) = field.dynamic_states(id, &[DeviceState::Open, DeviceState::OpenBack])?;
            let far = device.label.position.distance(at);
            (states != 0 && far <= DOOR_REACH).then_some((far.to_bits(), dynamic, states))
        });
        dynamics
            .min()
            .and_then(|(_, dynamic, states)| StateAssignment::EMPTY.with(dynamic, states))
            .ok_or(EditFailure::NoDoor)
    }

    /// Adds all that the edit asks for, or nothing.
    pub(super) fn link(
        &mut self,
        index: usize,
        edit: &LinkEdit,
        [from, to]: [Vec3; 2],
    ) -> Result<Vec<Vec3>, EditFailure> {
        let sites = [self.site(from, SAME_PLACE)?, self.site(to, SAME_PLACE)?];
        let spots = sites.each_ref().map(|site| self.spot_of(site));
        if spots[0].distance(&spots[1]) < SHORTEST_LINK {
            return Err(EditFailure::Occupied);
        }
        let needs = edit.door.as_ref().map_or(Ok(StateAssignment::EMPTY), |door| self.open_door(door))?;
        let ways = [[0, 1], [1, 0]].into_iter().take(1 + usize::from(edit.both_ways));
        let proofs = Vec::from_iter(ways.map(|way| {
            (way, self.prove(edit, way.map(|end| spots[end]), self.known(way.map(|end| &sites[end]))))
        }));
        for (way, _) in proofs.iter().filter(|(_, proof)| proof.is_none()) {
            self.failed.push((index, way.map(|end| spots[end].position)));
        }
        if !edit.force && proofs.iter().any(|(_, proof)| proof.is_none()) {
            return Err(EditFailure::Unproved);
        }
        let (ids, (kind, technique)) = (sites.map(|site| self.settle(site)), told(edit));
        for (way, proof) in proofs {
            let ends = way.map(|end| ids[end]);
            self.cut(ends);
            self.banned.remove(&ends);
            self.draft.link(
                ends[0],
                ends[1],
                proof.unwrap_or(Proof { technique, ..Proof::plain(kind, needs) }),
            );
            self.drawn
                .insert(ends, Drawn { edit: index, is_forced: proof.is_none(), flashlight: edit.flashlight });
        }
        Ok(spots.map(|spot| spot.position).into())
    }

    pub(super) fn unlink(
        &mut self,
        [from, to]: [Vec3; 2],
        both_ways: bool,
    ) -> Result<Vec<Vec3>, EditFailure> {
        let (from, to) = (self.existing(from)?, self.existing(to)?);
        let mut result = Err(EditFailure::NoLink);
        for ends in [[from, to], [to, from]].into_iter().take(1 + usize::from(both_ways)) {
            let Some(proof) = self.cut(ends) else { continue };
            if self.drawn.remove(&ends).is_none_or(|drawn| !drawn.is_forced) {
                self.banned.insert(ends, proof);
            }
            result = Ok(vec![self.position(from), self.position(to)]);
        }
        result
    }
}
