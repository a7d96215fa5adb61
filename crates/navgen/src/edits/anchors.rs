//! The generator's tags during the edits. Each is an anchor of its vertex. It moves with that vertex for as long as
//! it still holds there, and otherwise passes to a vertex nearby or is lost.

use glam::Vec3;
use waysmith_level::{Tag, WaypointId, coordinates};
use waysmith_map::Bounds;
use waysmith_sim::{Medium, Spot, prover};

use super::editor::GraphEditor;
use super::log::LostAnchor;
use crate::anchors::{AnchorKind, touches_item};
use crate::hints;
use crate::level_build::LevelBuild;
use crate::sparsify::{LONGEST_LINK, SHORTEST_LINK, Vertex, VertexId};
use crate::survey::NodeId;

/// Gives an anchor to each proved tag and each hint that has none yet, so that assembling the level again keeps
/// them where they are. These replace the interaction spots.
pub fn anchor_generated_tags(LevelBuild { level, sparse, anchors, index, .. }: &mut LevelBuild) {
    let mut tags = Vec::new();
    for tag in &index.proved_tags {
        tags.push((tag.waypoint, AnchorKind::Proved { target: tag.target, needs: tag.needs }));
    }
    let is_hint =
        |tag: &&Tag| matches!(tag, Tag::Wait { .. } | Tag::Stop | Tag::Sniper { .. } | Tag::Camper { .. });
    for (waypoint, id) in level.waypoints.iter().zip((0..).map(WaypointId)) {
        tags.extend(waypoint.tags.iter().filter(is_hint).map(|tag| (id, AnchorKind::Hint(tag.clone()))));
    }
    for vertex in sparse.graph.node_weights_mut() {
        vertex.anchors.retain(|anchor| !matches!(anchors.placed[*anchor].kind, AnchorKind::Interaction(_)));
    }
    for (id, kind) in tags {
        let vertex = &mut sparse.graph[index.waypoint_vertices[id.index()]];
        if !vertex.anchors.iter().any(|own| gives_tag(&anchors.placed[*own].kind, &kind)) {
            vertex.anchors.push(anchors.placed.len());
            anchors.add(vertex.spot, kind);
            index.anchor_waypoints.push(Some(id));
        }
    }
}

/// Whether one anchor already gives its waypoint the proved tag or hint that another would.
fn gives_tag(own: &AnchorKind, other: &AnchorKind) -> bool {
    match (own, other) {
        (AnchorKind::Proved { target: a, .. }, AnchorKind::Proved { target: b, .. }) => a == b,
        (AnchorKind::Hint(a), AnchorKind::Hint(b)) => a == b,
        (AnchorKind::Imported { tags, .. }, AnchorKind::Hint(tag)) => tags.contains(tag),
        _ => false,
    }
}

impl GraphEditor<'_, '_> {
    /// Whether an anchor is a spawn or the goal, which no edit may take away.
    pub(super) fn is_required(&self, anchor: usize) -> bool {
        matches!(
            self.anchors.placed[anchor].kind,
            AnchorKind::Entity { tag: Tag::Spawn { .. } | Tag::Goal, .. }
        )
    }

    /// Whether an anchor's tag would be true of a vertex.
    pub(super) fn anchor_holds_at(&self, index: usize, vertex: &Vertex) -> bool {
        let (world, anchor, spot) = (self.map_world.world(), &self.anchors.placed[index], &vertex.spot);
        if self.is_required(index) {
            let always_walks =
                |from, to| prover::find_walk(world, from, to).is_some_and(|walk| walk.needs.is_empty());
            return always_walks(&anchor.spot, spot) && always_walks(spot, &anchor.spot);
        }
        match &anchor.kind {
            // Placement too lets a vertex that is this near serve an anchor.
            AnchorKind::Entity { entity, .. } => {
                anchor.spot.distance(spot) <= SHORTEST_LINK + 1.0
                    || touches_item(world, spot, entity.position)
            }
            AnchorKind::Proved { target, needs } => {
                let target = &self.anchors.targets[*target];
                let given = needs.and(self.builder.zones.needs(vertex.node)).and(&target.when);
                target.surroundings(world).touches(&Bounds::around([spot.position]))
                    && target.prove(world, spot).is_some_and(|(_, needs)| given.implies(&needs))
            }
            AnchorKind::Hint(tag) => hints::holds(self.map_world, tag, &anchor.spot, spot),
            AnchorKind::PairStart { .. }
            | AnchorKind::PairEnd
            | AnchorKind::LiftLanding
            | AnchorKind::Seed
            | AnchorKind::Interaction(_)
            | AnchorKind::Imported { .. } => true,
        }
    }

