//! An outdoor arena: the [`relief`] as displacements, in a sea and under a sky, with cover and spawns.

mod relief;

use fastrand::Rng;
use glam::{IVec2, Vec2, Vec3, vec2, vec3};
use relief::{BASE_RADIUS, Relief, SEA_BED, SPACING};
use toml::Spanned;
use waysmith_game::Profile;
use waysmith_level::InputError;
use waysmith_map::{Bounds, BoxBrush, Entity, NODRAW, VmfBuilder};

use crate::grid::block;
use crate::spec::{ArenaSpec, within};

const GROUND: &str = "nature/blendsandgrass008a";
const WATER: &str = "nature/water_canals_water2";
const SKY: &str = "tools/toolsskybox";
const CONCRETE: &str = "concrete/concretewall006a";

const POWER: u32 = 3;
const TILE: f32 = SPACING * (1 << POWER) as f32;
const SKY_ABOVE_HILLS: f32 = 768.0;
const SPAWN_SPACING: f32 = 72.0;
/// Half the length of a block of cover, and how far apart two are at least.
const COVER: (f32, f32) = (64.0, 256.0);
const PLACES_TRIED_FOR_COVER: u32 = 100;

/// Returns the number of players too.
pub fn draw(written: &Spanned<ArenaSpec>, profile: &Profile) -> Result<(VmfBuilder, usize), InputError> {
    let arena = written.get_ref();
    let size = within(arena.size.as_ref(), 5120, 3072..=12_288, "the size is in map units")?;
    let highest = within(arena.height.as_ref(), 320, 64..=1024, "the height is in map units")? as f32;
    let cover = within(arena.cover.as_ref(), 16, 0..=200, "this is the number of blocks on each half")?;
    let team_size = within(arena.team_size.as_ref(), 8, 1..=16, "a base has no space for more")?;
    let [first, second, ..] = profile.teams.as_slice() else {
        let message = format!("an arena is for two teams, and {} has none", profile.name);
        return Err(InputError::at(written.span(), message, "choose a game such as hl2dm, css or tf2"));
    };

    let (random, size) = (&mut Rng::with_seed(arena.seed), size.next_multiple_of(TILE as u32) as f32);
    let relief = Relief::new(size, highest, random);
    let mut source = VmfBuilder::default();
    surroundings(&mut source, size / 2.0, highest);
    ground(&mut source, &relief, size / 2.0);
    // A server that plays without teams uses none of theirs.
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
            .map_or("info_player_start", String::as_str);
        let yaw = (-side * relief.base).to_angle().to_degrees().round();
        for place in spawn_places().take(team_size as usize).map(|offset| (relief.base + offset) * side) {
            let entity = Entity::new(class).with("TeamNum", team.number).with("angles", format!("0 {yaw} 0"));
            let origin = place.extend(relief.range(place, 24.0)[1] + 8.0);
            source.place(entity, origin);
            if let Some(neutral) = neutral.filter(|neutral| *neutral != class) {
                source.place(Entity::new(neutral).with("angles", format!("0 {yaw} 0")), origin);
            }
        }
    }
    source.detail(cover_blocks(&relief, size / 2.0, cover, random));
    Ok((source, 2 * team_size as usize))
}

/// A square of sixteen, from the middle outwards.
fn spawn_places() -> impl Iterator<Item = Vec2> {
    let mut places: Vec<Vec2> =
        block(IVec2::ZERO, IVec2::splat(4)).map(|place| (place.as_vec2() - 1.5) * SPAWN_SPACING).collect();
    places.sort_by_key(|place| place.length_squared() as u32);
    places.into_iter()
}

/// Terrain seals nothing, so a box of sky and nodraw goes round it all.
fn surroundings(source: &mut VmfBuilder, half: f32, highest: f32) {
    let inside =
        Bounds { min: vec3(-half, -half, SEA_BED - 32.0), max: vec3(half, half, highest + SKY_ABOVE_HILLS) };
    for axis in 0..3 {
        // Each pair covers the edges of the pairs before it, so that none overlap.
        let outside =
            inside.grown(Vec3::from_array([0, 1, 2].map(|other| if other <= axis { 32.0 } else { 0.0 })));
        let (mut low, mut high) = (outside, outside);
        (low.max[axis], high.min[axis]) = (inside.min[axis], inside.max[axis]);
        source
            .world
            .extend([BoxBrush::new(low, if axis == 2 { NODRAW } else { SKY }), BoxBrush::new(high, SKY)]);
    }
    source.world.push(BoxBrush::new(Bounds { max: inside.max.with_z(0.0), ..inside }, NODRAW).topped(WATER));
    let sun = Entity::new("light_environment")
        .with("angles", "0 40 0")
        .with("pitch", -65)
        .with("_light", "255 244 214 400")
        .with("_ambient", "170 190 220 90");
    source.place(sun, Vec3::Z * (highest + SKY_ABOVE_HILLS / 2.0));
}

fn ground(source: &mut VmfBuilder, relief: &Relief, half: f32) {
    for tile in block(IVec2::ZERO, IVec2::splat((2.0 * half / TILE) as i32)) {
        let corner = tile.as_vec2() * TILE - half;
        let base = Bounds { min: corner.extend(SEA_BED - 16.0), max: (corner + TILE).extend(SEA_BED) };
        let grass = |height: f32| ((height - 16.0) / 48.0).clamp(0.0, 1.0);
        let brush = BoxBrush::new(base, NODRAW).topped(GROUND);
        source
            .world
            .push(brush.displaced(POWER, |point| (relief.at(point) - SEA_BED, grass(relief.at(point)))));
    }
}

/// Each block has its twin on the other half. The first shields a base from the other.
fn cover_blocks(relief: &Relief, half: f32, count: u32, random: &mut Rng) -> Vec<BoxBrush> {
    let ((length, apart), base) = (COVER, relief.base);
    let across = if base.x.abs() > base.y.abs() { Vec2::Y } else { Vec2::X };
    let mut blocks =
        vec![((base - base.normalize() * (BASE_RADIUS + length)).round(), across * 2.0 * length, 128.0)];
    for _ in 0..count * PLACES_TRIED_FOR_COVER {
        let middle = ((vec2(random.f32(), random.f32()) * 2.0 - 1.0) * half / 16.0).round() * 16.0;
        let taken = blocks.iter().map(|(other, ..)| *other).chain([base]).flat_map(|other| [other, -other]);
        let is_apart = taken.chain([-middle]).all(|other| other.distance(middle) >= apart + length);
        if blocks.len() <= count as usize && is_apart && relief.range(middle, length)[0] > 0.0 {
            let along = if random.bool() { Vec2::X } else { Vec2::Y };
            blocks.push((middle, along * length, if random.bool() { 44.0 } else { 96.0 }));
        }
    }
    let twins = |(middle, along, height): (Vec2, Vec2, f32)| {
        let (reach, [low, _]) = (along.max(Vec2::splat(16.0)), relief.range(middle, along.max_element()));
        let top = relief.at(middle) + height;
        [middle, -middle].map(|middle| {
            BoxBrush::new(
                Bounds { min: (middle - reach).extend(low - 8.0), max: (middle + reach).extend(top) },
                CONCRETE,
            )
        })
    };
    blocks.into_iter().flat_map(twins).collect()
}
