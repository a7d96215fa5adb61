//! The blind spots that stand for files which were not found.

use glam::Vec3;
use waysmith_game::{EntityRole, Influence, missing_model_reach};
use waysmith_level::{Level, coordinates};
use waysmith_map::{Bounds, Entity, Placement, Prop};
use waysmith_navgen::GenerateInput;
use waysmith_physics::{Shapes, props_without_model};
use waysmith_sim::MapWorld;

use super::{BlindSpot, BlindSpotKind, Cue};
use crate::wording::quoted;

/// An instance may hold whole rooms.
const INSTANCE_REACH: f32 = 1024.0;

pub fn missing_models(input: GenerateInput) -> impl Iterator<Item = BlindSpot> {
    let mut props = props_without_model(input.map, input.models);
    // A frozen physics prop, unless a stock model stands in for it.
    let shapes = Shapes { map: input.map, models: input.models, profile: input.profile };
    let is_frozen = |it: &&Entity| EntityRole::of(it) == EntityRole::Physbox && shapes.is_obstacle(it);
    let frozen =
        input.map.entities.iter().filter(is_frozen).filter(|it| shapes.model_bounds(it) == Bounds::EMPTY);
    props.extend(frozen.filter_map(|it| shapes.prop(it)));
    props.into_iter().map(of_prop)
}

fn of_prop(prop: Prop) -> BlindSpot {
    let position = prop.placement.origin;
    let radius = missing_model_reach(&prop.model) * prop.placement.scale;
    BlindSpot {
        kind: BlindSpotKind::MissingModel,
        influences: &[Influence::Solid],
        reach: Bounds::around([position]).grown(Vec3::splat(radius)),
        cue: Cue::Start,
        thrown_from: None,
        position,
        entity: None,
        description: format!(
            "the shape of {} at {} is not known",
            quoted(&prop.model),
            coordinates(position)
        ),
    }
}

/// A loose prop of unknown shape may be too large and too heavy to get past.
pub fn loose_models<'a>(map_world: &'a MapWorld) -> impl Iterator<Item = BlindSpot> + 'a {
    let unknown = map_world.objects().iter().filter(|it| it.space.is_none() && !it.is_passable);
    unknown.filter_map(|object| {
        let prop = map_world.shapes().prop(&map_world.shapes().map.entities[object.entity])?;
        let spot = of_prop(Prop {
            placement: Placement { scale: prop.placement.scale, ..object.placement },
            ..prop
        });
        Some(BlindSpot { influences: &[Influence::Hinder], ..spot })
    })
}

pub fn instances(level: &Level) -> impl Iterator<Item = BlindSpot> {
    level.omissions.missing_instances.iter().map(|instance| BlindSpot {
        kind: BlindSpotKind::MissingInstance,
        influences: &[Influence::Solid, Influence::Hurt, Influence::Relocate],
        reach: Bounds::around([instance.entity.position]).grown(Vec3::splat(INSTANCE_REACH)),
        cue: Cue::Start,
        thrown_from: None,
        position: instance.entity.position,
        entity: None,
        description: format!(
            "the instance {}{} was not found",
            quoted(&instance.file),
            instance.entity.source
        ),
    })
}
