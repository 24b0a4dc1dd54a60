//! The daemon's settings. A flag wins over the environment, and that over the file.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr, ToSocketAddrs},
    num::{NonZeroU32, NonZeroUsize},
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use anyhow::{Context, ensure};
use clap::builder::BoolishValueParser;
use rti_protocol::{session::DEFAULT_GRACE, wire::DEFAULT_PORT};
use rti_server::{Access, ClusterSettings, Config, Durability};
use serde::{Deserialize, Deserializer};
use tracing::level_filters::LevelFilter;

use crate::{
    access::{callers, tls},
    files::{read_text, read_toml},
};

const DEFAULT_ADMIN_PORT: u16 = 15180;

/// What the daemon runs with.
pub struct Settings {
    pub listen: SocketAddr,
    pub admin: SocketAddr,
    pub access: Access,
    pub log: LevelFilter,
    pub log_format: LogFormat,
    pub rti: Config,
}

/// Partita's daemon: a Run-Time Infrastructure for HLA (IEEE 1516).
///
/// Port 0 picks a free port. The addresses that were bound are printed as the lines
/// "listen ADDR" and "admin ADDR". In a cluster "node ID" follows.
#[derive(clap::Parser)]
#[command(version)]
pub struct Cli {
    #[command(flatten)]
    choices: Choices,
    /// A TOML file with the other options as keys
    #[arg(long, env = "PARTITA_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
}

