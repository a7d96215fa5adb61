//! Colour refinement (1-dimensional Weisfeiler-Leman), which gives the nodes of isomorphic graphs the same colours.

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

/// One round of colour refinement: each node's colour is hashed together with the multiset of its
/// neighbours'.
pub fn refine<'a>(colours: &[u64], edges: impl Iterator<Item = &'a (usize, usize)>) -> Vec<u64> {
    let mut sums = vec![0u64; colours.len()];
    for &(from, to) in edges {
        sums[from] = sums[from].wrapping_add(colours[to]);
        sums[to] = sums[to].wrapping_add(colours[from].rotate_left(29));
    }
    colours
        .iter()
        .zip(sums)
        .map(|(colour, sum)| xxh3_64([*colour, sum].map(u64::to_le_bytes).as_flattened()))
        .collect()
}

fn count_distinct(colours: &[u64]) -> usize {
    FxHashSet::from_iter(colours).len()
}

/// Refines until a round tells no more nodes apart.
pub fn stable_colours(mut colours: Vec<u64>, edges: &[(usize, usize)]) -> Vec<u64> {
    loop {
        let before = count_distinct(&colours);
        colours = refine(&colours, edges.iter());
        if count_distinct(&colours) == before {
            return colours;
        }
    }
}
