//! A second look at waypoints that no link leads out of. The graph is sparse, and knows nothing of dying.

use std::collections::BTreeSet;

use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use waysmith_level::WaypointId;
use waysmith_physics::Base;

use super::Inspection;
use crate::footing::{DEEPEST_FALL, Footing};
use crate::survey::{Leap, NodeId, is_survivable};

/// Floor that players neither leave nor die on.
#[derive(Clone, Debug)]
pub struct Pit {
    /// All its places, 16 apart.
    pub floor: Vec<Vec3>,
}

impl Inspection<'_> {
    /// For each group of waypoints, its pit, unless the survey knows a way to another waypoint or a way to die.
    pub fn pits(&self, groups: &[Vec<WaypointId>]) -> Vec<Option<Pit>> {
        let mut leaps: FxHashMap<NodeId, Vec<&Leap<NodeId>>> = FxHashMap::default();
        for leap in self.survey.leaps.iter().filter(|leap| !groups.is_empty() && !leap.needs_box) {
            leaps.entry(leap.from).or_default().push(leap);
        }
        groups.iter().map(|group| self.pit(&group.iter().copied().collect(), &leaps)).collect()
    }

    fn pit(
        &self,
        members: &BTreeSet<WaypointId>,
        leaps: &FxHashMap<NodeId, Vec<&Leap<NodeId>>>,
    ) -> Option<Pit> {
        let lattice = &self.survey.lattice;
        let mut open = Vec::from_iter(members.iter().map(|id| self.nodes[id.index()]));
        let (mut seen, mut floor, mut untried) =
            (FxHashSet::default(), Vec::new(), Vec::<&Leap<NodeId>>::new());
        loop {
            while let Some(node) = open.pop() {
                if seen.insert(node) {
                    let is_inside = self.owners[node.index()].is_none_or(|owner| members.contains(&owner));
                    (is_inside && !self.offers_an_end(node)).then_some(())?;
                    floor.push(lattice[node].spot.position);
                    open.extend(lattice[node].neighbours());
                    untried.extend(leaps.get(&node).into_iter().flatten());
                }
            }
            let Some(leap) = untried.pop() else { return Some(Pit { floor }) };
            let leads_on = !seen.contains(&leap.to)
                && leap.is_possible(self.field, lattice, leap.from, &lattice[leap.to].spot);
            open.extend(leads_on.then_some(leap.to));
        }
    }

    /// Whether a player can die at the node or beside it, or be carried off, in any state of the wiring.
    fn offers_an_end(&self, node: NodeId) -> bool {
        let (footing, spot) = (self.footing(), &self.survey.lattice[node].spot);
        let every = footing.world.based_on(Base::Every);
        let acts = |from: Vec3, to: Vec3| {
            let effects = every.effects(footing.standing, from, to - from);
            effects.damage_rate > 0.0 || footing.carries_off(&effects)
        };
        let drowns =
            footing.world.is_in_liquid(spot.position + Vec3::Z * footing.world.profile.body.crouched_eye);
        let mut falls = self.open_sides(node).flat_map(|side| self.falls(&footing, node, side));
        drowns
            || acts(spot.position, spot.position + Vec3::Z * footing.step)
            || falls.any(|(over, landing)| acts(over, landing.position) || is_fatal(&footing, over, landing))
    }
}

fn is_fatal(footing: &Footing, over: Vec3, landing: crate::footing::Landing) -> bool {
    let depth = over.z - landing.position.z;
    depth > DEEPEST_FALL - 1.0
        || footing.spot(landing).is_some_and(|spot| !is_survivable(footing, &spot, depth))
}
