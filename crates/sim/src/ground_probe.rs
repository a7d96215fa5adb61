//! Cheap questions about where a player can be, answered with a few box sweeps. They find
//! candidates; only the movement tick proves a link.

use glam::{Vec2, Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_physics::{SURFACE_GAP, TriggerEffects, WALKABLE_NORMAL_Z, WaterLevel, World};

use crate::conditions;

/// How far below the surface the middle of a floating player is.
const FLOAT_DEPTH: f32 = 4.0;
/// The most that the floor may fall away in one stride, as on very steep stairs.
const DEEPEST_STRIDE: f32 = 40.0;
/// By how much a box may be narrower, or its path aside, and still get the same result.
const MARGIN: f32 = 1.5;
/// Enough for a fall from the top of the engine's grid to its bottom.
pub const DEEPEST_FALL: f32 = 32_768.0;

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

/// A place where the player can stay.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub position: Vec3,
    /// There is no room to stand.
    pub is_low: bool,
    pub medium: Medium,
}

impl Spot {
    pub fn eye(&self, world: &World) -> Vec3 {
        let body = &world.profile.body;
        // In some games the eyes are above the top of the box, and could be inside a ceiling.
        self.position + Vec3::Z * body.eye(self.is_low).min(body.hull(self.is_low).height() - 1.0)
    }

    pub fn flat_distance(&self, other: &Self) -> f32 {
        self.position.xy().distance(other.position.xy())
    }

    pub fn distance(&self, other: &Self) -> f32 {
        self.position.distance(other.position)
    }
}

/// What ends a stride.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Wall,
    /// No floor, a slope too steep to stand on, or a trigger that takes the place of floor.
    Edge,
}

/// Where a box that is let down comes to rest.
#[derive(Clone, Copy)]
pub struct Landing {
    pub position: Vec3,
    pub is_afloat: bool,
    /// False on a steep slope, or if nothing was met.
    pub holds: bool,
}

#[derive(Clone, Copy)]
pub struct GroundProbe<'a> {
    pub world: &'a World,
    pub standing: Hull,
    pub crouched: Hull,
    pub step: f32,
}

impl<'a> GroundProbe<'a> {
    pub fn new(world: &'a World) -> Self {
        let profile = &world.profile;
        let (standing, crouched) = (profile.body.hull(false), profile.body.hull(true));
        Self { world, standing, crouched, step: profile.server.step_height }
    }

    /// Asks something in a setting of the gates in which a player can stay at the spot.
    pub fn at_home<T>(&self, spot: &Spot, ask: impl FnOnce(&GroundProbe) -> T) -> T {
        match conditions::home(self.world, spot) {
            Some(world) => ask(&GroundProbe::new(&world)),
            None => ask(self),
        }
    }

    pub fn hull(&self, spot: &Spot) -> Hull {
        if spot.is_low { self.crouched } else { self.standing }
    }

    /// From a floating player's feet to the surface.
    pub fn draught(&self) -> f32 {
        self.standing.half.z + FLOAT_DEPTH
    }

    pub fn let_down(&self, hull: Hull, from: Vec3, depth: f32) -> Landing {
        let floor = self.world.sweep(hull, from, Vec3::NEG_Z * depth);
        match self.world.depth_to_liquid(from + Vec3::Z * self.draught(), floor.fraction * depth) {
            Some(depth) => Landing { position: from - Vec3::Z * depth, is_afloat: true, holds: true },
            None => {
                let holds = floor.normal.z >= WALKABLE_NORMAL_Z && !floor.started_solid;
                Landing { position: floor.end, is_afloat: false, holds }
            }
        }
    }

    /// Whether triggers take a player away from where they act.
    pub fn carries_off(&self, effects: &TriggerEffects) -> bool {
        let profile = &self.world.profile;
        effects.teleport.is_some()
            || effects.push.xy().length() > profile.body.run_speed / 2.0
            || effects.push.z > 0.0
    }

