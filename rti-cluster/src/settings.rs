//! Reaching NATS, and the streams and buckets that a cluster has there.

use std::{fmt, io, num::NonZeroUsize, path::PathBuf, sync::Arc, time::Duration};

use async_nats::{
    Client, ConnectOptions, Event, ServerAddr,
    jetstream::{self, object_store, stream},
};

use crate::{
    patiently,
    stream::{RIVALRY, Stream},
};

/// A session that has not joined for this long no longer survives its node.
const SESSION_AGE: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// How a node reaches its cluster.
#[derive(Clone)]
pub struct Settings {
    /// URLs of NATS servers. One may hold a user and a password, or a token in the user's place.
    pub servers: Vec<String>,
    /// Tells this cluster from others on the same NATS account.
    pub name: String,
    /// A `.creds` file.
    pub credentials: Option<PathBuf>,
    /// The authorities that are trusted in place of the system's, in PEM. With them TLS is required.
    pub authorities: Option<PathBuf>,
    /// This node's certificate chain and private key, in PEM.
    pub certificate: Option<PathBuf>,
    /// How many servers keep what is stored. By default three, unless NATS is a single server.
    pub replicas: Option<NonZeroUsize>,
    /// A node that has been silent for this long is struck off. All must have the same.
    pub lease: Duration,
}

impl Settings {
    /// The defaults.
    pub fn new(servers: impl IntoIterator<Item: Into<String>>) -> Self {
        Self {
            servers: servers.into_iter().map(Into::into).collect(),
            name: "partita".into(),
            credentials: None,
            authorities: None,
            certificate: None,
            replicas: None,
            lease: Duration::from_secs(5),
        }
    }

    async fn connect(&self, job: &'static str) -> io::Result<Client> {
        let servers = self.servers.iter().map(|url| url.trim().parse::<ServerAddr>());
        let servers = servers.collect::<io::Result<Vec<_>>>()?;
        let log = move |event| async move {
            if !matches!(event, Event::Connected | Event::Closed | Event::ClientError(_)) {
                tracing::warn!(job, "NATS: {event}");
            }
        };
        let mut options = ConnectOptions::new()
            .name(format!("{} {job}", self.name))
            // A server that has died in silence must be left before the lease runs out.
            .ping_interval(self.lease / 5)
            .connection_timeout(self.lease * 2 / 5)
            .event_callback(log);
        let decoded =
            |it| percent_encoding::percent_decode_str(it).decode_utf8_lossy().into_owned();
        options = match servers.iter().find_map(|it| Some((it.username()?, it.password()))) {
            Some((user, Some(password))) => {
                options.user_and_password(decoded(user), decoded(password))
            }
            Some((token, None)) => options.token(decoded(token)),
            None => options,
        };
        if let Some(path) = &self.credentials {
            options = (options.credentials_file(path).await)
                .map_err(|error| failure(format!("cannot use the credentials {path:?}"), error))?;
        }
        if let Some(path) = &self.authorities {
            options = options.add_root_certificates(path.clone()).require_tls(true);
        }
        if let Some(path) = &self.certificate {
            options = options.add_client_certificate(path.clone(), path.clone()).require_tls(true);
        }
        let hosts = Vec::from_iter(servers.iter().map(|it| format!("{}:{}", it.host(), it.port())));
        let connected = options.connect(servers).await;
        connected
            .map_err(|error| failure(format!("cannot reach NATS at {}", hosts.join(", ")), error))
    }
}

impl fmt::Debug for Settings {
    /// The URLs may hold secrets.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings").field("name", &self.name).finish_non_exhaustive()
    }
}

pub struct Nats {
    pub name: String,
    /// For trunks. Leases have a connection of their own, so that they never queue behind data.
    pub data: Client,
    pub register: Stream,
    pub federations: Arc<Stream>,
    pub sessions: Arc<Stream>,
    /// The stream under `saves`.
    pub objects: Stream,
    pub saves: object_store::ObjectStore,
}

impl Nats {
    pub async fn open(settings: &Settings) -> io::Result<Self> {
        let name = &settings.name;
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '-';
        if !(1..=32).contains(&name.len()) || !name.chars().all(is_plain) {
            let rule = "it must be 1 to 32 ASCII letters, digits and hyphens";
            return Err(failure(format!("{name:?} cannot name a cluster"), rule));
        }
        let (control, data) = (settings.connect("leases").await?, settings.connect("data").await?);
        if !data.server_info().jetstream {
            return Err(io::Error::other("NATS runs without JetStream; start it with --jetstream"));
        }
        let provided = patiently(|| Self::provide(settings, &control, &data)).await;
        provided.map_err(|error| failure("cannot set up the cluster's streams in JetStream", error))
    }

    /// Finds what the first node has made, or makes it.
    async fn provide(
        Settings { name, replicas, lease, .. }: &Settings,
        control: &Client,
        data: &Client,
    ) -> Result<Self, async_nats::Error> {
        let usual = if data.server_info().cluster.is_some() { 3 } else { 1 };
        let num_replicas = replicas.map_or(usual, Into::into);
        let context = |client: &Client, timeout| {
            jetstream::ContextBuilder::new().timeout(timeout).build(client.clone())
        };
        let (quick, storage) = (context(control, *lease * 3 / 10), context(data, *lease));

        let plain = |name: String, subjects: String| stream::Config {
            name,
            subjects: vec![subjects],
            num_replicas,
            duplicate_window: RIVALRY,
            allow_rollup: true,
            ..Default::default()
        };
        let provide = |context, config: stream::Config| {
            let storage = &storage;
            async move {
                storage.get_or_create_stream(config.clone()).await?;
                Stream::open(context, config.name).await
            }
        };

        // This is a key-value bucket. `create_key_value` would ask for details that NATS 2.9 lacks.
        let bucket = plain(format!("KV_{name}_register"), register_prefix(name) + ">");
        let discard = stream::DiscardPolicy::New;
        let bucket = stream::Config { max_messages_per_subject: 1, discard, ..bucket };
        let register = provide(&quick, bucket).await?;

        let journals = |shelf| plain(format!("{name}_{shelf}"), format!("{name}.{shelf}.>"));
        let federations = provide(&storage, journals("federations")).await?.into();
        let sessions = stream::Config { max_age: SESSION_AGE, ..journals("sessions") };
        let sessions = provide(&storage, sessions).await?.into();

        let bucket = saves_bucket(name);
        let objects = format!("OBJ_{bucket}");
        let saves = match storage.get_object_store(&bucket).await {
            Ok(saves) => saves,
            Err(_) => {
                let config = object_store::Config { bucket, num_replicas, ..Default::default() };
                storage.create_object_store(config).await?
            }
        };
        let objects = Stream::open(&storage, objects).await?;
        let (name, data) = (name.clone(), data.clone());
        Ok(Self { name, data, register, federations, sessions, objects, saves })
    }
}

/// What precedes a key of the register in its subject.
pub fn register_prefix(cluster: &str) -> String {
    format!("$KV.{cluster}_register.")
}

pub fn saves_bucket(cluster: &str) -> String {
    format!("{cluster}_saves")
}

pub fn failure(what: impl fmt::Display, cause: impl fmt::Display) -> io::Error {
    io::Error::other(format!("{what}: {cause}"))
}
