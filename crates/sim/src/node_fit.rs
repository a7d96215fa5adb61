//! Where a player would be who is at a node of a waypoint graph. Nodes that people placed are rarely exactly
//! on the floor, so hull sweeps search a small neighbourhood.

use glam::{IVec2, Vec2, Vec3};
use waysmith_physics::{BaseStates, World};

use crate::dynamic_states;
use crate::ground_probe::{DEEPEST_FALL, GroundProbe};
use crate::map_world::MapWorld;
use crate::spot::{Medium, Spot};

/// A node that is this near to a climbing line is on the ladder.
const LADDER_REACH: f32 = 32.0;
/// The heights above a node at which room is looked for. They include the differences between standing and
/// crouched eyes, for which a crawlway leaves no slack.
const RISES: [f32; 9] = [0.25, 4.0, 9.0, 18.0, 20.25, 28.25, 36.5, 46.0, 55.0];

/// How far from a node a player may be and still count as being at it, in map units.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    pub horizontal: f32,
    pub vertical: f32,
}

impl Tolerance {
    /// For a node that was placed by someone who may have been crouching or jumping.
    pub const HAND_PLACED: Self = Self { horizontal: 16.0, vertical: 72.0 };
}

/// What a player finds at a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeFit {
    /// Floor, a ladder or water holds the player at this spot.
    Supported(Spot),
    /// The player falls, to this spot if there is floor below.
    InAir(Option<Spot>),
    InSolid,
}

impl MapWorld<'_> {
    /// Fits a player to a node whose feet are said to be at a point. A node is supported if it is so in any of
    /// the base states of doors and lifts, or on rubble of which some is broken and some is not.
    pub fn fit_node(&self, feet: Vec3, tolerance: Tolerance) -> NodeFit {
        let usual = fit_in(self.world(), feet, tolerance);
        if matches!(usual, NodeFit::Supported(_)) || !self.world().has_dynamics() {
            return usual;
        }
        let in_mixed_states = || {
            let spot = Spot { position: feet, is_low: true, medium: Medium::Ground };
            dynamic_states::support(self.world(), &spot).into_changed()
        };
        [BaseStates::Start, BaseStates::Clear, BaseStates::Every]
            .into_iter()
            .map(|base| self.world().based_on(base))
            .chain(std::iter::once_with(in_mixed_states).flatten())
            .map(|world| fit_in(&world, feet, tolerance))
            .find(|fit| matches!(fit, NodeFit::Supported(_)))
            .unwrap_or(usual)
    }
}

fn fit_in(world: &World, feet: Vec3, tolerance: Tolerance) -> NodeFit {
    let probe = GroundProbe::new(world);
    let mut fit = NodeFit::InSolid;
    for at in free_positions(&probe, feet, tolerance) {
        let floor = floor_below(&probe, at);
        let floor_depth = floor.map_or(f32::INFINITY, |floor| feet.z - floor.position.z);
        let is_submerged = || world.is_in_liquid(at + Vec3::Z * probe.crouched.height());
        let support = if floor_depth <= probe.step {
            floor
        } else if let Some(rung) = ladder_spot_near(&probe, feet) {
            Some(rung)
        } else if is_submerged() {
            Some(Spot { position: at, is_low: false, medium: Medium::Submerged })
        } else {
            floor.filter(|_| floor_depth < tolerance.vertical)
        };
        if let Some(spot) = support {
            return NodeFit::Supported(spot);
        }
        if fit == NodeFit::InSolid {
            fit = NodeFit::InAir(floor);
        }
    }
    ladder_spot_near(&probe, feet).map_or(fit, NodeFit::Supported)
}

/// The lowest position with room for a crouched player in each column around a node, nearest columns first.
fn free_positions(probe: &GroundProbe, feet: Vec3, tolerance: Tolerance) -> impl Iterator<Item = Vec3> {
    const AXES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
    let shifts = [0.125, 0.5, 1.0].into_iter().flat_map(move |fraction| {
        let directions = AXES.into_iter().chain(AXES.map(|axis| axis + axis.perp()));
        directions.map(move |direction| direction.as_vec2().normalize() * fraction * tolerance.horizontal)
    });
    std::iter::once(Vec2::ZERO).chain(shifts).filter_map(move |shift| {
        RISES
            .into_iter()
            .filter(|rise| *rise < tolerance.vertical)
            .map(|rise| feet + shift.extend(rise))
            .find(|at| probe.world.fits(probe.crouched, *at))
    })
}

/// Unlike [`GroundProbe::spot_below`], this accepts floor in a teleport or on a jump pad: a node there is
/// meant to be there.
fn floor_below(probe: &GroundProbe, at: Vec3) -> Option<Spot> {
    let landing = probe.sweep_down(probe.crouched, at, DEEPEST_FALL);
    if !landing.is_supported {
        return None;
    }
    probe.spot(landing).or_else(|| {
        let is_low = !probe.world.fits(probe.standing, landing.position);
        Some(Spot { position: landing.position, is_low, medium: Medium::Ground })
    })
}

fn ladder_spot_near(probe: &GroundProbe, feet: Vec3) -> Option<Spot> {
    let position = probe
        .climbing_lines()
        .map(|line| line.nearest(feet))
        .filter(|at| at.distance(feet) <= LADDER_REACH)
        .filter(|at| probe.world.fits(probe.standing, *at) && probe.world.climber_at(*at).is_some())
        .min_by_key(|at| at.distance(feet).to_bits())?;
    Some(Spot { position, is_low: false, medium: Medium::Ladder })
}
