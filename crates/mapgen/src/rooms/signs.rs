//! Numbers made of brushes, which every game can show with no material of ours.
//!
//! A digit is a light block three units by five, with up to two dark ones on it. That takes half the
//! brushes of seven strokes, so that the largest mazes still compile.

use waysmith_map::BoxBrush;

use super::dimensions::{CellSide, HALF_WALL};

pub const LIGHT: &str = "dev/dev_measuregeneric01";
const DARK: &str = "tools/toolsblack";
const UNIT: f32 = 6.0;

/// For each digit, its dark blocks: left, right, bottom and top.
const GAPS: [&[[u8; 4]]; 10] = [
    &[[1, 2, 1, 4]],
    &[],
    &[[0, 2, 3, 4], [1, 3, 1, 2]],
    &[[0, 2, 3, 4], [0, 2, 1, 2]],
    &[[1, 2, 3, 5], [0, 2, 0, 2]],
    &[[1, 3, 3, 4], [0, 2, 1, 2]],
    &[[1, 3, 3, 4], [1, 2, 1, 2]],
    &[[0, 2, 0, 4]],
    &[[1, 2, 3, 4], [1, 2, 1, 2]],
    &[[1, 2, 3, 4], [0, 2, 1, 2]],
];

/// A number on a wall, centred on `middle` and standing on `bottom`.
pub fn number(number: usize, side: CellSide, middle: f32, bottom: f32) -> Vec<BoxBrush> {
    number_of_size(number, side, middle, bottom, UNIT)
}

/// The same, five times `unit` high.
pub fn number_of_size(number: usize, side: CellSide, middle: f32, bottom: f32, unit: f32) -> Vec<BoxBrush> {
    let digits = number.to_string().into_bytes();
    let mut brushes = Vec::new();
    for (place, digit) in digits.iter().enumerate() {
        let start = middle + (4.0 * place as f32 - 2.0 * digits.len() as f32 + 0.5) * unit;
        let mut add = |block: [u8; 4], layer: f32, material| {
            let [left, right, low, high] = block.map(|units| f32::from(units) * unit);
            let depth = [HALF_WALL + layer, HALF_WALL + layer + 1.0];
            brushes.push(BoxBrush::new(
                side.part([start + left, start + right], [bottom + low, bottom + high], depth),
                material,
            ));
        };
        add(if *digit == b'1' { [1, 2, 0, 5] } else { [0, 3, 0, 5] }, 0.0, LIGHT);
        for gap in GAPS[usize::from(digit - b'0')] {
            add(*gap, 1.0, DARK);
        }
    }
    brushes
}
