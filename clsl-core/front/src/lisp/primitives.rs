//! The table of functions that macro bodies may call, and those of symbols, strings and types.
//! The functions of reals are in `numeric`.

use super::machine::{MANY, Machine, Primitive, Primitives, Ran, Unwind, Value, fault, primitive};

use super::{lists, numeric, sequences};
use base::source::Span;
use base::syntax::{Datum, DatumKind, Real, upper_case};

impl Primitives {
    /// Whether the runs together have passed their limit.
    pub fn are_spent(&self) -> bool {
        self.steps.get() > base::limits::ALL_MACRO_STEPS
    }

    fn all() -> impl Iterator<Item = &'static Primitive> {
        [PRIMITIVES, lists::PRIMITIVES, sequences::PRIMITIVES].into_iter().flatten()
    }

    pub(super) fn find(&self, name: &str) -> Option<&'static Primitive> {
        self.table
            .get_or_init(|| Self::all().map(|each| (each.name, each)).collect())
            .get(name)
            .copied()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &'static str> {
        Self::all().map(|each| each.name)
    }
}

macro_rules! type_predicate {
    ($name:literal, $ty:literal) => {
        primitive($name, 1..=1, |m, a| Ok(m.truth(m.is_named_type(a[0], $ty) == Some(true))))
    };
}

