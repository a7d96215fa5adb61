//! Cheap questions about where a player can be, answered with a few hull sweeps. They find
//! candidates; only the [`prover`](crate::prover) establishes a link.

use glam::{Vec2, Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_physics::{SURFACE_GAP, TriggerEffects, WALKABLE_NORMAL_Z, WaterLevel, World};

use crate::dynamic_states::{self, Support};
use crate::spot::{self, Medium, Spot};

/// How far below the surface the middle of a floating player is.
const FLOAT_DEPTH: f32 = 4.0;
/// The most that the floor may fall away in one stride, as on very steep stairs.
const DEEPEST_STRIDE: f32 = 40.0;
/// A result must also hold for a hull that is this much narrower.
const MARGIN: f32 = 1.5;
/// Enough for a fall from the top of the engine's grid to its bottom.
pub const DEEPEST_FALL: f32 = 32_768.0;

/// Why a stride fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StrideFailure {
    Wall,
    /// No floor, a slope too steep to stand on, or a trigger that takes the place of floor.
    Edge,
}

/// Where a hull that is swept downwards comes to rest.
#[derive(Clone, Copy)]
pub struct Landing {
    pub position: Vec3,
    pub is_afloat: bool,
    /// False on a steep slope, or if nothing was hit.
    pub is_supported: bool,
}

/// A world, with the player's measures at hand.
#[derive(Clone, Copy)]
pub struct GroundProbe<'a> {
    pub world: &'a World,
    pub standing: Hull,
    pub crouched: Hull,
    /// The height of the highest step.
    pub step: f32,
}

impl<'a> GroundProbe<'a> {
    pub fn new(world: &'a World) -> Self {
        let profile = &world.profile;
        let (standing, crouched) = (profile.body.hull(false), profile.body.hull(true));
        Self { world, standing, crouched, step: profile.server.step_height }
    }

    /// Runs a query with the dynamic entities in states that support the spot, if there are any.
    pub fn with_support<T>(&self, spot: &Spot, query: impl FnOnce(&GroundProbe) -> T) -> T {
        match dynamic_states::support(self.world, spot) {
            Support::Changed(world) => query(&GroundProbe::new(&world)),
            Support::Unchanged | Support::NotFound => query(self),
        }
    }

    pub fn hull(&self, spot: &Spot) -> Hull {
        if spot.is_low { self.crouched } else { self.standing }
    }

    /// How far below the surface a floating player's feet are.
    pub fn floating_depth(&self) -> f32 {
        self.standing.half.z + FLOAT_DEPTH
    }

    /// Lowers a hull by at most `depth`, until it hits something or floats.
    pub fn sweep_down(&self, hull: Hull, from: Vec3, depth: f32) -> Landing {
        let floor = self.world.sweep(hull, from, Vec3::NEG_Z * depth);
        match self.world.depth_to_liquid(from + Vec3::Z * self.floating_depth(), floor.fraction * depth) {
            Some(depth) => Landing { position: from - Vec3::Z * depth, is_afloat: true, is_supported: true },
            None => {
                let is_supported = floor.normal.z >= WALKABLE_NORMAL_Z && !floor.started_solid;
                Landing { position: floor.end, is_afloat: false, is_supported }
            }
        }
    }

    /// The probe for a prone player, if the game has those. Its low spots may be too low to crouch in.
    pub fn prone(&self) -> Option<Self> {
        Some(Self { crouched: self.world.profile.body.prone_hull()?, ..*self })
    }

    /// Whether triggers teleport a standing player, or sweep one away.
    pub fn is_displaced_by(&self, effects: &TriggerEffects) -> bool {
        spot::displaces(self.world, effects, false)
    }

    /// The same for a player who lands at `feet`, and is slower if there is no room to stand.
    pub fn is_displaced_at(&self, feet: Vec3, effects: &TriggerEffects) -> bool {
        self.is_displaced_by(effects)
            || (spot::displaces(self.world, effects, true) && !self.world.fits(self.standing, feet))
    }

    /// Whether staying at the spot costs health.
    pub fn hurts(&self, spot: &Spot) -> bool {
        self.world.effects(self.hull(spot), spot.position, Vec3::ZERO).damage_rate > 0.0
    }

    /// The landing as a spot, unless the player cannot stay there.
    pub fn spot(&self, landing: Landing) -> Option<Spot> {
        let is_low = landing.is_supported && !self.world.fits(self.standing, landing.position);
        self.spot_with_headroom(landing, is_low).or_else(|| {
            (!is_low && self.is_ducked_under(landing)).then(|| self.spot_with_headroom(landing, true))?
        })
    }

