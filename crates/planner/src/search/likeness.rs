//! Differences between placements that cannot matter: which of two like players or boxes is where, and
//! things that nothing asks for.

use crate::rules::Placement;
use crate::{Action, Fact, PassageKind, Puzzle, Tools};

pub struct Likeness {
    /// For each box, the first that is like it.
    pub boxes: Vec<usize>,
    /// Of like players, boxes and weapons, where there are several.
    groups: [Vec<Vec<usize>>; 3],
    pub useful_tools: Tools,
    pub boxes_matter: bool,
    is_useful_weapon: Vec<bool>,
}

/// For each of some things, the first that is like it.
fn firsts(count: usize, are_alike: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let mut kinds: Vec<usize> = Vec::new();
    let first = |index| {
        kinds.iter().copied().find(|first| are_alike(*first, index)).unwrap_or_else(|| {
            kinds.push(index);
            index
        })
    };
    (0..count).map(first).collect()
}

fn groups(firsts: &[usize]) -> Vec<Vec<usize>> {
    let mut groups = vec![Vec::new(); firsts.len()];
    firsts.iter().enumerate().for_each(|(index, first)| groups[*first].push(index));
    groups.retain(|group| group.len() > 1);
    groups
}

/// By insertion, since one step leaves at most one member out of place.
fn sort_within<T: Ord>(items: &mut [T], group: &[usize]) {
    for last in 1..group.len() {
        for pair in group[..=last].windows(2).rev() {
            if items[pair[0]] <= items[pair[1]] {
                break;
            }
            items.swap(pair[0], pair[1]);
        }
    }
}

impl Likeness {
    pub fn of(puzzle: &Puzzle) -> Self {
        let (facts, goal) = (puzzle.goal.places.facts(), puzzle.goal.places.renamed(&|fact| fact));
        let swap = |a: usize, b: usize| {
            move |index| [(a, b), (b, a)].iter().find(|it| it.0 == index).map_or(index, |it| it.1)
        };
        let teams_matter = puzzle.all_needs().any(|needs| needs.team.is_some());
        let players = firsts(puzzle.players.len(), |a, b| {
            (!teams_matter || puzzle.players[a].team == puzzle.players[b].team)
                && goal == goal.renamed(&|fact| fact.with_players(swap(a, b)))
        });
        let climbs = Vec::from_iter(puzzle.passages.iter().filter(|way| way.kind == PassageKind::Climb));
        let boxes = firsts(puzzle.boxes.len(), |a, b| {
            let is_named = |fact: &Fact| matches!(fact, Fact::Carries(_, load) if [a, b].contains(load));
            let swapped = |fact| match fact {
                Fact::BoxAt(load, region) => Fact::BoxAt(swap(a, b)(load), region),
                _ => fact,
            };
            puzzle.boxes[a].tool == puzzle.boxes[b].tool
                && climbs.iter().all(|way| way.on_boxes.contains(&a) == way.on_boxes.contains(&b))
                && !facts.iter().any(is_named)
                && goal == goal.renamed(&swapped)
        });
        // Any step at all may let a window's only chance go by.
        let is_timed = puzzle.window.is_some();
        let boxes_matter = !puzzle.boxes.is_empty()
            && (is_timed
                || !climbs.is_empty()
                || !puzzle.plates.is_empty()
                || facts.iter().any(|fact| fact.is_about_boxes())
                || puzzle.players.iter().any(|player| player.carries.is_some()));
        let marks =
            facts.iter().filter_map(|fact| if let Fact::Has(_, mark) = fact { Some(*mark) } else { None });
        let useful_tools = (puzzle.controls.iter().map(|control| control.tool))
            .chain(marks)
            .chain(boxes_matter.then_some(Tools::GRAVITY))
            .fold(Tools::NONE, |all, tools| all | tools);
        let is_named = |weapon: usize| facts.contains(&Fact::Lies(weapon));
        let use_of = |weapon: usize| puzzle.weapons[weapon].tools & useful_tools;
        let weapons = firsts(puzzle.weapons.len(), |a, b| {
            (puzzle.weapons[a].region, use_of(a)) == (puzzle.weapons[b].region, use_of(b))
                && !is_named(a)
                && !is_named(b)
        });
        let is_useful = |weapon| {
            is_timed
                || is_named(weapon)
                || !puzzle.players.iter().all(|it| puzzle.tools_of(it).has(use_of(weapon)))
        };
        Self {
            groups: [&players, &boxes, &weapons].map(|firsts| groups(firsts)),
            is_useful_weapon: (0..weapons.len()).map(is_useful).collect(),
            boxes,
            useful_tools,
            boxes_matter,
        }
    }

    pub fn may_matter(&self, action: Action) -> bool {
        match action {
            Action::Take { weapon } => self.is_useful_weapon[weapon],
            Action::Lift { .. } | Action::Hoist { .. } => self.boxes_matter,
            _ => true,
        }
    }

    /// Makes like placements equal.
    pub fn normalise(&self, placement: &mut Placement) {
        for stance in &mut placement.players {
            stance.carries = stance.carries.map(|load| self.boxes[load as usize] as u32);
        }
        self.groups[1].iter().for_each(|group| sort_within(&mut placement.boxes, group));
        self.order_players(placement);
    }

    /// The part of that which leaves the boxes alone.
    pub fn order_players(&self, placement: &mut Placement) {
        placement.players.iter_mut().for_each(|stance| stance.tools = stance.tools & self.useful_tools);
        let [players, _, weapons] = &self.groups;
        players.iter().for_each(|group| sort_within(&mut placement.players, group));
        weapons.iter().for_each(|group| sort_within(&mut placement.weapons, group));
    }
}
