//! What can be written at the cursor.
//!
//! The name that is being typed is replaced by one that nothing defines, and the front end is asked
//! what it wanted there. So completion follows the compiler's own scopes, through macros too.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use base::standard_library::LIBRARIES;
use clsl_core::index::{Cursor, Entity, EntityKind, Index, Wanted};
use clsl_core::{Compilation, Handle};
use clsl_tools::{Topic, TopicKind};
use front::expand::{DEFINING_FORMS, Purpose};
use front::lisp::loop_clauses::{CLAUSE_WORDS, PREPOSITIONS};
use rustc_hash::FxHashSet;

use super::descriptions::{Category, TOPICS, category};
use crate::analysis::{Analysis, Reader};
use crate::document::{Document, Region};
use crate::project::Plan;
use crate::tree::{Node, NodeKind, Tree};
use crate::workspace::Workspace;

/// A name that no code has, and that Rust's lexer lets through.
const PLACEHOLDER: &str = "clsl-cursor-placeholder";

/// The choices at one place.
#[derive(Clone, Debug, PartialEq)]
pub struct Completions {
    /// The name that is being typed, which a choice replaces.
    pub range: Range<usize>,
    /// The likeliest come first. They are not filtered by what has been typed.
    pub choices: Vec<Completion>,
    /// Whether to ask again as more is typed. glam's many names are left out until their type and
    /// its hyphen are there.
    pub is_partial: bool,
}

/// One thing that can be written.
#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    /// The text to insert.
    pub text: String,
    /// What it is.
    pub category: Category,
    /// Its type or its parameters.
    pub detail: Option<String>,
    /// Its documentation.
    pub markdown: String,
}

/// What the text around the cursor says of it.
struct Site<'a> {
    range: Range<usize>,
    typed: &'a str,
    list: Option<Node<'a>>,
    is_operator: bool,
}

impl<'a> Site<'a> {
    fn at(region: &'a Region, offset: usize) -> Option<Self> {
        let atom = region.tree.atom_at(offset);
        let is_comment = region.comments.iter().any(|it| it.start < offset && offset <= it.end);
        if is_comment || atom.is_some_and(|atom| !atom.is_name()) {
            return None;
        }
        let list = region.tree.list_around(offset);
        let is_first = |list: Node| list.child(0).is_none_or(|head| offset < head.range().start);
        let before = &region.tree.text[..offset - region.tree.origin];
        let is_operator = match atom {
            Some(atom) => atom.is_operator(),
            None => list.is_some_and(is_first) || before.ends_with("#'"),
        };
        let (range, typed) = atom.map_or((offset..offset, ""), |it| (it.range(), it.text()));
        Some(Self { range, typed, list, is_operator })
    }

    /// The choices that the text alone decides: the library of an `import`, which is read before
    /// anything is expanded, and the markers that the manual gives a definition's parameters.
    fn written_choices(&self) -> Option<Vec<String>> {
        let (list, form) = (self.list?, self.list?.outermost().operator()?);
        if self.typed.starts_with('&') {
            let topic = TOPICS.iter().find(|it| it.name == form)?;
            let words =
                [&topic.syntax, &topic.text].into_iter().flat_map(|it| it.split([' ', '`']));
            let markers =
                BTreeSet::from_iter(words.filter(|it| it.starts_with('&')).map(String::from));
            return (!markers.is_empty()).then(|| markers.into_iter().collect());
        }
        let is_library =
            !self.is_operator && list.child(1).is_none_or(|it| it.range() == self.range);
        let libraries = LIBRARIES.iter().map(|(name, _)| format!(":{name}"));
        (form == "import" && is_library).then(|| libraries.collect())
    }

    fn is_keyword(&self) -> bool {
        self.typed.starts_with(':')
    }
}

