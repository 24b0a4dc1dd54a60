//! The value that every message carries: a sequence number, its sender, then a fixed pattern.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

const HEADER: usize = 16;

/// The sizes that can be asked for, all within what the RTI takes in one message.
pub const SIZES: RangeInclusive<i64> = HEADER as i64..=64 << 20;

/// A message whose bytes have been checked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Message {
    pub sequence: u64,
    pub sender: usize,
    pub time: Option<f64>,
}

/// Writes one federate's values, and reads those of the others.
pub struct Payload {
    bytes: Vec<u8>,
    index: usize,
    federates: usize,
}

impl Payload {
    pub fn new(size: usize, index: usize, federates: usize) -> Self {
        let mut bytes = Vec::from_iter((0..size).map(|at| (31 * at + 7) as u8));
        bytes[8..HEADER].copy_from_slice(&(index as u64).to_ne_bytes());
        Self { bytes, index, federates }
    }

    pub fn numbered(&mut self, sequence: u64) -> &[u8] {
        self.bytes[..8].copy_from_slice(&sequence.to_ne_bytes());
        &self.bytes
    }

    /// Checks the values of a message: there must be one, intact and from another federate.
    pub fn read<'a, H>(
        &self,
        mut values: impl Iterator<Item = (H, &'a [u8])>,
        time: Option<f64>,
    ) -> Result<Message> {
        let value = values.next().map(|(_, value)| value).unwrap_or_default();
        ensure!(values.next().is_none(), "a message has more than one value");
        let size = self.bytes.len();
        ensure!(value.len() == size, "a value has {} bytes instead of {size}", value.len());
        ensure!(value[HEADER..] == self.bytes[HEADER..], "a value's bytes have changed");
        let (words, _) = value.as_chunks();
        let (sequence, sender) = (u64::from_ne_bytes(words[0]), u64::from_ne_bytes(words[1]));
        let sender = usize::try_from(sender)?;
        ensure!(
            sender < self.federates && sender != self.index,
            "a message names {sender} as its sender, which is no other federate"
        );
        Ok(Message { sequence, sender, time })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sent_by(sender: usize) -> Vec<u8> {
        Payload::new(19, sender, 2).numbered(5).to_vec()
    }

    fn read(values: &[&[u8]]) -> Result<Message> {
        Payload::new(19, 0, 2).read(values.iter().copied().enumerate(), None)
    }

    #[test]
    fn a_value_has_the_documented_layout() {
        let value = sent_by(1);
        assert_eq!(
            value,
            [&5_u64.to_ne_bytes()[..], &1_u64.to_ne_bytes(), &[247, 22, 53]].concat()
        );
        assert_eq!(read(&[&value]).unwrap(), Message { sequence: 5, sender: 1, time: None });
    }

    #[test]
    fn anything_but_one_intact_value_from_another_federate_fails() {
        let fault = |values: &[&[u8]]| read(values).unwrap_err().to_string();
        let mut value = sent_by(1);
        assert!(fault(&[]).contains("0 bytes instead of 19"));
        assert!(fault(&[&value[..18]]).contains("18 bytes instead of 19"));
        assert!(fault(&[&value, &value]).contains("more than one"));
        assert!(fault(&[&sent_by(0)]).contains("no other federate"));
        assert!(fault(&[&sent_by(2)]).contains("no other federate"));
        value[18] ^= 1;
        assert!(fault(&[&value]).contains("changed"));
    }
}
