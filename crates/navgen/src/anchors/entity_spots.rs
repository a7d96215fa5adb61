//! From a point entity's origin to a spot on the floor: where a spawning player comes to rest, and from where
//! a player picks an item up.

use glam::{IVec2, Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_level::Technique;
use waysmith_map::Contents;
use waysmith_physics::{BaseStates, World};
use waysmith_sim::prover::coast;
use waysmith_sim::{DEEPEST_FALL, GroundProbe, ITEM_RADIUS, Medium, Spot};

use crate::survey::{Lattice, SPACING, cell_at, cells_around};

/// The games reliably free a player who is this far in a wall, or twice as far in a floor.
pub const HARMLESS_OVERLAP: f32 = 4.5;

/// The state assignments under which an item is looked for, best first.
const ITEM_BASES: [BaseStates; 3] = [BaseStates::Start, BaseStates::Usual, BaseStates::Clear];

/// A position near `origin` at which a hull fits, at most `tolerance` to the side and twice as far up.
/// Mappers sink spawns a little way into floors and walls, and the games move a stuck player free.
pub fn free_position_near(world: &World, hull: Hull, origin: Vec3, tolerance: f32) -> Option<Vec3> {
    let rises = [0.125, 1.0, 4.0, 9.0, 18.0, 36.0].into_iter().filter(|rise| *rise <= 2.0 * tolerance);
    let distances = [0.0, 1.0, 4.0, 8.0, 16.0].into_iter().filter(|distance| *distance <= tolerance);
    let shifts = distances.flat_map(|distance| {
        [IVec2::X, IVec2::Y, IVec2::ONE, IVec2::new(1, -1)]
            .into_iter()
            .flat_map(move |axis| [axis.as_vec2() * distance, axis.as_vec2() * -distance])
    });
    shifts
        .flat_map(|shift| rises.clone().map(move |rise| origin + shift.extend(rise)))
        .find(|at| world.fits(hull, *at))
}

/// Where a player who appears at `origin` comes to rest without pressing a key.
pub fn resting_spot(probe: &GroundProbe, origin: Vec3) -> Option<Spot> {
    let world = probe.world;
    let free = free_position_near(world, probe.crouched, origin, f32::INFINITY)?;
    let landing = probe.sweep_down(probe.crouched, free, DEEPEST_FALL);
    let effects = world.effects(probe.crouched, free, landing.position - free);
    if let Some(spot) = probe.spot(landing)
        && !probe.is_displaced_by(&effects)
    {
        return Some(spot);
    }
    // A slope or a trigger moves the player, so the fall has to be simulated.
    let start = Spot { position: free, is_low: false, medium: Medium::Ground };
    probe.spot_below(coast(world, &start, Technique::default(), Vec3::ZERO)?, DEEPEST_FALL)
}

/// Whether a player at a spot picks up the item that has this origin.
pub fn touches_item(world: &World, spot: &Spot, origin: Vec3) -> bool {
    ITEM_BASES.into_iter().any(|base| {
        let world = world.based_on(base);
        let probe = GroundProbe::new(&world);
        let item = dropped_position(&world, origin);
        is_level_with(&probe, spot, item) && is_within_reach(&probe, spot, item)
    })
}

/// The spot on surveyed floor that is nearest to an item, among those from which a player picks it up.
pub fn pickup_spot(world: &World, lattice: &Lattice, origin: Vec3) -> Option<Spot> {
    ITEM_BASES
        .into_iter()
        .find_map(|base| pickup_spot_in(&GroundProbe::new(&world.based_on(base)), lattice, origin))
}

fn pickup_spot_in(probe: &GroundProbe, lattice: &Lattice, origin: Vec3) -> Option<Spot> {
    let item = dropped_position(probe.world, origin);
    let reach = probe.standing.half.x + ITEM_RADIUS;
    let mut near: Vec<Spot> = cells_around(cell_at(item), (reach / SPACING).ceil() as i32 + 1)
        .flat_map(|cell| lattice.in_cell(cell))
        .map(|id| lattice[id].spot)
        .filter(|spot| is_level_with(probe, spot, item))
        .collect();
    near.sort_by(|a, b| a.position.distance(item).total_cmp(&b.position.distance(item)));
    for spot in near {
        if spot.position.xy().distance(item.xy()) <= SPACING
            && let Ok(on_item) = probe.stride(&spot, item.xy())
            && is_within_reach(probe, &on_item, item)
        {
            return Some(on_item);
        }
        if is_within_reach(probe, &spot, item) {
            return Some(spot);
        }
    }
    None
}

/// Where an item lies once it has fallen, as all do when the map starts.
fn dropped_position(world: &World, origin: Vec3) -> Vec3 {
    let fall = world.sweep(Hull::new(2.0, 2.0), origin + Vec3::Z, Vec3::NEG_Z * DEEPEST_FALL);
    if fall.hit() && !fall.started_solid { fall.end } else { origin }
}

fn is_level_with(probe: &GroundProbe, spot: &Spot, item: Vec3) -> bool {
    let heights = -ITEM_RADIUS..=probe.hull(spot).height() + ITEM_RADIUS / 2.0;
    spot.medium != Medium::Ladder && heights.contains(&(item.z - spot.position.z))
}

/// Whether the item is near enough horizontally, with no wall, glass or grate in between.
fn is_within_reach(probe: &GroundProbe, spot: &Spot, item: Vec3) -> bool {
    let eye = spot.position + Vec3::Z * (probe.hull(spot).height() - 1.0);
    let mask = Contents::SOLID | Contents::WINDOW | Contents::GRATE;
    (spot.position - item).xy().abs().max_element() <= probe.standing.half.x + ITEM_RADIUS
        && probe.world.trace(Hull::POINT, eye, item + Vec3::Z * 4.0 - eye, mask).end.distance(item) < 12.0
}
