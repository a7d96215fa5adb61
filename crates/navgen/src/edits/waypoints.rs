//! Adding, moving and removing waypoints.

use glam::Vec3;
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::visit::EdgeRef;
use waysmith_level::{EditFailure, LinkKind};
use waysmith_sim::{MoveEffort, Proof, prover};

use super::locate::Site;
use super::{Editor, Ends, REACH};
use crate::sparsify::{GraphBuilder, LONGEST_LINK, Point, PointId, SHORTEST_LINK, Using};

/// A link is added by itself if the way round is more than this many times as long.
const DETOUR: f32 = 1.3;
/// So many neighbours of a new waypoint are tried.
const MOST_TRIED: usize = 12;

impl Editor<'_, '_> {
    /// A waypoint within `reach` serves as it is.
    pub(super) fn add(&mut self, at: Vec3, reach: f32) -> Result<PointId, EditFailure> {
        self.site(at, reach).map(|site| self.settle(site))
    }

    pub(super) fn settle(&mut self, site: Site) -> PointId {
        match site {
            Site::Taken(id) => id,
            Site::Free(point) => {
                let id = self.draft.add(point);
                self.link_neighbours(id);
                self.adopt_lost(id);
                id
            }
        }
    }

    pub(super) fn offer(&mut self, [from, to]: Ends, proof: Option<Proof>) {
        let proof = proof.filter(|_| !self.banned.contains_key(&[from, to]));
        proof.into_iter().for_each(|proof| self.draft.link(from, to, proof));
    }

    fn link_neighbours(&mut self, id: PointId) {
        let (world, spot) = (self.field.world(), self.draft.graph[id].spot);
        let mut others = self.draft.around(spot.position, LONGEST_LINK);
        others.retain(|other| self.draft.graph[*other].spot.flat_distance(&spot) >= SHORTEST_LINK);
        others.truncate(MOST_TRIED);
        for &other in &others {
            let (there, given) = (self.draft.graph[other].spot, self.draft.needs_at([id, other]));
            let is_served =
                self.draft.has_route(id, other, DETOUR * spot.distance(&there), Using::Walks, &given);
            // Doors have their own pairs of waypoints, and no other line should cut through them.
            let walks =
                (!is_served).then(|| prover::find_two_way_walk(world, &given, &spot, &there)).flatten();
            self.offer([id, other], walks.map(|[there, _]| there));
            self.offer([other, id], walks.map(|[_, back]| back));
        }
        for (way, other) in
            [Outgoing, Incoming].into_iter().flat_map(|way| others.iter().map(move |it| (way, *it)))
        {
            if self.draft.graph.edges_directed(id, way).next().is_none() {
                let ends = if way == Outgoing { [id, other] } else { [other, id] };
                let [from, to] = ends.map(|end| self.draft.graph[end].spot);
                self.offer(ends, prover::find_walk_or_move(world, &from, &to, MoveEffort::Plain));
            }
        }
    }

    pub(super) fn links_of(&self, id: PointId) -> Vec<(Ends, Proof)> {
        let edges = [Incoming, Outgoing].into_iter().flat_map(|way| self.draft.graph.edges_directed(id, way));
        edges.map(|edge| ([edge.source(), edge.target()], *edge.weight())).collect()
    }

    /// A move between two waypoints that does what another one did.
    fn like(&self, ends: Ends, via: Option<Vec3>) -> Option<Proof> {
        let (world, [from, to]) = (self.field.world(), ends.map(|end| self.draft.graph[end].spot));
        match via {
            Some(_) => prover::find_move(world, &from, &to, via, MoveEffort::AllOut),
            None => prover::find_walk_or_move(world, &from, &to, MoveEffort::AllOut),
        }
    }

    /// The same after one of its ends has moved. No search finds a ride or a climb.
    pub(super) fn again(&self, ends: Ends, before: &Proof) -> Option<Proof> {
        let (field, [from, to]) = (self.field, ends.map(|end| self.draft.graph[end].spot));
        let mut trips = field.lifts().iter().flat_map(|lift| lift.trips.iter().map(move |trip| (lift, trip)));
        let own = match before.kind {
            LinkKind::Lift => {
                trips.find_map(|(lift, trip)| prover::verify_ride(field.world(), lift, trip, &from, &to))
            }
            LinkKind::Climb => prover::find_climb(field.world(), field.box_steps(), &from, &to),
            LinkKind::Walk
            | LinkKind::Crouch
            | LinkKind::Jump
            | LinkKind::CrouchJump
            | LinkKind::Drop
            | LinkKind::Ladder
            | LinkKind::Swim
            | LinkKind::Teleport
            | LinkKind::Push => None,
        };
        own.or_else(|| self.like(ends, before.technique.via))
    }

