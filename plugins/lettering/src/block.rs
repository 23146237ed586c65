//! Text that has been wrapped to a width.

use crate::fonts::{FONTS, Fonts};
pub use cosmic_text::Align;
use cosmic_text::{Attrs, Buffer, Color, Family, Metrics, Shaping, Wrap};
use image::{Pixel, Rgba, RgbaImage};

/// From one line to the next, in heights of the letters.
const LEADING: f32 = 1.22;
/// Pixels. No letter is made smaller.
const SMALLEST: f32 = 4.0;

/// How some words look.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Style {
    size: f32,
    colour: [u8; 3],
    is_bold: bool,
}

impl Style {
    /// Plain letters, `size` pixels to the em, in an sRGB colour.
    pub fn new(size: f32, colour: [u8; 3]) -> Self {
        Self { size, colour, is_bold: false }
    }

    /// The same in bold, if the font has that.
    pub fn bold(self) -> Self {
        Self { is_bold: true, ..self }
    }
}

/// Lines of text, ready to be drawn.
pub struct Block {
    buffer: Buffer,
    scale: f32,
}

impl Block {
    /// Wraps the words to `width` pixels.
    pub fn wrapped(words: &[(&str, Style)], width: f32, align: Option<Align>) -> Self {
        Self::new(words, (width, align), 1.0, Wrap::WordOrGlyph)
    }

    /// Wraps them, and makes them smaller if they would not fit a box of this size otherwise.
    pub fn fitted(
        words: &[(&str, Style)],
        [width, height]: [f32; 2],
        align: Option<Align>,
    ) -> Self {
        let fits = |scale| {
            let block = Self::new(words, (width, align), scale, Wrap::Word);
            (block.height() <= height && block.width() <= width).then_some(block)
        };
        if let Some(block) = fits(1.0) {
            return block;
        }
        let least = SMALLEST / words.iter().map(|(_, style)| style.size).fold(SMALLEST, f32::max);
        let (mut low, mut high, mut best) = (least, 1.0, None);
        while high > 1.05 * low {
            let middle = (low * high).sqrt();
            match fits(middle) {
                Some(block) => (low, best) = (middle, Some(block)),
                None => high = middle,
            }
        }
        best.unwrap_or_else(|| Self::new(words, (width, align), least, Wrap::WordOrGlyph))
    }

    fn new(
        words: &[(&str, Style)],
        (width, align): (f32, Option<Align>),
        scale: f32,
        wrap: Wrap,
    ) -> Self {
        let mut fonts = FONTS.lock();
        let (family, weights) = fonts.family();
        let metrics = |size: f32| Metrics::relative((size * scale).clamp(1.0, 1000.0), LEADING);
        let plain = Attrs::new().family(Family::Name(&family));
        let spans = words.iter().filter(|(text, _)| !text.is_empty()).map(|&(text, style)| {
            let [red, green, blue] = style.colour;
            let attributes = plain.clone().weight(weights[usize::from(style.is_bold)]);
            (text, attributes.metrics(metrics(style.size)).color(Color::rgb(red, green, blue)))
        });
        let mut buffer =
            Buffer::new_empty(metrics(words.last().map_or(1.0, |(_, style)| style.size)));
        buffer.set_wrap(&mut fonts.system, wrap);
        buffer.set_size(&mut fonts.system, Some(width), None);
        buffer.set_rich_text(&mut fonts.system, spans, &plain, Shaping::Advanced, align);
        Self { buffer, scale }
    }

    /// Pixels from the top of its first line to the bottom of its last.
    pub fn height(&self) -> f32 {
        self.buffer.layout_runs().last().map_or(0.0, |line| line.line_top + line.line_height)
    }

    fn width(&self) -> f32 {
        self.buffer.layout_runs().map(|line| line.line_w).fold(0.0, f32::max)
    }

    /// The share of their styles' sizes that its letters have.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Draws it with its left edge at `left`, midway between the picture's top and bottom.
    pub fn draw(&self, picture: &mut RgbaImage, left: f32) {
        let top = ((picture.height() as f32 - self.height()) / 2.0).max(0.0);
        let Fonts { system, glyphs, .. } = &mut *FONTS.lock();
        self.buffer.draw(system, glyphs, Color::rgb(255, 255, 255), |x, y, _, _, colour| {
            let (x, y) = (x + left as i32, y + top as i32);
            if let Some(pixel) =
                picture.get_pixel_mut_checked(x as u32, y as u32).filter(|_| colour.a() > 0)
            {
                pixel.blend(&Rgba(colour.as_rgba()));
            }
        });
        // Signs come in every size, so few glyphs are wanted twice.
        if glyphs.image_cache.len() > 4096 {
            glyphs.image_cache.clear();
        }
    }
}