static PRIMITIVES: &[Primitive] = &[
    type_predicate!("null", "null"),
    type_predicate!("not", "null"),
    type_predicate!("atom", "atom"),
    type_predicate!("consp", "cons"),
    type_predicate!("listp", "list"),
    type_predicate!("symbolp", "symbol"),
    type_predicate!("keywordp", "keyword"),
    type_predicate!("stringp", "string"),
    type_predicate!("characterp", "character"),
    type_predicate!("vectorp", "vector"),
    type_predicate!("functionp", "function"),
    type_predicate!("numberp", "number"),
    type_predicate!("realp", "real"),
    type_predicate!("rationalp", "rational"),
    type_predicate!("integerp", "integer"),
    type_predicate!("floatp", "float"),
    type_predicate!("complexp", "complex"),
    primitive("typep", 2..=2, |m, a| {
        let ty = m.export(a[1], Span::NONE)?;
        let holds = m.is_of_type(a[0], &ty)?;
        Ok(m.truth(holds))
    }),
    primitive("constantp", 1..=2, |m, a| {
        let form = m.export(a[0], Span::NONE)?;
        let constant = match &form.kind {
            DatumKind::Symbol(name) => {
                name.is("t")
                    || m.primitives.constants.contains_key(name)
                    || name.interned_name().and_then(numeric::constant).is_some()
            }
            DatumKind::List(items) => items.first().is_none_or(|head| head.is("quote")),
            _ => true,
        };
        Ok(m.truth(constant))
    }),
    primitive("eq", 2..=2, |m, a| Ok(m.truth(m.eql(a[0], a[1])))),
    primitive("eql", 2..=2, |m, a| Ok(m.truth(m.eql(a[0], a[1])))),
    primitive("equal", 2..=2, |m, a| m.equal(a[0], a[1]).map(|same| m.truth(same))),
    primitive("identity", 1..=1, |_, a| Ok(a[0])),
    primitive("values", 0..=MANY, |m, a| Ok(m.give(a))),
    primitive("funcall", 1..=MANY, |m, a| m.apply(a[0], &a[1..])),
    primitive("apply", 2..=MANY, |m, a| {
        let spread = m.items(a[a.len() - 1])?;
        m.apply(a[0], &[&a[1..a.len() - 1], &spread].concat())
    }),
    primitive("error", 1..=MANY, |m, a| Err(Unwind::Signal(m.format(a[0], &a[1..])?))),
    primitive("format", 2..=MANY, |m, a| match a[0] {
        Value::Nil => m.format(a[1], &a[2..]).and_then(|text| m.string(&text)),
        _ => fault("a macro has no streams: (format nil ...) gives a string, and ERROR shows one."),
    }),
    primitive("gensym", 0..=1, |m, a| {
        let prefix = a.first().map_or(Ok("g".into()), |&prefix| m.printed(prefix, false))?;
        let symbol = m.symbols.numbered(&prefix);
        Ok(m.atom(DatumKind::Symbol(symbol)))
    }),
    primitive("make-symbol", 1..=1, |m, a| {
        let symbol = m.text(a[0]).map(|name| m.symbols.fresh(&name))?;
        Ok(m.atom(DatumKind::Symbol(symbol)))
    }),
    primitive("intern", 1..=2, |m, a| {
        let name = m.text(a[0])?;
        if a.len() == 2 && m.text(a[1])?.eq_ignore_ascii_case("keyword") {
            let symbol = m.symbols.intern(&name);
            return Ok(m.atom(DatumKind::Keyword(symbol)));
        }
        Ok(m.symbol(&name))
    }),
    primitive("symbol-name", 1..=1, |m, a| m.text(a[0]).and_then(|text| m.string(&text))),
    primitive("string", 1..=1, |m, a| m.text(a[0]).and_then(|text| m.string(&text))),
    primitive("string-upcase", 1..=1, |m, a| {
        m.text(a[0]).and_then(|text| m.string(&upper_case(&text)))
    }),
    primitive("string-downcase", 1..=1, |m, a| {
        m.text(a[0]).and_then(|text| m.string(&text.to_lowercase()))
    }),
    primitive("string=", 2..=2, |m, a| compare_text(m, a, |a, b| a == b)),
    primitive("char=", 2..=2, |m, a| compare_text(m, a, |a, b| a == b)),
    primitive("string-equal", 2..=2, |m, a| {
        compare_text(m, a, |a, b| a.to_lowercase() == b.to_lowercase())
    }),
    primitive("string<", 2..=2, |m, a| {
        let (left, right) = (m.text(a[0])?, m.text(a[1])?);
        let agreed =
            left.chars().zip(right.chars()).take_while(|(left, right)| left == right).count();
        Ok(if left < right { m.number(agreed as i128) } else { Value::Nil })
    }),
    primitive("char-code", 1..=1, |m, a| match m.kind(a[0]) {
        Some(&DatumKind::Character(c)) => Ok(m.number(i128::from(u32::from(c)))),
        _ => m.not_a(a[0], "a character"),
    }),
    primitive("princ-to-string", 1..=1, |m, a| {
        m.printed(a[0], false).and_then(|text| m.string(&text))
    }),
    primitive("prin1-to-string", 1..=1, |m, a| {
        m.printed(a[0], true).and_then(|text| m.string(&text))
    }),
    // SBCL's byte specifier is the same cons.
    primitive("byte", 2..=2, |m, a| m.index(a[0]).and(m.index(a[1])).map(|_| m.cons(a[0], a[1]))),
    primitive("byte-size", 1..=1, |m, a| m.car(a[0])),
    primitive("byte-position", 1..=1, |m, a| m.cdr(a[0])),
    primitive("ldb", 2..=2, |m, a| m.of_byte("ldb", a)),
    primitive("ldb-test", 2..=2, |m, a| m.of_byte("ldb-test", a)),
    primitive("mask-field", 2..=2, |m, a| m.of_byte("mask-field", a)),
    primitive("dpb", 3..=3, |m, a| m.of_byte("dpb", a)),
    primitive("deposit-field", 3..=3, |m, a| m.of_byte("deposit-field", a)),
    primitive("complex", 2..=2, |m, a| {
        let parts = m.real(a[0])?.unified(m.real(a[1])?);
        Ok(if parts[1].integer() == Some(0) {
            a[0]
        } else {
            m.atom(DatumKind::Complex(parts.into()))
        })
    }),
];

