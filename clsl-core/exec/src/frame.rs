//! Gives values their cells, and finds the parts of a value among cells and in buffers.

use rustc_hash::FxHashMap;

use super::code::{At, Operand, Placed, UNSET};
use super::{Error, ErrorKind};
use base::arena::Handle;
use ir::meaning::Bits;
use ir::{Constant, ConstantData, Layout, Module, Type};

/// The most cells that the invocations which run together may have: 256 MiB.
pub(super) const MOST_CELLS: usize = 1 << 25;

pub(super) fn too_large() -> Error {
    let text =
        format!("the module's values hold more than {MOST_CELLS} scalars, the executor's limit");
    Error::new(ErrorKind::Limit, text)
}

pub(super) struct Frame<'m> {
    module: &'m Module,
    pub cells: Vec<Bits>,
    /// For each struct, the cell that each member starts at, and then its size.
    structs: Vec<Vec<u32>>,
    constants: FxHashMap<Handle<Constant>, At>,
}

impl<'m> Frame<'m> {
    pub fn new(module: &'m Module) -> Self {
        let mut frame = Self {
            module,
            cells: Vec::new(),
            structs: Vec::new(),
            constants: FxHashMap::default(),
        };
        for (_, declared) in module.types.structs().iter() {
            let mut starts = vec![0];
            for member in &declared.members {
                starts.push(starts[starts.len() - 1] + frame.count(member.ty));
            }
            frame.structs.push(starts);
        }
        frame
    }

    /// How many cells a value has. A pointer, a texture or an image has one.
    pub fn count(&self, ty: Type) -> u32 {
        let types = &self.module.types;
        match ty {
            Type::Void => 0,
            Type::RayQuery => super::ray_queries::CELLS,
            Type::Vector(_, width) => width.into(),
            Type::Matrix { columns, rows, .. } => (columns * rows).into(),
            Type::Array(array) => {
                self.count(types[array].element) * types[array].length.unwrap_or(0)
            }
            Type::Struct(of) => self.structs[of.index()][types[of].members.len()],
            _ => 1,
        }
    }

    /// Where a part starts: in halves if there is a layout, and otherwise in cells.
    pub fn part_offset(&self, ty: Type, index: u32, layout: Option<Layout>) -> u32 {
        let types = &self.module.types;
        match (ty, layout) {
            (Type::Struct(of), None) => self.structs[of.index()][index as usize],
            (Type::Struct(of), Some(layout)) => {
                types.member_offsets(of, layout)[index as usize] / 2
            }
            (Type::Vector(scalar, _), Some(_)) => scalar.size() / 2 * index,
            (_, Some(layout)) => types.stride(ty, layout) / 2 * index,
            (_, None) => types.part(ty, 0).map_or(0, |part| self.count(part)) * index,
        }
    }

    pub fn allocate(&mut self, ty: Type) -> Result<Operand, Error> {
        let (at, count) = (self.cells.len(), self.count(ty));
        if at + count as usize > MOST_CELLS {
            return Err(too_large());
        }
        self.cells.resize(at + count as usize, UNSET);
        Ok(Operand { at: at as At, count, ty })
    }

    /// A new cell that always holds `bits`.
    pub fn fixed(&mut self, bits: Bits) -> At {
        self.cells.push(bits);
        self.cells.len() as At - 1
    }

    pub fn constant(&mut self, constant: Handle<Constant>) -> Result<At, Error> {
        if let Some(&at) = self.constants.get(&constant) {
            return Ok(at);
        }
        let at = self.allocate(self.module.constants[constant].ty)?.at;
        self.fill(at as usize, constant);
        self.constants.insert(constant, at);
        Ok(at)
    }

    /// Writes a constant's cells from `at`, and gives the position after them.
    fn fill(&mut self, at: usize, constant: Handle<Constant>) -> usize {
        let Constant { ty, data } = &self.module.constants[constant];
        let end = at + self.count(*ty) as usize;
        match data {
            ConstantData::Scalar(literal) => self.cells[at] = literal.bits(),
            ConstantData::Zero => self.cells[at..end].fill(0),
            ConstantData::Parts(parts) => {
                return parts.iter().fold(at, |at, &part| self.fill(at, part));
            }
        }
        end
    }

    /// Where each scalar of a value lies in a buffer.
    pub fn placing(&self, ty: Type, layout: Layout) -> Vec<Placed> {
        let types = &self.module.types;
        let moved = |part: &[Placed], by: u32| -> Vec<_> {
            part.iter().map(|&placed| Placed { at: placed.at + by, ..placed }).collect()
        };
        match ty {
            Type::Scalar(scalar) => vec![Placed { at: 0, size: scalar.size() as u8 / 2 }],
            Type::Struct(of) => {
                let members = types[of].members.iter().zip(types.member_offsets(of, layout));
                members
                    .flat_map(|(it, offset)| moved(&self.placing(it.ty, layout), offset / 2))
                    .collect()
            }
            _ => {
                let part = types.part(ty, 0).map_or(Vec::new(), |part| self.placing(part, layout));
                let (count, stride) = (types.part_count(ty), self.part_offset(ty, 1, Some(layout)));
                (0..count.unwrap_or(0)).flat_map(|index| moved(&part, stride * index)).collect()
            }
        }
    }
}
