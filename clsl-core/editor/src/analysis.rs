//! One compilation, with the way between its spans and the documents.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use clsl_core::index::{Entity, EntityKind, Index};
use clsl_core::ir::Name;
use clsl_core::source::{Loader, Source, Span};
use clsl_core::types::Ty;
use clsl_core::{Compilation, Handle, Input, Request};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::{Document, Location};
use crate::files::Documents;
use crate::project::{Plan, Root, includes_start_from};
use crate::tree::{Node, NodeKind};

/// The part of a document that a source is.
#[derive(Clone)]
struct Origin {
    document: Arc<Document>,
    /// The offset of the source's first byte.
    start: usize,
    /// Where its code is.
    bytes: Range<usize>,
}

fn span_in(origins: &[Origin], document: &Document, range: Range<usize>) -> Option<Span> {
    let around = origins.iter().enumerate().filter(|(_, it)| {
        it.bytes.start <= range.start
            && range.end <= it.bytes.end
            && it.document.path().as_os_str() == document.path().as_os_str()
    });
    let (source, origin) = around.min_by_key(|(_, it)| it.bytes.len())?;
    let [start, end] = [range.start, range.end].map(|at| (at - origin.start) as u32);
    Some(Span { source: Handle::new(source), start, end })
}

/// Gives the compiler documents, and notes which.
pub(crate) struct Reader<'a> {
    documents: &'a Documents,
    /// Each file that was asked for.
    read: FxHashMap<PathBuf, Option<Arc<Document>>>,
    /// The files, by the names of their sources.
    named: FxHashMap<String, Arc<Document>>,
    /// Those of the input's sources, which take the first handles.
    origins: Vec<Origin>,
}

impl<'a> Reader<'a> {
    /// The input of `plan`, and the loader that goes with it.
    pub fn of(plan: &Plan, documents: &'a Documents) -> (Input, Self) {
        let (read, named, origins) = Default::default();
        let mut reader = Self { documents, read, named, origins };
        let library = |it: &crate::project::Library| clsl_core::Library {
            name: it.name.clone(),
            sources: it.root.as_ref().map_or_else(Vec::new, |root| reader.sources(root)),
            imports: it.imports.clone(),
            // It might define any name.
            is_refused: it.root.is_none(),
        };
        let libraries = plan.libraries.iter().map(library).collect();
        let (sources, imports) = (reader.sources(&plan.root), plan.imports.clone());
        (Input { libraries, imports, sources, ..Input::default() }, reader)
    }

    /// The span of `range`, if `document` is among the input's own sources or its libraries'.
    pub fn span_among_roots(&self, document: &Document, range: Range<usize>) -> Option<Span> {
        span_in(&self.origins, document, range)
    }

    fn get(&mut self, path: PathBuf) -> Result<(String, Arc<Document>), String> {
        let (name, contents) = (path.display().to_string(), self.documents.get(&path));
        self.read.insert(path, contents.clone().ok());
        self.named.insert(name.clone(), contents.clone()?);
        Ok((name, contents?))
    }

    fn sources(&mut self, root: &Root) -> Vec<Source> {
        let Ok((name, document)) = self.get(root.file.clone()) else { return Vec::new() };
        let regions = document.invocations().get(root.invocation).map_or(&[][..], |it| &it.regions);
        let source = |region: &crate::document::Region| {
            let (start, bytes) = (region.tree.origin, region.bytes.clone());
            self.origins.push(Origin { document: document.clone(), start, bytes });
            let first_line = document.lines().line_at(start) as u32 + 1;
            Source { first_line, ..Source::new(&name, &region.tree.text) }
        };
        regions.iter().map(source).collect()
    }
}

impl Loader for Reader<'_> {
    fn load(&mut self, path: &str, includer: &Source) -> Result<Source, String> {
        let includer = self.named.get(&includer.name).ok_or("it is not a file.")?;
        let hint = match includer.is_rust() {
            true => " Paths are relative to the directory of Cargo.toml.",
            false => "",
        };
        let path = includes_start_from(self.documents, includer).join(path);
        let (name, document) = self.get(self.documents.canonical(&path)).map_err(|it| it + hint)?;
        let region = document.invocations().iter().find(|it| it.block.is_none());
        Ok(Source::new(name, region.map_or(document.text(), |it| &it.regions[0].tree.text)))
    }
}

