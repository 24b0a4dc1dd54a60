//! TLS and WebSocket.

use std::{
    collections::VecDeque,
    io::{self, Read, Write},
    net::{SocketAddr, TcpStream},
};

use rti_protocol::{ExecutionCall, SubscribeCall};
use tungstenite::{ClientRequestBuilder, HandshakeError, Message, WebSocket};

use crate::{
    fedpro::{Peer, join},
    prelude::*,
    traffic::*,
};

/// A new self-signed one, for loopback.
pub struct Certificate {
    pem: String,
    pub tls: Tls,
}

impl Certificate {
    pub fn new() -> Outcome<Self> {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()])?;
        let pem = made.cert.pem();
        Ok(Self { tls: Tls::from_pem(&pem, &made.signing_key.serialize_pem())?, pem })
    }

    pub fn address(&self, scheme: &str, rti: SocketAddr) -> Address {
        let address = Address::from(format!("{scheme}://{rti}"));
        if scheme.ends_with("tls") { address.trusting(&self.pem) } else { address }
    }

    pub fn rti(&self, required: bool) -> Rti {
        let mut tls = self.tls.clone();
        tls.required = required;
        Rti::start(Link::TCP, |config| config.tls = Some(tls))
    }
}

/// A bare connection over TLS, which shows the certificate in `own`.
pub fn secure(
    rti: SocketAddr,
    trusted: &Certificate,
    own: Option<&str>,
) -> Outcome<impl Read + Write + use<>> {
    use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
    let mut roots = rustls::RootCertStore::empty();
    roots.add(CertificateDer::from_pem_slice(trusted.pem.as_bytes())?)?;
    let config = rustls::ClientConfig::builder_with_provider(
        rustls::crypto::aws_lc_rs::default_provider().into(),
    )
    .with_safe_default_protocol_versions()?
    .with_root_certificates(roots);
    let config = match own.map(str::as_bytes) {
        None => config.with_no_client_auth(),
        Some(pem) => config.with_client_auth_cert(
            vec![CertificateDer::from_pem_slice(pem)?],
            PrivateKeyDer::from_pem_slice(pem)?,
        )?,
    };
    let tls = rustls::ClientConnection::new(config.into(), rti.ip().into())?;
    let socket = TcpStream::connect(rti)?;
    socket.set_read_timeout(Some(PATIENCE))?;
    Ok(rustls::StreamOwned::new(tls, socket))
}

#[track_caller]
fn refused(address: Address, cause: &str) {
    let given = blocking::Federate::connect(address).fails_with(ConnectionFailed);
    assert!(given.contains(cause), "{given}");
}

#[test]
fn both_protocols_run_over_tls_and_a_large_message_leaves_by_itself() -> Outcome {
    let certificate = Certificate::new()?;
    let rti = certificate.rti(true);
    let mut members = Vec::new();
    for scheme in ["tls", "fedpro+tls"] {
        let mut member = rti.connect_at(certificate.address(scheme, rti.listen()), scheme)?;
        member.create_or_join(&rti.federation().spec(), scheme, "actor")?;
        member.publish_interaction("Note")?;
        member.subscribe_interaction("Note")?;
        members.push(member);
    }
    for _ in 0..2 {
        for size in [1, 20 << 20] {
            let series = Series::new("Note", size)?;
            series.send(&mut members[0], 1)?;
            let heard = members[1].next_callback_within(PATIENCE)?;
            assert!(
                matches!(heard, Some(ReceiveInteraction { values, .. }) if values == series.values)
            );
        }
        members.reverse();
    }
    Ok(())
}

