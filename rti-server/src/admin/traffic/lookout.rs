//! The latest values and the recent traffic of a federation, kept while somebody is looking.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, Weak},
    time::{Duration, Instant},
};

use fom::encoding::dynamic::Value;
use indexmap::IndexMap;
use parking_lot::Mutex;
use rti_protocol::{admin::Time, tap::*, *};
use serde::Serialize;

use super::{
    latest::Ledger,
    positions::{Plan, Surveyor},
};
use crate::{Directory, Fidelity, Tap};

/// A lookout goes home this long after the last question.
const LINGER: Duration = Duration::from_secs(30);

/// The most bytes of recent traffic.
const RECENT: usize = 8 << 20;

/// The lookouts, by federation.
#[derive(Clone, Default)]
pub struct Lookouts(Arc<tokio::sync::Mutex<HashMap<String, OnDuty>>>);

/// A lookout belongs to its task.
type OnDuty = Weak<Mutex<Lookout>>;

pub struct Lookout {
    tap: Arc<Tap>,
    asked: Instant,
    scene: Scene,
    latest: Ledger,
    recent: VecDeque<Sighting>,
    recent_size: usize,
    /// How many have ever been put into `recent`.
    count: u64,
    skipped: u64,
    surveyor: Surveyor,
}

#[derive(Serialize)]
pub struct Page {
    total: usize,
    skipped: u64,
    objects: Vec<Object>,
}

#[derive(Serialize)]
struct Object {
    name: Arc<str>,
    class: Option<String>,
    federate: Option<Arc<str>>,
    wall: Option<f64>,
    time: Option<Time>,
    values: IndexMap<String, Value>,
}

#[derive(Serialize)]
pub struct Traffic {
    next: u64,
    skipped: u64,
    entries: Vec<Entry>,
}

impl Lookouts {
    /// The lookout on a federation, up to date.
    pub async fn on(&self, directory: &Directory, federation: &str) -> Result<Arc<Mutex<Lookout>>> {
        let mut all = self.0.lock().await;
        all.retain(|_, it| it.upgrade().is_some_and(|it| it.lock().tap.is_open()));
        let lookout = match all.get(federation).and_then(Weak::upgrade) {
            Some(lookout) => lookout,
            None => {
                let lookout = Lookout::post(directory.tap(federation, Fidelity::Lossy).await?);
                all.insert(federation.to_owned(), Arc::downgrade(&lookout));
                lookout
            }
        };
        lookout.lock().asked = Instant::now();
        lookout.lock().catch_up().map_err(|error| Error::RTIinternalError(error.to_string()))?;
        Ok(lookout)
    }
}

impl Lookout {
    fn post(tap: Tap) -> Arc<Mutex<Self>> {
        let tap = Arc::new(tap);
        let lookout = Arc::new(Mutex::new(Self {
            tap: tap.clone(),
            asked: Instant::now(),
            scene: Scene::default(),
            latest: Ledger::default(),
            recent: VecDeque::new(),
            recent_size: 0,
            count: 0,
            skipped: 0,
            surveyor: Surveyor::default(),
        }));
        let on_duty = lookout.clone();
        tokio::spawn(async move {
            while let Ok(true) = tap.wait().await {
                let mut lookout = on_duty.lock();
                if lookout.asked.elapsed() > LINGER || lookout.catch_up().is_err() {
                    break;
                }
            }
        });
        lookout
    }

    fn catch_up(&mut self) -> Result<(), Malformed> {
        for batch in self.tap.take() {
            for event in batch.unpacked() {
                let sighting = self.scene.see(batch.wall, event?)?;
                self.keep(sighting);
            }
        }
        Ok(())
    }

    fn keep(&mut self, sighting: Sighting) {
        if let Event::Skipped { count } = sighting.event {
            return self.skipped += count;
        }
        self.latest.see(&sighting);
        self.surveyor.see(&sighting);
        let size = |sighting: &Sighting| size_of::<Sighting>() + sighting.event.size();
        self.recent_size += size(&sighting);
        self.recent.push_back(sighting);
        self.count += 1;
        while self.recent_size > RECENT {
            self.recent_size -= self.recent.pop_front().as_ref().map_or(0, size);
        }
    }

    /// Checks that the model has the filter's classes.
    pub fn check(&self, filter: &Filter) -> Result<(), String> {
        let Some(model) = self.scene.model() else { return Ok(()) };
        filter.classes.iter().try_for_each(|it| model.check_class(it)).map_err(|it| it.to_string())
    }

    pub fn values(&self, filter: &Filter, offset: usize, limit: usize) -> Page {
        let object = |(model, handle, instance): (&Model, _, &Instance)| {
            let latest = self.latest.get(handle);
            Object {
                name: instance.name.clone(),
                class: instance.class_in(model).map(|path| Entry::class_name(path).into()),
                federate: latest.and_then(|latest| latest.federate.clone()),
                wall: latest.map(|latest| seconds(latest.wall)),
                time: latest.and_then(|latest| latest.time).map(Into::into),
                values: latest.map(|latest| latest.decoded(model)).unwrap_or_default(),
            }
        };
        let all = || objects(&self.scene, filter);
        let objects = all().skip(offset).take(limit).map(object).collect();
        Page { total: all().count(), skipped: self.skipped, objects }
    }

    pub fn positions(&mut self, filter: &Filter, limit: usize) -> Plan {
        let objects = objects(&self.scene, filter).filter_map(|(model, handle, instance)| {
            Some((model, handle, instance, self.latest.get(handle)?.values()))
        });
        self.surveyor.survey(objects, limit)
    }

    pub fn traffic(&self, filter: &Filter, after: u64, limit: usize) -> Traffic {
        // A number from the future is that of an earlier lookout.
        let new = self.count.checked_sub(after).unwrap_or(self.count);
        let recent = self.recent.iter().rev().take(new as usize);
        let shown = recent.filter(|it| filter.admits(it)).filter_map(Sighting::entry);
        let mut entries = Vec::from_iter(shown.take(limit));
        entries.reverse();
        Traffic { next: self.count, skipped: self.skipped, entries }
    }
}

fn objects<'a>(
    scene: &'a Scene,
    filter: &Filter,
) -> impl Iterator<Item = (&'a Model, ObjectInstanceHandle, &'a Instance)> {
    let all = scene.model().into_iter().flat_map(|model| {
        scene.objects().iter().map(|(&handle, instance)| (&**model, handle, instance))
    });
    all.filter(|(model, _, it)| filter.admits_object(it.class_in(model), Some(&it.name)))
}
