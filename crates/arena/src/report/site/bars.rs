//! The error bars of a column of ratings.

/// A rating with its interval, and where they are drawn.
pub(super) struct Bar {
    elo: [f64; 3],
    /// The low end, the rating and the high end, in per cent of the column's width.
    pub per_cent: [f64; 3],
}

impl Bar {
    /// Makes the bar of one rating among `all` those of its column. Each is a low end, a rating and a high end.
    pub(super) fn among(all: impl Iterator<Item = [f64; 3]> + Clone) -> impl Fn([f64; 3]) -> Bar {
        let lowest = all.clone().map(|[low, ..]| low).fold(f64::INFINITY, f64::min);
        let highest = all.map(|[.., high]| high).fold(f64::NEG_INFINITY, f64::max);
        let per_cent = move |elo: f64| (2.0 + 96.0 * (elo - lowest) / (highest - lowest).max(1.0)).round();
        move |elo| Bar { elo, per_cent: elo.map(per_cent) }
    }

    pub(super) fn low(&self) -> f64 {
        self.elo[0]
    }

    pub(super) fn rating(&self) -> f64 {
        self.elo[1]
    }

    pub(super) fn high(&self) -> f64 {
        self.elo[2]
    }
}
