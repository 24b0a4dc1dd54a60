//! `rti-server`, the daemon.
//!
//! The exit status is 0 after SIGINT or SIGTERM, 1 when it cannot start, and 2 for wrong usage.

mod access;
mod files;
mod settings;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Context;
use clap::Parser;
use rti_server::{AdminApi, Port, Rti};
use tracing_subscriber::{
    filter::{LevelFilter, Targets},
    prelude::*,
};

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
    // The cluster tells what matters of that library's events.
    let own = Targets::new().with_default(log).with_target("async_nats", LevelFilter::OFF);
    match log_format {
        LogFormat::Text => logger.finish().with(own).init(),
        LogFormat::Json => {
            logger.json().flatten_event(true).with_span_list(false).finish().with(own).init()
        }
    }
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        tracing::warn!("cannot raise the limit on open files: {error}");
    }
    // Whoever has read the addresses may signal at once.
    let mut stop = std::pin::pin!(stop_signal().context("cannot handle signals")?);

    let api = AdminApi::bind_for(admin, access)
        .await
        .with_context(|| format!("the admin API (--admin) cannot listen at {admin}"))?;
    let data_dir = config.data_dir.clone();
    let port = Port::bind(listen, &config)
        .with_context(|| format!("cannot listen for federates (--listen) at {listen}"))?;
    loop {
        let rti = Rti::start(config.clone())?;
        let (listen, admin) = (rti.accept(port.try_clone()?)?, api.local_addr()?);
        let node = rti.node().map(|id| format!("node {id}\n")).unwrap_or_default();
        // Standard output is flushed at each line. Nobody has to be reading it.
        let _ = write!(io::stdout(), "listen {listen}\nadmin {admin}\n{node}");
        tracing::info!(version = env!("CARGO_PKG_VERSION"), ?data_dir, "the RTI is ready");

        tokio::select! {
            biased;
            _ = &mut stop => {
                tracing::info!("stopping");
                return Ok(());
            }
            () = rti.expelled() => tracing::warn!("struck off by the cluster; joining it as a new node"),
            served = api.try_clone()?.serve(rti.directory().clone()) => {
                served.context("the admin API failed")?
            }
        }
    }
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
