//! Places where a player can stay.

use glam::{Vec3, Vec3Swizzles};
use waysmith_level::{Tag, Waypoint};
pub(crate) use waysmith_physics::GROUND_REACH;
use waysmith_physics::{TriggerEffects, World};

/// What holds the player up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Medium {
    Ground,
    /// The surface of deep water, which serves as a floor.
    Afloat,
    Submerged,
    Ladder,
}

impl Medium {
    pub fn is_water(self) -> bool {
        matches!(self, Self::Afloat | Self::Submerged)
    }
}

/// A place where a player can stay, in at least one state of the dynamic entities.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// The position of the feet.
    pub position: Vec3,
    /// There is room to crouch, but not to stand.
    pub is_low: bool,
    pub medium: Medium,
}

impl Spot {
    /// A level does not tell floating from diving, so every water waypoint is [`Medium::Submerged`].
    pub fn of_waypoint(waypoint: &Waypoint) -> Self {
        let medium = match (waypoint.has(&Tag::Ladder), waypoint.has(&Tag::Water)) {
            (true, _) => Medium::Ladder,
            (false, true) => Medium::Submerged,
            (false, false) => Medium::Ground,
        };
        Self { position: waypoint.position, is_low: waypoint.has(&Tag::Crouch), medium }
    }

    pub fn is_on_ladder(&self) -> bool {
        self.medium == Medium::Ladder
    }

    pub fn eye(&self, world: &World) -> Vec3 {
        let body = &world.profile.body;
        // In some games the eyes are above the top of the hull, and could be inside a ceiling.
        self.position + Vec3::Z * body.eye(self.is_low).min(body.hull(self.is_low).height() - 1.0)
    }

    /// The distance as seen from above.
    pub fn flat_distance(&self, other: &Self) -> f32 {
        self.position.xy().distance(other.position.xy())
    }

    pub fn distance(&self, other: &Self) -> f32 {
        self.position.distance(other.position)
    }

    /// Whether a player can stay here with the dynamic entities as `world` has them: the hull fits,
    /// something holds it up, and no trigger kills or displaces it.
    pub fn is_stable(&self, world: &World) -> bool {
        let (hull, feet) = (world.profile.body.hull(self.is_low), self.position);
        let effects = world.effects(hull, feet, Vec3::ZERO);
        let is_displaced = self.medium != Medium::Ladder && displaces(world, &effects, self.is_low);
        if effects.is_lethal() || is_displaced || !world.fits(hull, feet) {
            return false;
        }
        let is_on_floor = || world.sweep(hull, feet, Vec3::NEG_Z * GROUND_REACH).hit();
        match self.medium {
            Medium::Ground => is_on_floor(),
            Medium::Ladder => world.climber_at(feet).is_some(),
            // Water may move away.
            Medium::Afloat | Medium::Submerged => {
                world.is_in_liquid(feet + Vec3::Z * hull.half.z / 2.0) || is_on_floor()
            }
        }
    }
}

/// Whether triggers teleport a player, or sweep one away.
pub(crate) fn displaces(world: &World, effects: &TriggerEffects, crouched: bool) -> bool {
    effects.teleport.is_some() || effects.sweep_away(&world.profile.body, crouched)
}