    /// Whether staying at the spot costs health.
    pub fn hurts(&self, spot: &Spot) -> bool {
        self.world.effects(self.hull(spot), spot.position, Vec3::ZERO).damage_rate > 0.0
    }

    /// The landing as a spot, unless the player cannot stay there.
    pub fn spot(&self, landing: Landing) -> Option<Spot> {
        let position = landing.position;
        let is_low = landing.holds && !self.world.fits(self.standing, position);
        self.spot_with_room(landing, is_low)
    }

    fn spot_with_room(&self, Landing { position, is_afloat, holds }: Landing, is_low: bool) -> Option<Spot> {
        let effects =
            self.world.effects(if is_low { self.crouched } else { self.standing }, position, Vec3::ZERO);
        if !holds || effects.is_lethal() || self.carries_off(&effects) {
            return None;
        }
        // A box stands on any overlap, but nobody can aim for a hairline.
        if !is_afloat && !self.has_margin(position, self.step + 1.0) {
            return None;
        }
        let medium = match is_afloat {
            true => Medium::Afloat,
            false if self.world.water_level(position, is_low) >= WaterLevel::Waist => Medium::Submerged,
            false => Medium::Ground,
        };
        Some(Spot { position, is_low, medium })
    }

    /// The spot below a point, for a player who may have to crouch there.
    pub fn spot_below(&self, from: Vec3, depth: f32) -> Option<Spot> {
        self.spot(self.let_down(self.crouched, from, depth))
    }

    /// The spot a short way off, if the player can walk there and back.
    pub fn stride(&self, from: &Spot, to: Vec2) -> Result<Spot, Obstacle> {
        if !from.is_low {
            match self.there_and_back(self.standing, from.position, to) {
                Ok(landing) => return self.spot_with_room(landing, false).ok_or(Obstacle::Edge),
                Err(Obstacle::Edge) => return Err(Obstacle::Edge),
                Err(Obstacle::Wall) => {}
            }
        }
        self.spot(self.there_and_back(self.crouched, from.position, to)?).ok_or(Obstacle::Edge)
    }

    /// Whether a stride from one spot ends on the other.
    pub fn joins(&self, from: &Spot, to: &Spot) -> bool {
        self.stride(from, to.position.xy()).is_ok_and(|end| (end.position.z - to.position.z).abs() < 1.0)
    }

    fn there_and_back(&self, hull: Hull, from: Vec3, to: Vec2) -> Result<Landing, Obstacle> {
        let there = self.walk(hull, from, to)?;
        let is_back = |back: Landing| (back.position.z - from.z).abs() < 1.0;
        let rise = there.position.z - from.z;
        if rise.abs() < 1.0 || self.walk(hull, there.position, from.xy()).is_ok_and(is_back) {
            Ok(there)
        } else {
            Err(if rise < 0.0 { Obstacle::Edge } else { Obstacle::Wall })
        }
    }

    fn walk(&self, hull: Hull, mut at: Vec3, to: Vec2) -> Result<Landing, Obstacle> {
        const MOST_STEPS: usize = 12;
        /// About what one tick covers: a step can cross no more of a steep slope than that.
        const ONTO_STEEP: f32 = 3.0;
        for _ in 0..MOST_STEPS {
            let level = self.world.sweep(hull, at, (to - at.xy()).extend(0.0));
            let mut over = level.end;
            if level.hit() {
                let is_steep_slope = (0.05..WALKABLE_NORMAL_Z).contains(&level.normal.z);
                let ahead =
                    (to - over.xy()).clamp_length_max(if is_steep_slope { ONTO_STEEP } else { f32::MAX });
                let raised = self.world.sweep(hull, over, Vec3::Z * (self.step + SURFACE_GAP));
                let onward = self.world.sweep(hull, raised.end, ahead.extend(0.0));
                if onward.hit() && onward.fraction * ahead.length() < 0.25 {
                    return Err(Obstacle::Wall);
                }
                over = onward.end;
            }
            let landing = self.let_down(hull, over, over.z - at.z + DEEPEST_STRIDE);
            if !landing.holds {
                return Err(if level.hit() { Obstacle::Wall } else { Obstacle::Edge });
            }
            at = landing.position;
            if at.xy().distance_squared(to) < 1e-4 {
                return Ok(Landing { position: to.extend(at.z), ..landing });
            }
        }
        Err(Obstacle::Wall)
    }

