//! Where the cards go: as their areas lie in the map, and moved apart until none overlap.

use glam::{Vec2, vec2};
use itertools::Itertools;

/// The least room between two cards, which their captions need.
const GAP: Vec2 = vec2(110.0, 64.0);
const MAX_ITERATIONS: usize = 400;

/// The middles of cards that have these sizes, for areas at these places. North is up.
pub fn arrange(places: &[Vec2], sizes: &[Vec2]) -> Vec<Vec2> {
    let nearest = |(index, place): (usize, &Vec2)| {
        let others = places.iter().enumerate().filter(|(other, _)| *other != index);
        others.map(|(_, other)| (*other - *place).abs().max_element()).reduce(f32::min)
    };
    let spacings = Vec::from_iter(places.iter().enumerate().filter_map(nearest).sorted_by(f32::total_cmp));
    let spacing = spacings.get(spacings.len() / 2).map_or(1.0, |usual| usual.max(128.0));
    let scale = (sizes.iter().sum::<Vec2>() / sizes.len().max(1) as f32 + GAP) / spacing;
    let mut middles = Vec::from_iter(places.iter().map(|place| *place * scale * vec2(1.0, -1.0)));
    for _ in 0..MAX_ITERATIONS {
        if !push_apart(&mut middles, sizes) {
            break;
        }
        // Spreading a little frees cards that are wedged between others.
        middles.iter_mut().for_each(|middle| *middle *= 1.004);
    }
    middles
}

/// Returns whether any were too near.
fn push_apart(middles: &mut [Vec2], sizes: &[Vec2]) -> bool {
    let mut has_moved = false;
    for (a, b) in (0..middles.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let (offset, needed) = (middles[b] - middles[a], sizes[a].midpoint(sizes[b]) + GAP);
        let overlap = needed - offset.abs();
        if overlap.min_element() > 1.0 {
            let axis = (overlap / needed).min_position();
            let push = Vec2::AXES[axis] * offset.signum() * overlap / 2.0;
            middles[a] -= push;
            middles[b] += push;
            has_moved = true;
        }
    }
    has_moved
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn storeys_that_lie_over_each_other_get_cards_of_their_own() {
        let places =
            Vec::from_iter((0..60u8).map(|index| vec2(f32::from(index % 3), f32::from(index % 2)) * 500.0));
        let size = vec2(160.0, 50.0);
        let middles = arrange(&places, &[size; 60]);
        for (index, middle) in middles.iter().enumerate() {
            assert!(middles[..index].iter().all(|other| (*other - *middle).abs().cmpgt(size).any()));
        }
    }
}
