//! Keeps out web pages, which reach loopback through their visitor's browser.

use std::net::IpAddr;

use axum::{
    extract::Request,
    http::{StatusCode, header, uri::Authority},
    middleware::Next,
    response::Response,
};

use super::Refusal;

pub async fn local_only(request: Request, next: Next) -> Result<Response, Refusal> {
    let forbidden = |cause: &str| Refusal(StatusCode::FORBIDDEN, cause.to_owned());
    let headers = request.headers();
    // A page whose name has been pointed at loopback still sends that name.
    let host = headers
        .get(header::HOST)
        .and_then(|host| Authority::try_from(host.as_bytes()).ok())
        .filter(is_loopback)
        .ok_or_else(|| forbidden("the Host header must be localhost or a loopback address"))?;
    if headers.get_all(header::ORIGIN).iter().any(|origin| *origin != format!("http://{host}")) {
        return Err(forbidden("requests from pages of another origin are refused"));
    }
    Ok(next.run(request).await)
}

/// Any port will do, because a tunnel's differs from ours.
fn is_loopback(authority: &Authority) -> bool {
    let host = authority.host().trim_matches(['[', ']']);
    host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}
