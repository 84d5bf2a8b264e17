//! A program's reflection as JSON. Names are shader code's, and keywords lose their colons.

use clsl_core::glsl::Glsl;
use clsl_core::ir::{self, Layout};
use clsl_core::runtime::{
    Binding, BindingKind, EntryPoint, ShaderGroup, Stage, Step, TextureShape, VulkanVersion,
};
use clsl_core::target::Target;
use clsl_core::types::{Representation, Ty, Types};
use clsl_core::{Data, Interface, ProgramCode, Resource, ShaderTable, Uniform, UniformBlock};
use serde_json::{Map, Value, json};

/// Changes when a field goes or changes its meaning, not when one is added.
const FORMAT_VERSION: u32 = 1;

/// The reflection for `target`, whose code is in `code`.
pub fn of(types: &Types, interface: &Interface, code: &ProgramCode, target: Target) -> Value {
    let wgsl = code.wgsl().and_then(Result::ok);
    let (bindings, features): (_, Vec<_>) = match wgsl {
        Some(wgsl) => (wgsl.bindings.clone(), wgsl.features.iter().map(|at| at.name()).collect()),
        None => (interface.bindings(), code.features().iter().map(|at| at.name()).collect()),
    };
    let glsl = code.glsl(target).and_then(Result::ok);
    let tables = wgsl.map_or(&[][..], |wgsl| &wgsl.tables);
    let entry_points = EntryPoint::all(interface.stages.iter().map(|it| it.0));
    let stages = interface.stages.iter().zip(entry_points).map(|((stage, shader), name)| {
        let entry_point = if wgsl.is_some() { name.to_string() } else { "main".into() };
        json!({ "stage": stage.name(), "shader": **shader, "entry_point": entry_point })
    });
    let vertex_inputs = interface.vertex_inputs.iter().map(|input| {
        let own = json!({
            "name": *input.name,
            "type": types.designator(input.ty),
            "location": input.location,
            "formats": Vec::from_iter(input.formats.iter().map(|format| format.name())),
            "buffer": input.buffer,
            "offsets": input.offsets,
        });
        merged(own, members(types, input.ty))
    });
    let vertex_buffers = interface.vertex_buffers.iter().map(|buffer| {
        json!({
            "stride": buffer.stride, "step": buffer.feed.step().unwrap_or(Step::Vertex).name()
        })
    });
    let constants = interface.constants.iter().enumerate().map(|(id, constant)| {
        let own = json!({
            "name": *constant.name,
            "id": id,
            "type": types.designator(constant.ty),
            "value": constant.value.as_ref().map(data),
            "documentation": constant.documentation,
        });
        merged(own, members(types, constant.ty))
    });
    let declared = interface
        .declared_groups
        .iter()
        .map(|it| json!({ "group": it.group.index(), "name": *it.name }));
    let mut layouts = Layouts::new(types);
    let blocks: Vec<_> = interface.blocks.iter().map(|block| layouts.block(block)).collect();
    let push = interface.push.as_ref().map(|push| {
        let uniforms = layouts.members(&push.uniforms, Layout::Std430);
        json!({
            "size": push.size,
            "uniforms": uniforms,
            "stages": self::stages(push.stages.iter().copied())
        })
    });
    let resources: Vec<_> = interface.resources.iter().map(|at| layouts.resource(at)).collect();
    let common = json!({
        "format_version": FORMAT_VERSION,
        "name": *interface.name,
        "documentation": interface.documentation,
        "target": target.name(),
        "stages": Vec::from_iter(stages),
        "workgroup_size": interface.workgroup_size,
        "workgroup_constants": interface.workgroup_constants.each_ref().map(Option::as_deref),
        "patch_size": interface.patch_size,
        "shader_table": interface.shader_table.as_ref().map(shader_table),
        "features": features,
        "vertex_inputs": Vec::from_iter(vertex_inputs),
        "vertex_buffers": Vec::from_iter(vertex_buffers),
        "uniform_blocks": blocks,
        "push_constants": push,
        "specialization_constants": Vec::from_iter(constants),
        "declared_groups": Vec::from_iter(declared),
        "resources": resources,
        "bindings": Vec::from_iter(bindings.into_iter().map(|each| binding(each, tables))),
    });
    let own = match (glsl, code.spirv().first()) {
        (Some(glsl), _) => json!({ "glsl": self::glsl(glsl) }),
        (_, Some(spirv)) => json!({ "vulkan_version": VulkanVersion::of(spirv).name() }),
        _ => module(types, interface, wgsl).unwrap_or_default(),
    };
    merged(common, own)
}

