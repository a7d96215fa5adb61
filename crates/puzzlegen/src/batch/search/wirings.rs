//! Proposes wirings. In a large layout random ones are hardly ever solvable, and so they are repaired.
//!
//! While even the delete relaxation has no plan, one wire of a button that players can reach is moved to a
//! door that blocks them. Repaired wirings are not uniformly distributed.

use fastrand::Rng;

use crate::batch::source::WiringSolver;
use crate::batch::space::{WiringSpace, random_below};
use crate::wirings::{LayoutGraph, PuzzleLayout, Wiring};

/// Wirings are repaired unless `MIN_RELAXED_SOLVABLE` of `TRIAL_SAMPLES` have a relaxed plan as they are.
const TRIAL_SAMPLES: usize = 2000;
const MIN_RELAXED_SOLVABLE: usize = 10;
const MAX_REPAIRS_PER_DOOR: usize = 4;

/// A button and a door.
type ButtonWire = (usize, usize);

fn choose<T: Copy>(rng: &mut Rng, items: &[T]) -> Option<T> {
    items.get(random_below(rng, items.len().max(1))).copied()
}

pub struct WiringProposer<'a> {
    pub layout: &'a PuzzleLayout,
    pub solver: &'a WiringSolver<'a>,
    pub space: WiringSpace,
    pub graph: LayoutGraph,
}

impl WiringProposer<'_> {
    pub fn needs_repair(&self, mut rng: Rng) -> bool {
        let samples = std::iter::repeat_with(|| self.space.sample(&mut rng)).take(TRIAL_SAMPLES);
        let relaxed_solvable =
            samples.filter(|wiring| self.solver.with(wiring, |it| it.solver.is_relaxed_solvable()));
        relaxed_solvable.take(MIN_RELAXED_SOLVABLE).count() < MIN_RELAXED_SOLVABLE
    }

    pub fn random_wiring(&self, repairs: bool, rng: &mut Rng) -> Wiring {
        let mut wiring = self.space.sample(rng);
        if repairs {
            self.repair(&mut wiring, rng);
        }
        wiring
    }

    fn repair(&self, wiring: &mut Wiring, rng: &mut Rng) {
        // The wires that repairs have made. They are not moved again.
        let mut made = Vec::new();
        for _ in 0..MAX_REPAIRS_PER_DOOR * self.layout.doors.len() {
            let reachable = self.solver.with(wiring, |it| {
                (!it.solver.is_relaxed_solvable()).then(|| it.solver.relaxed_reachability())
            });
            let Some(reachable) = reachable else { return };
            let Some(door) = choose(rng, &self.blocking_doors(&reachable)) else { return };
            let mut movable = self.wires_in_reach(&reachable, wiring);
            movable.retain(|wire| {
                !made.contains(wire)
                    && !wiring.toggles[wire.0].contains(&door)
                    && !self.space.is_pinned(wire.0)
            });
            let Some((button, old_door)) = choose(rng, &movable) else { return };
            let doors = &mut wiring.toggles[button];
            doors.retain(|other| *other != old_door);
            doors.insert(doors.partition_point(|other| *other < door), door);
            made.push((button, door));
        }
    }

    /// The doors of the passages that lead out of what some player can reach. `reachable` is by player and
    /// region.
    fn blocking_doors(&self, reachable: &[Vec<bool>]) -> Vec<usize> {
        (self.layout.puzzle().passages.iter())
            .filter(|passage| {
                reachable.iter().any(|of_player| of_player[passage.from] && !of_player[passage.to])
            })
            .flat_map(|passage| &passage.precondition.conditions)
            .filter_map(|condition| self.layout.door_of(condition.variable))
            .collect()
    }

    fn wires_in_reach(&self, reachable: &[Vec<bool>], wiring: &Wiring) -> Vec<ButtonWire> {
        (self.layout.puzzle().controls.iter())
            .filter(|control| reachable.iter().any(|of_player| of_player[control.region]))
            .filter_map(|control| self.layout.button_of(control.event))
            .flat_map(|button| wiring.toggles[button].iter().map(move |door| (button, *door)))
            .collect()
    }
}
