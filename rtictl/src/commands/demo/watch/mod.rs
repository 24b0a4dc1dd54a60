//! `rtictl demo --watch`: the exercise without an end, with the admin API and the console.

mod patrol;
mod sector;

use std::{
    fmt,
    net::SocketAddr,
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
    time::Duration,
};

use anyhow::{Context, Result};
use federate_sdk::EmbeddedRti;
use rti_protocol::admin::Order;
use rti_server::{Access, AdminApi};
use serde::Serialize;

use super::member::{Exercise, FEDERATION, roster};
use crate::{admin::Admin, output::Output, stop::stop_signal};

/// Seconds of logical time in a second.
const PACE: f64 = 20.0;

/// How soon a stop is noticed.
const GLANCE: Duration = Duration::from_millis(50);

#[derive(Serialize)]
struct Running {
    console: String,
    admin: SocketAddr,
    rti: SocketAddr,
}

/// Runs until a signal comes or a federate fails, and then stops `rti`.
pub fn run(exercise: Exercise, rti: EmbeddedRti, admin: &Admin, output: Output) -> Result<()> {
    let stop: &AtomicBool = &*stop_signal()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let address = admin.socket_address()?;
    let access = Access { token: admin.token()?, ..Access::default() };
    let api = runtime.block_on(AdminApi::bind_for(address, access)).with_context(|| {
        format!("the console cannot listen at {address}; --admin 127.0.0.1:0 picks a free port")
    })?;
    let admin = api.local_addr()?;
    runtime.block_on(rti.directory().steer(FEDERATION, Order::Pace { rate: Some(PACE) }))?;
    output.print(&Running { console: format!("http://{admin}/"), admin, rti: exercise.address })?;

    thread::scope(|scope| {
        let (failed, failures) = mpsc::channel();
        for name in roster() {
            let failed = failed.clone();
            scope.spawn(move || {
                if let Err(error) = patrol::take_part(exercise, name, stop) {
                    // Nobody listens once the RTI is being stopped.
                    let _ = failed.send(error.context(format!("federate {name} failed")));
                }
            });
        }
        let ended = async {
            while !stop.load(Ordering::Relaxed) {
                failures.try_recv().map_or(Ok(()), Err)?;
                tokio::time::sleep(GLANCE).await;
            }
            Ok(())
        };
        let outcome = runtime.block_on(async {
            tokio::select! {
                served = api.serve(rti.directory().clone()) => served.context("the admin API failed"),
                ended = ended => ended,
            }
        });
        // The federates stop when the RTI does.
        stop.store(true, Ordering::Relaxed);
        drop((runtime, rti));
        outcome
    })
}

impl fmt::Display for Running {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { console, admin, rti } = self;
        write!(
            f,
            "{FEDERATION} runs at {PACE} times real time, until Ctrl-C. Now and then {} stalls,\n\
             to show what a stuck federation looks like.\n\n\
             console   {console}\n\
             terminal  rtictl --admin {admin} top {FEDERATION}\n\
             join at   {rti}",
            patrol::DAWDLER
        )
    }
}
