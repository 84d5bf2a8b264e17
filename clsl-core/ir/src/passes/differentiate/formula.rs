//! Builds the IR of a [`Derivative::Formula`](crate::Derivative::Formula).
//!
//! | Notation | Meaning |
//! |---|---|
//! | A number | A constant of the type beside it |
//! | `tiny` | Keeps an infinite slope finite, so that its product with zero is zero |
//! | `+`, `-`, `*`, `/`, `dot` | Arithmetic on any scalars, vectors and matrices that suit it |
//! | `(let name value body)` | A local name |
//! | `(itself x ...)` | The operation that the formula is for |
//! | `(along slope dx)` | The product, or the dot product if the result is a scalar |
//! | `(unit-sign x)` | -1 if `x` is negative or is -0.0, and otherwise 1 |
//! | `(first x)`, `(with-first x part)` | A struct's first member, and the struct with another |
//! | Any other name | The IR's operation of that name |
//!
//! A derivative that is known to be zero takes no code, and neither does a product with it.

use rustc_hash::FxHashMap;

use crate::{Builder, Instruction, Literal, Op, Scalar, Type, Value, meaning};

pub(super) enum Formula {
    Atom(&'static str),
    Call(&'static str, Vec<Formula>),
}

impl Formula {
    pub fn parse(text: &'static str) -> Self {
        Self::read(&mut { text }).expect("a row's formula is well formed")
    }

    /// Takes the next formula from `text`, or a closing parenthesis.
    fn read(text: &mut &'static str) -> Option<Self> {
        let rest = text.trim_start();
        let end = rest.find([' ', '\n', ')']).unwrap_or(rest.len());
        let (word, after) = rest.split_at(end.max(1));
        *text = after;
        match word.strip_prefix('(') {
            Some(head) => Some(Self::Call(head, std::iter::from_fn(|| Self::read(text)).collect())),
            None => (word != ")").then_some(Self::Atom(word)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Term {
    /// A number that has no type yet.
    Number(f64),
    Value(Value),
}

const ZERO: Term = Term::Number(0.0);

/// Builds the derivatives of one instruction. They share what does not depend on the direction.
pub(super) struct Evaluator<'a, 'm> {
    builder: &'a mut Builder<'m>,
    instruction: &'a Instruction,
    names: Vec<(&'static str, Term)>,
    built: FxHashMap<(Op, Vec<Value>), Value>,
}

impl<'a, 'm> Evaluator<'a, 'm> {
    pub fn new(builder: &'a mut Builder<'m>, instruction: &'a Instruction, result: Value) -> Self {
        let is_single = builder.type_of(instruction.operands[0]).scalar() == Some(Scalar::Float);
        let tiny = Term::Number(if is_single { 1e-18 } else { 1e-150 });
        let operands = instruction.operands.iter().map(|&it| Term::Value(it));
        let mut names = vec![("y", Term::Value(result)), ("tiny", tiny)];
        names.extend(["a", "b", "c"].into_iter().zip(operands));
        Self { builder, instruction, names, built: FxHashMap::default() }
    }

    /// The result's derivative from those of the operands. `None` is zero.
    pub fn evaluate(&mut self, formula: &Formula, given: &[Option<Value>]) -> Option<Value> {
        let known = self.names.len();
        let terms = given.iter().map(|it| it.map_or(ZERO, Term::Value));
        self.names.extend(["da", "db", "dc"].into_iter().zip(terms));
        let term = self.term(formula);
        self.names.truncate(known);
        if let Term::Value(value) = term { Some(value) } else { None }
    }

    /// The sum of the operation over the columns, each replaced in turn by its derivative.
    pub fn by_column(&mut self, given: Value) -> Option<Value> {
        let matrix = self.instruction.operands[0];
        let mut sum = ZERO;
        for column in 0..self.builder.module.types.part_count(self.builder.type_of(matrix))? {
            let part = self.builder.build_indexed(Op::Extract, &[given], &[column]);
            let replaced = self.builder.build_indexed(Op::Insert, &[matrix, part], &[column]);
            let term = self.apply(self.instruction.op, &[Term::Value(replaced)]);
            sum = self.sum(Op::Add, sum, term);
        }
        if let Term::Value(value) = sum { Some(value) } else { None }
    }

    fn term(&mut self, formula: &Formula) -> Term {
        let (head, operands) = match formula {
            Formula::Call(head, operands) => (*head, operands),
            Formula::Atom(atom) => {
                let named = self.names.iter().rfind(|(name, _)| name == atom).map(|it| it.1);
                let term = named.or_else(|| atom.parse().ok().map(Term::Number));
                return term.expect("a row's formula binds its names");
            }
        };
        if let ("let", [Formula::Atom(name), value, body]) = (head, &operands[..]) {
            let value = self.term(value);
            self.names.push((name, value));
            let term = self.term(body);
            self.names.pop();
            return term;
        }
        let terms: Vec<_> = operands.iter().map(|it| self.term(it)).collect();
        let gives_scalar = matches!(self.instruction.ty, Type::Scalar(_));
        match (head, &terms[..]) {
            ("+", &[a, b]) => self.sum(Op::Add, a, b),
            ("-", &[a, b]) => self.sum(Op::Subtract, a, b),
            ("/" | "negate", [ZERO, ..]) | ("select", [_, ZERO, ZERO]) => ZERO,
            ("itself" | "dot" | "with-first", _) if terms.contains(&ZERO) => ZERO,
            ("/", _) => self.apply(Op::Divide, &terms),
            ("itself", &[a, b]) if self.instruction.op == Op::Multiply => self.product(a, b),
            ("itself", _) => self.apply(self.instruction.op, &terms),
            ("dot", &[a, b]) => self.dot(a, b),
            ("along", &[a, b]) if gives_scalar && b != ZERO => self.dot(a, b),
            ("*" | "along", &[a, b]) => self.product(a, b),
            ("unit-sign", &[Term::Value(x)]) => self.unit_sign(x),
            ("first", &[Term::Value(whole)]) => {
                Term::Value(self.builder.build_indexed(Op::Extract, &[whole], &[0]))
            }
            ("with-first", &[Term::Value(whole), Term::Value(part)]) => {
                Term::Value(self.builder.build_indexed(Op::Insert, &[whole, part], &[0]))
            }
            _ => self.apply(Op::from_name(head).expect("a formula names operations"), &terms),
        }
    }

    fn type_of(&self, term: Term) -> Option<Type> {
        if let Term::Value(value) = term { Some(self.builder.type_of(value)) } else { None }
    }

    fn value(&mut self, term: Term, ty: Type) -> Value {
        let literal = match (term, ty.scalar()) {
            (Term::Value(value), _) => return value,
            (Term::Number(number), scalar) => {
                Literal::nearest(scalar.filter(|it| it.is_float()).unwrap_or(Scalar::Float), number)
            }
        };
        self.builder.splat_literal(ty, literal)
    }

    /// `op` of `terms`, whose numbers take the type of the first that is no boolean.
    fn apply(&mut self, op: Op, terms: &[Term]) -> Term {
        let mut types = terms.iter().filter_map(|&it| self.type_of(it));
        let ty = types.find(|ty| ty.scalar() != Some(Scalar::Bool)).unwrap_or(self.instruction.ty);
        let values = terms.iter().map(|&it| self.value(it, ty)).collect();
        let built = self.built.entry((op, values));
        Term::Value(*built.or_insert_with_key(|(_, values)| self.builder.build(op, values)))
    }

    fn sum(&mut self, op: Op, a: Term, b: Term) -> Term {
        match (a, b, self.type_of(a)) {
            (_, ZERO, _) => a,
            (ZERO, ..) if op == Op::Add => b,
            (ZERO, ..) => self.apply(Op::Negate, &[b]),
            (Term::Value(a), Term::Value(b), Some(ty @ Type::Matrix { columns, .. })) => {
                let column = |at| {
                    let both =
                        [a, b].map(|it| self.builder.build_indexed(Op::Extract, &[it], &[at]));
                    self.builder.build(op, &both)
                };
                let columns: Vec<_> = (0..columns.into()).map(column).collect();
                Term::Value(self.builder.build_typed(Op::Construct, ty, &columns))
            }
            _ => self.apply(op, &[a, b]),
        }
    }

    fn is_one(&self, term: Term) -> bool {
        let Term::Value(value) = term else { return false };
        self.builder.module.literal(value).is_some_and(|it| meaning::number(it) == 1.0)
    }

    fn product(&mut self, a: Term, b: Term) -> Term {
        use Type::{Matrix, Scalar, Vector};
        let op = match (a, b, self.type_of(a), self.type_of(b)) {
            (Term::Number(a), Term::Number(b), ..) => return Term::Number(a * b),
            (ZERO, ..) | (_, ZERO, ..) => return ZERO,
            (.., Some(_)) if self.is_one(a) => return b,
            (.., Some(_), _) if self.is_one(b) => return a,
            (.., Some(Scalar(_)), Some(Vector(..) | Matrix { .. })) => return self.product(b, a),
            (.., Some(Vector(..)), Some(Scalar(_))) => Op::VectorTimesScalar,
            (.., Some(Matrix { .. }), Some(Scalar(_)) | None) => Op::MatrixTimesScalar,
            (.., Some(Matrix { .. }), Some(Vector(..))) => Op::MatrixTimesVector,
            (.., Some(Matrix { .. }), Some(Matrix { .. })) => Op::MatrixTimesMatrix,
            _ => Op::Multiply,
        };
        self.apply(op, &[a, b])
    }

    fn dot(&mut self, a: Term, b: Term) -> Term {
        match self.type_of(a) {
            Some(Type::Vector(..)) => self.apply(Op::Dot, &[a, b]),
            _ => self.product(a, b),
        }
    }

    fn unit_sign(&mut self, x: Value) -> Term {
        let ty = self.builder.type_of(x);
        let Some((Scalar::Float, width)) = ty.shape() else {
            // The reciprocal of -0.0 is negative.
            let reciprocal = self.apply(Op::Divide, &[Term::Number(1.0), Term::Value(x)]);
            let least = self.apply(Op::Min, &[Term::Value(x), reciprocal]);
            let is_negative = self.apply(Op::Less, &[least, ZERO]);
            return self.apply(Op::Select, &[is_negative, Term::Number(-1.0), Term::Number(1.0)]);
        };
        // A GPU joins the bits in one instruction. A further derivative must not follow them.
        let builder = &mut *self.builder;
        Term::Value(*self.built.entry((Op::Bitcast, vec![x])).or_insert_with(|| {
            let (words, x) = (Type::shaped(Scalar::Uint, width), builder.build(Op::Detach, &[x]));
            let mut bits = builder.build_typed(Op::Bitcast, words, &[x]);
            for (op, float) in [(Op::Logand, -0f32), (Op::Logior, 1.0)] {
                let other = builder.splat_literal(words, Literal::Uint(float.to_bits()));
                bits = builder.build(op, &[bits, other]);
            }
            builder.build_typed(Op::Bitcast, ty, &[bits])
        }))
    }
}
