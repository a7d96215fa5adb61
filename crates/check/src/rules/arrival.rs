//! Where the map before puts players.

use glam::Vec3;
use waysmith_game::EntityRole;
use waysmith_level::{Arrival, coordinates};
use waysmith_map::Entity;
use waysmith_navgen::inspect::{Inspector, PlayerFit, SpawnFault, landmark_of};
use waysmith_sim::MapWorld;

use crate::finding::Finding;
use crate::rule::Rule;
use crate::wording::{entity, quoted};

/// `missing_floor` names a prop of unknown shape that players may stand on at a position.
pub fn fault(
    map_world: &MapWorld,
    arrival: &Arrival,
    missing_floor: impl Fn(Vec3) -> Option<String>,
) -> Option<Finding> {
    let landmark = landmark_of(map_world, &Entity::default().with("landmark", &arrival.landmark))?;
    let landmark = map_world.label(landmark);
    let feet = landmark.position + arrival.offset?;
    let (fate, doubt) = match Inspector::new(map_world).arrival_fault(feet)? {
        SpawnFault::InSolid(PlayerFit::Buried) => ("inside something solid".into(), None),
        SpawnFault::InSolid(_) => {
            ("partly inside something solid".into(), Some("the game may work the player free".into()))
        }
        SpawnFault::Hazard => ("in or above something that kills".into(), missing_floor(feet)),
        SpawnFault::Fall(depth) => {
            (format!("{depth:.0} above the floor, and the fall kills"), missing_floor(feet))
        }
        SpawnFault::Void => ("with nothing below them".into(), missing_floor(feet)),
        SpawnFault::Slope => {
            ("with no floor to come to rest on".into(), Some("they may steer to one".into()))
        }
    };
    let is_carried_over =
        |it: &&Entity| !it.text("globalname").is_empty() && EntityRole::of(it) == EntityRole::Train;
    let train = map_world.shapes().map.entities.iter().find(is_carried_over);
    let doubt = doubt.or(train.map(|it| format!("they may arrive on {}", quoted(it.text("globalname")))));
    let message = format!("players arrive from {} at {}, {fate}", quoted(&arrival.from), coordinates(feet));
    let remedy = format!("put {} at the same spot of the same room in both maps", entity(&landmark));
    Some(Finding::new(Rule::BadArrival, feet, message, remedy).with_entities([landmark]).with_doubt(doubt))
}