/// A name in the source, and what it means.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Occurrence {
    pub source: Handle<Source>,
    /// A name is known by where it ends, since its span takes in a `#+clsl` before it.
    pub end: u32,
    pub is_definition: bool,
    pub entity: Handle<Entity>,
}

pub(crate) struct Analysis {
    pub plan: Plan,
    pub compilation: Compilation,
    pub index: Index,
    /// By source.
    origins: Vec<Origin>,
    read: FxHashMap<PathBuf, Option<Arc<Document>>>,
    occurrences: OnceCell<Vec<Occurrence>>,
    /// The entities other than variables, by name.
    by_name: OnceCell<FxHashMap<Name, Vec<Handle<Entity>>>>,
    /// For each top-level form, the names in it that may be variables of build-time Lisp.
    unresolved: RefCell<FxHashMap<Span, FxHashSet<String>>>,
}

impl Analysis {
    pub fn new(plan: Plan, documents: &Documents) -> Self {
        Self::of(plan, documents, |input, reader| {
            clsl_core::compile(Request { wants_index: true, ..Request::new(input, reader) })
        })
    }

    /// As [`Self::new`], with the phases that `compile` runs.
    pub fn of(
        plan: Plan,
        documents: &Documents,
        compile: impl FnOnce(Input, &mut Reader) -> Compilation,
    ) -> Self {
        let (input, mut reader) = Reader::of(&plan, documents);
        let mut compilation = compile(input, &mut reader);
        let Reader { read, named, mut origins, .. } = reader;
        for source in compilation.sources.items().iter().skip(origins.len()) {
            let bundled = || Document::new(&source.name, source.text.clone());
            let document = named.get(&source.name).cloned().unwrap_or_else(bundled);
            origins.push(Origin { start: 0, bytes: 0..document.text().len(), document });
        }
        let index = compilation.index.take().unwrap_or_default();
        let (occurrences, by_name, unresolved) = Default::default();
        Self { plan, compilation, index, origins, read, occurrences, by_name, unresolved }
    }

    /// Whether it would come out the same now.
    pub fn is_current(&self, plan: &Plan, documents: &Documents) -> bool {
        let address = |document: Option<&Arc<Document>>| document.map(Arc::as_ptr);
        let is_same = |(path, then): (&PathBuf, &Option<_>)| {
            address(then.as_ref()) == address(documents.get(path).ok().as_ref())
        };
        self.plan == *plan && self.read.iter().all(is_same)
    }

