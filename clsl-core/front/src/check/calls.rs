//! Calls: whom they go to, and how many arguments they have.

use super::places::is_accessor;
use super::{
    Binding, Checked, Checker, Closure, Expr, ExprKind, Restriction, Variable, VariableKind,
};
use crate::builtins::{Builtin, Calling, Special};
use crate::expand::{Callee, Node, NodeKind};
use crate::types::Ty;
use base::arena::Handle;
use base::diagnostic::Kind;
use base::limits;
use base::reporter::{counted, listed};
use base::spelling::nearest;
use ir::Stage;

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        Closure { callee, activation }: Closure,
        arguments: &[Node],
        at: &Node,
    ) -> Checked<Expr> {
        match callee {
            Callee::Builtin(row) if !is_accessor(callee) => self.call_builtin(row, arguments, at),
            Callee::Builtin(_) | Callee::Accessor(..) | Callee::Swizzle(_) => {
                self.with_prelude(at, |checker, prelude| {
                    checker
                        .access(callee, arguments, prelude, at)
                        .and_then(|place| checker.read(place, at))
                })
            }
            Callee::Function(function) => self.call_function(function, arguments, at),
            Callee::Glam(function) => self.call_glam(function, arguments, at),
            Callee::Local(function) => self.inline_local(function, activation, arguments, at),
            Callee::Constructor(ty) => {
                let parts = self.each(arguments, at, |checker, _, it| checker.operand(it))?;
                self.construct(ty, parts, at)
            }
            Callee::Flags(of) => self.make_flags(of, arguments, at),
            Callee::MakeStruct(of) => self.make_struct(of, arguments, at),
            Callee::CopyStruct(of) => {
                let name = self.callee_name(callee);
                let [original] = self.exactly(&name, "instance", arguments, at)?;
                let original = self.typed(original, Ty::Struct(of), || format!("{name} takes"))?;
                Ok(self.build.copy(original, at))
            }
        }
    }

    /// A new temporary of type `ty`, and the call on it of the function that `node` is.
    pub(super) fn call_back(&mut self, node: &Node, ty: Ty) -> Checked<(Handle<Variable>, Expr)> {
        let (callee, argument) =
            (self.function(node)?, self.new_variable(None, VariableKind::Temporary));
        self.frame.variables[argument].is_read = true;
        let leaf =
            self.stand_in(Binding::Leaf(Expr::leaf(ExprKind::Temporary(argument), ty, node)), node);
        let body = self
            .deeper(node, |checker| checker.call(callee, &[leaf], node))
            .or_else(super::Stop::into_expr)?;
        Ok((argument, body))
    }

    pub(super) fn callee_name(&self, callee: Callee) -> String {
        let name = match callee {
            Callee::Function(function) => self.definitions.functions[function].name.name().into(),
            Callee::Glam(function) => self.definitions.glam_functions[function].name.name().into(),
            Callee::Local(_) => "lambda".into(),
            Callee::Builtin(row) => row.name.into(),
            Callee::Constructor(ty) => ty.keyword().unwrap_or_default(),
            Callee::Swizzle(letters) => {
                letters.iter().filter(|&&it| it != 0).map(|&it| char::from(it)).collect()
            }
            Callee::Flags(of) => self.types[of].name.to_string(),
            Callee::MakeStruct(of) => format!("make-{}", self.types[of].name),
            Callee::CopyStruct(of) => format!("copy-{}", self.types[of].name),
            Callee::Accessor(of, index) => {
                format!("{}-{}", self.types[of].name, self.types[of].slots[index as usize].name)
            }
        };
        name.to_uppercase()
    }

    pub(super) fn refuse_count<T>(
        &mut self,
        name: &str,
        lambda_list: &str,
        given: usize,
        at: &Node,
    ) -> Checked<T> {
        let call = format!("{} {lambda_list}", name.to_lowercase());
        let text = format!(
            "{name} must be called as ({}), but this call has {}.",
            call.trim_end(),
            counted(given, "argument")
        );
        self.refuse(Kind::Arguments, at, text)
    }

    pub(super) fn exactly<'n, const N: usize>(
        &mut self,
        name: &str,
        lambda_list: &str,
        arguments: &'n [Node],
        at: &Node,
    ) -> Checked<&'n [Node; N]> {
        arguments.try_into().or_else(|_| self.refuse_count(name, lambda_list, arguments.len(), at))
    }

    /// Refuses a number of arguments that the row's lambda list does not take.
    pub(super) fn count_arguments(
        &mut self,
        row: &'static Builtin,
        given: usize,
        at: &Node,
    ) -> Checked<()> {
        if self.overloads.arity(row).contains(&given) {
            return Ok(());
        }
        self.refuse_count(&row.name.to_uppercase(), row.lambda_list, given, at)
    }

    /// The keyword arguments of `function` in the order that they are written, each with the
    /// position of its keyword among `known`.
    pub(super) fn keyword_arguments<'n>(
        &mut self,
        function: &str,
        known: &[&str],
        arguments: &'n [Node],
    ) -> Checked<Vec<(usize, &'n Node)>> {
        let mut given: Vec<(usize, &Node)> = Vec::new();
        for pair in arguments.chunks(2) {
            let key =
                if let NodeKind::Quoted(datum) = &pair[0].kind { datum.keyword() } else { None };
            let Some(position) = known.iter().position(|&each| Some(each) == key) else {
                let free =
                    known.iter().enumerate().filter(|it| given.iter().all(|got| got.0 != it.0));
                self.note_keys(pair[0].form.span, free.map(|(_, key)| format!(":{key}")));
                let meant = key.and_then(|key| nearest(key, known));
                let advice = match meant {
                    Some(meant) => format!("Did you mean :{meant}?"),
                    None if known.is_empty() => "It takes no more arguments.".into(),
                    None => format!(
                        "It takes {}, each followed by its value.",
                        listed(known.iter().take(20).map(|key| format!(":{key}")), "and")
                    ),
                };
                let text = format!(
                    "{} is not a keyword argument of {function}. {advice}",
                    pair[0].form.brief()
                );
                let (form, meant) = (&pair[0].form, meant.map(|meant| format!(":{meant}")));
                let error = self.reporter.error_with(Kind::Arguments, form, text, &|it| {
                    it.replacing(form.span, meant.clone())
                });
                return Err(error.into());
            };
            match pair.get(1) {
                None => {
                    let text = format!("{} needs a value after it.", pair[0].form);
                    return self.refuse(Kind::Arguments, &pair[0], text);
                }
                Some(_) if given.iter().any(|&(earlier, _)| earlier == position) => {
                    let text = format!("{} is given twice.", pair[0].form);
                    return self.refuse(Kind::Arguments, &pair[0], text);
                }
                Some(value) => given.push((position, value)),
            }
        }
        Ok(given)
    }

    /// Notes that the function being checked runs only in `stages`.
    pub(super) fn restrict(&mut self, restriction: Restriction) {
        let restrictions = &mut self.frame.uses.restrictions;
        if restrictions.iter().all(|earlier| earlier.what != restriction.what) {
            restrictions.push(restriction);
        }
    }

    fn call_builtin(
        &mut self,
        row: &'static Builtin,
        arguments: &[Node],
        at: &Node,
    ) -> Checked<Expr> {
        self.count_arguments(row, arguments.len(), at)?;
        if row.stages.len() < Stage::ALL.len() {
            self.restrict(Restriction {
                what: row.name,
                stages: row.stages,
                form: at.form.clone(),
                within: None,
            });
        }
        let Calling::Special(special) = row.calling else {
            let operands = self.each(arguments, at, |checker, _, argument| match row.name {
                "not" | "null" if checker.is_optional(argument) => checker.test(argument),
                "eq" | "eql" => checker.value(argument),
                _ => checker.operand(argument),
            })?;
            self.doubt_comparison(row, &operands, at);
            return self.operate(row, operands, at);
        };
        match special {
            Special::Vector => self.vector(arguments, at),
            Special::Identity => self.value(&arguments[0]),
            Special::Values if arguments.len() > limits::VALUES => self.refuse(
                Kind::Limit,
                at,
                format!("the number of values exceeds the limit of {}.", limits::VALUES),
            ),
            Special::Values => self.operands(arguments, at).map(|it| self.build.values(it, at)),
            Special::Length => self.length(&arguments[0], at),
            Special::Copy => {
                let original = self.value(&arguments[0])?;
                self.sequence(self.likely(original.values.get(0)), "COPY-SEQ", at)
                    .map(|_| self.build.copy(original, at))
            }
            Special::Quantifier(quantifier) => self.quantify(row, quantifier, arguments, at),
            Special::Reduce => self.reduce_sequence(arguments, at),
            Special::Gradient | Special::Jacobian => self.derivative(row, arguments, at),
            Special::StopGradient => self.stop_gradient(&arguments[0], at),
            Special::WithDerivative => self.with_derivative(arguments, at),
            Special::Texture(function) => self.texture_call(row, function, arguments, at),
            Special::Atomic(op) => self.atomic(row, op, arguments, at),
            Special::Interpolate(op) => self.interpolate(row, op, arguments, at),
            Special::InputPosition => self.input_position(&arguments[0], at),
            Special::EmitVertex => self.emit_vertex(arguments, at),
            Special::SetTessellationLevels => self.set_tessellation_levels(arguments, at),
            Special::SetOutput(built_in) => self.set_output(row, built_in, arguments, at),
            Special::WorkgroupUniformLoad => self.workgroup_uniform_load(&arguments[0], at),
            Special::EmitMesh => self.emit_mesh(arguments, at),
            Special::NearestHit => self.nearest_hit(arguments, at),
            Special::TraceRay => self.trace_ray(arguments, at),
            Special::CallShader => self.call_shader(arguments, at),
            Special::ReportHit => self.report_hit(arguments, at),
            Special::CurrentHit => {
                Ok(Expr::new(ExprKind::CurrentHit, Ty::Struct(self.types.ray_hit()).into(), at))
            }
            Special::Component(_) | Special::Swizzle | Special::Aref | Special::SlotValue => {
                unreachable!("accessors are places")
            }
        }
    }

    /// The type of `expr`'s first value, which is decided now if it was pending.
    pub(super) fn settled(&mut self, expr: &Expr) -> Checked<Ty> {
        Ok(self.settle(expr.values.get(0))?)
    }
}