impl Workspace {
    /// What can be written at `offset`. There is nothing within a comment, a string or a number.
    pub fn completions(&self, document: &Document, offset: usize) -> Option<Completions> {
        let (position, region) = document.region_at(offset)?;
        let (plan, site) = (self.plan_for(document, position)?, Site::at(region, offset)?);
        if let Some(words) = site.written_choices() {
            let choices = words.iter().map(|it| word(it, Category::Keyword)).collect();
            return Some(Completions { range: site.range, choices, is_partial: false });
        }
        let name = format!("{}{PLACEHOLDER}", if site.is_keyword() { ":" } else { "" });
        let open = site.list.into_iter().flat_map(Node::ancestors);
        let lacking = open.filter(|it| it.is_list() && !it.is_closed()).count();
        let patched =
            document.edited(site.range.clone(), &format!("{name}{}", ")".repeat(lacking)));
        let patched = with_operands(&patched, site.range.start).unwrap_or(patched);
        let analysis = self.probe(plan, &patched, site.range.start..site.range.start + name.len());
        let cursor = analysis.index.cursor.as_ref()?;
        let is_defined_here =
            analysis.index.entities.items().iter().any(|it| it.span == cursor.span);
        let mut choices = match (&cursor.wanted, is_defined_here) {
            (Wanted::Unknown | Wanted::Code, true) => Vec::new(),
            _ => choices(&analysis, cursor, &site),
        };
        let mut seen = FxHashSet::default();
        choices.retain(|it| !it.text.contains(PLACEHOLDER) && seen.insert(it.text.clone()));
        let typed = site.typed.to_lowercase();
        let is_partial = !typed.contains('-')
            && TOPICS.iter().any(|it| it.kind == TopicKind::Glam && it.name.starts_with(&typed));
        Some(Completions { range: site.range, choices, is_partial })
    }

    /// Runs the front end on `patched`, which has the placeholder at `name`.
    fn probe(&self, plan: Plan, patched: &Arc<Document>, name: Range<usize>) -> Analysis {
        let documents = self.documents.with([patched.clone()]);
        Analysis::of(plan, &documents, |input, reader: &mut Reader| {
            let own = reader.span_among_roots(patched, name.clone());
            let file = patched.path().display().to_string();
            let outcome = clsl_core::with_parsed(input, reader, |parsed, reporter| {
                let included = || {
                    let (source, _) = reporter.sources.iter().find(|(_, it)| it.name == file)?;
                    let (start, end) = (name.start as u32, name.end as u32);
                    Some(clsl_core::source::Span { source, start, end })
                };
                let purpose = own.or_else(included).map_or(Purpose::Index, Purpose::Complete);
                let definitions = clsl_core::definitions(parsed, purpose, reporter);
                let analysis = front::check::check(definitions, true, reporter);
                (analysis.definitions.types, analysis.index)
            });
            let (types, index): (_, Option<Index>) = outcome.value;
            Compilation { sources: outcome.sources, types, index, ..Compilation::default() }
        })
    }
}

/// `document` with an empty list for each operand that the definition at `offset` still lacks, if
/// it lacks any. The compiler would not look inside it otherwise.
fn with_operands(document: &Document, offset: usize) -> Option<Arc<Document>> {
    let form = document.region_at(offset)?.1.tree.list_around(offset)?.outermost();
    let (_, syntax, _) =
        DEFINING_FORMS.iter().find(|it| form.operator().as_deref() == Some(it.0))?;
    let required = Tree::new(syntax.split_once("[documentation]")?.0.into(), 0);
    let lacking = required.root().children().skip(form.children().count() - 1).count();
    let end = form.range().end - 1;
    (lacking > 0 && form.is_closed()).then(|| document.edited(end..end, &" ()".repeat(lacking)))
}

