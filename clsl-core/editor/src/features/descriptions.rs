//! What is said of a name, in hovers, completions and signatures alike.

use std::sync::LazyLock;

use clsl_core::Handle;
use clsl_core::index::{Entity, EntityKind};
use clsl_core::types::Ty;
use clsl_tools::{Topic, TopicKind, standard_topics};
use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::document::Document;
use crate::tree::{Node, NodeKind};

/// What kind of thing a name or a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    /// What code defines or binds.
    Defined(EntityKind),
    /// A special form or a defining form.
    Form,
    /// A built-in function.
    Builtin,
    /// A built-in constant.
    Constant,
    /// A built-in type.
    Type,
    /// An option, its value, or a keyword argument.
    Keyword,
    /// A number.
    Number,
}

/// The names that the language itself has.
pub(super) static TOPICS: LazyLock<Vec<Topic>> = LazyLock::new(|| {
    let mut topics = standard_topics();
    topics.retain(|topic| topic.name.starts_with([':', '+']) || topic.syntax.starts_with('('));
    topics.iter_mut().for_each(|topic| topic.text = without_links(&topic.text));
    topics
});

pub(super) fn category(topic: &Topic) -> Category {
    match topic.kind {
        TopicKind::DefiningForm | TopicKind::SpecialForm => Category::Form,
        _ if topic.syntax.starts_with('(') => Category::Builtin,
        TopicKind::Type => Category::Type,
        _ => Category::Constant,
    }
}

/// Markdown with the text of each link in its place, since the manual's pages are not at hand.
fn without_links(text: &str) -> String {
    let mut text = text.to_owned();
    while let Some(middle) = text.find("](")
        && let Some((start, end)) = text[..middle].rfind('[').zip(text[middle..].find(')'))
    {
        text.replace_range(middle..=middle + end, "");
        text.remove(start);
    }
    text
}

/// What a name in the source means.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Entity(Handle<Entity>),
    Standard(&'static Topic),
}

impl Analysis {
    pub(super) fn meaning(&self, document: &Document, name: Node) -> Option<Meaning> {
        static BY_NAME: LazyLock<FxHashMap<&str, &Topic>> =
            LazyLock::new(|| TOPICS.iter().rev().map(|topic| (&*topic.name, topic)).collect());
        if let Some(found) = self.meanings(document, name).first() {
            return Some(Meaning::Entity(found.entity));
        }
        let spelt = match name.kind() {
            NodeKind::Keyword => name.text().to_lowercase(),
            _ => name.name()?,
        };
        let fits = |topic: &&&Topic| !topic.syntax.starts_with('(') || name.is_operator();
        let standard = BY_NAME.get(&*spelt).filter(fits).map(|&topic| Meaning::Standard(topic));
        standard.or_else(|| self.guess(document, name).map(Meaning::Entity))
    }

    /// The slot that `entity` is, or is the accessor of.
    pub(super) fn slot_of(&self, entity: Handle<Entity>) -> Option<&Entity> {
        let (entities, part) = (&self.index.entities, &self.index.entities[entity]);
        if part.kind == EntityKind::Slot {
            return Some(part);
        }
        let name = part.name.strip_prefix(&*entities[part.whole?].name)?.strip_prefix('-')?;
        let mut named = self.named(name).iter().map(|&it| &entities[it]);
        named.find(|it| it.kind == EntityKind::Slot && it.whole == part.whole)
    }

    /// The types that `entity` has or gives, if any are known.
    pub(super) fn type_text(&self, entity: &Entity) -> Option<String> {
        let each = Vec::from_iter(entity.types.iter().map(|types| self.shown(types)));
        (!each.is_empty()).then(|| each.join(" or "))
    }

    /// A call of `entity` with its parameters, if it is an operator.
    pub(super) fn syntax(&self, handle: Handle<Entity>) -> Option<String> {
        let entity = &self.index.entities[handle];
        let (name, types) = (&entity.name, &self.compilation.types);
        let whole = entity.whole.map_or(entity, |whole| &self.index.entities[whole]);
        let parameters = match (entity.kind, whole.types.first().map(|it| it[..].first())) {
            (EntityKind::Derived, Some(Some(&Ty::Struct(of))))
                if entity.span == whole.span && name.starts_with("make-") =>
            {
                let slots = types[of].slots.iter();
                let slots = slots.map(|it| format!(" ({} {})", it.name, types.designator(it.ty)));
                format!("&key{}", String::from_iter(slots))
            }
            (EntityKind::Derived, _) => whole.name.to_string(),
            (EntityKind::Enum, Some(Some(&Ty::Enum(of)))) if types[of].is_flags => {
                "member ...".into()
            }
            (EntityKind::Function | EntityKind::Macro | EntityKind::Helper, _) => {
                parameters_in(entity.heading.as_ref()?.splitn(3, ' ').nth(2)?)
            }
            (EntityKind::LocalFunction | EntityKind::LocalMacro, _) => {
                parameters_in(entity.heading.as_ref()?.split_once(' ')?.1)
            }
            _ => return None,
        };
        Some(format!("({})", format!("{name} {parameters}").trim_end()))
    }

    /// The documentation of `entity`, as Markdown.
    pub(super) fn documentation(&self, handle: Handle<Entity>) -> String {
        let entity = self.slot_of(handle).unwrap_or(&self.index.entities[handle]);
        entity.documentation.as_deref().map(escaped).unwrap_or_default()
    }
}

/// The parameters in the `end` of a heading, which is a lambda list and a parenthesis.
fn parameters_in(end: &str) -> String {
    end.strip_prefix('(').and_then(|it| it.strip_suffix("))")).unwrap_or_default().into()
}

/// The Markdown that shows a user's `text` as it is.
pub(super) fn escaped(text: &str) -> String {
    let mut markdown = String::new();
    for line in text.lines() {
        for (at, c) in line.trim().char_indices() {
            let is_mark = "\\`*_[]<>&|~".contains(c) || (at == 0 && "#+-=".contains(c));
            markdown.extend(is_mark.then_some('\\').into_iter().chain([c]));
        }
        markdown.push('\n');
    }
    markdown.trim_end().into()
}

/// The Markdown that shows `code`, whatever is in it.
pub(super) fn fenced(code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}clsl\n{code}\n{fence}")
}
