//! Reads the external form. It builds and folds as the builder does, and verifies nothing.

use std::str::FromStr;

use rustc_hash::FxHashMap;

use super::data::{Read, Structs, choice, count, expected, flag, keyed, name, options};
use super::labels::is_anonymous;
use crate::{
    Access, Block, Builder, BuiltIn, Cases, DepthChange, Detail, Divergence, Domain, Error,
    Function, Global, GlobalOptions, InputPrimitive, Interpolation, Lead, Member, Module, Name, Op,
    OutputPrimitive, Parameter, Sampling, Scalar, Space, Spacing, Stage, Type, Value, Winding,
};
use base::arena::Handle;
use base::syntax::{self, Datum, Symbols};

/// Spans are ranges of the text, as the first source.
impl FromStr for Module {
    type Err = Error;

    fn from_str(text: &str) -> Read<Self> {
        let reading = syntax::read(text, Handle::new(0), &mut Symbols::default());
        match (reading.errors.into_iter().next(), &reading.datums[..]) {
            (Some(error), _) => Err(Error { span: error.span, ..Error::new(error.text) }),
            (None, [form]) => Self::from_form(form),
            (None, _) => Err(Error::new("expected one form, (:module stage ...)")),
        }
    }
}

impl Module {
    /// The module that `form` is the external form of.
    pub fn from_form(form: &Datum) -> Read<Self> {
        let Some(("module", [stage, declarations @ ..])) = keyed(form) else {
            return Err(expected(form, "(:module stage declaration ...)"));
        };
        let stage = Some(stage).filter(|stage| stage.keyword() != Some("library"));
        let mut module = Self::new(stage.map(|stage| choice(stage, Stage::ALL)).transpose()?);
        let mut reader = Reader::default();
        let (mut bodies, mut exports, mut entry_point) = (Vec::new(), Vec::new(), None);
        for declaration in declarations {
            match keyed(declaration) {
                Some(("struct", [name, members @ ..])) => {
                    reader.structure(&mut module, name, members)?
                }
                Some(("global", items @ [_, _, _, ..])) => {
                    reader.global(&mut module, declaration, items)?
                }
                Some(("function", [name, parameters, result, body @ ..])) => {
                    let (function, labels) =
                        reader.signature(&mut module, name, parameters, result)?;
                    module.functions[function].span = declaration.span;
                    bodies.push((function, labels, body));
                }
                Some(("export", [name])) => exports.push(name),
                Some(("entry-point", [name, options @ ..])) if entry_point.is_none() => {
                    entry_point = Some(name);
                    stage_options(&mut module, options)?;
                }
                _ => {
                    let what = "(:struct name (member type) ...), (:global name space type ...), \
                                (:function name parameters result ...), (:export name) or one \
                                (:entry-point name ...)";
                    return Err(expected(declaration, what));
                }
            }
        }
        module.entry_point = entry_point.map(|name| reader.function(name)).transpose()?;
        module.exports =
            exports.into_iter().map(|name| reader.function(name)).collect::<Read<_>>()?;
        for (function, labels, body) in bodies {
            reader.values = labels;
            let mut builder = Builder::new(&mut module, function);
            body.iter().try_for_each(|each| reader.statement(&mut builder, each)).map_err(
                |error| Error { function: Some(builder.function().name.to_string()), ..error },
            )?;
        }
        Ok(module)
    }
}

type Labels<T> = FxHashMap<Name, T>;

#[derive(Default)]
struct Reader {
    structs: Structs,
    globals: Labels<Value>,
    functions: Labels<Handle<Function>>,
    values: Labels<Value>,
}

fn define<T>(labels: &mut Labels<T>, label: &Datum, value: T) -> Read<()> {
    match labels.insert(name(label)?, value) {
        Some(_) => Err(expected(label, "a name that is not defined already")),
        None => Ok(()),
    }
}

/// The name that a label and the `:name` among `options` give; empty for none.
fn given_name(label: &Datum, options: &[(&str, &Datum)]) -> Read<Name> {
    match options.iter().find(|(key, _)| *key == "name") {
        Some((_, given)) => name(given),
        None => name(label).map(|label| if is_anonymous(&label) { "".into() } else { label }),
    }
}

