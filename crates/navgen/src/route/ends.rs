//! The two ends of a route, from what the user has typed.

use glam::Vec3;
use waysmith_files::InputError;
use waysmith_level::Place;
use waysmith_map::Bounds;
use waysmith_sim::{MapWorld, NodeFit, Spot, Tolerance};

use crate::anchors::{entities_by_position, entity_named};
use crate::ends::feet_touching;

/// A player who is this near to a button or a door is at it.
const ARMS_REACH: f32 = 24.0;

pub struct RouteEnd {
    pub spot: Spot,
    /// For a brush entity, all the places from which a player touches it.
    pub zone: Option<Bounds>,
}

impl RouteEnd {
    /// A name is a `targetname` or else a class, since spawns and objectives often have none.
    pub fn at(map_world: &MapWorld, place: &Place) -> Result<Self, InputError> {
        let bounds = match place {
            Place::Position(position) => Bounds::around([*position]),
            Place::Name(name) => {
                let of_class =
                    entities_by_position(map_world, |class| class.eq_ignore_ascii_case(name.trim()));
                let index = match (entity_named(map_world, name, 0..0), of_class.first()) {
                    (Ok(label), _) => label.entity as usize,
                    (Err(_), Some((index, _))) => *index,
                    (Err(error), None) => return Err(error),
                };
                map_world.bounds(index)
            }
        };
        let body = &map_world.world().profile.body;
        let zone = feet_touching(bounds, body.hull(false)).grown(Vec3::new(ARMS_REACH, ARMS_REACH, 0.0));
        let fit = |(feet, horizontal): (Vec3, f32)| match map_world
            .fit_node(feet, Tolerance { horizontal, ..Tolerance::HAND_PLACED })
        {
            NodeFit::Supported(spot) | NodeFit::InAir(Some(spot)) => Some(spot),
            NodeFit::InAir(None) | NodeFit::InSolid => None,
        };
        let (middle, beside) =
            (bounds.centre(), bounds.size().truncate().min_element() / 2.0 + 2.0 * body.width);
        // A position from `getpos` is that of the eyes, and may be just below a ceiling.
        let lowered = middle - Vec3::Z * body.standing_height;
        let tries = [
            (middle, body.width / 2.0),
            (middle, beside),
            (lowered, beside),
            (middle.with_z(bounds.max.z), beside),
        ];
        let Some(spot) = tries.into_iter().find_map(fit) else {
            let message = format!("{place} is inside something solid, or has no floor below it");
            return Err(InputError::at(
                0..0,
                message,
                "give a place where a player can stand, as `getpos` prints it",
            ));
        };
        Ok(Self { spot, zone: (bounds.size() != Vec3::ZERO).then_some(zone) })
    }

    /// The point of it that is nearest to a position.
    pub fn nearest(&self, feet: Vec3) -> Vec3 {
        self.zone.map_or(self.spot.position, |zone| zone.nearest(feet))
    }
}
