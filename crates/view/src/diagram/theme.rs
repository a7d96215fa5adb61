//! The colours of a diagram.

use glam::Vec3;

use crate::palette::{self, TINTS};

#[derive(Clone, Copy, PartialEq)]
pub enum DiagramTheme {
    /// On white, for print.
    Light,
    /// As the page is.
    Dark,
}

impl DiagramTheme {
    pub(super) fn background(self) -> &'static str {
        if self == Self::Light { "#ffffff" } else { palette::BACKGROUND }
    }

    /// A colour of the palette, which on white is darkened until text in it can be read.
    pub(super) fn ink(self, colour: &str) -> String {
        const BRIGHTEST_ON_WHITE: f32 = 88.0;
        if self == Self::Dark {
            return colour.into();
        }
        let [_, red, green, blue] = u32::from_str_radix(&colour[1..], 16).unwrap_or_default().to_be_bytes();
        let bright = Vec3::new(red.into(), green.into(), blue.into());
        // White is taken out first, so that pale colours keep their hue and text turns black.
        let pure = bright - 0.9 * bright.min_element();
        palette::hex(pure * (BRIGHTEST_ON_WHITE / pure.dot(Vec3::new(0.3, 0.59, 0.11))).min(1.0))
    }

    /// The fill and the outline of a card.
    pub(super) fn card(self, tint: usize) -> [String; 2] {
        let fill = match self {
            Self::Light => palette::hex(228.0 + 16.0 * TINTS[tint]),
            Self::Dark => palette::floor(-0.3, TINTS[tint]),
        };
        [fill, palette::floor(1.0, TINTS[tint])]
    }
}