impl Reader {
    fn structure(&mut self, module: &mut Module, label: &Datum, members: &[Datum]) -> Read<()> {
        let member = |member: &Datum| match member.list() {
            Some([label, ty]) => {
                Ok(Member { name: name(label)?, ty: self.structs.ty(module, ty)? })
            }
            _ => Err(expected(member, "a member, (name type)")),
        };
        let members = members.iter().map(member).collect::<Read<_>>()?;
        define(&mut self.structs.0, label, module.types.add_struct(name(label)?, members))
    }

    fn global(&mut self, module: &mut Module, form: &Datum, items: &[Datum]) -> Read<()> {
        let known = [
            "location",
            "built-in",
            "interpolation",
            "sampling",
            "patch",
            "group",
            "binding",
            "access",
            "initial",
            "specialization",
            "sampler",
            "separate",
            "per-primitive",
            "attachment",
            "name",
        ];
        let (given, mut options) = (options(&items[3..], &known)?, GlobalOptions::default());
        for &(key, value) in &given {
            match key {
                "location" => options.location = Some(count(value)?),
                "built-in" => options.built_in = Some(choice(value, BuiltIn::ALL)?),
                "interpolation" => options.interpolation = choice(value, Interpolation::ALL)?,
                "sampling" => options.sampling = choice(value, Sampling::ALL)?,
                "patch" => options.patch = flag(value)?,
                "group" => options.group = Some(count(value)?),
                "binding" => options.binding = Some(count(value)?),
                "specialization" => options.specialization = Some(count(value)?),
                "sampler" => options.sampler = Some(count(value)?),
                "separate" => options.separate = flag(value)?,
                "per-primitive" => options.per_primitive = flag(value)?,
                "attachment" => options.attachment = Some(count(value)?),
                "access" => options.access = Some(choice(value, Access::ALL)?),
                "initial" => options.initial = Some(self.structs.constant(module, value)?),
                _ => {}
            }
        }
        let (name, space) = (given_name(&items[0], &given)?, choice(&items[1], Space::ALL)?);
        let ty = self.structs.ty(module, &items[2])?;
        let global = module.add_global(Global { name, space, ty, options, span: form.span });
        define(&mut self.globals, &items[0], global.into())
    }

    fn signature(
        &mut self,
        module: &mut Module,
        label: &Datum,
        list: &Datum,
        result: &Datum,
    ) -> Read<(Handle<Function>, Labels<Value>)> {
        let (mut parameters, mut labels) = (Vec::new(), Labels::default());
        for (index, parameter) in
            (0..).zip(list.list().ok_or_else(|| expected(list, "parameters"))?)
        {
            let Some([label, ty, rest @ ..]) = parameter.list() else {
                return Err(expected(parameter, "a parameter, (name type)"));
            };
            let name = given_name(label, &options(rest, &["name"])?)?;
            parameters.push(Parameter { name, ty: self.structs.ty(module, ty)? });
            define(&mut labels, label, Value::Parameter(index))?;
        }
        let result = self.structs.ty(module, result)?;
        let function = module.add_function(name(label)?, parameters, result);
        define(&mut self.functions, label, function).map(|()| (function, labels))
    }

    fn function(&self, label: &Datum) -> Read<Handle<Function>> {
        self.functions
            .get(&name(label)?)
            .copied()
            .ok_or_else(|| expected(label, "a function's name"))
    }

    fn statement(&mut self, builder: &mut Builder, statement: &Datum) -> Read<()> {
        let (label, instruction, rest) = match statement.list() {
            Some([label, instruction, rest @ ..]) if label.symbol().is_some() => {
                (label, instruction, rest)
            }
            _ => return self.instruction(builder, statement).map(drop),
        };
        let given = options(rest, &["name", "exact", "divergence"])?;
        let earlier = builder.function().instructions.len();
        let value = self.instruction(builder, instruction)?;
        // What was folded to an earlier value leaves that value as it was.
        if let Value::Instruction(handle) = value
            && handle.index() >= earlier
        {
            let made = builder.instruction_mut(handle);
            for &(key, value) in &given {
                match key {
                    "exact" => made.exact = flag(value)?,
                    "divergence" => made.divergence = choice(value, Divergence::ALL)?,
                    _ => {}
                }
            }
            made.name = Some(given_name(label, &given)?).filter(|name| !name.is_empty());
        }
        define(&mut self.values, label, value)
    }

