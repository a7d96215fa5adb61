//! The finding for one way into a trap.

use glam::Vec3;
use waysmith_level::{EntityRef, Level, Link, LinkKind};
use waysmith_planner::{Action, Name, Passage, PuzzleState, Step};
use waysmith_puzzle::{Optimism, passage_kind};

use crate::case::Case;
use crate::solving::Attempt;
use crate::words::{count, entity, list};
use crate::{Finding, Rule};

pub fn finding(case: &Case, level: &Level, attempt: &Attempt, steps: &[Step], loss: &str) -> Option<Finding> {
    let (puzzle, (last, before)) = (&attempt.model.puzzle, steps.split_last()?);
    let mut game = PuzzleState::new(puzzle);
    before.iter().for_each(|step| game.take(*step));
    let (values, load) = (game.values().to_vec(), game.load_of(last.player));
    let label = |name: &Name| name.entity.map(|index| case.field.label(index as usize));
    let mut entities: Vec<EntityRef> = Vec::from_iter(match last.action {
        Action::Press { control } => label(&puzzle.controls[control].name),
        Action::Load { plate, .. } | Action::Unload { plate, .. } => label(&puzzle.plates[plate].name),
        _ => None,
    });
    let link = match last.action {
        Action::Pass { passage } | Action::Climb { passage, .. } => {
            link_of(case, level, attempt, &puzzle.passages[passage])
        }
        _ => None,
    };
    entities.extend(
        link.iter().flat_map(|link| &link.touches).map(|it| level.triggers[*it as usize].label.clone()),
    );
    let here = case.routes.ids().find(|id| attempt.home(*id) == Some(game.region_of(last.player)));
    let position: Vec3 = (entities.first().map(|label| label.position))
        .or(link.map(|link| level.ends(link).0))
        .unwrap_or_else(|| here.map_or(case.home(), |id| case.position(id)));
    let position = link.map_or(position, |link| position.with_z(level.ends(link).0.z));
    game.take(*last);
    let changed =
        puzzle.variables.iter().zip(values.iter().zip(game.values())).filter(|(_, (old, new))| old != new);
    let changed = Vec::from_iter(
        changed.filter_map(|(variable, _)| label(&variable.name)).filter(|it| !entities.contains(it)),
    );
    // A step that only lets time pass is as good as standing still.
    let timed = puzzle.window.filter(|clock| values[*clock] != 0 && changed.is_empty() && link.is_none());
    let remedy = match (changed.is_empty(), link) {
        _ if timed.is_some() => "let players set it off again, or keep the way open".into(),
        (false, _) => format!(
            "let players undo what this does to {}, or keep them from this step until it is safe",
            list(changed.iter().map(entity))
        ),
        (true, Some(_)) => {
            "add a way back, or keep players from going this way before they have what they need".into()
        }
        (true, None) => "let players undo this step, or keep them from it until it is safe".into(),
    };
    let mut words = attempt.words(steps);
    if timed.is_some() {
        *words.last_mut()? = format!("{} lets the time run out", puzzle.players[last.player].name);
    }
    let triggers =
        link.and(entities.first()).map(|trigger| format!("the last step sets off {}", entity(trigger)));
    let message = format!("soft-lock after {}: {loss} when {}", count(steps.len(), "step"), words.last()?);
    let carried = load.and_then(|load| label(&puzzle.boxes[load].name));
    let mut finding = Finding::new(Rule::SoftLock, position, message, remedy).after(words).noting(triggers);
    finding.replay = case.replay(level, attempt, steps);
    if let Some(link) = link.filter(|_| entities.is_empty() && changed.is_empty()) {
        finding = finding.about(case.area(link.to));
    }
    Some(
        finding
            .involving(entities)
            .involving(changed)
            .involving(carried)
            .doubting(doubt(case, level, attempt, link)),
    )
}

/// A link that a passage stands for: the one that sets something off, or else the one that cannot be walked back.
fn link_of<'a>(case: &Case, level: &'a Level, attempt: &Attempt, passage: &Passage) -> Option<&'a Link> {
    let is_between = |link: &Link| attempt.home(link.to).is_none();
    let after =
        case.routes.after(case.routes.ids().filter(|id| attempt.home(*id) == Some(passage.from)), is_between);
    let ends = case.routes.ids().filter(|id| attempt.home(*id) == Some(passage.to));
    let before = case.routes.before(ends, |link| attempt.home(link.from).is_none());
    let links = level.links.iter().filter(|link| {
        after.get(link.from.index()) == Some(&true) && before.get(link.to.index()) == Some(&true)
    });
    links.min_by_key(|link| {
        (link.touches.is_empty() == passage.event.is_some(), passage_kind(link.kind) != passage.kind)
    })
}

fn doubt(case: &Case, level: &Level, attempt: &Attempt, link: Option<&Link>) -> Option<String> {
    let of_wiring = attempt.model.doubts.iter().find(|doubt| !doubt.affects.is_empty()).filter(|_| {
        Attempt::to_the_very_end(level, Optimism::Hopeful).solver().has_trap(&case.budget) == Ok(false)
    });
    let (from, to) = link
        .filter(|link| link.kind != LinkKind::Teleport && link.touches.is_empty())
        .map(|link| level.ends(link))
        .unzip();
    let way_back =
        from.zip(to).filter(|(from, to)| from.z - to.z > case.jump.height).and_then(|(from, to)| {
            case.limits().prop_near(to).or_else(|| case.limits().at_move(case, to, from.z - to.z))
        });
    of_wiring.map(ToString::to_string).or(way_back).or_else(|| case.goal_may_lead_back())
}
