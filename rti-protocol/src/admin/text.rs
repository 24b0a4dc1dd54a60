//! Text for people, in a terminal or a log.

use std::{fmt, time::Duration};

/// Text from elsewhere, with escapes for whatever a terminal would obey or hide.
#[derive(Clone, Copy, Debug)]
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return f.write_str(self.0);
        }
        // These need escapes only in a literal.
        const HARMLESS: [char; 3] = ['"', '\'', '\\'];
        for piece in self.0.split_inclusive(HARMLESS) {
            let text = piece.trim_end_matches(HARMLESS);
            write!(f, "{}{}", text.escape_debug(), &piece[text.len()..])?;
        }
        Ok(())
    }
}

/// A length of time: "0.3 s", "42 s", "5 min", "3 h".
pub fn span(duration: Duration) -> String {
    match duration.as_secs() {
        0 => format!("0.{} s", duration.subsec_millis() / 100),
        seconds @ ..120 => format!("{seconds} s"),
        seconds @ ..7200 => format!("{} min", seconds / 60),
        seconds => format!("{} h", seconds / 3600),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_is_rounded_down_to_a_handy_unit() {
        assert_eq!(
            [999, 119_999, 120_000, 7_200_000].map(|millis| span(Duration::from_millis(millis))),
            ["0.9 s", "119 s", "2 min", "2 h"]
        );
    }
}
