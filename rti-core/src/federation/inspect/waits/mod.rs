//! Why federates wait.
//!
//! Each file here finds the waits of one kind and says who is in their way. This one then asks
//! whether those wait themselves, which leads to the root cause.

mod connections;
mod ownership;
mod progress;
mod time;

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use rti_protocol::{admin::*, *};

use super::{Connections, Federation, wording::SPELLED};

/// A wait, with only those who are directly in its way.
struct Blockage {
    kind: WaitKind,
    waiting: Vec<FederateHandle>,
    since: Duration,
    /// It follows "has waited 42 s", as "for time 10" does.
    object: String,
    blockers: Vec<FederateHandle>,
    causes: Vec<String>,
}

impl Blockage {
    fn new(kind: WaitKind, waiting: &[FederateHandle], since: Duration, object: String) -> Self {
        Self {
            kind,
            waiting: waiting.to_vec(),
            since,
            object,
            blockers: Vec::new(),
            causes: Vec::new(),
        }
    }

    /// Adds a cause that lies with no federate.
    fn note(&mut self, cause: impl Into<String>) {
        self.causes.push(cause.into());
    }

    /// Adds a cause that lies with `blockers`, unless there are none.
    fn blame(&mut self, blockers: &[FederateHandle], cause: String) {
        if !blockers.is_empty() {
            self.blockers.extend(blockers);
            self.note(cause);
        }
    }

    /// Whether a federate that waits here is unable to do what `other` needs of it. One that waits at
    /// a synchronization point, say, is still free to advance.
    fn disables(&self, other: &Self) -> bool {
        use WaitKind::*;
        match self.kind {
            SlowReader => !matches!(other.kind, SlowReader | Resume),
            Save | Restore => matches!(other.kind, Time | Ownership | Synchronization),
            Time | Hold => matches!(other.kind, Time | Save),
            Synchronization | Ownership | Resume => false,
        }
    }
}

/// The waits that each federate is in.
type Index<'a> = BTreeMap<FederateHandle, Vec<&'a Blockage>>;

impl Federation {
    /// Every current wait, longest first.
    pub fn waits(&self, connections: &Connections) -> Vec<Wait> {
        let mut all = self.time_waits();
        all.extend(self.synchronization_waits());
        all.extend(self.restore_wait().or_else(|| self.save_wait()));
        all.extend(self.ownership_waits());
        all.iter_mut().for_each(|wait| wait.since = wait.since.max(self.saves.restored));
        all.extend(self.reader_waits(connections));
        all.extend(self.resume_waits(connections));
        all.sort_by_key(|wait| wait.since);

        let mut index = Index::new();
        for wait in &all {
            wait.waiting.iter().for_each(|&federate| index.entry(federate).or_default().push(wait));
        }
        all.iter().map(|wait| self.explain(wait, &index, connections)).collect()
    }

    fn explain(&self, wait: &Blockage, index: &Index<'_>, connections: &Connections) -> Wait {
        let (mut roots, mut asides) = (Vec::new(), Vec::new());
        let mut trail = Vec::from_iter(wait.blockers.iter().rev().map(|&blocker| (blocker, wait)));
        let (mut seen, mut followed) = (BTreeSet::new(), Vec::<&Blockage>::new());
        while let Some((blocker, blocked)) = trail.pop() {
            if !seen.insert(blocker) {
                continue;
            }
            let own = index.get(&blocker).map_or(&[][..], Vec::as_slice);
            match own.iter().find(|own| own.disables(blocked) && !std::ptr::eq(**own, wait)) {
                Some(&own) if followed.iter().any(|&it| std::ptr::eq(it, own)) => {}
                Some(&own) => {
                    let (name, Blockage { object, causes, .. }) = (self.name(blocker), own);
                    asides.push(format!("{name} in turn waits {object}: {}", causes.join("; ")));
                    trail.extend(own.blockers.iter().rev().map(|&next| (next, own)));
                    followed.push(own);
                }
                None => {
                    roots.push(blocker);
                    if asides.len() < SPELLED && wait.kind != WaitKind::Resume {
                        asides.extend(self.excuse(
                            blocker,
                            own.first().copied(),
                            wait,
                            connections,
                        ));
                    }
                }
            }
        }
        asides.truncate(SPELLED);

        let waited = self.meters.now.saturating_sub(wait.since);
        let subject = match &wait.waiting[..] {
            [] => "the federation has".to_owned(),
            waiting => self.who(waiting, "has", "have"),
        };
        let causes = [&wait.causes[..], &asides].concat().join("; ");
        Wait {
            kind: wait.kind,
            waiting: self.names(&wait.waiting),
            blocked_by: self.names(&roots),
            seconds: waited.as_secs_f64(),
            explanation: format!("{subject} waited {} {}: {causes}", span(waited), wait.object),
        }
    }

    /// What may be keeping the federate at the root of `wait` from acting.
    fn excuse(
        &self,
        root: FederateHandle,
        own: Option<&Blockage>,
        wait: &Blockage,
        connections: &Connections,
    ) -> Option<String> {
        let name = self.name(root);
        if self.link(root, connections) == Link::Dropped {
            return Some(format!("the connection of {name} has dropped"));
        }
        let Blockage { object, blockers, .. } = own?;
        Some(match blockers.iter().find(|&&it| it != root && wait.waiting.contains(&it)) {
            Some(&other) => {
                let other = self.name(other);
                format!("{name} itself waits {object}, so {name} and {other} wait for each other")
            }
            None => format!("{name} itself waits {object}"),
        })
    }
}
