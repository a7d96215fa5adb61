//! Whether a character that players do not get to may come to them.

use std::collections::{BTreeSet, VecDeque};

use glam::{IVec3, Vec3};
use waysmith_game::Hull;
use waysmith_map::{Bounds, Contents};
use waysmith_physics::BaseStates;

use super::inspection::Inspection;

/// The spacing of the grid on which a way is looked for.
const GRID: f32 = 24.0;
/// A space with more cells is taken to be open.
const MAX_CELLS: usize = 50_000;
/// As small as a headcrab.
const BODY: Hull = Hull::new(16.0, 16.0);

impl Inspection<'_> {
    /// Whether open space joins a position to the floor of the reached waypoints. Characters fly, climb, and pass
    /// player clips, but no entity that is solid at the start counts as giving way to them.
    pub fn is_open_to_characters(&self, position: Vec3, reached: &[bool]) -> bool {
        let world = self.map_world.world().based_on(BaseStates::Start);
        let place = |cell: IVec3| position + Vec3::Z * BODY.half.z + cell.as_vec3() * GRID;
        let (mut open, mut seen) = (VecDeque::from([IVec3::ZERO]), BTreeSet::from([[0; 3]]));
        while let Some(cell) = open.pop_front() {
            let around = Bounds::around([place(cell)]).grown(Vec3::splat(GRID));
            let is_in_sight = |feet: Vec3| self.is_line_free(place(cell), feet + Vec3::Z * BODY.half.z);
            if seen.len() > MAX_CELLS
                || self.floor_within(around).any(|(feet, id)| reached[id.index()] && is_in_sight(feet))
            {
                return true;
            }
            for step in IVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                let is_free =
                    || !world.trace(BODY, place(cell), step.as_vec3() * GRID, Contents::BLOCKS_USE).hit();
                if !seen.contains(&(cell + step).to_array()) && is_free() {
                    seen.insert((cell + step).to_array());
                    open.push_back(cell + step);
                }
            }
        }
        false
    }
}
