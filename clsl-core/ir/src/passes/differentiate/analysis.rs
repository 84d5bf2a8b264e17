//! Finds the activity of each value in the scope of one derivative, and in the functions that it
//! calls. A function is analysed once for each activity of its arguments.
//!
//! A variable has one activity throughout, which covers all that is ever stored in it.

use std::rc::Rc;

use base::arena::Handle;
use base::limits::DIFFERENTIATED_NESTING;
use rustc_hash::{FxHashMap, FxHashSet};

use super::activity::{Activity, Member, holds_floats, path};
use crate::{Derivative, Detail, Effect, Function, Instruction, Module, Op, Site, Space};
use crate::{Type, Value};

/// Stands for all memory that is reached by address, since any two slices may overlap.
const ADDRESSED: Value = Value::Parameter(u32::MAX);

/// A function, and the activity of each of its arguments.
pub(super) type Instance = (Handle<Function>, Vec<Activity>);

/// What is known of an instance, or of a derivative's own scope.
#[derive(Default)]
pub(super) struct Facts {
    /// The activity of each value that is not constant, and of what each variable holds.
    pub values: FxHashMap<Value, Activity>,
    pub result: Activity,
    /// The variables that are declared within it.
    pub variables: FxHashSet<Handle<Instruction>>,
    pub calls: FxHashMap<Handle<Instruction>, Instance>,
    /// Whether it, or a function that it calls, uses a global that has a derivative.
    pub uses_varied_globals: bool,
}

impl Facts {
    pub fn of(&self, value: Value) -> Activity {
        self.values.get(&value).cloned().unwrap_or_default()
    }
}

/// The facts of a scope, and of all that it reaches.
#[derive(Default)]
pub(super) struct Analysis {
    pub instances: FxHashMap<Instance, Rc<Facts>>,
    pub globals: FxHashMap<Value, Activity>,
}

/// The analysis stopped at a limit.
pub(super) struct Exhausted;

/// Analyses `scope`, the instructions that follow `variable`. Each visit spends from `budget`.
pub(super) fn analyse(
    module: &Module,
    variable: Site,
    scope: &[Handle<Instruction>],
    budget: &mut usize,
) -> Result<(Facts, Analysis), Exhausted> {
    let mut analyser = Analyser { module, found: Analysis::default(), budget, depth: 0 };
    loop {
        let globals = analyser.found.globals.clone();
        let seed = [(variable.instruction.into(), Activity::Varied)];
        let facts = analyser.settle(variable.function, scope, seed)?;
        if analyser.found.globals == globals {
            return Ok((facts, analyser.found));
        }
        analyser.found.instances.clear();
    }
}

struct Analyser<'a> {
    module: &'a Module,
    found: Analysis,
    budget: &'a mut usize,
    /// How many calls and constructs are open.
    depth: usize,
}

/// One pass over a function's instructions.
struct Pass {
    function: Handle<Function>,
    facts: Facts,
    /// Whether a variable's activity has grown, so that earlier loads must be seen again.
    has_grown: bool,
    /// The innermost `:if`, and the innermost loop or switch, within the scope.
    exits: [Option<Handle<Instruction>>; 2],
}

/// Joins `activity` to that of `value`, and says whether that changed it.
fn raise(all: &mut FxHashMap<Value, Activity>, value: Value, activity: &Activity) -> bool {
    if *activity == Activity::Constant {
        return false;
    }
    let known = all.entry(value).or_default();
    let joined = known.join(activity);
    std::mem::replace(known, joined) != *known
}