/// What only a `define-module` has.
fn module(
    types: &Types,
    interface: &Interface,
    wgsl: Option<&clsl_core::wgsl::Wgsl>,
) -> Option<Value> {
    let (exports, linkage) = (interface.exports.as_ref()?, wgsl?.linkage.as_ref()?);
    let functions = exports.functions.iter().zip(&linkage.exports).map(|(function, wgsl_name)| {
        let parameters = function.parameters.iter();
        let parameters =
            parameters.map(|(name, ty)| json!({ "name": **name, "type": types.designator(*ty) }));
        json!({
            "name": *function.name,
            "wgsl_name": wgsl_name,
            "stage": function.stage.map(Stage::name),
            "parameters": Vec::from_iter(parameters),
            "results": Vec::from_iter(function.results.iter().map(|&ty| types.designator(ty))),
        })
    });
    let metadata = exports.metadata.iter().map(|(key, text)| (key.to_string(), json!(text)));
    Some(json!({ "module": {
        "functions": Vec::from_iter(functions),
        "externals": linkage.externals,
        "discards": linkage.discards,
        "metadata": Map::from_iter(metadata),
    } }))
}

/// Each shader is given by its position among the stages.
fn shader_table(table: &ShaderTable) -> Value {
    let groups = table.groups.iter().map(|&group| match group {
        ShaderGroup::RayGeneration(shader) => json!({ "kind": "ray-generation", "shader": shader }),
        ShaderGroup::Miss(shader) => json!({ "kind": "miss", "shader": shader }),
        ShaderGroup::Callable(shader) => json!({ "kind": "callable", "shader": shader }),
        ShaderGroup::Hit { intersection, any_hit, closest_hit } => json!({
            "kind": "hit",
            "intersection": intersection,
            "any_hit": any_hit,
            "closest_hit": closest_hit,
        }),
    });
    let hit_groups =
        table.hit_groups.iter().map(|(name, offset)| json!({ "name": **name, "offset": offset }));
    json!({
        "groups": Vec::from_iter(groups),
        "hit_groups": Vec::from_iter(hit_groups),
        "recursion_depth": table.recursion_depth,
    })
}

fn glsl(glsl: &Glsl) -> Value {
    let slots = glsl.slots.iter().map(|slot| {
        let kind = match slot.binding.map(|binding| binding.kind) {
            None => "push-constants",
            Some(BindingKind::UniformBlock) => "uniform-block",
            Some(BindingKind::StorageBuffer(_)) => "storage-buffer",
            Some(BindingKind::Image(..)) => "image",
            Some(_) => "texture",
        };
        json!({
            "kind": kind,
            "group": slot.binding.map(|binding| binding.group.index()),
            "binding": slot.binding.map(|binding| binding.number),
            "count": slot.binding.and_then(|binding| binding.count),
            "index": slot.index,
            "name": slot.name,
        })
    });
    json!({
        "version": glsl.version.directive(),
        "slots": Vec::from_iter(slots),
        "uniforms": Vec::from_iter(glsl.uniforms.iter().map(|uniform| uniform.variable())),
        "extensions": glsl.extensions,
        "clip_distances": glsl.clip_distances,
        "has_flat_inputs": glsl.has_flat_inputs,
    })
}

/// The name of the target that `json` is for, if it is a reflection.
pub fn target_in(json: &[u8]) -> Option<String> {
    let json: Value = serde_json::from_slice(json).ok()?;
    json.get("format_version").and(json["target"].as_str()).map(String::from)
}

fn stages(stages: impl IntoIterator<Item = Stage>) -> Vec<&'static str> {
    stages.into_iter().map(Stage::name).collect()
}

fn merged(mut object: Value, more: Value) -> Value {
    if let (Value::Object(object), Value::Object(more)) = (&mut object, more) {
        object.extend(more);
    }
    object
}

fn shape(shape: TextureShape) -> Value {
    json!({
        "dimension": shape.dimension.name(),
        "arrayed": shape.arrayed,
        "multisampled": shape.multisampled,
        "shadow": shape.shadow,
        "texel": shape.texel.name(),
    })
}

fn binding(binding: Binding, tables: &[u32]) -> Value {
    let kind = match binding.kind {
        BindingKind::UniformBlock => json!({ "kind": "uniform-block" }),
        BindingKind::StorageBuffer(access) => {
            json!({ "kind": "storage-buffer", "access": access.name() })
        }
        BindingKind::Texture(of) => json!({ "kind": "texture", "shape": shape(of) }),
        BindingKind::Image(of, format, access) => json!({
            "kind": "image",
            "shape": shape(of),
            "format": format.name(),
            "access": access.name(),
        }),
        BindingKind::SeparateTexture { shape: of, filterable } => {
            json!({ "kind": "separate-texture", "shape": shape(of), "filterable": filterable })
        }
        BindingKind::Sampler { texture, kind } => {
            json!({ "kind": "sampler", "texture": texture, "sampler": kind.name() })
        }
        BindingKind::SharedSampler(kind) => {
            json!({ "kind": "shared-sampler", "sampler": kind.name() })
        }
        BindingKind::AtomicImage(of, format) => {
            json!({ "kind": "atomic-image", "shape": shape(of), "format": format.name() })
        }
        BindingKind::AccelerationStructure => json!({ "kind": "acceleration-structure" }),
        BindingKind::Length { array } => json!({ "kind": "length", "array": array }),
        BindingKind::Zero => json!({ "kind": "zero" }),
        BindingKind::Tables => json!({ "kind": "tables", "words": tables }),
        _ => json!({ "kind": "unknown" }),
    };
    let (group, number) = (binding.group.index(), binding.number);
    merged(
        json!({
            "group": group,
            "binding": number,
            "stages": stages(binding.stages.iter()),
            "count": binding.count,
            "dynamic": binding.dynamic
        }),
        kind,
    )
}

