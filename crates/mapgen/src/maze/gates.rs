//! Gives each door of a maze what opens it.
//!
//! Rooms are opened in the floor plan's order, each by something in the rooms before it. After each, the players can get
//! to and fro among all that are open, if need be with each other's help. So the maze can be finished. What opens the
//! next room goes into a dead end that has no use yet, so that side rooms matter.

use fastrand::Rng;
use waysmith_game::Profile;

use super::MazeWishes;
use super::counts::MazeCounts;
use super::floor_plan::{Entrance, FloorPlan};
use super::tree::{closed_door, door_name, room_name, weapons_for};
use crate::spec::{
    ButtonGroupSpec, ButtonSpec, ItemSpec, KeySpec, PlateSpec, Spec, Two, Weight, WindowSpec, unspanned,
};

/// A room gets no more buttons, keys and plates than this by choice.
const MAX_CONTROLS_PER_ROOM: usize = 3;
/// How long a timed door stays open: long enough for a run through one room, or through the next as well.
const SECONDS_FOR_A_PARTNER: f32 = 2.0;
const SECONDS_FOR_A_RUN: f32 = 3.0;

/// What opens a door.
#[derive(Clone, Copy, PartialEq)]
enum Gate {
    Button,
    ShotButton,
    Window,
    Key,
    Group,
    Timer,
    Plate,
}

#[derive(Clone, Default)]
struct GatedRoom {
    /// The index of the door into it.
    door: Option<usize>,
    /// The first of the rooms among which a player moves without help, and of those among which a box is carried.
    zone: usize,
    carry_zone: usize,
    /// The room of its door's button, if that is pushed and does nothing else.
    plain_button: Option<usize>,
    /// The rooms that players must get to before this one, besides its parent.
    needs: Vec<usize>,
    /// No player gets into it, or opens it and goes on, alone.
    takes_help: bool,
    takes_all: bool,
    controls: usize,
    has_shaft: bool,
    has_box: bool,
}

struct GateBuilder<'a> {
    plan: &'a FloorPlan,
    counts: &'a MazeCounts,
    wishes: MazeWishes,
    spec: Spec,
    rooms: Vec<GatedRoom>,
    /// The rooms that players can get to by now.
    open: Vec<usize>,
    /// Those of them that are dead ends, and have nothing that is needed.
    unused: Vec<usize>,
    spare_borders: Vec<[usize; 2]>,
    spare_boxes: usize,
    /// The room after the last fall with no way back. Weapons lie there, and help is needed only from there on, since
    /// a player who has fallen can give none.
    base: usize,
    /// The percentages of controls that go into a dead end if there is one, that lie near their door, and that flip a
    /// second door.
    thoroughness: u8,
    nearness: u8,
    mischief: u8,
    random: Rng,
}

/// Adds the doors and all that opens them. `None` if there is no space for something, or a wish is not met.
pub fn add(
    spec: Spec,
    plan: &FloorPlan,
    counts: &MazeCounts,
    wishes: MazeWishes,
    profile: &Profile,
    variations: &[u32],
    random: &mut Rng,
) -> Option<Spec> {
    let on_walls = plan.entrances.iter().filter(|it| matches!(it, Entrance::WallWithBox(_))).count();
    let mut builder = GateBuilder {
        plan,
        counts,
        wishes,
        spec,
        rooms: vec![GatedRoom::default(); counts.rooms],
        open: vec![0],
        unused: Vec::new(),
        spare_borders: plan.spare.clone(),
        spare_boxes: counts.boxes - on_walls,
        base: plan.order.iter().copied().rfind(|room| *room == 0 || plan.entrances[*room].is_final())?,
        thoroughness: if wishes.every_room || random.bool() { 100 } else { random.u8(..100) },
        nearness: random.u8(20..90),
        mischief: random.u8(..70),
        random: random.fork(),
    };
    let (gates, seeds) = (builder.choose_gates()?, Vec::from_iter(plan.order.iter().map(|_| random.u64(..))));
    for (&room, seed) in plan.order.iter().zip(seeds).skip(1) {
        builder.random.seed(seed ^ u64::from(variations.get(room).copied().unwrap_or(0)));
        builder.open_room(room, gates[room])?;
    }
    builder.add_loop_doors()?;
    builder.scatter_spare_boxes()?;
    if !builder.meets_wishes() {
        return None;
    }
    let mut spec = builder.spec;
    spec.weapons = weapons_for(&spec, profile, builder.base);
    shuffle_buttons(&mut spec, random);
    Some(spec)
}

