//! The check on a stream of messages from one sender.

use anyhow::{Result, bail};

use crate::federate::Heard;

/// Expects the messages of one federate, numbered from 0 with no gap.
pub struct Sequence {
    sender: usize,
    next: u64,
}

impl Sequence {
    pub fn sent_by(sender: usize) -> Self {
        Self { sender, next: 0 }
    }

    pub fn starting_at(self, next: u64) -> Self {
        Self { next, ..self }
    }

    pub fn accept(&mut self, heard: Heard) -> Result<()> {
        let Self { sender, next } = *self;
        match heard {
            Heard::Message(it) if (it.sender, it.sequence) == (sender, next) => self.next += 1,
            other => bail!("expected message {next} of federate {sender}, but got {other:?}"),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::payload::Message;

    #[test]
    fn only_the_senders_next_message_passes() {
        let message = |sender, sequence| Heard::Message(Message { sequence, sender, time: None });
        let mut sequence = Sequence::sent_by(1);
        sequence.accept(message(1, 0)).unwrap();
        for wrong in [message(1, 0), message(1, 2), message(2, 1), Heard::Grant(1.0)] {
            assert!(sequence.accept(wrong).is_err());
        }
        sequence.accept(message(1, 1)).unwrap();
    }
}
