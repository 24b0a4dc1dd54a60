//! Starts the federates' processes or threads, keeps their barriers, and ends them.

use std::{
    env,
    io::{BufRead, BufReader, Write},
    process::{self, Child, Command, Stdio},
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};
use federate_sdk::Address;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::{
    federate,
    measurement::{Measurement, now},
    options::{Options, Role},
    output,
    report::Report,
    tether::{Note, Tether},
    workloads::Workload,
};

/// How long the federates get to resign and destroy the federation.
const TIME_TO_LEAVE: Duration = Duration::from_secs(3);

/// A federate's number and its note, or `None` once its pipe has closed.
type News = (usize, Option<Note>);

/// Dropping it kills the federates' processes and waits for them.
pub struct Supervisor {
    children: Vec<Child>,
    /// Each lets a federate go on. If that has died, the news is on its way.
    releases: Vec<Box<dyn FnMut()>>,
    post: Sender<News>,
    news: Receiver<News>,
}

impl Default for Supervisor {
    fn default() -> Self {
        let (post, news) = mpsc::channel();
        Self { children: Vec::new(), releases: Vec::new(), post, news }
    }
}

impl Supervisor {
    /// Makes a whole run, with federates that `start` starts.
    pub fn run(options: &Options, start: impl Fn(&mut Self, Role) -> Result<()>) -> Report {
        let mut supervisor = Self::default();
        let measurements = supervisor.measure(options, start);
        // Made first, so that the server's peak size does not include the clearing up.
        let report = Report::new(options, &measurements);
        if report.ok
            && let Err(error) = supervisor.dismiss()
        {
            output::remark(&format!("after the measurement: {error:#}"));
        }
        report
    }

    /// Runs the workload, and returns each federate's measurement. They stay joined.
    fn measure(
        &mut self,
        options: &Options,
        start: impl Fn(&mut Self, Role) -> Result<()>,
    ) -> Result<Vec<Measurement>> {
        // Each federate takes a file or two. If this fails, the old limit may still do.
        let limit = getrlimit(Resource::Nofile);
        let _ = setrlimit(Resource::Nofile, Rlimit { current: limit.maximum, ..limit });
        let deadline = Instant::now() + Duration::from_secs(options.timeout);
        // A failed run leaves its federation behind, and in a container process ids repeat.
        let federation = format!("Bench-{}-{}", process::id(), now().as_micros());
        for index in 0..options.processes() {
            start(self, Role { index, federation: federation.clone() })
                .with_context(|| format!("cannot start federate {index}"))?;
        }
        // By the first barrier the federation exists.
        self.gather(deadline)?;
        let onlooker = options.onlookers.start(&federation)?;
        loop {
            self.release();
            if let Some(measurements) = self.gather(deadline)?.into_iter().collect() {
                let is_flood = matches!(options.workload, Workload::Updates | Workload::Fanout);
                let sent = if is_flood { options.count() } else { 0 };
                return onlooker.map_or(Ok(()), |it| it.finish(sent)).map(|()| measurements);
            }
        }
    }

    /// Has the federates resign, and then destroy the federation.
    fn dismiss(&mut self) -> Result<()> {
        let deadline = Instant::now() + TIME_TO_LEAVE;
        for _stage in ["resign", "destroy"] {
            self.release();
            self.gather(deadline)?;
        }
        Ok(())
    }

    /// After a failed run, such a federate may wait until this process ends.
    pub fn start_thread(
        &mut self,
        options: &Arc<Options>,
        rti: &Address,
        role: Role,
    ) -> Result<()> {
        let (options, rti, post) = (options.clone(), rti.clone(), self.post.clone());
        let (release, releases) = mpsc::channel();
        self.releases.push(Box::new(move || _ = release.send(())));
        thread::Builder::new().spawn(move || {
            let post = Box::new(move |note| Ok(post.send((role.index, Some(note)))?));
            federate::run(&options, &role, &Tether { post, releases }, rti)
        })?;
        Ok(())
    }

    pub fn start_process(&mut self, role: Role) -> Result<()> {
        let mut child = Command::new(env::current_exe()?)
            .args(role.arguments())
            .args(env::args_os().skip(1))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        let mut input = child.stdin.take().expect("it is piped");
        self.releases.push(Box::new(move || _ = writeln!(input)));
        self.children.push(child);
        let (index, post) = (role.index, self.post.clone());
        thread::Builder::new().spawn(move || {
            let notes = output.lines().map_while(|line| serde_json::from_str(&line.ok()?).ok());
            notes.map(Some).chain([None]).try_for_each(|note| post.send((index, note)).ok())
        })?;
        Ok(())
    }

    /// Waits for a note from every federate, and returns the measurements in them.
    fn gather(&self, deadline: Instant) -> Result<Vec<Option<Measurement>>> {
        let mut measurements = Vec::from_iter(self.releases.iter().map(|_| None));
        for _ in &self.releases {
            match self.news.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok((_, Some(Note::AtBarrier))) => {}
                Ok((index, Some(Note::Measured(it)))) => measurements[index] = Some(it),
                Ok((index, Some(Note::Failed(error)))) => bail!("federate {index}: {error}"),
                Ok((index, None)) => bail!("federate {index} died"),
                Err(_) => bail!("timeout"),
            }
        }
        Ok(measurements)
    }

    fn release(&mut self) {
        self.releases.iter_mut().for_each(|release| release());
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        // These fail only for a process that has gone already.
        self.children.iter_mut().for_each(|child| drop(child.kill()));
        self.children.iter_mut().for_each(|child| drop(child.wait()));
    }
}