impl Analyser<'_> {
    fn settle(
        &mut self,
        function: Handle<Function>,
        scope: &[Handle<Instruction>],
        given: impl IntoIterator<Item = (Value, Activity)>,
    ) -> Result<Facts, Exhausted> {
        let facts = Facts { values: given.into_iter().collect(), ..Facts::default() };
        let mut pass = Pass { function, facts, has_grown: true, exits: [None; 2] };
        while std::mem::take(&mut pass.has_grown) {
            self.visit_all(&mut pass, scope)?;
        }
        Ok(pass.facts)
    }

    fn visit_all(&mut self, pass: &mut Pass, all: &[Handle<Instruction>]) -> Result<(), Exhausted> {
        *self.budget = self.budget.checked_sub(all.len()).ok_or(Exhausted)?;
        if self.depth == DIFFERENTIATED_NESTING {
            return Err(Exhausted);
        }
        self.depth += 1;
        for &handle in all {
            let activity = self.visit(pass, handle)?;
            let ty = self.module.functions[pass.function].instructions[handle].ty;
            if activity != Activity::Varied || holds_floats(&self.module.types, ty) {
                raise(&mut pass.facts.values, handle.into(), &activity);
            }
        }
        self.depth -= 1;
        Ok(())
    }

    /// Notes the instruction's effects, and gives the activity of its result.
    fn visit(&mut self, pass: &mut Pass, at: Handle<Instruction>) -> Result<Activity, Exhausted> {
        let function = &self.module.functions[pass.function];
        let instruction @ Instruction { op, operands, detail, .. } = &function.instructions[at];
        let site = Site { function: pass.function, instruction: at };
        let last = || operands.last().map(|&it| pass.facts.of(it)).unwrap_or_default();
        match (op, detail) {
            (_, &Detail::Callee(callee)) => return self.call(pass, at, callee, operands),
            (_, Detail::Blocks(_) | Detail::Cases(_)) => {
                let outer = pass.exits;
                pass.exits[usize::from(*op != Op::If)] = Some(at);
                for &block in detail.blocks() {
                    self.visit_all(pass, &function.blocks[block].0)?;
                }
                pass.exits = outer;
            }
            (Op::Return, _) => pass.facts.result = pass.facts.result.join(&last()),
            (Op::BreakIf, _) if operands.len() == 1 => {}
            (Op::ExitIf | Op::ExitLoop | Op::ExitSwitch | Op::BreakIf, _) => {
                if let Some(construct) = pass.exits[usize::from(*op != Op::ExitIf)] {
                    let carried = last();
                    raise(&mut pass.facts.values, construct.into(), &carried);
                }
            }
            (Op::Var, _) => _ = pass.facts.variables.insert(at),
            (Op::Access, _) => {}
            (Op::Load | Op::AtomicLoad | Op::WorkgroupUniformLoad, _) => {
                let (root, path) = self.place(function, operands[0]);
                return Ok(self.held(pass, root).at(&path));
            }
            // What an external function or another shader writes is not this code's, so only its
            // result counts.
            _ if op.effect() == Effect::Write
                && op.signature() != crate::Signature::External
                && !matches!(op, Op::TraceRay | Op::CallShader) =>
            {
                return Ok(self.write(pass, site, instruction));
            }
            _ => return Ok(self.computed(&pass.facts, site, instruction)),
        }
        Ok(Activity::Constant)
    }

    fn call(
        &mut self,
        pass: &mut Pass,
        call: Handle<Instruction>,
        callee: Handle<Function>,
        arguments: &[Value],
    ) -> Result<Activity, Exhausted> {
        let instance = (callee, Vec::from_iter(arguments.iter().map(|&it| pass.facts.of(it))));
        if !self.found.instances.contains_key(&instance) {
            let function = &self.module.functions[callee];
            let given = (0..).map(Value::Parameter).zip(instance.1.iter().cloned());
            let facts = self.settle(callee, &function.blocks[function.body].0, given)?;
            self.found.instances.insert(instance.clone(), facts.into());
        }
        let facts = &self.found.instances[&instance];
        pass.facts.uses_varied_globals |= facts.uses_varied_globals;
        pass.facts.calls.insert(call, instance);
        Ok(facts.result.clone())
    }

    /// The variable that `pointer` points into, and the members on the way.
    fn place(&self, function: &Function, mut pointer: Value) -> (Value, Vec<Member>) {
        let (types, mut indexes) = (&self.module.types, Vec::new());
        while let Value::Instruction(handle) = pointer
            && let Instruction { op: Op::Access, operands, .. } = &function.instructions[handle]
        {
            let number = |&it| self.module.literal(it).map_or(0, |it| it.bits() as u32);
            indexes.extend(operands[1..].iter().rev().map(number));
            pointer = operands[0];
        }
        let whole = types.as_pointer(self.module.type_of(function, pointer));
        let is_addressed = whole.is_some_and(|it| it.space.is_addressed());
        if is_addressed {
            return (ADDRESSED, Vec::new());
        }
        (pointer, path(types, whole.map_or(Type::Void, |it| it.pointee), indexes.into_iter().rev()))
    }

    /// The activity of what the variable `root` holds.
    fn held(&self, pass: &mut Pass, root: Value) -> Activity {
        let Some(global) = self.found.globals.get(&root) else { return pass.facts.of(root) };
        pass.facts.uses_varied_globals |= global.is_varied();
        global.clone()
    }

    /// A store, an atomic, or another effect. Memory that invocations share holds no derivative.
    fn write(&mut self, pass: &mut Pass, site: Site, instruction: &Instruction) -> Activity {
        let function = &self.module.functions[pass.function];
        let Some((&target, rest)) = instruction.operands.split_first() else {
            return Activity::Constant;
        };
        let (root, path) = match self.module.type_of(function, target) {
            Type::Pointer(_) => self.place(function, target),
            Type::Image(..) => (function.handle_root(target), Vec::new()),
            _ => return Activity::Constant,
        };
        let stored = rest.iter().fold(Activity::Constant, |all, &it| all.join(&pass.facts.of(it)));
        match root {
            _ if stored == Activity::Constant => {}
            Value::Global(global) => {
                let is_own = self.module.globals[global].space == Space::Private;
                let stored = if is_own { stored } else { Activity::Refused(site) };
                raise(&mut self.found.globals, root, &stored.within(&path));
            }
            ADDRESSED => _ = raise(&mut self.found.globals, root, &Activity::Refused(site)),
            _ if instruction.op.signature().takes_query() => {
                pass.has_grown |= raise(&mut pass.facts.values, root, &Activity::Refused(site))
            }
            _ => pass.has_grown |= raise(&mut pass.facts.values, root, &stored.within(&path)),
        }
        let held = self.held(pass, root).at(&path);
        if instruction.ty == Type::Void { Activity::Constant } else { held }
    }

    fn computed(&self, facts: &Facts, site: Site, instruction: &Instruction) -> Activity {
        let Instruction { op, ty, operands, detail, .. } = instruction;
        let of = |position: usize| facts.of(operands[position]);
        let members = |indexes: &[u32]| {
            let whole = self.module.type_of(&self.module.functions[site.function], operands[0]);
            path(&self.module.types, whole, indexes.iter().copied())
        };
        let all = || (0..operands.len()).fold(Activity::Constant, |all, at| all.join(&of(at)));
        match (op, detail, op.derivative()) {
            (Op::Extract, Detail::Indexes(indexes), _) => of(0).at(&members(indexes)),
            (Op::Insert, Detail::Indexes(indexes), _) => {
                of(0).join(&of(1).within(&members(indexes)))
            }
            (Op::Construct, ..) if matches!(ty, Type::Struct(_)) => {
                Activity::of_members((0..operands.len()).map(of).collect())
            }
            (Op::Chain, ..) => of(0).join(&of(1)),
            (Op::ArrayLength | Op::Tangent, ..) | (.., Derivative::Zero) => Activity::Constant,
            (.., Derivative::Refused) if all().is_varied() => Activity::Refused(site),
            _ => all(),
        }
    }
}
