//! Fits the shaders of a ray-tracing program together, and lays out its shader binding table.
//!
//! Each miss shader defines a type of ray, by the type of its payload. Each hit group has a record
//! for every type of ray, so `trace-ray` needs no numbers: its payload chooses the shaders.

use base::arena::Handle;
use base::diagnostic::Kind;
use base::reporter::{Refusable, all_of};
use base::syntax::Datum;
use clsl_runtime::{Layout, ShaderGroup};
use front::check::Handing;
use front::expand::{HitGroup, Program, Shader};
use front::types::{Representation, Ty};
use ir::Stage;

use super::linker::{LinkedShader, Linker};
use crate::ShaderTable;
use crate::lower::RayTable;

/// The most bytes of hit attributes that every device allows.
const ATTRIBUTE_BYTES: u32 = 32;

/// One of the program's shaders.
struct Member<'a> {
    handle: Handle<Shader>,
    shader: &'a Shader,
    handed: &'a [(Handing, Ty, Datum)],
}

impl Member<'_> {
    fn payload(&self) -> Option<Ty> {
        self.shader.payload.as_ref().map(|it| it.0)
    }

    fn hands(&self, how: Handing) -> impl Iterator<Item = (Ty, &Datum)> {
        self.handed.iter().filter(move |it| it.0 == how).map(|it| (it.1, &it.2))
    }
}

struct Builder<'l, 'a> {
    linker: &'l mut Linker<'a>,
    members: &'l [Member<'a>],
    ray_types: Vec<Ty>,
}

/// The size of a `ty` in a storage buffer.
pub(super) fn size_of(linker: &Linker, ty: Ty) -> u32 {
    let mut laid_out = ir::Types::default();
    let ty = Representation::default().stored(ty, &linker.definitions.types, &mut laid_out);
    laid_out.size(ty, Layout::Std430)
}

/// The table of `program`, whose shaders are `stages`, for its pipeline and for its code.
pub(super) fn tables(
    linker: &mut Linker,
    program: &Program,
    stages: &[&LinkedShader],
) -> Refusable<(ShaderTable, RayTable)> {
    let analysis = linker.analysis;
    let members = all_of(stages.iter().map(|stage| {
        let function = stage.checked.as_ref().map_err(|error| *error)?.function;
        let (handle, handed) = (stage.shader, &analysis.functions[function].uses.handed);
        Ok(Member { handle, shader: &analysis.definitions.shaders[handle], handed })
    }))?;
    let of = |stage| (0..).zip(&members).filter(move |(_, it)| it.shader.stage == stage);
    let ray_types = of(Stage::Miss).filter_map(|(_, it)| it.payload()).collect();
    let mut builder = Builder { linker, members: &members, ray_types };
    all_of(members.iter().map(|member| builder.check_payloads(member)))?;

    let mut groups = vec![ShaderGroup::RayGeneration(0)];
    groups.extend(of(Stage::Miss).map(|(index, _)| ShaderGroup::Miss(index)));
    groups.extend(all_of(program.hit_groups.iter().map(|it| builder.records(it)))?.concat());
    if program.hit_groups.is_empty() {
        // A ray may still hit an instance, and then needs a record.
        let empty = ShaderGroup::Hit { intersection: None, any_hit: None, closest_hit: None };
        groups.extend(builder.ray_types.iter().map(|_| empty));
    }
    let mut callables: Vec<_> = of(Stage::Callable).collect();
    callables.sort_by_key(|(_, own)| {
        of(Stage::Callable).position(|(_, it)| it.payload() == own.payload())
    });
    groups.extend(callables.iter().map(|it| ShaderGroup::Callable(it.0)));

    let (recursion_depth, depth_limit) = builder.depth(program)?;
    let (ray_types, names) =
        (builder.ray_types, program.hit_groups.iter().map(|it| it.name.shared_name()));
    let hit_groups =
        names.zip(0..).map(|(name, index)| (name, index * ray_types.len() as u32)).collect();
    let callables = callables.iter().filter_map(|(_, it)| it.payload()).collect();
    Ok((
        ShaderTable { groups, hit_groups, recursion_depth },
        RayTable { ray_types, callables, depth_limit },
    ))
}

impl Builder<'_, '_> {
    fn refuse<T>(&mut self, form: &Datum, text: String) -> Refusable<T> {
        Err(self.linker.reporter.error(Kind::Interface, form, text))
    }

    fn shown(&self, ty: Ty) -> String {
        self.linker.definitions.types.designator(ty)
    }