    /// Whether a straight walk works whatever the speed, and for a slightly narrower box. If not, it
    /// hangs on a tick that happens to skip a steep facet or to catch the very corner of a step.
    pub fn is_sure_footed(&self, from: Vec3, to: Vec3, crouched: bool) -> bool {
        const PACE: f32 = 2.0;
        let hull = narrower(if crouched { self.crouched } else { self.standing });
        let paces = (from.xy().distance(to.xy()) / PACE).ceil();
        // A fast player covers three paces in a tick, and can climb one step in it.
        let mut heights = [from.z; 3];
        let pace = |at: Vec3, number: u32| {
            let ahead = (from.xy().lerp(to.xy(), number as f32 / paces) - at.xy()).extend(0.0);
            let mut over = self.world.sweep(hull, at, ahead);
            if over.hit() {
                let raised = self.world.sweep(hull, at, Vec3::Z * (self.step + SURFACE_GAP));
                over = Some(self.world.sweep(hull, raised.end, ahead)).filter(|onward| !onward.hit())?;
            }
            let down =
                self.world.sweep(hull, over.end, Vec3::NEG_Z * (over.end.z - at.z + self.step + MARGIN));
            let tick_ago = std::mem::replace(&mut heights[number as usize % 3], down.end.z);
            (down.normal.z >= WALKABLE_NORMAL_Z && down.end.z - tick_ago <= self.step + 2.0 * PACE)
                .then_some(down.end)
        };
        (1..=paces as u32).try_fold(from, pace).is_some()
    }

    /// Whether there is floor under the middle of the player, and not only under a corner of the box.
    pub fn is_firm(&self, spot: &Spot) -> bool {
        const SOLE: Hull = Hull::new(4.0, 2.0);
        spot.medium != Medium::Ground
            || self.world.sweep(SOLE, spot.position, Vec3::NEG_Z * DEEPEST_STRIDE).hit()
    }

    /// The spot as a waypoint should have it: off the very edge of a step, and short to write.
    pub fn tidied(&self, spot: Spot) -> Spot {
        let is_on_hairline =
            |spot: &Spot| spot.medium == Medium::Ground && !self.has_margin(spot.position, 2.0 * MARGIN);
        let nudges = [
            Vec2::ONE,
            Vec2::NEG_ONE,
            Vec2::new(1.0, -1.0),
            Vec2::new(-1.0, 1.0),
            Vec2::X,
            Vec2::Y,
            -Vec2::X,
            -Vec2::Y,
        ];
        let mut nudged =
            nudges.into_iter().filter_map(|nudge| self.stride(&spot, spot.position.xy() + nudge).ok());
        let is_better = |moved: &Spot| {
            moved.is_low <= spot.is_low && moved.medium == spot.medium && !is_on_hairline(moved)
        };
        let spot = if is_on_hairline(&spot) { nudged.find(is_better).unwrap_or(spot) } else { spot };

        let hundredths = spot.position * 100.0;
        let position = hundredths.round().with_z(hundredths.z.ceil()) / 100.0;
        if self.world.fits(self.hull(&spot), position) { Spot { position, ..spot } } else { spot }
    }

    /// Whether a slightly narrower box would sink by no more than `depth`.
    fn has_margin(&self, position: Vec3, depth: f32) -> bool {
        self.world.sweep(narrower(self.crouched), position, Vec3::NEG_Z * depth).hit()
    }
}

fn narrower(hull: Hull) -> Hull {
    Hull::new(2.0 * hull.half.x - MARGIN, hull.height())
}
