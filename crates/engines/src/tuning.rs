//! A search's constants, gathered so that the trainer can vary them.

use std::ops::RangeInclusive;

/// The constants of one search.
pub trait Tunable: Copy + Send + Sync + 'static {
    /// The values with which the engine plays.
    const BEST: Self;
    const CONSTANTS: &[Constant<Self>];
}

/// What a tuner needs to know of one constant.
pub struct Constant<T> {
    pub name: &'static str,
    /// A change that is large enough to tell in a match.
    pub step: i32,
    /// The search is sound for any value in this range.
    pub range: RangeInclusive<i32>,
    pub field: fn(&mut T) -> &mut i32,
}

/// Declares a [`Tunable`] struct named `Tuning`, with a field for each constant.
macro_rules! tuning {
    ($($(#[$doc:meta])* $name:ident = $value:expr, step $step:literal, in $range:expr;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Tuning {
            $($(#[$doc])* pub(super) $name: i32,)+
        }

        impl $crate::tuning::Tunable for Tuning {
            const BEST: Tuning = Tuning { $($name: $value,)+ };

            const CONSTANTS: &[$crate::tuning::Constant<Tuning>] = &[$($crate::tuning::Constant {
                name: stringify!($name),
                step: $step,
                range: $range,
                field: |tuning| &mut tuning.$name,
            },)+];
        }
    };
}
pub(crate) use tuning;
