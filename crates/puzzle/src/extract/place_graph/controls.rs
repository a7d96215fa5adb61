//! Turns the level's tags into controls and plates.

use glam::Vec3;
use waysmith_level::{Activation, Control, DeviceInput, Link, Mechanism, Need, ShotRange, Tag};
use waysmith_planner::Tools;

use super::PlaceGraphBuilder;
use super::graph::PlaceControl;
use crate::extract::names;
use crate::extract::settling::DeviceAction;

/// A button or a trigger, and the means by which a tag says to activate it.
struct TaggedControl<'a> {
    control: &'a Control,
    /// The prefix of its symbol.
    kind: &'static str,
    /// An index into the level's buttons or triggers.
    index: usize,
    activation: Activation,
}

impl<'a> PlaceGraphBuilder<'a> {
    pub(super) fn add_controls_at(&mut self, waypoint: usize) {
        let level = self.level;
        for tag in &level.waypoints[waypoint].tags {
            let Some(tagged) = self.tagged_control(tag) else { continue };
            let Some((action, tool)) =
                self.action_for(&tagged, matches!(tag, Tag::Trigger { from_outside: true, .. }))
            else {
                continue;
            };
            let TaggedControl { control, kind, index, activation } = tagged;
            let tool = match tag {
                Tag::SeeButton { range: ShotRange::Melee, .. } => Tools::BREAKING,
                Tag::SeeButton { range: ShotRange::Near, .. } if self.causal_graph.is_optimistic => {
                    Tools::BREAKING
                }
                Tag::Trigger { by: Activation::Shoot, .. } if self.is_in_arms_reach(control, waypoint) => {
                    Tools::BREAKING
                }
                _ => tool,
            };
            let mut events_of = |action: DeviceAction| {
                self.events_by_team(waypoint, |_, team| {
                    if control.team.is_none() || control.team == team {
                        vec![(control.device, action)]
                    } else {
                        Vec::new()
                    }
                })
            };
            let unload_events =
                if activation == Activation::Box { events_of(DeviceAction::Leave) } else { Vec::new() };
            for (position, (team, event)) in events_of(action).into_iter().enumerate() {
                let Some(event) = event else { continue };
                self.graph.controls.push(PlaceControl {
                    name: names::entity_name(kind, index, &control.label),
                    place: waypoint,
                    tool,
                    requirements: self.requirements(tag.needs()),
                    team,
                    event,
                    unload_event: unload_events.get(position).and_then(|(_, event)| *event),
                    distance_left: 0.0,
                    lead_up: Vec::new(),
                });
            }
        }
    }

    /// Whether a player who is at a waypoint can walk up to an enemy. Optimistically, the enemy comes to the player.
    fn is_in_arms_reach(&self, enemy: &Control, waypoint: usize) -> bool {
        const FEW_STEPS: Vec3 = Vec3::new(128.0, 128.0, 48.0);
        let offset = enemy.label.position - self.level.waypoints[waypoint].position;
        self.causal_graph.is_optimistic || offset.abs().cmple(FEW_STEPS).all()
    }

    fn tagged_control(&self, tag: &Tag) -> Option<TaggedControl<'a>> {
        let level = self.level;
        let (controls, kind, index, activation) = match *tag {
            Tag::Button { button, .. } if level.buttons[button as usize].by.contains(&Activation::Use) => {
                (&level.buttons, "button", button, Activation::Use)
            }
            Tag::Button { button, .. } => (&level.buttons, "button", button, Activation::Touch),
            Tag::SeeButton { button, .. } => (&level.buttons, "button", button, Activation::Shoot),
            Tag::Trigger { trigger, by: Activation::Box, .. } => {
                (&level.triggers, "plate", trigger, Activation::Box)
            }
            Tag::Trigger { trigger, by, .. } => (&level.triggers, "trigger", trigger, by),
            _ => return None,
        };
        Some(TaggedControl { control: &controls[index as usize], kind, index: index as usize, activation })
    }

    /// Also returns the tool that the action takes. A trigger whose occupants are counted is entered and
    /// left by edges, so its control is to wait until it fires again.
    fn action_for(&self, tagged: &TaggedControl, from_outside: bool) -> Option<(DeviceAction, Tools)> {
        let is_breakable =
            self.level.devices[tagged.control.device.index()].mechanism == Mechanism::Breakable;
        Some(match tagged.activation {
            Activation::Use => (DeviceAction::Send(DeviceInput::Use), Tools::NONE),
            Activation::Shoot if is_breakable => (DeviceAction::Send(DeviceInput::Damage), Tools::BREAKING),
            Activation::Shoot => (DeviceAction::Send(DeviceInput::Damage), Tools::SHOOTING),
            Activation::Box => (DeviceAction::Enter, Tools::NONE),
            Activation::Stay => (DeviceAction::Send(DeviceInput::Trigger), Tools::NONE),
            Activation::Touch if !Self::is_volume(self.level, tagged.control) => {
                (DeviceAction::Send(DeviceInput::Touch), Tools::NONE)
            }
            Activation::Touch if self.counts_occupants[tagged.index] && !from_outside => {
                let device = tagged.control.device;
                let refires =
                    self.level.wires.iter().any(|wire| wire.from == device && wire.output == "ontrigger");
                return refires.then_some((DeviceAction::Send(DeviceInput::Trigger), Tools::NONE));
            }
            Activation::Touch => (DeviceAction::PassThrough, Tools::NONE),
        })
    }

    /// Adds a control for each breakable in a link's way. A breakable has tags of its own only if it has
    /// outputs.
    pub(super) fn add_breakable_controls(&mut self, link: &Link) {
        let place = link.from.index();
        for need in &link.needs {
            let Need::Break { device } = *need else { continue };
            let Some(name) = self.breakables.get(&device).cloned() else { continue };
            let mut requirements = self.requirements(&link.needs);
            requirements
                .retain(|other| self.level.devices[other.device.index()].mechanism != Mechanism::Breakable);
            for (team, event) in
                self.events_by_team(place, |_, _| vec![(device, DeviceAction::Send(DeviceInput::Damage))])
            {
                let Some(event) = event else { continue };
                self.graph.controls.push(PlaceControl {
                    name: name.clone(),
                    place,
                    tool: Tools::BREAKING,
                    requirements: requirements.clone(),
                    team,
                    event,
                    unload_event: None,
                    distance_left: 0.0,
                    lead_up: Vec::new(),
                });
            }
        }
    }
}
