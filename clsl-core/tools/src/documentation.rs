//! What is known of each name: the text of `clsl doc` and of the reference.

use base::reporter::listed;
use base::source::{Loader, Source};
use base::syntax::{Datum, Symbols};
use clsl_core::{Diagnosed, with_parsed};
use front::builtins::{self, Builtin, glam};
use front::expand::{DEFINING_FORMS, Purpose, SPECIAL_FORMS};
use front::types::{Element, Ty, Types};

/// The documentation of one name.
#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    /// The name, in lower case. A type's has its colon.
    pub name: String,
    /// What it names.
    pub kind: TopicKind,
    /// How it is written.
    pub syntax: String,
    /// What it means, in Markdown; empty if a definition does not say.
    pub text: String,
}

/// What a [`Topic`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TopicKind {
    /// A form that stands at the top level.
    DefiningForm,
    /// A special form.
    SpecialForm,
    /// A built-in function, with its family's title.
    Builtin(&'static str),
    /// A type, or the constructor of one.
    Type,
    /// A function or a constant of the bundled glam library.
    Glam,
    /// What the code defines.
    Definition,
}

fn call(name: &str, operands: &str) -> String {
    format!("({})", format!("{name} {operands}").trim_end())
}

/// Every name that the language itself has.
pub fn standard_topics() -> Vec<Topic> {
    let topic = |kind, name: &str, operands, text: String| Topic {
        name: name.into(),
        kind,
        syntax: call(name, operands),
        text,
    };
    let defining = DEFINING_FORMS
        .iter()
        .map(|&(name, operands, text)| topic(TopicKind::DefiningForm, name, operands, text.into()));
    let special = SPECIAL_FORMS.iter().map(|form| {
        topic(TopicKind::SpecialForm, form.name, form.syntax, form.documentation.into())
    });
    let functions = builtins::FAMILIES.iter().flat_map(|&(family, rows)| {
        rows.iter().map(move |row| {
            topic(TopicKind::Builtin(family), row.name, row.lambda_list, builtin_text(row))
        })
    });
    let types = Ty::named().filter_map(|ty| Some((ty, ty.keyword()?))).flat_map(|(ty, name)| {
        let constructor = match ty {
            Ty::Vector(..) => Some(
                "Makes a vector from any mix of scalars and shorter vectors, or from one scalar \
                 that is repeated.",
            ),
            Ty::Matrix { .. } => Some(
                "Makes a matrix from its columns, from its components column by column, from one \
                 scalar for the diagonal, or from another matrix, which is cropped or extended \
                 with the identity.",
            ),
            _ => None,
        };
        let keyword = Topic {
            name: format!(":{name}"),
            kind: TopicKind::Type,
            syntax: format!(":{name}"),
            text: type_text(ty),
        };
        std::iter::once(keyword).chain(
            constructor.map(|text| topic(TopicKind::Type, &name, "&rest parts", text.into())),
        )
    });
    let keywords =
        listed(Ty::named().map(|ty| format!("`{}`", Types::default().designator(ty))), "and");
    let text = format!(
        "A type is `(:array type length)`, `(:array type)` in a storage buffer, the name of a \
         struct or an alias, or one of {keywords}."
    );
    let all_types = Topic {
        name: "shader-type".into(),
        kind: TopicKind::Type,
        syntax: "shader-type".into(),
        text,
    };
    defining
        .chain(special)
        .chain(functions)
        .chain(types)
        .chain([all_types])
        .chain(glam_topics())
        .collect()
}

fn glam_topics() -> Vec<Topic> {
    let mut symbols = Symbols::default();
    let catalogue = glam::Catalogue::read(&mut symbols);
    let topic = |(name, parameters, text): (String, Datum, String)| {
        let parameters: Vec<_> =
            parameters.list().unwrap_or_default().iter().map(Datum::source_text).collect();
        let syntax =
            if name.starts_with('+') { name.clone() } else { call(&name, &parameters.join(" ")) };
        let text = format!("As in glam. {text}").trim_end().into();
        Topic { name, kind: TopicKind::Glam, syntax, text }
    };
    glam::Owner::all()
        .flat_map(|owner| catalogue.headings(owner, &mut symbols))
        .map(topic)
        .collect()
}

/// Returns the `topics` that are called `name`, with or without a colon. If there are none, the
/// error suggests what may have been meant.
pub fn find_topics<'t>(topics: &'t [Topic], name: &str) -> Result<Vec<&'t Topic>, String> {
    let name = name.to_lowercase();
    let found: Vec<_> = topics
        .iter()
        .filter(|topic| topic.name == name || topic.name.strip_prefix(':') == Some(&name))
        .collect();
    if !found.is_empty() {
        return Ok(found);
    }
    let advice = match builtins::advice_for_name(&name) {
        Some(advice) => format!(" {advice}"),
        None => base::spelling::suggestion(&name, topics.iter().map(|topic| &topic.name)),
    };
    Err(format!("nothing is called {}.{advice}", name.to_uppercase()))
}

