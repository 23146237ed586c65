//! Reads an accessor as numbers, whether it is plain, interleaved, quantised or sparse.

use super::{buffers::Buffers, schema::Accessor};
use crate::fault::{Result, damaged, item};

const BYTE: u32 = 5120;
const UNSIGNED_BYTE: u32 = 5121;
const SHORT: u32 = 5122;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

/// A run of elements in a buffer view.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    count: usize,
    width: usize,
    component_type: u32,
}

impl Accessor {
    /// Components in each element.
    pub fn width(&self) -> usize {
        match self.shape.as_str() {
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            _ => 1,
        }
    }

    /// A stored component as the number that it stands for.
    pub fn normalise(&self) -> impl Fn(f32) -> f32 + Copy + use<> {
        let (largest, least) = match self.component_type {
            BYTE if self.normalized => (127.0, -1.0),
            UNSIGNED_BYTE if self.normalized => (255.0, 0.0),
            SHORT if self.normalized => (32767.0, -1.0),
            UNSIGNED_SHORT if self.normalized => (65535.0, 0.0),
            _ => (1.0, f32::NEG_INFINITY),
        };
        move |stored: f32| if stored / largest < least { least } else { stored / largest }
    }
}

impl Elements<'_> {
    /// Gives `each` the index of the element, that of the component, and its value.
    fn for_each(&self, each: impl FnMut(usize, usize, f64)) {
        match self.component_type {
            BYTE => self.decode(|bytes| i8::from_le_bytes(bytes).into(), each),
            UNSIGNED_BYTE => self.decode(|bytes| u8::from_le_bytes(bytes).into(), each),
            SHORT => self.decode(|bytes| i16::from_le_bytes(bytes).into(), each),
            UNSIGNED_SHORT => self.decode(|bytes| u16::from_le_bytes(bytes).into(), each),
            UNSIGNED_INT => self.decode(|bytes| u32::from_le_bytes(bytes).into(), each),
            _ => self.decode(|bytes| f32::from_le_bytes(bytes).into(), each),
        }
    }

    fn decode<const SIZE: usize>(
        &self,
        value: impl Fn([u8; SIZE]) -> f64,
        mut each: impl FnMut(usize, usize, f64),
    ) {
        for element in 0..self.count {
            let components = self.bytes[element * self.stride..][..self.width * SIZE].as_chunks().0;
            for (component, &bytes) in components.iter().enumerate() {
                each(element, component, value(bytes));
            }
        }
    }
}

impl Buffers<'_> {
    pub fn accessor(&self, index: usize) -> Result<&Accessor> {
        item(&self.document.accessors, index, "accessor")
    }

    fn elements(
        &self,
        (view, offset): (usize, usize),
        component_type: u32,
        [count, width]: [usize; 2],
    ) -> Result<Elements<'_>> {
        let size = match component_type {
            BYTE | UNSIGNED_BYTE => width,
            SHORT | UNSIGNED_SHORT => 2 * width,
            UNSIGNED_INT | FLOAT => 4 * width,
            _ => return Err(damaged(format_args!("there is no component type {component_type}"))),
        };
        let bytes = self.view(view)?.get(offset..).unwrap_or_default();
        let stride = self.document.buffer_views[view].byte_stride.unwrap_or(0).max(size);
        if count > 0 && stride.saturating_mul(count - 1).saturating_add(size) > bytes.len() {
            return Err(damaged(format_args!("an accessor runs past buffer view {view}")));
        }
        Ok(Elements { bytes, stride, count, width, component_type })
    }

    /// A sparse accessor's own elements come last.
    fn for_each(&self, accessor: &Accessor, mut each: impl FnMut(usize, usize, f64)) -> Result<()> {
        let (kind, width) = (accessor.component_type, accessor.width());
        if let Some(view) = accessor.buffer_view {
            let place = (view, accessor.byte_offset);
            self.elements(place, kind, [accessor.count, width])?.for_each(&mut each);
        }
        if let Some(sparse) = &accessor.sparse {
            let [indices, values] =
                [&sparse.indices, &sparse.values].map(|it| (it.buffer_view, it.byte_offset));
            let mut elements = Vec::new();
            self.elements(indices, sparse.indices.component_type, [sparse.count, 1])?
                .for_each(|_, _, element| elements.push(element as usize));
            if elements.iter().any(|&element| element >= accessor.count) {
                return Err(damaged("a sparse accessor sets an element that it lacks"));
            }
            self.elements(values, kind, [sparse.count, width])?
                .for_each(|index, component, value| each(elements[index], component, value));
        }
        Ok(())
    }

    /// Components that the accessor lacks are 1, as a colour's alpha is.
    pub fn vectors<const N: usize>(&self, index: usize, count: usize) -> Result<Vec<[f32; N]>> {
        let accessor = self.accessor(index)?;
        if accessor.count != count {
            let found = accessor.count;
            return Err(damaged(format_args!("accessor {index} has {found} values, not {count}")));
        }
        let (normalise, width) = (accessor.normalise(), accessor.width());
        let mut vectors = vec![std::array::from_fn(|at| f32::from(at >= width)); count];
        self.for_each(accessor, |element, component, value| {
            if let Some(slot) = vectors[element].get_mut(component) {
                *slot = normalise(value as f32);
            }
        })?;
        Ok(vectors)
    }

    pub fn indices(&self, index: usize) -> Result<Vec<u32>> {
        let accessor = self.accessor(index)?;
        let mut indices = vec![0; accessor.count];
        self.for_each(accessor, |element, _, value| indices[element] = value as u32)?;
        Ok(indices)
    }
}
