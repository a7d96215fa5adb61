//! The prover's steering: start at rest, look at the target, hold forward, and press the other keys on a
//! timetable. It is this simple so that any bot can be told to do what it does.
//!
//! Do not share this code with the pack follower in `waysmith-bots`, which steers as Botrix does. That the
//! follower gets along the links proved here is evidence only because the two are independent: with shared
//! steering, a mistake would pass both.

use glam::{Vec3, Vec3Swizzles};
use waysmith_level::{LinkKind, Technique};
use waysmith_physics::{Grip, LadderLine, Player, StateAssignment, UserCommand, WaterLevel, World};

use super::proof::Proof;
use crate::ground_probe::GroundProbe;
use crate::spot::{self, Medium, Spot};

/// When the crouch key is held in a crouch-jump, in seconds after take-off.
const CROUCH_JUMP_SECONDS: std::ops::Range<f32> = 0.1..1.0;
const LONGEST_MOVE_SECONDS: f32 = 12.0;
/// The limit for a player who crawls, or makes way against a push.
const LONGEST_STRUGGLE_SECONDS: f32 = 60.0;
/// A player who gets no nearer for this long, though not falling, is stuck.
const STUCK_SECONDS: f32 = 0.45;
/// A player who falls this far below the target has missed it.
const UNDERSHOOT: f32 = 48.0;

/// The timetable of keys for one move.
#[derive(Clone, Copy, Default)]
pub struct MovePlan {
    pub technique: Technique,
    /// Make the jump a crouch-jump.
    pub crouch_jumps: bool,
    /// Fail as soon as the player leaves the ground or the water.
    pub stays_grounded: bool,
}

impl MovePlan {
    /// The plan that a link of this kind and technique stands for.
    pub fn of(kind: LinkKind, technique: Technique) -> Self {
        let crouch = technique.crouch || kind == LinkKind::Crouch;
        Self {
            technique: Technique { crouch, ..technique },
            crouch_jumps: kind == LinkKind::CrouchJump || technique.crouch_first,
            stays_grounded: false,
        }
    }

    /// The keys for the tick that begins `now` seconds into the move and lasts `tick` seconds, both as they pass for
    /// the player. With a zero `view`, the forward key is not held.
    pub fn command(&self, now: f32, tick: f32, view: Vec3) -> UserCommand {
        let technique = &self.technique;
        let is_now = |at: Option<f32>| at.is_some_and(|at| (0.0..tick).contains(&(now - at + 1e-4)));
        let crouch_from = if technique.crouch_first { -1e-4 } else { CROUCH_JUMP_SECONDS.start };
        // With less gravity, the top of the jump comes later.
        let crouch_until = CROUCH_JUMP_SECONDS.end / technique.modifiers.gravity.clamp(0.01, 1.0);
        let crouches_in_air = self.crouch_jumps
            && technique.jump_at.is_some_and(|at| (crouch_from..crouch_until).contains(&(now - at)));
        UserCommand {
            view: view.normalize_or_zero(),
            forward: view != Vec3::ZERO,
            speed: None,
            jump: is_now(technique.jump_at) || is_now(technique.air_jump_at),
            crouch: technique.crouch || crouches_in_air,
            sprint: technique.sprint,
            prone: technique.prone,
            mount: technique.mount,
        }
    }

    /// How long the move may take, for a player who has got this far.
    pub fn time_limit(&self, player: &Player) -> f32 {
        let struggles = player.on_ground && (player.prone || player.was_pushed);
        if struggles { LONGEST_STRUGGLE_SECONDS } else { LONGEST_MOVE_SECONDS }
    }

    /// The trigger to steer at, until it has teleported or pushed the player.
    pub fn via(&self, player: &Player) -> Option<Vec3> {
        self.technique.via.filter(|_| player.teleports == 0 && !player.was_pushed)
    }
}

/// Where a player looks while making for a spot.
pub struct ViewTarget {
    position: Vec3,
    /// An offset towards the ladder, since a player only mounts a ladder brush by looking at it.
    into_ladder: Vec3,
}

impl ViewTarget {
    pub fn new(world: &World, to: &Spot) -> Self {
        let mut into_ladder = Vec3::ZERO;
        if to.medium == Medium::Ladder
            && let Some(climber) = world.climber_at(to.position)
            && let Some(Grip::Brush(normal)) = climber.grip
        {
            into_ladder = normal * -world.profile.body.width / 2.0;
        }
        Self { position: to.position, into_ladder }
    }

    /// The direction to look in, not normalised.
    pub fn view(&self, player: &Player, via: Option<Vec3>) -> Vec3 {
        let aim = via.unwrap_or(self.position);
        let is_on_top = player.on_ground && player.position.z > aim.z + 4.0;
        aim + if player.grip.is_some() || is_on_top { Vec3::ZERO } else { self.into_ladder } - player.position
    }
}