    /// Whether a trigger would kill a player who stood upright at a landing.
    fn is_ducked_under(&self, landing: Landing) -> bool {
        landing.is_supported
            && !landing.is_afloat
            && self.world.effects(self.standing, landing.position, Vec3::ZERO).is_lethal()
    }

    fn spot_with_headroom(&self, landing: Landing, is_low: bool) -> Option<Spot> {
        let Landing { position, is_afloat, is_supported } = landing;
        let hull = if is_low { self.crouched } else { self.standing };
        let effects = self.world.effects(hull, position, Vec3::ZERO);
        if !is_supported || effects.is_lethal() || spot::displaces(self.world, &effects, is_low) {
            return None;
        }
        // A hull stands on any overlap, however thin, but nobody can aim for that.
        if !is_afloat && !self.has_margin(position, self.step + 1.0) {
            return None;
        }
        let medium = if is_afloat {
            Medium::Afloat
        } else if self.world.water_level(position, is_low) >= WaterLevel::Waist {
            Medium::Submerged
        } else {
            Medium::Ground
        };
        Some(Spot { position, is_low, medium })
    }

    /// The spot with the medium that it has here, since water may have risen over it.
    pub fn flooded(&self, spot: Spot) -> Spot {
        let is_flooded = spot.medium != Medium::Ladder
            && self.world.has_dynamics()
            && self.world.is_in_liquid(spot.position + Vec3::Z * self.standing.height());
        if is_flooded { Spot { medium: Medium::Submerged, ..spot } } else { spot }
    }

    /// The spot below a point, for a player who may have to crouch there.
    pub fn spot_below(&self, from: Vec3, depth: f32) -> Option<Spot> {
        self.spot(self.sweep_down(self.crouched, from, depth))
    }

    /// The spot at a nearby position, if the player can walk there and back.
    pub fn stride(&self, from: &Spot, to: Vec2) -> Result<Spot, StrideFailure> {
        if !from.is_low {
            match self.there_and_back(self.standing, from.position, to) {
                Ok(landing) => {
                    let ducked =
                        || self.is_ducked_under(landing).then(|| self.spot_with_headroom(landing, true))?;
                    return self
                        .spot_with_headroom(landing, false)
                        .or_else(ducked)
                        .ok_or(StrideFailure::Edge);
                }
                Err(StrideFailure::Edge) => return Err(StrideFailure::Edge),
                Err(StrideFailure::Wall) => {}
            }
        }
        self.spot(self.there_and_back(self.crouched, from.position, to)?).ok_or(StrideFailure::Edge)
    }

    /// The spots along a straight walk of any length, as far as it gets. They are a hull's width apart at most, so no
    /// hole that a player falls into lies between two.
    pub fn strides(&self, from: Spot, to: Vec2) -> impl Iterator<Item = Spot> {
        let (start, probe) = (from.position.xy(), *self);
        let count = (start.distance(to) / self.world.profile.body.width).ceil() as u32;
        (1..=count).scan(from, move |spot, stride| {
            let ahead = if stride == count { to } else { start.lerp(to, stride as f32 / count as f32) };
            *spot = probe.stride(spot, ahead).ok()?;
            Some(*spot)
        })
    }

    /// The spot at the end of such a walk, if it gets there.
    pub fn straight_walk(&self, from: Spot, to: Vec2) -> Option<Spot> {
        Some(self.strides(from, to).last().unwrap_or(from)).filter(|end| end.position.xy() == to)
    }

    /// Whether a stride from one spot ends on the other.
    pub fn joins(&self, from: &Spot, to: &Spot) -> bool {
        self.stride(from, to.position.xy()).is_ok_and(|end| (end.position.z - to.position.z).abs() < 1.0)
    }

    fn there_and_back(&self, hull: Hull, from: Vec3, to: Vec2) -> Result<Landing, StrideFailure> {
        let there = self.walk(hull, from, to)?;
        let is_back = |back: Landing| (back.position.z - from.z).abs() < 1.0;
        let rise = there.position.z - from.z;
        if rise.abs() < 1.0 || self.walk(hull, there.position, from.xy()).is_ok_and(is_back) {
            Ok(there)
        } else {
            Err(if rise < 0.0 { StrideFailure::Edge } else { StrideFailure::Wall })
        }
    }

