//! Moves that no bot would be sent on, but that may be a player's only way: onto a trim that is narrower than a cell,
//! into a round pipe, down a slope that is too steep to stand on, and to a ladder across a shaft or above a box.

use glam::{IVec2, Vec3};
use itertools::Itertools;
use waysmith_game::Hull;
use waysmith_physics::{UserCommand, WaterLevel};
use waysmith_sim::{BoxStep, DEEPEST_FALL, GroundProbe, JumpEnvelope, Medium, Spot};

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
    let to = trim.or_else(|| pipe_ahead(probe, &from.spot, direction).filter(is_new)).or_else(slide)?;
    Some(LinkCandidate { direction, ..LinkCandidate::between(from, CellSpot::nearest(to)) })
}

/// The floor inside an opening above the floor whose rim is not square, so that a hull finds no sill to rise over.
fn pipe_ahead(probe: &GroundProbe, from: &Spot, direction: IVec2) -> Option<Spot> {
    const INCREMENT: f32 = 6.0;
    let (world, hull) = (probe.world, probe.crouched);
    let ahead = (direction.as_vec2() * 3.0 * SPACING).extend(0.0);
    let apex = world.sweep(hull, from.position, Vec3::Z * JumpEnvelope::of(world, true).rise).end;
    let is_open = |hull: Hull, at: Vec3| !world.sweep(hull, at, ahead).hit();
    let heights = (0..((apex.z - from.position.z - probe.step) / INCREMENT) as u32)
        .map(|it| apex - Vec3::Z * INCREMENT * it as f32);
    // An opening that admits the player is high enough to show to one of a few rays.
    let mut rays = heights.clone().step_by((hull.half.z / INCREMENT) as usize + 1);
    if is_open(hull, from.position + Vec3::Z * probe.step)
        || !rays.any(|at| is_open(Hull::POINT, at + Vec3::Z * hull.half.z))
    {
        return None;
    }
    heights.filter(|at| is_open(hull, *at)).find_map(|at| probe.spot_below(at + ahead, probe.step))
}

/// The climbs from a box at the foot of a wall to a rung above it that nothing else leads to.
pub fn climbs_to(
    probe: &GroundProbe,
    ledges: &[Ledge],
    rung: CellSpot,
    steps: &[BoxStep],
) -> Option<LinkCandidate<CellSpot>> {
    let tallest_box = steps.iter().map(|step| step.height).reduce(f32::max)?;
    let jump = JumpEnvelope::of(probe.world, false).rise;
    let is_below = |ledge: &&Ledge| {
        let way = rung.spot.position - ledge.from.spot.position;
        ledge.from.spot.medium == Medium::Ground
            && ledge.direction.abs().element_sum() == 1
            && (jump..=jump + tallest_box).contains(&way.z)
            && way.truncate().length() <= 2.0 * SPACING
    };
    let ledge =
        ledges.iter().filter(is_below).min_by_key(|it| it.from.spot.flat_distance(&rung.spot).to_bits())?;
    Some(LinkCandidate {
        direction: ledge.direction,
        needs_box: true,
        ..LinkCandidate::between(ledge.from, rung)
    })
}

/// The running jumps from some ledges to a rung that nothing else leads to.
pub fn leaps_to(probe: &GroundProbe, ledges: &[Ledge], rung: CellSpot) -> Vec<LinkCandidate<CellSpot>> {
    const MAX_TAKE_OFFS: usize = 3;
    /// A player takes hold of a ladder with the hands, and climbs on from there.
    const HANDS: f32 = 48.0;
    let (world, to) = (probe.world, rung.spot.position);
    let envelope = JumpEnvelope::of(world, true);
    let is_take_off = |ledge: &&Ledge| {
        let (feet, way) = (ledge.from.spot.position, to - ledge.from.spot.position);
        ledge.from.spot.medium == Medium::Ground
            && way.z >= -envelope.safe_fall
            && way.truncate().length() <= envelope.reach(way.z - HANDS)
            && way.truncate().normalize_or_zero().dot(ledge.direction.as_vec2().normalize_or_zero()) > 0.9
            && !world.sweep(Hull::POINT, feet + Vec3::Z * HANDS, way).hit()
    };
    let nearest = ledges
        .iter()
        .filter(is_take_off)
        .k_smallest_by_key(MAX_TAKE_OFFS, |it| it.from.spot.distance(&rung.spot).to_bits());
    nearest
        .map(|it| LinkCandidate { direction: it.direction, ..LinkCandidate::between(it.from, rung) })
        .collect()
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
