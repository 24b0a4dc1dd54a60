//! Keeps out web pages, which reach loopback through their visitor's browser, and whoever lacks the
//! token.

use std::{fmt, net::IpAddr, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{StatusCode, header, uri::Authority},
    middleware::Next,
    response::Response,
};
use subtle::ConstantTimeEq;

use super::Refusal;

/// Who may use the admin API. By default that is any program on this machine.
#[derive(Clone, Default)]
pub struct Access {
    /// What requests must bear. Only with one can the API be reached from other machines.
    pub token: Option<String>,
    /// The names that it may be reached by, beside `localhost` and addresses.
    pub hosts: Vec<String>,
}

impl fmt::Debug for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Access").field("hosts", &self.hosts).finish_non_exhaustive()
    }
}

impl Access {
    /// Why it will not do for listening at `address`.
    pub(super) fn objection(&self, address: IpAddr) -> Option<&'static str> {
        match &self.token {
            None if !address.is_loopback() => {
                Some("without a token it listens only on loopback (127.0.0.1, ::1)")
            }
            Some(token) if token.len() < 16 || !token.bytes().all(|it| it.is_ascii_graphic()) => {
                Some("its token must be at least 16 ASCII characters, without spaces")
            }
            _ => None,
        }
    }

    /// Any port will do, because a tunnel's differs from ours.
    fn answers_to(&self, authority: &Authority) -> bool {
        let host = authority.host().trim_matches(['[', ']']);
        let mut names = self.hosts.iter().map(String::as_str).chain(["localhost"]);
        names.any(|name| host.eq_ignore_ascii_case(name))
            || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback() || self.token.is_some())
    }

    fn is_borne_by(&self, request: &Request) -> bool {
        let given = request.headers().get(header::AUTHORIZATION);
        let given = given.and_then(|it| it.as_bytes().strip_prefix(b"Bearer ")).unwrap_or_default();
        self.token.as_ref().is_none_or(|token| given.ct_eq(token.as_bytes()).into())
    }
}

pub async fn check(
    State(access): State<Arc<Access>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let forbidden = |cause: &str| Refusal(StatusCode::FORBIDDEN, cause.to_owned());
    let headers = request.headers();
    // A page whose name has been pointed at this machine still sends that name.
    let host = headers
        .get(header::HOST)
        .and_then(|host| Authority::try_from(host.as_bytes()).ok())
        .filter(|host| access.answers_to(host))
        .ok_or_else(|| {
            forbidden("the Host header must be localhost, or given with --admin-host")
        })?;
    // The console's own files hold nothing of a federation, and a browser fetches them bare.
    let path = request.uri().path();
    let is_public = !path.starts_with("/api") && !path.starts_with("/metrics");
    let is_own =
        |origin: &_| ["http", "https"].iter().any(|it| *origin == format!("{it}://{host}"));
    // An image or a script tag sends no origin.
    let site = headers.get("sec-fetch-site").filter(|_| !is_public);
    if !headers.get_all(header::ORIGIN).iter().all(is_own)
        || site.is_some_and(|site| site != "same-origin" && site != "none")
    {
        return Err(forbidden("requests from pages of another origin are refused"));
    }
    if !is_public && !access.is_borne_by(&request) {
        let cause = "the admin token is missing or wrong; rtictl takes it from --token-file";
        return Err(Refusal(StatusCode::UNAUTHORIZED, cause.into()));
    }
    Ok(next.run(request).await)
}
