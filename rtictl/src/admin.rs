//! Asks a daemon's admin API.

use std::{
    fs,
    io::ErrorKind,
    net::{SocketAddr, ToSocketAddrs},
    path::PathBuf,
    time::Duration,
};

use anyhow::{Context, anyhow, bail, ensure};
use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IgnoredAny},
};
use ureq::{
    Body, BodyReader, RequestBuilder,
    http::{Response, uri::Authority},
};

use crate::text::Printable;

const HEADING: &str = "For commands that ask a daemon";

/// The largest answer that is read.
const MAX_ANSWER: u64 = 256 << 20;

/// The daemon that a command is about.
#[derive(clap::Args)]
pub struct Admin {
    /// The daemon's admin address
    #[arg(help_heading = HEADING)]
    #[arg(long = "admin", global = true, env = "PARTITA_ADMIN", value_name = "ADDR")]
    #[arg(default_value = "127.0.0.1:15180", value_parser = parse_address)]
    address: Authority,
    /// How long to wait for the daemon's answer
    #[arg(help_heading = HEADING)]
    #[arg(long, global = true, value_name = "SECONDS", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// A file with the daemon's admin token, if it has one
    #[arg(help_heading = HEADING)]
    #[arg(long, global = true, env = "PARTITA_ADMIN_TOKEN_FILE", value_name = "FILE")]
    token_file: Option<PathBuf>,
}

type Query<'a> = &'a [(&'a str, &'a str)];

#[derive(Deserialize)]
struct Refusal {
    error: String,
}

impl Admin {
    /// How long the user will wait.
    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout.into())
    }

    /// The address, for listening at it.
    pub fn socket_address(&self) -> anyhow::Result<SocketAddr> {
        let found = self.address.as_str().to_socket_addrs().ok().and_then(|mut all| all.next());
        found.with_context(|| format!("{} is no known address", self.address))
    }

    /// What the token file holds.
    pub fn token(&self) -> anyhow::Result<Option<String>> {
        let Some(path) = &self.token_file else { return Ok(None) };
        let token = fs::read_to_string(path)
            .with_context(|| format!("cannot read the token {path:?} as UTF-8 text"))?;
        Ok(Some(token.trim_start_matches('\u{feff}').trim().into()))
    }

    /// The answer to `GET /api/{path}?{query}`.
    pub fn get<T: DeserializeOwned>(&self, path: &str, query: Query) -> anyhow::Result<T> {
        let request = self.prepare(ureq::get(self.url(path)), query)?;
        self.read(request.config().timeout_global(Some(self.timeout())).build().call())
    }

    /// The answer to a `POST` of `body`.
    pub fn post<T: DeserializeOwned>(
        &self,
        path: &str,
        query: Query,
        body: &impl Serialize,
    ) -> anyhow::Result<T> {
        let request = self.prepare(ureq::post(self.url(path)), query)?;
        let request = request.config().timeout_global(Some(self.timeout())).build();
        self.read(request.content_type("application/json").send(serde_json::to_vec(body)?))
    }

    /// The answer to a `GET` that goes on for as long as the daemon has more to say.
    pub fn stream(&self, path: &str, query: Query) -> anyhow::Result<BodyReader<'static>> {
        let request = self.prepare(ureq::get(self.url(path)), query)?.config();
        let request = request.timeout_connect(Some(self.timeout()));
        match request.timeout_recv_response(Some(self.timeout())).build().call() {
            Ok(answer) if answer.body().mime_type() == Some("application/octet-stream") => {
                Ok(answer.into_body().into_reader())
            }
            refusal => self.read(refusal).and_then(|IgnoredAny| bail!("{path} is not a stream")),
        }
    }

    fn url(&self, path: &str) -> String {
        format!("http://{}/api/{path}", self.address)
    }

    fn prepare<B>(
        &self,
        mut request: RequestBuilder<B>,
        query: Query,
    ) -> anyhow::Result<RequestBuilder<B>> {
        if let Some(token) = self.token()? {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let config = request.query_pairs(query.iter().copied()).config();
        Ok(config.proxy(None).max_redirects(0).http_status_as_error(false).build())
    }

    fn read<T: DeserializeOwned>(
        &self,
        answer: Result<Response<Body>, ureq::Error>,
    ) -> anyhow::Result<T> {
        let mut answer = answer.map_err(|error| self.explain(error))?;
        let body = answer.body_mut().with_config().limit(MAX_ANSWER).read_to_vec();
        let (status, body) = (answer.status(), body.map_err(|error| self.explain(error))?);
        if let Ok(Refusal { error }) = serde_json::from_slice(&body) {
            bail!("{}", Printable(&error));
        }
        (serde_json::from_slice(&body).ok().filter(|_| status.is_success())).with_context(|| {
            format!("{} is not the admin API of this version of Partita ({status})", self.address)
        })
    }

    fn explain(&self, error: ureq::Error) -> anyhow::Error {
        let Self { address, timeout, .. } = self;
        let kind = if let ureq::Error::Io(error) = &error { Some(error.kind()) } else { None };
        match (error, kind) {
            (_, Some(ErrorKind::ConnectionRefused)) => anyhow!(
                "no daemon is running at {address}; start rti-server, or give its admin address \
                 with --admin"
            ),
            (ureq::Error::Protocol(_), _)
            | (_, Some(ErrorKind::ConnectionReset | ErrorKind::UnexpectedEof)) => anyhow!(
                "{address} gave no HTTP answer; if that is the port for federates, use the \
                 address that rti-server printed after \"admin\""
            ),
            (ureq::Error::Timeout(_), _) => anyhow!("{address} did not answer within {timeout} s"),
            (error, _) => anyhow!(error).context(format!("cannot ask the daemon at {address}")),
        }
    }
}

/// Takes `HOST:PORT`, also as it is copied from a browser.
fn parse_address(text: &str) -> anyhow::Result<Authority> {
    const EXPECTED: &str = "expected HOST:PORT, such as 127.0.0.1:15180";
    let bare = text.trim_start_matches("http://").trim_end_matches('/');
    let address: Authority = bare.parse().context(EXPECTED)?;
    ensure!(address.port().is_some() && !address.host().is_empty(), EXPECTED);
    Ok(address)
}
