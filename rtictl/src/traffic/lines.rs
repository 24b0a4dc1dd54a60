//! Choosing entries, and showing each on a line.

use std::fmt;

use rti_protocol::{
    LogicalTime,
    tap::{Entry, Filter, Kind, Model},
};
use serde::Serialize;

use crate::{output::Output, text::Printable};

#[derive(clap::Args)]
#[command(next_help_heading = "Filters, each of which may be repeated")]
pub struct Selection {
    /// Only this class and its subclasses, by the end of its path
    #[arg(long, value_name = "NAME")]
    class: Vec<String>,
    /// Only what this federate does
    #[arg(long, value_name = "NAME")]
    federate: Vec<String>,
    /// Only what concerns this object
    #[arg(long, value_name = "NAME")]
    object: Vec<String>,
    /// Only this kind of entry, such as update, interaction, register, delete or advance
    #[arg(long, value_name = "KIND")]
    kind: Vec<Kind>,
}

impl Selection {
    pub fn filter(&self) -> Filter {
        Filter {
            classes: self.class.clone(),
            federates: self.federate.clone(),
            objects: self.object.clone(),
            kinds: self.kind.clone(),
        }
    }

    /// An unknown class is no error, because a federate may yet add it.
    pub fn warn_of_unknown(&self, model: &Model, output: Output) {
        let unknown = self.class.iter().filter_map(|class| model.check_class(class).err());
        unknown.for_each(|error| output.warn(Printable(&error.to_string())));
    }
}

#[derive(Serialize)]
pub struct Line(pub Entry);

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Entry { wall, kind, federate, class, object, label, time, count, .. } = &self.0;
        let (seconds, millis) = (*wall as u64, (wall.fract() * 1e3) as u32);
        let [hour, minute, second] = [seconds / 3600 % 24, seconds / 60 % 60, seconds % 60];
        write!(f, "{hour:02}:{minute:02}:{second:02}.{millis:03}Z")?;
        let kind = Some(kind.to_string());
        for word in [federate, &kind, class, object, label].into_iter().flatten() {
            write!(f, " {}", Printable(word))?;
        }
        time.iter().try_for_each(|&time| write!(f, " @{}", LogicalTime::from(time)))?;
        count.iter().try_for_each(|count| write!(f, " {count}"))?;
        self.0.values.iter().flatten().try_for_each(|(name, value)| field(f, name, value))?;
        self.0.tag.iter().try_for_each(|tag| field(f, "#tag", tag))?;
        self.0.regions.iter().try_for_each(|regions| field(f, "#regions", regions))
    }
}

fn field(f: &mut fmt::Formatter<'_>, name: &str, value: &impl Serialize) -> fmt::Result {
    let json = serde_json::to_string(value).or(Err(fmt::Error))?;
    write!(f, " {}={}", Printable(name), Printable(&json))
}