    /// The files that it read, or tried to.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.read.keys()
    }

    /// The nodes of each source that is a part of a file.
    pub fn nodes(&self) -> impl Iterator<Item = (&Arc<Document>, Node<'_>)> {
        self.origins.iter().filter(|it| !it.document.is_bundled()).flat_map(|origin| {
            let regions = origin.document.invocations().iter().flat_map(|it| &it.regions);
            let regions = regions.filter(|region| region.bytes == origin.bytes);
            regions.flat_map(|region| region.tree.nodes()).map(|node| (&origin.document, node))
        })
    }

    pub fn location(&self, span: Span) -> Option<Location> {
        let Origin { document, start, .. } = self.origins.get(span.source.index())?;
        Some(document.at(start + span.start as usize..start + span.end as usize))
    }

    /// Where the name that ends at `end` of `source` is.
    pub fn name_location(&self, source: Handle<Source>, end: u32) -> Option<Location> {
        let Location { document, range } = self.location(Span { source, start: end, end })?;
        let atom = document.region_at(range.end)?.1.tree.atom_at(range.end.checked_sub(1)?);
        let range = atom.filter(|it| it.is_name() && it.range().end == range.end)?.range();
        Some(document.at(range))
    }

    /// Where `entity` is named in its definition, or else the macro call that computed its name.
    pub fn definition(&self, entity: Handle<Entity>) -> Option<Location> {
        let span = self.index.entities[entity].span;
        self.name_location(span.source, span.end).or_else(|| self.location(span))
    }

    pub fn span(&self, document: &Document, range: Range<usize>) -> Option<Span> {
        span_in(&self.origins, document, range)
    }

    /// Every name that means something, in order, each once.
    pub fn occurrences(&self) -> &[Occurrence] {
        self.occurrences.get_or_init(|| {
            let entities = self.index.entities.iter().filter(|(_, it)| {
                it.kind != EntityKind::Derived
                    && !self.compilation.sources.text(it.span).ends_with(')')
            });
            let definitions = entities.map(|(entity, it)| (it.span, entity, true));
            let uses = self.index.references.iter().map(|&(span, entity)| (span, entity, false));
            let occurrence = |(Span { source, end, .. }, entity, is_definition)| Occurrence {
                source,
                end,
                is_definition,
                entity,
            };
            let mut all: Vec<_> = definitions.chain(uses).map(occurrence).collect();
            all.sort_unstable();
            all.dedup();
            all
        })
    }

    /// What the compiler took `name` for. What it uses comes before what it defines.
    pub fn meanings(&self, document: &Document, name: Node) -> &[Occurrence] {
        let Some(Span { source, end, .. }) = self.span(document, name.range()) else { return &[] };
        let all = self.occurrences();
        let first = all.partition_point(|it| (it.source, it.end) < (source, end));
        let count = all[first..].partition_point(|it| (it.source, it.end) == (source, end));
        &all[first..first + count]
    }

    /// The definition that `name` has the spelling of, for code that the compiler has not come to:
    /// a template that is never expanded, or the operands of a malformed form.
    pub fn guess(&self, document: &Document, name: Node) -> Option<Handle<Entity>> {
        use EntityKind::*;
        let spelt = name.name().filter(|_| name.kind() == NodeKind::Symbol)?;
        let kinds: &[_] = match name.is_operator() {
            true => &[Function, Macro, Helper, Derived],
            false if name.is_in_template() => &[Constant, Uniform, Global, Struct, Alias, Enum],
            false => &[Constant, Uniform, Global],
        };
        let (form, entities) = (name.outermost(), &self.index.entities);
        let span = self.span(document, form.range())?;
        let named = self.named(&spelt).iter().filter(|&&it| kinds.contains(&entities[it].kind));
        let entity = *named.min_by_key(|&&it| entities[it].span.source != span.source)?;
        if !name.is_operator() || name.is_in_template() {
            return Some(entity);
        }
        // A variable of build-time Lisp may have that name, and come first in a list that binds it.
        let is_variable = |node: &Node| {
            !node.is_operator()
                && !node.is_in_template()
                && self.meanings(document, *node).is_empty()
        };
        let variables = || form.descendants().filter(is_variable).filter_map(Node::name).collect();
        let mut unresolved = self.unresolved.borrow_mut();
        (!unresolved.entry(span).or_insert_with(variables).contains(&spelt)).then_some(entity)
    }

    /// The entities called `name`, other than variables.
    pub fn named(&self, name: &str) -> &[Handle<Entity>] {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            let all = self.index.entities.iter().filter(|(_, it)| it.kind != EntityKind::Variable);
            all.for_each(|(handle, it)| by_name.entry(it.name.clone()).or_default().push(handle));
            by_name
        });
        by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The types of the values of the form `node`.
    pub fn types_of(&self, document: &Document, node: Node) -> Option<&[Ty]> {
        let span = self.span(document, node.range())?;
        let (_, types) = self.index.types.iter().rfind(|(each, _)| *each == span)?;
        (!types.is_empty()).then_some(types)
    }

    /// The `types` of a form's values, as code writes them.
    pub fn shown(&self, types: &[Ty]) -> String {
        let each = Vec::from_iter(types.iter().map(|&ty| self.compilation.types.designator(ty)));
        match &each[..] {
            [] => "nil".into(),
            [only] => only.clone(),
            _ => format!("(values {})", each.join(" ")),
        }
    }
}