fn compare_text(m: &mut Machine, arguments: &[Value], holds: fn(&str, &str) -> bool) -> Ran {
    let holds = holds(&m.text(arguments[0])?, &m.text(arguments[1])?);
    Ok(m.truth(holds))
}

impl Machine<'_> {
    /// Calls the function `name`, whose last two arguments are a byte specifier and an integer.
    fn of_byte(&mut self, name: &str, arguments: &[Value]) -> Ran {
        let (new, byte) = arguments.split_at(arguments.len() - 2);
        let (Value::Cons(_), Some(function)) = (byte[0], numeric::find_of_bytes(name)) else {
            return self.not_a(byte[0], "a byte specifier");
        };
        let ((size, position), name) = (self.parts(byte[0])?, self.symbols.intern(name));
        self.compute(&name, function, &[new, &[size, position, byte[1]]].concat())
    }

    /// What a string, a symbol or a character spells.
    fn text(&mut self, value: Value) -> Result<String, Unwind> {
        match self.kind(value) {
            Some(DatumKind::Real(_) | DatumKind::Complex(_)) | None if value != Value::Nil => {
                self.not_a(value, "a string or a symbol")
            }
            _ => self
                .printed(value, false)
                .and_then(|text| self.spend(text.len() / 8).map(|()| text)),
        }
    }

    pub fn is_of_type(&mut self, value: Value, ty: &Datum) -> Result<bool, Unwind> {
        let known = match ty.call().map(|(head, parts)| (head.name(), parts)) {
            Some((combiner @ ("or" | "and" | "not"), parts)) => {
                let each = parts.iter().map(|part| self.is_of_type(value, part)).collect::<Result<
                    Vec<_>,
                    _,
                >>(
                )?;
                Some(if combiner == "and" {
                    !each.contains(&false)
                } else {
                    each.contains(&true) == (combiner == "or")
                })
            }
            Some(("member" | "eql", parts)) => {
                let members =
                    parts.iter().map(|part| self.import(part)).collect::<Result<Vec<_>, _>>()?;
                Some(members.into_iter().any(|member| self.eql(member, value)))
            }
            _ => ty.symbol().and_then(|name| self.is_named_type(value, name.name())),
        };
        known.map_or_else(
            || fault(format!("the Lisp that runs macros has no type {}.", ty.brief())),
            Ok,
        )
    }

    fn is_named_type(&self, value: Value, ty: &str) -> Option<bool> {
        let kind = self.kind(value);
        let real = kind.and_then(DatumKind::real);
        let is = |ty| self.is_named_type(value, ty) == Some(true);
        Some(match ty {
            "t" => true,
            "null" => value == Value::Nil,
            "cons" => matches!(value, Value::Cons(_)),
            "atom" => !is("cons"),
            "list" => is("null") || is("cons"),
            "keyword" => matches!(kind, Some(DatumKind::Keyword(_))),
            "symbol" => is("null") || is("keyword") || matches!(kind, Some(DatumKind::Symbol(_))),
            "boolean" => {
                is("null") || matches!(kind, Some(DatumKind::Symbol(name)) if name.is("t"))
            }
            "string" => matches!(kind, Some(DatumKind::String(_))),
            "character" => matches!(kind, Some(DatumKind::Character(_))),
            "vector" | "array" => is("string") || matches!(value, Value::Vector(_)),
            "sequence" => is("list") || is("vector"),
            "function" => matches!(value, Value::Function(_)),
            "complex" => matches!(kind, Some(DatumKind::Complex(_))),
            "number" => is("real") || is("complex"),
            "real" => real.is_some(),
            "rational" => real.is_some_and(Real::is_rational),
            "integer" | "fixnum" => real.and_then(Real::integer).is_some(),
            "ratio" => is("rational") && !is("integer"),
            "float" => is("real") && !is("rational"),
            "single-float" => matches!(real, Some(Real::Single(_))),
            "double-float" => matches!(real, Some(Real::Double(_))),
            _ => return None,
        })
    }
}
