//! Prints the operations that compute a value. One that works component by component is written out
//! for each, which is fast without optimisation too.

use ir::{Detail, Instruction, Op, Scalar, Signature, Type, Value};

use super::body::Body;
use super::printer::{composite, literal, primitive};
use crate::text::expression::Expression;

/// A call of the runtime's function for `op`. It is in the module of `scalar`, if there is one.
fn runtime(scalar: Option<Scalar>, op: &str, arguments: &[Expression]) -> Expression {
    let module = scalar.map_or(String::new(), |scalar| format!("{}::", scalar.name()));
    let name = if op == "mod" { "r#mod".into() } else { op.replace('-', "_") };
    Expression::call(&format!("rt::{module}{name}"), arguments)
}

/// One component of the result of `op`, from those of its operands, the first being a `scalar`.
fn component(op: Op, scalar: Scalar, mut operands: Vec<Expression>) -> Expression {
    let operator = match op {
        Op::Add if scalar.is_float() => "+",
        Op::Subtract | Op::Negate if scalar.is_float() => "-",
        Op::Multiply | Op::VectorTimesScalar if scalar.is_float() => "*",
        Op::Divide if scalar.is_float() => "/",
        Op::Equal => "==",
        Op::NotEqual => "!=",
        Op::Less => "<",
        Op::LessEqual => "<=",
        Op::Greater => ">",
        Op::GreaterEqual => ">=",
        Op::And | Op::Logand | Op::All => "&",
        Op::Or | Op::Logior | Op::Any => "|",
        Op::Logxor => "^",
        Op::Not | Op::Lognot => "!",
        Op::Select => return runtime(None, "select", &operands),
        _ => return runtime(Some(scalar), op.name(), &operands),
    };
    let first = operands.remove(0);
    match operands.pop() {
        Some(second) => Expression::binary(first, operator, second),
        None => Expression::unary(operator, first),
    }
}

/// Whether the runtime has SIMD code for `op`, whose first operand is a `first`.
fn is_simd(op: Op, first: Type) -> bool {
    use Op::*;
    match first {
        Type::Vector(Scalar::Float, 4) => {
            matches!(op, Add | Subtract | Multiply | Divide | VectorTimesScalar)
        }
        Type::Matrix { scalar: Scalar::Float, rows: 4, .. } => {
            matches!(op, MatrixTimesScalar | MatrixTimesVector | MatrixTimesMatrix)
        }
        _ => false,
    }
}

fn width(ty: Type) -> usize {
    ty.shape().map_or(1, |(_, width)| width.into())
}

impl Body<'_, '_> {
    pub fn cast(value: Expression, to: Scalar) -> Expression {
        let cast = Expression::binary(value, "as", Expression::name(primitive(to).into()));
        Expression::list("(", &[cast], ")")
    }

    /// The components of a vector; or a scalar, `count` times.
    pub fn components(&mut self, value: Value, count: usize) -> Vec<Expression> {
        let own = width(self.type_of(value));
        if let Some(all) = self.printer.module.components(value).filter(|_| own > 1) {
            return all.iter().map(|&it| literal(it)).collect();
        }
        let value = self.operand(value);
        if own.max(count) == 1 {
            return vec![value];
        }
        let value = self.repeatable(value);
        match own {
            1 => vec![value; count],
            _ => (0..own).map(|at| value.part(&format!("[{at}]"))).collect(),
        }
    }

    /// What `make` gives for each of `count` components of `operands`.
    fn each(
        &mut self,
        operands: &[Value],
        count: usize,
        make: impl Fn(Vec<Expression>) -> Expression,
    ) -> Vec<Expression> {
        let all: Vec<_> = operands.iter().map(|&it| self.components(it, count)).collect();
        (0..count).map(|at| make(all.iter().map(|it| it[at].clone()).collect())).collect()
    }

