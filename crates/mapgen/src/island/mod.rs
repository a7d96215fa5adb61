//! An outdoor arena: a [`heightmap`] as displacements, in a sea and under a sky, with cover and spawns.

mod heightmap;

use fastrand::Rng;
use glam::{IVec2, Vec2, Vec3, vec2, vec3};
use heightmap::{BASE_RADIUS, Heightmap, SEA_BED, SPACING};
use toml::Spanned;
use waysmith_files::InputError;
use waysmith_game::Profile;
use waysmith_map::{Bounds, BoxBrush, Entity, NODRAW, VmfBuilder};

use crate::entities::{self, DEFAULT_SPAWN_CLASS};
use crate::grid::rectangle;
use crate::spec::{ArenaSpec, checked_count};

const GROUND: &str = "nature/blendsandgrass008a";
const WATER: &str = "nature/water_canals_water2";
const SKY: &str = "tools/toolsskybox";
const CONCRETE: &str = "concrete/concretewall006a";

const POWER: u32 = 3;
const TILE: f32 = SPACING * (1 << POWER) as f32;
const SKY_ABOVE_HILLS: f32 = 768.0;
const SPAWN_SPACING: f32 = 72.0;
const COVER_HALF_LENGTH: f32 = 64.0;
/// Roughly the least gap between two blocks of cover.
const COVER_GAP: f32 = 256.0;
const TRIES_PER_COVER_BLOCK: u32 = 100;

/// Returns the map, and the number of players that it has spawns for.
pub fn generate(written: &Spanned<ArenaSpec>, profile: &Profile) -> Result<(VmfBuilder, usize), InputError> {
    let arena = written.get_ref();
    let size = checked_count(arena.size.as_ref(), 5120, 3072..=12_288, "the size is in map units")?;
    let highest = checked_count(arena.height.as_ref(), 320, 64..=1024, "the height is in map units")? as f32;
    let cover =
        checked_count(arena.cover.as_ref(), 16, 0..=200, "this is the number of blocks on each half")?;
    let team_size = checked_count(arena.team_size.as_ref(), 8, 1..=16, "a base has no space for more")?;
    let high_ground =
        checked_count(arena.high_ground.as_ref(), 0, 0..=512, "the height is in map units")? as f32;
    let [first, second, ..] = profile.teams.as_slice() else {
        let message = format!("an arena is for two teams, and {} has none", profile.name);
        return Err(InputError::at(written.span(), message, "choose a game such as hl2dm, css or tf2"));
    };

    let random = &mut Rng::with_seed(arena.seed);
    let size = size.next_multiple_of(TILE as u32) as f32;
    let mut heightmap = Heightmap::new(size, highest, random);
    heightmap.raise_first_half(high_ground);
    let mut vmf = VmfBuilder::default();
    surroundings(&mut vmf, size / 2.0, highest + high_ground);
    ground(&mut vmf, &heightmap, size / 2.0);
    // A server that plays without teams needs spawns of a class that no team has.
    let neutral = profile
        .entities
        .spawns
        .iter()
        .find(|class| profile.teams.iter().all(|team| !team.spawns.contains(class)));
    for (team, side) in [(first, 1.0), (second, -1.0)] {
        let class = team
            .spawns
            .iter()
            .chain(&profile.entities.spawns)
            .next()
            .map_or(DEFAULT_SPAWN_CLASS, String::as_str);
        let yaw = (-side * heightmap.base).to_angle().to_degrees().round();
        for point in spawn_offsets().take(team_size as usize).map(|offset| (heightmap.base + offset) * side) {
            let entity = Entity::new(class).with("TeamNum", team.number).with("angles", format!("0 {yaw} 0"));
            let origin = point.extend(heightmap.range(point, 24.0)[1] + 8.0);
            vmf.add_point_entity(entity, origin);
            if let Some(neutral) = neutral.filter(|neutral| *neutral != class) {
                vmf.add_point_entity(Entity::new(neutral).with("angles", format!("0 {yaw} 0")), origin);
            }
        }
    }
    let blocks = cover_blocks(&heightmap, size / 2.0, cover, random).into_iter();
    let kept =
        blocks.filter(|block| !arena.one_sided_cover || block.centre().truncate().dot(heightmap.base) > 0.0);
    vmf.add_detail(kept.map(|block| BoxBrush::new(block, CONCRETE)).collect());
    Ok((vmf, 2 * team_size as usize))
}