    /// Whether another vertex can take a lost anchor. One behind a door is no use to the players in front of it.
    fn can_take(&self, lost: &LostAnchor, vertex: &Vertex) -> bool {
        let (kind, zones) = (&self.anchors.placed[lost.anchor].kind, self.builder.zones);
        let is_in_its_zone = lost.node.is_some_and(|node| zones.zone(node) == zones.zone(vertex.node));
        let is_transferable = matches!(kind, AnchorKind::Entity { .. })
            || (is_in_its_zone
                && matches!(kind, AnchorKind::Proved { .. } | AnchorKind::Hint(Tag::Wait { .. })));
        is_transferable
            && !vertex.anchors.iter().any(|own| gives_tag(&self.anchors.placed[*own].kind, kind))
            && self.anchor_holds_at(lost.anchor, vertex)
    }

    /// Attaches an anchor to a vertex. A waypoint has each tag only once, so a duplicate is logged as a loss.
    pub(super) fn give_anchor(&mut self, edit: usize, anchor: usize, taker: VertexId) {
        let placed = &self.anchors.placed;
        if let AnchorKind::Entity { tag, entity } = &placed[anchor].kind {
            let has_same_tag =
                |own: &usize| matches!(&placed[*own].kind, AnchorKind::Entity { tag: own, .. } if own == tag);
            if self.builder.graph[taker].anchors.iter().any(has_same_tag) {
                let at = coordinates(self.position(taker));
                let loss = format!("a separate tag for {entity}, which now shares the one at {at}");
                self.log.outcomes[edit].lost.push(loss);
            }
        }
        self.builder.graph[taker].anchors.push(anchor);
    }

    /// Gives an anchor that was at a node to the nearest vertex that can take it. If there is none, it is lost.
    pub(super) fn reassign_anchor(&mut self, edit: usize, anchor: usize, node: NodeId) {
        let lost = LostAnchor { edit, anchor, node: Some(node) };
        let near = self.builder.around(self.builder.lattice[node].spot.position, LONGEST_LINK);
        match near.into_iter().find(|id| self.can_take(&lost, &self.builder.graph[*id])) {
            Some(taker) => self.give_anchor(edit, anchor, taker),
            None => self.log.lost.push(lost),
        }
    }

    /// Lets a vertex that is in a new position take the anchors that were lost nearby.
    pub(super) fn adopt_lost_anchors(&mut self, id: VertexId) {
        for lost in std::mem::take(&mut self.log.lost) {
            let (lattice, vertex) = (self.builder.lattice, &self.builder.graph[id]);
            let is_near =
                lost.node.is_some_and(|node| lattice[node].spot.distance(&vertex.spot) <= LONGEST_LINK);
            if is_near && self.can_take(&lost, vertex) {
                self.give_anchor(lost.edit, lost.anchor, id);
            } else {
                self.log.lost.push(lost);
            }
        }
    }

    /// Adds a vertex, with no links yet, for each lost anchor that holds on some floor nearby.
    pub(super) fn add_vertices_for_lost_anchors(&mut self) {
        for lost in self.log.lost.clone() {
            if self.log.lost.iter().any(|still_lost| still_lost.anchor == lost.anchor)
                && let Some(vertex) = self.vertex_for(&lost)
            {
                let id = self.builder.add(vertex);
                self.adopt_lost_anchors(id);
            }
        }
    }

    fn vertex_for(&self, lost: &LostAnchor) -> Option<Vertex> {
        let (builder, lattice) = (&self.builder, self.builder.lattice);
        let old = lattice[lost.node?].spot;
        let is_vacant = |spot: &Spot| {
            spot.medium != Medium::Ladder
                && spot.distance(&old) < LONGEST_LINK - SHORTEST_LINK
                && builder.around(spot.position, 2.0 * SHORTEST_LINK).is_empty()
        };
        let mut nodes: Vec<NodeId> = lattice
            .within(Bounds::around([old.position]).grown(Vec3::splat(LONGEST_LINK)))
            .filter(|node| builder.clearance.is_firm(*node) && is_vacant(&lattice[*node].spot))
            .collect();
        nodes.sort_by_key(|node| lattice[*node].spot.distance(&old).to_bits());
        nodes
            .into_iter()
            .map(|node| Vertex { is_essential: true, ..builder.vertex_on(node) })
            .find(|vertex| self.can_take(lost, vertex))
    }
}
