//! One kind of object, in both directions.

use std::time::{Duration, Instant};

use federate_sdk::{Callback, Federate};

use super::{
    Sides,
    classes::Classes,
    proxies::{Proxies, Report},
    reflections::Reflections,
    session::Phase,
};
use crate::{
    Result, Settings,
    counts::Skip,
    rpr::{Key, Object, Presence},
};

/// Looking through all objects for heartbeats and time-outs is costly, so it is done only this often,
/// unless those are short.
const SWEEP: Duration = Duration::from_millis(250);

pub struct Bridge<T> {
    pub classes: Classes<T>,
    pub proxies: Proxies<T>,
    pub reflections: Reflections<T>,
    next_sweep: Instant,
}

impl<T: Object> Bridge<T> {
    pub async fn declare(federate: &mut Federate, lacking: &mut Vec<String>) -> Result<Self> {
        let classes = Classes::declare(federate, lacking).await?;
        let (proxies, reflections) = Default::default();
        Ok(Self { classes, proxies, reflections, next_sweep: Instant::now() })
    }

    pub async fn hear(
        &mut self,
        key: Key,
        report: Report<T>,
        presence: Presence,
        sides: &mut Sides,
    ) -> Result<Option<Skip>> {
        self.proxies.hear(key, report, presence, &self.classes, sides).await
    }

    /// Handles a callback if it is about one of these objects.
    pub async fn take(&mut self, callback: &Callback, sides: &mut Sides) -> Result<()> {
        let Self { classes, proxies, reflections, .. } = self;
        match *callback {
            Callback::DiscoverObjectInstance { object, class, ref name, .. } => {
                if let Some(class) = classes.get(class) {
                    reflections.discover(object, class, name);
                }
            }
            Callback::ReflectAttributeValues { object, ref values, ref tag, .. } => {
                reflections.reflect(object, values, tag, (classes, proxies), sides);
            }
            Callback::RemoveObjectInstance { object, .. } => {
                reflections.remove(object, sides);
                proxies.forget(object);
            }
            Callback::ProvideAttributeValueUpdate { object, ref attributes, .. } => {
                proxies.provide(object, attributes, classes, sides).await?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Heartbeats go on during a save, since DIS knows nothing of it.
    pub async fn tick(
        &mut self,
        now: Instant,
        heard_until: Instant,
        phase: Phase,
        sides: &mut Sides,
    ) -> Result<()> {
        if now >= self.next_sweep {
            let Settings { heartbeat, timeout, .. } = sides.settings;
            self.next_sweep = now + SWEEP.min(heartbeat.min(timeout) / 20);
            self.reflections.beat(now, &self.proxies, sides);
            if phase == Phase::Running {
                self.proxies.expire(heard_until, sides).await?;
            }
        }
        if phase == Phase::Running {
            self.reflections.ask(now, &self.classes, sides).await?;
        }
        Ok(())
    }
}
