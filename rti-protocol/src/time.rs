//! Logical time: as federates write it, and as the RTI computes with it.

use std::{cmp::Ordering, fmt};

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// How a federation represents logical time. It is fixed when the federation is created.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TimeType {
    /// `HLAfloat64Time`.
    #[default]
    Float64,
    /// `HLAinteger64Time`.
    Integer64,
}

/// A point on the logical time axis.
///
/// Services take `impl Into<LogicalTime>`, so `5` and `5.0` both do, in either kind of federation,
/// as long as the federation's [`TimeType`] holds the value exactly. Callbacks always carry the
/// federation's own kind. Comparisons are exact, also between kinds.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum LogicalTime {
    /// A value of `HLAfloat64Time`.
    Float64(f64),
    /// A value of `HLAinteger64Time`.
    Integer64(i64),
}

/// A length of logical time, such as a lookahead.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct LogicalTimeInterval(pub LogicalTime);

/// A valid time or interval of some [`TimeType`], in the form that the RTI computes with.
///
/// The bits of a non-negative double sort like the number, and adding one gives the next double.
/// So both time types compare and step as integers, and only sums need to know the type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Tick(pub(crate) u64);

impl Tick {
    /// The initial time, and the zero interval.
    pub const ZERO: Self = Self(0);
    /// Later than every time.
    pub const NEVER: Self = Self(u64::MAX);

    /// The least value above this one.
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

impl TimeType {
    /// The standard's name for this type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Float64 => "HLAfloat64Time",
            Self::Integer64 => "HLAinteger64Time",
        }
    }

    /// The latest time there is.
    pub fn final_time(self) -> LogicalTime {
        match self {
            Self::Float64 => LogicalTime::Float64(f64::MAX),
            Self::Integer64 => LogicalTime::Integer64(i64::MAX),
        }
    }

    fn last(self) -> Tick {
        match self {
            Self::Float64 => Tick(f64::MAX.to_bits()),
            Self::Integer64 => Tick(i64::MAX as u64),
        }
    }

    fn exact(self, value: LogicalTime) -> Option<Tick> {
        let tick = match self {
            // Adding zero turns -0.0 into 0.0.
            Self::Float64 => Tick((value.as_f64() + 0.0).to_bits()),
            Self::Integer64 => Tick(value.as_i64()? as u64),
        };
        // Negatives, infinity and NaN all have bit patterns above the final time.
        (tick <= self.last() && self.time(tick) == value).then_some(tick)
    }

    /// Checks that `time` is a time of this type.
    pub fn tick(self, time: LogicalTime) -> Result<Tick> {
        self.exact(time).ok_or_else(|| Error::InvalidLogicalTime(self.misfit(time)))
    }

    /// Checks that `lookahead` is an interval of this type.
    pub fn lookahead(self, lookahead: LogicalTimeInterval) -> Result<Tick> {
        self.exact(lookahead.0).ok_or_else(|| Error::InvalidLookahead(self.misfit(lookahead.0)))
    }

    fn misfit(self, value: LogicalTime) -> String {
        let kind = match self {
            Self::Float64 => "finite numbers that a double holds exactly",
            Self::Integer64 => "whole numbers",
        };
        format!("{value} does not fit {}, which takes {kind} from 0 up", self.name())
    }

    /// The time that `tick` stands for. Anything beyond the final time reads as the final time.
    pub fn time(self, tick: Tick) -> LogicalTime {
        let Tick(bits) = tick.min(self.last());
        match self {
            Self::Float64 => LogicalTime::Float64(f64::from_bits(bits)),
            Self::Integer64 => LogicalTime::Integer64(bits as i64),
        }
    }

    /// `time + interval`. A non-zero interval always changes the value, even where a double's sum
    /// would round back, and a sum beyond the final time is [`Tick::NEVER`].
    pub fn add(self, time: Tick, interval: Tick) -> Tick {
        if interval == Tick::ZERO || time > self.last() {
            return time;
        }
        let sum = match self {
            Self::Float64 => (f64::from_bits(time.0) + f64::from_bits(interval.0)).to_bits(),
            Self::Integer64 => time.0 + interval.0,
        };
        if sum > self.last().0 { Tick::NEVER } else { Tick(sum).max(time.next()) }
    }

    /// `a - b`, or zero if `b` is greater.
    pub fn subtract(self, a: Tick, b: Tick) -> Tick {
        match self {
            _ if a <= b => Tick::ZERO,
            Self::Float64 => Tick((f64::from_bits(a.0) - f64::from_bits(b.0)).to_bits()),
            Self::Integer64 => Tick(a.0 - b.0),
        }
    }

    /// The earliest time from which `interval` reaches `target`, or the final time if none does.
    pub fn start_to_reach(self, target: Tick, interval: Tick) -> Tick {
        // The plain difference is the answer unless a double's rounding leaves it short.
        let (mut low, mut high) = (self.subtract(target.min(self.last()), interval), self.last());
        while low < high {
            let middle = Tick(low.0.midpoint(high.0));
            if self.add(middle, interval) < target {
                low = middle.next();
            } else {
                high = middle;
            }
        }
        low
    }
}

