//! What the console's plan view is given.

use rti_server::AdminApi;
use serde_json::Value;

use crate::{
    member::Member,
    pdus::*,
    site::{FEDERATION, PATIENCE, Rti},
};

#[test]
#[ignore = "needs the RPR FOM in PARTITA_MODELS"]
fn the_plan_view_shows_dis_entities_also_if_they_stood_still_before_it_was_opened() {
    let rti = Rti::rpr();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let api = runtime.block_on(AdminApi::bind(([127, 0, 0, 1], 0).into())).unwrap();
    let url = format!("http://{}/api/positions?federation={FEDERATION}", api.local_addr().unwrap());
    let serving = api.serve(rti.embedded.directory().clone());
    std::thread::spawn(move || runtime.block_on(serving));

    let (site, mut member) = (rti.site(&[]), Member::join(&rti));
    let above = HERE.map(|it| it * 1.001);
    let heartbeats = [jet(3).pdu(), Entity { position: above, ..jet(4) }.pdu()].concat();
    site.send(&heartbeats);
    member.discovers("DIS.1.2.3", "Aircraft");
    member.discovers("DIS.1.2.4", "Aircraft");

    let start = std::time::Instant::now();
    let plan = loop {
        let text = ureq::get(&url).call().unwrap().body_mut().read_to_string().unwrap();
        let plan: Value = serde_json::from_str(&text).unwrap();
        if plan["total"] == 3 {
            break plan;
        }
        assert!(start.elapsed() < PATIENCE, "{plan}");
        site.send(&[heartbeats.clone(), transmitter(1, [0; 4], vec![], vec![])].concat());
    };
    let [low, high, radio] = ["DIS.1.2.3", "DIS.1.2.4", "DIS.1.2.3.radio.1"].map(|name| {
        let mut entities = plan["entities"].as_array().unwrap().iter();
        let entity = entities.find(|it| it["name"] == name).unwrap();
        ["x", "y", "z"].map(|axis| entity[axis].as_f64().unwrap())
    });
    let origin = ["latitude", "longitude"].map(|it| plan["origin"][it].as_f64().unwrap().round());
    assert_eq!(origin, [52.0, 5.0]);
    // A thousandth of the Earth's radius.
    assert_eq!((high[2] - low[2]).round(), 6365.0, "{plan}");
    assert_eq!(radio, low);
}
