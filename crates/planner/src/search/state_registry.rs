//! Interns packed states, and remembers how each was reached.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use super::graph::PlacementTransition;
use super::state_packer::node_of;
use crate::successors::OperatorId;

/// States are numbered in the order in which they are registered.
pub type StateId = u32;

/// The id of the state that a registry starts with.
pub const ROOT: StateId = 0;

/// How a state was reached.
#[derive(Clone, Copy, Default)]
pub struct SearchNodeInfo {
    parent: StateId,
    operator: OperatorId,
    /// The number of steps from the root.
    pub g: u32,
}

pub struct StateRegistry {
    words_per_state: usize,
    words: Vec<u64>,
    pub infos: Vec<SearchNodeInfo>,
    ids: HashTable<StateId>,
}

fn hash(state: &[u64]) -> u64 {
    state.iter().fold(0, |hash, word| FxBuildHasher.hash_one(hash ^ word))
}

impl StateRegistry {
    pub fn new(root: &[u64]) -> Self {
        let mut registry =
            Self { words_per_state: root.len(), words: Vec::new(), infos: Vec::new(), ids: HashTable::new() };
        registry.insert(root, SearchNodeInfo::default());
        registry
    }

    pub fn len(&self) -> usize {
        self.infos.len()
    }

    /// An estimate of the memory in use. It includes the open list, and what the hash table needs while it
    /// grows.
    pub fn bytes(&self) -> usize {
        self.len() * (8 * self.words_per_state + size_of::<SearchNodeInfo>() + 12) + 12 * self.ids.capacity()
    }

    pub fn state(&self, id: StateId) -> &[u64] {
        &self.words[id as usize * self.words_per_state..][..self.words_per_state]
    }

    pub fn contains(&self, state: &[u64]) -> bool {
        self.ids.find(hash(state), |id| self.state(*id).iter().eq(state)).is_some()
    }

    /// Returns the state's id, and whether it is new. A known state keeps its old `info`.
    pub fn insert(&mut self, state: &[u64], info: SearchNodeInfo) -> (StateId, bool) {
        let stored =
            |id: &StateId| &self.words[*id as usize * self.words_per_state..][..self.words_per_state];
        match self.ids.entry(hash(state), |id| stored(id).iter().eq(state), |id| hash(stored(id))) {
            Entry::Occupied(entry) => (*entry.get(), false),
            Entry::Vacant(entry) => {
                let id = *entry.insert(self.infos.len() as StateId).get();
                self.words.extend_from_slice(state);
                self.infos.push(info);
                (id, true)
            }
        }
    }

    pub fn child_info(&self, parent: StateId, operator: OperatorId) -> SearchNodeInfo {
        SearchNodeInfo { parent, operator, g: self.infos[parent as usize].g + 1 }
    }

    /// The transitions from the root to a state.
    pub fn path_to(&self, mut id: StateId) -> Vec<PlacementTransition> {
        let mut path = Vec::new();
        while id != ROOT {
            let SearchNodeInfo { parent, operator, .. } = self.infos[id as usize];
            path.push(PlacementTransition { node: node_of(self.state(id)), operator });
            id = parent;
        }
        path.reverse();
        path
    }
}