/// Else their numbers would tell the order in which to press them.
fn shuffle_buttons(spec: &mut Spec, random: &mut Rng) {
    let mut numbered = Vec::from_iter(std::mem::take(&mut spec.buttons).into_iter().enumerate());
    random.shuffle(&mut numbered);
    for name in spec.button_groups.iter_mut().flat_map(|group| group.buttons.get_mut()) {
        let new = numbered.iter().position(|(old, _)| *name.get_ref() == format!("button{old}"));
        *name = unspanned(format!("button{}", new.unwrap_or_default()));
    }
    spec.buttons = numbered.into_iter().map(|(_, button)| button).collect();
}

impl GateBuilder<'_> {
    fn chance(&mut self, percent: u8) -> bool {
        self.random.u8(..100) < percent
    }

    fn can_have_help(&self, room: usize) -> bool {
        self.counts.players > 1 && self.is_past_base(room)
    }

    fn is_past_base(&self, room: usize) -> bool {
        self.plan.tree.is_behind(room, self.base)
    }

    /// By room.
    fn choose_gates(&mut self) -> Option<Vec<Gate>> {
        let counts = self.counts;
        let mut free =
            Vec::from_iter((1..counts.rooms).filter(|room| self.plan.entrances[*room] == Entrance::Door));
        self.random.shuffle(&mut free);
        let mut gates = vec![Gate::Button; counts.rooms];
        for (gate, count) in [
            (Gate::Plate, counts.plates),
            (Gate::Group, counts.button_groups),
            (Gate::Window, counts.windows),
            (Gate::Timer, counts.timed_doors),
            (Gate::Key, counts.keys),
            (Gate::ShotButton, counts.shot_buttons),
        ] {
            for _ in 0..count {
                let fits = |room: &usize| matches!(gate, Gate::Timer | Gate::Key) || self.is_past_base(*room);
                gates[free.remove(free.iter().position(fits)?)] = gate;
            }
        }
        Some(gates)
    }

    /// Chooses where something goes that `room` needs, among the open rooms that `fits`.
    fn choose_room(&mut self, room: usize, fits: impl Fn(&Self, usize) -> bool) -> Option<usize> {
        let has_space = |it: &usize| self.rooms[*it].controls < MAX_CONTROLS_PER_ROOM && fits(self, *it);
        let mut choices = Vec::from_iter(self.open.iter().copied().filter(has_space));
        let dead_end = self.unused.iter().position(|it| choices.contains(it));
        let chosen = match dead_end {
            Some(index) if self.chance(self.thoroughness) => self.unused[index],
            _ => {
                if self.chance(self.nearness) {
                    choices.drain(..choices.len().saturating_sub(2));
                }
                self.random.choice(choices)?
            }
        };
        self.unused.retain(|it| *it != chosen);
        self.rooms[room].needs.push(chosen);
        self.rooms[chosen].controls += 1;
        Some(chosen)
    }

    fn open_room(&mut self, room: usize, gate: Gate) -> Option<()> {
        let parent = self.plan.tree.parents[room];
        let (zone, carry_zone) = (self.rooms[parent].zone, self.rooms[parent].carry_zone);
        (self.rooms[room].zone, self.rooms[room].carry_zone) = match (self.plan.entrances[room], gate) {
            (Entrance::Door, Gate::Timer | Gate::Plate)
            | (Entrance::WallWithBox(_) | Entrance::Fall { .. }, _) => (room, room),
            (Entrance::Door, _) => (zone, carry_zone),
            (Entrance::Lift(_) | Entrance::Ladder(_), _) => (zone, room),
        };
        match self.plan.entrances[room] {
            Entrance::Door => self.add_door(room, gate)?,
            Entrance::WallWithBox(_) if !self.is_past_base(room) => return None,
            Entrance::WallWithBox(1) => self.add_box_for(room, carry_zone)?,
            Entrance::WallWithBox(_) => self.put_box(room),
            Entrance::Fall { has_way_back: false, .. } => (self.open, self.unused) = Default::default(),
            Entrance::Fall { .. } | Entrance::Lift(_) | Entrance::Ladder(_) => {}
        }
        self.open.push(room);
        if self.plan.tree.is_leaf(room) {
            self.unused.push(room);
        }
        Some(())
    }

    fn add_door(&mut self, room: usize, gate: Gate) -> Option<()> {
        let door = self.spec.doors.len();
        self.spec.doors.push(closed_door([self.plan.tree.parents[room], room]));
        self.rooms[room].door = Some(door);
        match gate {
            Gate::Button => self.add_button(room, door)?,
            Gate::ShotButton => {
                let from = self.choose_room(room, |builder, it| !builder.rooms[it].has_shaft)?;
                self.rooms[from].has_shaft = true;
                self.spec
                    .buttons
                    .push(ButtonSpec { shot_from: Some(room_name(from)), ..self.button_for(door, from) });
            }
            Gate::Window => {
                let from = self.choose_room(room, |builder, it| {
                    builder.level_border(|rooms| rooms.contains(&it)).is_some()
                })?;
                let [a, b] = self.spare_borders.remove(self.level_border(|rooms| rooms.contains(&from))?);
                self.spec.windows.push(WindowSpec { between: Two([a, b].map(room_name)) });
                let (room, shot_from) = (Some(room_name(a + b - from)), Some(room_name(from)));
                self.spec.buttons.push(ButtonSpec { room, shot_from, ..self.button_for(door, from) });
            }
            Gate::Key => {
                let place = room_name(self.choose_room(room, |_, _| true)?);
                self.spec.keys.push(KeySpec { name: None, room: place, unlocks: vec![door_name(door)] });
            }
            Gate::Group => self.add_group(room, door)?,
            Gate::Timer => self.add_timer(room, door)?,
            Gate::Plate => self.add_plate(room, door)?,
        }
        Some(())
    }

    /// A button that is worked from `place`. Whoever shuts a partner in and then leaves may need that partner to get back,
    /// so a maze without traps has no button that closes anything there.
    fn button_for(&self, door: usize, place: usize) -> ButtonSpec {
        let doors = vec![door_name(door)];
        if self.wishes.trap_free && self.plan.tree.way_back(place).any(|it| self.rooms[it].takes_help) {
            return ButtonSpec { opens: doors, ..ButtonSpec::default() };
        }
        ButtonSpec { toggles: doors, ..ButtonSpec::default() }
    }

    /// The index of a spare border between two rooms of one height.
    fn level_border(&self, fits: impl Fn([usize; 2]) -> bool) -> Option<usize> {
        self.spare_borders
            .iter()
            .position(|&[a, b]| self.plan.storeys[a] == self.plan.storeys[b] && fits([a, b]))
    }

    /// It may also shut a door that was opened earlier. If that is behind the player, a partner has to open it again.
    fn add_button(&mut self, room: usize, door: usize) -> Option<()> {
        let (place, plan) = (self.choose_room(room, |_, _| true)?, self.plan);
        let mut button = self.button_for(door, place);
        let locks_in = |other: usize| plan.tree.is_behind(place, other);
        let can_be_reopened = |other: &usize| {
            let zone = self.rooms[place].zone;
            !button.toggles.is_empty()
                && self.rooms[*other].zone == zone
                && self.rooms[*other].plain_button.is_some_and(|it| self.rooms[it].zone == zone)
                && (!locks_in(*other) || (self.can_have_help(*other) && *other != self.base))
        };
        let takes_help = |other: &usize| {
            locks_in(*other) && !plan.tree.is_behind(room, *other) && !plan.has_other_exit(*other)
        };
        // A door that nobody passes again would be shut for nothing.
        let is_in_the_way = |other: &usize| locks_in(*other) || plan.tree.is_behind(room, *other);
        let mut others =
            Vec::from_iter(self.open.iter().copied().filter(can_be_reopened).filter(is_in_the_way));
        let lacks_help = self.wishes.cooperation && !self.rooms.iter().any(|it| it.takes_help);
        let must_lock_in = lacks_help && others.iter().any(takes_help);
        if must_lock_in {
            others.retain(takes_help);
        }
        match self.random.choice(others).filter(|_| must_lock_in || self.chance(self.mischief)) {
            Some(other) => {
                button.toggles.extend(self.rooms[other].door.map(door_name));
                self.rooms[room].takes_help = takes_help(&other);
            }
            None => self.rooms[room].plain_button = Some(place),
        }
        self.spec.buttons.push(ButtonSpec { room: Some(room_name(place)), ..button });
        Some(())
    }

    fn add_group(&mut self, room: usize, door: usize) -> Option<()> {
        let mut buttons = Vec::new();
        for _ in 0..self.counts.players {
            let place = self.choose_room(room, |builder, it| !builder.rooms[room].needs.contains(&it))?;
            buttons.push(unspanned(format!("button{}", self.spec.buttons.len())));
            self.spec.buttons.push(ButtonSpec { room: Some(room_name(place)), ..ButtonSpec::default() });
        }
        let (buttons, opens) = (unspanned(buttons), vec![door_name(door)]);
        self.spec.button_groups.push(ButtonGroupSpec {
            buttons,
            opens,
            toggles: Vec::new(),
            closes: Vec::new(),
        });
        (self.rooms[room].takes_help, self.rooms[room].takes_all) = (true, true);
        Some(())
    }

    fn add_opener(&mut self, place: usize, door: usize) {
        let (room, opens) = (Some(room_name(place)), vec![door_name(door)]);
        self.spec.buttons.push(ButtonSpec { room, opens, ..ButtonSpec::default() });
    }

    /// The button behind a door, for the way back and for letting the others in.
    fn add_inner_button(&mut self, room: usize, door: usize) {
        self.rooms[room].controls += 1;
        self.add_opener(room, door);
    }

    /// Its button is too far for a run if a partner can wait at the door, and else in the room before it.
    fn add_timer(&mut self, room: usize, door: usize) -> Option<()> {
        let parents = &self.plan.tree.parents;
        let before = parents[room];
        let is_far = |builder: &Self, it: usize| {
            builder.rooms[it].zone == builder.rooms[before].zone
                && parents[it] != before
                && ![before, parents[before]].contains(&it)
        };
        let far = if self.can_have_help(room) { self.choose_room(room, is_far) } else { None };
        let place = far.or_else(|| self.choose_room(room, |_, it| it == before))?;
        let seconds = if far.is_some() { SECONDS_FOR_A_PARTNER } else { SECONDS_FOR_A_RUN };
        self.spec.doors[door].closes_after = Some(unspanned(seconds));
        self.rooms[room].takes_help = far.is_some();
        self.add_opener(place, door);
        self.add_inner_button(room, door);
        Some(())
    }

    fn add_plate(&mut self, room: usize, door: usize) -> Option<()> {
        let place = self.choose_room(room, |_, _| true)?;
        let weight = if self.spare_boxes > 0 { Weight::Box } else { Weight::Player };
        self.spec.plates.push(PlateSpec {
            name: None,
            room: room_name(place),
            holds: vec![door_name(door)],
            weight,
        });
        if weight == Weight::Box {
            self.spare_boxes -= 1;
            return self.add_box_for(room, self.rooms[place].carry_zone);
        }
        self.rooms[room].takes_help = true;
        self.add_inner_button(room, door);
        Some(())
    }

    fn add_box_for(&mut self, room: usize, carry_zone: usize) -> Option<()> {
        let fits = |builder: &Self, it: usize| {
            builder.rooms[it].carry_zone == carry_zone && !builder.rooms[it].has_box
        };
        let place = self.choose_room(room, fits)?;
        self.put_box(place);
        Some(())
    }

    fn put_box(&mut self, room: usize) {
        self.rooms[room].has_box = true;
        self.spec.boxes.push(ItemSpec { room: room_name(room) });
    }

    fn scatter_spare_boxes(&mut self) -> Option<()> {
        for _ in 0..self.spare_boxes {
            let room = self
                .random
                .choice(Vec::from_iter((0..self.rooms.len()).filter(|it| !self.rooms[*it].has_box)))?;
            self.put_box(room);
        }
        Some(())
    }

    /// Each is a short cut, which is opened from the room that players get to later.
    fn add_loop_doors(&mut self) -> Option<()> {
        let (plan, goal) = (self.plan, self.plan.tree.goal());
        while self.spec.doors.len() < self.counts.doors.unwrap_or(0) {
            let border =
                self.level_border(|rooms| !rooms.contains(&goal)).or_else(|| self.level_border(|_| true))?;
            let rooms = self.spare_borders.remove(border);
            self.add_opener(*plan.order.iter().rfind(|room| rooms.contains(room))?, self.spec.doors.len());
            self.spec.doors.push(closed_door(rooms));
        }
        self.counts.doors.is_none_or(|doors| doors == self.spec.doors.len()).then_some(())
    }

    fn meets_wishes(&self) -> bool {
        let mut is_needed = vec![false; self.rooms.len()];
        is_needed[self.plan.tree.goal()] = true;
        for &room in self.plan.order.iter().rev() {
            if is_needed[room] {
                for other in self.rooms[room].needs.iter().chain([&self.plan.tree.parents[room]]) {
                    is_needed[*other] = true;
                }
            }
        }
        let needed =
            || self.rooms.iter().zip(&is_needed).filter(|(_, is_needed)| **is_needed).map(|(room, _)| room);
        (!self.wishes.every_room || needed().count() == self.rooms.len())
            && (!self.wishes.cooperation || needed().any(|room| room.takes_help))
            && (!self.wishes.all_together || needed().any(|room| room.takes_all))
    }
}
