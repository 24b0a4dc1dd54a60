//! A time-managed exercise with ownership transfers, for comparing a disturbed run with a calm one.

use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{Condvar, Mutex},
    thread,
};

use super::{daemon::*, *};
use crate::traffic::Series;

pub const SCHEMES: [&str; 3] = ["tcp", "fedpro", "shm"];

/// What one federate has heard from each sender, in order, at each grant. What comes in receive order
/// is under grant 0, as its place among the grants is open.
pub type Transcript = BTreeMap<(i64, FederateHandle), Vec<String>>;

#[derive(Default)]
pub struct Course {
    /// The latest step that anybody has begun, and the last one, once that is known.
    steps: Mutex<(i64, Option<i64>)>,
    moved: Condvar,
}

impl Course {
    fn begin(&self, step: i64) -> bool {
        let (latest, last) = &mut *self.steps.lock().unwrap();
        let goes_on = last.is_none_or(|last| step <= last);
        *latest = (*latest).max(step * i64::from(goes_on));
        self.moved.notify_all();
        goes_on
    }

    pub fn await_progress(&self) -> bool {
        let steps = self.steps.lock().unwrap();
        let before = steps.0;
        !self.moved.wait_timeout_while(steps, PATIENCE, |it| it.0 == before).unwrap().1.timed_out()
    }

    fn end_soon(&self) -> i64 {
        let (latest, last) = &mut *self.steps.lock().unwrap();
        *last.insert(*latest + 3)
    }
}

struct Player {
    actor: Actor,
    share: Share,
    transcript: Transcript,
}

impl Player {
    /// At each step the next player takes the vehicle over, and all send in both orders.
    fn play(mut self, place: i64, course: &Course) -> Outcome<Transcript> {
        // The large ones congest the others, and bring on checkpoints.
        let series = [Series::new("Ping", 10)?, Series::new("Ping", 100_000)?];
        for step in (1..).take_while(|&step| course.begin(step)) {
            if step % SCHEMES.len() as i64 == place {
                self.actor.acquire(&self.share, &step.to_string())?;
                self.listen(step, |it| {
                    matches!(it, AttributeOwnershipAcquisitionNotification { .. })
                })?;
                self.actor.update_at(step, self.share.object, [("Position", &step.to_string())])?;
            }
            for serial in 0..20 {
                let Series { class, values } = &series[usize::from(step % 8 == place)];
                let (tag, none) = (format!("{step}.{serial}"), ParameterValues::default());
                self.actor.send_interaction(*class, values, tag.as_str())?;
                self.actor.send_interaction_with_time(*class, none, tag.as_str(), step)?;
            }
            self.actor.time_advance_request(step)?;
            self.listen(step, |it| *it == TimeAdvanceGrant { time: step.into() })?;
        }
        self.actor.resign_federation_execution(UnconditionallyDivestAttributes)?;
        Ok(self.transcript)
    }

    fn listen(&mut self, step: i64, is_awaited: impl Fn(&Callback) -> bool) -> Outcome {
        loop {
            let callback =
                self.actor.next_callback_within(PATIENCE)?.expect("the exercise goes on");
            let (what, tag, delivery) = match &callback {
                ReceiveInteraction { values, tag, delivery, .. } => {
                    (format!("ping of {}", values.size()), tag, Some(delivery))
                }
                ReflectAttributeValues { values, tag, delivery, .. } => {
                    (format!("{values:?}"), tag, Some(delivery))
                }
                RequestAttributeOwnershipRelease { tag, .. } => {
                    self.actor.divest_if_wanted(&self.share, &String::from_utf8_lossy(tag))?;
                    ("release".into(), tag, None)
                }
                AttributeOwnershipAcquisitionNotification { tag, .. } => ("own".into(), tag, None),
                TimeAdvanceGrant { .. } if is_awaited(&callback) => return Ok(()),
                // The first to resign leaves the vehicle to the others.
                RequestAttributeOwnershipAssumption { .. } => continue,
                other => panic!("heard {other:?} at step {step}"),
            };
            let grant = delivery.and_then(Delivery::time).map_or(0, |_| step);
            let sender = delivery.map_or(FederateHandle::RTI, |it| it.producer);
            let line = format!("{what} {}", String::from_utf8_lossy(tag));
            self.transcript.entry((grant, sender)).or_default().push(line);
            if is_awaited(&callback) {
                return Ok(());
            }
        }
    }
}

fn players(addresses: &[String; 3]) -> Outcome<Vec<Player>> {
    let mut actors = Vec::new();
    for (scheme, address) in SCHEMES.into_iter().zip(addresses) {
        let mut actor = member(format!("{scheme}://{address}"), "Exercise", scheme)?;
        actor.become_regulating(1, PATIENCE)?;
        actor.become_constrained(PATIENCE)?;
        actor.enable_asynchronous_delivery()?;
        actor.publish_interaction("Ping").and(actor.subscribe_interaction("Ping"))?;
        actor.publish(VEHICLE, ["Position"]).and(actor.subscribe(VEHICLE, ["Position"]))?;
        actors.push(actor);
    }
    let vehicle = actors[0].register(VEHICLE)?;
    let player = |mut actor: Actor| {
        actor.heard();
        let share = Share::of(&mut actor, vehicle, "Position")?;
        Ok(Player { actor, share, transcript: Transcript::new() })
    };
    actors.into_iter().map(player).collect()
}

fn run(
    addresses: &[String; 3],
    course: &Course,
    meanwhile: impl FnOnce() -> Outcome,
) -> Outcome<Vec<Transcript>> {
    let players = players(addresses)?;
    thread::scope(|scope| {
        let play =
            |(place, it): (i64, Player)| scope.spawn(move || it.play(place, course).unwrap());
        let playing = Vec::from_iter((0..).zip(players).map(play));
        meanwhile()?;
        Ok(playing.into_iter().map(|it| it.join().unwrap()).collect())
    })
}

/// Plays the exercise for as long as `disturb` takes, with a federate on each scheme at each address, and
/// asserts that all hear what they do on a daemon that is left alone. The first creates the federation.
pub fn goes_as_if_undisturbed(
    addresses: &[String; 3],
    disturb: impl FnOnce(&Course) -> Outcome,
) -> Outcome {
    let (course, mut last) = (Course::default(), 0);
    let disturbed = run(addresses, &course, || {
        // The players would otherwise keep a failing test from ending.
        let outcome = catch_unwind(AssertUnwindSafe(|| disturb(&course)));
        last = course.end_soon();
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    })?;
    let (calm, course) =
        (Daemon::start()?, Course { steps: Mutex::new((0, Some(last))), ..Course::default() });
    let expected = run(&[(); 3].map(|()| calm.listen.clone()), &course, || Ok(()))?;
    for (heard, expected) in disturbed.iter().zip(expected) {
        assert_eq!(expected.len() as i64, 2 * last + 3, "two senders at each grant, and the RTI");
        assert!(heard.keys().eq(expected.keys()));
        expected.iter().for_each(|(place, lines)| assert_eq!(&heard[place], lines, "at {place:?}"));
    }
    Ok(())
}
