//! Writing service reports in order, without ever making the federation wait for the disk.

use tokio::sync::mpsc;
use tracing::Instrument;

use crate::store::Store;

/// Reports beyond this many unwritten ones are dropped, which shows as a gap in their numbers.
const BACKLOG: usize = 1 << 14;

/// The most reports in one write.
const BATCH: usize = 256;

/// What it has been given is written even after it is dropped.
pub struct Scribe(mpsc::Sender<String>);

impl Scribe {
    pub fn start(store: Store) -> Self {
        let (sender, mut reports) = mpsc::channel(BACKLOG);
        let write = async move {
            let mut lines = Vec::new();
            while reports.recv_many(&mut lines, BATCH).await > 0 {
                let (store, text) = (store.clone(), lines.drain(..).collect::<String>());
                let _ = tokio::task::spawn_blocking(move || store.report(&text)).await;
            }
        };
        tokio::spawn(write.in_current_span());
        Self(sender)
    }

    pub fn write(&self, line: String) {
        let _ = self.0.try_send(line);
    }
}
