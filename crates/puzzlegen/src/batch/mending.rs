//! In a large layout hardly any blind draw even has a chance. There each draw is mended: while players would
//! be stuck even if no door ever closed, one wire of a button that they get to is moved to a door in their way.

use fastrand::Rng;
use waysmith_planner::Solver;

use super::space::below;
use super::{Batch, Plan};
use crate::{PuzzleLayout, Wiring};

/// Draws are mended unless so many of so many have a chance as they are.
const PILOT: [usize; 2] = [10, 2000];

impl Batch<'_> {
    pub(super) fn needs_mending(&self, plan: &Plan) -> bool {
        let mut random = self.random(u64::MAX, 0);
        self.with_judge(|judge| {
            let draws = std::iter::repeat_with(|| plan.space.draw(&mut random)).take(PILOT[1]);
            draws.filter(|wiring| judge.wired(wiring).may_finish()).nth(PILOT[0] - 1).is_none()
        })
    }

    pub(super) fn drawn(&self, plan: &Plan, random: &mut Rng) -> Wiring {
        let mut wiring = plan.space.draw(random);
        if plan.mends {
            let mut moved = Vec::new();
            self.with_judge(|judge| {
                for _ in 0..4 * self.layout.doors.len() {
                    let solver = judge.wired(&wiring);
                    if solver.may_finish()
                        || move_wire(self.layout, solver, &mut wiring, &mut moved, random).is_none()
                    {
                        break;
                    }
                }
            });
        }
        wiring
    }
}

/// `moved` has the pairs of a button and a door that earlier calls have joined, and those stay.
fn move_wire(
    layout: &PuzzleLayout,
    solver: &Solver,
    wiring: &mut Wiring,
    moved: &mut Vec<(usize, usize)>,
    random: &mut Rng,
) -> Option<()> {
    let (puzzle, reach) = (layout.puzzle(), solver.may_reach());
    let door_of = |variable| layout.variables.iter().position(|(own, _)| *own == variable);
    let barred = puzzle.passages.iter().filter(|way| reach.iter().any(|own| own[way.from] && !own[way.to]));
    let doors =
        Vec::from_iter(barred.flat_map(|way| &way.needs.tests).filter_map(|test| door_of(test.variable)));
    let door = *doors.get(below(random, doors.len().max(1)))?;

    let in_reach = puzzle.controls.iter().filter(|control| reach.iter().any(|own| own[control.region]));
    let buttons = in_reach
        .filter_map(|control| layout.events.iter().position(|events| events.contains(&control.event)));
    let wires = buttons.flat_map(|button| wiring.toggles[button].iter().map(move |old| (button, *old)));
    let wires =
        Vec::from_iter(wires.filter(|wire| !moved.contains(wire) && !wiring.toggles[wire.0].contains(&door)));
    let (button, old) = *wires.get(below(random, wires.len().max(1)))?;

    let own = &mut wiring.toggles[button];
    own.retain(|other| *other != old);
    own.insert(own.partition_point(|other| *other < door), door);
    moved.push((button, door));
    Some(())
}