/// The settings that one source gives.
#[derive(Default, clap::Args, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Choices {
    /// Where federates connect [default: 127.0.0.1:15164]
    #[arg(long, env = "PARTITA_LISTEN", value_name = "ADDR")]
    listen: Option<Address>,
    /// A TOML file with the users that may connect, and their rights [default: anybody, on loopback]
    #[arg(long, env = "PARTITA_USERS", value_name = "FILE")]
    users: Option<PathBuf>,
    /// Let anybody connect, also where --listen is not loopback
    #[arg(long, env = "PARTITA_ALLOW_ANONYMOUS", value_name = "BOOL")]
    #[arg(num_args = 0..=1, default_missing_value = "true", value_parser = BoolishValueParser::new())]
    #[serde(alias = "allow_anonymous")]
    allow_anonymous: Option<bool>,
    /// Where rtictl connects; without a token, loopback only [default: 127.0.0.1:15180]
    #[arg(long, env = "PARTITA_ADMIN", value_name = "ADDR")]
    admin: Option<Address>,
    /// A file with the token that requests to the admin API must bear
    #[arg(long, env = "PARTITA_ADMIN_TOKEN_FILE", value_name = "FILE")]
    #[serde(alias = "admin_token_file")]
    admin_token_file: Option<PathBuf>,
    /// Names that the admin API may be reached by, beside localhost and addresses
    #[arg(long, env = "PARTITA_ADMIN_HOST", value_name = "NAME", value_delimiter = ',')]
    #[serde(alias = "admin_host")]
    admin_host: Option<Vec<String>>,
    /// Where the RTI stores files [default: "partita" in your data folder]
    #[arg(long, env = "PARTITA_DATA_DIR", value_name = "DIR")]
    #[serde(alias = "data_dir")]
    data_dir: Option<PathBuf>,
    /// Keep a journal in the data folder or the cluster, so that federations outlive the daemon
    #[arg(long, env = "PARTITA_JOURNAL", value_name = "BOOL")]
    #[arg(num_args = 0..=1, default_missing_value = "true", value_parser = BoolishValueParser::new())]
    journal: Option<bool>,
    /// Keep a journal and wait for the disk at each write, so that they outlive a power cut too
    #[arg(long, env = "PARTITA_JOURNAL_SYNC", value_name = "BOOL")]
    #[arg(num_args = 0..=1, default_missing_value = "true", value_parser = BoolishValueParser::new())]
    #[serde(alias = "journal_sync")]
    journal_sync: Option<bool>,
    /// Be one node of several, on these NATS servers
    #[arg(long, env = "PARTITA_CLUSTER", value_name = "URL", value_delimiter = ',')]
    #[arg(hide_env_values = true)]
    #[serde(default, deserialize_with = "one_or_many")]
    cluster: Option<Vec<String>>,
    /// Tells this cluster from others on the same NATS account [default: partita]
    #[arg(long, env = "PARTITA_CLUSTER_NAME", value_name = "NAME")]
    #[serde(alias = "cluster_name")]
    cluster_name: Option<String>,
    /// A NATS credentials file; a user and password, or a token, can be in the URL instead
    #[arg(long, env = "PARTITA_CLUSTER_CREDS", value_name = "FILE")]
    #[serde(alias = "cluster_creds")]
    cluster_creds: Option<PathBuf>,
    /// Reach NATS over TLS and trust these authorities, in PEM [default for tls://: the system's]
    #[arg(long, env = "PARTITA_CLUSTER_CA", value_name = "FILE")]
    #[serde(alias = "cluster_ca")]
    cluster_ca: Option<PathBuf>,
    /// The certificate chain and private key to show to NATS, in PEM
    #[arg(long, env = "PARTITA_CLUSTER_CERT", value_name = "FILE")]
    #[serde(alias = "cluster_cert")]
    cluster_cert: Option<PathBuf>,
    /// How many NATS servers keep what a new cluster stores [default: 3, or 1 on a single server]
    #[arg(long, env = "PARTITA_CLUSTER_REPLICAS", value_name = "COUNT")]
    #[serde(alias = "cluster_replicas")]
    cluster_replicas: Option<NonZeroUsize>,
    /// Where FOM modules that federates give by name or URL are looked up [default: nowhere]
    #[arg(long, env = "PARTITA_FOM_DIR", value_name = "DIR")]
    #[serde(alias = "fom_dir")]
    fom_dir: Option<PathBuf>,
    /// How long a federate whose connection has dropped may take to resume [default: 10]
    #[arg(long, env = "PARTITA_RESUME_GRACE", value_name = "SECONDS")]
    #[serde(alias = "resume_grace")]
    resume_grace: Option<u16>,
    /// Evict a federate that has held up a sender this long by not reading [default: never]
    #[arg(long, env = "PARTITA_EVICT_STALLED", value_name = "SECONDS")]
    #[serde(alias = "evict_stalled")]
    evict_stalled: Option<NonZeroU32>,
    /// The most federates that are connected at one time [default: 20000]
    #[arg(long, env = "PARTITA_MAX_CONNECTIONS", value_name = "COUNT")]
    #[serde(alias = "max_connections")]
    max_connections: Option<NonZeroUsize>,
    /// The most federations that run at one time [default: 10000]
    #[arg(long, env = "PARTITA_MAX_FEDERATIONS", value_name = "COUNT")]
    #[serde(alias = "max_federations")]
    max_federations: Option<NonZeroUsize>,
    /// Accept TLS too, with this certificate chain in PEM
    #[arg(long, env = "PARTITA_TLS_CERT", value_name = "FILE")]
    #[serde(alias = "tls_cert")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key in PEM [default: in the certificate's file]
    #[arg(long, env = "PARTITA_TLS_KEY", value_name = "FILE")]
    #[serde(alias = "tls_key")]
    tls_key: Option<PathBuf>,
    /// The authorities that issue users' certificates, in PEM
    #[arg(long, env = "PARTITA_TLS_CLIENT_CA", value_name = "FILE")]
    #[serde(alias = "tls_client_ca")]
    tls_client_ca: Option<PathBuf>,
    /// Refuse federates that do not use TLS
    #[arg(long, env = "PARTITA_REQUIRE_TLS", value_name = "BOOL")]
    #[arg(num_args = 0..=1, default_missing_value = "true", value_parser = BoolishValueParser::new())]
    #[serde(alias = "require_tls")]
    require_tls: Option<bool>,
    /// How much is logged to standard error [default: info]
    #[arg(long, env = "PARTITA_LOG", value_name = "LEVEL")]
    log: Option<Level>,
    /// How the log is written [default: text]
    #[arg(long, env = "PARTITA_LOG_FORMAT", value_name = "FORMAT")]
    #[serde(alias = "log_format")]
    log_format: Option<LogFormat>,
    /// Log a wait, with its cause, once it has lasted this long [default: 10]
    #[arg(long, env = "PARTITA_LONG_WAIT", value_name = "SECONDS")]
    #[serde(alias = "long_wait")]
    long_wait: Option<NonZeroU32>,
    /// Tell time-constrained federates of an untimed save at once, not only while they advance
    #[arg(long, env = "PARTITA_SAVE_WITHOUT_ADVANCE", value_name = "BOOL")]
    #[arg(num_args = 0..=1, default_missing_value = "true", value_parser = BoolishValueParser::new())]
    #[serde(alias = "save_without_advance")]
    save_without_advance: Option<bool>,
}