/// The fields that say what the numbers of `ty` mean, if it is an enum.
fn members(types: &Types, ty: Ty) -> Value {
    let Ty::Enum(of) = ty else { return Value::Null };
    let members =
        types[of].members.iter().map(|it| json!({ "name": *it.name, "number": it.number }));
    json!({ "is_flags": types[of].is_flags, "members": Vec::from_iter(members) })
}

fn data(data: &Data) -> Value {
    match data {
        Data::Number(number) => json!(number),
        Data::Long(integer) => json!(integer),
        Data::Parts(parts) => parts.iter().map(self::data).collect(),
    }
}

/// Describes what buffers hold.
struct Layouts<'a> {
    types: &'a Types,
    representation: Representation,
    laid_out: ir::Types,
}

impl<'a> Layouts<'a> {
    fn new(types: &'a Types) -> Self {
        Self { types, representation: Representation::default(), laid_out: ir::Types::default() }
    }

    fn members(&mut self, uniforms: &[Uniform], layout: Layout) -> Value {
        let uniforms = uniforms.iter().map(|uniform| {
            let metadata =
                uniform.metadata.iter().map(|(key, value)| (key.to_string(), json!(value)));
            let own = json!({
                "name": *uniform.name,
                "offset": uniform.offset,
                "value": uniform.value.as_ref().map(data),
                "documentation": uniform.documentation,
                "metadata": Map::from_iter(metadata),
            });
            merged(own, self.stored(uniform.ty, layout))
        });
        uniforms.collect()
    }

    fn block(&mut self, block: &UniformBlock) -> Value {
        json!({
            "group": block.group.index(),
            "binding": block.binding,
            "size": block.size,
            "uniforms": self.members(&block.uniforms, Layout::Std140),
            "stages": stages(block.stages.iter().copied()),
        })
    }

    fn resource(&mut self, resource: &Resource) -> Value {
        let own = json!({
            "name": *resource.name,
            "group": resource.group.index(),
            "binding": resource.binding,
            "access": resource.access.name(),
            "stages": stages(resource.stages.iter().copied()),
            "documentation": resource.documentation,
        });
        let ty = self.types.designator(resource.ty);
        let format = resource.format.map(|format| format.name());
        let kind = match self.types.bound(resource.ty) {
            Ty::Sampler { .. } => json!({ "kind": "sampler", "type": ty }),
            Ty::AccelerationStructure => json!({ "kind": "acceleration-structure", "type": ty }),
            Ty::Texture(_) if resource.attachment.is_some() => {
                json!({ "kind": "subpass-input", "type": ty, "attachment": resource.attachment })
            }
            Ty::Texture(_) => {
                let sampler = resource
                    .sampler
                    .as_ref()
                    .map(|(name, binding)| json!({ "name": **name, "binding": binding }));
                json!({ "kind": "texture", "type": ty, "sampler": sampler })
            }
            Ty::Image(_) => json!({ "kind": "image", "type": ty, "format": format }),
            ty => merged(json!({ "kind": "storage-buffer" }), self.stored(ty, Layout::Std430)),
        };
        merged(own, kind)
    }

    /// A type, with where its parts lie.
    fn stored(&mut self, ty: Ty, layout: Layout) -> Value {
        let types = self.types;
        let of = self.representation.of(ty, types, &mut self.laid_out);
        let own = json!({ "type": types.designator(ty), "size": self.laid_out.size(of, layout) });
        let parts = match (ty, of) {
            (Ty::Struct(declared), ir::Type::Struct(of)) => {
                let slots =
                    types[declared].slots.iter().zip(self.laid_out.member_offsets(of, layout));
                let slots = slots.map(|(slot, offset)| {
                    merged(
                        json!({ "name": *slot.name, "offset": offset }),
                        self.stored(slot.ty, layout),
                    )
                });
                json!({ "slots": Vec::from_iter(slots) })
            }
            (Ty::Slice(array, _), _) => json!({
                "length_offset": 8,
                "element": self.stored(types[array].element, Layout::Std430),
            }),
            (_, ir::Type::Struct(pair)) => {
                json!({ "low_offset": self.laid_out.member_offsets(pair, layout).last() })
            }
            (Ty::Array(array), _) => json!({
                "length": types[array].length,
                "stride": self.laid_out.stride(of, layout),
                "element": self.stored(types[array].element, layout),
            }),
            (Ty::Matrix { .. }, _) => json!({ "stride": self.laid_out.stride(of, layout) }),
            _ => members(types, ty),
        };
        merged(own, parts)
    }
}
