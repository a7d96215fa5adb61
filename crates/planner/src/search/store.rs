//! Packed states, each kept once, with the way that leads to it.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

/// A step in the graph of placements: through a gate to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hop {
    pub node: u32,
    pub gate: u32,
}

/// How a state was reached.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    pub parent: u32,
    pub gate: u32,
    pub depth: u32,
}

/// A state is a few words. The low half of the first is its node.
pub fn node_of(state: &[u64]) -> u32 {
    state[0] as u32
}

pub struct Store {
    width: usize,
    words: Vec<u64>,
    pub origins: Vec<Origin>,
    ids: HashTable<u32>,
}

fn hash(state: &[u64]) -> u64 {
    state.iter().fold(0, |hash, word| FxBuildHasher.hash_one(hash ^ word))
}

impl Store {
    /// With one state, whose id is 0.
    pub fn starting_at(state: &[u64]) -> Self {
        let mut store =
            Self { width: state.len(), words: Vec::new(), origins: Vec::new(), ids: HashTable::new() };
        store.insert(state, Origin::default());
        store
    }

    pub fn len(&self) -> usize {
        self.origins.len()
    }

    /// With what the table takes while it grows, and the state's entry in a queue.
    pub fn bytes(&self) -> usize {
        self.len() * (8 * self.width + size_of::<Origin>() + 12) + 12 * self.ids.capacity()
    }

    pub fn state(&self, id: u32) -> &[u64] {
        &self.words[id as usize * self.width..][..self.width]
    }

    pub fn contains(&self, state: &[u64]) -> bool {
        self.ids.find(hash(state), |id| self.state(*id).iter().eq(state)).is_some()
    }

    /// The state's id, and whether it is new. One that is not keeps its origin.
    pub fn insert(&mut self, state: &[u64], origin: Origin) -> (u32, bool) {
        let stored = |id: &u32| &self.words[*id as usize * self.width..][..self.width];
        match self.ids.entry(hash(state), |id| stored(id).iter().eq(state), |id| hash(stored(id))) {
            Entry::Occupied(entry) => (*entry.get(), false),
            Entry::Vacant(entry) => {
                let id = *entry.insert(self.origins.len() as u32).get();
                self.words.extend_from_slice(state);
                self.origins.push(origin);
                (id, true)
            }
        }
    }

    /// The origin of what lies one gate past a state.
    pub fn after(&self, parent: u32, gate: u32) -> Origin {
        Origin { parent, gate, depth: self.origins[parent as usize].depth + 1 }
    }

    pub fn way_to(&self, id: u32) -> Vec<Hop> {
        let ids = std::iter::successors(Some(id), |id| Some(self.origins[*id as usize].parent));
        let hop = |id: u32| Hop { node: node_of(self.state(id)), gate: self.origins[id as usize].gate };
        let mut hops: Vec<Hop> = ids.take_while(|id| *id != 0).map(hop).collect();
        hops.reverse();
        hops
    }
}
