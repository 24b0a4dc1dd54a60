//! A federation of the scenarios' sample model, whose output is encoded and thrown away.

use std::{sync::LazyLock, time::Duration};

use bytes::BytesMut;
use fom::Fom;
use rti_core::{Applicant, Connections, Federation, Outbox, Search, Storage};
use rti_protocol::{admin::Window, fedpro::Terms, wire::RtiCodec, *};
use tokio_util::codec::Decoder;

pub static MODEL: LazyLock<Fom> = LazyLock::new(|| {
    let module = FomModule::new("sample.xml", include_str!("../../tests/src/sample.xml"));
    rti_core::create_model(&[module], None).unwrap()
});

pub struct Stage {
    pub federation: Federation,
    pub members: [FederateHandle; 2],
    pub out: Output,
}

#[derive(Default)]
pub struct Output {
    pub terms: Terms,
    pub storage: Vec<Storage>,
    pub rebound: Vec<FederateHandle>,
}

impl Stage {
    /// Its members are `a` and `b`, as in the seeds.
    pub fn new(time_type: TimeType) -> Self {
        let (identity, settings) = Default::default();
        let mut federation = Federation::new(identity, MODEL.clone(), time_type, settings);
        let mut out =
            Output { terms: Terms { time_type, ..Terms::default() }, ..Output::default() };
        let members = ["a", "b"].map(|name| {
            let (name, federate_type) = (Some(name.into()), "actor".into());
            let applicant = Applicant { name, federate_type, ..Applicant::default() };
            federation.join(applicant, &mut out).unwrap().membership.federate
        });
        Self { federation, members, out }
    }

    pub fn call(&mut self, member: FederateHandle, call: impl Into<Call>) -> Result<Reply> {
        self.federation.call(member, call.into(), &mut self.out)
    }

    /// The member has taken all its callbacks.
    pub fn acknowledge(&mut self, member: FederateHandle) {
        drop(self.call(member, FederationCall::Acknowledge { count: u32::MAX }));
    }

    /// Looks at all that an operator can an hour later, and then loses the members.
    pub fn wind_up(mut self) {
        self.federation.tick(Duration::from_secs(3600), &mut self.out);
        let (federation, connections) = (&self.federation, &Connections::new());
        drop((federation.federates(connections), federation.waits(connections)));
        drop((federation.flows(), federation.overview(), federation.synchronization_points()));
        drop(federation.search(&mut Search::new(None, "", Window::default())));
        drop(federation.regions(None, Window::default()));
        drop(federation.silence("b", "Vehicle", connections));
        for member in self.members {
            self.federation.lose(member, "", &mut self.out);
        }
    }
}

impl Outbox for Output {
    fn broadcast(&mut self, _: &[FederateHandle], callback: &Callback) {
        let mut frame = BytesMut::new();
        wire::put_callback(callback, &mut frame);
        assert!(matches!(RtiCodec.decode(&mut frame), Ok(Some(_))), "{callback:?} is unreadable");
        fedpro::put_callback(callback, &self.terms, &mut frame);
    }

    fn notify(&mut self, _: &[FederateHandle], notice: &Notice) {
        wire::put_notice(notice, &mut BytesMut::new());
    }

    fn rebind(&mut self, handles: &[(FederateHandle, FederateHandle)]) {
        self.rebound = handles.iter().map(|pair| pair.1).collect();
    }

    fn storage(&mut self, request: Storage) {
        self.storage.push(request);
    }
}
