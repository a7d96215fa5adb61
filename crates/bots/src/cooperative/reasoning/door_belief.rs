//! What one player knows of one door, learnt by Gaussian elimination over GF(2).
//!
//! Most causes either flip a door or leave it alone, so each cause is an unknown bit. Each look at the door
//! gives a linear equation: the bits of the causes since the last look sum to whether it has changed. That
//! also makes use of a look that follows several presses. A cause that only opens or only closes the door
//! does not fit this model, and is recognised by having been watched from both states.

use crate::cooperative::known_layout::CauseSet;

/// The members of a set of causes, in ascending order.
pub fn members(causes: CauseSet) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(causes), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|rest| *rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

pub const fn is_odd(causes: CauseSet) -> bool {
    causes.count_ones() % 2 == 1
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Equation {
    causes: CauseSet,
    has_changed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct DoorBelief {
    /// Whether it was open, when that was last known.
    was_open: Option<bool>,
    /// The causes that have come an odd number of times since.
    pub odd: CauseSet,
    /// The causes that have come at all since then.
    any: CauseSet,
    /// The independent observations, oldest first.
    equations: Vec<Equation>,
    /// The same system in reduced row echelon form. The pivot of a row is its lowest cause.
    rows: Vec<Equation>,
    /// For each state before and each state after, the causes that were last watched doing that.
    watched: [[CauseSet; 2]; 2],
}

impl DoorBelief {
    pub fn is_known(&self) -> bool {
        self.was_open.is_some()
    }

    /// The best guess. A cause of which nothing is known is assumed to do nothing.
    pub fn is_open(&self) -> bool {
        self.was_open.is_some_and(|was_open| was_open != is_odd(self.odd & self.flippers()))
    }

    pub fn is_certain(&self) -> bool {
        self.is_known() && self.reduced(Equation { causes: self.odd, has_changed: false }).causes == 0
    }

    /// The causes that flip the door, in the solution that sets every free unknown to zero.
    pub fn flippers(&self) -> CauseSet {
        self.rows
            .iter()
            .filter(|row| row.has_changed)
            .fold(0, |all, row| all | 1 << row.causes.trailing_zeros())
    }

    /// The causes that leave it in this state, whatever it was.
    pub fn setters(&self, is_open: bool) -> CauseSet {
        self.watched[0][usize::from(is_open)] & self.watched[1][usize::from(is_open)]
    }

    fn all_setters(&self) -> CauseSet {
        self.setters(false) | self.setters(true)
    }

    /// The causes that are certain to move it, or certain not to.
    pub fn certain(&self, moves: bool) -> CauseSet {
        let alone = self.rows.iter().filter(|row| row.causes.is_power_of_two() && row.has_changed == moves);
        alone.fold(if moves { self.all_setters() } else { 0 }, |all, row| all | row.causes)
    }

    /// For each of the causes `among` that is still a free unknown, a set of causes: a look teaches something
    /// if an odd number of that set have come since the last look.
    pub fn experiments(&self, among: CauseSet) -> impl Iterator<Item = (usize, CauseSet)> {
        let pivot = |row: &Equation| row.causes & row.causes.wrapping_neg();
        let settled = self.rows.iter().fold(self.all_setters(), |all, row| all | pivot(row));
        members(among & !settled).map(move |cause| {
            let rows = self.rows.iter().filter(|row| row.causes >> cause & 1 == 1);
            (cause, rows.fold(1 << cause, |all, row| all | pivot(row)))
        })
    }

    pub fn record_cause(&mut self, cause: usize) {
        let bit = 1 << cause;
        if self.all_setters() & bit == 0 {
            self.odd ^= bit;
            self.any |= bit;
        } else if self.is_known() {
            self.was_open = Some(self.setters(true) & bit != 0);
            self.odd = 0;
            self.any = bit;
        }
    }

    /// Records that a timed door has closed again.
    pub fn time_out(&mut self) {
        self.was_open = self.was_open.map(|_| false);
        self.odd = 0;
        self.any = 0;
    }

    pub fn see(&mut self, is_open: bool) {
        let before = self.was_open.replace(is_open);
        let odd = std::mem::take(&mut self.odd);
        let any = std::mem::take(&mut self.any);
        let Some(was_open) = before.filter(|_| any != 0) else { return };
        let suspects = if any.is_power_of_two() { any } else { any & !self.certain(false) };
        let has_changed = was_open != is_open;
        if suspects.is_power_of_two() && (odd & suspects != 0 || has_changed) {
            self.watch(suspects, was_open, is_open, odd & suspects == 0);
        }
        if odd & self.all_setters() == 0 {
            self.learn(Equation { causes: odd, has_changed });
        }
    }

    /// Records what a single cause did. If it changed the door by coming an even number of times it is no
    /// flip, and must have the same result from either state.
    fn watch(&mut self, cause: CauseSet, was_open: bool, is_open: bool, was_even: bool) {
        let was_setter = self.all_setters() & cause != 0;
        let mut note = |before: bool, holds: bool| {
            let after = &mut self.watched[usize::from(before)];
            *after = after.map(|causes| causes & !cause);
            after[usize::from(is_open)] |= if holds { cause } else { 0 };
        };
        note(was_open, !was_setter);
        if was_even {
            note(!was_open, !was_setter);
        }
        if self.all_setters() & cause != 0 {
            self.rebuild(|equation| equation.causes & cause == 0);
        }
    }

    /// Takes another player's word for whether a cause moves the door.
    pub fn accept(&mut self, cause: usize, moves: bool) {
        if self.certain(moves) >> cause & 1 == 0 {
            self.watched = self.watched.map(|after| after.map(|causes| causes & !(1 << cause)));
            self.learn(Equation { causes: 1 << cause, has_changed: moves });
        }
    }

    /// Forgets every observation that nothing changed: that may have been due to a lie, a lock or a counter.
    pub fn forget_negatives(&mut self) {
        self.rebuild(|equation| equation.has_changed);
    }

    fn reduced(&self, equation: Equation) -> Equation {
        let rows = self.rows.iter().filter(|row| equation.causes >> row.causes.trailing_zeros() & 1 == 1);
        rows.fold(equation, |equation, row| equation.xor(*row))
    }

    fn learn(&mut self, equation: Equation) {
        if equation.causes != 0 && self.reduced(equation) != (Equation { causes: 0, has_changed: false }) {
            self.equations.push(equation);
            self.rebuild(|_| true);
        }
    }

    /// Rebuilds the reduced system from the wanted equations. Of two that contradict each other, the older is
    /// dropped.
    fn rebuild(&mut self, is_wanted: impl Fn(&Equation) -> bool) {
        self.rows.clear();
        for equation in std::mem::take(&mut self.equations).into_iter().rev().filter(is_wanted) {
            let row = self.reduced(equation);
            if row.causes != 0 {
                let others =
                    self.rows.iter_mut().filter(|it| it.causes >> row.causes.trailing_zeros() & 1 == 1);
                for other in others {
                    *other = other.xor(row);
                }
                self.rows.push(row);
                self.equations.insert(0, equation);
            }
        }
    }
}

impl Equation {
    fn xor(self, other: Self) -> Self {
        Self { causes: self.causes ^ other.causes, has_changed: self.has_changed != other.has_changed }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The belief about a closed door after some rounds, each of which is some causes and then a look.
    fn after(rounds: &[(&[usize], bool)]) -> DoorBelief {
        let mut door_belief = DoorBelief::default();
        door_belief.see(false);
        for (causes, is_open) in rounds {
            for cause in *causes {
                door_belief.record_cause(*cause);
            }
            door_belief.see(*is_open);
        }
        door_belief
    }

    #[test]
    fn any_wiring_of_flips_is_learnt_from_looks_after_several_presses() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let (wiring, mut door_belief, mut is_open) = (CauseSet::from(random.u8(..)), after(&[]), false);
            while door_belief.experiments(255).next().is_some() {
                for cause in [random.usize(..8), random.usize(..8), random.usize(..8)] {
                    door_belief.record_cause(cause);
                    is_open ^= wiring >> cause & 1 == 1;
                }
                assert!(!door_belief.is_certain() || door_belief.is_open() == is_open);
                door_belief.see(is_open);
            }
            assert_eq!((door_belief.certain(true), door_belief.certain(false)), (wiring, 255 ^ wiring));
        }
    }

    #[test]
    fn a_cause_that_only_opens_is_told_from_a_flip() {
        for door_belief in [after(&[(&[2], true), (&[2], true)]), after(&[(&[2, 2], true)])] {
            assert_eq!((door_belief.setters(true), door_belief.flippers()), (4, 0));
        }
    }

    #[test]
    fn what_is_seen_overrules_what_was_said() {
        let mut door_belief = after(&[]);
        door_belief.accept(1, true);
        door_belief.record_cause(1);
        assert!(door_belief.is_open());
        door_belief.see(false);
        assert_eq!((door_belief.certain(true), door_belief.certain(false)), (0, 2));
        door_belief.forget_negatives();
        assert_eq!(Vec::from_iter(door_belief.experiments(2)), [(1, 2)]);
    }
}