/// The offsets of 4 × 4 spawns from the middle of a base, nearest first.
fn spawn_offsets() -> impl Iterator<Item = Vec2> {
    let mut offsets: Vec<Vec2> =
        rectangle(IVec2::ZERO, IVec2::splat(4)).map(|cell| (cell.as_vec2() - 1.5) * SPAWN_SPACING).collect();
    offsets.sort_by_key(|offset| offset.length_squared() as u32);
    offsets.into_iter()
}

/// Terrain seals nothing, so a box of sky and nodraw goes round it all.
fn surroundings(vmf: &mut VmfBuilder, half: f32, highest: f32) {
    let inside =
        Bounds { min: vec3(-half, -half, SEA_BED - 32.0), max: vec3(half, half, highest + SKY_ABOVE_HILLS) };
    for axis in 0..3 {
        // Each pair covers the edges of the pairs before it, so that none overlap.
        let outside =
            inside.grown(Vec3::from_array([0, 1, 2].map(|other| if other <= axis { 32.0 } else { 0.0 })));
        let (mut low, mut high) = (outside, outside);
        low.max[axis] = inside.min[axis];
        high.min[axis] = inside.max[axis];
        vmf.world
            .extend([BoxBrush::new(low, if axis == 2 { NODRAW } else { SKY }), BoxBrush::new(high, SKY)]);
    }
    vmf.world.push(
        BoxBrush::new(Bounds { max: inside.max.with_z(0.0), ..inside }, NODRAW).with_top_material(WATER),
    );
    vmf.add_point_entity(entities::sun(), Vec3::Z * (highest + SKY_ABOVE_HILLS / 2.0));
}

fn ground(vmf: &mut VmfBuilder, heightmap: &Heightmap, half: f32) {
    for tile in rectangle(IVec2::ZERO, IVec2::splat((2.0 * half / TILE) as i32)) {
        let corner = tile.as_vec2() * TILE - half;
        let base = Bounds { min: corner.extend(SEA_BED - 16.0), max: (corner + TILE).extend(SEA_BED) };
        let grass = |height: f32| ((height - 16.0) / 48.0).clamp(0.0, 1.0);
        let brush = BoxBrush::new(base, NODRAW).with_top_material(GROUND);
        vmf.world.push(
            brush.displaced(POWER, |point| (heightmap.at(point) - SEA_BED, grass(heightmap.at(point)))),
        );
    }
}

/// Places blocks by rejection sampling, each with a copy on the other half. The first shields one base from the other.
fn cover_blocks(heightmap: &Heightmap, half: f32, count: u32, random: &mut Rng) -> Vec<Bounds> {
    let base = heightmap.base;
    let across = if base.x.abs() > base.y.abs() { Vec2::Y } else { Vec2::X };
    // Each block's middle, half its extent along its length, and its height.
    let mut blocks = vec![(
        (base - base.normalize() * (BASE_RADIUS + COVER_HALF_LENGTH)).round(),
        across * 2.0 * COVER_HALF_LENGTH,
        128.0,
    )];
    for _ in 0..count * TRIES_PER_COVER_BLOCK {
        let middle = ((vec2(random.f32(), random.f32()) * 2.0 - 1.0) * half / 16.0).round() * 16.0;
        let taken = blocks.iter().map(|(other, ..)| *other).chain([base]).flat_map(|other| [other, -other]);
        let is_apart =
            taken.chain([-middle]).all(|other| other.distance(middle) >= COVER_GAP + COVER_HALF_LENGTH);
        if blocks.len() <= count as usize && is_apart && heightmap.range(middle, COVER_HALF_LENGTH)[0] > 0.0 {
            let along = if random.bool() { Vec2::X } else { Vec2::Y };
            blocks.push((middle, along * COVER_HALF_LENGTH, if random.bool() { 44.0 } else { 96.0 }));
        }
    }
    let mirrored_pair = |(middle, along, height): (Vec2, Vec2, f32)| {
        let half_size = along.max(Vec2::splat(16.0));
        [middle, -middle].map(|middle| {
            let [low, _] = heightmap.range(middle, along.max_element());
            let top = heightmap.at(middle) + height;
            Bounds { min: (middle - half_size).extend(low - 8.0), max: (middle + half_size).extend(top) }
        })
    };
    blocks.into_iter().flat_map(mirrored_pair).collect()
}
