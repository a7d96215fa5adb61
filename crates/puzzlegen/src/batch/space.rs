//! The wirings that a request allows.

use fastrand::Rng;
use itertools::Itertools;

use super::{BatchError, BatchRequest, Range, Rejection};
use crate::{PuzzleLayout, Wiring};

/// The sets of doors that have one of some sizes.
struct Subsets {
    doors: usize,
    /// Each size, with how many sets have it.
    sizes: Vec<(usize, f64)>,
}

/// `Rng::usize` differs between platforms.
pub fn below(random: &mut Rng, bound: usize) -> usize {
    random.u64(..bound as u64) as usize
}

impl Subsets {
    fn new(doors: usize, range: Range) -> Option<Self> {
        let count = |size: usize| {
            (0..size.min(doors - size))
                .fold(1.0, |count, it| (count * (doors - it) as f64 / (it + 1) as f64).round().min(1e300))
        };
        let sizes =
            (range.min..=range.max.unwrap_or(doors).min(doors)).map(|size| (size, count(size))).collect_vec();
        (!sizes.is_empty()).then_some(Self { doors, sizes })
    }

    fn len(&self) -> f64 {
        self.sizes.iter().map(|(_, count)| count).sum()
    }

    fn all(&self) -> Vec<Vec<usize>> {
        self.sizes.iter().flat_map(|(size, _)| (0..self.doors).combinations(*size)).collect()
    }

    /// Each set is as likely as any other.
    fn draw(&self, random: &mut Rng) -> Vec<usize> {
        let mut rest = random.f64() * self.len();
        let size = self.sizes.iter().find_or_last(|(_, count)| {
            rest -= count;
            rest < 0.0
        });
        // Floyd's sampling.
        let mut doors = Vec::new();
        for last in self.doors - size.map_or(0, |(size, _)| *size)..self.doors {
            let door = below(random, last + 1);
            doors.push(if doors.contains(&door) { last } else { door });
        }
        doors.sort_unstable();
        doors
    }
}

pub struct Space {
    buttons: usize,
    toggles: Subsets,
    /// Or the doors that always do.
    open: Result<Subsets, Vec<usize>>,
}

impl Space {
    pub fn new(layout: &PuzzleLayout, request: &BatchRequest) -> Result<Self, BatchError> {
        let doors = layout.doors.len();
        let subsets = |range, fault| {
            Subsets::new(doors, range).ok_or_else(|| {
                BatchError::Impossible(
                    fault,
                    format!("that takes more doors than the {doors} that can be wired"),
                )
            })
        };
        let open = request.open_doors.map(|range| subsets(range, Rejection::OpenDoors)).transpose()?;
        let toggles = subsets(request.doors_per_button, Rejection::DoorsPerButton)?;
        Ok(Self { buttons: layout.buttons.len(), toggles, open: open.ok_or_else(|| layout.open.clone()) })
    }

    /// Every wiring, in a random order, if there are no more than so many.
    pub fn all(&self, most: usize, random: &mut Rng) -> Option<Vec<Wiring>> {
        let len = (0..self.buttons)
            .fold(self.open.as_ref().map_or(1.0, Subsets::len), |len, _| len * self.toggles.len());
        (len <= most as f64).then_some(())?;
        let opens = self.open.as_ref().map_or_else(|open| vec![open.clone()], Subsets::all);
        let toggles = std::iter::repeat_n(self.toggles.all(), self.buttons).multi_cartesian_product();
        let mut all =
            toggles.cartesian_product(opens).map(|(toggles, open)| Wiring { toggles, open }).collect_vec();
        (1..all.len()).for_each(|last| all.swap(last, below(random, last + 1)));
        Some(all)
    }

    pub fn draw(&self, random: &mut Rng) -> Wiring {
        let toggles = (0..self.buttons).map(|_| self.toggles.draw(random)).collect();
        Wiring { toggles, open: self.open.as_ref().map_or_else(Clone::clone, |open| open.draw(random)) }
    }

    /// A wiring that differs in a wire or two.
    pub fn near(&self, wiring: &Wiring, random: &mut Rng) -> Wiring {
        let mut near = wiring.clone();
        for _ in 0..1 + below(random, 3) / 2 {
            let [button, other] = [(); 2].map(|()| below(random, self.buttons));
            match (below(random, 8), &self.open) {
                (0, Ok(open)) => near.open = open.draw(random),
                (1, _) => near.toggles.swap(button, other),
                (2 | 3, _) => near.toggles[button] = self.toggles.draw(random),
                _ => {
                    let (doors, door) = (&mut near.toggles[button], below(random, self.toggles.doors));
                    if !doors.is_empty() && !doors.contains(&door) {
                        let place = below(random, doors.len());
                        doors[place] = door;
                        doors.sort_unstable();
                    }
                }
            }
        }
        near
    }
}
