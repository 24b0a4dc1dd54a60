//! The DIS gateway's program.

use std::{
    io::{self, Write},
    process::ExitCode,
    sync::{Arc, atomic::AtomicBool},
};

use clap::Parser;
use rti_dis::{Gateway, Settings};
use signal_hook::{consts::TERM_SIGNALS, flag};

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let settings = Settings::parse();
    tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).with_ansi(false).init();
    match run(settings).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "rti-dis: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn run(settings: Settings) -> anyhow::Result<()> {
    let gateway = Gateway::join(settings).await?;
    // A second signal ends the program at once.
    let stop = Arc::new(AtomicBool::new(false));
    for &signal in TERM_SIGNALS {
        flag::register_conditional_shutdown(signal, 1, stop.clone())?;
        flag::register(signal, stop.clone())?;
    }
    writeln!(io::stdout(), "listening on {}", gateway.local_addr())?;
    let counts = gateway.run(&stop).await?;
    // Whoever waited for the address may have stopped reading.
    let _ = writeln!(io::stdout(), "{}", serde_json::to_string(&counts)?);
    Ok(())
}
