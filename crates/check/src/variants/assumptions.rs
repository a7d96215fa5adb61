//! The assumptions of `MAP.toml`: writing each into a variant, and telling which no longer fit or are not needed.

use glam::Vec3;
use waysmith_files::closest_name;
use waysmith_game::{ASSUMED_ARRIVAL_CLASS, ASSUMED_EVENT_CLASS, EntityClass, EntityRole, Spawnflag};
use waysmith_level::{Claim, MapAssumption, Place};
use waysmith_map::{Bounds, Entity, NameIndex};
use waysmith_navgen::{GenerateError, GenerateInput};
use waysmith_physics::Shapes;

use super::picks::Check;
use super::{Variant, events, lenient, repairs};
use crate::finding::Finding;
use crate::report::{Assumption, AssumptionKind, MapReport, Verdict};
use crate::rule::Rule;
use crate::wording::quoted;

/// A position means the entities and props that are this near to it.
const SAME_POSITION: f32 = 4.0;
/// So many assumptions are each left out in turn, to see whether the map does without.
const MAX_TRIALS: usize = 16;

/// Checks `base` with the assumptions that fit it and that it needs, and reports the others.
pub fn check(input: GenerateInput, base: &Variant, check: &mut Check) -> Result<MapReport, GenerateError> {
    let places = Places::of(input);
    let (mut kept, mut findings) = (Vec::new(), Vec::new());
    for (index, assumption) in input.config.assumptions.iter().map(|it| it.get_ref()).enumerate() {
        match places.write(&assumption.claim, &mut base.clone()) {
            Ok(()) => kept.push((index, assumption)),
            Err(misfit) => findings.push(unfit(index, assumption, &misfit)),
        }
    }
    let variant_with = |assumptions: &[(usize, &MapAssumption)]| {
        let mut variant = base.clone();
        for (_, assumption) in assumptions {
            _ = places.write(&assumption.claim, &mut variant);
        }
        variant
    };
    let mut report = lenient::check(input, &variant_with(&kept), check)?;
    for (index, assumption) in kept.clone().into_iter().take(MAX_TRIALS) {
        if report.verdict != Verdict::Solvable {
            break;
        }
        let others = Vec::from_iter(kept.iter().copied().filter(|(other, _)| *other != index));
        let without = lenient::check(input, &variant_with(&others), check)?;
        findings.push(match (without.verdict, &assumption.claim) {
            (Verdict::Solvable, _) => needless(index, assumption),
            // An assumption settles a doubt. It does not take players through a wall that has been built since.
            (Verdict::Unsolvable, Claim::Passage { .. }) => {
                unfit(index, assumption, "it is proved that they do not")
            }
            _ => continue,
        });
        (report, kept) = (without, others);
    }
    repairs::name_cause(input, &variant_with(&kept), &mut report, check)?;
    report.findings.extend(findings);
    report.assumptions.extend(kept.iter().map(|(_, MapAssumption { claim, reason })| Assumption {
        reason: Some(reason.clone()),
        ..Assumption::new(AssumptionKind::Given, claim.to_string())
    }));
    Ok(report)
}

/// The map with all its assumptions that fit.
pub fn written(input: GenerateInput) -> Variant {
    let (places, mut variant) = (Places::of(input), Variant::of(input, None));
    for assumption in &input.config.assumptions {
        _ = places.write(&assumption.get_ref().claim, &mut variant);
    }
    variant
}

fn finding(rule: Rule, index: usize, assumption: &MapAssumption, fault: &str, remedy: &str) -> Finding {
    let position = match &assumption.claim {
        Claim::Fires { entity: Place::Position(at), .. }
        | Claim::DoesNotBlock(Place::Position(at))
        | Claim::Passage { from: Place::Position(at), .. } => *at,
        _ => Vec3::ZERO,
    };
    let claim = assumption.claim.to_string();
    let finding = Finding::new(rule, position, format!("the assumption that {claim} {fault}"), remedy);
    Finding { assumption: Some(index), ..finding.with_subject(&claim) }
}

fn unfit(index: usize, assumption: &MapAssumption, misfit: &str) -> Finding {
    let fault = format!("does not fit the map: {misfit}");
    finding(Rule::UnfitAssumption, index, assumption, &fault, "correct it in MAP.toml, or remove it")
}

fn needless(index: usize, assumption: &MapAssumption) -> Finding {
    finding(Rule::UnusedAssumption, index, assumption, "is not needed", "remove it from MAP.toml")
}

/// Looks up the places of `MAP.toml` in the original map. An error says why one does not fit.
struct Places<'a> {
    input: GenerateInput<'a>,
    names: NameIndex<'a>,
}

impl<'a> Places<'a> {
    fn of(input: GenerateInput<'a>) -> Self {
        Self { input, names: NameIndex::new(&input.map.entities) }
    }

    fn position_of(&self, index: usize) -> Vec3 {
        events::label(self.input, index).position
    }

    fn entities_at(&self, place: &Place) -> Vec<usize> {
        let all = 0..self.input.map.entities.len();
        match place {
            Place::Name(name) if name.contains(['/', '\\']) && self.names.first(name).is_none() => {
                all.filter(|it| is_model(self.input.map.entities[*it].text("model"), name)).collect()
            }
            Place::Name(name) => self.names.all_for_user_name(name),
            Place::Position(at) => {
                all.skip(1).filter(|it| self.position_of(*it).distance(*at) <= SAME_POSITION).collect()
            }
        }
    }

