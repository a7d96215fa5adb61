//! Why a place is out of reach. The search spreads from the place over its own floor, and crosses what bounds
//! that at a price, until it meets floor that has a waypoint. It hopes for the best in every jump, so where it finds
//! a hindrance, the game has one too.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;
use waysmith_game::Hull;
use waysmith_map::{Bounds, Contents};
use waysmith_sim::{DEEPEST_FALL, Medium, Spot};

use super::obstacles::{Crossings, Obstruction};
use super::{Inspection, teleporters};
use crate::anchors::{arrival, room_near};
use crate::survey::{AXES, Place, SPACING, cell_at, cells_around, ladders, point_of, squeeze};

/// A thing that is no further above the floor is touched or used from there.
const WITHIN_REACH: f32 = 100.0;

/// What lies between the floor that players get to and a place that they do not.
#[derive(Clone, Debug)]
pub struct Gap {
    /// The last point that players get to.
    pub nearest: Vec3,
    /// The first thing that is missing from there on.
    pub hindrance: Obstruction,
    /// How many more lie behind it.
    pub further: usize,
    /// Places of the floor that is cut off.
    pub beyond: Vec<Vec3>,
}

type Key = (IVec2, i32, bool);

fn key(place: &Place) -> Key {
    (place.cell, (place.spot.position.z / SPACING).floor() as i32, place.spot.medium == Medium::Ladder)
}

struct Visit {
    place: Place,
    /// Its neighbour on the way to the target, and what lies between the two.
    onward: Option<(usize, Option<Obstruction>)>,
    cost: u32,
}

/// Finds gaps, and gives the same one for all places on one floor.
pub struct GapFinder<'a> {
    inspection: &'a Inspection<'a>,
    crossings: Crossings<'a>,
    /// The places that ladders and teleports lead to, each with where from.
    shortcuts: FxHashMap<Key, Vec<(Place, Obstruction)>>,
    known: FxHashMap<Key, Rc<Gap>>,
}

impl<'a> GapFinder<'a> {
    /// Does no search yet.
    pub fn new(inspection: &'a Inspection<'a>) -> Self {
        let (field, ground_probe) = (inspection.field, inspection.ground_probe());
        let mut shortcuts: FxHashMap<Key, Vec<_>> = FxHashMap::default();
        for leap in ladders::leaps(&ground_probe) {
            shortcuts.entry(key(&leap.to)).or_default().push((leap.from, Obstruction::Ladder));
        }
        for teleporter in teleporters(field) {
            let (trigger, Some(destination)) = (teleporter.label.entity as usize, teleporter.destination)
            else {
                continue;
            };
            let Some(landing) = arrival(&ground_probe, destination.position) else { continue };
            let Bounds { min, max } = field.bounds(trigger).grown(Vec3::new(32.0, 32.0, 0.0));
            let middle = min.midpoint(max);
            let beside = [
                middle,
                middle.with_x(min.x),
                middle.with_x(max.x),
                middle.with_y(min.y),
                middle.with_y(max.y),
            ];
            let beside = beside.into_iter().filter(|at| inspection.is_line_free(middle, *at));
            let starts = beside.filter_map(|at| {
                ground_probe.spot_below(point_of(cell_at(at)).extend(at.z), 2.0 * WITHIN_REACH)
            });
            let ways = starts.map(|spot| (Place::nearest(spot), Obstruction::Teleport(trigger)));
            shortcuts.entry(key(&Place::nearest(landing))).or_default().extend(ways);
        }
        Self { inspection, crossings: Crossings::new(field), shortcuts, known: FxHashMap::default() }
    }

    /// For a target that has no waypoint. The search looks at `allowance` places at most, and takes those that it
    /// needed off that.
    pub fn find(&mut self, target: Bounds, allowance: &mut usize) -> Rc<Gap> {
        let (seeds, height) = self.seeds(target);
        if let Some(gap) =
            seeds.iter().filter(|_| height <= WITHIN_REACH).find_map(|seed| self.known.get(&key(seed)))
        {
            return Rc::clone(gap);
        }
        let (visits, arrival) = self.search(&seeds, allowance);
        let Some(end) = arrival else { return self.walled_in(target, &visits) };
        let way = std::iter::successors(Some(end), |at| visits[*at].onward.map(|(next, _)| next));
        let crossed = Vec::from_iter(way.filter_map(|at| visits[at].onward?.1));
        let real =
            Vec::from_iter(crossed.iter().copied().filter(|hindrance| *hindrance != Obstruction::Unproved));
        let nearest = visits[end].place.spot.position;
        let hindrance = match real.first() {
            Some(hindrance) => *hindrance,
            None if height > WITHIN_REACH => Obstruction::Distance(height),
            None if crossed.is_empty() => Obstruction::Distance(nearest.distance(target.centre())),
            None => Obstruction::Unproved,
        };
        // Ladders are climbed in several lengths.
        let further = real.iter().skip(1).filter(|hindrance| **hindrance != Obstruction::Ladder).count();
        let cut_off =
            visits.iter().filter(|visit| visit.cost < visits[end].cost && !self.is_reached(&visit.place));
        let beyond = cut_off.map(|visit| visit.place.spot.position).chain([target.centre()]).collect();
        self.share(Gap { nearest, hindrance, further, beyond }, &visits)
    }

    fn is_reached(&self, place: &Place) -> bool {
        let Inspection { survey, owners, .. } = self.inspection;
        survey.lattice.find(place).is_some_and(|node| owners[node.index()].is_some())
    }

