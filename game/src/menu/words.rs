//! The menus' words, as pictures. The engine's own text has one font, and breaks lines only at spaces.

use fulcrum_lettering::{Align, Block, Style};
use fyrox::{
    asset::untyped::ResourceKind,
    core::uuid::Uuid,
    resource::texture::{
        TextureKind, TextureMinificationFilter, TexturePixelKind, TextureResource,
        TextureResourceExtension,
    },
};
use std::collections::HashMap;

/// A longer text is made smaller, and one of more letters is cut.
const MOST_LINES: f32 = 6.0;
const MOST_LETTERS: usize = 1000;

/// A headset lays its menu out again whenever the pointer moves, so what was used last time is kept.
#[derive(Default)]
pub(super) struct Words {
    pictures: HashMap<String, (Option<TextureResource>, bool)>,
    /// The text that was measured last, and its height.
    measured: (String, f32),
}

fn cut(text: &str) -> &str {
    &text[..text.char_indices().nth(MOST_LETTERS).map_or(text.len(), |(end, _)| end)]
}

fn paint(text: &str, style: Style, size: [f32; 2], side: Align) -> Option<TextureResource> {
    let [width, height] = size.map(|pixels| pixels as u32);
    let mut picture = image::RgbaImage::new(width, height);
    // Left to itself, a line starts on the side that its script is read from.
    Block::fitted(&[(text, style)], size, (side != Align::Left).then_some(side))
        .draw(&mut picture, 0.0);
    let (kind, bytes) = (TextureKind::Rectangle { width, height }, picture.into_raw());
    let texture = TextureResource::from_bytes(
        Uuid::new_v4(),
        kind,
        TexturePixelKind::RGBA8,
        bytes,
        ResourceKind::Embedded,
    )?;
    texture.data_ref().set_minification_filter(TextureMinificationFilter::Linear);
    Some(texture)
}

impl Words {
    /// Call it before each layout.
    pub fn forget_unused(&mut self) {
        self.pictures.retain(|_, (_, is_used)| std::mem::take(is_used));
    }

    /// None if there is nothing to show.
    pub fn picture(
        &mut self,
        text: &str,
        style: Style,
        size: [f32; 2],
        side: Align,
    ) -> Option<TextureResource> {
        if text.is_empty() || size.iter().any(|&pixels| pixels < 1.0) {
            return None;
        }
        let entry = self.pictures.entry(format!("{:?}", (cut(text), style, size, side)));
        let (picture, is_used) =
            entry.or_insert_with(|| (paint(cut(text), style, size, side), true));
        *is_used = true;
        picture.clone()
    }

    /// The room that `text` takes when it is wrapped to `width`, with a little to spare.
    pub fn height(&mut self, text: &str, size: f32, width: f32) -> f32 {
        if self.measured.0 != text {
            let height =
                Block::wrapped(&[(cut(text), Style::new(size, [0; 3]))], width - 4.0, None)
                    .height();
            self.measured = (
                text.into(),
                if text.is_empty() { 0.0 } else { height.min(MOST_LINES * size * 1.25) + 4.0 },
            );
        }
        self.measured.1
    }
}
