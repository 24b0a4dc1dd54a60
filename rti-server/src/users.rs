//! Who may connect, and what each may do.

use std::{collections::HashMap, fmt, io, net::IpAddr, sync::Arc};

use argon2::{Argon2, PasswordHash, PasswordHasher, PasswordVerifier};
use parking_lot::Mutex;
use rti_protocol::{Credentials, Error, Result};
use rustls::{
    pki_types::{CertificateDer, ServerName},
    server::ParsedCertificate,
};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;
use uuid::Uuid;

use crate::directory::off_thread;

const SHA256: &str = "sha256:";

/// Who may connect to an RTI.
#[derive(Clone, Debug, Default)]
pub enum Callers {
    /// Anybody on this machine. The RTI listens only on loopback.
    #[default]
    Local,
    /// Anybody who can reach the RTI.
    Anonymous,
    /// These, wherever they are. From other machines they must use TLS.
    Users(Arc<Users>),
}

/// A way of proving who one is, and the federations that it gives each right to. There a name that
/// ends in `*` stands for all that begin like it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct User {
    /// What the log calls it.
    pub name: String,
    /// The Argon2 hash of a password, as a PHC string.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password: Option<String>,
    /// `sha256:` and the hash of a token, in hex.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
    /// A DNS name in a certificate from an authority that the RTI trusts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certificate: Option<String>,
    /// What it may create.
    #[serde(default)]
    pub create: Vec<String>,
    /// What it may join.
    #[serde(default)]
    pub join: Vec<String>,
    /// What it may destroy.
    #[serde(default)]
    pub destroy: Vec<String>,
}

#[derive(Clone, Copy)]
pub(crate) enum Right {
    Create,
    Join,
    Destroy,
}

/// The users of an RTI.
pub struct Users {
    all: Vec<User>,
    /// The users whose passwords have been seen, by a quick hash. It spares their next federates the
    /// slow ones.
    known: Mutex<HashMap<String, usize>>,
    /// Slow hashes take turns, so that wrong passwords cost at most one core.
    hashing: Semaphore,
}

/// A user as it was when it connected. It lapses if the user's proof is changed.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Login {
    pub name: String,
    proof: String,
}

fn quick_hash(secret: &str) -> String {
    format!("{SHA256}{}", hex::encode(Sha256::digest(secret)))
}

impl User {
    /// Gives the user this password.
    pub fn set_password(&mut self, password: &str) {
        let hash = Argon2::default().hash_password(password.as_bytes());
        self.password = Some(hash.expect("the system gives a salt").to_string());
    }

    /// Gives the user a new token, and returns it.
    pub fn set_token(&mut self) -> String {
        let token = String::from_iter([(); 2].map(|()| Uuid::new_v4().simple().to_string()));
        self.token = Some(quick_hash(&token));
        token
    }

    fn check(&self) -> Result<(), &'static str> {
        let is_hash = |hex: &str| hex.len() == 64 && hex.bytes().all(|it| it.is_ascii_hexdigit());
        let is_argon2 = |it: PasswordHash| {
            argon2::Algorithm::try_from(it.algorithm.as_str()).is_ok() && it.hash.is_some()
        };
        match (&self.password, &self.token, &self.certificate) {
            (Some(hash), None, None) if PasswordHash::new(hash).is_ok_and(is_argon2) => Ok(()),
            (Some(_), None, None) => {
                Err("its password must be an Argon2 hash, as `rtictl user` makes")
            }
            (None, Some(hash), None) if hash.strip_prefix(SHA256).is_some_and(is_hash) => Ok(()),
            (None, Some(_), None) => Err("its token must be a hash, as `rtictl user` makes"),
            (None, None, Some(name)) if ServerName::try_from(&**name).is_ok() => Ok(()),
            (None, None, Some(_)) => Err("its certificate must be a DNS name"),
            _ => Err("it needs exactly one of password, token and certificate"),
        }
    }

    fn login(&self) -> Login {
        let proof = [&self.password, &self.token, &self.certificate].into_iter().flatten();
        let proof = quick_hash(&String::from_iter(proof.map(String::as_str)));
        Login { name: self.name.clone(), proof }
    }

    fn has_password(&self, password: &str) -> bool {
        let hash = self.password.as_deref().and_then(|hash| PasswordHash::new(hash).ok());
        hash.is_some_and(|it| Argon2::default().verify_password(password.as_bytes(), &it).is_ok())
    }

    /// TLS has checked who has issued `shown`, and that the federate has its key.
    fn has_certificate(&self, shown: Option<&CertificateDer<'_>>) -> bool {
        let name = self.certificate.as_deref().and_then(|name| ServerName::try_from(name).ok());
        let shown = shown.and_then(|it| ParsedCertificate::try_from(it).ok());
        shown
            .zip(name)
            .is_some_and(|(it, name)| rustls::client::verify_server_name(&it, &name).is_ok())
    }

    fn may(&self, right: Right, federation: &str) -> bool {
        let patterns = match right {
            Right::Create => &self.create,
            Right::Join => &self.join,
            Right::Destroy => &self.destroy,
        };
        patterns.iter().any(|pattern| match pattern.strip_suffix('*') {
            Some(start) => federation.starts_with(start),
            None => federation == pattern,
        })
    }
}

