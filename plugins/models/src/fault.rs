//! Why a model is refused, in one short line: the cause, and then the remedy.

use std::fmt::{self, Display};

/// Characters that are quoted from a file or a decoder, at most.
const LONGEST_QUOTE: usize = 120;

#[derive(Clone, Debug)]
pub(crate) struct Fault(pub String);

pub(crate) type Result<T> = std::result::Result<T, Fault>;

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Text from a file or a decoder, made fit for one line.
pub(crate) fn quote(text: impl Display) -> String {
    let text = text.to_string();
    let mut letters = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    let start: String = letters.by_ref().take(LONGEST_QUOTE).collect();
    if letters.next().is_some() { start + "…" } else { start }
}

pub(crate) fn damaged(cause: impl Display) -> Fault {
    Fault(format!("it is damaged ({}). Export it again.", quote(cause)))
}

/// The item that an index in the file stands for.
pub(crate) fn item<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index).ok_or_else(|| damaged(format_args!("there is no {kind} {index}")))
}

/// The most of something that one model may ask for.
pub(crate) struct Limit {
    pub most: u64,
    what: &'static str,
    remedy: &'static str,
}

const SPLIT: &str = "Simplify it, or split it into several files.";
const SHRINK: &str = "Make its textures smaller.";

impl Limit {
    pub const BYTES: Self = Self::new(crate::MOST_FILE_BYTES, "bytes of data", SPLIT);
    pub const TRIANGLES: Self = Self::new(50_000_000, "triangles", SPLIT);
    pub const VERTICES: Self = Self::new(50_000_000, "vertices", SPLIT);
    pub const NODES: Self = Self::new(100_000, "nodes", "Join some of its objects.");
    pub const DEPTH: Self = Self::new(500, "nodes one inside another", "Flatten its hierarchy.");
    pub const KEYS: Self =
        Self::new(20_000_000, "animated values", "Export fewer clips, or fewer samples.");
    /// These two are the engine's own.
    pub const JOINTS: Self =
        Self::new(255, "joints that move one surface", "Split the mesh, or use fewer bones.");
    pub const MORPHS: Self = Self::new(128, "shape keys on one mesh", "Remove some.");
    pub const TEXTURE_SIDE: Self = Self::new(16_384, "pixels along a texture's side", SHRINK);
    pub const PIXELS: Self = Self::new(1 << 31, "pixels of texture", SHRINK);

    const fn new(most: u64, what: &'static str, remedy: &'static str) -> Self {
        Self { most, what, remedy }
    }

    pub fn check(&self, wanted: u64) -> Result<()> {
        let Self { most, what, remedy } = self;
        if wanted <= *most {
            return Ok(());
        }
        Err(Fault(format!("it asks for {wanted} {what}, and the limit is {most}. {remedy}")))
    }
}