impl Cli {
    pub fn settings(self) -> anyhow::Result<Settings> {
        let given = self.choices;
        let file = self.config.as_deref().map(Choices::read).transpose()?.unwrap_or_default();
        let address = |chosen: Option<Address>, port| {
            chosen.map_or((Ipv4Addr::LOCALHOST, port).into(), |address| address.0)
        };
        let data_dir = (given.data_dir.or(file.data_dir))
            .or_else(|| Some(dirs::data_local_dir()?.join("partita")))
            .context("this user has no data folder; give one with --data-dir")?;
        ensure!(!data_dir.is_file(), "the data folder (--data-dir) {data_dir:?} is a file");
        let mut rti = Config::new(std::path::absolute(data_dir)?);
        rti.settings.save_without_advance =
            given.save_without_advance.or(file.save_without_advance).unwrap_or(false);
        rti.resume_grace = (given.resume_grace.or(file.resume_grace))
            .map_or(DEFAULT_GRACE, |seconds| Duration::from_secs(seconds.into()));
        rti.journal =
            match (given.journal.or(file.journal), given.journal_sync.or(file.journal_sync)) {
                (None | Some(true), Some(true)) => Some(Durability::PowerCut),
                (Some(true), _) => Some(Durability::Crash),
                _ => None,
            };
        ensure!(
            rti.journal.is_none() || !rti.resume_grace.is_zero(),
            "with --resume-grace 0 no federate could come back after a restart, so --journal needs more"
        );
        let mut cluster = ClusterSettings::new(given.cluster.or(file.cluster).unwrap_or_default());
        let name = given.cluster_name.or(file.cluster_name);
        cluster.credentials = given.cluster_creds.or(file.cluster_creds);
        cluster.authorities = given.cluster_ca.or(file.cluster_ca);
        cluster.certificate = given.cluster_cert.or(file.cluster_cert);
        cluster.replicas = given.cluster_replicas.or(file.cluster_replicas);
        rti.cluster = checked(cluster, name, rti.journal)?;
        if let Some(seconds) = given.long_wait.or(file.long_wait) {
            rti.long_wait = Duration::from_secs(seconds.get().into());
        }
        rti.fom_dir = given.fom_dir.or(file.fom_dir);
        if let Some(fom_dir) = &rti.fom_dir {
            ensure!(fom_dir.is_dir(), "the FOM folder (--fom-dir) {fom_dir:?} is not a folder");
        }
        let limits = &mut rti.limits;
        limits.stall = (given.evict_stalled.or(file.evict_stalled))
            .map(|seconds| Duration::from_secs(seconds.get().into()));
        limits.connections =
            given.max_connections.or(file.max_connections).map_or(limits.connections, Into::into);
        limits.federations =
            given.max_federations.or(file.max_federations).map_or(limits.federations, Into::into);
        let authorities = given.tls_client_ca.or(file.tls_client_ca);
        rti.callers = callers(
            given.users.or(file.users),
            given.allow_anonymous.or(file.allow_anonymous).unwrap_or(false),
            authorities.is_some(),
        )?;
        rti.tls = tls(
            given.tls_cert.or(file.tls_cert),
            given.tls_key.or(file.tls_key),
            authorities,
            given.require_tls.or(file.require_tls).unwrap_or(false),
        )?;
        let token = given.admin_token_file.or(file.admin_token_file);
        let token = token.map(|path| read_text(&path, "admin token")).transpose()?;
        Ok(Settings {
            access: Access {
                token: token.map(|token| token.trim().into()),
                hosts: given.admin_host.or(file.admin_host).unwrap_or_default(),
            },
            listen: address(given.listen.or(file.listen), DEFAULT_PORT),
            admin: address(given.admin.or(file.admin), DEFAULT_ADMIN_PORT),
            log: given.log.or(file.log).unwrap_or(Level::Info).into(),
            log_format: given.log_format.or(file.log_format).unwrap_or(LogFormat::Text),
            rti,
        })
    }
}

