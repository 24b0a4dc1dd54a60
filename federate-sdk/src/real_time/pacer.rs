//! Starting the steps of a loop on time.

use std::{
    thread,
    time::{Duration, Instant, SystemTime, UNIX_EPOCH},
};

use super::Clock;

/// Paces a loop. Step `n` is due `n` periods after the start, so neither the work in a step nor
/// oversleeping adds up to a drift.
///
/// After an overrun, the steps that are due follow without a pause until the loop has caught up,
/// unless it is [`skipping`](Self::skipping).
#[derive(Clone, Debug)]
pub struct Pacer {
    start: Start,
    period: Duration,
    skips: bool,
    next: u64,
    overruns: u64,
}

#[derive(Clone, Debug)]
enum Start {
    /// Set when the first step is asked for.
    Local(Option<Instant>),
    Common(Clock, SystemTime),
}

/// A step that is to begin now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// From 0. Skipped steps count.
    pub number: u64,
    /// From the start to when it was due: `number` periods.
    pub elapsed: Duration,
    /// If the loop came back only after the next step was due: by how much.
    pub overrun: Option<Duration>,
    /// How many steps before this one have been left out.
    pub skipped: u64,
}

impl Pacer {
    /// Keeps to this machine's clock. The first step begins at once.
    ///
    /// # Panics
    /// If `period` is zero, as do the other constructors.
    pub fn new(period: Duration) -> Self {
        Self::with(Start::Local(None), period)
    }

    /// Keeps to the RTI's clock. Steps are due when it shows a multiple of `period`, so all
    /// federates with that period step together, whenever they have started.
    pub fn on(clock: Clock, period: Duration) -> Self {
        let now = clock.now().time.duration_since(UNIX_EPOCH).unwrap_or_default();
        let start = Duration::from_nanos_u128(now.as_nanos().next_multiple_of(period.as_nanos()));
        Self::starting_at(clock, UNIX_EPOCH + start, period)
    }

    /// Keeps to the RTI's clock, with step 0 at `start`. Federates that agree on it agree on the
    /// numbers of steps too.
    pub fn starting_at(clock: Clock, start: SystemTime, period: Duration) -> Self {
        Self::with(Start::Common(clock, start), period)
    }

    fn with(start: Start, period: Duration) -> Self {
        assert!(!period.is_zero(), "a pacer's period must be more than zero");
        Self { start, period, skips: false, next: 0, overruns: 0 }
    }

    /// After an overrun, goes on with the latest step that is due.
    pub fn skipping(self) -> Self {
        Self { skips: true, ..self }
    }

    /// How many steps have reported an overrun.
    pub fn overruns(&self) -> u64 {
        self.overruns
    }

    /// Waits for the next step, with Tokio's timer, which has ticks of 1 ms. If it is cancelled,
    /// no step is lost.
    pub async fn next_step(&mut self) -> Step {
        let step = self.plan(Instant::now());
        // A loop that never catches up must still let other tasks run.
        tokio::task::consume_budget().await;
        while let Some(nap) = self.nap(step, Instant::now()) {
            tokio::time::sleep(nap).await;
        }
        self.begin(step)
    }

    /// Blocks the thread until the next step.
    pub fn blocking_next_step(&mut self) -> Step {
        let step = self.plan(Instant::now());
        while let Some(nap) = self.nap(step, Instant::now()) {
            thread::sleep(nap);
        }
        self.begin(step)
    }

    fn plan(&mut self, now: Instant) -> Step {
        let period = self.period.as_nanos();
        let lateness = (self.since_start(now) - (u128::from(self.next) * period) as i128).max(0);
        let skipped = if self.skips { (lateness as u128 / period) as u64 } else { 0 };
        let number = self.next + skipped;
        Step {
            number,
            elapsed: Duration::from_nanos_u128(u128::from(number) * period),
            // No step has run over before the first.
            overrun: (lateness > 0 && self.next > 0)
                .then(|| Duration::from_nanos_u128(lateness as u128)),
            skipped,
        }
    }

