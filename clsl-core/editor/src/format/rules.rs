//! How each operator is indented, after the conventions of Common Lisp's editors. The language's
//! own forms take theirs from the syntax in the compiler's tables.

use std::sync::LazyLock;

use base::syntax::Datum;
use front::expand::{DEFINING_FORMS, SPECIAL_FORMS};
use rustc_hash::FxHashMap;

use crate::tree::{Node, Tree};

/// What a form is to the one around it.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Code,
    /// A list that starts with a name which is no operator, such as one binding.
    Named,
    /// A list of bindings or of parameters.
    Items,
    /// A list of local functions.
    Functions,
    /// One local function.
    Function,
    Quoted,
}

/// How the items of a list line up.
pub enum Shape {
    /// Under the first argument.
    Call,
    /// Under the first item, each with this role.
    Column(Role),
    /// Two columns in, after these operands, which go four columns in.
    Body(Vec<Role>),
    Loop,
}

/// For each operator that the code defines, how many operands come before its `&body`, if it has
/// one.
pub type Macros = FxHashMap<String, Option<usize>>;

/// The shape of `form`, whose operator is `name`.
pub fn shape(form: Node, name: &str, macros: &Macros) -> Shape {
    static STANDARD: LazyLock<FxHashMap<&str, Vec<Role>>> = LazyLock::new(|| {
        let special = SPECIAL_FORMS.iter().filter_map(|it| Some((it.name, special(it.syntax)?)));
        let defining = DEFINING_FORMS.iter().filter_map(|it| Some((it.0, defining(it.1)?)));
        special.chain(defining).collect()
    });
    if let Some(before) = macros.get(name) {
        return before.map_or(Shape::Call, |count| Shape::Body(vec![Role::Code; count]));
    }
    if name == "loop" {
        return Shape::Loop;
    }
    let operands = STANDARD.get(name).cloned().or_else(|| conventional(name));
    operands.or_else(|| guessed(form, name)).map_or(Shape::Call, Shape::Body)
}

/// Whether `form` is `(:keyword (parameter ...) body ...)` in a call of a `define-` macro, as a
/// `:method` is in Lisp's `defgeneric`.
pub fn is_method(form: Node) -> bool {
    let is_macro =
        |name: String| name.starts_with("define-") && DEFINING_FORMS.iter().all(|it| it.0 != name);
    form.child(0).is_some_and(|it| it.text().starts_with(':'))
        && form.child(1).is_some_and(Node::is_list)
        && form.parent().and_then(Node::operator).is_some_and(is_macro)
}

/// The operands before the body of a macro whose definition is not at hand, if its name or the
/// definitions in `form` suggest that it has one.
fn guessed(form: Node, name: &str) -> Option<Vec<Role>> {
    if front::builtins::find(name).is_some() {
        return None;
    }
    let is_definition = |it: Node| it.operator().is_some_and(|it| it.starts_with("define-"));
    match form.children().skip(1).position(is_definition) {
        Some(count) => Some(vec![Role::Items; count]),
        None => {
            ["define-", "with-"].iter().any(|it| name.starts_with(it)).then(|| vec![Role::Code])
        }
    }
}

/// Common Lisp's operators that its editors indent in a way which the compiler's tables do not
/// show, with their operands before the body.
fn conventional(name: &str) -> Option<Vec<Role>> {
    use Role::{Code, Items, Named};
    Some(match name {
        "progn" => vec![],
        "when" | "unless" | "case" | "ecase" | "typecase" | "etypecase" | "block" => vec![Code],
        "return-from" | "prog1" | "multiple-value-prog1" | "multiple-value-call" => vec![Code],
        "prog2" => vec![Code, Code],
        "dolist" => vec![Named],
        "multiple-value-setq" => vec![Items],
        "destructuring-bind" => vec![Items, Code],
        "defmacro" => vec![Code, Items],
        _ => return None,
    })
}

/// The operands before the body of a special form with this `syntax`, if it has one.
fn special(syntax: &str) -> Option<Vec<Role>> {
    Some(roles(syntax.strip_suffix("body ...")?))
}

/// The operands in the heading of a defining form with this `syntax`: the name, and all up to the
/// last list. A form that takes no documentation, such as `export`, is laid out as a call.
fn defining(syntax: &str) -> Option<Vec<Role>> {
    let mut heading = roles(syntax.split_once("[documentation]")?.0);
    heading.truncate(heading.iter().rposition(|role| *role != Role::Code).unwrap_or(0) + 1);
    Some(heading)
}

fn roles(operands: &str) -> Vec<Role> {
    let role = |operand: Node| match operand.child(1).map(Node::text) {
        Some("...") if operand.text().contains("body ...") => Role::Functions,
        Some("...") => Role::Items,
        _ if operand.text() == "lambda-list" => Role::Items,
        // A list such as `(name count [result])` starts with a name, and others repeat something.
        Some(_) if operand.text().contains(") ...") => Role::Items,
        Some(_) => Role::Named,
        None => Role::Code,
    };
    Tree::new(operands.into(), 0).root().children().map(role).collect()
}

/// Adds the macros and functions that `forms` define, at any depth.
pub fn learn(forms: &[Datum], macros: &mut Macros) {
    for form in forms {
        let Some(items) = form.list() else { continue };
        let definitions = match form.call().map(|(head, rest)| (head.name(), rest)) {
            Some(("define-macro" | "define-function" | "defun", rest)) => vec![rest],
            Some(("macrolet", [all, ..])) => {
                all.list().unwrap_or_default().iter().filter_map(Datum::list).collect()
            }
            _ => Vec::new(),
        };
        for definition in definitions {
            if let [name, parameters, ..] = definition
                && let Some(name) = name.symbol()
            {
                macros.insert(name.name().into(), parameters.list().and_then(before_body));
            }
        }
        learn(items, macros);
    }
}

fn before_body(parameters: &[Datum]) -> Option<usize> {
    let before = &parameters[..parameters.iter().position(|it| it.is("&body"))?];
    let markers = before.iter().filter_map(Datum::symbol).map(|name| match name.name() {
        // These two have a variable after them, which takes no operand either.
        "&whole" | "&environment" => 2,
        other => usize::from(other.starts_with('&')),
    });
    Some(before.len().saturating_sub(markers.sum()))
}
