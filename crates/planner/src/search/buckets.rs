//! Items grouped by a small integer key in one array (compressed sparse rows), built by counting sort.

#[derive(Default)]
pub struct Buckets<T> {
    /// Where the items of each key begin, and one more entry for the end.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Buckets<T> {
    /// Each bucket has its items in the reverse of the order given.
    pub fn new(key_count: usize, entries: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0; key_count + 1];
        for (key, _) in entries.clone() {
            starts[key] += 1;
        }
        for key in 1..starts.len() {
            starts[key] += starts[key - 1];
        }
        let mut items = vec![T::default(); starts[key_count] as usize];
        for (key, item) in entries {
            starts[key] -= 1;
            items[starts[key] as usize] = item;
        }
        Self { starts, items }
    }

    pub fn key_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn get(&self, key: usize) -> &[T] {
        &self.items[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}
