//! The time in a PDU's header, which the RPR FOM puts in the user-supplied tag.

use std::time::{Duration, SystemTime};

/// The time past the hour in 2^31 parts, above a bit that is set if the clock keeps UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(pub u32);

impl Stamp {
    /// This host's time. It is marked as relative, since nothing says that its clock is right.
    pub fn now() -> Self {
        Self(0).after(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default())
    }

    pub fn after(self, elapsed: Duration) -> Self {
        let parts = (elapsed.as_nanos() << 31) / Duration::from_hours(1).as_nanos();
        Self(self.0.wrapping_add((parts as u32) << 1))
    }

    /// Eight hexadecimal digits, as a null-terminated string.
    pub fn tag(self) -> Vec<u8> {
        format!("{:08X}\0", self.0).into_bytes()
    }

    /// The time that a tag opens with, or else the time now.
    pub fn of_tag(tag: &[u8]) -> Self {
        let digit = |value: u32, &byte: &u8| Some(value << 4 | char::from(byte).to_digit(16)?);
        tag.get(..8)
            .and_then(|digits| digits.iter().try_fold(0, digit))
            .map_or_else(Self::now, Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_wraps_at_the_hour_and_stays_absolute() {
        assert_eq!(Stamp(0xC000_0001).after(Duration::from_mins(30)), Stamp(0x4000_0001));
    }

    #[test]
    fn a_tag_may_go_on_after_the_time() {
        assert_eq!(Stamp(0xAB).tag(), b"000000AB\0");
        assert_eq!(Stamp::of_tag(b"000000ab, and more"), Stamp(0xAB));
    }
}
