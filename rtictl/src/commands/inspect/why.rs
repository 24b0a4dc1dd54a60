//! `rtictl why`: the daemon's explanations of waits and of silence.

use std::fmt;

use rti_protocol::admin::{Silence, Waits};

use super::Subject;
use crate::{
    admin::Admin,
    output::Output,
    text::{self, Printable},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Say instead why this federate hears nothing of --class
    #[arg(long, value_name = "NAME", requires = "class")]
    federate: Option<String>,
    /// An object or interaction class: its path, or the end of it
    #[arg(long, value_name = "NAME", requires = "federate")]
    class: Option<String>,
}

pub fn run(
    Args { subject, federate, class }: &Args,
    admin: &Admin,
    output: Output,
) -> anyhow::Result<()> {
    if federate.is_none() {
        return output.print_with(&subject.get(admin, "why", &[])?, show_waits);
    }
    let options = [("federate", federate.as_deref()), ("class", class.as_deref())];
    output.print_with(&subject.get(admin, "silence", &options)?, show_silence)
}

pub fn show_waits(f: &mut fmt::Formatter<'_>, Waits { waits }: &Waits) -> fmt::Result {
    sentences(f, waits.iter().map(|wait| &*wait.explanation), "nobody is waiting")
}

fn show_silence(f: &mut fmt::Formatter<'_>, silence: &Silence) -> fmt::Result {
    let Silence { federate, class, received, reasons } = silence;
    let class = text::class(class);
    let all_clear =
        format!("nothing keeps {class} from {federate}; messages delivered so far: {received}");
    sentences(f, reasons.iter().map(|reason| &*reason.explanation), &all_clear)
}

fn sentences<'a>(
    f: &mut fmt::Formatter<'_>,
    all: impl Iterator<Item = &'a str>,
    if_none: &str,
) -> fmt::Result {
    match &Vec::from_iter(all.map(|sentence| Printable(sentence).to_string()))[..] {
        [] => write!(f, "{}", Printable(if_none)),
        lines => f.write_str(&lines.join("\n")),
    }
}
