//! The heights of rooms, by breadth-first search: a door joins two on one storey, and a wall leads up by one.

use std::collections::VecDeque;

use waysmith_files::InputError;

use crate::resolved::ResolvedSpec;

/// How far a room may lie above or below the first. It keeps rooms within the engine's world.
const MAX_STOREYS: i32 = 195;

pub fn assign(spec: &ResolvedSpec) -> Result<Vec<i32>, InputError> {
    // Each room's storey, and the room that it was worked out from.
    let mut known: Vec<Option<(i32, Option<usize>)>> = vec![None; spec.rooms.len()];
    for first in 0..known.len() {
        if known[first].is_some() {
            continue;
        }
        known[first] = Some((0, None));
        let mut queue = VecDeque::from([(first, 0)]);
        while let Some((room, storey)) = queue.pop_front() {
            for passage in spec.passages.iter().filter(|passage| passage.rooms.contains(&room)) {
                let [low, high] = passage.rooms;
                let rise = i32::from(passage.door.is_none());
                let (other, wanted) = if low == room { (high, storey + rise) } else { (low, storey - rise) };
                match known[other] {
                    None if wanted.abs() > MAX_STOREYS => {
                        let message = format!(
                            "{} is too many walls above or below {}",
                            spec.room_list([other]),
                            spec.room_list([first])
                        );
                        return Err(InputError::at(
                            passage.span.clone(),
                            message,
                            "let some walls lead the other way",
                        ));
                    }
                    None => {
                        known[other] = Some((wanted, Some(room)));
                        queue.push_back((other, wanted));
                    }
                    Some((storey, _)) if storey == wanted => {}
                    Some(_) => {
                        let message =
                            format!("the heights of {} conflict", spec.room_list(cycle(&known, room, other)));
                        let help = "a door joins rooms of one height, so a round trip must have as many walls up as down";
                        return Err(InputError::at(passage.span.clone(), message, help));
                    }
                }
            }
        }
    }
    Ok(known.into_iter().flatten().map(|(storey, _)| storey).collect())
}

/// The rooms of the cycle that a passage between `from` and `to` closes in the search tree.
fn cycle(known: &[Option<(i32, Option<usize>)>], from: usize, to: usize) -> Vec<usize> {
    let [there, back] =
        [from, to].map(|room| Vec::from_iter(std::iter::successors(Some(room), |room| known[*room]?.1)));
    let shared = there.iter().rev().zip(back.iter().rev()).take_while(|(a, b)| a == b).count();
    let back = back[..back.len() - shared].iter().rev();
    there[..=there.len() - shared].iter().chain(back).copied().collect()
}
