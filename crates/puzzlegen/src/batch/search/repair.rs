//! Repairs random wirings, which in a large layout are hardly ever solvable.
//!
//! While even the delete relaxation has no plan, one wire of a button that players can reach is moved to a
//! door that blocks them. Repaired wirings are not uniformly distributed.

use fastrand::Rng;

use super::WiringSearch;
use crate::batch::space::random_below;
use crate::wirings::Wiring;

/// Wirings are repaired unless `MIN_RELAXED_SOLVABLE` of `TRIAL_SAMPLES` have a relaxed plan as they are.
const TRIAL_SAMPLES: usize = 2000;
const MIN_RELAXED_SOLVABLE: usize = 10;
const MAX_REPAIRS_PER_DOOR: usize = 4;

/// A button and a door.
type ButtonWire = (usize, usize);

fn choose<T: Copy>(rng: &mut Rng, items: &[T]) -> Option<T> {
    items.get(random_below(rng, items.len().max(1))).copied()
}

impl WiringSearch<'_, '_> {
    pub(super) fn needs_repair(&self) -> bool {
        let mut rng = self.rng(u64::MAX, 0);
        self.evaluators.with(|evaluator| {
            let samples = std::iter::repeat_with(|| self.space.sample(&mut rng)).take(TRIAL_SAMPLES);
            let relaxed_solvable =
                samples.filter(|wiring| evaluator.solver_for(wiring).is_relaxed_solvable());
            relaxed_solvable.take(MIN_RELAXED_SOLVABLE).count() < MIN_RELAXED_SOLVABLE
        })
    }

    pub(super) fn random_wiring(&self, repairs: bool, rng: &mut Rng) -> Wiring {
        let mut wiring = self.space.sample(rng);
        if repairs {
            self.repair(&mut wiring, rng);
        }
        wiring
    }

    fn repair(&self, wiring: &mut Wiring, rng: &mut Rng) {
        // The wires that repairs have made. They are not moved again.
        let mut pinned = Vec::new();
        self.evaluators.with(|evaluator| {
            for _ in 0..MAX_REPAIRS_PER_DOOR * self.layout.doors.len() {
                let solver = evaluator.solver_for(wiring);
                if solver.is_relaxed_solvable() {
                    return;
                }
                let reachable = solver.relaxed_reachability();
                let Some(door) = choose(rng, &self.blocking_doors(&reachable)) else { return };
                let mut movable = self.wires_in_reach(&reachable, wiring);
                movable.retain(|wire| !pinned.contains(wire) && !wiring.toggles[wire.0].contains(&door));
                let Some((button, old_door)) = choose(rng, &movable) else { return };
                let doors = &mut wiring.toggles[button];
                doors.retain(|other| *other != old_door);
                doors.insert(doors.partition_point(|other| *other < door), door);
                pinned.push((button, door));
            }
        });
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
