//! Anchors for the nodes of an imported graph on which the level is to be based.

use waysmith_level::{GraphNode, NodeFlag, Tag, WaypointGraph};
use waysmith_sim::{MapWorld, NodeFit, Tolerance};

use super::Anchors;
use super::anchor::AnchorKind;

impl Anchors {
    /// Anchors each node at which a player can stay, and records the edges between those.
    pub fn add_base_graph(&mut self, map_world: &MapWorld, base: &WaypointGraph) {
        let mut anchor_of = vec![None; base.nodes.len()];
        for (index, node) in base.nodes.iter().enumerate() {
            if let NodeFit::Supported(spot) = map_world.fit_node(node.feet, Tolerance::HAND_PLACED) {
                anchor_of[index] = Some(self.placed.len());
                self.add(
                    spot,
                    AnchorKind::Imported { node: index, tags: tags_of(node), successors: Vec::new() },
                );
            }
        }
        for edge in &base.edges {
            if let [Some(from), Some(to)] = edge.ends.map(|end| anchor_of[end])
                && let AnchorKind::Imported { successors, .. } = &mut self.placed[from].kind
            {
                successors.push(to);
            }
        }
    }
}

/// The ladder and crouch flags are left out, since the spot itself decides those.
fn tags_of(node: &GraphNode) -> Vec<Tag> {
    let flags = node.flags.iter().filter(|flag| !matches!(flag, NodeFlag::Ladder | NodeFlag::Crouch));
    flags.map(|flag| Tag::from_flag(*flag, node.aim)).collect()
}
