//! Ctrl-C, for commands that have something to finish first.

use std::sync::{Arc, atomic::AtomicBool};

use anyhow::Result;
use signal_hook::{consts::TERM_SIGNALS, flag};

/// Set by the first signal to stop. A second ends the program at once.
pub fn stop_signal() -> Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    for &signal in TERM_SIGNALS {
        flag::register_conditional_shutdown(signal, 1, stop.clone())?;
        flag::register(signal, stop.clone())?;
    }
    Ok(stop)
}
