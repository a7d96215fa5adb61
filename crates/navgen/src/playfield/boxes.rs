//! The loose objects that a player can stand on, and what lifts them.

use glam::{Vec3, Vec3Swizzles};
use waysmith_level::{Lifter, LooseBox};
use waysmith_map::{Entity, METRES_PER_UNIT};
use waysmith_physics::{Entities, Shapes};

use super::label;

/// Anything smaller rolls or tips under a player.
const SMALLEST: Vec3 = Vec3::new(20.0, 20.0, 12.0);
const LONGEST_SIDE: f32 = 128.0;
/// The share of its own bounding box that a box fills. A barrel does, and a chair does not.
const LEAST_FULLNESS: f32 = 0.6;
/// Climbs are proved with this many different sizes, the commonest.
const MOST_STEPS: usize = 6;

/// One size of box, to be stood on.
pub struct Step {
    pub width: f32,
    pub height: f32,
    /// Indices of the boxes that have it.
    pub boxes: Vec<u32>,
}

pub fn find(shapes: Shapes) -> Vec<LooseBox> {
    let is_loose = |entity: &Entity| {
        Entities::matches(&shapes.profile.entities.boxes, entity.class()) && !shapes.is_obstacle(entity)
    };
    let loose = shapes.map.entities.iter().enumerate().filter(|(_, entity)| is_loose(entity));
    loose.filter_map(|(index, entity)| describe(shapes, index, entity)).collect()
}

/// The spawnflags that differ between brush and model objects.
struct Flags {
    passable: u32,
    frozen: u32,
    gun_frees: u32,
    no_hands: u32,
    no_gun: u32,
}

const BRUSH_FLAGS: Flags =
    Flags { passable: 0x4000, frozen: 0x8000, gun_frees: 0x2_0000, no_hands: 0x2000, no_gun: 0x20_0000 };
const PROP_FLAGS: Flags =
    Flags { passable: 4 | 0x20_0000, frozen: 8, gun_frees: 64, no_hands: 512, no_gun: 512 };

fn describe(shapes: Shapes, index: usize, entity: &Entity) -> Option<LooseBox> {
    let flags = if entity.brush_model().is_some() { BRUSH_FLAGS } else { PROP_FLAGS };
    let size = shapes.model_bounds(entity).size();
    let is_passable = entity.has_flag(flags.passable)
        || entity.number("notsolid") != 0.0
        || entity.number("physicsmode") > 1.0;
    (!is_passable && size.cmpge(SMALLEST).all() && size.max_element() <= LONGEST_SIDE).then_some(())?;

    let (prop, stand_in) = (shapes.prop(entity), shapes.stand_in(entity));
    let volume: f32 = match &prop {
        _ if stand_in.is_some() => size.element_product(),
        Some(prop) => shapes
            .models
            .pieces(prop)?
            .iter()
            .map(|piece| piece.volume() * prop.placement.scale.powi(3))
            .sum(),
        None => shapes.map.brushes_of(entity).iter().map(|brush| brush.polyhedron().volume()).sum(),
    };
    (volume >= LEAST_FULLNESS * size.element_product()).then_some(())?;

    let stated = match &prop {
        Some(prop) => shapes.models.mass(prop),
        None => shapes.map.masses.get(&entity.brush_model()?).copied(),
    };
    let by_density = || density(shapes, entity) * volume * METRES_PER_UNIT.powi(3);
    let scale = Some(entity.number("massscale")).filter(|scale| *scale > 0.0).unwrap_or(1.0);
    let mass = (stated.or(stand_in.and_then(|stock| stock.mass)).unwrap_or_else(by_density) * scale).min(1e9);

    let lifting = &shapes.profile.lifting;
    let is_frozen = entity.has_flag(flags.frozen);
    let by_hand = mass <= lifting.hand_mass && size.max_element() <= lifting.hand_size && !is_frozen;
    let by_gun = mass <= lifting.gun_mass && (!is_frozen || entity.has_flag(flags.gun_frees));
    let lifters = [(Lifter::Hands, by_hand, flags.no_hands), (Lifter::GravityGun, by_gun, flags.no_gun)];
    let lifted_by =
        lifters.into_iter().find(|(_, lifts, refusal)| *lifts && mass > 0.0 && !entity.has_flag(*refusal));
    Some(LooseBox {
        label: label(shapes, index),
        size: (size * 10.0).round() / 10.0,
        mass: (mass * 10.0).round() / 10.0,
        lifted_by: lifted_by.map(|(lifter, ..)| lifter),
        assumed_size: stand_in.is_some(),
        assumed_mass: stated.is_none(),
        waypoint: None,
    })
}

/// By the material that the entity breaks as.
fn density(shapes: Shapes, entity: &Entity) -> f32 {
    let material = match entity.number("material") as i32 {
        1 => "wood",
        2 => "metal",
        4 | 8 => "concrete",
        _ => "default",
    };
    let densities = &shapes.profile.stock.densities;
    densities.get(material).or(densities.get("default")).copied().unwrap_or(0.0)
}

/// Lowest first.
pub fn steps(shapes: Shapes, boxes: &[LooseBox]) -> Vec<Step> {
    let Shapes { map, profile, .. } = shapes;
    let mut weapons =
        profile.body.weapons.iter().map(String::as_str).chain(map.entities.iter().map(Entity::class));
    let has_gun = weapons.any(|class| Entities::matches(&profile.entities.gravity_guns, class));
    let is_lifted =
        |loose: &LooseBox| loose.lifted_by.is_some_and(|lifter| lifter == Lifter::Hands || has_gun);
    let mut steps: Vec<Step> = Vec::new();
    for (loose, index) in boxes.iter().zip(0..).filter(|(loose, _)| is_lifted(loose)) {
        let (width, height) = (loose.size.xy().min_element().round(), loose.size.z.floor());
        match steps.iter_mut().find(|step| (step.width, step.height) == (width, height)) {
            Some(step) => step.boxes.push(index),
            None => steps.push(Step { width, height, boxes: vec![index] }),
        }
    }
    let highest_jump = crate::proof::Envelope::new(profile, false).rise;
    steps.retain(|step| step.height < highest_jump);
    steps.sort_by_key(|step| std::cmp::Reverse((step.boxes.len(), step.height as u32)));
    steps.truncate(MOST_STEPS);
    steps.sort_by(|a, b| a.height.total_cmp(&b.height));
    steps
}
