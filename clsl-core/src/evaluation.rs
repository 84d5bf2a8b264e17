//! Runs shader code at build time, for the constants that call it.

use std::cell::Cell;
use std::rc::Rc;

use base::arena::Handle;
use base::limits;
use base::reporter::{Refusable, Reporter};
use clsl_runtime::dfloat_parts;
use exec::{Data, Executable, Resources};
use front::check::check_alone;
use front::expand::{Definitions, Evaluator, Function, Runnable};
use front::types::{self, Element, Ty, Types};
use ir::{Literal, Scalar};

use crate::link::link_alone;

/// Takes a function through the later phases, and runs it on the executor.
pub(crate) struct OnExecutor {
    steps_left: Rc<Cell<u64>>,
}

impl Default for OnExecutor {
    fn default() -> Self {
        Self { steps_left: Rc::new(limits::COMPUTED_STEPS.into()) }
    }
}

impl Evaluator for OnExecutor {
    fn compile(
        &self,
        definitions: &mut Definitions,
        function: Handle<Function>,
        reporter: &mut Reporter,
    ) -> Refusable<Runnable> {
        let (analysis, instance) = check_alone(std::mem::take(definitions), function, reporter);
        let runnable = instance.and_then(|instance| {
            let (module, typed) = (
                link_alone(&analysis, function, instance, reporter)?,
                &analysis.functions[instance],
            );
            let results = typed.values.slots().iter();
            let results = results.map(|&it| (!it.is_absent()).then(|| analysis.type_of(it)));
            let results: Vec<_> = results.collect();
            let parameters: Vec<_> = typed.parameters.iter().map(|it| it.1).collect();
            let (executable, steps_left) = (Executable::new(&module), self.steps_left.clone());
            let run = move |types: &Types, arguments: &[types::Data]| {
                let executable = executable.as_ref().map_err(|error| error.text.clone())?;
                let arguments = parameters.iter().zip(arguments);
                let arguments: Vec<_> =
                    arguments.map(|(&ty, it)| represented(types, ty, it)).collect();
                let (mut budget, export) = (steps_left.get(), executable.module().exports[0]);
                let outcome =
                    executable.call_within(export, &arguments, &Resources::default(), &mut budget);
                steps_left.set(budget);
                let value = outcome.map_err(|error| match error.kind {
                    exec::ErrorKind::Limit => format!(
                        "shader code runs past the limit of {} steps at build time",
                        limits::COMPUTED_STEPS
                    ),
                    _ => error.text,
                })?;
                let mut values = match value {
                    Some(Data::Parts(all)) if results.iter().flatten().count() > 1 => all,
                    one => Vec::from_iter(one),
                }
                .into_iter();
                let mut each = |ty: Ty| Some((ty, constant(types, ty, &values.next()?)));
                Ok(results.iter().map(|ty| ty.and_then(&mut each)).collect())
            };
            Ok(Rc::new(run) as Runnable)
        });
        *definitions = analysis.definitions;
        runnable
    }
}

/// `constant`, which is a `ty` of the language, as the executor takes it.
pub fn represented(types: &Types, ty: Ty, constant: &types::Data) -> Data {
    let half = |which: fn((f32, f32)) -> f32| {
        let of = |number: &types::Data| match *number {
            types::Data::Number(number) => which(dfloat_parts(number)).into(),
            _ => Data::Parts(Vec::new()),
        };
        if let types::Data::Parts(all) = constant {
            all.iter().map(of).collect()
        } else {
            of(constant)
        }
    };
    match (constant, ty.element()) {
        (_, Some(Element::Dfloat)) => Data::Parts(vec![half(|it| it.0), half(|it| it.1)]),
        (&types::Data::Number(number), element) => {
            Literal::nearest(element.map_or(Scalar::Double, Element::scalar), number).into()
        }
        (&types::Data::Long(integer), element) => {
            Literal::from_bits(element.map_or(Scalar::Int64, Element::scalar), integer as u64)
                .into()
        }
        // A complex number has no parts as a type, so its own stands for both.
        (types::Data::Parts(all), _) => (all.iter().zip(types.parts(ty).chain([ty; 2])))
            .map(|(part, ty)| represented(types, ty, part))
            .collect(),
    }
}

/// The constant that the executor's `value` is, as a `ty` of the language.
fn constant(types: &Types, ty: Ty, value: &Data) -> types::Data {
    let numbers = || value.scalars().into_iter().map(ir::meaning::number).collect::<Vec<_>>();
    match (value, ty) {
        (&Data::Scalar(Literal::Int64(integer)), _) => types::Data::Long(integer.into()),
        (&Data::Scalar(Literal::Uint64(integer)), _) => types::Data::Long(integer.into()),
        (Data::Scalar(literal), _) => types::Data::Number(ir::meaning::number(*literal)),
        (_, Ty::Scalar(Element::Dfloat)) => types::Data::Number(numbers().iter().sum()),
        (_, Ty::Vector(Element::Dfloat, width)) => {
            let numbers = numbers();
            let (high, low) = numbers.split_at(width.into());
            types::Data::Parts(
                high.iter().zip(low).map(|(a, b)| types::Data::Number(a + b)).collect(),
            )
        }
        (Data::Parts(all), _) => {
            let parts = all.iter().zip(types.parts(ty).chain([ty; 2]));
            types::Data::Parts(parts.map(|(part, ty)| constant(types, ty, part)).collect())
        }
    }
}