/// What came of playing a [`MovePlan`].
#[derive(Default)]
pub struct MoveResult {
    pub arrived: bool,
    /// Set if the player arrived in a way that a link can state.
    pub proof: Option<Proof>,
    /// When the player first left the ground, in seconds.
    pub left_ground: Option<f32>,
    /// When the player first touched a wall, in seconds.
    pub met_wall: Option<f32>,
}

/// A player part of the way through a plan.
struct Controller<'a> {
    world: &'a World,
    plan: &'a MovePlan,
    player: Player,
    ticks: u32,
    take_off: Option<Vec3>,
}

impl<'a> Controller<'a> {
    fn new(world: &'a World, from: &Spot, plan: &'a MovePlan) -> Option<Self> {
        let mut player = if from.medium == Medium::Ladder {
            world.climber_at(from.position)?
        } else {
            world.player_at(from.position, plan.technique.crouch)
        };
        player.modifiers = plan.technique.modifiers.of_movement();
        Some(Self { world, plan, player, ticks: 0, take_off: None })
    }

    fn seconds(&self) -> f32 {
        self.ticks as f32 * self.world.profile.server.tick_seconds
    }

    fn via(&self) -> Option<Vec3> {
        self.plan.via(&self.player)
    }

    fn is_supported(&self) -> bool {
        self.player.on_ground || self.player.grip.is_some() || self.player.water >= WaterLevel::Waist
    }

    fn is_dead_or_late(&self) -> bool {
        self.player.touched_hazard
            || self.player.damage >= self.world.profile.body.health
            || self.seconds() > self.plan.time_limit(&self.player)
    }

    /// A teleport that the plan did not steer for also ends the move.
    fn has_failed(&self) -> bool {
        self.is_dead_or_late() || (self.player.teleports > 0 && self.plan.technique.via.is_none())
    }

    fn advance(&mut self, view: Vec3) {
        let command = self.plan.command(self.seconds(), self.world.profile.server.tick_seconds, view);
        if command.jump {
            self.take_off.get_or_insert(self.player.position);
        }
        self.world.tick(&mut self.player, command);
        self.ticks += 1;
    }
}

pub fn has_reached(world: &World, player: &Player, to: &Spot) -> bool {
    let (server, offset) = (&world.profile.server, to.position - player.position);
    match to.medium {
        Medium::Ladder => player.grip.is_some() && offset.length() <= 5.0,
        Medium::Afloat | Medium::Submerged => {
            (player.water > WaterLevel::Dry || player.on_ground) && offset.length() <= 14.0
        }
        Medium::Ground => {
            // More than half a tick's travel, so that a fast player cannot skip over the spot.
            let near = (player.velocity.xy().length() * server.tick_seconds * 0.6).max(3.0);
            player.on_ground
                && offset.xy().length_squared() <= near * near
                && offset.z.abs() <= server.step_height + 1.0
        }
    }
}

/// Plays a plan from rest, until the player arrives or fails.
pub fn play(world: &World, from: &Spot, to: &Spot, plan: &MovePlan) -> MoveResult {
    play_observed(world, from, to, plan, |_, _| {})
}

/// The positions of the player's feet, tick by tick. Each teleport begins a new polyline.
pub fn trajectory(world: &World, from: &Spot, to: &Spot, plan: &MovePlan) -> Vec<Vec<Vec3>> {
    let mut parts = Vec::new();
    let mut part = vec![from.position];
    play_observed(world, from, to, plan, |before, after| {
        if after.teleports > before.teleports {
            // The tick does not record where the trigger was touched, so this overshoots it.
            part.push(before.position + before.velocity * 2.0 * world.profile.server.tick_seconds);
            parts.push(std::mem::take(&mut part));
        }
        part.push(after.position);
    });
    parts.push(part);
    parts
}

