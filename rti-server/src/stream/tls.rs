//! The RTI's certificate.

use std::{io, sync::Arc};

use rustls::{
    ServerConfig,
    crypto::aws_lc_rs,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use tokio_rustls::{TlsAcceptor, server::TlsStream};

use super::Stream;

/// What an RTI needs to accept TLS, on the same port as everything else.
#[derive(Clone, Debug)]
pub struct Tls {
    config: Arc<ServerConfig>,
    /// Whether connections without TLS are refused.
    pub required: bool,
}

impl Tls {
    /// From a certificate chain, the RTI's own certificate first, and its private key.
    pub fn from_pem(chain: &str, key: &str) -> io::Result<Self> {
        let invalid = |what: &str, error: &dyn std::fmt::Display| {
            io::Error::new(io::ErrorKind::InvalidData, format!("{what}: {error}"))
        };
        let chain = CertificateDer::pem_slice_iter(chain.as_bytes()).collect::<Result<_, _>>();
        let chain = chain.map_err(|error| invalid("the certificate is not PEM", &error))?;
        let key = PrivateKeyDer::from_pem_slice(key.as_bytes())
            .map_err(|error| invalid("expected an unencrypted private key in PEM", &error))?;
        let config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into())
            .with_safe_default_protocol_versions()
            .and_then(|config| config.with_no_client_auth().with_single_cert(chain, key))
            .map_err(|error| invalid("expected a certificate in PEM, and its key", &error))?;
        Ok(Self { config: config.into(), required: false })
    }

    pub(super) async fn accept(&self, stream: Stream) -> io::Result<TlsStream<Stream>> {
        TlsAcceptor::from(self.config.clone()).accept(stream).await
    }
}
