//! The `check` command.

mod model;

use crate::{AddOwn, levels::Level};
use fulcrum_check::{
    Kind, Problem, Severity, check_assets, check_imports, check_layout, check_parts, check_scripts,
    lost_scripts,
};
use fulcrum_mission::Finish;
use fyrox::{
    core::futures::executor::block_on,
    engine::{Engine, executor::Executor},
    scene::Scene,
};
use std::{
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

/// What is wrong with a level that has just been loaded from `path`, apart from what its scripts say.
pub(crate) fn level_problems(
    engine: &Engine,
    path: &Path,
    Scene { graph, .. }: &Scene,
) -> Vec<Problem> {
    let (resources, root) = (&engine.resource_manager, graph.get_root());
    let file = block_on(resources.resource_io().load_file(path)).unwrap_or_default();
    [
        lost_scripts(&file, graph),
        check_assets(graph, root, resources),
        check_parts(graph, root),
        check_layout(graph, root, Kind::of(path)),
    ]
    .concat()
}

/// All that is wrong with a level, and the levels that it leads to.
pub(crate) fn problems(name: &Path, add_own: AddOwn) -> Result<(Vec<Problem>, Vec<Level>), String> {
    let (mut engine, mut assets) = (Executor::new(None), crate::assets());
    let found = Level::find(&mut assets, name)?;
    if found.is_built_in() && name.extension().is_some() {
        return Err(format!("there is no file '{}' here.", name.display()));
    }
    let (path, twins) = (found.path, assets.twins().to_vec());
    assets.clone().install(&mut engine);
    crate::add_plugins(&mut engine, &Default::default());
    add_own(&mut engine, &Default::default());
    let mut level = fulcrum_assets::load_level(&engine, &path)
        .map_err(|cause| format!("{}: {cause}", name.display()))?;
    level.graph.update_hierarchical_data();
    let mut problems = level_problems(&engine, &path, &level);
    problems.extend(check_scripts(&level.graph, level.graph.get_root(), Kind::of(&path)));
    problems.extend(check_imports(&level.graph, level.graph.get_root(), &twins));
    let root = &level.graph[level.graph.get_root()];
    let unusable = |text| Problem::new(Severity::Warning, "Level", root, text);
    problems.extend(assets.use_fonts().into_iter().map(unusable));
    let mut next_levels = Vec::new();
    for node in level.graph.linear_iter() {
        let next = node
            .try_get_script::<Finish>()
            .map(|it| it.next_level.trim())
            .filter(|it| !it.is_empty());
        match next.map(|next| Level::find_beside(&mut assets, found.key.as_ref(), next.as_ref())) {
            Some(Ok(next)) => next_levels.push(next),
            Some(Err(cause)) => problems.push(Problem::new(Severity::Error, "Finish", node, cause)),
            None => {}
        }
    }
    problems.sort_by_key(|problem| problem.severity);
    Ok((problems, next_levels))
}

/// The lines to print about a file, and whether any is an error.
fn report(file: &Path, add_own: AddOwn) -> Result<(Vec<String>, bool), String> {
    if fulcrum_models::is_model(file) {
        return Ok((model::describe(file)?, false));
    }
    let (problems, _) = problems(file, add_own)?;
    let mut lines: Vec<_> = problems.iter().map(Problem::to_string).collect();
    lines.extend(problems.is_empty().then(|| "no problems".into()));
    Ok((lines, problems.iter().any(|problem| problem.severity == Severity::Error)))
}

pub(crate) fn run(files: &[PathBuf], add_own: AddOwn) -> ExitCode {
    let mut worst = 0;
    for file in files {
        worst = worst.max(match report(file, add_own) {
            Ok((lines, has_error)) => {
                // A reader may stop early, as `head` does.
                let _ = lines
                    .iter()
                    .try_for_each(|line| writeln!(std::io::stdout(), "{}: {line}", file.display()));
                has_error.into()
            }
            Err(cause) => {
                eprintln!("fulcrum: {cause}");
                2
            }
        });
    }
    worst.into()
}
