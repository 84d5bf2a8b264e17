//! The interface that every target implements, and the one function that runs it.

mod error;
mod names;
mod pipeline;

use std::borrow::Cow;

use clsl_runtime::{ClipSpace, Stage};
pub use error::Error;
use ir::{Module, passes};
pub use names::{Requirement, Target};
pub use pipeline::{Declared, Hosting, Pipeline};

/// A module that is copied only if a pass changes it.
pub type Unit<'m> = Cow<'m, Module>;

/// A rewrite of one module, which is run if it is needed.
#[derive(Clone, Copy)]
pub struct Pass {
    is_needed: fn(&Module) -> bool,
    run: fn(&mut Module),
    is_for_positions: bool,
}

impl Pass {
    pub const fn new(is_needed: fn(&Module) -> bool, run: fn(&mut Module)) -> Self {
        Self { is_needed, run, is_for_positions: false }
    }

    /// A pass that tells for itself whether there is anything to do.
    pub const fn always(run: fn(&mut Module)) -> Self {
        Self::new(|_| true, run)
    }

    /// Confines it to the last stage before the rasteriser.
    pub const fn for_positions(self) -> Self {
        Self { is_for_positions: true, ..self }
    }
}

/// One target's part in [`compile`], in the order that it is used.
pub trait Backend {
    /// What [`Self::bind`] decides and [`Self::print`] needs.
    type Bindings;
    /// What it makes of a pipeline.
    type Output;

    /// Whether its modules are stages, as opposed to functions with no stage.
    const HAS_STAGES: bool = true;
    const CLIP_SPACE: ClipSpace;
    /// Whether it can print functions for the host's own code to call.
    const HAS_HOSTS: bool = false;
    /// The passes that decide what of a module counts.
    const PREPARATION: &[Pass];

    /// Refuses what the target does not support, and gives the resources their places.
    fn bind(&self, units: &mut [Unit], pipeline: &Pipeline) -> Result<Self::Bindings, Error>;

    /// The passes that leave only what it can print.
    fn passes(&self, bindings: &Self::Bindings) -> Vec<Pass>;

    fn print(&self, units: &[Unit], bindings: Self::Bindings) -> Result<Self::Output, Error>;
}

pub fn compile<B: Backend>(backend: &B, pipeline: &Pipeline) -> Result<B::Output, Error> {
    let mut units: Vec<_> = pipeline.modules.iter().map(Cow::Borrowed).collect();
    if B::HAS_STAGES
        && !(B::HAS_HOSTS && pipeline.hosting.is_some() && units.iter().all(|it| it.is_hosted()))
    {
        require_stages(&units)?;
    }
    if pipeline.clip_space.is_some_and(|own| own != B::CLIP_SPACE) {
        run(&mut units, &[Pass::new(|_| true, passes::flip_y).for_positions()]);
    }
    run(&mut units, B::PREPARATION);
    let bindings = backend.bind(&mut units, pipeline)?;
    run(&mut units, &backend.passes(&bindings));
    backend.print(&units, bindings)
}

pub fn require_stages(units: &[Unit]) -> Result<(), Error> {
    if units.iter().any(|unit| unit.is_hosted()) {
        return refuse("a module with no entry point", base::source::Span::NONE);
    }
    match units.iter().all(|unit| unit.stage.is_some()) {
        true => Ok(()),
        false => Err(Error::Unsupported {
            feature: "a module with no stage".into(),
            span: base::source::Span::NONE,
        }),
    }
}

pub fn run(units: &mut [Unit], passes: &[Pass]) {
    let place = |unit: &Unit| unit.stage.and_then(Stage::before_rasteriser);
    let last = units.iter().filter_map(place).max();
    for unit in units {
        let gives_positions = last.is_some() && place(unit) == last;
        for pass in passes {
            if (gives_positions || !pass.is_for_positions) && (pass.is_needed)(unit) {
                (pass.run)(unit.to_mut());
            }
        }
    }
}

/// Has a vertex shader and a fragment shader interpolate linearly without asking the GPU to.
pub fn polyfill_linear_inputs(units: &mut [Unit]) {
    if let [vertex, fragment] = units
        && passes::can_undo_perspective(vertex, fragment)
    {
        passes::undo_perspective(vertex.to_mut(), fragment.to_mut());
    }
}

/// Refuses `feature`, a noun phrase, which the form at `span` needs.
pub fn refuse<T>(feature: impl Into<String>, span: base::source::Span) -> Result<T, Error> {
    Err(Error::Unsupported { feature: feature.into(), span })
}

/// The stage of a module that [`compile`] has handed to a back end.
pub fn stage_of(module: &Module) -> Stage {
    module.stage.expect("a module with no stage is refused before any back end sees it")
}