    fn instruction(&mut self, builder: &mut Builder, form: &Datum) -> Read<Value> {
        let known = keyed(form).and_then(|(name, rest)| Some((Op::from_name(name)?, rest)));
        let (op, mut rest) =
            known.ok_or_else(|| expected(form, "an operation and its operands"))?;
        if op == Op::Switch {
            return self.switch(builder, form, rest);
        }
        let arguments = op.signature().arguments();
        let (mut ty, mut detail) = (Type::Void, Detail::None);
        if arguments.lead != Lead::Nothing {
            let lead = rest
                .split_off_first()
                .ok_or_else(|| expected(form, &op.signature().to_string()))?;
            if arguments.lead == Lead::Callee {
                let callee = self.function(lead)?;
                (ty, detail) = (builder.module.functions[callee].result, Detail::Callee(callee));
            } else if matches!(arguments.lead, Lead::Text | Lead::TextAndType) {
                detail =
                    Detail::Text(lead.string().ok_or_else(|| expected(lead, "a string"))?.into());
                if arguments.lead == Lead::TextAndType {
                    let result = rest.split_off_first().ok_or_else(|| expected(form, "a type"))?;
                    ty = self.structs.ty(builder.module, result)?;
                }
            } else {
                ty = self.structs.ty(builder.module, lead)?;
            }
        }
        if op == Op::Var {
            ty = builder.module.types.pointer(Space::Function, ty);
        }
        let mut blocks = None;
        if matches!(op, Op::If | Op::Loop) {
            let (keys, operands) =
                if op == Op::If { (["then", "else"], 1) } else { (["body", "continuing"], 0) };
            let Some((head, [first, second])) = rest.split_last_chunk() else {
                return Err(expected(form, &format!("(:{} ...) and (:{} ...)", keys[0], keys[1])));
            };
            rest = head;
            if head.len() == operands + 1 {
                (ty, rest) = (self.structs.ty(builder.module, &head[operands])?, &head[..operands]);
            }
            blocks = Some([(first, keys[0]), (second, keys[1])]);
        }
        if arguments.indexes.0 > 0 {
            let (operands, indexes) = rest.split_at(rest.len().min(arguments.operands.0));
            (rest, detail) =
                (operands, Detail::Indexes(indexes.iter().map(count).collect::<Read<_>>()?));
        }
        let operands: Vec<_> =
            rest.iter().map(|each| self.operand(builder, each)).collect::<Read<_>>()?;
        if let Some([first, second]) = blocks {
            detail = Detail::Blocks([self.block(builder, first)?, self.block(builder, second)?]);
        }
        builder.span = form.span;
        Ok(builder.append(op, ty, &operands, detail))
    }

    fn switch(&mut self, builder: &mut Builder, form: &Datum, items: &[Datum]) -> Read<Value> {
        let [selector, clauses @ .., default] = items else {
            return Err(expected(
                form,
                "(:switch selector (:case (key ...) ...) ... (:default ...))",
            ));
        };
        let (ty, clauses) = match clauses.split_first() {
            Some((ty, rest)) if keyed(ty).is_none_or(|(key, _)| key != "case") => {
                (self.structs.ty(builder.module, ty)?, rest)
            }
            _ => (Type::Void, clauses),
        };
        let (selector, mut cases) = (self.operand(builder, selector)?, Cases::default());
        for clause in clauses {
            let Some(("case", [keys, statements @ ..])) = keyed(clause) else {
                return Err(expected(clause, "(:case (key ...) statement ...)"));
            };
            let integers = keys
                .list()
                .and_then(|keys| keys.iter().map(|key| key.integer()?.try_into().ok()).collect());
            cases.keys.push(integers.ok_or_else(|| expected(keys, "a list of integers"))?);
            cases.blocks.push(self.statements(builder, statements)?);
        }
        cases.blocks.push(self.block(builder, (default, "default"))?);
        builder.span = form.span;
        Ok(builder.build_switch(selector, ty, cases))
    }

