//! Text in any language, for signs and menus. `cosmic-text` shapes it, wraps it and finds its fonts.

mod block;
mod fonts;

pub use block::{Align, Block, Style};
pub use fonts::{Coverage, coverage, use_fonts};
