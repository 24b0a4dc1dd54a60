//! Running a scenario.

use std::{
    panic::resume_unwind,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use federate_sdk::Config;

use crate::{Link, Outcome, Rti};

/// How long to wait for something that must happen. Only a failing scenario waits this long.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// After this long a scenario counts as stuck.
const WATCHDOG: Duration = Duration::from_secs(180);

/// A function that [`scenario!`](crate::scenario!) has made a test of.
#[derive(Debug)]
pub struct Scenario {
    /// Its crate, modules and name.
    pub path: &'static str,
    /// The text of its attributes.
    pub attributes: &'static [&'static str],
    /// Its body.
    pub run: fn(&Rti) -> Outcome,
}

inventory::collect!(Scenario);

impl Scenario {
    /// All of this program's scenarios, except the ignored ones.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        let all = inventory::iter::<Self>.into_iter();
        all.filter(|scenario| !scenario.attributes.iter().any(|it| it.starts_with("ignore")))
    }
}

/// Makes a test that runs a function [on every link](on_every_link). The body may use `?`.
///
/// ```no_run
/// use rti_tests::*;
///
/// #[apply(scenario)]
/// fn a_note_arrives(rti: &Rti) {
///     let [mut a, mut b] = rti.federation().exchanging(["Note"]).join(["a", "b"])?;
///     a.send("Note")?;
///     b.hears([interaction("Note")]);
/// }
/// ```
#[macro_export]
macro_rules! scenario {
    ($(#[$meta:meta])* fn $name:ident($rti:ident: $type:ty $(,)?) $body:block) => {
        #[test]
        $(#[$meta])*
        fn $name() {
            fn run($rti: $type) -> $crate::Outcome {
                $body
                Ok(())
            }
            $crate::inventory::submit!($crate::Scenario {
                path: concat!(module_path!(), "::", stringify!($name)),
                attributes: &[$(stringify!($meta)),*],
                run,
            });
            $crate::on_every_link(run);
        }
    };
}

/// Runs `scenario` once for each link, each time with a fresh RTI.
#[track_caller]
pub fn on_every_link(scenario: impl Fn(&Rti) -> Outcome + Clone + Send + 'static) {
    for &link in Link::ALL {
        on_link(link, scenario.clone());
    }
}

/// Runs `scenario` with a fresh RTI. It panics if the scenario fails or is stuck.
#[track_caller]
pub fn on_link(link: Link, scenario: impl FnOnce(&Rti) -> Outcome + Send + 'static) {
    on_link_with(link, |_| {}, scenario);
}

/// The same, with the RTI's settings as `adjust` leaves them.
#[track_caller]
pub fn on_link_with(
    link: Link,
    adjust: impl FnOnce(&mut Config) + Send + 'static,
    scenario: impl FnOnce(&Rti) -> Outcome + Send + 'static,
) {
    // A panic prints its thread's name, so even a plain `assert!` tells the link.
    let name = format!("{} ({} link)", thread::current().name().unwrap_or("scenario"), link.name);
    let (finish, finished) = mpsc::channel();
    let run = move || drop(finish.send(scenario(&Rti::start(link, adjust))));
    let thread = thread::Builder::new().name(name).spawn(run).expect("a thread starts");
    match finished.recv_timeout(WATCHDOG) {
        Ok(Ok(())) => {}
        Ok(Err(failure)) => panic!("on the {} link, {failure}", link.name),
        Err(RecvTimeoutError::Timeout) => {
            panic!("stuck for {WATCHDOG:?} on the {} link", link.name)
        }
        Err(RecvTimeoutError::Disconnected) => thread.join().unwrap_or_else(|it| resume_unwind(it)),
    }
}

/// Runs a future on a single-threaded runtime of its own.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.expect("a runtime starts").block_on(future)
}
