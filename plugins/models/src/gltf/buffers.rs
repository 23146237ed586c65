//! The bytes of a document: in its own chunk, in other files, as base64, or packed by meshopt.

use super::schema::{Document, Meshopt};
use crate::{
    fault::{Result, damaged, item},
    files::Files,
};
use meshoptimizer_rs::{Limits, Workspace, codec};
use std::cell::OnceCell;

/// Each buffer is read, and each view unpacked, when it is first wanted. One that stands in for
/// packed data never is.
pub(super) struct Buffers<'a> {
    pub document: &'a Document,
    files: &'a Files<'a>,
    chunk: Option<&'a [u8]>,
    read: Vec<OnceCell<Result<Vec<u8>>>>,
    unpacked: Vec<OnceCell<Result<Vec<u8>>>>,
}

fn cached(
    cell: &OnceCell<Result<Vec<u8>>>,
    make: impl FnOnce() -> Result<Vec<u8>>,
) -> Result<&[u8]> {
    cell.get_or_init(make).as_deref().map_err(Clone::clone)
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, files: &'a Files, chunk: Option<&'a [u8]>) -> Self {
        let read = vec![OnceCell::new(); document.buffers.len()];
        let unpacked = vec![OnceCell::new(); document.buffer_views.len()];
        Self { document, files, chunk, read, unpacked }
    }

    pub fn at_uri(&self, uri: &str) -> Result<Vec<u8>> {
        if let Ok(data) = data_url::DataUrl::process(uri) {
            return Ok(data.decode_to_vec().map_err(damaged)?.0);
        }
        // Some exporters write a file's name as it stands, percent signs and all.
        let decoded = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        self.files.read_beside(&[decoded.into(), uri.into()])
    }

    fn range(&self, buffer: usize, start: usize, length: usize) -> Result<&[u8]> {
        let bytes = match &item(&self.document.buffers, buffer, "buffer")?.uri {
            Some(uri) => cached(&self.read[buffer], || self.at_uri(uri))?,
            None => self.chunk.filter(|_| buffer == 0).unwrap_or_default(),
        };
        let range = bytes.get(start..).and_then(|rest| rest.get(..length));
        range.ok_or_else(|| damaged(format_args!("buffer {buffer} is cut short")))
    }

    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let Some(packed) = &view.extensions.meshopt else {
            return self.range(view.buffer, view.byte_offset, view.byte_length);
        };
        cached(&self.unpacked[index], || {
            unpack(packed, self.range(packed.buffer, packed.byte_offset, packed.byte_length)?)
                .map_err(|cause| damaged(format_args!("meshopt: {cause}")))
        })
    }
}

fn unpack(packed: &Meshopt, bytes: &[u8]) -> std::result::Result<Vec<u8>, meshoptimizer_rs::Error> {
    let Meshopt { count, byte_stride: stride, .. } = *packed;
    let limits = Limits { max_bytes: crate::MOST_FILE_BYTES as usize, ..Limits::default() };
    let space = &mut Workspace::new(limits);
    let mut plain = match packed.mode.as_str() {
        "TRIANGLES" => codec::decode_index_buffer(count, stride, bytes, space)?,
        "INDICES" => codec::decode_index_sequence(count, stride, bytes, space)?,
        _ => codec::decode_vertex_buffer(count, stride, bytes, space)?,
    };
    match packed.filter.as_str() {
        "OCTAHEDRAL" => codec::decode_filter_oct(&mut plain, count, stride, space)?,
        "QUATERNION" => codec::decode_filter_quat(&mut plain, count, stride, space)?,
        "EXPONENTIAL" => codec::decode_filter_exp(&mut plain, count, stride, space)?,
        "COLOR" => codec::decode_filter_color(&mut plain, count, stride, space)?,
        _ => {}
    }
    Ok(plain)
}
