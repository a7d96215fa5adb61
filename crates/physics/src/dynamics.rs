//! Parts of the world that are not always in the same place, or not always there.
//!
//! A *gate* is anything with a few states, such as a door or a trigger that can be switched off.
//! One collider holds its solids for every state, and a [`Setting`] says which of them count.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::{UVec2, Vec2, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use waysmith_map::{Bounds, Entity, Placement};

/// An index into the gates of an [`Arrangement`].
pub type DynamicId = u16;
/// A set of one gate's states, a bit for each. With several, the solids of all of them count.
pub type StateSet = u16;

/// The sets of one gate's states that a world can be based on.
#[derive(Clone, Copy, Debug)]
pub struct Dynamic {
    /// All that it has.
    pub every: StateSet,
    /// As players find it.
    pub start: StateSet,
    /// Out of the way, if it can be.
    pub clear: StateSet,
    /// It is never any help, as a floor, a ladder or a teleport can be.
    pub only_obstructs: bool,
    /// It has no trigger, ladder or water, and acts only by being touched.
    pub is_only_solid: bool,
}

/// The states of the gates that a world's setting does not name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BaseStates {
    /// Clear for those that only obstruct, and as at the start for the others.
    Usual,
    /// [`Gate::start`].
    Start,
    /// [`Gate::clear`].
    Clear,
    /// [`Gate::every`], so that what is free here is always free.
    Every,
}

impl Dynamic {
    /// Its states on one base.
    #[inline]
    pub fn on(&self, base: BaseStates) -> StateSet {
        match (base, self.only_obstructs) {
            (BaseStates::Clear, _) | (BaseStates::Usual, true) => self.clear,
            (BaseStates::Start | BaseStates::Usual, _) => self.start,
            (BaseStates::Every, _) => self.every,
        }
    }

    /// Each of its states alone.
    pub fn each(&self) -> impl Iterator<Item = StateSet> + use<> {
        (0..self.every.count_ones()).map(|index| 1 << index)
    }
}

/// Sets of states for a few gates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StateAssignment {
    /// In the order of the gates.
    entries: [(DynamicId, StateSet); Self::CAPACITY],
    count: u8,
}

impl StateAssignment {
    /// The most gates that one names.
    const CAPACITY: usize = 8;
    /// Names no gate.
    pub const EMPTY: Self = Self { entries: [(0, 0); Self::CAPACITY], count: 0 };

    /// Each gate that it names, with its states.
    pub fn entries(&self) -> &[(DynamicId, StateSet)] {
        &self.entries[..usize::from(self.count)]
    }

    /// Whether it names no gate.
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The states of one gate, if it names that.
    #[inline]
    pub fn get(&self, dynamic: DynamicId) -> Option<StateSet> {
        self.entries().iter().find(|(named, _)| *named == dynamic).map(|(_, states)| *states)
    }

    /// The same with other states for one gate. `None` if that is one gate too many.
    pub fn with(mut self, dynamic: DynamicId, states: StateSet) -> Option<Self> {
        let count = usize::from(self.count);
        let place = self.entries().binary_search_by_key(&dynamic, |(named, _)| *named);
        if let Err(place) = place {
            self.entries.get_mut(place..=count)?.rotate_right(1);
            self.count += 1;
        }
        self.entries[place.unwrap_or_else(|place| place)] = (dynamic, states);
        Some(self)
    }

    /// As sets of acceptable states: what meets both, as far as there is room to say it.
    pub fn and(self, other: &Self) -> Self {
        other.entries().iter().fold(self, |both, (dynamic, theirs)| {
            both.with(*dynamic, both.get(*dynamic).unwrap_or(StateSet::MAX) & theirs).unwrap_or(both)
        })
    }

    /// As sets of acceptable states: whether all that meets this one also meets the other.
    pub fn implies(&self, other: &Self) -> bool {
        other
            .entries()
            .iter()
            .all(|(dynamic, theirs)| self.get(*dynamic).is_some_and(|ours| ours & !theirs == 0))
    }
}

/// A later entry for the same entity replaces an earlier one. Entities beyond the capacity are left out.
impl FromIterator<(DynamicId, StateSet)> for StateAssignment {
    fn from_iter<I: IntoIterator<Item = (DynamicId, StateSet)>>(entries: I) -> Self {
        entries
            .into_iter()
            .fold(Self::EMPTY, |all, (dynamic, states)| all.with(dynamic, states).unwrap_or(all))
    }
}

/// One of the ways in which an entity can be in the world.
#[derive(Clone, Copy, Debug)]
pub struct Appearance {
    /// Where it is.
    pub placement: Placement,
    /// The states in which it is there: of its own gate, and of one that carries it.
    pub when: [Option<(DynamicId, StateSet)>; 2],
}

