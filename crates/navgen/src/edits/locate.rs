//! From an edit's names and positions to floor and waypoints.

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_level::{EditFailure, Place};
use waysmith_sim::{GroundProbe, MapWorld, Spot};

use super::Editor;
use crate::anchors;
use crate::sparsify::{Point, PointId, SHORTEST_LINK};
use crate::trials::{NodeFit, StandingSpot, Tolerance, seat};

/// A tag or a link takes a waypoint that is this near, instead of adding one.
pub const SAME_PLACE: f32 = 24.0;
/// An edit that needs a waypoint takes the nearest within this.
const NEAR: f32 = 48.0;
/// Someone who flies round the map means floor that is at most this far below.
const DEEPEST: f32 = 512.0;

pub fn point(field: &MapWorld, place: &Place) -> Result<Vec3, EditFailure> {
    match place {
        Place::Position(position) => Ok(*position),
        Place::Name(name) if field.names().all_typed(name).is_empty() => Err(EditFailure::NoEntity),
        Place::Name(name) => {
            anchors::named(field, name, 0..0).map(|it| it.position).map_err(|_| EditFailure::SharedName)
        }
    }
}

/// Where a player stands whose feet or eyes are at a point.
pub fn stand(field: &MapWorld, point: Vec3) -> Result<Spot, EditFailure> {
    let body = &field.world().profile.body;
    // Under a low ceiling there is no room for a player at the height of the eyes.
    let depths = [0.0, body.eye(true), body.eye(false)].into_iter().filter(|depth| {
        let down = field.world().sweep(Hull::POINT, point, Vec3::NEG_Z * (depth - 1.0).max(0.0));
        *depth == 0.0 || !(down.hit() || down.started_solid)
    });
    let mut stands =
        depths.filter_map(|depth| match seat(field, point - Vec3::Z * depth, Tolerance::OF_A_PERSON) {
            NodeFit::Held(stand) | NodeFit::InAir(Some(stand)) => Some(stand),
            _ => None,
        });
    let is_fit = |stand: &StandingSpot| {
        let ground_probe = GroundProbe::new(field.world());
        let effects = field.world().effects(ground_probe.hull(&stand.0), stand.feet(), Vec3::ZERO);
        point.z - stand.feet().z <= DEEPEST && !effects.is_lethal()
    };
    stands.find(is_fit).map(|stand| stand.0).ok_or(EditFailure::NoFloor)
}

/// A waypoint that is there, or one that is to be.
pub enum Site {
    Taken(PointId),
    Free(Point),
}

impl Editor<'_, '_> {
    /// The nearest on the same floor, and not behind a wall.
    fn nearest(&self, feet: Vec3, reach: f32) -> Option<PointId> {
        let chest = Vec3::Z * self.draft.ground_probe.crouched.height() / 2.0;
        self.draft.around(feet, reach).into_iter().find(|id| {
            let way = self.position(*id) - feet;
            way.xy().length() < SHORTEST_LINK
                || !self.field.world().sweep(Hull::POINT, feet + chest, way).hit()
        })
    }

    /// Every waypoint is found by its own position, whatever holds it up.
    fn exactly(&self, point: Vec3) -> Option<PointId> {
        self.draft.around(point, 1.0).first().copied()
    }

    pub(super) fn existing(&self, point: Vec3) -> Result<PointId, EditFailure> {
        self.exactly(point).map_or_else(
            || self.nearest(stand(self.field, point)?.position, NEAR).ok_or(EditFailure::NoWaypoint),
            Ok,
        )
    }

    /// On the floor below a point.
    pub(super) fn new_point(&self, point: Vec3) -> Result<Point, EditFailure> {
        let spot = stand(self.field, point)?;
        let node =
            self.draft.survey.node_under(&self.draft.ground_probe, &spot).ok_or(EditFailure::Unreached)?;
        Ok(Point { is_essential: true, ..self.draft.point_at(node, spot) })
    }

    pub(super) fn site(&self, point: Vec3, reach: f32) -> Result<Site, EditFailure> {
        if let Some(id) = self.exactly(point) {
            return Ok(Site::Taken(id));
        }
        let new = self.new_point(point)?;
        Ok(self.nearest(new.spot.position, reach.max(SHORTEST_LINK)).map_or(Site::Free(new), Site::Taken))
    }

    pub(super) fn spot_of(&self, site: &Site) -> Spot {
        match site {
            Site::Taken(id) => self.draft.graph[*id].spot,
            Site::Free(point) => point.spot,
        }
    }
}
