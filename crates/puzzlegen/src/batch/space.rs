//! The wirings that a request allows: counting, enumerating, sampling and mutating them.

use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::Itertools;

use super::rejection::{BatchError, Rejection};
use super::request::{BatchRequest, Range};
use crate::wirings::{PuzzleLayout, Wiring};

/// A space with at most so many wirings is enumerated, which can prove a request impossible.
const MAX_ENUMERATED: usize = 100_000;

/// A uniform number below `bound`. Unlike `Rng::usize`, it is the same on every platform.
pub fn random_below(rng: &mut Rng, bound: usize) -> usize {
    rng.u64(..bound as u64) as usize
}

/// The sets of doors whose size is in some range.
struct DoorSubsets {
    doors: usize,
    /// Each size, with the number of sets that have it.
    sizes: Vec<(usize, f64)>,
}

/// The binomial coefficient, capped so that sums of them stay finite.
fn binomial(n: usize, k: usize) -> f64 {
    (0..k.min(n - k)).fold(1.0, |product, i| (product * (n - i) as f64 / (i + 1) as f64).round().min(1e300))
}

impl DoorSubsets {
    /// Returns `None` if there are no such sets.
    fn new(doors: usize, range: Range) -> Option<Self> {
        let max_size = range.max.unwrap_or(doors).min(doors);
        let sizes = (range.min..=max_size).map(|size| (size, binomial(doors, size))).collect_vec();
        (!sizes.is_empty()).then_some(Self { doors, sizes })
    }

    fn count(&self) -> f64 {
        self.sizes.iter().map(|(_, count)| count).sum()
    }

    fn all(&self) -> Vec<Vec<usize>> {
        self.sizes.iter().flat_map(|(size, _)| (0..self.doors).combinations(*size)).collect()
    }

    /// Each set is equally likely.
    fn sample(&self, rng: &mut Rng) -> Vec<usize> {
        let size = self.sample_size(rng);
        // Floyd's sampling algorithm.
        let mut doors = Vec::new();
        for last in self.doors - size..self.doors {
            let door = random_below(rng, last + 1);
            doors.push(if doors.contains(&door) { last } else { door });
        }
        doors.sort_unstable();
        doors
    }

    fn sample_size(&self, rng: &mut Rng) -> usize {
        let mut remaining = rng.f64() * self.count();
        for &(size, count) in &self.sizes {
            remaining -= count;
            if remaining < 0.0 {
                return size;
            }
        }
        self.sizes[self.sizes.len() - 1].0
    }
}

enum OpenDoors {
    Fixed(Vec<usize>),
    AnyOf(DoorSubsets),
}

pub struct WiringSpace {
    buttons: usize,
    toggles: DoorSubsets,
    open: OpenDoors,
    /// By button, the doors that it flips in every wiring.
    pins: BTreeMap<usize, Vec<usize>>,
}

impl WiringSpace {
    /// Fails if the space is empty.
    pub fn new(layout: &PuzzleLayout, request: &BatchRequest) -> Result<Self, BatchError> {
        let doors = layout.doors.len();
        let subsets = |range, constraint| {
            let why = || format!("that takes more doors than the {doors} that can be wired");
            DoorSubsets::new(doors, range).ok_or_else(|| BatchError::Impossible(constraint, why()))
        };
        let open = match request.open_doors {
            Some(range) => OpenDoors::AnyOf(subsets(range, Rejection::OpenDoors)?),
            None => OpenDoors::Fixed(layout.open.clone()),
        };
        let toggles = subsets(request.doors_per_button, Rejection::DoorsPerButton)?;
        Ok(Self {
            buttons: layout.buttons.len(),
            toggles,
            open,
            pins: request.pins.iter().cloned().collect(),
        })
    }

    pub fn is_pinned(&self, button: usize) -> bool {
        self.pins.contains_key(&button)
    }

    /// Whether the space is small enough to be enumerated.
    pub fn is_small(&self) -> bool {
        let open_choices = match &self.open {
            OpenDoors::Fixed(_) => 1.0,
            OpenDoors::AnyOf(subsets) => subsets.count(),
        };
        (self.pins.len()..self.buttons).fold(open_choices, |count, _| count * self.toggles.count())
            <= MAX_ENUMERATED as f64
    }

    /// Every wiring, shuffled by Fisher-Yates.
    pub fn enumerate(&self, rng: &mut Rng) -> Vec<Wiring> {
        let open_choices = match &self.open {
            OpenDoors::Fixed(doors) => vec![doors.clone()],
            OpenDoors::AnyOf(subsets) => subsets.all(),
        };
        let choices =
            |button| self.pins.get(&button).map_or_else(|| self.toggles.all(), |doors| vec![doors.clone()]);
        let toggles = (0..self.buttons).map(choices).multi_cartesian_product();
        let mut all = toggles
            .cartesian_product(open_choices)
            .map(|(toggles, open)| Wiring { toggles, open })
            .collect_vec();
        for last in 1..all.len() {
            all.swap(last, random_below(rng, last + 1));
        }
        all
    }

    /// Each wiring is equally likely, except that a door which starts open is given to some button.
    pub fn sample(&self, rng: &mut Rng) -> Wiring {
        let toggles = (0..self.buttons).map(|_| self.toggles.sample(rng)).collect();
        let open = match &self.open {
            OpenDoors::Fixed(doors) => doors.clone(),
            OpenDoors::AnyOf(subsets) => subsets.sample(rng),
        };
        let mut wiring = self.pinned(Wiring { toggles, open });
        for door in wiring.idle_open_doors().collect_vec() {
            let doors = &mut wiring.toggles[random_below(rng, self.buttons)];
            if let Some(index) = doors.iter().position(|other| !wiring.open.contains(other)) {
                doors[index] = door;
                doors.sort_unstable();
            }
        }
        self.pinned(wiring)
    }

    fn pinned(&self, mut wiring: Wiring) -> Wiring {
        for (button, doors) in &self.pins {
            wiring.toggles[*button].clone_from(doors);
        }
        wiring
    }

    /// Applies one random mutation or, one time in three, two.
    pub fn mutate(&self, wiring: &Wiring, rng: &mut Rng) -> Wiring {
        let mut mutant = wiring.clone();
        let mutations = if random_below(rng, 3) == 2 { 2 } else { 1 };
        for _ in 0..mutations {
            let button = random_below(rng, self.buttons);
            let other_button = random_below(rng, self.buttons);
            match (random_below(rng, 8), &self.open) {
                (0, OpenDoors::AnyOf(subsets)) => mutant.open = subsets.sample(rng),
                (1, _) => mutant.toggles.swap(button, other_button),
                (2 | 3, _) => mutant.toggles[button] = self.toggles.sample(rng),
                _ => {
                    let doors = &mut mutant.toggles[button];
                    let door = random_below(rng, self.toggles.doors);
                    if !doors.is_empty() && !doors.contains(&door) {
                        let replaced = random_below(rng, doors.len());
                        doors[replaced] = door;
                        doors.sort_unstable();
                    }
                }
            }
        }
        self.pinned(mutant)
    }
}
