//! The routes that show a federation's traffic: as a raw stream, or as a lookout has seen it.

mod ages;
mod latest;
mod lookout;
mod positions;

use std::{io, str::FromStr};

use axum::{
    Extension, Json, Router,
    body::Body,
    extract::{FromRequestParts, Query, State},
    http::{StatusCode, header, request::Parts},
    response::IntoResponse,
    routing::get,
};
use rti_protocol::tap::{self, Batch, Filter};

use self::lookout::{Lookout, Lookouts};
use super::Refusal;
use crate::{Directory, Fidelity, Tap};

/// The most items in one answer.
const MOST: usize = 10_000;

pub fn router() -> Router<Directory> {
    Router::new()
        .route("/api/tap", get(stream))
        .route("/api/values", get(values))
        .route("/api/positions", get(positions))
        .route("/api/traffic", get(traffic))
        .layer(Extension(Lookouts::default()))
}

async fn stream(
    State(directory): State<Directory>,
    asked: Asked,
) -> Result<impl IntoResponse, Refusal> {
    let fidelity = if asked.or("lossless", false)? { Fidelity::Lossless } else { Fidelity::Lossy };
    if asked.or("format", tap::FORMAT)? != tap::FORMAT {
        let cause = format!("this daemon's taps have format {}; use its own rtictl", tap::FORMAT);
        return Err(bad(cause));
    }
    let tap = directory.tap(asked.federation()?, fidelity).await?;
    let pieces = futures_util::stream::try_unfold(tap, |tap| async move {
        let piece = tap.wait().await?.then(|| encode(&tap));
        io::Result::Ok(piece.map(|piece| (piece, tap)))
    });
    Ok(([(header::CONTENT_TYPE, "application/octet-stream")], Body::from_stream(pieces)))
}

/// What the tap has, or else an empty batch. That tells the reader how far it has come.
fn encode(tap: &Tap) -> Vec<u8> {
    let (wall, batches) = (Tap::wall(), tap.take());
    let size = batches.iter().flat_map(|batch| &batch.events).map(tap::Event::size).sum();
    let mut bytes = Vec::with_capacity(size);
    batches.iter().for_each(|batch| batch.put(&mut bytes));
    if batches.is_empty() {
        Batch { wall, events: Vec::new() }.put(&mut bytes);
    }
    bytes
}

async fn values(look: Look) -> Result<impl IntoResponse, Refusal> {
    let (offset, limit) = (look.asked.or("offset", 0)?, look.asked.limit(100)?);
    look.at(|lookout, filter| lookout.values(filter, offset, limit)).await
}

async fn positions(look: Look) -> Result<impl IntoResponse, Refusal> {
    let limit = look.asked.limit(2000)?;
    look.at(|lookout, filter| lookout.positions(filter, limit)).await
}

async fn traffic(look: Look) -> Result<impl IntoResponse, Refusal> {
    let (after, limit) = (look.asked.or("after", 0)?, look.asked.limit(100)?);
    look.at(|lookout, filter| lookout.traffic(filter, after, limit)).await
}

/// A request for something that a lookout has seen.
struct Look {
    directory: Directory,
    lookouts: Lookouts,
    asked: Asked,
}

impl Look {
    async fn at<T>(
        self,
        look: impl FnOnce(&mut Lookout, &Filter) -> T,
    ) -> Result<Json<T>, Refusal> {
        let filter = self.asked.filter()?;
        let lookout = self.lookouts.on(&self.directory, self.asked.federation()?).await?;
        let mut lookout = lookout.lock();
        lookout.check(&filter).map_err(|cause| Refusal(StatusCode::NOT_FOUND, cause))?;
        Ok(Json(look(&mut lookout, &filter)))
    }
}

impl FromRequestParts<Directory> for Look {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, state: &Directory) -> Result<Self, Refusal> {
        let lookouts = request.extensions.get::<Lookouts>().cloned().unwrap_or_default();
        let asked = Asked::from_request_parts(request, state).await?;
        Ok(Self { directory: state.clone(), lookouts, asked })
    }
}

/// A query in which keys may repeat.
struct Asked(Vec<(String, String)>);

impl Asked {
    fn all<T: FromStr<Err: std::fmt::Display>>(&self, key: &str) -> Result<Vec<T>, Refusal> {
        let values = self.0.iter().filter(|pair| pair.0 == key);
        values.map(|pair| pair.1.parse().map_err(|error| bad(format!("{key}: {error}")))).collect()
    }

    fn or<T: FromStr<Err: std::fmt::Display>>(&self, key: &str, default: T) -> Result<T, Refusal> {
        Ok(self.all(key)?.pop().unwrap_or(default))
    }

    fn limit(&self, default: usize) -> Result<usize, Refusal> {
        Ok(self.or("limit", default)?.min(MOST))
    }

    fn federation(&self) -> Result<&str, Refusal> {
        let pair = self.0.iter().find(|pair| pair.0 == "federation");
        pair.map(|pair| &*pair.1).ok_or_else(|| bad("the query lacks `federation`".into()))
    }

    fn filter(&self) -> Result<Filter, Refusal> {
        Ok(Filter {
            classes: self.all("class")?,
            federates: self.all("federate")?,
            objects: self.all("object")?,
            kinds: self.all("kind")?,
        })
    }
}

impl<S: Sync> FromRequestParts<S> for Asked {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Refusal> {
        let Query(pairs) = Query::try_from_uri(&request.uri).map_err(|it| bad(it.body_text()))?;
        Ok(Self(pairs))
    }
}

fn bad(cause: String) -> Refusal {
    Refusal(StatusCode::BAD_REQUEST, cause)
}
