//! The heights of rooms, by breadth-first search. A ladder or a lift is as high as the other passages leave it, or else
//! as high as it can be.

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
        // Each entry is a passage with the room that it is taken from. Those of a fixed height go first.
        let mut queue = VecDeque::new();
        let (mut flexible, mut reached) = (VecDeque::new(), Some(first));
        loop {
            if let Some(room) = reached.take() {
                for passage in spec.passages.iter().filter(|passage| passage.rooms.contains(&room)) {
                    let is_fixed = passage.rises().count() == 1;
                    if is_fixed { &mut queue } else { &mut flexible }.push_back((passage, room));
                }
            }
            let Some((passage, room)) = queue.pop_front().or_else(|| flexible.pop_front()) else { break };
            let [low, high] = passage.rooms;
            let (other, sign) = if low == room { (high, 1) } else { (low, -1) };
            let storey = known[room].map_or(0, |(storey, _)| storey);
            let wanted = storey + sign * passage.rises().end();
            match known[other] {
                None if wanted.abs() > MAX_STOREYS => {
                    let message = format!(
                        "{} is too many storeys above or below {}",
                        spec.room_list([other]),
                        spec.room_list([first])
                    );
                    return Err(InputError::at(
                        passage.span.clone(),
                        message,
                        "let some passages lead the other way",
                    ));
                }
                None => {
                    known[other] = Some((wanted, Some(room)));
                    reached = Some(other);
                }
                Some((known, _)) if passage.rises().contains(&(sign * (known - storey))) => {}
                Some(_) => {
                    let message =
                        format!("the heights of {} conflict", spec.room_list(cycle(&known, room, other)));
                    let help = "a round trip must rise as far as it falls: a wall is one storey, a drop two, and a \
                                ladder or a lift one or two";
                    return Err(InputError::at(passage.span.clone(), message, help));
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
