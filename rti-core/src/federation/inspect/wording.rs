//! The parts that explanations are put together from.

use std::borrow::Borrow;

use rti_protocol::FederateHandle;

use super::Federation;

/// How many items a sentence spells out before it only counts them.
pub const SPELLED: usize = 4;

/// "a", "a and b", "a, b and c", "a, b, c, d and 7 more".
pub fn list<T: Borrow<str>>(items: &[T]) -> String {
    match items {
        [] => String::new(),
        [only] => only.borrow().to_owned(),
        [first @ .., last] if first.len() <= SPELLED => {
            format!("{} and {}", first.join(", "), last.borrow())
        }
        _ => format!("{} and {} more", items[..SPELLED].join(", "), items.len() - SPELLED),
    }
}

/// "1 object", "2 objects".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Federation {
    pub(super) fn listed(&self, federates: &[FederateHandle]) -> String {
        list(&Vec::from_iter(federates.iter().map(|&federate| self.name(federate))))
    }

    /// The federates' names, and the one of a verb's two forms that agrees with them.
    pub(super) fn who(&self, federates: &[FederateHandle], one: &str, many: &str) -> String {
        format!("{} {}", self.listed(federates), if federates.len() == 1 { one } else { many })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_is_cut_short() {
        let letters = ["a", "b", "c", "d", "e", "f"];
        assert_eq!(
            [1, 2, 5, 6].map(|count| list(&letters[..count])),
            ["a", "a and b", "a, b, c, d and e", "a, b, c, d and 2 more"]
        );
    }
}
