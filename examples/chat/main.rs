//! Interactions: sends the lines you type, and prints those of the others.

use std::sync::mpsc::{self, TryRecvError};
use std::{env, io, thread, time::Duration};

use federate_sdk::blocking::Federate;
use fom::Message;

mod fom {
    include!(concat!(env!("OUT_DIR"), "/chat.rs"));
}

fn main() -> anyhow::Result<()> {
    let args: Vec<_> = env::args().skip(1).collect();
    let [rti, name] = &args[..] else { anyhow::bail!("usage: chat RTI-ADDRESS NAME") };
    let mut federate = Federate::connect(rti)?;
    federate.create_or_join(&fom::federation("Chat"), name, "chat")?;
    federate.publish::<Message>()?;
    federate.subscribe::<Message>()?;
    println!("You are {name}. End the input to leave.");

    let (keyboard, typed) = mpsc::channel();
    thread::spawn(move || io::stdin().lines().try_for_each(|line| keyboard.send(line)));
    loop {
        match typed.try_recv() {
            Ok(line) => {
                federate.send(&Message { sender: Some(name.clone()), text: Some(line?) })?
            }
            // Dropping the federate resigns it.
            Err(TryRecvError::Disconnected) => return Ok(()),
            Err(TryRecvError::Empty) => listen(&mut federate)?,
        }
    }
}

fn listen(federate: &mut Federate) -> anyhow::Result<()> {
    let Some(event) = federate.next_event_within(Duration::from_millis(20))? else { return Ok(()) };
    match event.interaction::<Message>() {
        Ok(Some(message)) => {
            let Message { sender, text } = message.values;
            let line = format!("{}: {}", sender.unwrap_or_default(), text.unwrap_or_default());
            println!("{}", line.replace(char::is_control, " "));
        }
        Ok(None) => {}
        // Another federate's bad bytes are no reason to leave.
        Err(error) => eprintln!("{error}"),
    }
    Ok(())
}
