//! The heights of rooms: a door joins two on one storey, and a wall leads up by one.

use std::collections::VecDeque;

use waysmith_level::InputError;

use crate::puzzle::Puzzle;

/// Above and below the first room, which keeps the others in the engine's world.
const MOST_STOREYS: i32 = 195;

pub fn of(puzzle: &Puzzle) -> Result<Vec<i32>, InputError> {
    // Each room's storey, and the room that it was worked out from.
    let mut known: Vec<Option<(i32, Option<usize>)>> = vec![None; puzzle.rooms.len()];
    for first in 0..known.len() {
        let mut open = VecDeque::from_iter(known[first].is_none().then_some((first, 0)));
        known[first].get_or_insert((0, None));
        while let Some((room, storey)) = open.pop_front() {
            for passage in puzzle.passages.iter().filter(|passage| passage.rooms.contains(&room)) {
                let ([low, high], rise) = (passage.rooms, i32::from(passage.door.is_none()));
                let (other, wanted) = if low == room { (high, storey + rise) } else { (low, storey - rise) };
                match known[other] {
                    None if wanted.abs() > MOST_STOREYS => {
                        let message = format!(
                            "{} is too many walls above or below {}",
                            puzzle.names([other]),
                            puzzle.names([first])
                        );
                        return Err(InputError::at(
                            passage.span.clone(),
                            message,
                            "let some walls lead the other way",
                        ));
                    }
                    None => {
                        known[other] = Some((wanted, Some(room)));
                        open.push_back((other, wanted));
                    }
                    Some((storey, _)) if storey == wanted => {}
                    Some(_) => {
                        let message = format!(
                            "the heights of {} conflict",
                            puzzle.names(round_trip(&known, room, other))
                        );
                        let help = "a door joins rooms of one height, so a round trip must have as many walls up as down";
                        return Err(InputError::at(passage.span.clone(), message, help));
                    }
                }
            }
        }
    }
    Ok(known.into_iter().flatten().map(|(storey, _)| storey).collect())
}

fn round_trip(known: &[Option<(i32, Option<usize>)>], from: usize, to: usize) -> Vec<usize> {
    let [there, back] =
        [from, to].map(|room| Vec::from_iter(std::iter::successors(Some(room), |room| known[*room]?.1)));
    let shared = there.iter().rev().zip(back.iter().rev()).take_while(|(a, b)| a == b).count();
    let back = back[..back.len() - shared].iter().rev();
    there[..=there.len() - shared].iter().chain(back).copied().collect()
}