fn builtin_text(row: &Builtin) -> String {
    let signatures = row.signatures();
    let takes = |test: &dyn Fn(Ty) -> bool| {
        signatures.iter().any(|signature| {
            signature
                .parameters
                .iter()
                .max_by_key(|ty| ty.element())
                .into_iter()
                .chain(
                    signature.parameters.first().filter(|&first| signature.results.contains(first)),
                )
                .any(|&ty| test(ty))
        })
    };
    let mut kinds: Vec<_> = Element::ALL
        .iter()
        .copied()
        .filter(|&element| takes(&|ty| ty.element() == Some(element)))
        .map(|element| format!("`{}`", Types::default().designator(Ty::Scalar(element))))
        .collect();
    let has = |test: fn(&Ty) -> bool| {
        signatures.iter().any(|signature| signature.parameters.iter().any(test))
    };
    let shapes: Vec<_> = [
        ("vectors", has(|ty| matches!(ty, Ty::Vector(..)))),
        ("matrices", has(|ty| matches!(ty, Ty::Matrix { .. }))),
    ]
    .into_iter()
    .filter(|(_, has)| *has)
    .map(|(name, _)| name)
    .collect();
    let mut text = row.documentation.to_owned();
    if !kinds.is_empty() {
        kinds.extend((!shapes.is_empty()).then(|| format!("also in {}", listed(shapes, "and"))));
        text += &format!(" Types: {}.", kinds.join(", "));
    }
    if row.stages.len() < clsl_core::ir::Stage::ALL.len() {
        text += &format!(
            " Only in {} shaders.",
            listed(row.stages.iter().map(|stage| stage.name()), "and")
        );
    }
    text
}

fn type_text(ty: Ty) -> String {
    let of = |element| format!("`{}`", Types::default().designator(Ty::Scalar(element)));
    match ty {
        Ty::Scalar(Element::Bool) => "A boolean, `t` or `nil`.".into(),
        Ty::Scalar(Element::Int) => "A signed 32-bit integer, which wraps on overflow.".into(),
        Ty::Scalar(Element::Uint) => "An unsigned 32-bit integer, which wraps on overflow.".into(),
        Ty::Scalar(Element::Int64) => "A signed 64-bit integer, which wraps on overflow. It needs \
                                       the device feature `:int64`."
            .into(),
        Ty::Scalar(Element::Uint64) => "An unsigned 64-bit integer, which wraps on overflow. It \
                                        needs the device feature `:int64`."
            .into(),
        Ty::Scalar(Element::Half) => {
            "A 16-bit IEEE float. It needs the device feature `:float16`.".into()
        }
        Ty::Scalar(Element::Float) => "A 32-bit IEEE float: Lisp's `single-float`.".into(),
        Ty::Scalar(Element::Double) => "A 64-bit IEEE float: Lisp's `double-float`. It needs the \
                                        device feature `:float64`."
            .into(),
        Ty::Scalar(Element::Dfloat) => "A float pair: the sum of a high and a low `:float`, \
                                        accurate to about 14 digits on any GPU."
            .into(),
        Ty::Scalar(element) => format!(
            "A complex number whose parts are of type {}.",
            of(Element::of(element.scalar()))
        ),
        Ty::Vector(element, width) => {
            format!("A vector of {width} components of type {}.", of(element))
        }
        Ty::Matrix { element, columns, rows } => format!(
            "A matrix of {columns} columns, each of {rows} components of type {}.",
            of(element)
        ),
        Ty::Sampler { shadow } => format!(
            "A sampler that is bound apart from any texture, for {} textures. Give it to `sample` \
             as `:sampler`.",
            if shadow { "shadow" } else { "ordinary" }
        ),
        Ty::Texture(shape) | Ty::Image(shape) => {
            let traits = [
                (shape.arrayed, ", with layers"),
                (shape.multisampled, ", multisampled"),
                (shape.shadow, ", of depths to compare with"),
            ];
            let traits: String =
                traits.into_iter().filter(|(has, _)| *has).map(|(_, text)| text).collect();
            let kind = if ty == Ty::Image(shape) { "storage image" } else { "texture" };
            format!(
                "A {} {kind}{traits}, whose texels are read as `{}`.",
                shape.dimension.name(),
                shape.texel
            )
        }
        Ty::AccelerationStructure => {
            "A scene that rays are traced through, with `nearest-hit` or `trace-ray`.".into()
        }
        Ty::Array(_) | Ty::Slice(..) | Ty::Struct(_) | Ty::Enum(_) | Ty::Byte => String::new(),
    }
}

/// Returns the documentation of the definitions in `roots`, including the functions of their
/// structs.
pub fn topics(roots: Vec<Source>, loader: &mut dyn Loader) -> Diagnosed<Vec<Topic>> {
    with_parsed(roots.into(), loader, |parsed, reporter| {
        let definitions = clsl_core::definitions(parsed, Purpose::Compile, reporter);
        let topic = |name: String, syntax, text: String| Topic {
            name,
            kind: TopicKind::Definition,
            syntax,
            text,
        };
        let mut topics: Vec<_> = definitions
            .forms
            .iter()
            .filter_map(heading)
            .map(|(name, syntax, text)| topic(name, syntax, text))
            .collect();
        let types = &definitions.types;
        for (_, defined) in types.structs.iter() {
            let name = &defined.name;
            let keys: Vec<_> = defined.slots.iter().map(|slot| &*slot.name).collect();
            let mut function = |function: String, operands: &str, text| {
                topics.push(topic(function.clone(), call(&function, operands), text))
            };
            function(
                format!("make-{name}"),
                &format!("&key {}", keys.join(" ")),
                format!("A new `{name}`. A slot that is left out is zero."),
            );
            function(format!("copy-{name}"), name, format!("A copy of a `{name}`."));
            for slot in &defined.slots {
                let text = format!(
                    "The slot `{}`, of type `{}`. Assignable. {}",
                    slot.name,
                    types.designator(slot.ty),
                    slot.documentation.as_deref().unwrap_or_default()
                );
                function(format!("{name}-{}", slot.name), name, text.trim_end().into());
            }
        }
        topics
    })
}

/// A definition's name, its form without its body, and its documentation string.
fn heading(form: &Datum) -> Option<(String, String, String)> {
    let (shown, text) = front::expand::heading(form)?;
    let name = form.list()?.get(1)?.symbol()?.name();
    Some((name.into(), shown.pretty(), text.unwrap_or_default().into()))
}
