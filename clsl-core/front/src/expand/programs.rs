//! `define-program`: which shaders a program has, and whether they make a whole pipeline.

use clsl_runtime::{ClipSpace, PipelineKind, Stage};

use super::namespace::{Definer, Definition, Space};
use super::options::{leading_documentation, listed_in, name_and_rest};
use super::{Expander, HitGroup, Program, Shader};
use base::arena::Handle;
use base::diagnostic::Kind;
use base::reporter::{Budget, Refusable, all_of, listed};
use base::spelling::suggestion;
use base::syntax::{Datum, Symbol};

/// The stages that a program names by their own keywords.
const NAMED: [Stage; 11] = {
    use Stage::*;
    [
        Vertex,
        TessellationControl,
        TessellationEvaluation,
        Geometry,
        Task,
        Mesh,
        Fragment,
        Compute,
        RayGeneration,
        Miss,
        Callable,
    ]
};

/// The stages that it names in its `:hit-groups`.
const OF_HITS: [Stage; 3] = [Stage::Intersection, Stage::AnyHit, Stage::ClosestHit];

const OTHERS: [&str; 8] = [
    "hit-groups",
    "recursion-depth",
    "clip-space",
    "targets",
    "switches",
    "variants",
    "dynamic",
    "debug",
];

/// The deepest that any device lets rays recurse.
const DEEPEST_RECURSION: u32 = 31;

/// Shaders, each with the form that names it.
type Named = Vec<(Handle<Shader>, Datum)>;