/// What the wiring makes of a map's entities.
#[derive(Clone, Debug, Default)]
pub struct DynamicLayout {
    /// The gates.
    pub dynamics: Vec<Dynamic>,
    /// By the index of the entity. One that is not listed is always where the map has it.
    pub appearances: BTreeMap<usize, Vec<Appearance>>,
    /// Regions that count as deadly, so that nothing is planned in them.
    pub forbidden: Vec<Bounds>,
}

impl DynamicLayout {
    /// Those of one entity.
    pub fn appearances_of(&self, index: usize, entity: &Entity) -> Vec<Appearance> {
        let stored = || vec![Appearance { placement: entity.placement(), when: [None; 2] }];
        self.appearances.get(&index).cloned().unwrap_or_else(stored)
    }
}

pub(crate) type When = [Option<(DynamicId, StateSet)>; 2];

/// Finds the gates that have anything in a place, in any state.
pub(crate) struct DynamicIndex {
    hierarchy: Bvh,
    owners: Vec<When>,
    /// A coarse plan with a bit wherever there is any part, which settles most questions.
    plan: [u64; 64],
    corner: Vec2,
    cells_per_unit: Vec2,
}

impl DynamicIndex {
    pub fn new(parts: impl IntoIterator<Item = (Bounds, When)>) -> Self {
        let gated = parts.into_iter().filter(|(bounds, when)| *when != [None; 2] && *bounds != Bounds::EMPTY);
        let (boxes, owners): (Vec<Aabb>, _) =
            gated.map(|(bounds, when)| (Aabb::new(bounds.min, bounds.max), when)).unzip();
        let whole = Bounds::around(boxes.iter().flat_map(|part| [part.mins, part.maxs]));
        // A margin of empty cells stands for all that lies outside.
        let cell = (whole.size().xy() / 60.0).max(Vec2::ONE);
        let hierarchy = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        let (corner, cells_per_unit) = (whole.min.xy() - 2.0 * cell, cell.recip());
        let mut index = Self { hierarchy, owners, plan: [0; 64], corner, cells_per_unit };
        for part in boxes {
            let (rows, columns) = index.cells(Bounds { min: part.mins, max: part.maxs });
            index.plan[rows].iter_mut().for_each(|row| *row |= columns);
        }
        index
    }

    #[inline]
    fn cells(&self, space: Bounds) -> (RangeInclusive<usize>, u64) {
        let cell =
            |point: Vec2| ((point - self.corner) * self.cells_per_unit).as_uvec2().min(UVec2::splat(63));
        let low = cell(space.min.xy());
        let high = cell(space.max.xy()).max(low);
        (low.y as usize..=high.y as usize, (u64::MAX << low.x) & (u64::MAX >> (63 - high.x)))
    }

    pub fn is_empty(&self) -> bool {
        self.owners.is_empty()
    }

    #[inline]
    pub fn near(&self, space: Bounds) -> Vec<DynamicId> {
        let (rows, columns) = self.cells(space);
        if self.plan[rows].iter().all(|row| row & columns == 0) { Vec::new() } else { self.search(space) }
    }

    fn search(&self, space: Bounds) -> Vec<DynamicId> {
        let space = Aabb::new(space.min, space.max);
        let parts = self.hierarchy.intersect_aabb(&space).flat_map(|part| self.owners[part as usize]);
        let mut dynamics: Vec<DynamicId> = parts.flatten().map(|(dynamic, _)| dynamic).collect();
        dynamics.sort_unstable();
        dynamics.dedup();
        dynamics
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_is_the_same_in_any_order_and_has_a_limit() {
        let of = |dynamics: &[DynamicId]| {
            dynamics.iter().try_fold(StateAssignment::EMPTY, |setting, dynamic| setting.with(*dynamic, 1))
        };
        assert_eq!(of(&[5, 1, 3, 1]), of(&[1, 3, 5]));
        assert!(of(&[8, 7, 6, 5, 4, 3, 2, 1, 4]).is_some() && of(&[8, 7, 6, 5, 4, 3, 2, 1, 0]).is_none());
    }

    #[test]
    fn a_stricter_setting_implies_a_looser_one() {
        let (open, either) =
            (StateAssignment::EMPTY.with(0, 0b01).unwrap(), StateAssignment::EMPTY.with(0, 0b11).unwrap());
        assert!(open.implies(&either) && open.implies(&StateAssignment::EMPTY));
        assert!(!either.implies(&open) && !StateAssignment::EMPTY.implies(&either));
    }
}
