//! The routes that look into a federation.

use axum::{Json, Router, extract::State, routing::get};
use rti_protocol::admin::*;
use serde::Deserialize;

use super::{
    Refusal,
    routes::{About, Given},
};
use crate::Directory;

type Answer<T> = Result<Json<T>, Refusal>;

pub fn router() -> Router<Directory> {
    Router::new()
        .route("/api/federations", get(federations))
        .route("/api/federates", get(federates))
        .route("/api/why", get(why))
        .route("/api/silence", get(silence))
        .route("/api/flows", get(flows))
        .route("/api/objects", get(objects))
        .route("/api/regions", get(regions))
        .route("/api/sync-points", get(points))
        .route("/api/saves", get(saves))
}

async fn federations(State(rti): State<Directory>) -> Answer<Vec<FederationStatus>> {
    Ok(Json(match rti.node() {
        Some(node) => node.federation_statuses().await?,
        None => rti.federations().await,
    }))
}

async fn federates(State(rti): State<Directory>, about: About) -> Answer<Vec<FederateStatus>> {
    Ok(Json(rti.federates(&about.federation).await?))
}

async fn why(State(rti): State<Directory>, about: About) -> Answer<Waits> {
    Ok(Json(Waits { waits: rti.waits(&about.federation).await? }))
}

#[derive(Deserialize)]
struct Listener {
    federate: String,
    class: String,
}

async fn silence(
    State(rti): State<Directory>,
    about: About,
    Given(Listener { federate, class }): Given<Listener>,
) -> Answer<Silence> {
    Ok(Json(rti.silence(&about.federation, &federate, &class).await?))
}

async fn flows(State(rti): State<Directory>, about: About) -> Answer<Vec<Flow>> {
    Ok(Json(rti.flows(&about.federation).await?))
}

#[derive(Deserialize)]
struct ObjectFilter {
    class: Option<String>,
    #[serde(default)]
    name: String,
}

async fn objects(
    State(rti): State<Directory>,
    about: About,
    Given(ObjectFilter { class, name }): Given<ObjectFilter>,
    Given(window): Given<Window>,
) -> Answer<Page<ObjectStatus>> {
    let class = class.as_deref().filter(|class| !class.is_empty());
    Ok(Json(rti.objects(&about.federation, class, &name, window).await?))
}

#[derive(Deserialize)]
struct RegionFilter {
    federate: Option<String>,
}

async fn regions(
    State(rti): State<Directory>,
    about: About,
    Given(RegionFilter { federate }): Given<RegionFilter>,
    Given(window): Given<Window>,
) -> Answer<Page<RegionStatus>> {
    Ok(Json(rti.regions(&about.federation, federate.as_deref(), window).await?))
}

async fn points(State(rti): State<Directory>, about: About) -> Answer<Vec<PointStatus>> {
    Ok(Json(rti.synchronization_points(&about.federation).await?))
}

async fn saves(State(rti): State<Directory>, about: About) -> Answer<SavesStatus> {
    Ok(Json(rti.saves(&about.federation).await?))
}