    /// How long to sleep, unless `step` is due. A long wait is cut up, because the estimate of
    /// the RTI's clock is corrected meanwhile.
    fn nap(&mut self, step: Step, now: Instant) -> Option<Duration> {
        let left = step.elapsed.as_nanos() as i128 - self.since_start(now);
        (left > 0).then(|| Duration::from_nanos_u128(left as u128).min(Duration::from_secs(1)))
    }

    fn begin(&mut self, step: Step) -> Step {
        self.next = step.number + 1;
        self.overruns += u64::from(step.overrun.is_some());
        step
    }

    /// In nanoseconds, and negative before the start.
    fn since_start(&mut self, now: Instant) -> i128 {
        match &mut self.start {
            Start::Local(start) => (now - *start.get_or_insert(now)).as_nanos() as i128,
            Start::Common(clock, start) => match clock.at(now).time.duration_since(*start) {
                Ok(since) => since.as_nanos() as i128,
                Err(until) => -(until.duration().as_nanos() as i128),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{super::Estimate, *};

    const MS: Duration = Duration::from_millis(1);

    /// A loop on a made-up clock, whose sleeps all last 1 ms too long. Gives when each step began.
    fn run(pacer: &mut Pacer, start: Instant, work: &[u32]) -> Vec<(Duration, Step)> {
        let mut now = start;
        let steps = work.iter().map(|&work| {
            let step = pacer.plan(now);
            while let Some(nap) = pacer.nap(step, now) {
                now += nap + MS;
            }
            let began = now - start;
            now += work * MS;
            (began, pacer.begin(step))
        });
        steps.collect()
    }

    /// When it began, its number, its overrun and how many were skipped.
    fn outline(&(began, step): &(Duration, Step)) -> (u128, u64, Option<u128>, u64) {
        (began.as_millis(), step.number, step.overrun.map(|it| it.as_millis()), step.skipped)
    }

    #[test]
    fn work_and_oversleeping_do_not_add_up() {
        let mut pacer = Pacer::new(10 * MS);
        let (began, last) = run(&mut pacer, Instant::now(), &[7; 100_001])[100_000];
        assert_eq!((began, last.elapsed, pacer.overruns()), (1_000_001 * MS, 1_000_000 * MS, 0));
    }

    #[test]
    fn after_an_overrun_the_loop_catches_up() {
        let mut pacer = Pacer::new(10 * MS);
        let steps = run(&mut pacer, Instant::now(), &[25, 2, 2, 2]);
        let expected =
            [(0, 0, None, 0), (25, 1, Some(15), 0), (27, 2, Some(7), 0), (31, 3, None, 0)];
        assert_eq!(Vec::from_iter(steps.iter().map(outline)), expected);
        assert_eq!(pacer.overruns(), 2);
    }

    #[test]
    fn or_it_skips_to_the_latest_step() {
        let steps = run(&mut Pacer::new(10 * MS).skipping(), Instant::now(), &[35, 2, 2]);
        let expected = [(0, 0, None, 0), (35, 3, Some(25), 2), (41, 4, None, 0)];
        assert_eq!(Vec::from_iter(steps.iter().map(outline)), expected);
    }

    #[test]
    fn steps_are_due_by_the_clock_of_the_rti() {
        let (start, shown) = (Instant::now(), 1_000_004 * MS);
        let clock = Clock::follow(Estimate::new(start, shown, start), || None).unwrap();
        let paced_from = |first: u32| {
            let pacer = Pacer::starting_at(clock.clone(), UNIX_EPOCH + first * MS, 10 * MS);
            Vec::from_iter(run(&mut pacer.skipping(), start, &[2, 2]).iter().map(outline))
        };
        assert_eq!(paced_from(1_005_000), [(4997, 0, None, 0), (5007, 1, None, 0)]);
        assert_eq!(paced_from(999_000), [(0, 100, None, 100), (7, 101, None, 0)]);

        let Start::Common(_, first) = Pacer::on(clock, 60_000 * MS).start else { unreachable!() };
        assert_eq!(first, UNIX_EPOCH + 1_020_000 * MS);
    }
}
