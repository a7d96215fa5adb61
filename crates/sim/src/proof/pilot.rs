//! A player with no cleverness: starts at rest, looks at the target, holds forward, and presses the
//! other keys on a timetable. Whatever this pilot can do, a simple bot can be told to do.

use glam::{Vec3, Vec3Swizzles};
use waysmith_level::{LinkKind, Technique};
use waysmith_physics::{Grip, Player, StateAssignment, UserCommand, WaterLevel, World};

use super::Proof;
use crate::ground_probe::{GroundProbe, Medium, Spot};

/// When the crouch key is held in a crouch-jump, in seconds after take-off.
const TUCK: std::ops::Range<f32> = 0.1..1.0;
const LONGEST_MOVE_SECONDS: f32 = 12.0;
/// A player who gets no nearer for this long, though not falling, is stuck.
const PATIENCE_SECONDS: f32 = 0.45;
/// A player who falls this far below the target has missed it.
const UNDERSHOOT: f32 = 48.0;

#[derive(Clone, Copy, Default)]
pub struct MovePlan {
    pub technique: Technique,
    /// Make the jump a crouch-jump.
    pub tucks: bool,
    /// Give up on leaving the ground or the water.
    pub stays_down: bool,
}

impl MovePlan {
    /// The one that a link states.
    pub fn of(kind: LinkKind, technique: Technique) -> Self {
        let crouch = technique.crouch || kind == LinkKind::Crouch;
        Self {
            technique: Technique { crouch, ..technique },
            tucks: kind == LinkKind::CrouchJump,
            stays_down: false,
        }
    }

    /// The keys at a time from the start, looking along `view`. With no view, the forward key is not held.
    pub fn input(&self, world: &World, now: f32, view: Vec3) -> UserCommand {
        let technique = &self.technique;
        let is_now = |at: Option<f32>| {
            at.is_some_and(|at| (0.0..world.profile.server.tick_seconds).contains(&(now - at + 1e-4)))
        };
        let is_tucked = self.tucks && technique.jump_at.is_some_and(|at| TUCK.contains(&(now - at)));
        UserCommand {
            view: view.normalize_or_zero(),
            forward: view != Vec3::ZERO,
            jump: is_now(technique.jump_at) || is_now(technique.air_jump_at),
            crouch: technique.crouch || is_tucked,
            sprint: technique.sprint,
        }
    }

    /// The trigger that is steered at until it takes hold.
    pub fn via(&self, player: &Player) -> Option<Vec3> {
        self.technique.via.filter(|_| player.teleports == 0 && !player.was_pushed)
    }
}

/// Where a player looks who makes for a spot.
pub struct Gaze {
    to: Vec3,
    /// A ladder brush is only taken hold of by a player who looks at it.
    into_ladder: Vec3,
}

impl Gaze {
    pub fn at(world: &World, to: &Spot) -> Self {
        let grip = (to.medium == Medium::Ladder).then(|| world.climber_at(to.position)?.grip).flatten();
        let into_ladder = if let Some(Grip::Brush(normal)) = grip {
            normal * -world.profile.body.width / 2.0
        } else {
            Vec3::ZERO
        };
        Self { to: to.position, into_ladder }
    }

    pub fn view(&self, player: &Player, via: Option<Vec3>) -> Vec3 {
        let aim = via.unwrap_or(self.to);
        let is_on_top = player.on_ground && player.position.z > aim.z + 4.0;
        aim + if player.grip.is_some() || is_on_top { Vec3::ZERO } else { self.into_ladder } - player.position
    }
}

#[derive(Default)]
pub struct MoveResult {
    pub arrived: bool,
    /// Set if the player arrived in a way that a link can state.
    pub proof: Option<Proof>,
    /// When the player first left the ground, in seconds.
    pub left_ground: Option<f32>,
    /// When the player first met a wall.
    pub met_wall: Option<f32>,
}

struct Pilot<'a> {
    world: &'a World,
    plan: &'a MovePlan,
    player: Player,
    ticks: u32,
    take_off: Option<Vec3>,
}

impl<'a> Pilot<'a> {
    fn new(world: &'a World, from: &Spot, plan: &'a MovePlan) -> Option<Self> {
        let player = match from.medium {
            Medium::Ladder => world.climber_at(from.position)?,
            _ => world.player_at(from.position, plan.technique.crouch),
        };
        Some(Self { world, plan, player, ticks: 0, take_off: None })
    }

    fn seconds(&self) -> f32 {
        self.ticks as f32 * self.world.profile.server.tick_seconds
    }

    fn via(&self) -> Option<Vec3> {
        self.plan.via(&self.player)
    }

    fn is_held(&self) -> bool {
        self.player.on_ground || self.player.grip.is_some() || self.player.water >= WaterLevel::Waist
    }

    fn is_dead_or_late(&self) -> bool {
        self.player.touched_hazard
            || self.player.damage >= self.world.profile.body.health
            || self.seconds() > LONGEST_MOVE_SECONDS
    }

    fn is_lost(&self) -> bool {
        self.is_dead_or_late() || (self.player.teleports > 0 && self.plan.technique.via.is_none())
    }

    fn advance(&mut self, view: Vec3) {
        let input = self.plan.input(self.world, self.seconds(), view);
        self.take_off = self.take_off.or(input.jump.then_some(self.player.position));
        self.world.tick(&mut self.player, input);
        self.ticks += 1;
    }
}

pub fn has_reached(world: &World, player: &Player, to: &Spot) -> bool {
    let (server, offset) = (&world.profile.server, to.position - player.position);
    match to.medium {
        Medium::Ladder => player.grip.is_some() && offset.length() <= 5.0,
        Medium::Afloat | Medium::Submerged => player.water > WaterLevel::Dry && offset.length() <= 14.0,
        Medium::Ground => {
            let near = (player.velocity.xy().length() * server.tick_seconds * 0.6).max(3.0);
            player.on_ground
                && offset.xy().length_squared() <= near * near
                && offset.z.abs() <= server.step_height + 1.0
        }
    }
}

