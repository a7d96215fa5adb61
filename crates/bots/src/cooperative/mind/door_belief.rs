//! What one player knows of one door.
//!
//! Most causes flip a door or leave it alone. So each look at it gives an equation over two values: the causes since the
//! last look did change it, or did not. That also makes use of a look that follows several presses. A cause that only
//! opens or only closes is recognised by having been watched in both states.

use crate::cooperative::known_layout::Causes;

pub fn each(causes: Causes) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(causes), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|rest| *rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

pub const fn is_odd(causes: Causes) -> bool {
    causes.count_ones() % 2 == 1
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Clue {
    causes: Causes,
    has_changed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct DoorBelief {
    /// Whether it was open, when that was last known.
    was_open: Option<bool>,
    /// The causes that have come an odd number of times since.
    pub odd: Causes,
    /// Those that have come at all.
    any: Causes,
    /// Oldest first.
    clues: Vec<Clue>,
    /// The same, reduced: the lowest cause of each is in no other.
    rows: Vec<Clue>,
    /// For each state before and each state after, the causes that were last watched doing that.
    watched: [[Causes; 2]; 2],
}

impl DoorBelief {
    pub fn is_known(&self) -> bool {
        self.was_open.is_some()
    }

    /// As far as can be told. A cause of which nothing is known is taken to do nothing.
    pub fn is_open(&self) -> bool {
        self.was_open.is_some_and(|was_open| was_open != is_odd(self.odd & self.flippers()))
    }

    pub fn is_certain(&self) -> bool {
        self.is_known() && self.reduced(Clue { causes: self.odd, has_changed: false }).causes == 0
    }

    /// The simplest choice of causes that flip it and that fits every clue.
    pub fn flippers(&self) -> Causes {
        self.rows
            .iter()
            .filter(|row| row.has_changed)
            .fold(0, |all, row| all | 1 << row.causes.trailing_zeros())
    }

    /// The causes that leave it in this state, whatever it was.
    pub fn setters(&self, is_open: bool) -> Causes {
        self.watched[0][usize::from(is_open)] & self.watched[1][usize::from(is_open)]
    }

    fn all_setters(&self) -> Causes {
        self.setters(false) | self.setters(true)
    }

    /// The causes that are certain to move it, or certain not to.
    pub fn certain(&self, moves: bool) -> Causes {
        let alone = self.rows.iter().filter(|row| row.causes.is_power_of_two() && row.has_changed == moves);
        alone.fold(if moves { self.all_setters() } else { 0 }, |all, row| all | row.causes)
    }

    /// For each of some causes that the clues leave open, a set: a look teaches something if an odd number of those
    /// have come since the last.
    pub fn questions(&self, among: Causes) -> impl Iterator<Item = (usize, Causes)> {
        let lowest = |row: &Clue| row.causes & row.causes.wrapping_neg();
        let settled = self.rows.iter().fold(self.all_setters(), |all, row| all | lowest(row));
        each(among & !settled).map(move |cause| {
            let rows = self.rows.iter().filter(|row| row.causes >> cause & 1 == 1);
            (cause, rows.fold(1 << cause, |all, row| all | lowest(row)))
        })
    }

    pub fn undergo(&mut self, cause: usize) {
        let bit = 1 << cause;
        if self.all_setters() & bit == 0 {
            (self.odd, self.any) = (self.odd ^ bit, self.any | bit);
        } else if self.is_known() {
            (self.was_open, self.odd, self.any) = (Some(self.setters(true) & bit != 0), 0, bit);
        }
    }

    /// Its time is up.
    pub fn lapse(&mut self) {
        (self.was_open, self.odd, self.any) = (self.was_open.map(|_| false), 0, 0);
    }

    pub fn see(&mut self, is_open: bool) {
        let (before, odd, any) =
            (self.was_open.replace(is_open), std::mem::take(&mut self.odd), std::mem::take(&mut self.any));
        let Some(was_open) = before.filter(|_| any != 0) else { return };
        let suspects = if any.is_power_of_two() { any } else { any & !self.certain(false) };
        let has_changed = was_open != is_open;
        if suspects.is_power_of_two() && (odd & suspects != 0 || has_changed) {
            self.watch(suspects, was_open, is_open, odd & suspects == 0);
        }
        if odd & self.all_setters() == 0 {
            self.learn(Clue { causes: odd, has_changed });
        }
    }

    /// No flip changes a door by coming an even number of times.
    fn watch(&mut self, cause: Causes, was_open: bool, is_open: bool, was_even: bool) {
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
            self.keep(|clue| clue.causes & cause == 0);
        }
    }

    /// On someone's word.
    pub fn accept(&mut self, cause: usize, moves: bool) {
        if self.certain(moves) >> cause & 1 == 0 {
            self.watched = self.watched.map(|after| after.map(|causes| causes & !(1 << cause)));
            self.learn(Clue { causes: 1 << cause, has_changed: moves });
        }
    }

    /// Forgets each time that nothing happened: that may have been a lie, a lock or a counter.
    pub fn doubt(&mut self) {
        self.keep(|clue| clue.has_changed);
    }

    fn reduced(&self, clue: Clue) -> Clue {
        let rows = self.rows.iter().filter(|row| clue.causes >> row.causes.trailing_zeros() & 1 == 1);
        rows.fold(clue, |clue, row| clue.and(*row))
    }

    fn learn(&mut self, clue: Clue) {
        if clue.causes != 0 && self.reduced(clue) != (Clue { causes: 0, has_changed: false }) {
            self.clues.push(clue);
            self.keep(|_| true);
        }
    }

    /// Of clues that contradict each other, the older goes.
    fn keep(&mut self, is_wanted: impl Fn(&Clue) -> bool) {
        self.rows.clear();
        for clue in std::mem::take(&mut self.clues).into_iter().rev().filter(is_wanted) {
            let row = self.reduced(clue);
            if row.causes != 0 {
                let others =
                    self.rows.iter_mut().filter(|it| it.causes >> row.causes.trailing_zeros() & 1 == 1);
                others.for_each(|other| *other = other.and(row));
                self.rows.push(row);
                self.clues.insert(0, clue);
            }
        }
    }
}

impl Clue {
    fn and(self, other: Self) -> Self {
        Self { causes: self.causes ^ other.causes, has_changed: self.has_changed != other.has_changed }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each round is some causes and then a look.
    fn after(rounds: &[(&[usize], bool)]) -> DoorBelief {
        let mut door_belief = DoorBelief::default();
        door_belief.see(false);
        for (causes, is_open) in rounds {
            causes.iter().for_each(|cause| door_belief.undergo(*cause));
            door_belief.see(*is_open);
        }
        door_belief
    }

    #[test]
    fn any_wiring_of_flips_is_learnt_from_looks_after_several_presses() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let (wiring, mut door_belief, mut is_open) = (Causes::from(random.u8(..)), after(&[]), false);
            while door_belief.questions(255).next().is_some() {
                for cause in [random.usize(..8), random.usize(..8), random.usize(..8)] {
                    door_belief.undergo(cause);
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
        door_belief.undergo(1);
        assert!(door_belief.is_open());
        door_belief.see(false);
        assert_eq!((door_belief.certain(true), door_belief.certain(false)), (0, 2));
        door_belief.doubt();
        assert_eq!(Vec::from_iter(door_belief.questions(2)), [(1, 2)]);
    }
}
