//! Users, their rights, and resuming as one.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use bytes::BytesMut;
use rcgen::{BasicConstraints, CertificateParams, IsCa, Issuer, KeyPair};
use rti_protocol::{
    Credentials, ExecutionCall,
    session::Refusal,
    wire::{self, Control, FromRti, GREETING, Mode, Resume, Resumed, RtiCodec},
};
use rti_server::ClusterSettings;
use tokio_util::codec::Decoder;
use uuid::Uuid;

use crate::{prelude::*, transports::Certificate};

fn user(name: &str, create: &[&str], join: &[&str], destroy: &[&str]) -> User {
    let [create, join, destroy] =
        [create, join, destroy].map(|names| names.iter().map(|&it| it.into()).collect());
    User { name: name.into(), create, join, destroy, ..User::default() }
}

/// An authority that issues certificates to federates.
struct Authority(Issuer<'static, KeyPair>, String);

impl Authority {
    fn new() -> Outcome<Self> {
        let (mut params, key) = (CertificateParams::default(), KeyPair::generate()?);
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        let pem = params.self_signed(&key)?.pem();
        Ok(Self(Issuer::new(params, key), pem))
    }

    /// A certificate and its key.
    fn issue(&self, name: &str) -> Outcome<String> {
        let key = KeyPair::generate()?;
        let certificate = CertificateParams::new([name.into()])?.signed_by(&key, &self.0)?;
        Ok(certificate.pem() + &key.serialize_pem())
    }
}

/// `host` has a password, `guest` a token and `radar` a certificate.
pub struct Site {
    rti: Rti,
    certificate: Certificate,
    authority: Authority,
    token: String,
}

impl Site {
    fn new() -> Outcome<Self> {
        Self::start(None)
    }

    /// In a cluster, each connection goes to the next of three nodes.
    pub fn start(cluster: Option<ClusterSettings>) -> Outcome<Self> {
        let mut host = user("host", &["Ex*"], &["*"], &["Exercise"]);
        let mut guest = user("guest", &[], &["Exercise"], &[]);
        let radar =
            User { certificate: Some("radar.test".into()), ..user("radar", &[], &["*"], &[]) };
        host.set_password("sésame");
        let (token, certificate, authority) =
            (guest.set_token(), Certificate::new()?, Authority::new()?);
        let callers = Callers::users(vec![host, guest, radar])?;
        let tls = certificate.tls.clone().trusting_clients_of(&authority.1)?;
        let rti = Rti::start(Link::TCP, |config| {
            (config.callers, config.tls) = (callers, Some(tls));
            (config.resume_grace, config.cluster) = (PATIENCE, cluster);
        });
        Ok(Self { rti, certificate, authority, token })
    }

    fn address(&self, scheme: &str) -> Address {
        self.certificate.address(scheme, self.rti.listen())
    }

    fn connect(&self, scheme: &str, password: &str) -> Result<Actor> {
        self.rti.connect_at(self.address(scheme).with_password(password), "federate")
    }

    pub fn check_rights(&self, scheme: &str) -> Outcome {
        let spec = |name| self.rti.federation().named(name).spec();
        let [mut host, mut guest] =
            [self.connect(scheme, "sésame")?, self.connect(scheme, &self.token)?];
        guest.create_federation_execution(&spec("Exercise")).fails_with(Unauthorized);
        guest.create_or_join(&spec("Exercise"), "guest", "actor").fails_with(Unauthorized);
        host.create_federation_execution(&spec("Other")).fails_with(Unauthorized);
        host.create_federation_execution(&spec("Exercise"))?;
        host.create_federation_execution(&spec("Extra"))?;

        guest.join_federation_execution("guest", "actor", "Extra").fails_with(Unauthorized);
        guest.list_federation_executions()?;
        guest.list_federation_execution_members("Extra")?;
        guest.hears([
            like!(ReportFederationExecutions { report } if report.len() == 1),
            like!(ReportFederationExecutionDoesNotExist { .. }),
        ]);
        guest.create_or_join(&spec("Exercise"), "guest", "actor")?;
        guest.destroy_federation_execution("Extra").fails_with(Unauthorized);
        guest.resign_federation_execution(NoAction)?;
        guest.destroy_federation_execution("Exercise").fails_with(Unauthorized);
        host.destroy_federation_execution("Extra").fails_with(Unauthorized);
        host.destroy_federation_execution("Exercise")?;
        Ok(())
    }

    pub fn check_resuming(&self) -> Outcome {
        let pem = self.authority.issue("radar.test")?;
        let mut first =
            crate::transports::secure(self.rti.listen(), &self.certificate, Some(&pem))?;
        let session = open_session(&mut first)?;

        for (pem, expected) in [
            (None, Err(Refusal::UnknownSession)),
            (Some(self.authority.issue("sonar.test")?), Err(Refusal::UnknownSession)),
            (Some(pem), Ok(())),
        ] {
            let mut next =
                crate::transports::secure(self.rti.listen(), &self.certificate, pem.as_deref())?;
            let mut answer = [0; _];
            next.write_all(&Resume { session, received: 0 }.encode())?;
            next.read_exact(&mut answer)?;
            assert_eq!(Resumed::decode(answer).0.map(drop), expected);
        }
        Ok(())
    }
}

#[test]
fn only_a_user_gets_in() -> Outcome {
    let site = Site::new()?;
    for scheme in ["tcp", "tls", "fedpro", "fedpro+tls"] {
        let nobody = site.rti.connect_at(site.address(scheme), "nobody");
        assert!(nobody.fails_with(Unauthorized).contains("needs a password"));
        for wrong in ["sesame", &site.token[1..]] {
            assert!(site.connect(scheme, wrong).fails_with(Unauthorized).contains("no user has"));
        }
        for right in ["sésame", &site.token] {
            site.connect(scheme, right)?.list_federation_executions()?;
        }
    }
    Ok(())
}

#[test]
fn a_certificate_counts_by_its_issuer_and_its_name() -> Outcome {
    let site = Site::new()?;
    for scheme in ["tls", "fedpro+tls"] {
        let connect =
            |pem| site.rti.connect_at(site.address(scheme).with_certificate(pem), "radar");
        let mut radar = connect(site.authority.issue("radar.test")?)?;
        let cause = radar.destroy_federation_execution("Exercise").fails_with(Unauthorized);
        assert_eq!(cause, r#"user "radar" may not destroy "Exercise""#);
        connect(site.authority.issue("sonar.test")?).fails_with(Unauthorized);
        connect(Authority::new()?.issue("radar.test")?).fails_with(ConnectionFailed);
    }
    Ok(())
}

#[test]
fn rights_are_per_federation() -> Outcome {
    ["tcp", "fedpro"].into_iter().try_for_each(|scheme| Site::new()?.check_rights(scheme))
}

/// All that the RTI says to these bytes behind a greeting, until it closes the connection.
fn said_to(site: &Site, bytes: &[u8]) -> Outcome<Vec<FromRti>> {
    let (mut socket, mut answer) = (TcpStream::connect(site.rti.listen())?, Vec::new());
    socket.set_read_timeout(Some(PATIENCE))?;
    socket.write_all(&[&GREETING[..], bytes].concat())?;
    socket.read_to_end(&mut answer)?;
    let mut answer = BytesMut::from(&answer[..]);
    Ok(std::iter::from_fn(|| RtiCodec.decode(&mut answer).unwrap()).skip(1).collect())
}

#[test]
fn nothing_is_served_ahead_of_a_login_or_behind_a_failed_one() -> Outcome {
    let site = Site::new()?;
    let frames = |calls: Vec<ExecutionCall>| {
        let mut frames = BytesMut::new();
        calls.into_iter().for_each(|call| wire::put_call(Mode::Ask, &call.into(), &mut frames));
        frames
    };
    let connect =
        |password| ExecutionCall::Connect { credentials: Credentials::password(password) };
    let (list, long) = (ExecutionCall::ListFederationExecutions {}, "x".repeat(1 << 20));
    for bytes in [&frames(vec![list.clone()])[..], &frames(vec![connect(&long)])[..100_000]] {
        let said = said_to(&site, bytes)?;
        assert!(matches!(said[..], [FromRti::Callback(ConnectionLost { .. })]), "{said:?}");
    }
    let said = said_to(&site, &frames(vec![connect("wrong"), connect("sésame"), list]))?;
    let is_refusal =
        |it: &_| matches!(it, FromRti::Control(Control::Answer { outcome: Err(Unauthorized(_)) }));
    assert!(said.len() == 1 && is_refusal(&said[0]), "{said:?}");
    Ok(())
}

#[test]
fn a_stranger_cannot_have_a_large_websocket_message_gathered() -> Outcome {
    let site = Site::new()?;
    let address = site.rti.listen();
    let (mut socket, _) =
        tungstenite::client(format!("ws://{address}"), TcpStream::connect(address)?).unwrap();
    let message = [&GREETING[..], &vec![0; 64 << 20]].concat();
    assert!(socket.send(message.into()).is_err());
    Ok(())
}

#[test]
fn a_session_cannot_change_its_user() -> Outcome {
    let site = Site::new()?;
    let mut calls = BytesMut::new();
    let connects = [&*site.token, "sésame", "wrong", &site.token]
        .map(|it| ExecutionCall::Connect { credentials: Credentials::password(it) });
    for call in connects.into_iter().chain([ExecutionCall::Terminate {}]) {
        wire::put_call(Mode::Ask, &call.into(), &mut calls);
    }
    let succeeded = |it: &_| matches!(it, FromRti::Control(Control::Answer { outcome: Ok(_) }));
    assert_eq!(
        Vec::from_iter(said_to(&site, &calls)?.iter().map(succeeded)),
        [true, false, false, true]
    );
    Ok(())
}

/// Connects without a password, and gives the session's id.
fn open_session(stream: &mut (impl Read + Write)) -> Outcome<Uuid> {
    let mut opening = BytesMut::from(&GREETING[..]);
    let connect = ExecutionCall::Connect { credentials: Credentials::default() };
    wire::put_call(Mode::Ask, &connect.into(), &mut opening);
    stream.write_all(&opening)?;
    let (mut input, mut said) = (BytesMut::new(), Vec::new());
    while said.len() < 2 {
        let mut byte = [0];
        stream.read_exact(&mut byte)?;
        input.extend(byte);
        said.extend(RtiCodec.decode(&mut input)?);
    }
    let FromRti::Control(Control::Welcome { session, .. }) = said[0] else { panic!("{said:?}") };
    Ok(session)
}

#[test]
fn the_time_is_told_only_to_a_session_and_with_tls_if_that_is_required() -> Outcome {
    fn is_told(mut stream: impl Read + Write, session: Uuid) -> bool {
        let mut answer = [0; _];
        stream.write_all(&wire::clock::opening(session)).unwrap();
        stream.read_exact(&mut answer).is_ok() && answer == wire::clock::GREETING
    }
    let certificate = Certificate::new()?;
    let rti = certificate.rti(true);
    let address = rti.listen();
    let secure = || crate::transports::secure(address, &certificate, None);
    let mut first = secure()?;
    let session = open_session(&mut first)?;
    assert!(is_told(secure()?, session));
    assert!(!is_told(secure()?, Uuid::max()));
    assert!(!is_told(TcpStream::connect(address)?, session));
    Ok(())
}

#[test]
fn a_session_that_a_certificate_has_opened_is_resumed_only_with_one() -> Outcome {
    Site::new()?.check_resuming()
}

#[test]
fn an_rti_listens_beyond_loopback_only_if_told_who_may_connect() -> Outcome {
    // The address is set aside for documentation, so no machine has it and nothing is bound.
    let refusal = |callers| {
        let rti = Rti::start(Link::TCP, |config| config.callers = callers);
        rti.server().listen("192.0.2.1:0").unwrap_err()
    };
    assert!(refusal(Callers::Local).to_string().contains("--users or --allow-anonymous"));
    assert!(refusal(Callers::users(Vec::new())?).to_string().contains("--tls-cert"));
    assert_eq!(refusal(Callers::Anonymous).kind(), std::io::ErrorKind::AddrNotAvailable);
    Ok(())
}