pub fn fly(world: &World, from: &Spot, to: &Spot, plan: &MovePlan) -> MoveResult {
    fly_watched(world, from, to, plan, |_, _| {})
}

/// The way of the feet, in parts that teleports divide.
pub fn trail(world: &World, from: &Spot, to: &Spot, plan: &MovePlan) -> Vec<Vec<Vec3>> {
    let mut parts = vec![vec![from.position]];
    fly_watched(world, from, to, plan, |before, after| {
        if after.teleports > before.teleports {
            // The tick has no record of where the trigger was touched.
            let reach = before.velocity * 2.0 * world.profile.server.tick_seconds;
            parts.last_mut().into_iter().for_each(|part| part.push(before.position + reach));
            parts.push(Vec::new());
        }
        parts.last_mut().into_iter().for_each(|part| part.push(after.position));
    });
    parts
}

/// `watch` gets the player before and after each tick.
fn fly_watched(
    world: &World,
    from: &Spot,
    to: &Spot,
    plan: &MovePlan,
    mut watch: impl FnMut(&Player, &Player),
) -> MoveResult {
    let mut flight = MoveResult::default();
    let Some(mut pilot) = Pilot::new(world, from, plan) else { return flight };
    let technique = plan.technique;
    let is_wet = from.medium.is_water() || to.medium.is_water();
    let (mut climbed, mut swam, mut stooped) = (from.medium == Medium::Ladder, is_wet, false);
    let gaze = Gaze::at(world, to);
    let (mut nearest, mut stuck_seconds) = (f32::MAX, 0.0);
    loop {
        let via = pilot.via();
        let aim = via.unwrap_or(to.position);
        let before = pilot.player;
        pilot.advance(gaze.view(&pilot.player, via));
        let player = &pilot.player;
        watch(&before, player);
        climbed |= player.grip.is_some();
        swam |= player.water >= WaterLevel::Waist;
        stooped |= player.crouched;
        if !player.on_ground {
            flight.left_ground.get_or_insert(pilot.seconds());
        }
        if player.touched_wall {
            flight.met_wall.get_or_insert(pilot.seconds());
        }

        let distance = aim.distance(player.position);
        if distance < nearest - 1.0 || via != pilot.via() || (player.was_pushed && !player.on_ground) {
            (nearest, stuck_seconds) = (if via == pilot.via() { distance } else { f32::MAX }, 0.0);
        } else if pilot.is_held() || player.velocity.z.abs() < 20.0 {
            stuck_seconds += world.profile.server.tick_seconds;
        }
        let has_missed = !pilot.is_held()
            && !is_wet
            && technique.via.is_none()
            && player.velocity.z < 0.0
            && player.position.z < to.position.z - UNDERSHOOT;
        let is_up = climbed || !(player.on_ground || (is_wet && player.water > WaterLevel::Dry));
        if pilot.is_lost() || has_missed || stuck_seconds > PATIENCE_SECONDS || (plan.stays_down && is_up) {
            return flight;
        }
        if pilot.via().is_none() && has_reached(world, &pilot.player, to) {
            break;
        }
    }

    flight.arrived = true;
    let player = &pilot.player;
    let kind = match technique.jump_at {
        _ if player.teleports > 0 => LinkKind::Teleport,
        _ if technique.via.is_some() || (player.was_pushed && flight.left_ground.is_some()) => LinkKind::Push,
        _ if climbed => LinkKind::Ladder,
        _ if swam => LinkKind::Swim,
        Some(_) if plan.tucks => LinkKind::CrouchJump,
        Some(_) => LinkKind::Jump,
        None if flight.left_ground.is_some() => LinkKind::Drop,
        None if stooped => LinkKind::Crouch,
        None => LinkKind::Walk,
    };
    // The link must say all that the pilot did, and only one kind says that it tucked.
    let is_told =
        (!plan.tucks || kind == LinkKind::CrouchJump) && (kind != LinkKind::Crouch || technique.crouch);
    let is_lucky = || {
        kind.is_on_foot()
            && player.climbed
            && !GroundProbe::new(world).is_sure_footed(from.position, to.position, stooped)
    };
    flight.proof = (is_told && !is_lucky()).then_some(Proof {
        kind,
        technique: Technique { crouch: technique.crouch && kind != LinkKind::Crouch, ..technique },
        damage: player.damage.ceil() as u32,
        scraped: player.touched_wall,
        take_off: pilot.take_off,
        needs: StateAssignment::EMPTY,
    });
    flight
}

/// Lets triggers and gravity take the player, and returns where that ends. The player first steers
/// at the technique's `via`, if it has one, and then along `heading`, which may be zero.
pub fn coast(world: &World, from: &Spot, technique: Technique, heading: Vec3) -> Option<Vec3> {
    let plan = MovePlan { technique, ..MovePlan::default() };
    let mut pilot = Pilot::new(world, from, &plan)?;
    while let Some(via) = pilot.via() {
        pilot.advance(via - pilot.player.position);
        if pilot.is_lost() || (pilot.is_held() && pilot.seconds() > 1.5) {
            return None;
        }
    }
    loop {
        pilot.advance(heading);
        if pilot.is_dead_or_late() {
            return None;
        }
        if pilot.is_held() {
            let player = &pilot.player;
            let effects =
                world.effects(world.profile.body.hull(player.crouched), player.position, Vec3::ZERO);
            if effects.push == Vec3::ZERO && effects.teleport.is_none() {
                return Some(player.position);
            }
        }
    }
}
