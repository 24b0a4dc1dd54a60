//! The daemon's settings. A flag wins over the environment, and that over the file.

use std::{
    fs::File,
    io::{self, Read},
    net::{Ipv4Addr, SocketAddr, ToSocketAddrs},
    num::NonZeroU32,
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use anyhow::{Context, anyhow, ensure};
use clap::builder::BoolishValueParser;
use rti_protocol::{session::DEFAULT_GRACE, wire::DEFAULT_PORT};
use rti_server::{Access, Config, Durability, Tls};
use serde::Deserialize;
use tracing::level_filters::LevelFilter;

const DEFAULT_ADMIN_PORT: u16 = 15180;
const MAX_FILE_SIZE: u64 = 1 << 20;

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
/// "listen ADDR" and "admin ADDR".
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
    /// Keep a journal in the data folder, so that federations outlive the daemon
    #[arg(long, env = "PARTITA_JOURNAL", value_name = "BOOL")]
    #[arg(num_args = 0..=1, default_missing_value = "true", value_parser = BoolishValueParser::new())]
    journal: Option<bool>,
    /// Keep a journal and wait for the disk at each write, so that they outlive a power cut too
    #[arg(long, env = "PARTITA_JOURNAL_SYNC", value_name = "BOOL")]
    #[arg(num_args = 0..=1, default_missing_value = "true", value_parser = BoolishValueParser::new())]
    #[serde(alias = "journal_sync")]
    journal_sync: Option<bool>,
    /// Where FOM modules that federates give by name or URL are looked up [default: nowhere]
    #[arg(long, env = "PARTITA_FOM_DIR", value_name = "DIR")]
    #[serde(alias = "fom_dir")]
    fom_dir: Option<PathBuf>,
    /// How long a federate whose connection has dropped may take to resume [default: 10]
    #[arg(long, env = "PARTITA_RESUME_GRACE", value_name = "SECONDS")]
    #[serde(alias = "resume_grace")]
    resume_grace: Option<u16>,
    /// Accept TLS too, with this certificate chain in PEM
    #[arg(long, env = "PARTITA_TLS_CERT", value_name = "FILE")]
    #[serde(alias = "tls_cert")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key in PEM [default: in the certificate's file]
    #[arg(long, env = "PARTITA_TLS_KEY", value_name = "FILE")]
    #[serde(alias = "tls_key")]
    tls_key: Option<PathBuf>,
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
        if let Some(seconds) = given.long_wait.or(file.long_wait) {
            rti.long_wait = Duration::from_secs(seconds.get().into());
        }
        rti.fom_dir = given.fom_dir.or(file.fom_dir);
        if let Some(fom_dir) = &rti.fom_dir {
            ensure!(fom_dir.is_dir(), "the FOM folder (--fom-dir) {fom_dir:?} is not a folder");
        }
        rti.tls = tls(
            given.tls_cert.or(file.tls_cert),
            given.tls_key.or(file.tls_key),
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

fn tls(
    chain: Option<PathBuf>,
    key: Option<PathBuf>,
    required: bool,
) -> anyhow::Result<Option<Tls>> {
    let Some(chain) = chain else {
        ensure!(key.is_none() && !required, "--tls-key and --require-tls need --tls-cert");
        return Ok(None);
    };
    let key = key.as_ref().unwrap_or(&chain);
    let mut tls = Tls::from_pem(&read_text(&chain, "certificate")?, &read_text(key, "key")?)
        .with_context(|| format!("cannot use {chain:?} (--tls-cert) with {key:?} (--tls-key)"))?;
    tls.required = required;
    Ok(Some(tls))
}

fn read_text(path: &Path, what: &str) -> anyhow::Result<String> {
    let text = File::open(path)
        .and_then(|file| io::read_to_string(file.take(MAX_FILE_SIZE + 1)))
        .with_context(|| format!("cannot read the {what} {path:?} as UTF-8 text"))?;
    ensure!(text.len() as u64 <= MAX_FILE_SIZE, "the {what} {path:?} is over 1 MiB");
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

impl Choices {
    fn read(path: &Path) -> anyhow::Result<Self> {
        let text = read_text(path, "configuration")?;
        let mut choices: Self = toml::from_str(&text).map_err(|error| {
            let offset = error.span().unwrap_or_default().start;
            let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
            let report = format!("{}:{line}: {}", path.display(), error.message());
            anyhow!(report.replace(char::is_control, "\u{fffd}"))
        })?;
        let Self { data_dir, fom_dir, tls_cert, tls_key, admin_token_file, .. } = &mut choices;
        for named in [data_dir, fom_dir, tls_cert, tls_key, admin_token_file].into_iter().flatten()
        {
            *named = path.with_file_name("").join(&named);
        }
        Ok(choices)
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
