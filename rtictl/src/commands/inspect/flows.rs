//! `rtictl flows`: who publishes and subscribes to each class.

use rti_protocol::admin::{Flow, Party};

use super::Subject;
use crate::{admin::Admin, output::Output, text};

pub fn run(subject: &Subject, admin: &Admin, output: Output) -> anyhow::Result<()> {
    output.print_with(&subject.get(admin, "flows", &[])?, |f, flows: &Vec<Flow>| {
        if flows.is_empty() {
            return f.write_str("nothing is published or subscribed to");
        }
        text::table(
            f,
            ["CLASS", "FEDERATE", "ROLE", "MESSAGES", "ATTRIBUTES"],
            flows.iter().flat_map(rows),
        )
    })
}

fn rows(flow: &Flow) -> impl Iterator<Item = [String; 5]> {
    let row = |party: &Party, role: &str| {
        let mut role = role.to_owned();
        if party.class != flow.class {
            role += &format!(" to {}", text::class(&party.class));
        }
        match party.regions {
            0 => {}
            1 => role += " in 1 region",
            count => role += &format!(" in {count} regions"),
        }
        let (federate, attributes) =
            (text::name(&party.federate), text::attributes(&party.attributes));
        [text::class(&flow.class), federate, role, party.messages.to_string(), attributes]
    };
    let publishers = flow.publishers.iter().map(move |party| row(party, "publishes"));
    publishers.chain(flow.subscribers.iter().map(move |party| row(party, "subscribes")))
}
