//! Where the lines and their captions go. A line bends round the cards in its way, and a caption takes the first place
//! on its line that is free.

use glam::Vec2;

/// The spacing of the lines of one pair of areas.
const LANE: f32 = 24.0;
const BEND: f32 = 40.0;
const MAX_BENDS: i32 = 8;
/// A line is tested for cards at this many points.
const SAMPLES: u16 = 40;

#[derive(Clone, Copy)]
pub struct Frame {
    pub middle: Vec2,
    pub size: Vec2,
}

impl Frame {
    fn overlaps(self, other: Self) -> bool {
        (self.middle - other.middle).abs().cmplt(self.size.midpoint(other.size) + 2.0).all()
    }

    fn contains(self, point: Vec2) -> bool {
        self.overlaps(Self { middle: point, size: Vec2::ZERO })
    }

    /// Where a ray leaves it that starts `aside` from its middle.
    fn rim(self, aside: Vec2, towards: Vec2) -> Vec2 {
        let half = self.size / 2.0;
        let start = aside.clamp(-half, half);
        let way = towards - self.middle - start;
        self.middle
            + start
            + way * ((half - start * way.signum()) / way.abs().max(Vec2::splat(1e-3))).min_element()
    }
}

/// A quadratic Bézier curve.
#[derive(Clone, Copy)]
pub struct Curve(pub [Vec2; 3]);

impl Curve {
    /// From the rim of one card to that of another. `lane` counts from the middle of their lines.
    pub fn between(cards: &[Frame], ends: [usize; 2], lane: f32) -> Self {
        let [from, to] = ends.map(|end| cards[end]);
        let sideways =
            (to.middle - from.middle).normalize_or_zero().perp() * if ends[0] < ends[1] { 1.0 } else { -1.0 };
        let aside = sideways * lane * LANE;
        let bent = |bends: i32| {
            let control = from.middle.midpoint(to.middle) + aside + sideways * BEND * bends as f32;
            Self([from.rim(aside, control), control, to.rim(aside, control)])
        };
        let hidden = |curve: &Self| {
            let others = || cards.iter().enumerate().filter(|(index, _)| !ends.contains(index));
            curve.points().filter(|point| others().any(|(_, card)| card.contains(*point))).count()
        };
        let straight = bent(0);
        if hidden(&straight) == 0 {
            return straight;
        }
        (0..=MAX_BENDS).flat_map(|bends| [bent(bends), bent(-bends)]).min_by_key(hidden).unwrap_or(straight)
    }

    pub fn at(self, share: f32) -> Vec2 {
        let [from, control, to] = self.0;
        from.lerp(control, share).lerp(control.lerp(to, share), share)
    }

    pub fn points(self) -> impl Iterator<Item = Vec2> {
        (0..=SAMPLES).map(move |sample| self.at(f32::from(sample) / f32::from(SAMPLES)))
    }

    /// A place for its caption that overlaps nothing that is `taken`, and as few of the `lines` as can be.
    pub fn caption_place(self, size: Vec2, taken: &[Frame], lines: &[Self]) -> Option<Frame> {
        let shares = (0..9u8).flat_map(|step| [1.0, -1.0].map(|sign| 0.5 + sign * 0.05 * f32::from(step)));
        let places = shares.map(|share| Frame { middle: self.at(share).round(), size });
        let crossings = |place: &Frame| {
            lines.iter().filter(|line| line.points().any(|point| place.contains(point))).count()
        };
        places.filter(|place| !taken.iter().any(|other| place.overlaps(*other))).min_by_key(crossings)
    }
}
