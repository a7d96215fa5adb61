//! Tracking which players and boxes are inside which triggers.

use glam::Vec3;
use waysmith_entity_io::TriggerCrossing;
use waysmith_game::Hull;
use waysmith_level::{Activation, DeviceId, DeviceInput, LooseBox, Mechanism};
use waysmith_map::Bounds;
use waysmith_physics::Player;

use super::{Simulation, SimulationSetup};
use crate::spot::GROUND_REACH;
use crate::target::{Subject, Target};

/// In seconds.
const DEFAULT_WAIT: f32 = 0.2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Occupant {
    Player(usize),
    Box(usize),
}

impl SimulationSetup<'_> {
    /// Each box that starts in a trigger, with that trigger's index among the controls.
    pub(super) fn first_box_contacts(&self) -> Vec<(usize, usize)> {
        let mut contacts = Vec::new();
        for (index, loose) in
            self.map_world.boxes().iter().enumerate().filter(|(_, it)| !it.starts_in.is_empty())
        {
            for (control, (target, _)) in self.controls.iter().enumerate() {
                if let Subject::Trigger(trigger) = target.subject
                    && target.means == Activation::Box
                    && loose.starts_in.contains(&trigger)
                {
                    contacts.push((index, control));
                }
            }
        }
        contacts
    }

    /// Whether a trigger for boxes is sure to notice the box with this index.
    fn notices(&self, target: &Target, index: usize) -> bool {
        let Subject::Trigger(trigger) = target.subject else { return false };
        self.map_world.boxes().get(index).is_none_or(|loose| !loose.refused_by.contains(&trigger))
    }
}

