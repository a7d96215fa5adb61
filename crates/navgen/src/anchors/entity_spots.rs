//! From an entity's origin to the spot that serves it.

use glam::{IVec2, Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_level::Technique;
use waysmith_map::Contents;
use waysmith_physics::{BaseStates, World};
use waysmith_sim::prover::coast;
use waysmith_sim::{DEEPEST_FALL, GroundProbe, ITEM_RADIUS, Medium, Spot};

use crate::survey::{Lattice, SPACING, cell_at, cells_around};

/// The settings of the gates in which an item is looked for, best first.
pub const ITEM_BASES: [BaseStates; 3] = [BaseStates::Start, BaseStates::Usual, BaseStates::Clear];

/// Mappers sink spawns into floors and walls a little, and the games work players free. This is where a box gets
/// to, if that is at most `leeway` aside and twice as far up.
pub fn room_near(world: &World, hull: Hull, origin: Vec3, leeway: f32) -> Option<Vec3> {
    let lifts = [0.125, 1.0, 4.0, 9.0, 18.0, 36.0].into_iter().filter(|lift| *lift <= 2.0 * leeway);
    let shifts = [0.0, 1.0, 4.0, 8.0, 16.0].into_iter().filter(|by| *by <= leeway).flat_map(|by| {
        [IVec2::X, IVec2::Y, IVec2::ONE, IVec2::new(1, -1)]
            .into_iter()
            .flat_map(move |way| [way.as_vec2() * by, way.as_vec2() * -by])
    });
    let mut tries = shifts.flat_map(|shift| lifts.clone().map(move |lift| origin + shift.extend(lift)));
    tries.find(|at| world.fits(hull, *at))
}

/// Where a player who spawns at `origin` ends up without touching a key.
pub fn arrival(ground_probe: &GroundProbe, origin: Vec3) -> Option<Spot> {
    let world = ground_probe.world;
    let free = room_near(world, ground_probe.crouched, origin, f32::INFINITY)?;
    let landing = ground_probe.sweep_down(ground_probe.crouched, free, DEEPEST_FALL);
    let on_the_way = world.effects(ground_probe.crouched, free, landing.position - free);
    let straight_down = ground_probe.spot(landing).filter(|_| !ground_probe.is_displaced_by(&on_the_way));
    straight_down.or_else(|| {
        let start = Spot { position: free, is_low: false, medium: Medium::Ground };
        ground_probe.spot_below(coast(world, &start, Technique::default(), Vec3::ZERO)?, DEEPEST_FALL)
    })
}

/// Items fall when the map starts.
fn resting_place(world: &World, origin: Vec3) -> Vec3 {
    let fall = world.sweep(Hull::new(2.0, 2.0), origin + Vec3::Z, Vec3::NEG_Z * DEEPEST_FALL);
    if fall.hit() && !fall.started_solid { fall.end } else { origin }
}

fn is_level_with(ground_probe: &GroundProbe, spot: &Spot, item: Vec3) -> bool {
    let heights = -ITEM_RADIUS..=ground_probe.hull(spot).height() + ITEM_RADIUS / 2.0;
    spot.medium != Medium::Ladder && heights.contains(&(item.z - spot.position.z))
}

fn is_touching(ground_probe: &GroundProbe, spot: &Spot, item: Vec3) -> bool {
    let eye = spot.position + Vec3::Z * (ground_probe.hull(spot).height() - 1.0);
    let mask = Contents::SOLID | Contents::WINDOW | Contents::GRATE;
    let line = || ground_probe.world.trace(Hull::POINT, eye, item + Vec3::Z * 4.0 - eye, mask);
    (spot.position - item).xy().abs().max_element() <= ground_probe.standing.half.x + ITEM_RADIUS
        && line().end.distance(item) < 12.0
}

/// Whether a player at a spot picks up the item that has this origin.
pub fn touches_item(world: &World, spot: &Spot, origin: Vec3) -> bool {
    ITEM_BASES.into_iter().any(|base| {
        let world = world.based_on(base);
        let (ground_probe, item) = (GroundProbe::new(&world), resting_place(&world, origin));
        is_level_with(&ground_probe, spot, item) && is_touching(&ground_probe, spot, item)
    })
}

/// The surveyed spot that is nearest to an item, if the player touches the item from there.
pub fn reach_for(ground_probe: &GroundProbe, lattice: &Lattice, origin: Vec3) -> Option<Spot> {
    let item = resting_place(ground_probe.world, origin);
    let reach = ground_probe.standing.half.x + ITEM_RADIUS;
    let cells = (reach / SPACING).ceil() as i32 + 1;
    let around = cells_around(cell_at(item), cells);
    let mut near: Vec<Spot> =
        around.flat_map(|cell| lattice.in_cell(cell)).map(|id| lattice[id].spot).collect();
    near.retain(|spot| is_level_with(ground_probe, spot, item));
    near.sort_by(|a, b| a.position.distance(item).total_cmp(&b.position.distance(item)));
    near.into_iter().find_map(|spot| {
        let on_it = (spot.position.xy().distance(item.xy()) <= SPACING)
            .then(|| ground_probe.stride(&spot, item.xy()).ok());
        on_it.flatten().into_iter().chain([spot]).find(|spot| is_touching(ground_probe, spot, item))
    })
}
