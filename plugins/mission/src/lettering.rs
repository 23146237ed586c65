//! Draws a sign's words into a texture. A render target would have no mipmaps, and would shimmer.

use fontdue::layout::{CoordinateSystem, Layout, LayoutSettings, TextStyle};
use fyrox::{
    asset::untyped::ResourceKind,
    core::{algebra::Vector2, uuid::Uuid},
    gui::font::{BUILT_IN_BOLD, BUILT_IN_FONT},
    resource::texture::{
        CompressionOptions, TextureImportOptions, TextureResource, TextureResourceExtension,
    },
};
use image::{Pixel, Rgba, RgbaImage};

/// Pixels along the longer side.
const LENGTH: f32 = 640.0;
/// Letters beyond this many are left off.
const MOST_LETTERS: usize = 2000;
const BOARD: Rgba<u8> = Rgba([34, 44, 52, 255]);
/// Of the title, and of the text.
const INKS: [[u8; 3]; 2] = [[244, 200, 60], [240, 238, 228]];

pub(crate) fn paint([title, text]: &[String; 2], metres: Vector2<f32>) -> Option<TextureResource> {
    let size = (metres / metres.max() * LENGTH).map(|side| side.max(16.0));
    let (bold, plain) = (BUILT_IN_BOLD.resource(), BUILT_IN_FONT.resource());
    let (bold, plain) = (bold.data_ref(), plain.data_ref());
    let fonts = [bold.inner.as_ref()?, plain.inner.as_ref()?];
    let (margin, mut layout) = (size.min() * 0.07, Layout::new(CoordinateSystem::PositiveYDown));
    let parts =
        [title.clone() + if title.is_empty() || text.is_empty() { "" } else { "\n" }, text.clone()];
    let parts = parts.map(|part| part.chars().take(MOST_LETTERS).collect::<String>());
    let room = size.add_scalar(-2.0 * margin);
    let longest_word = parts
        .iter()
        .flat_map(|part| part.split_whitespace())
        .map(|word| word.chars().count())
        .max();
    let largest = room.y.min(room.x / longest_word.unwrap_or(1).min(20) as f32 * 1.2);
    for pixels in (0..40).map(|step| largest * 0.92f32.powi(step)) {
        let (max_width, max_height) = (Some(room.x), Some(room.y));
        let vertical_align = fontdue::layout::VerticalAlign::Middle;
        layout.reset(&LayoutSettings {
            x: margin,
            y: margin,
            max_width,
            max_height,
            vertical_align,
            ..Default::default()
        });
        layout.append(&fonts, &TextStyle::new(&parts[0], pixels * 1.3, 0));
        layout.append(&fonts, &TextStyle::new(&parts[1], pixels, 1));
        if layout.height() <= room.y {
            break;
        }
    }
    let mut picture = RgbaImage::from_pixel(size.x as u32, size.y as u32, BOARD);
    for glyph in layout.glyphs().iter().filter(|glyph| !glyph.parent.is_control()) {
        let (shape, coverage) = fonts[glyph.font_index].rasterize_config(glyph.key);
        let [red, green, blue] = INKS[glyph.font_index];
        for (index, alpha) in coverage.into_iter().enumerate() {
            let (x, y) =
                (glyph.x + (index % shape.width) as f32, glyph.y + (index / shape.width) as f32);
            if let Some(pixel) = picture.get_pixel_mut_checked(x as u32, y as u32) {
                pixel.blend(&Rgba([red, green, blue, alpha]));
            }
        }
    }
    // The engine's quad has its first row at the bottom.
    image::imageops::flip_vertical_in_place(&mut picture);
    // The engine makes mipmaps only for a file.
    let mut file = std::io::Cursor::new(Vec::new());
    picture.write_to(&mut file, image::ImageFormat::Bmp).ok()?;
    let options =
        TextureImportOptions::default().with_compression(CompressionOptions::NoCompression);
    TextureResource::load_from_memory(
        Uuid::new_v4(),
        ResourceKind::Embedded,
        file.get_ref(),
        options,
    )
    .ok()
}