impl Simulation<'_> {
    /// Fires a trigger again for a player who has stayed in it. Returns whether the player is in it.
    pub fn retrigger(&mut self, player: &Player, device: DeviceId) -> bool {
        let is_inside = self.occupants.iter().any(|&(occupant, control)| {
            occupant == Occupant::Player(self.active_player) && self.control_device(control) == device
        });
        if is_inside {
            self.send(device, DeviceInput::Touch, player);
        }
        is_inside
    }

    /// Puts down the box with this index so that it fills `space`, or takes it out of the map if that is `None`.
    pub fn move_box(&mut self, player: &Player, index: usize, space: Option<Bounds>) {
        self.carried_boxes.retain(|(_, carried)| *carried != index);
        self.place_box(player, index, space);
    }

    /// How far a box that fills `space` must be raised to touch a plate, as one is that is held into it.
    pub fn rise_into(&self, plate: DeviceId, space: Bounds) -> f32 {
        let own = self
            .setup
            .controls
            .iter()
            .find(|(target, control)| control.device == plate && target.means == Activation::Box);
        own.filter(|(target, _)| target.bounds.min.z > space.max.z)
            .map_or(0.0, |(target, _)| target.bounds.centre().z - space.centre().z)
    }

    /// Has the active player pick up the box with this index. It goes on tripping the triggers that it meets.
    pub fn carry_box(&mut self, player: &Player, index: usize) {
        self.weapon_used_at = Some(self.now);
        self.move_box(player, index, None);
        self.carried_boxes.push((self.active_player, index));
    }

    /// The index of the box that the active player carries.
    pub fn carried_box(&self) -> Option<usize> {
        self.carried_boxes.iter().find(|(carrier, _)| *carrier == self.active_player).map(|(_, index)| *index)
    }

    /// The triggers that the box with this index is in, as indices into the level's.
    pub fn triggers_holding(&self, index: usize) -> Vec<u32> {
        let contacts = self.box_contacts.iter().filter(|(own, _)| *own == index);
        let subjects = contacts.map(|(_, control)| &self.setup.controls[*control].0.subject);
        let mut triggers = Vec::from_iter(
            subjects.filter_map(|it| if let Subject::Trigger(id) = it { Some(*id) } else { None }),
        );
        triggers.dedup();
        triggers
    }

    /// A careful player holds a box above the eyes, and so clear of plates.
    fn move_carried_box(&mut self, player: &Player) {
        let Some(index) = self.carried_box() else { return };
        let Some(loose) = self.setup.map_world.boxes().get(index) else { return };
        let centre = self.eye(player) + Vec3::Z * (loose.size.z / 2.0 + 1.0);
        self.place_box(player, index, Some(Bounds::around([centre]).grown(loose.size / 2.0)));
    }

    fn place_box(&mut self, player: &Player, index: usize, space: Option<Bounds>) {
        for (control, (target, _)) in self.setup.controls.iter().enumerate() {
            if target.means != Activation::Box {
                continue;
            }
            self.box_contacts.retain(|contact| *contact != (index, control));
            if self.setup.notices(target, index) && space.is_some_and(|space| space.touches(&target.bounds)) {
                self.box_contacts.push((index, control));
            } else {
                self.set_inside(Occupant::Box(index), control, false, player);
            }
        }
        self.touch_triggers_with_boxes(player);
    }

    /// Whether the box with this index has been spawned or thawed, and not removed.
    pub fn has_box(&self, index: usize) -> bool {
        let condition = self.setup.map_world.boxes().get(index).and_then(LooseBox::loose_while);
        condition.is_none_or(|(device, state)| self.state(device).is_none_or(|now| now == state))
    }

    /// A box or a trigger may come or go while the one lies in the other.
    fn touch_triggers_with_boxes(&mut self, player: &Player) {
        for contact in 0..self.box_contacts.len() {
            let (index, control) = self.box_contacts[contact];
            let is_inside = self.has_box(index) && self.setup.controls[control].0.is_present(&self.world);
            self.set_inside(Occupant::Box(index), control, is_inside, player);
        }
    }

    /// `before` is the player at the start of the tick.
    pub(super) fn touch_triggers(&mut self, before: &Player, player: &Player) {
        if player.teleports > before.teleports {
            // The tick does not record where the teleport was touched, so this overshoots it.
            let position = before.position + before.velocity * 2.0 * self.world.profile.server.tick_seconds;
            let mut entering = *before;
            entering.position = position;
            self.touch_triggers_at(&entering);
        }
        self.touch_triggers_at(player);
        self.move_carried_box(player);
        self.touch_triggers_with_boxes(player);
        self.refire(player);
    }

    /// A trigger fires `OnTrigger` again each time that its `wait` is over.
    fn refire(&mut self, player: &Player) {
        let map_world = self.setup.map_world;
        let players = self.occupants.iter().filter(|(occupant, _)| matches!(occupant, Occupant::Player(_)));
        let occupied = Vec::from_iter(players.map(|(_, control)| self.setup.controls[*control].1));
        self.refires.retain(|(device, _)| occupied.iter().any(|control| control.device == *device));
        for control in occupied {
            let entity = map_world.entity(&control.label);
            if control.once || entity.get("ontrigger").is_none() {
                continue;
            }
            // A trigger with a long wait keeps that itself.
            let mechanism = &map_world.entity_io().devices[control.device.index()].mechanism;
            let keeps_wait = matches!(mechanism, Mechanism::Trigger { deaf_for, .. } if *deaf_for > 0.0);
            let next =
                self.now + if keeps_wait { DEFAULT_WAIT } else { entity.number_or("wait", DEFAULT_WAIT) };
            match self.refires.iter_mut().find(|(device, _)| *device == control.device) {
                None => self.refires.push((control.device, next)),
                Some((_, due)) if *due <= self.now => {
                    *due = next;
                    self.send(control.device, DeviceInput::Trigger, player);
                }
                Some(_) => {}
            }
        }
    }

    fn touch_triggers_at(&mut self, player: &Player) {
        let (feet, hull) = (player.position, player.hull(&self.world.profile.body));
        // A larger hull also touches the solid things that the player stands on or leans against.
        let grown_hull = Hull::new(2.0 * hull.half.x + 2.0, hull.height() + GROUND_REACH);
        let is_touched_from = |target: &Target, feet: Vec3| {
            let body =
                Bounds::around([feet, feet + Vec3::Z * hull.height()]).grown(hull.half.with_z(0.0) + 1.0);
            target.bounds.touches(&body)
                && target.is_stood_on(hull, feet) != Some(false)
                && target.is_touched(grown_hull, &[feet - Vec3::Z * GROUND_REACH; 2])
        };
        for (index, (target, control)) in self.setup.controls.iter().enumerate() {
            let touches = target.means == Activation::Touch
                && control.team.is_none_or(|team| self.team == Some(team))
                && target
                    .displacement(&self.world)
                    .is_some_and(|offset| is_touched_from(target, feet - offset));
            self.set_inside(Occupant::Player(self.active_player), index, touches, player);
        }
    }

    fn set_inside(&mut self, occupant: Occupant, control: usize, is_inside: bool, player: &Player) {
        if self.occupants.contains(&(occupant, control)) == is_inside {
            return;
        }
        let crossing = if is_inside {
            self.occupants.push((occupant, control));
            TriggerCrossing::Enter
        } else {
            self.occupants.retain(|entry| *entry != (occupant, control));
            TriggerCrossing::Leave
        };
        let device = self.control_device(control);
        let others = self
            .occupants
            .iter()
            .filter(|&&(other, its_control)| other != occupant && self.control_device(its_control) == device);
        let input = crossing.input(others.count());
        self.send(device, input, player);
    }

    fn control_device(&self, control: usize) -> DeviceId {
        self.setup.controls[control].1.device
    }
}