    /// Keeps the gap for the floor from which the target is walked to.
    fn share(&mut self, gap: Gap, visits: &[Visit]) -> Rc<Gap> {
        let (gap, mut is_joined) = (Rc::new(gap), Vec::new());
        for visit in visits.iter().filter(|_| !matches!(gap.hindrance, Obstruction::Distance(_))) {
            is_joined
                .push(visit.onward.is_none_or(|(next, hindrance)| is_joined[next] && hindrance.is_none()));
            if is_joined[is_joined.len() - 1] {
                self.known.insert(key(&visit.place), Rc::clone(&gap));
            }
        }
        gap
    }

    fn walled_in(&mut self, target: Bounds, visits: &[Visit]) -> Rc<Gap> {
        let (level, middle) = (&self.inspection.level, target.centre());
        let places = level.waypoints.iter().map(|waypoint| waypoint.position);
        let nearest = places.min_by_key(|at| at.distance(middle).to_bits()).unwrap_or(middle);
        let ground_probe = self.inspection.ground_probe();
        let hindrance = match visits {
            [] if ground_probe.world.effects(ground_probe.standing, middle, Vec3::ZERO).is_lethal() => {
                Obstruction::Deadly
            }
            [] => Obstruction::Buried,
            _ => Obstruction::Wall,
        };
        let beyond = visits.iter().map(|visit| visit.place.spot.position).chain([middle]).collect();
        self.share(Gap { nearest, hindrance, further: 0, beyond }, visits)
    }

    /// The floor below the target or else round it, and how far below that is.
    fn seeds(&self, target: Bounds) -> (Vec<Place>, f32) {
        let (ground_probe, middle) = (self.inspection.ground_probe(), target.centre());
        let world = ground_probe.world;
        let below = |cell: IVec2| {
            let heights = [middle.z, middle.z - ground_probe.crouched.height(), target.max.z];
            let free = heights
                .into_iter()
                .find_map(|z| room_near(world, ground_probe.crouched, point_of(cell).extend(z), 0.5))?;
            let eye = free + Vec3::Z * ground_probe.crouched.half.z;
            let seen = world.trace(Hull::POINT, eye, middle - eye, Contents::BLOCKS_USE).end;
            target.grown(Vec3::splat(8.0)).touches(&Bounds::around([seen])).then_some(())?;
            Some(Place { spot: ground_probe.spot_below(free, DEEPEST_FALL)?, cell })
        };
        let depth = |place: &Place| (target.min.z - place.spot.position.z).max(0.0);
        let own = below(cell_at(middle)).filter(|place| depth(place) <= WITHIN_REACH);
        let mut seeds =
            own.map_or_else(|| cells_around(cell_at(middle), 3).filter_map(below).collect(), |own| vec![own]);
        let least = seeds.iter().map(depth).fold(f32::INFINITY, f32::min);
        seeds.retain(|seed| depth(seed) <= least + ground_probe.step);
        (seeds, least)
    }

    /// Dijkstra's search. Returns the places in the order in which they were settled, and the one that ends it.
    fn search(&self, seeds: &[Place], allowance: &mut usize) -> (Vec<Visit>, Option<usize>) {
        let mut offers =
            Vec::from_iter(seeds.iter().map(|place| Some(Visit { place: *place, onward: None, cost: 0 })));
        let mut open = BinaryHeap::from_iter((0..offers.len()).map(|index| Reverse((0, index))));
        let mut costs = FxHashMap::from_iter(seeds.iter().map(|seed| (key(seed), 0)));
        let mut visits = Vec::new();
        while let Some(Reverse((cost, index))) = open.pop() {
            let Some(visit) = offers[index].take().filter(|it| costs[&key(&it.place)] == cost) else {
                continue;
            };
            let (place, is_reached) = (visit.place, self.is_reached(&visit.place));
            // When the allowance is used up, the best arrival that is already in sight counts.
            if !is_reached && *allowance == 0 && !visits.is_empty() {
                continue;
            }
            visits.push(visit);
            if is_reached {
                let end = visits.len() - 1;
                return (visits, Some(end));
            }
            *allowance = allowance.saturating_sub(1);
            let is_known = |cell: IVec2| {
                costs.get(&key(&Place { cell, ..place })).is_some_and(|known| *known <= cost + 1)
            };
            for (next, hindrance) in self.neighbours(&place, is_known) {
                let cost = cost + hindrance.map_or(1, Obstruction::cost);
                if costs.get(&key(&next)).is_none_or(|known| cost < *known) {
                    costs.insert(key(&next), cost);
                    open.push(Reverse((cost, offers.len())));
                    offers.push(Some(Visit {
                        place: next,
                        onward: Some((visits.len() - 1, hindrance)),
                        cost,
                    }));
                }
            }
        }
        (visits, None)
    }

    fn neighbours(
        &self,
        place: &Place,
        is_known: impl Fn(IVec2) -> bool,
    ) -> Vec<(Place, Option<Obstruction>)> {
        let ground_probe = self.inspection.ground_probe();
        let (mut walks, mut others) =
            (Vec::new(), self.shortcuts.get(&key(place)).cloned().unwrap_or_default());
        for direction in
            AXES.into_iter().filter(|way| place.spot.medium != Medium::Ladder && !is_known(place.cell + way))
        {
            let cell = place.cell + direction;
            let stride =
                ground_probe.stride(&place.spot, point_of(cell)).map(|spot: Spot| Place { spot, cell });
            match stride.or_else(|obstacle| {
                squeeze(&ground_probe, place, direction, obstacle).map(|way| way.end).ok_or(())
            }) {
                Ok(next) => walks.push((next, None)),
                Err(()) => {
                    others.extend(self.crossings.over(place, direction));
                    others.extend(self.crossings.through(place, direction));
                }
            }
        }
        walks.extend(others.into_iter().map(|(next, hindrance)| (next, Some(hindrance))));
        walks
    }
}
