//! A time-stepped async federate: one room, which exchanges heat with the others each minute.

use federate_sdk::{Callback, Federate, FederationSpec, FomModule};

const PATIENCE: std::time::Duration = std::time::Duration::from_secs(60);

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let [rti, name, celsius, others @ ..] = &args[..] else {
        anyhow::bail!("usage: rooms RTI-ADDRESS NAME CELSIUS OTHER-NAME...")
    };
    let mut celsius: f64 = anyhow::Context::context(celsius.parse(), "CELSIUS is no number")?;
    let fom = FomModule::new("Rooms.xml", include_str!("Rooms.xml"));
    let mut federate = Federate::connect(rti).await?;
    federate.create_or_join(&FederationSpec::new("Rooms").module(fom), name, "room").await?;
    let class = federate.get_object_class_handle("Room").await?;
    let temperature = federate.get_attribute_handle(class, "Temperature").await?;
    federate.publish_object_class_attributes(class, [temperature]).await?;
    federate.subscribe_object_class_attributes(class, [temperature]).await?;
    let room = federate.register_object_instance(class).await?;
    federate.become_regulating(1.0, PATIENCE).await?;
    federate.become_constrained(PATIENCE).await?;
    federate.wait_for_federates(others, PATIENCE).await?;
    federate.synchronize("start", PATIENCE).await?;
    for minute in (1..=10).map(f64::from) {
        let (values, sent) = ([(temperature, celsius.to_be_bytes())], celsius);
        federate.update_attribute_values_with_time(room, values, "", minute).await?;
        federate.advance_to(minute, PATIENCE).await?;
        for callback in federate.pending_callbacks()? {
            let Callback::ReflectAttributeValues { values, .. } = callback else { continue };
            let other = f64::from_be_bytes(values.get(temperature).unwrap_or_default().try_into()?);
            celsius += 0.1 * (other - sent);
        }
        println!("minute {minute}: {celsius:.2} °C");
    }
    Ok(federate.synchronize("finish", PATIENCE).await.map(drop)?)
}
