//! Image files as textures: PNG, JPEG, WebP, KTX2 and whatever else the engine reads.

use crate::fault::{Limit, Result, quote};
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use fyrox::resource::texture::{Texture, TextureImportOptions, TextureResource};
use image::{ExtendedColorType, ImageFormat, ImageReader};
use std::{borrow::Cow, io::Cursor};

const KTX2: &[u8] = b"\xABKTX 20\xBB";

/// An image that has been read, and not yet decoded.
pub(crate) struct Picture<'a> {
    pub name: String,
    pub bytes: Cow<'a, [u8]>,
}

/// Refuses pictures that are too large, from their headers alone.
pub(crate) fn check_sizes<'a>(pictures: impl Iterator<Item = &'a Picture<'a>>) -> Result<()> {
    let mut pixels = 0;
    for (width, height) in pictures.filter_map(Picture::size) {
        Limit::TEXTURE_SIDE.check(width.max(height).into())?;
        pixels += u64::from(width) * u64::from(height);
    }
    Limit::PIXELS.check(pixels)
}

impl Picture<'_> {
    fn size(&self) -> Option<(u32, u32)> {
        if self.bytes.starts_with(KTX2) {
            return Some(Transcoder::new(&self.bytes).ok()?.base_dimensions());
        }
        // TGA has no signature.
        let mut reader = ImageReader::with_format(Cursor::new(&self.bytes), ImageFormat::Tga);
        reader.no_limits();
        let reader = reader.with_guessed_format().ok()?;
        reader.into_dimensions().ok()
    }

    /// The error is a warning.
    pub fn decode(
        &self,
        options: TextureImportOptions,
    ) -> std::result::Result<TextureResource, String> {
        let plain = match self.bytes.starts_with(KTX2) {
            true => self.transcode().map(Cow::Owned),
            false => Ok(Cow::Borrowed(&*self.bytes)),
        };
        let texture = plain.and_then(|bytes| {
            Texture::load_from_memory(&bytes, options).map_err(|cause| cause.to_string())
        });
        texture.map(TextureResource::new_embedded).map_err(|cause| {
            format!(
                "the texture '{}' is left out, because it cannot be decoded ({}). Save it again as PNG.",
                quote(&self.name),
                quote(cause)
            )
        })
    }

    /// As BMP, because the engine makes mipmaps only of an image file.
    fn transcode(&self) -> std::result::Result<Vec<u8>, String> {
        let describe = |cause| format!("KTX2: {cause:?}");
        let source = Transcoder::new(&self.bytes).map_err(describe)?;
        let pixels =
            source.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(describe)?;
        let ((width, height), mut file) = (source.base_dimensions(), Cursor::new(Vec::new()));
        let kind = ExtendedColorType::Rgba8;
        image::write_buffer_with_format(&mut file, &pixels, width, height, kind, ImageFormat::Bmp)
            .map_err(|cause| cause.to_string())?;
        Ok(file.into_inner())
    }
}