    /// Sweeps forwards, up and over whatever is in the way, and down again, until the hull is at `to`.
    fn walk(&self, hull: Hull, mut at: Vec3, to: Vec2) -> Result<Landing, StrideFailure> {
        const MAX_STEPS: usize = 12;
        /// About what one tick covers: a step can cross no more of a steep slope than that.
        const ONTO_STEEP: f32 = 3.0;
        for _ in 0..MAX_STEPS {
            let forward = self.world.sweep(hull, at, (to - at.xy()).extend(0.0));
            let mut over = forward.end;
            if forward.hit() {
                let is_steep_slope = (0.05..WALKABLE_NORMAL_Z).contains(&forward.normal.z);
                let ahead =
                    (to - over.xy()).clamp_length_max(if is_steep_slope { ONTO_STEEP } else { f32::MAX });
                let raised = self.world.sweep(hull, over, Vec3::Z * (self.step + SURFACE_GAP));
                let onward = self.world.sweep(hull, raised.end, ahead.extend(0.0));
                if onward.hit() && onward.fraction * ahead.length() < 0.25 {
                    return Err(StrideFailure::Wall);
                }
                over = onward.end;
            }
            let landing = self.sweep_down(hull, over, over.z - at.z + DEEPEST_STRIDE);
            if !landing.is_supported {
                return Err(if forward.hit() { StrideFailure::Wall } else { StrideFailure::Edge });
            }
            at = landing.position;
            if at.xy().distance_squared(to) < 1e-4 {
                return Ok(Landing { position: to.extend(at.z), ..landing });
            }
        }
        Err(StrideFailure::Wall)
    }

    /// Whether a straight walk works at any speed, and for a slightly narrower hull. If not, it depends
    /// on a tick that happens to skip a steep facet or to catch the very corner of a step.
    pub(crate) fn is_robust_walk(&self, from: Vec3, to: Vec3, hull: Hull) -> bool {
        const PACE: f32 = 2.0;
        let hull = narrower(hull);
        let paces = (from.xy().distance(to.xy()) / PACE).ceil();
        // A fast player covers three paces in a tick, and can climb one step in it.
        let mut heights = [from.z; 3];
        let mut at = from;
        for pace in 1..=paces as u32 {
            let ahead = (from.xy().lerp(to.xy(), pace as f32 / paces) - at.xy()).extend(0.0);
            let mut over = self.world.sweep(hull, at, ahead);
            if over.hit() {
                let raised = self.world.sweep(hull, at, Vec3::Z * (self.step + SURFACE_GAP));
                over = self.world.sweep(hull, raised.end, ahead);
                if over.hit() {
                    return false;
                }
            }
            let down =
                self.world.sweep(hull, over.end, Vec3::NEG_Z * (over.end.z - at.z + self.step + MARGIN));
            let tick_ago = std::mem::replace(&mut heights[pace as usize % 3], down.end.z);
            let is_step =
                down.normal.z >= WALKABLE_NORMAL_Z && down.end.z - tick_ago <= self.step + 2.0 * PACE;
            if !is_step {
                return false;
            }
            at = down.end;
        }
        true
    }

    /// Whether there is floor under the middle of the player, and not only under a corner of the hull.
    pub fn has_floor_under_centre(&self, spot: &Spot) -> bool {
        const CENTRE: Hull = Hull::new(4.0, 2.0);
        spot.medium != Medium::Ground
            || self.world.sweep(CENTRE, spot.position, Vec3::NEG_Z * DEEPEST_STRIDE).hit()
    }

    /// The spot as a waypoint stores it: off the very edge of a step, and rounded to hundredths of a unit.
    pub fn snapped(&self, spot: Spot) -> Spot {
        let spot = self.nudged_off_edge(spot);
        let hundredths = spot.position * 100.0;
        let position = hundredths.round().with_z(hundredths.z.ceil()) / 100.0;
        if self.world.fits(self.hull(&spot), position) { Spot { position, ..spot } } else { spot }
    }

    fn nudged_off_edge(&self, spot: Spot) -> Spot {
        let is_on_edge =
            |spot: &Spot| spot.medium == Medium::Ground && !self.has_margin(spot.position, 2.0 * MARGIN);
        if !is_on_edge(&spot) {
            return spot;
        }
        let diagonals = [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)];
        diagonals
            .into_iter()
            .chain([Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y])
            .filter_map(|nudge| self.stride(&spot, spot.position.xy() + nudge).ok())
            .find(|moved| moved.is_low <= spot.is_low && moved.medium == spot.medium && !is_on_edge(moved))
            .unwrap_or(spot)
    }

    /// Whether a slightly narrower hull would sink by no more than `depth`.
    fn has_margin(&self, position: Vec3, depth: f32) -> bool {
        self.world.sweep(narrower(self.crouched), position, Vec3::NEG_Z * depth).hit()
    }
}

fn narrower(hull: Hull) -> Hull {
    Hull::new(2.0 * hull.half.x - MARGIN, hull.height())
}
