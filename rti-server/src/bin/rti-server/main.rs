//! `rti-server`, the daemon.
//!
//! The exit status is 0 after SIGINT or SIGTERM, 1 when it cannot start, and 2 for wrong usage.

mod settings;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Context;
use clap::Parser;
use rti_server::{AdminApi, Port, Rti};

use settings::{Cli, LogFormat, Settings};

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let Err(error) = run(Cli::parse()).await else { return ExitCode::SUCCESS };
    // If standard error is closed too, the exit status is all there is.
    let _ = writeln!(io::stderr(), "rti-server: {error:#}");
    ExitCode::FAILURE
}

async fn run(cli: Cli) -> anyhow::Result<()> {
    let Settings { listen, admin, access, log, log_format, rti: config } = cli.settings()?;
    let logger = tracing_subscriber::fmt()
        .with_writer(anstream::stderr)
        .with_max_level(log)
        .with_target(false)
        // Reporting that the log is closed would panic, on a thread that runs federations.
        .log_internal_errors(false);
    match log_format {
        LogFormat::Text => logger.init(),
        LogFormat::Json => logger.json().flatten_event(true).with_span_list(false).init(),
    }
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        tracing::warn!("cannot raise the limit on open files: {error}");
    }
    // Whoever has read the addresses may signal at once.
    let stop = stop_signal().context("cannot handle signals")?;

    let api = AdminApi::bind_for(admin, access)
        .await
        .with_context(|| format!("the admin API (--admin) cannot listen at {admin}"))?;
    let data_dir = config.data_dir.clone();
    let port = Port::bind(listen, &config)
        .with_context(|| format!("cannot listen for federates (--listen) at {listen}"))?;
    let rti = Rti::start(config)?;
    let listen = rti.accept(port)?;
    let admin = api.local_addr()?;
    // Standard output is flushed at each line. Nobody has to be reading it.
    let _ = writeln!(io::stdout(), "listen {listen}\nadmin {admin}");
    tracing::info!(version = env!("CARGO_PKG_VERSION"), ?data_dir, "the RTI is ready");

    tokio::select! {
        served = api.serve(rti.directory().clone()) => served.context("the admin API failed")?,
        _ = stop => tracing::info!("stopping"),
    }
    Ok(())
}

#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future> {
    use tokio::signal::unix::{SignalKind, signal};
    // Unless this has a handler, a save that passes the limit on file sizes kills the daemon
    // instead of failing. The handler outlives its stream.
    drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await })
}
