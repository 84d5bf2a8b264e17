//! Reads accessors. The `gltf` crate's readers panic on a wrong type or length, and these say
//! which.

use gltf::Accessor;
use gltf::accessor::{DataType, sparse::IndexType};
use gltf::buffer::View;

/// The most elements that an accessor may have. A sparse one need not store them.
pub const LONGEST: usize = 1 << 22;

pub struct Buffers(pub Vec<Vec<u8>>);

/// A run of elements in a buffer view.
struct Run<'a> {
    view: View<'a>,
    offset: usize,
    count: usize,
    width: usize,
    component: DataType,
    is_normalized: bool,
}

impl Buffers {
    pub fn view(&self, view: &View) -> Result<&[u8], String> {
        let rest = self.0[view.buffer().index()].get(view.offset()..);
        let bytes = rest.and_then(|rest| rest.get(..view.length()));
        bytes.ok_or_else(|| format!("buffer view {} runs past its buffer's end", view.index()))
    }

    /// The elements of `accessor`, which must have `N` components.
    pub fn floats<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f32; N]>, String> {
        let all = self.numbers(accessor, N)?;
        Ok(all.as_chunks().0.iter().map(|element| element.map(|it| it as f32)).collect())
    }

    /// Every component of `accessor`, whose elements must have `width` of them.
    pub fn numbers(&self, accessor: &Accessor, width: usize) -> Result<Vec<f64>, String> {
        self.read(accessor, width).map_err(|why| format!("accessor {}: {why}", accessor.index()))
    }

    fn read(&self, accessor: &Accessor, width: usize) -> Result<Vec<f64>, String> {
        let (count, found) = (accessor.count(), accessor.dimensions().multiplicity());
        if found != width {
            return Err(format!("its elements have {found} components, where {width} are needed"));
        }
        if !(1..=LONGEST).contains(&count) {
            return Err(format!("it has {count} elements, and can have from 1 to {LONGEST}"));
        }
        let (component, is_normalized) = (accessor.data_type(), accessor.normalized());
        let run =
            |view, offset, count| Run { view, offset, count, width, component, is_normalized };
        let mut all = match accessor.view() {
            Some(view) => self.run(run(view, accessor.offset(), count))?,
            None => vec![0.0; count * width],
        };
        if let Some(sparse) = accessor.sparse() {
            let (indices, values) = (sparse.indices(), sparse.values());
            let component = match indices.index_type() {
                IndexType::U8 => DataType::U8,
                IndexType::U16 => DataType::U16,
                IndexType::U32 => DataType::U32,
            };
            let of_indices = run(indices.view(), indices.offset(), sparse.count());
            let indices =
                self.run(Run { width: 1, component, is_normalized: false, ..of_indices })?;
            let values = self.run(run(values.view(), values.offset(), sparse.count()))?;
            for (index, value) in indices.into_iter().zip(values.chunks(width)) {
                let element = all.chunks_mut(width).nth(index as usize);
                element.ok_or("a sparse index is past its end")?.copy_from_slice(value);
            }
        }
        match all.iter().all(|number| number.is_finite()) {
            true => Ok(all),
            false => Err("it holds an infinity or a NaN".into()),
        }
    }

    fn run(&self, run: Run) -> Result<Vec<f64>, String> {
        let Run { view, offset, count, width, component, is_normalized } = run;
        let (bytes, size) = (self.view(&view)?, width * component.size());
        let elements = (0..count).map(|index| {
            let start = offset.saturating_add(index * view.stride().unwrap_or(size));
            let element = bytes.get(start..).and_then(|rest| rest.get(..size));
            element.ok_or_else(|| format!("it runs past the end of buffer view {}", view.index()))
        });
        let elements: Vec<_> = elements.collect::<Result<_, _>>()?;
        let components = elements.iter().flat_map(|element| element.chunks(component.size()));
        Ok(components.map(|bytes| number(bytes, component, is_normalized)).collect())
    }
}

fn number(bytes: &[u8], ty: DataType, is_normalized: bool) -> f64 {
    let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u32::from(byte));
    let (value, one) = match ty {
        DataType::F32 => return f32::from_bits(bits).into(),
        DataType::I8 => ((bits as i8).into(), i8::MAX.into()),
        DataType::I16 => ((bits as i16).into(), i16::MAX.into()),
        DataType::U8 => (bits.into(), u8::MAX.into()),
        DataType::U16 => (bits.into(), u16::MAX.into()),
        DataType::U32 => (f64::from(bits), f64::from(u32::MAX)),
    };
    if is_normalized { (value / one).max(-1.0) } else { value }
}
