//! The generator's tags during the edits. Each is an anchor of its waypoint, goes where that goes for as long
//! as it holds, and otherwise passes to a waypoint nearby.

use glam::Vec3;
use waysmith_level::{Tag, WaypointId, coordinates};
use waysmith_map::Bounds;
use waysmith_sim::{Medium, Spot, prover};

use super::Editor;
use crate::anchors::{Purpose, touches_item};
use crate::sparsify::{LONGEST_LINK, Point, PointId, SHORTEST_LINK};
use crate::survey::NodeId;
use crate::{LevelBuild, hints};

/// An anchor whose waypoint an edit took away.
#[derive(Clone, Copy)]
pub struct Lost {
    pub edit: usize,
    pub anchor: usize,
    /// Where it was, unless that floor is gone.
    pub node: Option<NodeId>,
}

/// Gives an anchor to each tag that a search or a ranking chose, and that has none yet.
pub fn hold_tags(LevelBuild { level, thinned, anchors, points, proved, homes, .. }: &mut LevelBuild) {
    let mut found = Vec::new();
    for tag in proved.iter() {
        found.push((tag.waypoint.index(), Purpose::Proved { target: tag.target, needs: tag.needs }));
    }
    for (index, waypoint) in level.waypoints.iter().enumerate() {
        let is_hint = |tag: &&Tag| {
            matches!(tag, Tag::Wait { .. } | Tag::Stop | Tag::Sniper { .. } | Tag::Camper { .. })
        };
        found.extend(waypoint.tags.iter().filter(is_hint).map(|tag| (index, Purpose::Hint(tag.clone()))));
    }
    for point in thinned.graph.node_weights_mut() {
        point.anchors.retain(|anchor| !matches!(anchors.placed[*anchor].purpose, Purpose::Errand(_)));
    }
    for (waypoint, purpose) in found {
        let point = &mut thinned.graph[points[waypoint]];
        if !point.anchors.iter().any(|own| is_same_tag(&anchors.placed[*own].purpose, &purpose)) {
            point.anchors.push(anchors.placed.len());
            anchors.add(point.spot, purpose);
            homes.push(Some(WaypointId(waypoint as u32)));
        }
    }
}

fn is_same_tag(own: &Purpose, other: &Purpose) -> bool {
    match (own, other) {
        (Purpose::Proved { target: a, .. }, Purpose::Proved { target: b, .. }) => a == b,
        (Purpose::Hint(a), Purpose::Hint(b)) => a == b,
        (Purpose::Kept { tags, .. }, Purpose::Hint(tag)) => tags.contains(tag),
        _ => false,
    }
}

impl Editor<'_, '_> {
    /// The level cannot do without its spawns and its goal.
    pub(super) fn is_vital(&self, anchor: usize) -> bool {
        matches!(
            self.anchors.placed[anchor].purpose,
            Purpose::Tagged { tag: Tag::Spawn { .. } | Tag::Goal, .. }
        )
    }

    /// Whether the tag of an anchor holds at a waypoint.
    pub(super) fn serves(&self, anchor: usize, point: &Point) -> bool {
        let (own, world, spot) = (&self.anchors.placed[anchor], self.field.world(), &point.spot);
        let is_free_walk =
            |from, to| prover::find_walk(world, from, to).is_some_and(|walk| walk.needs.is_empty());
        match &own.purpose {
            _ if self.is_vital(anchor) => is_free_walk(&own.spot, spot) && is_free_walk(spot, &own.spot),
            // The generator too lets a waypoint that near stand in.
            Purpose::Tagged { entity, .. } => {
                own.spot.distance(spot) <= SHORTEST_LINK + 1.0 || touches_item(world, spot, entity.position)
            }
            Purpose::Proved { target, needs } => {
                let target = &self.anchors.targets[*target];
                let given = needs.and(self.draft.zones.needs(point.node)).and(&target.when);
                target.surroundings(world).touches(&Bounds::around([spot.position]))
                    && target.prove(world, spot).is_some_and(|(_, now)| given.implies(&now))
            }
            Purpose::Hint(tag) => hints::holds(self.field, tag, &own.spot, spot),
            _ => true,
        }
    }

