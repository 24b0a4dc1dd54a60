//! Merges modules into one model.
//!
//! Modules are put in an order of their own, their tables are united (`union`, `definitions`),
//! gaps are filled (`defaults`), the result is checked (`check`), and handles are given out.

mod check;
mod defaults;
mod definitions;
mod stored;
pub(crate) mod union;

use std::fmt::{self, Display};
use std::sync::Arc;

use crate::diagnostic::Warnings;
use crate::omt::{ObjectModel, Stated, SwitchTable};
use crate::{Error, Fdd, Format, MimEdition, Module, Switches, Warning, mim, write};
use union::Union;

/// A federation's object model: the MIM and a set of modules, merged. Clones share its content.
#[derive(Clone)]
pub struct Fom(Arc<Merged>);

struct Merged {
    draft: Draft,
    fdd: Arc<Fdd>,
    warnings: Vec<Warning>,
}

/// What a later merge starts from.
#[derive(Clone)]
struct Draft {
    model: ObjectModel,
    mim: Option<Module>,
    contributors: Vec<Module>,
    /// Modules that added nothing, kept to recognise them the next time.
    redundant: Vec<Module>,
    /// The modules of each merge, in the order of their adding.
    merges: Vec<Vec<Module>>,
    /// Those that no later module can put right.
    warnings: Warnings,
}

impl Fom {
    /// Merges `modules` with the built-in MIM, and with `mim` if there is one. The order of the
    /// modules makes no difference, not even to handles, and neither does a repeat.
    pub fn merge(modules: &[Module], mim: Option<&Module>) -> Result<Self, Error> {
        let mut draft = Draft::new(mim)?;
        let fresh = draft.not_yet_merged(modules);
        draft.add_all(&fresh, None)?;

        let before_2025 = modules.iter().all(|module| module.format() < Format::Ieee2025);
        let switches = Switches::resolve(&draft.model.switches, before_2025);
        let empty = Fdd::empty(switches, &draft.model.switches);
        draft.finish(&Arc::new(empty))
    }

    /// This model with `modules` added, as when a federate joins with modules of its own.
    ///
    /// Existing handles, orders, transportations and switches never change. Modules that were
    /// merged before cost one comparison of their text.
    pub fn extend(&self, modules: &[Module]) -> Result<Self, Error> {
        let fresh = self.0.draft.not_yet_merged(modules);
        if fresh.is_empty() {
            return Ok(self.clone());
        }
        let mut draft = self.0.draft.clone();
        draft.add_all(&fresh, Some(self.fdd().switches()))?;
        draft.finish(self.fdd())
    }

    /// The run-time view. [`extend`](Self::extend) keeps the same `Arc` unless it changes the view.
    pub fn fdd(&self) -> &Arc<Fdd> {
        &self.0.fdd
    }

    /// Every table of the merged model.
    pub fn model(&self) -> &ObjectModel {
        &self.0.draft.model
    }

    /// The name of a parameter's datatype, if the model gives one.
    pub fn parameter_datatype(&self, parameter: crate::ParameterHandle) -> Option<&str> {
        let parameter = self.fdd().parameter(parameter)?;
        let class = &self.fdd().interaction_class(parameter.class)?.name;
        let class = self.model().interaction_classes.get(class)?;
        class.parameters.get(&parameter.name)?.datatype.as_deref()
    }

    /// The modules that added something. Those of a later merge come after those of an earlier.
    pub fn modules(&self) -> &[Module] {
        &self.0.draft.contributors
    }

    /// The MIM that was given, if any.
    pub fn mim(&self) -> Option<&Module> {
        self.0.draft.mim.as_ref()
    }

    /// The edition whose datatypes the MOM has where the two differ: that of the MIM.
    pub fn mim_edition(&self) -> MimEdition {
        MimEdition::of(self.mim())
    }

    /// The text of the MIM that was given, or else the built-in one as XML.
    pub fn mim_text(&self) -> &str {
        self.mim().map_or_else(|| mim::xml(), Module::text)
    }