#[test]
fn a_connection_that_would_not_be_safe_is_refused_with_its_cause() -> Outcome {
    let (certificate, stranger) = (Certificate::new()?, Certificate::new()?);
    let (strict, lenient) = (certificate.rti(true), certificate.rti(false));
    let port = strict.listen();
    refused(stranger.address("tls", port), "invalid peer certificate");
    let by_name = Address::from(format!("tls://localhost:{}", port.port()));
    refused(by_name.trusting(&certificate.pem), "not valid for name");
    refused(Address::from(format!("tls://{port}")).trusting("no PEM"), "no certificate to trust");
    refused(Address::from(port).trusting(&certificate.pem), "need tls://");
    refused(certificate.address("tcp", port), "only connections with TLS");
    refused(certificate.address("fedpro", port), "it may want TLS");
    lenient.connect("plain")?;
    let plain = Rti::start(Link::TCP, |_| {});
    refused(certificate.address("tls", plain.listen()), "TLS handshake failed");
    Ok(())
}

#[test]
fn a_certificate_that_windows_has_saved_is_trusted() -> Outcome {
    let certificate = Certificate::new()?;
    let rti = certificate.rti(true);
    let pem = format!("\u{feff}{}", certificate.pem.replace('\n', "\r\n"));
    rti.connect_at(Address::from(format!("tls://{}", rti.listen())).trusting(pem), "a")?;
    Ok(())
}

#[test]
fn an_authoritys_own_certificate_is_refused_with_the_remedy() -> Outcome {
    let mut params = rcgen::CertificateParams::new(["127.0.0.1".to_owned()])?;
    params.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
    let key = rcgen::KeyPair::generate()?;
    let pem = params.self_signed(&key)?.pem();
    let certificate = Certificate { tls: Tls::from_pem(&pem, &key.serialize_pem())?, pem };
    let rti = certificate.rti(true);
    refused(certificate.address("tls", rti.listen()), "CA:FALSE");
    Ok(())
}

/// The bytes of a WebSocket's binary messages.
struct Messages(WebSocket<TcpStream>, VecDeque<u8>);

impl Read for Messages {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while self.1.is_empty() {
            if let Message::Binary(bytes) = self.0.read().map_err(io::Error::other)? {
                self.1.extend(bytes);
            }
        }
        self.1.read(into)
    }
}

impl Write for Messages {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let noise = [Message::text("ignored"), Message::Ping(Default::default())];
        for message in noise.into_iter().chain([Message::binary(bytes.to_vec())]) {
            self.0.send(message).map_err(io::Error::other)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn socket_and_request(rti: &Rti) -> Outcome<(TcpStream, ClientRequestBuilder)> {
    let socket = TcpStream::connect(rti.listen())?;
    socket.set_read_timeout(Some(PATIENCE))?;
    Ok((socket, ClientRequestBuilder::new("ws://127.0.0.1/".parse()?)))
}

#[test]
fn the_federate_protocol_runs_over_a_websocket() -> Outcome {
    let rti = Rti::start(Link::TCP, |_| {});
    let mut native = rti.federation().exchanging(["Note"]).member("native")?;
    let (socket, request) = socket_and_request(&rti)?;
    let messages = Messages(tungstenite::client(request, socket)?.0, VecDeque::new());
    let mut peer = Peer::over(messages).connected("")?;
    peer.ask(join("peer"))??;
    let series = Series::new("Note", 300_000)?;
    peer.ask(SubscribeCall::SubscribeInteractionClass { class: series.class, active: true })??;
    series.send(&mut native, 3)?;
    for expected in 0..3 {
        assert_eq!(number(&peer.callback()?), expected);
    }
    peer.ask(ExecutionCall::DestroyFederationExecution { federation: "none".into() })?
        .fails_with(FederationExecutionDoesNotExist);
    Ok(())
}

#[test]
fn a_web_page_cannot_open_a_websocket() -> Outcome {
    let rti = Rti::start(Link::TCP, |_| {});
    let (socket, request) = socket_and_request(&rti)?;
    match tungstenite::client(request.with_header("Origin", "https://example.org"), socket) {
        Err(HandshakeError::Failure(tungstenite::Error::Http(response))) => {
            assert_eq!(response.status(), 403)
        }
        other => panic!("{other:?}"),
    }
    Ok(())
}
