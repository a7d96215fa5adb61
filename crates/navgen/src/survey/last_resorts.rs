//! Moves that no bot would be sent on, but that may be a player's only way: onto a trim that is narrower than a cell,
//! and down a slope that is too steep to stand on.

use glam::{IVec2, Vec3};
use waysmith_physics::{UserCommand, WaterLevel};
use waysmith_sim::{DEEPEST_FALL, GroundProbe, JumpEnvelope, Medium, Spot};

use super::candidate::LinkCandidate;
use super::falls::move_over;
use super::lattice::{CellSpot, Lattice, SPACING, cell_centre};
use super::ledges::Ledge;

/// Every so many cells along an edge are tried. A player is two cells wide.
const TRIM_PERIOD: i32 = 2;
const SLIDE_PERIOD: i32 = 4;
/// The most trims that are climbed one after another.
const MAX_TRIMS: usize = 8;
const LONGEST_SLIDE_SECONDS: f32 = 15.0;

/// The move from a ledge, if there is one that leads to floor which the lattice lacks.
pub fn candidate(probe: &GroundProbe, lattice: &Lattice, ledge: &Ledge) -> Option<LinkCandidate<CellSpot>> {
    let Ledge { from, direction, .. } = *ledge;
    if from.spot.medium != Medium::Ground || direction.abs().element_sum() != 1 {
        return None;
    }
    let along = from.cell.dot(direction.perp());
    let is_new = |spot: &Spot| lattice.find(&CellSpot::nearest(*spot)).is_none();
    let is_on_trim = !probe.has_floor_under_centre(&from.spot);
    // The ledge itself may lie under the trim.
    let stepped_back = || probe.stride(&from.spot, cell_centre(from.cell - direction)).ok();
    let find_trim = || {
        trim_above(probe, &from.spot, direction).or_else(|| trim_above(probe, &stepped_back()?, direction))
    };
    let trim = (along % TRIM_PERIOD == 0 || is_on_trim).then(find_trim).flatten();
    let trim =
        trim.filter(|trim| is_new(trim) && top_above(probe, trim, direction).is_some_and(|top| is_new(&top)));
    let slide =
        || (along % SLIDE_PERIOD == 0).then(|| slide_end(probe, from, direction)).flatten().filter(is_new);
    let to = trim.or_else(slide)?;
    Some(LinkCandidate { direction, ..LinkCandidate::between(from, CellSpot::nearest(to)) })
}

/// Where a player who jumps at a wall comes to stand, with the hull flush against it.
fn trim_above(probe: &GroundProbe, from: &Spot, direction: IVec2) -> Option<Spot> {
    let (world, hull) = (probe.world, probe.crouched);
    let apex = world.sweep(hull, from.position, Vec3::Z * JumpEnvelope::of(world, true).rise).end;
    let wall = world.sweep(hull, apex, (direction.as_vec2() * 2.5 * SPACING).extend(0.0));
    let depth = apex.z - from.position.z - probe.step;
    (wall.hit() && depth > 0.0).then(|| probe.spot_below(wall.end, depth)).flatten()
}

/// The floor on top of the wall that a trim is on, if jumps from trim to trim get there.
fn top_above(probe: &GroundProbe, trim: &Spot, direction: IVec2) -> Option<Spot> {
    let rise = JumpEnvelope::of(probe.world, true).rise;
    let trims = std::iter::successors(Some(*trim), |lower| trim_above(probe, lower, direction));
    trims.take(MAX_TRIMS).find_map(|Spot { position, .. }| {
        let beyond = position.truncate() + direction.as_vec2() * SPACING;
        let over = move_over(probe, probe.crouched, position, beyond, position.z + rise)?;
        probe.spot_below(over, DEEPEST_FALL)
    })
}

/// Where a player who runs off a ledge meets a slope that is too steep to stand on.
pub fn slope_below(probe: &GroundProbe, from: CellSpot, direction: IVec2) -> Option<Vec3> {
    let feet = from.spot.position;
    (1..=3).find_map(|cells| {
        let over = cell_centre(from.cell + direction * cells).extend(feet.z);
        if probe.world.sweep(probe.crouched, feet, over - feet).hit() {
            return None;
        }
        let landing = probe.sweep_down(probe.crouched, over, DEEPEST_FALL);
        let is_steep =
            !landing.is_supported && (1.0..DEEPEST_FALL - 1.0).contains(&(feet.z - landing.position.z));
        is_steep.then_some(landing.position)
    })
}

/// Where a player who runs off a ledge onto a steep slope comes to rest alive.
fn slide_end(probe: &GroundProbe, from: CellSpot, direction: IVec2) -> Option<Spot> {
    let (world, feet) = (probe.world, from.spot.position);
    slope_below(probe, from, direction)?;
    let mut player = world.player_at(feet, from.spot.is_low);
    let command = UserCommand {
        view: direction.as_vec2().extend(0.0),
        forward: true,
        crouch: from.spot.is_low,
        ..UserCommand::default()
    };
    let mut has_left = false;
    for _ in 0..(LONGEST_SLIDE_SECONDS / world.profile.server.tick_seconds) as u32 {
        world.tick(&mut player, command);
        has_left |= !player.on_ground;
        if world.effects(probe.crouched, player.position, Vec3::ZERO).is_lethal()
            || (!has_left && player.position.distance(feet) > 4.0 * SPACING)
        {
            return None;
        }
        if has_left && (player.on_ground || player.water >= WaterLevel::Waist) {
            let is_alive = player.fall_damage < world.profile.body.health;
            return probe.spot_below(player.position + Vec3::Z, DEEPEST_FALL).filter(|_| is_alive);
        }
    }
    None
}
