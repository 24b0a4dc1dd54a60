//! TLS over a socket that never blocks.

use std::{
    fmt,
    io::{self, BufRead, ErrorKind::WouldBlock, Write},
    net::TcpStream,
    sync::Arc,
    time::Duration,
};

use bytes::BytesMut;
use parking_lot::Mutex;
use rustls::{
    ClientConfig, ClientConnection, RootCertStore,
    crypto::aws_lc_rs,
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, pem::PemObject},
};

/// What the program has given, in PEM.
#[derive(Clone, Default)]
pub struct Certificates {
    pub trusted: Option<Arc<[u8]>>,
    /// A chain and its key.
    pub own: Option<Arc<[u8]>>,
}

impl Certificates {
    pub fn are_given(&self) -> bool {
        self.trusted.is_some() || self.own.is_some()
    }
}

/// It shows nothing, as there is a key.
impl fmt::Debug for Certificates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Certificates").finish_non_exhaustive()
    }
}

fn without_mark(pem: &[u8]) -> &[u8] {
    pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(pem)
}

fn certificates_in(pem: &[u8]) -> Vec<CertificateDer<'static>> {
    CertificateDer::pem_slice_iter(without_mark(pem)).flatten().collect()
}

#[derive(Debug)]
pub struct Tls(Box<Mutex<ClientConnection>>);

impl Tls {
    /// Shakes hands over a socket that still blocks.
    pub fn connect(
        mut socket: &TcpStream,
        host: &str,
        Certificates { trusted, own }: &Certificates,
        timeout: Duration,
    ) -> io::Result<Self> {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(match trusted {
            Some(pem) => certificates_in(pem),
            None => rustls_native_certs::load_native_certs().certs,
        });
        if roots.is_empty() {
            return Err(io::Error::other("there is no certificate to trust; they must be in PEM"));
        }
        let config = ClientConfig::builder_with_provider(aws_lc_rs::default_provider().into())
            .with_safe_default_protocol_versions()
            .map_err(io::Error::other)?
            .with_root_certificates(roots);
        let config = match own {
            None => config.with_no_client_auth(),
            Some(pem) => PrivateKeyDer::from_pem_slice(without_mark(pem))
                .ok()
                .and_then(|key| config.with_client_auth_cert(certificates_in(pem), key).ok())
                .ok_or(io::Error::other("expected a certificate and its unencrypted key in PEM"))?,
        };
        let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
        let mut tls = ClientConnection::new(config.into(), name).map_err(io::Error::other)?;
        socket.set_read_timeout(Some(timeout))?;
        while tls.is_handshaking() {
            tls.complete_io(&mut socket).map_err(handshake_failed)?;
        }
        Ok(Self(Box::new(tls.into())))
    }

    pub fn write(&self, mut socket: &TcpStream, bytes: &[u8]) -> io::Result<usize> {
        self.flush(socket)?;
        let mut tls = self.0.lock();
        let count = tls.writer().write(bytes)?;
        // What the socket does not take now is for `flush`, which also finds any error again.
        let _ = tls.write_tls(&mut socket);
        Ok(count)
    }

    pub fn flush(&self, mut socket: &TcpStream) -> io::Result<()> {
        let mut tls = self.0.lock();
        while tls.wants_write() {
            tls.write_tls(&mut socket)?;
        }
        Ok(())
    }

    /// Keeps nothing back, so the socket's readiness tells whether there is more.
    pub fn read(
        &self,
        mut socket: &TcpStream,
        into: &mut BytesMut,
        room: usize,
    ) -> io::Result<usize> {
        let (mut tls, start) = (self.0.lock(), into.len());
        while into.len() - start < room {
            match tls.read_tls(&mut socket) {
                Ok(1..) => {
                    // What a failed read has brought is not counted, so a resume brings it again.
                    let processed = tls.process_new_packets().inspect_err(|_| into.truncate(start));
                    processed.map_err(io::Error::other)?;
                }
                end if into.len() == start => return end,
                _ => break,
            }
            let mut reader = tls.reader();
            while let Ok(plain @ [_, ..]) = reader.fill_buf() {
                let count = plain.len();
                into.extend_from_slice(plain);
                reader.consume(count);
            }
        }
        Some(into.len() - start).filter(|&count| count > 0).ok_or(WouldBlock.into())
    }
}

fn handshake_failed(error: io::Error) -> io::Error {
    // `openssl req -x509` makes such certificates by default, and rustls has no variant for them.
    let remedy = match error.to_string().contains("CaUsedAsEndEntity") {
        true => "; the RTI's certificate is an authority's, and needs basicConstraints=CA:FALSE",
        false => "",
    };
    io::Error::other(format!("the TLS handshake failed: {error}{remedy}"))
}