fn choices(analysis: &Analysis, cursor: &Cursor, site: &Site) -> Vec<Completion> {
    use EntityKind::*;
    let entities = &analysis.index.entities;
    let defined = |kinds: &'static [EntityKind]| {
        let locals = cursor.locals.iter().rev().map(|&it| (entities[it].name.to_string(), it));
        // A qualified name is worth offering where it is the only one, or has been begun.
        let bare: FxHashSet<_> =
            cursor.globals.iter().filter(|it| !it.0.contains(':')).map(|it| it.1).collect();
        let globals = cursor.globals.iter().filter(move |(text, entity)| {
            !text.contains(':') || site.typed.contains(':') || !bare.contains(entity)
        });
        let all = locals
            .chain(globals.cloned())
            .filter(move |(_, it)| kinds.contains(&entities[*it].kind));
        all.map(|(text, entity)| of_entity(analysis, text, entity))
    };
    let stem = site.typed.find('-').map(|hyphen| site.typed[..=hyphen].to_lowercase());
    let is_offered = |it: &&Topic| {
        it.kind != TopicKind::Glam || stem.as_ref().is_some_and(|stem| it.name.starts_with(stem))
    };
    let standard = |is_wanted: fn(&Topic) -> bool| {
        TOPICS.iter().filter(is_offered).filter(move |it| is_wanted(it)).map(of_topic)
    };
    let types = || standard(|it| category(it) == Category::Type);
    let members = || {
        let all = entities.iter().filter(|(_, it)| it.kind == Member);
        all.map(|(entity, it)| of_entity(analysis, format!(":{}", it.name), entity))
    };
    let words = |all: &[String], category| Vec::from_iter(all.iter().map(|it| word(it, category)));
    let mut all = match &cursor.wanted {
        Wanted::Key(all) | Wanted::Choice(all) => return words(all, Category::Keyword),
        Wanted::Shader => return defined(&[Shader]).collect(),
        Wanted::Type(ready_made) => {
            let named = defined(&[Struct, Enum, Alias]).chain(types());
            return named.chain(words(ready_made, Category::Type)).collect();
        }
        Wanted::Definition if site.list.is_none() => return Vec::new(),
        Wanted::Definition => {
            return standard(|it| it.kind == TopicKind::DefiningForm)
                .chain(defined(&[Macro]))
                .collect();
        }
        Wanted::Code if site.is_keyword() => return members().collect(),
        _ if site.is_keyword() => return members().chain(types()).collect(),
        _ if site.is_operator => {
            let is_operator =
                |it: &Topic| it.syntax.starts_with('(') && it.kind != TopicKind::DefiningForm;
            let own = defined(&[LocalFunction, LocalMacro, Function, Macro, Derived, Enum]);
            // Of the enums, only flags have a constructor.
            let own = own.filter(|it| it.detail.is_some());
            Vec::from_iter(own.chain(standard(is_operator)))
        }
        _ => {
            let mut all: Vec<_> =
                defined(&[Variable, Uniform, Global, Constant]).chain(members()).collect();
            if site.list.and_then(Node::operator).is_some_and(|it| it == "loop") {
                all.extend(
                    CLAUSE_WORDS.iter().chain(PREPOSITIONS).map(|it| word(it, Category::Form)),
                );
            }
            all.extend(front::lisp::constant_names().map(|it| word(it, Category::Constant)));
            all.extend(standard(|it| category(it) == Category::Constant));
            all
        }
    };
    if cursor.wanted == Wanted::Unknown {
        // Build-time Lisp's scopes are known only while it runs, so these are the names nearby.
        let nearby = site.list.into_iter().flat_map(|list| list.outermost().descendants());
        let nearby = nearby.filter(|it| it.kind() == NodeKind::Symbol && it.range() != site.range);
        // The first name in a list of parameters or in a binding only looks like an operator.
        let is_standard = |name: &Node| TOPICS.iter().any(|it| it.name == name.text());
        let nearby = nearby.filter(|it| match it.is_operator() {
            true => site.is_operator || !is_standard(it),
            false => !site.is_operator,
        });
        let nearby = nearby.map(|it| word(it.text(), Category::Defined(Variable)));
        let lisp = front::lisp::function_names().map(|it| word(it, Category::Builtin));
        all.extend(defined(&[Helper]).chain(lisp).filter(|_| site.is_operator).chain(nearby));
        // A definition's own operands may name any other, as those of `export` do.
        if site.list.is_some_and(|list| list.outermost() == list) {
            all.extend(defined(&[Function, Macro, Struct, Enum, Alias, Shader, BindGroup]));
        }
    }
    all
}

fn word(text: &str, category: Category) -> Completion {
    Completion { text: text.into(), category, detail: None, markdown: String::new() }
}

fn of_topic(topic: &Topic) -> Completion {
    let detail = topic.syntax.starts_with('(').then(|| topic.syntax.clone());
    Completion { detail, markdown: topic.text.clone(), ..word(&topic.name, category(topic)) }
}

fn of_entity(analysis: &Analysis, text: String, handle: Handle<Entity>) -> Completion {
    let entity = &analysis.index.entities[handle];
    let detail = analysis.syntax(handle).or_else(|| match entity.kind {
        EntityKind::Struct | EntityKind::Enum => None,
        _ => entity.value.clone().or_else(|| analysis.type_text(entity)),
    });
    let (category, markdown) = (Category::Defined(entity.kind), analysis.documentation(handle));
    Completion { text, category, detail, markdown }
}
