//! Estimates from samples, each with its 95% confidence interval.

use schemars::JsonSchema;
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

const NORMAL_QUANTILE: f64 = 1.959_964;

/// A figure and its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Estimate {
    /// The figure as measured.
    pub value: f64,
    /// The lower and upper bound. A mean of one sample has none.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    fn new(value: f64, interval: Option<[f64; 2]>) -> Self {
        let rounded = |number: f64| (number * 1e4).round() / 1e4 + 0.0;
        Self { value: rounded(value), interval: interval.map(|ends| ends.map(rounded)) }
    }

    /// A proportion, with its Wilson score interval.
    pub fn share(count: usize, all: usize) -> Self {
        let (all, z) = (all.max(1) as f64, NORMAL_QUANTILE);
        let (share, weight) = (count as f64 / all, z * z / all);
        let (middle, margin) =
            (share + weight / 2.0, z * (share * (1.0 - share) / all + weight / all / 4.0).sqrt());
        Self::new(share, Some([middle - margin, middle + margin].map(|end| end / (1.0 + weight))))
    }

    /// A mean, with its Student's t interval cut off at 0. `None` if there are no samples.
    pub fn mean(samples: impl IntoIterator<Item = f64>) -> Option<Self> {
        let samples = Vec::from_iter(samples);
        if samples.is_empty() {
            return None;
        }
        let (count, mean) = (samples.len() as f64, samples.iter().mean());
        let margin = StudentsT::new(0.0, 1.0, count - 1.0)
            .ok()
            .map(|it| it.inverse_cdf(0.975) * samples.iter().std_dev() / count.sqrt());
        Some(Self::new(mean, margin.map(|margin| [(mean - margin).max(0.0), mean + margin])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_the_statistical_tables() {
        assert_eq!(Estimate::share(8, 10).interval, Some([0.4902, 0.9433]));
        assert_eq!(Estimate::share(0, 100).interval, Some([0.0, 0.037]));
        assert_eq!(Estimate::mean([9.0, 10.0, 11.0]).unwrap().interval, Some([7.5159, 12.4841]));
        assert_eq!((Estimate::mean([3.0]).unwrap().interval, Estimate::mean([])), (None, None));
    }
}
