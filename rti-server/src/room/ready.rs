//! Which connections need attention, so that a turn costs nothing for the quiet ones.

use std::{
    sync::Arc,
    task::{Wake, Waker},
};

use parking_lot::Mutex;
use tokio::sync::Notify;

use super::seat::SeatId;

#[derive(Default)]
pub struct Ready {
    woken: Mutex<Vec<SeatId>>,
    bell: Notify,
}

struct SeatWaker {
    ready: Arc<Ready>,
    seat: SeatId,
}

impl Wake for SeatWaker {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        let mut woken = self.ready.woken.lock();
        woken.push(self.seat);
        if woken.len() == 1 {
            self.ready.bell.notify_one();
        }
    }
}

impl Ready {
    pub fn waker(self: &Arc<Self>, seat: SeatId) -> Waker {
        Arc::new(SeatWaker { ready: self.clone(), seat }).into()
    }

    /// Returns once some connection is ready, and never before the runtime has looked at its other
    /// sockets and tasks: a busy federation must not shut out its neighbours.
    pub async fn wait(&self) {
        if !self.woken.lock().is_empty() {
            return tokio::task::yield_now().await;
        }
        while self.woken.lock().is_empty() {
            self.bell.notified().await;
        }
    }

    /// Replaces the contents of `into` with the ready connections, each once.
    pub fn take(&self, into: &mut Vec<SeatId>) {
        into.clear();
        std::mem::swap(&mut *self.woken.lock(), into);
        into.sort_unstable();
        into.dedup();
    }
}
