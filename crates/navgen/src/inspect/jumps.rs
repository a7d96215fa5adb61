//! Whether the best of players could make a jump, with any gravity and keys that they may have at its start.

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::{Hull, Modifiers};
use waysmith_sim::{GroundProbe, JumpEnvelope, Spot};

use super::obstacles::Obstruction;
use crate::survey::{AXES, CellSpot, SPACING, Survey, is_survivable};

/// How far back a trigger is looked for that players may be flying through, in cells.
const MAX_CARRIED_CELLS: usize = 48;

/// A jump that the gap search asks about.
pub struct Jump<'a> {
    pub from: &'a CellSpot,
    pub to: &'a Spot,
    /// How high the feet must get.
    pub peak_z: f32,
    /// The floor falls away after the start, so that a player gets into the air without the jump key.
    pub leaves_floor: bool,
}

/// The most that a player can do in the air from some point on.
struct Flight {
    start: Vec3,
    envelope: JumpEnvelope,
    /// Those that the player lands with.
    modifiers: Modifiers,
}

pub struct JumpJudge<'a> {
    pub probe: GroundProbe<'a>,
    pub survey: &'a Survey,
}

impl JumpJudge<'_> {
    /// No jump on level ground is longer, anywhere in the map.
    pub fn longest(&self) -> f32 {
        self.envelope(self.survey.modifiers.best()).longest_jump(0.0)
    }

    /// What stops the player who comes nearest to making the jump.
    pub fn obstruction(&self, jump: &Jump) -> Obstruction {
        let possible = self.modifiers_on(jump);
        let is_stopped = |flight: &Flight| self.judge(jump, flight) != Obstruction::Unproved;
        if !self.carried(jump.from, &possible).iter().all(is_stopped) {
            return Obstruction::Unproved;
        }
        let start = self.rim(&jump.from.spot, jump.to);
        let verdicts = possible.into_iter().map(|modifiers| {
            let mut envelope = self.envelope(modifiers);
            if modifiers.disabled.jump && !jump.leaves_floor {
                envelope.rise = self.probe.step;
            }
            self.judge(jump, &Flight { start, envelope, modifiers })
        });
        verdicts.min_by_key(|obstruction| obstruction.cost()).unwrap_or(Obstruction::Unproved)
    }

    fn judge(&self, jump: &Jump, Flight { start, envelope, modifiers }: &Flight) -> Obstruction {
        /// The sweeps keep a little clear of what they pass.
        const CLEARANCE: f32 = 0.2;
        let (from, to) = (&jump.from.spot, jump.to);
        let rise = to.position.z - start.z;
        let depth_in_water = if from.medium.is_water() { self.probe.floating_depth() } else { 0.0 };
        let reach = envelope.longest_jump(rise - depth_in_water - CLEARANCE).max(2.0 * SPACING);
        if jump.peak_z - start.z > envelope.highest_ledge() + CLEARANCE + depth_in_water {
            Obstruction::Ledge(jump.peak_z - from.position.z)
        } else if start.xy().distance(self.rim(to, from).xy()) > reach {
            Obstruction::Gap(self.gap_width(from.position, to.position), to.position.z - from.position.z)
        } else if !is_survivable(&GroundProbe::new(&self.probe.world.with_modifiers(*modifiers)), to, -rise) {
            Obstruction::Fall(-rise)
        } else {
            Obstruction::Unproved
        }
    }

    fn envelope(&self, modifiers: Modifiers) -> JumpEnvelope {
        JumpEnvelope::under(&self.probe.world.profile, modifiers, true)
    }

    /// What players may have at the start, or get from a trigger on the way.
    fn modifiers_on(&self, jump: &Jump) -> Vec<Modifiers> {
        let sets = &self.survey.modifiers;
        let Some(node) = self.survey.lattice.find(jump.from) else { return vec![sets.best()] };
        let mut possible = sets.at(node);
        let (start, end) = (jump.from.spot.position, jump.to.position);
        let lowest = start.z.min(end.z);
        let curtain = Hull::new(
            self.probe.world.profile.body.width,
            jump.peak_z - lowest + 2.0 * self.probe.standing.height(),
        );
        for index in sets.sources.touched(curtain, start.with_z(lowest), (end - start).with_z(0.0)) {
            possible.push(possible[0].after(sets.sources.all[index].change));
        }
        possible
    }

    /// A player may jump before a trigger, and still be in the air beyond it. For each such trigger behind a spot,
    /// returns what is left of the jump where that begins.
    fn carried(&self, from: &CellSpot, possible: &[Modifiers]) -> Vec<Flight> {
        let Survey { lattice, modifiers: sets, .. } = self.survey;
        let Some(node) = lattice.find(from).filter(|_| sets.sources.matter()) else { return Vec::new() };
        let lightest =
            possible.iter().copied().min_by(|a, b| a.gravity.total_cmp(&b.gravity)).unwrap_or_default();
        let mut found = Vec::new();
        for side in 0..AXES.len() {
            let behind = std::iter::successors(Some(node), |node| lattice[*node].adjacent[side]);
            let mut known = possible.to_vec();
            for (node, nearer) in behind.clone().skip(1).zip(behind).take(MAX_CARRIED_CELLS) {
                for before in sets.at(node) {
                    if !known.contains(&before) {
                        known.push(before);
                        let envelope = self.envelope(before).carried_into(&self.envelope(lightest));
                        found.push(Flight {
                            start: lattice[nearer].spot.position,
                            envelope,
                            modifiers: lightest,
                        });
                    }
                }
            }
        }
        found
    }

    /// The last position towards another spot at which a player has floor under the hull.
    fn rim(&self, spot: &Spot, towards: &Spot) -> Vec3 {
        let cell = (towards.position - spot.position).with_z(0.0).normalize_or_zero() * SPACING;
        let sole = Hull::new(self.probe.world.profile.body.width, 1.0);
        let edge = self.probe.world.sweep(sole, spot.position + 2.0 * cell - Vec3::Z * 1.5, -2.0 * cell);
        if edge.hit() && !edge.started_solid {
            edge.end.with_z(spot.position.z)
        } else {
            spot.position + cell
        }
    }

    /// The width from rim to rim. If the rims are not found, it is estimated from the two spots.
    fn gap_width(&self, from: Vec3, to: Vec3) -> f32 {
        let middle = from.midpoint(to).with_z(from.z.min(to.z) - 1.0);
        let across = (to - from).with_z(0.0);
        let [ahead, behind] = [across, -across].map(|ray| self.probe.world.sweep(Hull::POINT, middle, ray));
        let has_rims = [ahead, behind].iter().all(|rim| rim.hit() && !rim.started_solid);
        if has_rims { ahead.end.distance(behind.end) } else { across.length() + SPACING }
    }
}
