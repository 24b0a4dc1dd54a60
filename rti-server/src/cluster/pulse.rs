//! Showing a federate that this node is alive and holds its lease.

use std::io;

use rti_protocol::wire::pulse;
use tokio::io::AsyncWriteExt;

use super::Node;
use crate::stream::Stream;

impl Node {
    /// Serves a connection whose opening has been read, until it breaks.
    pub fn show_pulse(self, mut stream: Stream) {
        // On a federation's thread, a long turn would pass for this node's death.
        self.cluster.runtime().clone().spawn(async move {
            let place = self.pulses.try_acquire();
            stream.rehome()?;
            while self.cluster.holds() {
                stream.write_all(&[pulse::BEAT]).await?;
                stream.flush().await?;
                tokio::time::sleep(pulse::PERIOD).await;
                // Beyond the limit a listener must come again for each beat, and still finds life here.
                if place.is_err() {
                    break;
                }
            }
            io::Result::Ok(())
        });
    }
}
