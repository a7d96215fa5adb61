//! How bots have fared on one link, and what that makes of its correction.

use glam::Vec3;
use waysmith_packs::{Correction, Fate};

/// How the attempts at one link went in one pass.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub passes: u32,
    /// Trouble that the bot got out of.
    pub snags: u32,
    pub defeats: u32,
    pub deaths: u32,
    /// Where a bot came down that had fallen off the link.
    pub landing: Option<Vec3>,
}

impl Tally {
    pub fn has_trouble(&self) -> bool {
        self.snags + self.defeats + self.deaths > 0
    }

    /// 0 if all went well.
    fn badness(&self) -> f32 {
        (self.snags + 4 * self.defeats + 40 * self.deaths) as f32
            / (self.passes + self.defeats + self.deaths).max(1) as f32
    }

    fn fate(&self) -> Fate {
        if self.deaths > 0 || self.defeats > self.passes.max(2) { Fate::Dropped } else { Fate::Avoided }
    }
}

/// The way of writing a link that has gone best, and its tally.
fn best_of(history: &[Tally]) -> (u8, Tally) {
    (0..).zip(history.iter().copied()).min_by_key(|(_, it)| it.badness().to_bits()).unwrap_or_default()
}

/// The correction for a link after one more pass. `history` has a tally for each way of writing it that was tried, and
/// `variants` is how many ways there are, unless it is too late to try another.
pub fn corrected(
    old: Correction,
    tally: Tally,
    history: &mut Vec<Tally>,
    variants: Option<u8>,
) -> Correction {
    if old.fate == Fate::Kept {
        history.push(tally);
        if variants.is_some_and(|count| old.variant + 1 < count) {
            return Correction { variant: old.variant + 1, ..old };
        }
        let (variant, best) = best_of(history);
        return Correction { variant, fate: best.fate(), ..old };
    }
    let all = &mut history[usize::from(old.variant)];
    all.passes += tally.passes;
    all.snags += tally.snags;
    all.defeats += tally.defeats;
    // It is the only way, so only a death or a rout ends it.
    let is_rout = tally.deaths > 0 || all.defeats > 2 * all.passes.max(1);
    // The way that did best in its trial may leave bots so that they fail on the next link.
    let (variant, best) = best_of(history);
    if variants.is_some() && variant != old.variant && best.fate() == Fate::Avoided && tally.deaths == 0 {
        return Correction { variant, ..old };
    }
    Correction { fate: if is_rout { Fate::Dropped } else { old.fate }, ..old }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_gets_its_best_way_and_loses_it_again_if_whole_trips_go_worse() {
        let (mut correction, mut history) = (Correction::default(), Vec::new());
        let mut after = |passes, snags, deaths| {
            let tally = Tally { passes, snags, deaths, ..Tally::default() };
            correction = corrected(correction, tally, &mut history, Some(2));
            (correction.variant, correction.fate)
        };
        assert_eq!(after(10, 20, 0), (1, Fate::Kept));
        assert_eq!(after(10, 2, 0), (1, Fate::Avoided));
        assert_eq!(after(100, 50, 0), (1, Fate::Avoided));
        assert_eq!(after(100, 900, 0), (0, Fate::Avoided));
        assert_eq!(after(100, 0, 1), (0, Fate::Dropped));
    }
}
