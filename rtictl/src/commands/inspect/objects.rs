//! `rtictl objects` and `rtictl regions`: lists that come a page at a time.

use rti_protocol::admin::{DimensionRange, ObjectStatus, Ownership, Page, RegionStatus};
use serde::{Serialize, de::DeserializeOwned};

use super::Subject;
use crate::{admin::Admin, output::Output, text};

#[derive(clap::Args)]
pub struct ObjectArgs {
    #[command(flatten)]
    pager: Pager,
    /// Only those of this class and its subclasses
    #[arg(long, value_name = "NAME")]
    class: Option<String>,
    /// Only those with this in their name, in either letter case
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
}

#[derive(clap::Args)]
pub struct RegionArgs {
    #[command(flatten)]
    pager: Pager,
    /// Only those of this federate
    #[arg(long, value_name = "NAME")]
    federate: Option<String>,
}

pub fn objects(args: &ObjectArgs, admin: &Admin, output: Output) -> anyhow::Result<()> {
    let filter = [("class", args.class.as_deref()), ("name", args.name.as_deref())];
    let header = ["NAME", "CLASS", "OWNERS", "KNOWN BY", "REGIONS"];
    args.pager.print(admin, output, "objects", &filter, header, |object: &ObjectStatus| {
        let owner = |Ownership { federate, attributes }: &Ownership| match object.owners.len() {
            1 => federate.clone(),
            _ => format!("{federate} ({})", text::attributes(attributes)),
        };
        let regions = object.regions.iter().map(|region| format!("({})", ranges(&region.ranges)));
        [
            text::name(&object.name) + if object.deleted { " (deleted)" } else { "" },
            text::class(&object.class),
            text::names(&Vec::from_iter(object.owners.iter().map(owner))),
            text::names(&object.known_by),
            text::names(&Vec::from_iter(regions)),
        ]
    })
}

pub fn regions(args: &RegionArgs, admin: &Admin, output: Output) -> anyhow::Result<()> {
    let filter = [("federate", args.federate.as_deref())];
    let header = ["HANDLE", "FEDERATE", "RANGES", "OBJECTS", "SUBSCRIPTIONS"];
    args.pager.print(admin, output, "regions", &filter, header, |region: &RegionStatus| {
        [
            region.handle.clone(),
            text::name(&region.federate),
            ranges(&region.ranges),
            region.objects.to_string(),
            text::names(&Vec::from_iter(region.subscriptions.iter().map(|it| text::class(it)))),
        ]
    })
}

fn ranges(ranges: &[DimensionRange]) -> String {
    text::names(&Vec::from_iter(ranges.iter().map(ToString::to_string)))
}

#[derive(clap::Args)]
struct Pager {
    #[command(flatten)]
    subject: Subject,
    /// How many to leave out
    #[arg(long, value_name = "COUNT", default_value_t = 0)]
    offset: usize,
    /// How many to list, up to 1000
    #[arg(long, value_name = "COUNT", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1000))]
    limit: u16,
}

impl Pager {
    /// Prints a page of the list at `path`, which is also what its items are called.
    fn print<T: Serialize + DeserializeOwned, const N: usize>(
        &self,
        admin: &Admin,
        output: Output,
        path: &str,
        filter: &[(&str, Option<&str>)],
        header: [&str; N],
        row: impl Fn(&T) -> [String; N],
    ) -> anyhow::Result<()> {
        let (offset, limit) = (self.offset.to_string(), self.limit.to_string());
        let options = [filter, &[("offset", Some(&offset)), ("limit", Some(&limit))]].concat();
        output.print_with(&self.subject.get(admin, path, &options)?, |f, page: &Page<T>| {
            let Page { total, offset, items } = page;
            match (total, items.len()) {
                (0, _) => write!(f, "no {path}"),
                (_, 0) => write!(f, "no more {path}: there are {total}"),
                (_, count) if count == *total => text::table(f, header, items.iter().map(&row)),
                (_, count) => {
                    text::table(f, header, items.iter().map(&row))?;
                    write!(
                        f,
                        "\n{} to {} of {total}; --offset shows others",
                        offset + 1,
                        offset + count
                    )
                }
            }
        })
    }
}