    fn nothing_at(&self, place: &Place) -> String {
        let Place::Name(name) = place else { return "nothing is there".into() };
        let known = self.input.map.entities.iter().map(|entity| entity.text("targetname"));
        match closest_name(name, known) {
            Some(meant) => format!("nothing has that name; did you mean {}?", quoted(meant)),
            None => "nothing has that name".into(),
        }
    }

    fn position(&self, place: &Place) -> Result<Vec3, String> {
        match place {
            Place::Position(at) => Ok(*at),
            Place::Name(_) => {
                Ok(self.position_of(*self.entities_at(place).first().ok_or_else(|| self.nothing_at(place))?))
            }
        }
    }

    fn write(&self, claim: &Claim, variant: &mut Variant) -> Result<(), String> {
        match claim {
            Claim::Fires { entity, output, at } => self.write_output(entity, output, at.as_ref(), variant),
            Claim::DoesNotBlock(place) => self.write_harmless(place, variant),
            Claim::Passage { from, to } => {
                let name = format!("assumed_arrival_{}", variant.map.entities.len());
                let arrival =
                    Entity::new(ASSUMED_ARRIVAL_CLASS).with("targetname", &name).with("target", "!player");
                variant.map.entities.push(arrival.with_vector("origin", self.position(to)?));
                variant.map.entities.push(
                    events::at(ASSUMED_EVENT_CLASS, self.position(from)?)
                        .with("ontrigger", format!("{name},Teleport,,0,-1")),
                );
                Ok(())
            }
            Claim::ArriveWith(things) => things.iter().try_for_each(|thing| write_belonging(thing, variant)),
        }
    }

    /// Moves the connections of an output to an event that players can wait for.
    fn write_output(
        &self,
        place: &Place,
        output: &str,
        at: Option<&Place>,
        variant: &mut Variant,
    ) -> Result<(), String> {
        let (entities, key) = (self.entities_at(place), output.to_ascii_lowercase());
        let mut has_output = false;
        for &index in &entities {
            let own = &self.input.map.entities[index];
            let bare = events::at(
                ASSUMED_EVENT_CLASS,
                at.map_or(Ok(self.position_of(index)), |at| self.position(at))?,
            );
            let (name, event) = (own.text("targetname"), events::relaying(bare.clone(), own, &key));
            if EntityRole::of(own) == EntityRole::ChangeLevel && key == "onchangelevel" && !name.is_empty() {
                variant.map.entities.push(bare.with("ontrigger", format!("{name},ChangeLevel,,0,-1")));
                has_output = true;
                continue;
            }
            if event == bare {
                continue;
            }
            has_output = true;
            variant.map.entities.push(event);
            variant.change(index, |own| own.without(&key));
        }
        match (has_output, entities.is_empty()) {
            (true, _) => Ok(()),
            (false, true) => Err(self.nothing_at(place)),
            (false, false) => Err("that output has no connection".into()),
        }
    }

    fn write_harmless(&self, place: &Place, variant: &mut Variant) -> Result<(), String> {
        let is_meant = |position: Vec3, model: &str| match place {
            Place::Name(path) => is_model(model, path),
            Place::Position(at) => at.distance(position) <= SAME_POSITION,
        };
        let GenerateInput { map, models, profile, .. } = self.input;
        let props = Vec::from_iter(
            map.props
                .iter()
                .map(|it| (it.placement.origin, &it.model))
                .filter(|(at, model)| is_meant(*at, model)),
        );
        // One of unknown shape stays, since it may still be what players climb on.
        variant
            .map
            .props
            .retain(|prop| !is_meant(prop.placement.origin, &prop.model) || models.pieces(prop).is_none());
        let instances =
            Vec::from_iter(map.missing_instances.iter().map(Entity::origin).filter(|at| is_meant(*at, "")));
        let entities = self.entities_at(place);
        if props.is_empty() && instances.is_empty() && entities.is_empty() {
            return Err(self.nothing_at(place));
        }
        variant.harmless.positions.extend(props.iter().map(|(at, _)| *at).chain(instances));
        for index in entities {
            variant.harmless.entities.insert(index as u32);
            variant.harmless.positions.push(map.entities[index].origin());
            if (Shapes { map, models, profile }).model_bounds(&map.entities[index]) != Bounds::EMPTY {
                variant.change(index, passable);
            }
        }
        Ok(())
    }
}

fn is_model(model: &str, typed: &str) -> bool {
    !model.is_empty() && model.replace('\\', "/").eq_ignore_ascii_case(&typed.replace('\\', "/"))
}

/// A prop that players walk through. Doors, walls and all else stay as solid as they are.
fn passable(entity: Entity) -> Entity {
    let class = EntityClass::of(&entity);
    if class.is_physical() {
        let flags = entity.number("spawnflags") as u32
            | EntityClass::loose_object(&entity).spawnflags(&[Spawnflag::Debris]);
        return entity.replacing("spawnflags", flags);
    }
    if class.role == EntityRole::DynamicProp { entity.replacing("solid", 0) } else { entity }
}

fn write_belonging(thing: &str, variant: &mut Variant) -> Result<(), String> {
    if variant.global_states().contains(thing) {
        variant.set_global(thing, true);
    } else if variant.profile.role(thing).is_pickup() {
        variant.give(thing);
    } else {
        return Err(format!("{} is no pickup of the game, and no global state of the map", quoted(thing)));
    }
    Ok(())
}
