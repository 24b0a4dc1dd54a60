//! `rtictl fom show`: a model's class trees, and the byte layouts of the datatypes they use.

mod classes;
mod datatypes;

use std::fmt;
use std::process::ExitCode;

use fom::encoding::dynamic::Layouts;
use fom::omt::is_in_mom;
use serde::Serialize;

use crate::{modules::Modules, output::Output};
use classes::Tree;
use datatypes::Datatype;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    modules: Modules,
    /// Only this class, such as Aircraft or Platform.Aircraft, with those above and below it
    #[arg(long = "class", value_name = "CLASS", value_delimiter = ',')]
    classes: Vec<String>,
    /// Only this datatype, with all its enumerators, and what it is made of
    #[arg(long = "datatype", value_name = "NAME", value_delimiter = ',')]
    datatypes: Vec<String>,
}

pub fn run(args: &Args, output: Output) -> anyhow::Result<ExitCode> {
    let fom = args.modules.load()?;
    let model = fom.model();
    let mut layouts = Layouts::new(model);
    args.datatypes.iter().try_for_each(|name| layouts.get(name).map(drop))?;

    let mut picked = Vec::new();
    for name in &args.classes {
        picked.extend(model.classes_called(name)?);
    }
    let is_below = |path: &str, top: &str| format!("{path}.").starts_with(&format!("{top}."));
    let is_shown = |path: &str| match (&picked[..], &args.datatypes[..]) {
        ([], []) => !is_in_mom(path),
        _ => picked.iter().any(|picked| is_below(path, picked) || is_below(picked, path)),
    };

    let object_classes = Tree::of_objects(model, is_shown);
    let interaction_classes = Tree::of_interactions(model, is_shown);
    let used = object_classes.datatypes().chain(interaction_classes.datatypes());
    let datatypes = datatypes::describe(&args.datatypes, used, &mut layouts);
    output.print(&Shown { object_classes, interaction_classes, datatypes })?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Serialize)]
struct Shown {
    object_classes: Tree,
    interaction_classes: Tree,
    datatypes: Vec<Datatype>,
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let trees = [&self.object_classes, &self.interaction_classes];
        let trees = trees.into_iter().filter(|tree| !tree.is_empty()).map(Tree::to_string);
        let sections: Vec<_> =
            trees.chain(self.datatypes.iter().map(Datatype::to_string)).collect();
        f.write_str(&sections.join("\n\n"))
    }
}
