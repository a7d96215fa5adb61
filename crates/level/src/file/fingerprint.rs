//! A level's fingerprint: a hash of the generator's input, a `-`, and a checksum of the graph.
//!
//! The checksum shows whether the graph is still the one that was generated from that input.

use xxhash_rust::xxh3::xxh3_64;

use crate::model::Level;

impl Level {
    /// Sets the fingerprint from a hash of the generator's input, which must not contain a `-`.
    pub fn set_fingerprint(&mut self, input_hash: &str) {
        self.fingerprint = format!("{input_hash}-{}", self.checksum());
    }

    /// Removes the checksum, for a level that is known to have been edited in a part that the checksum does not cover.
    pub fn mark_edited(&mut self) {
        if let Some(dash) = self.fingerprint.find('-') {
            self.fingerprint.truncate(dash);
        }
    }

    /// The hash of the generator's input, unless the level has been edited since it was generated.
    pub fn input_hash(&self) -> Option<&str> {
        let (input_hash, checksum) = self.fingerprint.split_once('-')?;
        (checksum == self.checksum()).then_some(input_hash)
    }

    /// Whether the level keeps the waypoints of another program's graph. That graph's hash then follows a `+`.
    pub fn is_based_on_graph(&self) -> bool {
        self.fingerprint.contains('+')
    }

    fn checksum(&self) -> String {
        let entities = (&self.doors, &self.buttons, &self.triggers, &self.devices);
        let graph = serde_json::to_vec(&(&self.waypoints, &self.links, entities)).unwrap_or_default();
        format!("{:08x}", xxh3_64(&graph) as u32)
    }
}