impl Users {
    fn find(&self, login: Option<&Login>) -> Option<&User> {
        let login = login?;
        self.all.iter().find(|user| user.name == login.name && user.login() == *login)
    }

    /// HLA 4's password comes with no user's name, so it is what tells who connects.
    async fn with_secret(self: &Arc<Self>, secret: String) -> Result<Option<usize>> {
        let hash = quick_hash(&secret);
        let has_token =
            |user: &User| user.token.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(&hash));
        let known = || self.known.lock().get(&hash).copied();
        if let found @ Some(_) = self.all.iter().position(has_token).or_else(known) {
            return Ok(found);
        }
        let _turn = self.hashing.acquire().await;
        if let found @ Some(_) = known() {
            return Ok(found);
        }
        let users = self.clone();
        let search = move || Ok(users.all.iter().position(|user| user.has_password(&secret)));
        Ok(off_thread(search).await?.inspect(|&found| _ = self.known.lock().insert(hash, found)))
    }

    /// The user that has shown `credentials` or, if there are none, `certificate`.
    pub(crate) async fn log_in(
        self: &Arc<Self>,
        credentials: &Credentials,
        certificate: Option<CertificateDer<'_>>,
    ) -> Result<Login> {
        let (found, cause) = match (credentials.is_none(), &certificate) {
            (false, _) => (
                self.with_secret(credentials.secret()?).await?,
                "no user has that password or token",
            ),
            (true, None) => (None, "this RTI needs a password, a token or a client certificate"),
            (true, shown) => (
                self.all.iter().position(|user| user.has_certificate(shown.as_ref())),
                "no user has a name in that certificate",
            ),
        };
        found.map(|it| self.all[it].login()).ok_or_else(|| Error::Unauthorized(cause.into()))
    }
}

impl Callers {
    /// Only these users may connect.
    pub fn users(all: Vec<User>) -> io::Result<Self> {
        for (index, user) in all.iter().enumerate() {
            let is_repeat = all[..index].iter().any(|earlier| earlier.name == user.name);
            let verdict = if is_repeat { Err("there are two of that name") } else { user.check() };
            verdict.map_err(|cause| io::Error::other(format!("user {:?}: {cause}", user.name)))?;
        }
        Ok(Self::Users(Users { all, known: Mutex::default(), hashing: Semaphore::new(1) }.into()))
    }

    /// Refuses a place to listen at that would let in more than is meant.
    pub(crate) fn check_listening(&self, at: IpAddr, has_tls: bool) -> io::Result<()> {
        let cause = match self {
            _ if at.to_canonical().is_loopback() => return Ok(()),
            Self::Local => {
                "other machines could connect there, so it needs --users or --allow-anonymous"
            }
            Self::Users(_) if !has_tls => {
                "credentials from other machines need TLS, so it needs --tls-cert"
            }
            _ => return Ok(()),
        };
        Err(io::Error::new(io::ErrorKind::PermissionDenied, cause))
    }

    /// Whether a session may go on over a connection that has shown `certificate`. Its id stands in
    /// for a password, which is never sent again.
    pub(crate) fn may_resume(
        &self,
        login: Option<&Login>,
        certificate: Option<&CertificateDer<'_>>,
    ) -> bool {
        let Self::Users(users) = self else { return true };
        users
            .find(login)
            .is_some_and(|it| it.certificate.is_none() || it.has_certificate(certificate))
    }

    pub(crate) fn permit(
        &self,
        login: Option<&Login>,
        right: Right,
        federation: &str,
    ) -> Result<()> {
        let Self::Users(users) = self else { return Ok(()) };
        if users.find(login).is_some_and(|user| user.may(right, federation)) {
            return Ok(());
        }
        let verb = match right {
            Right::Create => "create",
            Right::Join => "join",
            Right::Destroy => "destroy",
        };
        let name = login.map_or("", |login| &login.name);
        Err(Error::Unauthorized(format!("user {name:?} may not {verb} {federation:?}")))
    }
}

/// It leaves out the hashes.
impl fmt::Debug for Users {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.all.iter().map(|user| &user.name)).finish()
    }
}
