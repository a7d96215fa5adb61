//! Which gravity and which keys players may have at each node. A map's changes to those last, so this is a forward
//! dataflow analysis over the lattice and the link candidates.
//!
//! It errs towards too many: a candidate counts whether or not it can be proved, and a trigger that can be jumped over
//! leaves a player as they were. So a move that fails with all of a node's modifiers fails for every player.

use glam::Vec3;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use waysmith_game::Modifiers;
use waysmith_physics::World;
use waysmith_sim::{JumpEnvelope, ModifierSources, Occasion};

use super::lattice::{Lattice, NodeId};

/// A bit for each of [`ModifierSets::kinds`].
type KindSet = u32;

/// A move between two nodes other than a walk, and the trigger that it leads through.
pub struct Passage {
    pub ends: [NodeId; 2],
    pub via: Option<Vec3>,
}

pub struct ModifierSets {
    pub sources: ModifierSources,
    /// All that occur. The first is [`Modifiers::NONE`].
    kinds: Vec<Modifiers>,
    /// For each node. Empty in a map that changes nothing.
    sets: Vec<KindSet>,
}

/// One run of the analysis.
struct Flow<'a> {
    world: &'a World,
    lattice: &'a Lattice,
    leaving: FxHashMap<NodeId, Vec<Passage>>,
    /// For each node, what players have come there with.
    arrived: Vec<KindSet>,
}

impl ModifierSets {
    pub fn new(sources: ModifierSources) -> Self {
        Self { sources, kinds: vec![Modifiers::NONE], sets: Vec::new() }
    }

    /// What players may have at a node: nothing first, and then the greatest gravity first.
    pub fn at(&self, node: NodeId) -> Vec<Modifiers> {
        let set = self.sets.get(node.index()).copied().unwrap_or(1);
        let kinds = self.kinds.iter().enumerate().filter(|(bit, _)| set >> bit & 1 != 0);
        let mut found = Vec::from_iter(kinds.map(|(_, kind)| *kind));
        found.sort_by(|a, b| {
            (*b == Modifiers::NONE).cmp(&(*a == Modifiers::NONE)).then(b.gravity.total_cmp(&a.gravity))
        });
        found
    }

    /// Whether all players come to a node as they began.
    pub fn is_unmodified(&self, node: NodeId) -> bool {
        self.sets.get(node.index()).is_none_or(|set| *set == 1)
    }

    /// Modifiers that are at least as good as any that the map gives.
    pub fn best(&self) -> Modifiers {
        let gravities = self.sources.all.iter().map(|source| Modifiers::NONE.after(source.change).gravity);
        Modifiers { gravity: gravities.fold(1.0, f32::min), ..Modifiers::NONE }
    }

    /// Works the sets out anew, for players who begin at `spawns`, and whom outputs may teleport to `arrivals`.
    pub fn update(
        &mut self,
        world: &World,
        lattice: &Lattice,
        spawns: &[NodeId],
        arrivals: &[NodeId],
        passages: impl Iterator<Item = Passage>,
    ) {
        let mut leaving: FxHashMap<NodeId, Vec<Passage>> = FxHashMap::default();
        for passage in passages {
            leaving.entry(passage.ends[0]).or_default().push(passage);
        }
        self.sets = vec![0; lattice.nodes.len()];
        let mut flow = Flow { world, lattice, leaving, arrived: self.sets.clone() };
        self.spread(
            &mut flow,
            spawns.iter().copied().cartesian_product(self.sources.outcomes_at_start()).collect(),
        );
        // Players get to the rest from places that are not known here, and so with anything.
        for node in arrivals {
            self.spread(&mut flow, self.kinds.iter().map(|kind| (*node, *kind)).collect());
        }
        for node in lattice.ids() {
            if self.sets[node.index()] == 0 {
                self.spread(&mut flow, self.kinds.iter().map(|kind| (node, *kind)).collect());
            }
        }
    }

    /// `open` has nodes, each with what a player comes there with.
    fn spread(&mut self, flow: &mut Flow, mut open: Vec<(NodeId, Modifiers)>) {
        let Flow { world, lattice, ref leaving, ref mut arrived } = *flow;
        let anywhere = Vec::from_iter(
            self.sources.all.iter().filter(|it| it.occasion == Occasion::Anywhere).map(|it| it.change),
        );
        while let Some((node, before)) = open.pop() {
            if !insert(&mut arrived[node.index()], self.index_of(before)) {
                continue;
            }
            for after in self.sources.outcomes_at(world, &lattice[node].spot, before) {
                let kind = self.index_of(after);
                if !insert(&mut self.sets[node.index()], kind) {
                    continue;
                }
                let after = self.kinds[kind];
                open.extend(anywhere.iter().map(|change| (node, after.after(*change))));
                open.extend(lattice[node].neighbours().map(|next| (next, after)));
                for passage in leaving.get(&node).into_iter().flatten() {
                    let changed = self.met_on(world, lattice, passage, after);
                    open.extend(changed.chain([after]).map(|modifiers| (passage.ends[1], modifiers)));
                }
            }
        }
    }

    /// What the triggers in the air along a passage may make of a player's modifiers.
    fn met_on(
        &self,
        world: &World,
        lattice: &Lattice,
        passage: &Passage,
        before: Modifiers,
    ) -> impl Iterator<Item = Modifiers> {
        /// How far a teleport or a launch is taken to drop a player.
        const DROP: f32 = 1024.0;
        let [from, to] = passage.ends.map(|end| lattice[end].spot.position);
        let standing = world.profile.body.hull(false);
        let jump = JumpEnvelope::under(&world.profile, before, true).apex;
        let top = from.z.max(to.z) + if passage.via.is_some() { DROP } else { jump };
        let above = world.sweep(world.profile.body.hull(true), to, Vec3::Z * (top - to.z)).end;
        let ahead = passage.via.unwrap_or(to.with_z(from.z.max(to.z)));
        let legs = [(from, ahead - from), (from + Vec3::Z * jump, ahead - from), (to, above - to)];
        let touched =
            legs.into_iter().flat_map(move |(start, delta)| self.sources.touched(standing, start, delta));
        touched.map(move |index| before.after(self.sources.all[index].change))
    }

    /// Once there are as many kinds as bits, the best stands for all further ones.
    fn index_of(&mut self, modifiers: Modifiers) -> usize {
        let mut kind = modifiers.of_movement();
        if self.kinds.len() + 1 >= KindSet::BITS as usize && !self.kinds.contains(&kind) {
            kind = self.best();
        }
        self.kinds.iter().position(|known| *known == kind).unwrap_or_else(|| {
            self.kinds.push(kind);
            self.kinds.len() - 1
        })
    }
}

/// Returns whether the kind is new to the set.
fn insert(set: &mut KindSet, kind: usize) -> bool {
    let is_new = *set >> kind & 1 == 0;
    *set |= 1 << kind;
    is_new
}
