//! The Fulcrum group of the Create menu.

use crate::{
    catalogue::{self, Item, PREFABS, TEMPLATE},
    colliders::{self, Fit},
    commands::{add, commit, select},
    convert,
    level::{Blank, Level, graph_mut, ground_at, instantiate, outline},
    outcome::{NO_LEVEL, Outcome, complain},
    waypoints::{self, is_path},
};
use fulcrum_bodies::{bounds, set_pose};
use fulcrum_protocol::{Conversion, Holdable, prelude::*};
use fyrox::{
    core::{algebra::Matrix4, futures::executor::block_on, log::Log, uuid::Uuid},
    gui::{
        menu::{MenuItem, MenuItemMessage},
        message::UiMessage,
    },
    scene::{SceneLoader, base::BaseBuilder, pivot::PivotBuilder},
};
use fyroxed_base::{
    Editor, Message, menu::create_menu_item, plugin::EditorPlugin, scene::GameScene,
};
use std::path::{Path, PathBuf};

/// The game reads this from beside its executable, and Export copies it there.
const START_LEVEL: &str = "data/start_level.txt";
/// The corners, in metres, of the room that a cart needs to drive along a new path.
const LANE: [[f32; 3]; 2] = [[-1.5, 0.0, -2.0], [1.5, 2.0, 8.0]];

#[derive(Clone)]
enum Choice {
    NewLevel,
    StartHere,
    Place(Item),
    /// With None, into solid scenery.
    Convert(Option<Conversion>),
    Collider(Fit),
}

#[derive(Default)]
pub struct CreateMenu {
    items: Vec<(Handle<MenuItem>, Choice)>,
    /// Whether the next scene to be shown is a new one from the template.
    is_starting: bool,
    menu: Handle<MenuItem>,
}

impl EditorPlugin for CreateMenu {
    fn on_start(&mut self, editor: &mut Editor) {
        let scripts = editor.engine.serialization_context.clone();
        let place = |item: Item| (item.title(), Choice::Place(item));
        let mut groups = vec![(
            "Level",
            vec![
                ("New from the template".into(), Choice::NewLevel),
                ("Start an export on this one".into(), Choice::StartHere),
            ],
        )];
        groups.extend(
            catalogue::groups(&scripts)
                .into_iter()
                .map(|(group, items)| (group, items.into_iter().map(place).collect())),
        );
        let models: Vec<_> = catalogue::own_models()
            .into_iter()
            .map(|file| place(Item::Prefab { file, is_hung: false }))
            .collect();
        groups.extend((!models.is_empty()).then_some(("Your models", models)));
        let conversions =
            catalogue::conversions(&scripts).into_iter().map(|it| (it.label, Some(it)));
        let conversions = conversions.chain([("Solid scenery", None)]);
        groups.push((
            "Make the selection",
            conversions.map(|(label, it)| (label.into(), Choice::Convert(it))).collect(),
        ));
        groups.push((
            "Fit its collider",
            Fit::ALL.map(|(fit, name)| (name.into(), Choice::Collider(fit))).into(),
        ));

        let ui = editor.engine.user_interfaces.first_mut();
        let mut item =
            |text: &str, items| create_menu_item(text, Uuid::new_v4(), items, &mut ui.build_ctx());
        let mut submenus = Vec::new();
        for (group, choices) in groups {
            let first = self.items.len();
            self.items.extend(
                choices.into_iter().map(|(text, choice)| (item(&text, Vec::new()), choice)),
            );
            submenus.push(item(group, self.items[first..].iter().map(|(item, _)| *item).collect()));
        }
        self.menu = item("Fulcrum", submenus);
        ui.send(editor.menu.create_entity_menu.menu, MenuItemMessage::AddItem(self.menu));
    }

    /// A prefab that the designer saves can be placed at once. From the next start, it is under More.
    fn on_message(&mut self, message: &Message, editor: &mut Editor) {
        let Message::SaveSelectionAsPrefab(file) = message else { return };
        let here = std::env::current_dir().unwrap_or_default();
        let file = file.strip_prefix(here).or(file.strip_prefix(".")).unwrap_or(file);
        let is_listed = |(_, choice): &(_, Choice)| matches!(choice, Choice::Place(Item::Prefab { file: it, .. }) if it == file);
        if file.starts_with(PREFABS) && !self.items.iter().any(is_listed) {
            let ui = editor.engine.user_interfaces.first_mut();
            let item = create_menu_item(
                &catalogue::title(file),
                Uuid::new_v4(),
                Vec::new(),
                &mut ui.build_ctx(),
            );
            ui.send(self.menu, MenuItemMessage::AddItem(item));
            self.items
                .push((item, Choice::Place(Item::Prefab { file: file.into(), is_hung: false })));
        }
    }