/// Gives the settings for a cluster, if there is to be one.
fn checked(
    mut cluster: ClusterSettings,
    name: Option<String>,
    journal: Option<Durability>,
) -> anyhow::Result<Option<ClusterSettings>> {
    if cluster.servers.is_empty() {
        let files = [&cluster.credentials, &cluster.authorities, &cluster.certificate];
        let is_meant =
            name.is_some() || cluster.replicas.is_some() || files.iter().any(|it| it.is_some());
        ensure!(!is_meant, "the --cluster-... options need --cluster");
        return Ok(None);
    }
    ensure!(
        journal != Some(Durability::PowerCut),
        "in a cluster NATS decides when the journal reaches the disk; use --journal, not --journal-sync"
    );
    cluster.name = name.unwrap_or(cluster.name);
    Ok(Some(cluster))
}

/// In the file, a list may also be written as it is on the command line.
fn one_or_many<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Vec<String>>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a URL, or a list of them")]
    enum Given {
        One(String),
        Many(Vec<String>),
    }
    Ok(Some(match Given::deserialize(value)? {
        Given::One(text) => text.split(',').map(Into::into).collect(),
        Given::Many(all) => all,
    }))
}

impl Choices {
    fn read(path: &Path) -> anyhow::Result<Self> {
        let mut it: Self = read_toml(path, "configuration")?;
        let paths = [
            &mut it.data_dir,
            &mut it.fom_dir,
            &mut it.tls_cert,
            &mut it.tls_key,
            &mut it.tls_client_ca,
            &mut it.users,
            &mut it.admin_token_file,
            &mut it.cluster_creds,
            &mut it.cluster_ca,
            &mut it.cluster_cert,
        ];
        for named in paths.into_iter().flatten() {
            *named = path.with_file_name("").join(&named);
        }
        Ok(it)
    }
}

/// `HOST:PORT`, resolved.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
struct Address(SocketAddr);

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.to_socket_addrs()
            .and_then(|mut all| all.next().ok_or(io::ErrorKind::AddrNotAvailable.into()))
            .map(Self)
            .map_err(|error| format!("expected HOST:PORT, such as 127.0.0.1:15164 ({error})"))
    }
}

impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[derive(Clone, Copy, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Off,
    Warn,
    Info,
    Debug,
}

#[derive(Clone, Copy, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    Text,
    Json,
}

impl From<Level> for LevelFilter {
    fn from(level: Level) -> Self {
        match level {
            Level::Off => Self::OFF,
            Level::Warn => Self::WARN,
            Level::Info => Self::INFO,
            Level::Debug => Self::DEBUG,
        }
    }
}
