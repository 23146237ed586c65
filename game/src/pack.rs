//! The `pack` command: a folder with the game, and an author's levels and assets.

use crate::{
    AddOwn,
    course::{self, CourseFile},
    levels::Level,
};
use fulcrum_check::Severity;
use fyrox::walkdir::WalkDir;
use std::{
    error::Error,
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

/// What a level, a model or a material can refer to. Nothing else in the author's folder is copied.
const KINDS: &str = "rgs glb gltf bin fbx png jpg jpeg tga bmp gif tif tiff dds webp ktx2 wav ogg flac mp3 hrir \
    ttf otf ttc otc shader material curve crv anim ui tileset meta options";
const MOST_FILES: usize = 50_000;

#[derive(clap::Args)]
pub(crate) struct Pack {
    /// A new or empty folder to write
    folder: PathBuf,
    /// The levels of the title menu, in order: .rgs files of one data folder, or names of those that come with the game
    #[arg(required = true)]
    levels: Vec<PathBuf>,
    /// The heading of the title menu. With none, it is the folder's name
    #[arg(long)]
    title: Option<String>,
    /// A line under that heading
    #[arg(long, default_value = "")]
    note: String,
    /// The game to put in it, in place of this one: fulcrum.exe, to pack for Windows from Linux
    #[arg(long, value_name = "FILE")]
    game: Option<PathBuf>,
}

/// The folder whose assets come with a level's file.
fn project_of(file: &Path) -> &Path {
    file.ancestors()
        .skip(1)
        .find(|folder| folder.ends_with("data"))
        .or(file.parent())
        .unwrap_or(file)
}

/// The files of a project that a pack needs, by their paths within it.
fn assets_in(project: &Path) -> Result<Vec<PathBuf>, Box<dyn Error>> {
    let entries = WalkDir::new(project).follow_links(true).sort_by_file_name().into_iter();
    let shown = entries
        .filter_entry(|it| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files = Vec::new();
    for (count, entry) in shown.enumerate() {
        if count > MOST_FILES {
            return Err(format!(
                "{} has over {MOST_FILES} files. Put the course in a data folder of its own.",
                project.display()
            )
            .into());
        }
        let entry = entry?;
        let (path, kind) =
            (entry.path().strip_prefix(project)?, entry.path().extension().unwrap_or_default());
        // A font's licence goes with it.
        let is_asset = path.starts_with("fonts")
            || KINDS.split_whitespace().any(|it| kind.eq_ignore_ascii_case(it));
        if entry.file_type().is_file() && is_asset {
            files.push(path.to_owned());
        }
    }
    Ok(files)
}

/// Checks each level, and those that they lead to. Returns whether none has an error.
fn are_sound(
    mut levels: Vec<Level>,
    project: Option<&Path>,
    add_own: AddOwn,
) -> Result<bool, String> {
    let (mut index, mut is_sound) = (0, true);
    while let Some(level) = levels.get(index).cloned() {
        let file = Path::new(&level.key);
        if !level.is_built_in() && Some(project_of(file)) != project {
            return Err(format!(
                "{} is not in the first level's data folder. Move it in there.",
                file.display()
            ));
        }
        let (problems, next) = crate::check::problems(file, add_own)?;
        problems.iter().for_each(|problem| eprintln!("{}: {problem}", file.display()));
        is_sound &= problems.iter().all(|problem| problem.severity != Severity::Error);
        for next in next {
            if levels.iter().all(|known| known.key != next.key) {
                levels.push(next);
            }
        }
        index += 1;
    }
    Ok(is_sound)
}

fn write(
    into: &Path,
    flags: &Pack,
    project: Option<&Path>,
    levels: &[Level],
) -> Result<(), Box<dyn Error>> {
    let copy = |from: &Path, to: PathBuf| {
        let copied = fs::create_dir_all(to.with_file_name("")).and_then(|()| fs::copy(from, to));
        copied.map(drop).map_err(|cause| format!("{}: {cause}", from.display()))
    };
    let game = flags.game.clone().map_or_else(std::env::current_exe, Ok)?;
    copy(&game, into.join(game.file_name().unwrap_or_default()))?;
    let data = into.join("data");
    fs::create_dir_all(&data)?;
    if let Some(project) = project {
        assets_in(project)?
            .iter()
            .try_for_each(|file| copy(&project.join(file), data.join(file)))?;
    }
    let within = |level: &Level| {
        let file = project.and_then(|project| Path::new(&level.key).strip_prefix(project).ok());
        file.map_or(level.key.clone(), |file| file.to_string_lossy().replace('\\', "/")).into()
    };
    let name = flags.folder.file_name().unwrap_or_default().display().to_string();
    let course = CourseFile::new(
        flags.title.clone().unwrap_or(name),
        flags.note.clone(),
        levels.iter().map(within).collect(),
    );
    fs::write(data.join(course::FILE), toml::to_string(&course)?)?;
    Ok(fs::write(into.join("LICENSE.txt"), include_str!("../../LICENSE"))?)
}

pub(crate) fn run(flags: &Pack, add_own: AddOwn) -> Result<ExitCode, Box<dyn Error>> {
    let folder = std::path::absolute(&flags.folder)?;
    if folder.exists() && !fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(
            format!("{} is not an empty folder. Give a new one.", flags.folder.display()).into()
        );
    }
    let mut assets = crate::assets();
    let levels = flags
        .levels
        .iter()
        .map(|name| Level::find(&mut assets, name))
        .collect::<Result<Vec<_>, _>>()?;
    let project = levels
        .iter()
        .find(|level| !level.is_built_in())
        .map(|level| project_of(level.key.as_ref()));
    if !are_sound(levels.clone(), project, add_own)? {
        eprintln!("fulcrum: nothing was packed. Mend the errors above.");
        return Ok(ExitCode::FAILURE);
    }
    // It is made under a hidden name, so that a failure leaves nothing, and so that it does not pack itself.
    let parent = folder.parent().unwrap_or(&folder);
    fs::create_dir_all(parent)?;
    let draft = tempfile::tempdir_in(parent)?;
    let whole = draft.path().join("pack");
    write(&whole, flags, project, &levels)?;
    if folder.exists() {
        fs::remove_dir(&folder)?;
    }
    fs::rename(whole, &folder)?;
    println!(
        "The course is in {}. Copy that folder to a PC, and start the game in it.",
        flags.folder.display()
    );
    Ok(ExitCode::SUCCESS)
}