    /// The editor's own first view is along the floor, where nothing can be placed by eye, and it
    /// sees a lever's arc on edge.
    fn on_scene_changed(&mut self, editor: &mut Editor) {
        let open = editor.scenes.current_scene_entry_mut().controller.downcast_mut::<GameScene>();
        if let Some(open) = open.filter(|_| std::mem::take(&mut self.is_starting)) {
            open.camera_controller.set_pitch(0.45);
            open.camera_controller.set_yaw(0.4);
            editor.engine.scenes[open.scene].graph[open.camera_controller.pivot]
                .set_position_xyz(-0.9, 1.2, -0.6);
        }
    }

    fn on_ui_message(&mut self, message: &mut UiMessage, editor: &mut Editor) {
        let Some(MenuItemMessage::Click) = message.data() else { return };
        let Some((_, choice)) = self.items.iter().find(|(item, _)| message.destination() == *item)
        else {
            return;
        };
        // The editor's keys, such as undo, work only while the view has the focus.
        editor
            .engine
            .user_interfaces
            .first()
            .send(editor.scene_viewer.frame(), fyrox::gui::widget::WidgetMessage::Focus);
        let outcome = match choice {
            Choice::NewLevel => new_level(editor).inspect(|()| self.is_starting = true),
            Choice::StartHere => start_here(editor),
            Choice::Place(Item::Prefab { file, is_hung }) => place_prefab(editor, file, *is_hung),
            Choice::Place(Item::Script(id, name)) => place_script(editor, id, name),
            Choice::Convert(conversion) => convert::convert(editor, *conversion),
            Choice::Collider(fit) => colliders::refit(editor, *fit),
        };
        if let Err(cause) = outcome {
            complain(editor, &cause);
        }
    }
}

fn new_level(editor: &mut Editor) -> Outcome {
    let is_open =
        |path: &PathBuf| editor.scenes.iter().any(|entry| entry.path.as_ref() == Some(path));
    let mut names = (1..).map(|number| PathBuf::from(format!("data/levels/level_{number}.rgs")));
    let path = names.find(|path| !path.exists() && !is_open(path)).unwrap_or_default();
    let engine = &editor.engine;
    let io = engine.resource_manager.resource_io();
    let (scripts, types) =
        (engine.serialization_context.clone(), engine.dyn_type_constructors.clone());
    let (loader, _) = block_on(SceneLoader::from_file(
        TEMPLATE,
        &*io,
        scripts,
        types,
        engine.resource_manager.clone(),
    ))
    .map_err(|cause| format!("{TEMPLATE}: {cause}"))?;
    std::fs::create_dir_all("data/levels")?;
    editor.message_sender.send(Message::AddScene { scene: block_on(loader.finish()), path });
    Ok(())
}

fn start_here(editor: &mut Editor) -> Outcome {
    let path = editor.scenes.current_scene_entry_ref().path.as_ref();
    let path = path
        .filter(|path| path.is_file() && path.starts_with("data"))
        .ok_or("save the level in the data folder first")?;
    std::fs::write(START_LEVEL, path.to_string_lossy().replace('\\', "/") + "\n")?;
    Log::info(format!("An exported game will start on {}.", path.display()));
    Ok(())
}

/// On what is in the middle of the view, with its -Z side to the camera, to the nearest quarter turn.
fn place_in_view(editor: &mut Editor) -> Outcome<Isometry3<f32>> {
    let level = Level::of(editor).ok_or(NO_LEVEL)?;
    let middle = level.view_size() / 2.0;
    let ray = level.ray(middle);
    let quarter = std::f32::consts::FRAC_PI_2;
    let heading = (ray.dir.x.atan2(ray.dir.z) / quarter).round() * quarter;
    let ground = ground_at(editor, middle).filter(|ground| (ground - ray.origin).norm() < 60.0);
    let ahead = ray.get_point(5.0);
    Ok(Isometry3::new(
        ground.unwrap_or(Vector3::new(ahead.x, 0.0, ahead.z)),
        Vector3::y() * heading,
    ))
}