impl LogicalTime {
    /// The value as a double. Integers above 2^53 are rounded.
    pub fn as_f64(self) -> f64 {
        match self {
            Self::Float64(value) => value,
            Self::Integer64(value) => value as f64,
        }
    }

    /// The value as an integer, if it is one.
    pub fn as_i64(self) -> Option<i64> {
        match self {
            Self::Float64(value) => (self == value as i64).then_some(value as i64),
            Self::Integer64(value) => Some(value),
        }
    }
}

impl<T: Copy + Into<LogicalTime>> PartialOrd<T> for LogicalTime {
    fn partial_cmp(&self, other: &T) -> Option<Ordering> {
        // Where the integer rounds to the double, the double is whole and fits an i128.
        let mixed = |integer: i64, float: f64| {
            Some(
                (integer as f64)
                    .partial_cmp(&float)?
                    .then(i128::from(integer).cmp(&(float as i128))),
            )
        };
        match (*self, (*other).into()) {
            (Self::Float64(a), Self::Float64(b)) => a.partial_cmp(&b),
            (Self::Integer64(a), Self::Integer64(b)) => Some(a.cmp(&b)),
            (Self::Integer64(a), Self::Float64(b)) => mixed(a, b),
            (Self::Float64(a), Self::Integer64(b)) => mixed(b, a).map(Ordering::reverse),
        }
    }
}

impl<T: Copy + Into<LogicalTime>> PartialEq<T> for LogicalTime {
    fn eq(&self, other: &T) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

macro_rules! from_numbers {
    ($($number:ty => $kind:ident),*) => {$(
        impl From<$number> for LogicalTime {
            fn from(value: $number) -> Self {
                Self::$kind(value.into())
            }
        }

        impl From<$number> for LogicalTimeInterval {
            fn from(value: $number) -> Self {
                Self(value.into())
            }
        }
    )*};
}
from_numbers!(f64 => Float64, i64 => Integer64, i32 => Integer64, u32 => Integer64);

/// A number beyond the greatest integer time becomes one that no federation accepts.
impl From<u64> for LogicalTime {
    fn from(value: u64) -> Self {
        value.try_into().map_or(Self::Float64(f64::INFINITY), Self::Integer64)
    }
}

impl fmt::Display for LogicalTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            // Written out in full, the final time would have 309 digits.
            Self::Float64(value) if value != 0.0 && !(1e-9..1e19).contains(&value.abs()) => {
                fmt::LowerExp::fmt(&value, f)
            }
            Self::Float64(value) => value.fmt(f),
            Self::Integer64(value) => value.fmt(f),
        }
    }
}

impl fmt::Display for LogicalTimeInterval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::{TimeType::*, *};

    fn tick(kind: TimeType, value: impl Into<LogicalTime>) -> Tick {
        kind.tick(value.into()).unwrap()
    }

    #[test]
    fn a_time_must_fit_its_type_exactly() {
        let odd = (1_i64 << 53) + 1;
        assert_eq!(Integer64.time(tick(Integer64, odd)).as_i64(), Some(odd));
        assert_eq!(tick(Integer64, 5.0), tick(Integer64, 5));
        assert_eq!(tick(Float64, -0.0), Tick::ZERO);
        for bad in [f64::NAN, f64::INFINITY, -1e-300].map(LogicalTime::from) {
            assert!(Float64.tick(bad).is_err() && Integer64.tick(bad).is_err(), "{bad}");
        }
        assert!(Float64.tick(odd.into()).is_err());
        assert!(Float64.tick(i64::MAX.into()).is_err());
        assert!(Integer64.tick(0.5.into()).is_err());
        assert!(Integer64.tick((i64::MAX as f64).into()).is_err());
        assert!(Integer64.tick((-1).into()).is_err());
    }

    #[test]
    fn a_sum_always_moves_and_saturates() {
        let huge = tick(Float64, 1e300);
        assert_eq!(Float64.add(huge, tick(Float64, 1.0)), huge.next());
        for kind in [Float64, Integer64] {
            let last = tick(kind, kind.final_time());
            assert!(kind.add(last, tick(kind, 1)) > last);
            assert_eq!(kind.add(last, last), Tick::NEVER);
            assert_eq!(kind.add(Tick::NEVER, last), Tick::NEVER);
        }
    }

    #[test]
    fn the_start_that_reaches_a_target_allows_for_rounding() {
        let five = tick(Float64, 5);
        assert_eq!(Float64.start_to_reach(tick(Float64, 50), five), tick(Float64, 45));
        let start = Float64.start_to_reach(five.next(), five);
        assert!(Float64.add(start, five) > five && Float64.time(start) < 1e-15);
        let [target, five] = [51, 5].map(|value| tick(Integer64, value));
        assert_eq!(Integer64.start_to_reach(target, five), tick(Integer64, 46));
    }
}