/// `observe` is given the player before and after each tick.
fn play_observed(
    world: &World,
    from: &Spot,
    to: &Spot,
    plan: &MovePlan,
    mut observe: impl FnMut(&Player, &Player),
) -> MoveResult {
    let mut result = MoveResult::default();
    let Some(mut controller) = Controller::new(world, from, plan) else { return result };
    let is_wet = from.medium.is_water() || to.medium.is_water();
    let mut used =
        Locomotion { ladder: from.medium == Medium::Ladder, water: is_wet, ..Locomotion::default() };
    let target = ViewTarget::new(world, to);
    let mount_reach = if plan.technique.mount { LadderLine::USE_REACH } else { 0.0 };
    let mut nearest = f32::MAX;
    let mut stuck_seconds = 0.0;
    loop {
        let via = controller.via();
        let before = controller.player;
        controller.advance(target.view(&before, via));
        let player = &controller.player;
        observe(&before, player);
        used.record(player);
        if !player.on_ground {
            result.left_ground.get_or_insert(controller.seconds());
        }
        if player.touched_wall {
            result.met_wall.get_or_insert(controller.seconds());
        }

        let distance = via.unwrap_or(to.position).distance(player.position);
        if via != controller.via() {
            nearest = f32::MAX;
            stuck_seconds = 0.0;
        } else if distance < nearest - 1.0 || (player.was_pushed && !player.on_ground) {
            nearest = distance;
            stuck_seconds = 0.0;
        } else if controller.is_supported() || player.velocity.z.abs() < 20.0 {
            stuck_seconds += world.profile.server.tick_seconds;
        }
        let has_missed = !controller.is_supported()
            && !is_wet
            && plan.technique.via.is_none()
            && player.velocity.z < 0.0
            && player.position.z < to.position.z - UNDERSHOOT - mount_reach;
        let is_grounded = !used.ladder && (player.on_ground || (is_wet && player.water > WaterLevel::Dry));
        if controller.has_failed()
            || has_missed
            || stuck_seconds > STUCK_SECONDS
            || (plan.stays_grounded && !is_grounded)
        {
            return result;
        }
        if controller.via().is_none() && has_reached(world, player, to) {
            return MoveResult { arrived: true, proof: proof_of(&controller, used, from, to), ..result };
        }
    }
}

/// The means of movement that were used at any time during a move.
#[derive(Clone, Copy, Default)]
struct Locomotion {
    ladder: bool,
    water: bool,
    crouch: bool,
    air: bool,
}

impl Locomotion {
    fn record(&mut self, player: &Player) {
        self.ladder |= player.grip.is_some();
        self.water |= player.water >= WaterLevel::Waist;
        self.crouch |= player.crouched;
        self.air |= !player.on_ground;
    }
}

/// Classifies a move that has arrived. `None` if no link could describe it, or if it worked by luck.
fn proof_of(controller: &Controller, used: Locomotion, from: &Spot, to: &Spot) -> Option<Proof> {
    let Controller { world, plan, player, take_off, .. } = controller;
    let technique = plan.technique;
    let kind = match technique.jump_at {
        _ if player.teleports > 0 => LinkKind::Teleport,
        _ if technique.via.is_some() || (player.was_pushed && used.air) => LinkKind::Push,
        _ if used.ladder => LinkKind::Ladder,
        _ if used.water => LinkKind::Swim,
        Some(_) if plan.crouch_jumps => LinkKind::CrouchJump,
        Some(_) => LinkKind::Jump,
        None if used.air => LinkKind::Drop,
        None if used.crouch => LinkKind::Crouch,
        None => LinkKind::Walk,
    };
    // `MovePlan::of` must be able to recover the same keys from the link.
    if (plan.crouch_jumps && kind != LinkKind::CrouchJump && !technique.crouch_first)
        || (kind == LinkKind::Crouch && !technique.crouch)
    {
        return None;
    }
    let body = &world.profile.body;
    let hull = body.prone_hull().filter(|_| technique.prone).unwrap_or(body.hull(used.crouch));
    if kind.is_on_foot()
        && player.climbed
        && !GroundProbe::new(world).is_robust_walk(from.position, to.position, hull)
    {
        return None;
    }
    Some(Proof {
        kind,
        technique: Technique { crouch: technique.crouch && kind != LinkKind::Crouch, ..technique },
        damage: player.damage.ceil() as u32,
        scraped: player.touched_wall,
        take_off: *take_off,
        needs: StateAssignment::EMPTY,
    })
}

/// Lets triggers and gravity carry the player, and returns where the player comes to rest. The player first
/// steers at the technique's `via`, if it has one, and then along `heading`, which may be zero.
pub fn coast(world: &World, from: &Spot, technique: Technique, heading: Vec3) -> Option<Vec3> {
    let technique = Technique { modifiers: world.modifiers(), ..technique };
    let plan = MovePlan { technique, ..MovePlan::default() };
    let mut controller = Controller::new(world, from, &plan)?;
    while let Some(via) = controller.via() {
        controller.advance(via - controller.player.position);
        if controller.has_failed() || (controller.is_supported() && controller.seconds() > 1.5) {
            return None;
        }
    }
    let (mut passed, mut passed_at) = (controller.player.position, controller.seconds());
    loop {
        controller.advance(heading);
        if controller.is_dead_or_late() {
            return None;
        }
        let player = &controller.player;
        if !controller.is_supported() {
            passed_at = controller.seconds();
            continue;
        }
        let effects = world.effects(player.hull(&world.profile.body), player.position, Vec3::ZERO);
        if !spot::displaces(world, &effects, player.crouched) {
            return Some(player.position);
        }
        if passed.distance(player.position) > 1.0 {
            (passed, passed_at) = (player.position, controller.seconds());
        } else if controller.seconds() > passed_at + STUCK_SECONDS {
            return None;
        }
    }
}
