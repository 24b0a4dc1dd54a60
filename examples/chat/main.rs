//! A blocking federate: it sends the lines you type, and prints those of the others.

use std::sync::mpsc::{self, TryRecvError};
use std::{env, io, thread, time::Duration};

use federate_sdk::{Callback, FederationSpec, FomModule, blocking::Federate};

fn main() -> anyhow::Result<()> {
    let args: Vec<_> = env::args().skip(1).collect();
    let [rti, name] = &args[..] else { anyhow::bail!("usage: chat RTI-ADDRESS NAME") };
    let fom = FomModule::new("Chat.xml", include_str!("Chat.xml"));
    let mut federate = Federate::connect(rti)?;
    federate.create_or_join(&FederationSpec::new("Chat").module(fom), name, "chat")?;

    let message = federate.get_interaction_class_handle("Message")?;
    let text = federate.get_parameter_handle(message, "Text")?;
    federate.publish_interaction_class(message)?;
    federate.subscribe_interaction_class(message)?;
    println!("You are {name}. End the input to leave.");

    let (keyboard, typed) = mpsc::channel();
    thread::spawn(move || io::stdin().lines().try_for_each(|line| keyboard.send(line)));
    loop {
        match typed.try_recv() {
            Ok(line) => {
                federate.send_interaction(message, [(text, format!("{name}: {}", line?))], "")?;
                continue;
            }
            // Dropping the federate resigns it.
            Err(TryRecvError::Disconnected) => return Ok(()),
            Err(TryRecvError::Empty) => {}
        }
        let callback = federate.next_callback_within(Duration::from_millis(20))?;
        if let Some(Callback::ReceiveInteraction { values, .. }) = callback {
            let line = String::from_utf8_lossy(values.get(text).unwrap_or_default());
            println!("{}", line.replace(char::is_control, " "));
        }
    }
}