/// `place`, or the nearest place beside it where `node` is clear of the level's mechanisms.
fn beside_others(level: &Level, node: Handle<Node>, place: Isometry3<f32>) -> Isometry3<f32> {
    // What is not drawn, as logic is not, needs room to be clicked in.
    let room = |node: Handle<Node>, space: &Matrix4<f32>| {
        let place = space.transform_point(&level.graph[node].global_position().into()).coords;
        bounds(level.graph, node, space).or(Some([-0.05, 0.05].map(|it| place.add_scalar(it))))
    };
    let (mechanisms, to_place) =
        (level.nodes().filter(|node| node.script_count() > 0), place.inverse().to_homogeneous());
    let taken: Vec<_> = mechanisms.filter_map(|other| room(other.handle(), &to_place)).collect();
    let needed = match &level.graph[node] {
        path if is_path(path) => Some(LANE.map(Vector3::from)),
        _ if level.graph.traverse_iter(node).any(|(_, it)| it.script_count() > 0) => {
            room(node, &Matrix4::identity())
        }
        _ => None,
    };
    let Some([low, high]) = needed else { return place };
    let mut shifts =
        (0..80).map(|step| Vector3::x() * 0.25 * (step / 2 * (1 - step % 2 * 2)) as f32);
    let is_clear = |shift: &Vector3<f32>| {
        taken.iter().all(|[from, to]| {
            !((low + shift).add_scalar(-0.1) < *to && (high + shift).add_scalar(0.1) > *from)
        })
    };
    place * Isometry3::from(shifts.find(is_clear).unwrap_or_default())
}

/// Names a new node and puts it in the level, in one undo step.
fn finish(editor: &mut Editor, node: Handle<Node>, name: &str, place: Isometry3<f32>) -> Outcome {
    let level = Level::of(editor).ok_or(NO_LEVEL)?;
    let (root, free_name) = (level.root, level.free_name(name));
    let graph = graph_mut(editor).ok_or(NO_LEVEL)?;
    graph.link_nodes(node, root);
    // A model's root is matched by its name, and may have its file's axes.
    let is_model = fulcrum_models::is_model(graph[node].name().as_ref());
    let own =
        if is_model { **graph[node].local_transform().rotation() } else { Default::default() };
    if !is_model {
        graph[node].set_name(free_name);
    }
    set_pose(graph, node, place * own);
    let steps = vec![add(graph, node), select(node)];
    commit(editor, format!("Create {name}"), steps);
    Ok(())
}

fn place_prefab(editor: &mut Editor, file: &Path, is_hung: bool) -> Outcome {
    let mut place = place_in_view(editor)?;
    let level = Level::of(editor).ok_or(NO_LEVEL)?;
    let path = level.selected(is_path).map(|path| path.handle());
    let only_path = Some(level.nodes().filter(|node| is_path(node)).collect::<Vec<_>>())
        .filter(|paths| paths.len() == 1)
        .map(|paths| paths[0].handle());
    if catalogue::is_point(&editor.engine.serialization_context, file) {
        return waypoints::extend(
            editor,
            path.or(only_path).ok_or("select the path that it is for")?,
            place.translation.vector,
        );
    }
    let node = instantiate(editor, file)?;
    let graph = graph_mut(editor).ok_or(NO_LEVEL)?;
    graph.update_hierarchical_data_for_descendants(node);
    let is_loose = graph[node]
        .cast::<RigidBody>()
        .is_some_and(|body| body.body_type() == RigidBodyType::Dynamic);
    if is_hung {
        place.translation.y += 1.2;
    } else if is_loose && graph[node].try_get_script_component::<Holdable>().is_some() {
        place.translation.y -=
            bounds(graph, node, &Matrix4::identity()).map_or(0.0, |[low, _]| low.y);
    }
    place = beside_others(&Level::of(editor).ok_or(NO_LEVEL)?, node, place);
    let graph = graph_mut(editor).ok_or(NO_LEVEL)?;
    let setting = outline(&graph[node]).and_then(|it| it.description().route_setting);
    if let Some((path, setting)) = path.zip(setting) {
        place = waypoints::start_of(graph, path).unwrap_or(place);
        for script in graph[node].scripts_mut() {
            script.field_mut(setting, &mut |field| _ = field.map(|it| it.set(Box::new(path))));
        }
    } else if is_path(&graph[node]) && graph[node].children().is_empty() {
        for ahead in [0.0, 6.0] {
            waypoints::attach(editor, node, Vector3::z() * ahead)?;
        }
    }
    finish(editor, node, &catalogue::title(file), place)
}

fn place_script(editor: &mut Editor, id: &Uuid, name: &str) -> Outcome {
    let place = Isometry3::translation(0.0, 1.0, 0.0) * place_in_view(editor)?;
    let script = editor.engine.serialization_context.script_constructors.try_create(id);
    // The engine can only add a script whose type is known here.
    let mut node = PivotBuilder::new(BaseBuilder::new().with_script(Blank)).build_node();
    node.scripts_mut().zip(script).for_each(|(blank, script)| *blank = script);
    let node = graph_mut(editor).ok_or(NO_LEVEL)?.add_node(node);
    let place = beside_others(&Level::of(editor).ok_or(NO_LEVEL)?, node, place);
    finish(editor, node, name, place)
}