    pub(super) fn relocate(&mut self, edit: usize, from: Vec3, to: Vec3) -> Result<Vec<Vec3>, EditFailure> {
        // With nothing to move any more, the author still wants a waypoint at the new place.
        let Ok(id) = self.existing(from) else {
            return self.add(to, 0.0).map(|id| vec![from, self.position(id)]);
        };
        let (old, point) = (self.position(id), self.new_point(to)?);
        if self.draft.around(point.spot.position, SHORTEST_LINK).iter().any(|other| *other != id) {
            return Err(EditFailure::Occupied);
        }
        let (anchors, left): (Vec<usize>, Vec<usize>) =
            self.draft.graph[id].anchors.iter().partition(|anchor| self.serves(**anchor, &point));
        if left.iter().any(|anchor| self.is_vital(*anchor)) {
            return Err(EditFailure::Needed);
        }
        let node = self.draft.graph[id].node;
        self.draft.replace(id, Point { anchors, ..point });
        self.adopt_lost(id);
        left.into_iter().for_each(|anchor| self.pass_on(edit, anchor, node));
        for (ends, before) in self.links_of(id) {
            self.cut(ends);
            let (proof, drawn) = (self.again(ends, &before), self.drawn.get(&ends).copied());
            let proof = drawn.filter(|it| it.is_forced).map(|_| before).or(proof);
            if proof.is_none()
                && let Some(drawn) = self.drawn.remove(&ends)
            {
                self.broken.push(drawn.edit);
                self.failed.push((drawn.edit, ends.map(|end| self.position(end))));
            }
            self.offer(ends, proof);
        }
        self.link_neighbours(id);
        Ok(vec![old, self.position(id)])
    }

    pub(super) fn remove(&mut self, edit: usize, at: Vec3) -> Result<Vec<Vec3>, EditFailure> {
        let id = self.existing(at)?;
        let (position, links) = (self.position(id), self.links_of(id));
        let heir = |anchor: &usize| {
            let mut near = self.draft.around(position, 2.0 * LONGEST_LINK).into_iter();
            let heir = near.find(|other| *other != id && self.serves(*anchor, &self.draft.graph[*other]));
            heir.map(|heir| (heir, *anchor)).ok_or(EditFailure::Needed)
        };
        let vital = self.draft.graph[id].anchors.iter().filter(|anchor| self.is_vital(**anchor));
        for (heir, anchor) in vital.map(heir).collect::<Result<Vec<_>, _>>()? {
            self.give(edit, anchor, heir);
        }
        let mut detours = self.detours_through(id, &links);
        detours.retain(|(_, ends, _)| ends.iter().any(|end| self.position(*end).distance(position) <= REACH));
        let Point { anchors, node, .. } = self.draft.graph[id].clone();
        self.draft.remove(id);
        for anchor in anchors {
            if !self.is_vital(anchor) {
                self.pass_on(edit, anchor, node);
            }
        }
        let tagged = self.tagged.extract_if(.., |(_, tagged)| *tagged == id).map(|(earlier, _)| earlier);
        let drawn = self.drawn.iter().filter(|(ends, _)| ends.contains(&id)).map(|(_, drawn)| drawn.edit);
        self.undone.extend(tagged.chain(drawn).map(|earlier| [edit, earlier]));
        self.drawn.retain(|ends, _| !ends.contains(&id));
        self.banned.retain(|ends, _| !ends.contains(&id));
        for (cost, ends, [first, second]) in detours {
            let given = first.needs.and(&second.needs);
            if !self.draft.has_route(ends[0], ends[1], DETOUR * cost, Using::Anything, &given) {
                let is_as_easy = |new: &Proof| {
                    new.kind.is_on_foot() >= (first.kind.is_on_foot() && second.kind.is_on_foot())
                        && new.damage <= first.damage + second.damage
                };
                self.offer(
                    ends,
                    self.like(ends, first.technique.via.or(second.technique.via)).filter(is_as_easy),
                );
            }
        }
        Ok(vec![position])
    }

    /// Each way into a waypoint and out again, with its cost and its ends, cheapest first.
    fn detours_through(&self, id: PointId, links: &[(Ends, Proof)]) -> Vec<(f32, Ends, [Proof; 2])> {
        let cost = |([from, to], proof): &(Ends, Proof)| {
            GraphBuilder::cost(&self.draft.graph[*from].spot, &self.draft.graph[*to].spot, proof)
        };
        let (inward, onward): (Vec<_>, Vec<_>) = links.iter().partition(|([_, to], _)| *to == id);
        let pairs = inward.iter().flat_map(|first| onward.iter().map(move |second| (*first, *second)));
        let mut detours = Vec::from_iter(pairs.map(|(first, second)| {
            (cost(first) + cost(second), [first.0[0], second.0[1]], [first.1, second.1])
        }));
        detours.retain(|(_, [from, to], _)| from != to);
        detours.sort_by(|a, b| a.0.total_cmp(&b.0));
        detours
    }
}