impl Expander<'_> {
    pub(super) fn define_program(&mut self, name: &Symbol, form: &Datum) -> Refusable<()> {
        let (written_name, rest) = name_and_rest(form);
        let (documentation, items) = leading_documentation(rest);
        let mut names = NAMED.iter().map(|stage| stage.name()).chain(OTHERS);
        let known: [_; NAMED.len() + OTHERS.len()] =
            std::array::from_fn(|_| names.next().unwrap_or_default());
        let [named @ .., hits, depth, clip_space, targets, switches, variants, dynamic, debug] =
            self.options(items, known, "a program")?;
        let declaimed =
            ["clip-space", "targets"].map(|it| self.declaimed.get(&(self.site, it)).cloned());
        let (clip_space, targets) =
            (clip_space.or(declaimed[0].as_ref()), targets.or(declaimed[1].as_ref()));
        let clip_space = self.choice(clip_space, ClipSpace::ALL)?.unwrap_or(ClipSpace::YDown);
        let targets = listed_in(targets).to_vec();
        let dynamic = all_of(listed_in(dynamic).iter().map(|it| self.group(it)))?;
        let mut hit_groups = Vec::new();
        let stages = self.stages(named, hits, &mut hit_groups);
        let has =
            |stage| NAMED.iter().zip(named).any(|(&it, shader)| it == stage && shader.is_some());
        let stages = self.pipeline_is_whole(&has, hits.or(depth).is_some(), form).and(stages);
        let depth =
            depth.map(|it| self.whole_number(it, 1..=DEEPEST_RECURSION, ":recursion-depth"));
        let program = Program {
            name: name.clone(),
            form: written_name.clone(),
            documentation,
            stages,
            hit_groups,
            recursion_depth: depth.transpose()?,
            clip_space,
            targets,
            switches: Vec::new(),
            family: None,
            dynamic,
            debug: self.flag(debug)?,
        };
        let program = self.with_switches(program, switches)?;
        let variants = match form.operands_of("define-family") {
            Some(_) => self.family(program, variants)?,
            None => self.variants(program, variants)?,
        };
        self.reporter.spend(Budget::Programs, variants.len(), written_name)?;
        self.definitions.programs.extend(variants);
        Ok(())
    }

    /// A program's shaders in the order of their stages, given the value of each of the [`NAMED`]
    /// options and of `:hit-groups`.
    fn stages(
        &mut self,
        named: [Option<&Datum>; NAMED.len()],
        hits: Option<&Datum>,
        hit_groups: &mut Vec<HitGroup>,
    ) -> Refusable<Named> {
        let written = NAMED.into_iter().zip(named).flat_map(|(stage, value)| {
            let all = match (stage, value) {
                (Stage::Miss | Stage::Callable, _) => listed_in(value),
                _ => value.map_or(&[][..], std::slice::from_ref),
            };
            all.iter().map(move |shader| (stage, shader))
        });
        let mut all =
            all_of(written.map(|(stage, it)| Ok((self.stage_shader(&[stage], it)?, it.clone()))))?;
        for written in listed_in(hits) {
            let group = self.hit_group(written, &mut all)?;
            if hit_groups.iter().any(|it| it.name.name() == group.name.name()) {
                let text = format!("two hit groups are named {}.", group.name);
                return Err(self.reporter.error(Kind::Duplicate, written, text));
            }
            hit_groups.push(group);
        }
        all.sort_by_key(|&(shader, _)| self.definitions.shaders[shader].stage);
        Ok(all)
    }

    /// The group that is `written`. Its shaders join `all`, unless they are there.
    fn hit_group(&mut self, written: &Datum, all: &mut Named) -> Refusable<HitGroup> {
        let Some([name, shaders @ ..]) = written.list() else {
            let text = ":hit-groups takes a list of groups, each a name and then its shaders, as \
                        in ((solid shade) (leaf cut-out shade)).";
            return Err(self.malformed(written, text));
        };
        let mut group = HitGroup {
            name: self.name(name, "a hit group")?,
            form: written.clone(),
            shaders: Vec::new(),
        };
        for written in shaders {
            let shader = self.stage_shader(&OF_HITS, written)?;
            if all.iter().all(|it| it.0 != shader) {
                all.push((shader, written.clone()));
            }
            group.shaders.push(shader);
        }
        Ok(group)
    }

    /// The shader that `written` names, which must be for one of `stages`.
    fn stage_shader(&mut self, stages: &[Stage], written: &Datum) -> Refusable<Handle<Shader>> {
        let name = self.name(written, "a shader")?;
        self.note_wanted(written, || crate::index::Wanted::Shader);
        let global = self.global(Space::Operator, &name, written)?;
        let shader = global.filter(|&it| self.names.globals[it].definer == Definer::Shader);
        let Some(Definition::Shader(found)) =
            shader.map(|it| self.demand(it, written)).transpose()?
        else {
            let advice = match global {
                Some(_) => " It is a function. Define a stage with DEFINE-SHADER.".into(),
                None => {
                    self.refuse_hidden(Space::Operator, written).map_or(Ok(()), Err)?;
                    let shaders = self
                        .names
                        .spellings(self.site, Space::Operator, |it| it == Definer::Shader);
                    suggestion(name.name(), shaders)
                }
            };
            let text = format!("there is no shader named {name}.{advice}");
            return Err(self.reporter.error(Kind::Undefined, written, text));
        };
        let actual = self.definitions.shaders[found].stage;
        if !stages.contains(&actual) {
            let stage = listed(stages, "or");
            let text = format!("{name} is a {actual} shader, so it can't be the {stage} stage.");
            return Err(self.reporter.error(Kind::Interface, written, text));
        }
        Ok(found)
    }

    fn pipeline_is_whole(
        &mut self,
        has: &dyn Fn(Stage) -> bool,
        has_ray_options: bool,
        form: &Datum,
    ) -> Refusable<()> {
        use Stage::*;
        let [vertex, control, evaluation, geometry, fragment, compute] =
            [Vertex, TessellationControl, TessellationEvaluation, Geometry, Fragment, Compute]
                .map(has);
        let any_of = |kind| Stage::ALL.iter().any(|&stage| has(stage) && stage.pipeline() == kind);
        let graphics = any_of(PipelineKind::Graphics) || any_of(PipelineKind::Mesh);
        let rays = any_of(PipelineKind::RayTracing) || has_ray_options;
        let text = match () {
            () if rays && (graphics || compute) => {
                "ray-tracing shaders can't share a program with other stages. To trace a ray from \
                 another stage, use NEAREST-HIT."
            }
            () if rays && !has(RayGeneration) => {
                "a ray-tracing program needs a :ray-generation shader."
            }
            () if !graphics && !compute && !rays => {
                "a program needs stages: write :vertex and :fragment, or :compute, each followed \
                 by a shader's name."
            }
            () if graphics && compute => {
                "a compute shader must be the only stage of its program: put the graphics stages \
                 in another program."
            }
            () if has(Task) && !has(Mesh) => {
                "a task shader launches a mesh shader: give a :mesh too."
            }
            () if has(Mesh) && (vertex || control || evaluation || geometry) => {
                "a mesh shader takes the place of the vertex, tessellation and geometry shaders, \
                 so a program can't have both."
            }
            () if control != evaluation => {
                "tessellation needs two shaders: give both :tessellation-control and \
                 :tessellation-evaluation, or neither."
            }
            () if (control || geometry) && !(vertex && fragment) => {
                "a program with tessellation or geometry shaders also needs both a :vertex and a \
                 :fragment shader."
            }
            () => return Ok(()),
        };
        Err(self.reporter.error(Kind::Interface, form, text))
    }
}