    /// Whether another waypoint can take a lost anchor. One behind a door is no use to those before it.
    fn can_take(&self, lost: &Lost, point: &Point) -> bool {
        let (purpose, zones) = (&self.anchors.placed[lost.anchor].purpose, self.draft.zones);
        let is_in_its_zone = lost.node.is_some_and(|node| zones.zone(node) == zones.zone(point.node));
        let may_pass = match purpose {
            Purpose::Tagged { .. } => true,
            Purpose::Proved { .. } | Purpose::Hint(Tag::Wait { .. }) => is_in_its_zone,
            _ => false,
        };
        may_pass
            && !point.anchors.iter().any(|own| is_same_tag(&self.anchors.placed[*own].purpose, purpose))
            && self.serves(lost.anchor, point)
    }

    /// A waypoint has a tag only once, so the level has one fewer if the heir has the same.
    pub(super) fn give(&mut self, edit: usize, anchor: usize, heir: PointId) {
        let placed = &self.anchors.placed;
        if let Purpose::Tagged { tag, entity } = &placed[anchor].purpose {
            let has_it =
                |own: &usize| matches!(&placed[*own].purpose, Purpose::Tagged { tag: it, .. } if it == tag);
            if self.draft.graph[heir].anchors.iter().any(has_it) {
                let at = coordinates(self.position(heir));
                self.merged
                    .push((edit, format!("a separate tag for {entity}, which now shares the one at {at}")));
            }
        }
        self.draft.graph[heir].anchors.push(anchor);
    }

    /// Hands an anchor that was at a node to the nearest waypoint that can take it. With none, it is lost.
    pub(super) fn pass_on(&mut self, edit: usize, anchor: usize, node: NodeId) {
        let lost = Lost { edit, anchor, node: Some(node) };
        let near = self.draft.around(self.draft.lattice[node].spot.position, LONGEST_LINK);
        match near.into_iter().find(|id| self.can_take(&lost, &self.draft.graph[*id])) {
            Some(heir) => self.give(edit, anchor, heir),
            None => self.lost.push(lost),
        }
    }

    /// A waypoint in a new place takes what was lost nearby.
    pub(super) fn adopt_lost(&mut self, id: PointId) {
        for lost in std::mem::take(self.lost) {
            let point = &self.draft.graph[id];
            let is_near = lost
                .node
                .is_some_and(|node| self.draft.lattice[node].spot.distance(&point.spot) <= LONGEST_LINK);
            if is_near && self.can_take(&lost, point) {
                self.give(lost.edit, lost.anchor, id);
            } else {
                self.lost.push(lost);
            }
        }
    }

    /// Adds a waypoint, with no links yet, for each lost anchor that has floor nearby where it holds.
    pub(super) fn add_waypoints_for_lost(&mut self) {
        for lost in self.lost.clone() {
            if self.lost.iter().any(|still| still.anchor == lost.anchor)
                && let Some(point) = self.waypoint_for(&lost)
            {
                let id = self.draft.add(point);
                self.adopt_lost(id);
            }
        }
    }

    fn waypoint_for(&self, lost: &Lost) -> Option<Point> {
        let (draft, old) = (&*self.draft, self.draft.lattice[lost.node?].spot);
        let is_free = |spot: &Spot| {
            spot.medium != Medium::Ladder
                && spot.distance(&old) < LONGEST_LINK - SHORTEST_LINK
                && draft.around(spot.position, 2.0 * SHORTEST_LINK).is_empty()
        };
        let space = Bounds::around([old.position]).grown(Vec3::splat(LONGEST_LINK));
        let mut nodes = Vec::from_iter(draft.lattice.within(space));
        nodes.retain(|node| draft.clearance.is_firm(*node) && is_free(&draft.lattice[*node].spot));
        nodes.sort_by_key(|node| draft.lattice[*node].spot.distance(&old).to_bits());
        let mut points = nodes.into_iter().map(|node| Point { is_essential: true, ..draft.point_on(node) });
        points.find(|point| self.can_take(lost, point))
    }
}
