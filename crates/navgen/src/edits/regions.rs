//! The edits that change what is surveyed.

use glam::Vec3;
use waysmith_level::{Author, Edit, Leg, Level, LinkKind, Misfit, Motion, Place, Sketch, Station};
use waysmith_map::Bounds;
use waysmith_physics::World;

use super::{Edits, places, record};
use crate::anchors::{Anchors, Choices};
use crate::footing::Spot;
use crate::survey::{Lattice, SPACING};
use crate::{GenerateError, Playfield};

/// Of a region that is given by one position.
const USUAL_RADIUS: f32 = 64.0;

/// What a place covers: a position, or all entities of a name.
fn extent(field: &Playfield, place: &Place) -> Bounds {
    match place {
        Place::Position(position) => Bounds::around([*position]),
        Place::Name(name) => field
            .names
            .all(name.trim())
            .into_iter()
            .map(|it| field.bounds(it))
            .fold(Bounds::EMPTY, Bounds::union),
    }
}

/// Makes regions deadly. The generator then goes round them of itself.
pub fn forbid(field: &mut Playfield, regions: Vec<Bounds>) {
    field.arrangement.forbidden = regions;
    field.world = World::new(field.shapes, &field.arrangement);
}

pub fn is_near_floor(region: &Bounds, lattice: &Lattice) -> bool {
    let space = region.grown(Vec3::new(4.0, 4.0, 8.0) * SPACING);
    lattice.nodes.iter().any(|node| space.touches(&Bounds::around([node.spot.position])))
}

/// A level's waypoints and its plain walks, as a base for another.
pub fn walks_of(level: &Level) -> Sketch {
    let stations =
        level.waypoints.iter().map(|waypoint| Station { feet: waypoint.position, ..Station::default() });
    let walks = level.links.iter().filter(|link| link.kind == LinkKind::Walk && link.needs.is_empty());
    let legs =
        walks.map(|link| Leg { ends: [link.from.index(), link.to.index()], motion: Motion::default() });
    Sketch { stations: stations.collect(), legs: legs.collect() }
}

impl Edits<'_> {
    /// Those that fit.
    pub fn regions(&mut self, field: &Playfield, author: &Author) -> Result<Vec<Bounds>, GenerateError> {
        let mut regions = Vec::new();
        if !self.edits.iter().any(|edit| matches!(edit, Edit::KeepOut { .. })) {
            return Ok(regions);
        }
        let size = field.player();
        let spawns = Anchors::of_spawns(field, &Choices::resolve(field, author)?)?;
        let bodies = Vec::from_iter(spawns.spots().map(|spawn| {
            Bounds::around([spawn.position, spawn.position + Vec3::Z * size.standing_height])
                .grown(Vec3::new(size.width / 2.0 + 1.0, size.width / 2.0 + 1.0, 0.0))
        }));
        for (edit, outcome) in self.edits.iter().zip(&mut self.outcomes) {
            let Edit::KeepOut { radius, .. } = edit else { continue };
            let extents = Vec::from_iter(edit.places().into_iter().map(|it| extent(field, it)));
            if extents.contains(&Bounds::EMPTY) {
                outcome.misfit = Some(Misfit::NoEntity);
                continue;
            }
            let core = extents.into_iter().fold(Bounds::EMPTY, Bounds::union);
            let radius = radius.unwrap_or(if core.size() == Vec3::ZERO { USUAL_RADIUS } else { 0.0 });
            let mut region = core.grown(Vec3::splat(radius.max(1.0)));
            // Corners on the floor, or at the eyes, mean the space in which players walk.
            if region.size().z < size.standing_height {
                region.max.z = region.min.z + size.standing_height;
            }
            outcome.places = vec![region.min, region.max];
            outcome.misfit = bodies.iter().any(|body| body.touches(&region)).then_some(Misfit::Needed);
            regions.extend(outcome.misfit.is_none().then_some(region));
        }
        Ok(regions)
    }

    pub fn seeds(&mut self, field: &Playfield) -> Vec<Spot> {
        let mut seeds = Vec::new();
        for (edit, outcome) in self.edits.iter().zip(&mut self.outcomes) {
            if let (Edit::Seed { .. }, &[at]) = (edit, outcome.places.as_slice()) {
                let spot = places::stand(field, at);
                seeds.extend(spot);
                record(outcome, spot.map(|spot| vec![spot.position]));
            }
        }
        seeds
    }

    pub(super) fn find_remote_regions(&mut self, lattice: &Lattice) {
        for (edit, outcome) in self.edits.iter().zip(&mut self.outcomes) {
            if let (Edit::KeepOut { .. }, &[min, max], None) =
                (edit, outcome.places.as_slice(), outcome.misfit)
            {
                outcome.misfit = (!is_near_floor(&Bounds { min, max }, lattice)).then_some(Misfit::Remote);
            }
        }
    }
}
