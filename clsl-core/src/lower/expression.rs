//! Expressions that compute values.

use super::{Flow, Lowerer};
use base::arena::{Handle, Range};
use base::few::Few;
use base::source::Span;
use front::builtins::{Emitter, Lowering, Wanted};
use front::check::{Expr, ExprKind};
use front::expand::Policy;
use front::types::{Element, Ty};
use ir::{Divergence, Literal, Op, Scalar, Team, Type, Value};

impl Lowerer<'_> {
    pub(super) fn value(&mut self, expr: Handle<Expr>) -> Flow<Value> {
        Ok(self.values(expr, Wanted::FIRST)?[0])
    }

    pub(super) fn effects(&mut self, expr: Handle<Expr>) -> Flow<()> {
        self.values(expr, Wanted::NONE).map(drop)
    }

    pub(super) fn operands(&mut self, operands: Range<Expr>) -> Flow<Few<Value>> {
        let mut values = Few::new();
        for operand in operands.handles() {
            values.push(self.value(operand)?);
        }
        Ok(values)
    }

    /// The `wanted` values of `expr`, in order.
    pub(super) fn values(&mut self, expr: Handle<Expr>, wanted: Wanted) -> Flow<Few<Value>> {
        let expr = &self.analysis.exprs[expr];
        let outer = (self.e.span, self.e.guarded, self.e.exact);
        // The library has no text, so its code is the user's call's.
        if expr.span.source != Span::NONE.source {
            self.e.span = expr.span;
        }
        (self.e.guarded, self.e.exact) = (expr.policy.guarded, expr.policy.exact);
        let computed = wanted.filter(|position| !expr.values.get(position).is_absent());
        let values = self.lower(expr, computed);
        (self.e.span, self.e.guarded, self.e.exact) = outer;
        if computed == wanted {
            return values;
        }
        let (values, nil) = (values?, self.e.literal(Literal::Bool(false)));
        let mut values = values.iter().copied();
        let value_at =
            |position| if computed.has(position) { values.next().unwrap_or(nil) } else { nil };
        Ok(wanted.positions().map(value_at).collect())
    }

    fn lower(&mut self, expr: &Expr, wanted: Wanted) -> Flow<Few<Value>> {
        let value = match &expr.kind {
            ExprKind::Number(_)
            | ExprKind::True
            | ExprKind::Zero(_)
            | ExprKind::Temporary(_)
            | ExprKind::Read(_)
            | ExprKind::Length(_)
                if !wanted.has(0) =>
            {
                None
            }
            ExprKind::Number(number) => Some(self.number(number, expr.values.get(0))),
            ExprKind::Member(keyword) => Some(self.member(keyword.name(), expr.values.get(0))),
            ExprKind::True => Some(self.e.literal(Literal::Bool(true))),
            ExprKind::Constant(constant) => Some(self.constant(constant)),
            ExprKind::Zero(ty) => Some(self.zero(*ty)),
            ExprKind::Temporary(variable) => Some(self.variable(*variable)),
            ExprKind::Read(place) => Some(self.read(place)),
            ExprKind::Length(place) => Some(self.length(place)),
            ExprKind::Store(place, value) => {
                Some(self.value(*value).inspect(|&value| self.write(place, value))?)
            }
            ExprKind::Construct(ty, parts) => {
                Some(self.operands(*parts).map(|parts| self.construct(*ty, &parts))?)
            }
            ExprKind::Operation(Lowering::Derivative, operands)
                if !self.analysis.has_derivatives =>
            {
                let mut operands = operands.handles();
                let value = operands.next().map(|it| self.value(it)).transpose()?;
                let mut others = operands.filter(|&it| !self.analysis.exprs[it].is_pure);
                others.try_for_each(|it| self.effects(it))?;
                value
            }
            ExprKind::Operation(lowering, operands) => {
                let operands = self.operands(*operands)?;
                return Ok(self.under_policy(expr, |lowerer| {
                    lowerer.operation(*lowering, &operands, wanted)
                }));
            }
            ExprKind::Texture(function, texture, arguments) => {
                self.texture_call(expr, *function, texture, arguments)?
            }
            ExprKind::Atomic(op, place, operands) => {
                self.operands(*operands).map(|operands| self.atomic(*op, place, &operands))?
            }
            ExprKind::TexelAtomic(op, image, operands) => {
                self.operands(*operands).map(|operands| self.texel_atomic(*op, image, &operands))?
            }
            ExprKind::Interpolate(op, place, operands) => Some(
                self.operands(*operands).map(|operands| self.interpolate(*op, place, &operands))?,
            ),
            ExprKind::InputPosition(index) => {
                Some(self.value(*index).map(|index| self.input_position(index))?)
            }
            ExprKind::EmitVertex(values) => {
                self.operands(*values).map(|values| self.emit_vertex(&values)).map(|()| None)?
            }
            ExprKind::SetTessellationLevels(levels) => {
                self.operands(*levels).map(|levels| self.set_levels(&levels)).map(|()| None)?
            }
            ExprKind::SetOutput(built_in, values) => self
                .operands(*values)
                .map(|values| self.set_output(*built_in, &values))
                .map(|()| None)?,
            ExprKind::WorkgroupUniformLoad(place) => self.workgroup_uniform_load(place),
            ExprKind::EmitMesh(mesh) => return self.emit_mesh(mesh).and_then(Err),
            ExprKind::NearestHit(query) => return self.nearest_hit(query, wanted),
            ExprKind::TraceRay(ray, payload) => {
                Some(self.trace_ray(ray, *payload, self.first_type(expr))?)
            }
            ExprKind::CallShader(operands) => {
                Some(self.call_shader(*operands, self.first_type(expr))?)
            }
            ExprKind::ReportHit(operands) => Some(self.report_hit(*operands)?),
            ExprKind::CurrentHit => Some(self.current_hit(self.first_type(expr))),
            ExprKind::Message(message) => self.message(message).map(|()| None)?,
            ExprKind::Bind(variables, value) => {
                self.bind_values(variables, *value).map(|()| None)?
            }
            ExprKind::Logic { decisive, operands } => Some(self.logic(*decisive, *operands)?),
            ExprKind::Call(function, arguments) => {
                return self.call(*function, *arguments, wanted);
            }
            ExprKind::Progn(forms) => return self.progn(*forms, wanted),
            ExprKind::Prog1(forms) => {
                return self
                    .values(forms[0], wanted)
                    .and_then(|values| self.effects(forms[1]).map(|()| values));
            }
            ExprKind::Values(operands) => {
                let needed = operands.handles().enumerate().filter(|&(position, it)| {
                    wanted.has(position) || !self.analysis.exprs[it].is_pure
                });
                let each = needed.map(|(position, operand)| {
                    self.values(operand, Wanted::at(wanted.has(position).then_some(0)))
                });
                return Ok(each.collect::<Flow<Vec<_>>>()?.iter().flatten().copied().collect());
            }
            ExprKind::NthValue(position, value) => {
                return self.values(*value, Wanted::at(wanted.has(0).then_some(*position)));
            }
            ExprKind::If(parts) => return self.if_form(*parts, wanted),
            ExprKind::Case(case) => return self.case(case, wanted),
            ExprKind::Copy(original) => return self.values(*original, wanted),
            ExprKind::Block(label, body) => {
                return self.block(*label, *body, wanted);
            }
            ExprKind::Return(label, value) => return Err(self.return_from(*label, *value)),
            ExprKind::Loop(label, body, counters) => {
                return self.loop_form(*label, *body, counters, wanted);
            }
            ExprKind::Dotimes(dotimes) => return self.dotimes(dotimes, wanted),
        };
        Ok(match value {
            Some(value) if wanted.has(0) => Few::one(value),
            _ => Few::new(),
        })
    }

    fn first_type(&self, expr: &Expr) -> Ty {
        self.analysis.type_of(expr.values.get(0))
    }

    fn progn(&mut self, forms: Range<Expr>, wanted: Wanted) -> Flow<Few<Value>> {
        let mut others = forms.handles();
        let Some(last) = others.next_back() else {
            let nil = |_| self.e.literal(Literal::Bool(false));
            return Ok(wanted.positions().map(nil).collect());
        };
        for form in others {
            self.effects(form)?;
        }
        self.values(last, wanted)
    }

    /// Runs `build`, and notes what `expr`'s declarations say of the instructions that it adds.
    pub(super) fn under_policy<T>(&mut self, expr: &Expr, build: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.e.function().instructions.len();
        let result = build(self);
        let Policy { exact, derivatives, subgroups, .. } = expr.policy;
        if exact || [derivatives, subgroups] != [Divergence::Error; 2] {
            for handle in (first..self.e.function().instructions.len()).map(Handle::new) {
                let built = self.e.instruction_mut(handle);
                self.shared.has_exact_arithmetic |= built.exact;
                match built.op.team() {
                    Some(Team::Quad) => built.divergence = derivatives,
                    Some(Team::Subgroup) => built.divergence = subgroups,
                    _ => {}
                }
            }
        }
        result
    }

    fn operation(&mut self, lowering: Lowering, operands: &[Value], wanted: Wanted) -> Few<Value> {
        let value = match lowering {
            Lowering::Several(_) if wanted == Wanted::NONE => return Few::new(),
            Lowering::Several(code) => {
                return code(&mut self.e, operands, wanted)[..].into();
            }
            Lowering::InSingles(inner) => {
                let convert = |e: &mut Emitter, value, from, to| {
                    if e.is(value, from) { e.convert(value, to) } else { value }
                };
                let singles: Few<_> = operands
                    .iter()
                    .map(|&it| convert(&mut self.e, it, Scalar::Half, Scalar::Float))
                    .collect();
                let results = self.operation(*inner, &singles, wanted);
                return results
                    .iter()
                    .map(|&it| convert(&mut self.e, it, Scalar::Float, Scalar::Half))
                    .collect();
            }
            Lowering::Identity => operands[0],
            Lowering::Op(op) => self.e.build(op, operands),
            Lowering::Code(code) => code(&mut self.e, operands),
            Lowering::Derivative => {
                let value = self.e.detached(operands[0]);
                let pairs = operands[1..].chunks(2);
                pairs.fold(value, |value, pair| self.e.op(Op::Chain, [value, pair[0], pair[1]]))
            }
            Lowering::Input(built_in) => self.e.input(built_in),
            Lowering::Library(..) => unreachable!("the checker makes a call of it"),
        };
        if wanted.has(0) { Few::one(value) } else { Few::new() }
    }

    /// A composite of its parts. One scalar alone fills a vector, and one element an array.
    pub(super) fn construct(&mut self, ty: Ty, parts: &[Value]) -> Value {
        let whole = self.e.ir_type(ty);
        match (ty, parts) {
            (Ty::Vector(Element::Dfloat, _), _) => {
                let halves = [0, 1].map(|half| {
                    let parts: Vec<_> =
                        parts.iter().map(|&part| self.e.extract(part, half)).collect();
                    self.construct(ty.with_element(Element::Float), &parts)
                });
                self.e.construct(whole, &halves)
            }
            (Ty::Vector(_, width), &[only]) if matches!(self.e.type_of(only), Type::Scalar(_)) => {
                self.e.splat(only, width)
            }
            (Ty::Array(array), &[only]) => self
                .e
                .construct(whole, &vec![only; self.e.types[array].length.unwrap_or(1) as usize]),
            _ => self.e.construct(whole, parts),
        }
    }
}