    /// The merged model as one IEEE 1516-2025 module called `name`. Dimensions that a module gave
    /// to attributes stand on their classes, and every switch is stated.
    pub fn to_xml(&self, name: &str) -> String {
        write::document(name, self.model(), Some(self.fdd().switches()))
    }

    /// The irregularities of each module and of the whole, by file and line.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }
}

impl fmt::Debug for Fom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fom").field("modules", &self.modules()).finish_non_exhaustive()
    }
}

impl Draft {
    fn new(mim: Option<&Module>) -> Result<Self, Error> {
        let mut draft = Self {
            model: mim::both_editions(MimEdition::of(mim)).clone(),
            mim: mim.cloned(),
            contributors: Vec::new(),
            redundant: Vec::new(),
            warnings: Warnings::default(),
            merges: Vec::new(),
        };
        if let Some(mim) = mim {
            draft.add(mim, None)?;
        }
        Ok(draft)
    }

    /// Sorted by content, so that "the first one given" does not depend on the caller's order.
    fn not_yet_merged<'a>(&self, modules: &'a [Module]) -> Vec<&'a Module> {
        let merged = || self.mim.iter().chain(&self.contributors).chain(&self.redundant);
        let mut fresh: Vec<_> =
            modules.iter().filter(|module| !merged().any(|m| m.has_same_text(module))).collect();
        fresh.sort_by_key(|&module| (&module.identification().name, module.text(), module.name()));
        fresh.dedup_by(|a, b| a.has_same_text(b));
        fresh
    }

    fn add_all(&mut self, modules: &[&Module], running: Option<Switches>) -> Result<(), Error> {
        for &module in modules {
            let contributed = self.add(module, running)?;
            let list = if contributed { &mut self.contributors } else { &mut self.redundant };
            list.push(module.clone());
        }
        self.merges.push(modules.iter().copied().cloned().collect());
        Ok(())
    }

    /// Returns whether `module` added anything. `running` is there once the switches are fixed.
    fn add(&mut self, module: &Module, running: Option<Switches>) -> Result<bool, Error> {
        let mut union = Union { warnings: std::mem::take(&mut self.warnings), additions: 0 };
        module.warnings().iter().for_each(|warning| union.warnings.add(warning.clone()));
        union.model(&mut self.model, module.model())?;

        let mut given = module.model().switches.clone();
        if let Some(running) = running {
            drop_defaulted(&mut given, &self.model.switches, running, &mut union.warnings);
        }
        union.switches(&mut self.model.switches, &given)?;
        self.warnings = union.warnings;
        Ok(union.additions > 0)
    }

    fn finish(mut self, previous: &Arc<Fdd>) -> Result<Fom, Error> {
        defaults::apply(&mut self.model, &mut self.warnings);
        let mut warnings = self.warnings.clone();
        check::model(&self.model, &mut warnings)?;
        let fdd = previous.grown_to(&self.model)?;
        let fdd = if fdd == **previous { previous.clone() } else { Arc::new(fdd) };
        Ok(Fom(Arc::new(Merged { draft: self, fdd, warnings: warnings.sorted() })))
    }
}

/// Takes out of `given` the switches that the federation's creators left to their defaults.
fn drop_defaulted(
    given: &mut SwitchTable,
    created: &SwitchTable,
    running: Switches,
    warnings: &mut Warnings,
) {
    fn ignore<T: PartialEq + Display>(name: &str, given: &Stated<T>, kept: T, log: &mut Warnings) {
        if given.value != kept {
            let cause = format_args!("switch {name} stays {kept}, as the federation was created");
            log.warn(&given.place, cause);
        }
    }

    let defaulted = given.flags.extract_if(.., |switch, _| !created.flags.contains_key(switch));
    for (switch, given) in defaulted {
        ignore(switch.name(), &given, running.is_on(switch), warnings);
    }
    let defaulted = created.automatic_resign_action.is_none();
    if let Some(given) = given.automatic_resign_action.take_if(|_| defaulted) {
        ignore("automaticResignAction", &given, running.automatic_resign_action, warnings);
    }
}
