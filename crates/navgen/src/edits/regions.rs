//! The edits that change what is surveyed.

use glam::Vec3;
use waysmith_level::{Author, Edit, Misfit, Place};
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

impl Edits<'_> {
    /// Makes the regions deadly in the field's world. The generator then goes round them of itself.
    pub fn keep_out(&mut self, field: &mut Playfield, author: &Author) -> Result<(), GenerateError> {
        if !self.edits.iter().any(|edit| matches!(edit, Edit::KeepOut { .. })) {
            return Ok(());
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
            field.arrangement.forbidden.extend(outcome.misfit.is_none().then_some(region));
        }
        field.world = World::new(field.shapes, &field.arrangement);
        Ok(())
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
        let margin = Vec3::new(4.0, 4.0, 8.0) * SPACING;
        for (edit, outcome) in self.edits.iter().zip(&mut self.outcomes) {
            if let (Edit::KeepOut { .. }, &[min, max], None) =
                (edit, outcome.places.as_slice(), outcome.misfit)
            {
                let space = Bounds { min, max }.grown(margin);
                let is_near =
                    lattice.nodes.iter().any(|node| space.touches(&Bounds::around([node.spot.position])));
                outcome.misfit = (!is_near).then_some(Misfit::Remote);
            }
        }
    }
}
