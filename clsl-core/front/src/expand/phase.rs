//! Expansion as a whole.

use base::arena::Handle;
use base::input::Parsed;
use base::reporter::Reporter;
use base::source::Span;
use base::syntax::{self, Symbols};
use ir::Name;
use rustc_hash::FxHashMap;

use super::namespace::Namespace;
use super::special_forms::SPECIAL_FORMS;
use super::{Definitions, Expander, Function, Purpose};
use crate::builtins::Library;

/// What `parsed` defines.
pub fn expand(parsed: Parsed, purpose: Purpose, reporter: &mut Reporter) -> Definitions {
    let Parsed { definitions, forms, libraries, omitted, symbols } = parsed;
    let references = (purpose == Purpose::Index).then(Vec::new);
    let fresh =
        Expander::new(reporter, symbols, Definitions { references, ..Definitions::default() });
    let mut expander =
        Expander { libraries, omitted, keeps_expansions: purpose == Purpose::Show, ..fresh };
    expander.define_all(definitions);
    expander.allows_unbound = purpose == Purpose::Show;
    forms.iter().for_each(|form| expander.define_form(form));
    expander.define_glam_functions();
    expander.definitions
}

/// Adds a bundled `library`'s functions to `definitions`, and gives them by name. Only types tell
/// whether code needs one, and it sees nothing of that code.
pub(crate) fn load(
    library: Library,
    definitions: &mut Definitions,
    reporter: &mut Reporter,
) -> FxHashMap<Name, Handle<Function>> {
    let (mut symbols, first) = (Symbols::default(), definitions.functions.len());
    let reading = syntax::read(library.text(), Span::NONE.source, &mut symbols);
    let (names, user) = (Namespace::of_library(library, &mut symbols), reporter.definition.take());
    let fresh = Expander::new(reporter, symbols, std::mem::take(definitions));
    let mut expander = Expander { names, is_bundled: true, ..fresh };
    expander.define_all(reading.datums);
    (*definitions, reporter.definition) = (expander.definitions, user);
    let added = (first..definitions.functions.len()).map(Handle::new);
    added.map(|handle| (definitions.function(handle).name.shared_name(), handle)).collect()
}

impl<'a> Expander<'a> {
    fn new(reporter: &'a mut Reporter, symbols: Symbols, definitions: Definitions) -> Self {
        Self {
            reporter,
            definitions,
            symbols,
            libraries: Vec::new(),
            library: None,
            omitted: Default::default(),
            is_bundled: false,
            keeps_expansions: false,
            allows_unbound: false,
            primitives: Default::default(),
            special_forms: SPECIAL_FORMS,
            standard: Vec::new(),
            names: Namespace::default(),
            glam_catalogue: None,
            glam_names: FxHashMap::default(),
            body: Default::default(),
        }
    }
}
