//! Every state of a maze, from its spec alone. It shares no code with the generator or the solver.

use std::collections::HashMap;

use waysmith_mapgen::Spec;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Player {
    room: usize,
    has_gun: bool,
    has_scope: bool,
    carries: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    players: Vec<Player>,
    /// The rooms of those that lie, in order.
    boxes: Vec<usize>,
    is_taken: Vec<bool>,
    is_open: Vec<bool>,
}

pub struct BruteForceResult {
    pub is_solvable: bool,
    pub has_trap: bool,
}

pub fn room_of(spec: &Spec, name: &str) -> usize {
    spec.rooms.iter().position(|room| room.name.get_ref() == name).unwrap()
}

fn moves(spec: &Spec, climbable: &dyn Fn(usize) -> bool, state: &State, index: usize) -> Vec<State> {
    let (me, room) = (&state.players[index], |name: &toml::Spanned<String>| room_of(spec, name.get_ref()));
    let mut all = Vec::new();
    let mut add = |change: &dyn Fn(&mut State)| {
        let mut next = state.clone();
        change(&mut next);
        next.boxes.sort_unstable();
        all.push(next);
    };
    let lift = |next: &mut State, from: usize| {
        next.boxes.remove(next.boxes.iter().position(|at| *at == from).unwrap());
        next.players[index].carries = true;
    };
    let can_lift = |from: usize| me.has_gun && !me.carries && state.boxes.contains(&from);
    for (door, _) in spec.doors.iter().zip(&state.is_open).filter(|(_, is_open)| **is_open) {
        let [a, b] = door.between.0.each_ref().map(room);
        if me.room == a || me.room == b {
            add(&|next| next.players[index].room = a + b - me.room);
        }
    }
    for (number, wall) in spec.walls.iter().enumerate() {
        let (low, high) = (room(&wall.low), room(&wall.high));
        if me.room == high {
            add(&|next| next.players[index].room = low);
        }
        if me.room == high && can_lift(low) && climbable(number) {
            add(&|next| lift(next, low));
        }
        if me.room == low && !me.carries && state.boxes.contains(&low) && climbable(number) {
            add(&|next| next.players[index].room = high);
        }
    }
    for (number, weapon) in spec
        .weapons
        .iter()
        .enumerate()
        .filter(|(it, weapon)| !state.is_taken[*it] && room(&weapon.room) == me.room)
    {
        add(&|next| {
            next.is_taken[number] = true;
            next.players[index].has_gun |= weapon.class.get_ref() == "weapon_physcannon";
            next.players[index].has_scope |= weapon.class.get_ref() == "weapon_crossbow";
        });
    }
    if can_lift(me.room) {
        add(&|next| lift(next, me.room));
    }
    if me.carries {
        add(&|next| {
            next.boxes.push(me.room);
            next.players[index].carries = false;
        });
    }
    for button in spec.buttons.iter().filter(|_| !me.carries) {
        if button.room.as_ref().or(button.shot_from.as_ref().filter(|_| me.has_scope)).map(room)
            == Some(me.room)
        {
            let doors =
                button.toggles.iter().map(|door| door.get_ref()["door".len()..].parse::<usize>().unwrap());
            add(&|next| doors.clone().for_each(|door| next.is_open[door] ^= true));
        }
    }
    all
}

pub fn rule(spec: &Spec, climbable: &dyn Fn(usize) -> bool) -> BruteForceResult {
    let room = |name: &toml::Spanned<String>| room_of(spec, name.get_ref());
    let players = spec.spawns.iter().map(|spawn| Player {
        room: room(&spawn.room),
        has_gun: false,
        has_scope: false,
        carries: false,
    });
    let start = State {
        players: players.collect(),
        boxes: spec.boxes.iter().map(|it| room(&it.room)).collect(),
        is_taken: vec![false; spec.weapons.len()],
        is_open: spec.doors.iter().map(|door| door.open).collect(),
    };
    let (mut ids, mut states, mut parents, mut won) =
        (HashMap::from([(start.clone(), 0)]), vec![start], vec![Vec::new()], Vec::new());
    let (goal, mut id) = (room(spec.goal.as_ref().unwrap()), 0);
    while let Some(state) = states.get(id).cloned() {
        let is_won = state.players.iter().all(|player| player.room == goal);
        won.extend(is_won.then_some(id));
        for next in (0..state.players.len())
            .filter(|_| !is_won)
            .flat_map(|player| moves(spec, climbable, &state, player))
        {
            let child = *ids.entry(next.clone()).or_insert_with(|| {
                states.push(next);
                parents.push(Vec::new());
                states.len() - 1
            });
            parents[child].push(id);
        }
        id += 1;
    }
    let mut is_alive = vec![false; states.len()];
    while let Some(id) = won.pop() {
        if !std::mem::replace(&mut is_alive[id], true) {
            won.extend(&parents[id]);
        }
    }
    BruteForceResult { is_solvable: is_alive[0], has_trap: is_alive.contains(&false) }
}