    fn block(&mut self, builder: &mut Builder, (form, key): (&Datum, &str)) -> Read<Handle<Block>> {
        match keyed(form).filter(|(found, _)| *found == key) {
            Some((_, statements)) => self.statements(builder, statements),
            None => Err(expected(form, &format!("(:{key} statement ...)"))),
        }
    }

    fn statements(&mut self, builder: &mut Builder, statements: &[Datum]) -> Read<Handle<Block>> {
        builder.begin_block();
        statements.iter().try_for_each(|statement| self.statement(builder, statement))?;
        Ok(builder.end_block())
    }

    fn operand(&self, builder: &mut Builder, datum: &Datum) -> Read<Value> {
        let Some(label) = datum.symbol().map(|symbol| symbol.name()) else {
            return self.structs.constant(builder.module, datum).map(Value::from);
        };
        let value = self.values.get(label).or_else(|| self.globals.get(label));
        value.copied().ok_or_else(|| expected(datum, "a label defined earlier, or a global's name"))
    }
}

fn stage_options(module: &mut Module, items: &[Datum]) -> Read<()> {
    let known = [
        "workgroup-size",
        "workgroup-constants",
        "output-vertices",
        "domain",
        "spacing",
        "winding",
        "point-mode",
        "input",
        "output",
        "max-vertices",
        "max-primitives",
        "depth",
        "invocations",
        "invariant",
        "early-fragment-tests",
        "dual-source",
        "rounding-mode-rte",
        "signed-zero-inf-nan-preserve",
    ];
    let kinds = |list: &Datum| -> Read<Vec<Scalar>> {
        let kinds = list.list().ok_or_else(|| expected(list, "a list of :float and :double"))?;
        kinds.iter().map(|kind| choice(kind, Scalar::ALL)).collect()
    };
    let stage = &mut module.options;
    for (key, value) in options(items, &known)? {
        match (key, value.list()) {
            ("workgroup-size", Some([x, y, z])) => {
                stage.workgroup_size = Some([count(x)?, count(y)?, count(z)?]);
            }
            ("workgroup-size", _) => return Err(expected(value, "three sizes, (x y z)")),
            ("workgroup-constants", Some(ids @ [_, _, _])) => {
                for (side, id) in stage.workgroup_constants.iter_mut().zip(ids) {
                    *side = if flag(id).is_ok_and(|it| !it) { None } else { Some(count(id)?) };
                }
            }
            ("workgroup-constants", _) => return Err(expected(value, "three ids or nils")),
            ("output-vertices", _) => stage.output_vertices = Some(count(value)?),
            ("domain", _) => stage.domain = Some(choice(value, Domain::ALL)?),
            ("spacing", _) => stage.spacing = Some(choice(value, Spacing::ALL)?),
            ("winding", _) => stage.winding = Some(choice(value, Winding::ALL)?),
            ("point-mode", _) => stage.point_mode = flag(value)?,
            ("invariant", _) => stage.invariant = flag(value)?,
            ("early-fragment-tests", _) => stage.early_fragment_tests = flag(value)?,
            ("dual-source", _) => stage.dual_source = flag(value)?,
            ("input", _) => stage.input = Some(choice(value, InputPrimitive::ALL)?),
            ("output", _) => stage.output = Some(choice(value, OutputPrimitive::ALL)?),
            ("max-vertices", _) => stage.max_vertices = Some(count(value)?),
            ("max-primitives", _) => stage.max_primitives = Some(count(value)?),
            ("depth", _) => stage.depth = Some(choice(value, DepthChange::ALL)?),
            ("invocations", _) => stage.invocations = Some(count(value)?),
            ("rounding-mode-rte", _) => stage.rounding_mode_rte = kinds(value)?,
            _ => stage.signed_zero_inf_nan_preserve = kinds(value)?,
        }
    }
    Ok(())
}