    /// Checks that some shader takes each payload that `member` sends, and that one can reach it.
    fn check_payloads(&mut self, member: &Member) -> Refusable<()> {
        let (members, Shader { name, stage, form, .. }) = (self.members, member.shader);
        let takers = |stage, ty| {
            members.iter().filter(move |it| it.shader.stage == stage && it.payload() == Some(ty))
        };
        for (how, taker) in [(Handing::Ray, Stage::Miss), (Handing::Call, Stage::Callable)] {
            if let Some((ty, form)) =
                member.hands(how).find(|it| takers(taker, it.0).next().is_none())
            {
                let ty = self.shown(ty);
                let text = format!(
                    "this sends a payload of type {ty}, but no {taker} shader of the program takes \
                     one. Add a shader with (&payload (name {ty})) to its {taker} list."
                );
                return self.refuse(form, text);
            }
        }
        let text = match (stage, member.payload()) {
            (Stage::RayGeneration | Stage::Intersection, _) | (Stage::Callable, Some(_)) => {
                return Ok(());
            }
            (_, None) => {
                format!("{name} needs a &payload, whose type says which rays or calls it is for.")
            }
            (_, Some(ty)) => match (takers(Stage::Miss, ty).next(), takers(Stage::Miss, ty).nth(1))
            {
                (None, _) => format!(
                    "{name} takes a payload of type {}, but no :miss shader of the program does. \
                     Each type of ray needs one.",
                    self.shown(ty)
                ),
                (Some(first), Some(second)) if std::ptr::eq(second, member) => format!(
                    "{} and {name} are both :miss shaders for a payload of type {}. The type of \
                     its payload chooses a ray's shaders, so give one of them a struct of its own.",
                    first.shader.name,
                    self.shown(ty)
                ),
                _ => return Ok(()),
            },
        };
        self.refuse(form, text)
    }

    /// The record of `group` for each type of ray.
    fn records(&mut self, group: &HitGroup) -> Refusable<Vec<ShaderGroup>> {
        let members = self.members;
        let own: Vec<_> =
            (0..).zip(members).filter(|(_, it)| group.shaders.contains(&it.handle)).collect();
        for (position, (_, one)) in own.iter().enumerate() {
            let is_alike = |other: &Member| {
                (other.shader.stage, other.payload()) == (one.shader.stage, one.payload())
            };
            if let Some((_, other)) = own[..position].iter().find(|it| is_alike(it.1)) {
                let text = format!(
                    "the hit group {} has two {} shaders for the same rays, {} and {}. Remove one.",
                    group.name, one.shader.stage, other.shader.name, one.shader.name
                );
                return self.refuse(&group.form, text);
            }
        }
        let find = |stage, payload| {
            own.iter().find(|(_, it)| (it.shader.stage, it.payload()) == (stage, payload))
        };
        let intersection = find(Stage::Intersection, None);
        let given = match intersection.map(|(_, it)| (it.shader, it.hands(Handing::Hit).next())) {
            None => Ty::VEC2,
            Some((shader, None)) => {
                let text =
                    "this intersection shader never calls REPORT-HIT, so nothing would be hit.";
                return self.refuse(&shader.form, text.into());
            }
            Some((_, Some((ty, form)))) if size_of(self.linker, ty) > ATTRIBUTE_BYTES => {
                let text = format!(
                    "the attributes of a hit exceed the limit of {ATTRIBUTE_BYTES} bytes. Pass \
                     less, and compute the rest in the hit shader."
                );
                return Err(self.linker.reporter.error(Kind::Limit, form, text));
            }
            Some((_, Some((ty, _)))) => ty,
        };
        if let Some(input) =
            own.iter().flat_map(|(_, it)| &it.shader.inputs).find(|it| it.ty != given)
        {
            let source = intersection.map_or("a triangle's barycentrics".into(), |(_, it)| {
                format!("what {} reports", it.shader.name)
            });
            let text = format!(
                "in the hit group {}, {} receives {source}, so its type must be {}, not {}.",
                group.name,
                input.name,
                self.shown(given),
                self.shown(input.ty)
            );
            return self.refuse(&input.form, text);
        }
        let record = |&ty: &Ty| ShaderGroup::Hit {
            intersection: intersection.map(|it| it.0),
            any_hit: find(Stage::AnyHit, Some(ty)).map(|it| it.0),
            closest_hit: find(Stage::ClosestHit, Some(ty)).map(|it| it.0),
        };
        Ok(self.ray_types.iter().map(record).collect())
    }

    /// How deep rays nest, and the same again if only counting can keep them to that.
    fn depth(&mut self, program: &Program) -> Refusable<(u32, Option<u32>)> {
        let members = self.members;
        let traced_by = |payloads: &[Option<Ty>]| {
            let senders = members.iter().filter(|it| payloads.contains(&it.payload()));
            let sent: Vec<_> =
                senders.flat_map(|it| it.hands(Handing::Ray)).map(|it| it.0).collect();
            Vec::from_iter(self.ray_types.iter().filter(|it| sent.contains(it)).map(|&it| Some(it)))
        };
        // A chain that is longer than the number of types repeats one, and so can go on for ever.
        let levels =
            std::iter::successors(Some(traced_by(&[None])), |above| Some(traced_by(above)));
        let longest =
            levels.take(self.ray_types.len() + 1).position(|it| it.is_empty()).map(|it| it as u32);
        match (longest, program.recursion_depth) {
            (Some(longest), limit) if limit.is_none_or(|limit| longest <= limit) => {
                Ok((longest.max(1), None))
            }
            (_, Some(limit)) => Ok((limit, Some(limit))),
            (_, None) => {
                let text = "the shaders of a ray can trace another ray of the same type, so this \
                            program needs a :recursion-depth. At that depth, TRACE-RAY returns its \
                            payload unchanged.";
                self.refuse(&program.form, text.into())
            }
        }
    }
}
