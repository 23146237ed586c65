//! The fonts: an author's own, then the engine's, then the system's.

use cosmic_text::{
    Attrs, Buffer, Family, FontSystem, Metrics, Shaping, SwashCache, Weight,
    fontdb::{ID, Source},
};
use fyrox::{
    core::parking_lot::Mutex,
    gui::font::{BUILT_IN_BOLD, BUILT_IN_FONT},
};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

const LARGEST_FILE: u64 = 64 << 20;

pub(crate) struct Fonts {
    pub system: FontSystem,
    pub glyphs: SwashCache,
    /// The faces that come with the game, the author's first.
    own: Vec<ID>,
    /// How many of those are the author's.
    authors: usize,
}

/// Reading the system's list of fonts takes a while, so there is one for the process.
pub(crate) static FONTS: LazyLock<Mutex<Fonts>> = LazyLock::new(|| {
    let mut system = FontSystem::new();
    let files =
        [&BUILT_IN_FONT, &BUILT_IN_BOLD].into_iter().filter_map(|font| font.data_source.clone());
    let own = files
        .flat_map(|file| system.db_mut().load_font_source(Source::Binary(Arc::new(file.bytes))))
        .collect();
    Mutex::new(Fonts { system, glyphs: SwashCache::new(), own, authors: 0 })
});

impl Fonts {
    /// The family to ask for, and its weights for plain and for bold text.
    pub fn family(&self) -> (String, [Weight; 2]) {
        let faces = || self.own.iter().filter_map(|&id| self.system.db().face(id));
        let name = faces()
            .find_map(|face| face.families.first())
            .map(|it| it.0.clone())
            .unwrap_or_default();
        let nearest = |wanted: Weight| {
            let weights = faces()
                .filter(|face| face.families.iter().any(|it| it.0 == name))
                .map(|it| it.weight);
            weights.min_by_key(|it| it.0.abs_diff(wanted.0)).unwrap_or(wanted)
        };
        let weights = [Weight::NORMAL, Weight::BOLD].map(nearest);
        (name, weights)
    }
}

fn read(file: &Path) -> std::io::Result<Vec<u8>> {
    match file.metadata()?.len() {
        ..=LARGEST_FILE => std::fs::read(file),
        _ => Err(std::io::Error::other("it is over the limit of 64 MiB")),
    }
}

/// Makes the fonts in `folders` the author's, in place of any before. The first by name is the main one.
/// Returns a line for each file that cannot be used.
pub fn use_fonts(folders: impl IntoIterator<Item = PathBuf>) -> Vec<String> {
    let entries = folders.into_iter().flat_map(std::fs::read_dir).flatten().flatten();
    let is_font = |file: &PathBuf| {
        let kind = file.extension().unwrap_or_default();
        file.is_file()
            && ["ttf", "otf", "ttc", "otc"].iter().any(|it| kind.eq_ignore_ascii_case(it))
    };
    let files: BTreeSet<_> = entries.map(|entry| entry.path()).filter(is_font).collect();
    if files.is_empty() {
        return Vec::new();
    }
    let Fonts { system, own, authors, .. } = &mut *FONTS.lock();
    own.drain(..std::mem::take(authors)).for_each(|id| system.db_mut().remove_face(id));
    let mut problems = Vec::new();
    for file in files {
        let faces = read(&file)
            .map(|bytes| system.db_mut().load_font_source(Source::Binary(Arc::new(bytes))));
        let cause = match faces {
            Ok(faces) if faces.is_empty() => "it is not a TrueType or OpenType font".into(),
            Ok(faces) => {
                own.splice(*authors..*authors, faces.iter().copied());
                *authors += faces.len();
                continue;
            }
            Err(cause) => cause.to_string(),
        };
        problems.push(format!("The font {} is left out: {cause}.", file.display()));
    }
    problems
}

/// Which letters of a text can be shown.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Coverage {
    /// Those that no font has.
    pub missing: BTreeSet<char>,
    /// Those that only this computer's own fonts have, which another may lack.
    pub borrowed: BTreeSet<char>,
}

/// Finds the letters of `text` that the game's and the author's fonts lack.
pub fn coverage(text: &str) -> Coverage {
    let mut coverage = Coverage::default();
    // Most text needs no look at the fonts.
    if text.is_ascii() {
        return coverage;
    }
    let mut fonts = FONTS.lock();
    let (family, [weight, _]) = fonts.family();
    let Fonts { system, own, .. } = &mut *fonts;
    let letters: BTreeSet<_> =
        text.chars().filter(|it| !it.is_control() && !it.is_whitespace()).collect();
    let mut buffer = Buffer::new_empty(Metrics::new(20.0, 24.0));
    for letter in letters {
        let has = |font: Arc<cosmic_text::Font>| font.as_swash().charmap().map(letter) != 0;
        if own.iter().any(|&id| system.get_font(id, weight).is_some_and(has)) {
            continue;
        }
        let attributes = Attrs::new().family(Family::Name(&family)).weight(weight);
        buffer.set_text(system, &letter.to_string(), &attributes, Shaping::Advanced, None);
        match buffer.layout_runs().flat_map(|run| run.glyphs).find(|glyph| glyph.w > 0.0) {
            Some(glyph) if glyph.glyph_id == 0 => coverage.missing.insert(letter),
            Some(_) => coverage.borrowed.insert(letter),
            None => false,
        };
    }
    coverage
}
