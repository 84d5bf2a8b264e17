//! Expansion as a whole.

use std::cell::OnceCell;
use std::mem::take;

use base::input::Parsed;
use base::reporter::Reporter;
use base::source::Span;
use base::syntax::{self, Home, Symbols};
use rustc_hash::FxHashMap;

use super::namespace::Namespaces;
use super::special_forms::SPECIAL_FORMS;
use super::{Definitions, Evaluator, Expander, Policy, Purpose, Sizing};
use crate::builtins::Library;
use crate::index::Index;

/// What `parsed` defines.
pub fn expand(
    parsed: &mut Parsed,
    purpose: Purpose,
    sizing: &mut Sizing,
    evaluator: &dyn Evaluator,
    reporter: &mut Reporter,
) -> Definitions {
    let Parsed { definitions, forms, units, omitted, symbols, datum_count, .. } = parsed;
    let index = match purpose {
        Purpose::Index => Some(Index::default()),
        Purpose::Complete(cursor) => Some(Index::with_cursor(cursor)),
        Purpose::Compile | Purpose::Show => None,
    };
    if index.is_some() {
        definitions.iter_mut().for_each(|form| *form = form.located());
    }
    let fresh = Definitions { types: take(&mut sizing.types), index, ..Definitions::default() };
    let mut expander = Expander {
        names: Namespaces::new(units.clone()),
        omitted: omitted.clone(),
        keeps_expansions: purpose == Purpose::Show,
        evaluator: Some(evaluator),
        sizing: take(sizing),
        ..Expander::new(reporter, take(symbols), fresh)
    };
    // Growing would copy the tree and touch twice the memory. Typical code has this many nodes.
    expander.nodes.get_mut().reserve(*datum_count / 2);
    expander.gather_all(definitions);
    expander.define_all();
    expander.define_natives();
    expander.warn_of_unused_functions(definitions);
    expander.allows_unbound = purpose == Purpose::Show;
    forms.iter().for_each(|form| expander.define_form(form));
    expander.define_glam_functions();
    expander.check_families();
    expander.finish_index();
    (*symbols, *sizing) = (take(&mut expander.symbols), take(&mut expander.sizing));
    sizing.select(&mut expander.definitions, &expander.sizing_switches);
    expander.finish()
}

/// The definitions of each bundled library. Most code needs none, so each is expanded when it is
/// first asked for. That depends on nothing but its own text.
#[derive(Default)]
pub(crate) struct Bundled([OnceCell<Definitions>; 3]);

impl Bundled {
    pub fn get(&self, library: Library) -> &Definitions {
        self.0[library as usize].get_or_init(|| {
            let mut symbols = Symbols::default();
            let reading = syntax::read(library.text(), Span::NONE.source, &mut symbols);
            let policy = Policy { exact: library == Library::Pairs, ..Policy::default() };
            let reporter =
                &mut Reporter::new(Default::default(), Default::default(), Default::default());
            let definitions = Definitions { library: Some(library), ..Definitions::default() };
            let fresh = Expander::new(reporter, symbols, definitions);
            let mut expander = Expander { policy, is_bundled: true, ..fresh };
            expander.gather_all(&reading.datums);
            expander.define_all();
            assert!(expander.reporter.earlier_error().is_none(), "a bundled library has a mistake");
            expander.finish()
        })
    }
}

impl<'a> Expander<'a> {
    fn new(reporter: &'a mut Reporter, symbols: Symbols, definitions: Definitions) -> Self {
        Self {
            reporter,
            definitions,
            nodes: Default::default(),
            operands: Vec::new(),
            symbols,
            site: Home::OWN,
            omitted: Default::default(),
            is_bundled: false,
            keeps_expansions: false,
            allows_unbound: false,
            meter: Default::default(),
            evaluator: None,
            computed: Default::default(),
            sizing: Sizing::default(),
            is_sizing: false,
            sizing_switches: Vec::new(),
            switched_aliases: FxHashMap::default(),
            special_forms: SPECIAL_FORMS,
            standard: Vec::new(),
            names: Namespaces::new(Vec::new()),
            unexpanded: FxHashMap::default(),
            reserved: FxHashMap::default(),
            scanner: None,
            open_types: 0,
            declaimed: FxHashMap::default(),
            declaimed_native: Vec::new(),
            policy: Policy::default(),
            glam_catalogue: None,
            glam_names: FxHashMap::default(),
            body: Default::default(),
        }
    }

    fn finish(self) -> Definitions {
        Definitions { nodes: self.nodes.into_inner(), ..self.definitions }
    }
}