    pub fn compute(&mut self, instruction: &Instruction) -> Expression {
        use Signature as S;
        let Instruction { op, ty, ref operands, ref detail, .. } = *instruction;
        let (first, count) = (self.type_of(operands[0]), width(ty));
        let (from, to) =
            (first.scalar().unwrap_or(Scalar::Uint), ty.scalar().unwrap_or(Scalar::Uint));
        let indexes = if let Detail::Indexes(indexes) = detail { &indexes[..] } else { &[] };
        let parts = match op.signature() {
            _ if matches!(first, Type::Texture(_)) => return self.texture_operation(instruction),
            _ if is_simd(op, first) => {
                let name = format!("simd::{}", op.name());
                return runtime(None, &name, &self.operands(operands));
            }
            S::Same(..) | S::Test(..) | S::VectorTimesScalar | S::Select => {
                self.each(operands, count, |operands| component(op, from, operands))
            }
            S::Convert => self.each(operands, count, |mut it| Self::cast(it.remove(0), to)),
            S::Bitcast => self.bitcast(operands[0], from, to),
            S::Splat => self.components(operands[0], count),
            S::Swizzle => {
                let all = self.components(operands[0], 1);
                indexes.iter().map(|&at| all[at as usize].clone()).collect()
            }
            S::Construct if ty.shape().is_some() => {
                operands.iter().flat_map(|&it| self.components(it, 1)).collect()
            }
            S::Construct => self.operands(operands),
            S::Extended(_) | S::Frexp => {
                self.pairs(operands, first, |it| runtime(Some(from), op.name(), &it)).into()
            }
            S::Quantifier => {
                let mut all = self.components(operands[0], 1).into_iter();
                let start = all.next().expect("a vector has components");
                return all.fold(start, |so_far, next| component(op, from, vec![so_far, next]));
            }
            S::Extract | S::ExtractDynamic => {
                let path = self.path(operands, indexes);
                return self.operand(operands[0]).part(&path);
            }
            S::Insert | S::InsertDynamic => {
                let path = self.path(operands, indexes);
                let (both, name) = (self.operands(&operands[..2]), self.fresh(None));
                self.line(&format!("let mut {name} = {};", both[0].text));
                self.line(&format!("{name}{path} = {};", both[1].text));
                return Expression::name(name);
            }
            S::Pack(_) | S::Unpack(_) => {
                return runtime(Some(from), op.name(), &self.operands(operands));
            }
            signature => return self.geometry(op, signature, operands),
        };
        composite(ty, parts)
    }

    /// The sine and the cosine of `angle`. One call finds both sooner than two.
    pub fn sine_and_cosine(&mut self, angle: Value) -> [Expression; 2] {
        let (ty, call) =
            (self.type_of(angle), |it: Vec<_>| runtime(Some(Scalar::Float), "sin-cos", &it));
        self.pairs(&[angle], ty, call)
    }

    /// The two values, each shaped as `ty`, of which `make` gives a pair for each component.
    fn pairs(
        &mut self,
        operands: &[Value],
        ty: Type,
        make: impl Fn(Vec<Expression>) -> Expression,
    ) -> [Expression; 2] {
        let pairs = self.each(operands, width(ty), make);
        let pairs: Vec<_> = pairs.into_iter().map(|it| self.repeatable(it)).collect();
        [".0", ".1"].map(|member| composite(ty, pairs.iter().map(|it| it.part(member)).collect()))
    }

    /// What follows the first of `operands`, to pick the part at `indexes` or else at the last.
    fn path(&mut self, operands: &[Value], indexes: &[u32]) -> String {
        let (mut ty, types) = (self.type_of(operands[0]), &self.printer.module.types);
        if indexes.is_empty() {
            return self.subscript(operands[operands.len() - 1], ty);
        }
        let step = |&at: &u32| {
            let part = types.part(ty, at).unwrap_or(Type::Void);
            match std::mem::replace(&mut ty, part) {
                Type::Struct(_) => format!(".{at}"),
                _ => format!("[{at}]"),
            }
        };
        indexes.iter().map(step).collect()
    }

    fn bitcast(&mut self, value: Value, from: Scalar, to: Scalar) -> Vec<Expression> {
        let all = self.components(value, 1).into_iter();
        if from.is_integer() && to.is_integer() {
            return all.map(|it| Self::cast(it, to)).collect();
        }
        let mut words = Vec::new();
        for own in all.map(|it| runtime(Some(from), "to-words", &[it])) {
            words.extend((0..from.size() / 4).map(|at| own.part(&format!("[{at}]"))));
        }
        let each = words.chunks(to.size() as usize / 4).map(|it| Expression::list("[", it, "]"));
        each.map(|words| runtime(Some(to), "from-words", &[words])).collect()
    }

    /// An operation on whole vectors or matrices, which takes a scalar as a vector of one.
    fn geometry(&mut self, op: Op, signature: Signature, operands: &[Value]) -> Expression {
        let mut arguments = self.operands(operands);
        if let Type::Scalar(_) = self.type_of(operands[0]) {
            let vectors = if op == Op::Refract { 2 } else { arguments.len() };
            for argument in &mut arguments[..vectors] {
                *argument = Expression::list("[", std::slice::from_ref(argument), "]");
            }
            if !matches!(signature, Signature::Measure(_)) {
                return runtime(None, op.name(), &arguments).part("[0]");
            }
        }
        runtime(None, op.name(), &arguments)
    }
}
