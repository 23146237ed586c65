//! Shows a designer the live signals: a line along each wire, and a label over each target.

use fulcrum_bodies::{bounds, set_pose};
use fulcrum_mission::Sign;
use fulcrum_protocol::{PlaySpace, Received, is_on, prelude::*};
use fyrox::{
    core::{algebra::Matrix4, color::Color},
    scene::{
        Scene,
        base::BaseBuilder,
        debug::Line,
        mesh::{Mesh, MeshBuilder},
    },
};
use std::collections::HashMap;

const OFF: Color = Color::opaque(255, 40, 40);
const ON: Color = Color::opaque(40, 255, 80);
/// Only the nearest targets are labelled, or the labels would hide each other.
const MOST_LABELS: usize = 8;
const MOST_ROWS: usize = 6;
/// A label's width as a share of its distance, which keeps it legible in a headset.
const WIDTH: f32 = 0.3;
/// Metres. A label is never further than this, so that little can come in front of it.
const FURTHEST: f32 = 1.5;

#[derive(Default)]
pub(crate) struct Signals {
    pub is_shown: bool,
    scene: Handle<Scene>,
    /// For each target, the node that shows its label, and the words on that.
    labels: HashMap<Handle<Node>, (Handle<Node>, [String; 2])>,
    frames: usize,
}

/// The middle of what is seen of a node.
fn anchor(graph: &Graph, node: Handle<Node>) -> Vector3<f32> {
    let middle = bounds(graph, node, &Matrix4::identity()).map(|[low, high]| low.lerp(&high, 0.5));
    middle.unwrap_or(graph[node].global_position())
}

fn words(graph: &Graph, target: &Node, wires: &[Received]) -> [String; 2] {
    let row = |wire: &Received| {
        let source = graph.try_get_node(wire.source).map_or("a deleted node", |node| node.name());
        let value = wire.value.map_or("nothing".into(), |value| format!("{value:.2}"));
        format!("{} {value} from {source}", wire.input)
    };
    let mut rows: Vec<_> = wires.iter().take(MOST_ROWS).map(row).collect();
    rows.extend((wires.len() > MOST_ROWS).then(|| format!("and {} more", wires.len() - MOST_ROWS)));
    rows.extend((!target.is_globally_enabled()).then(|| "It is disabled.".into()));
    [target.name().into(), rows.join("\n")]
}

impl Signals {
    /// Call it once before each frame is drawn.
    pub fn draw(
        &mut self,
        handle: Handle<Scene>,
        Scene { graph, drawing_context, .. }: &mut Scene,
    ) {
        if std::mem::replace(&mut self.scene, handle) != handle {
            self.labels.clear();
        }
        if !self.is_shown && self.labels.is_empty() {
            return;
        }
        let space = graph.linear_iter().find_map(|it| it.try_get_script_component::<PlaySpace>());
        let camera = space.and_then(|space| graph.try_get_node(space.camera).ok());
        let (eye, gaze) =
            camera.map(|it| (it.global_position(), it.look_vector())).unwrap_or_default();
        let mut targets = Vec::new();
        for (target, node) in graph.pair_iter().filter(|_| self.is_shown) {
            let wires: Vec<_> = node.scripts().flat_map(Received::all).collect();
            if wires.is_empty() {
                continue;
            }
            let to = anchor(graph, target);
            for wire in wires.iter().filter(|wire| graph.is_valid_handle(wire.source)) {
                let (from, value) = (anchor(graph, wire.source), wire.value.unwrap_or(0.0));
                let color = if is_on(value) { ON } else { OFF };
                let rise = ((to - from).norm() * 0.8).clamp(0.4, 8.0);
                let arch = |step: u8| {
                    let share = f32::from(step) / 16.0;
                    from.lerp(&to, share) + Vector3::y() * rise * share * (1.0 - share)
                };
                (0..16).for_each(|it| {
                    drawing_context.add_line(Line { begin: arch(it), end: arch(it + 1), color })
                });
            }
            targets.push((target, to - eye, words(graph, node, &wires)));
        }
        targets.retain(|(_, offset, _)| offset.dot(&gaze) > 0.0);
        targets.sort_by(|a, b| a.1.norm().total_cmp(&b.1.norm()));
        targets.truncate(MOST_LABELS);
        self.label(graph, eye, targets);
    }

    /// Each target comes with its offset from the eye, and its words.
    fn label(
        &mut self,
        graph: &mut Graph,
        eye: Vector3<f32>,
        targets: Vec<(Handle<Node>, Vector3<f32>, [String; 2])>,
    ) {
        let unwanted = self.labels.extract_if(|target, _| targets.iter().all(|it| it.0 != *target));
        unwanted.for_each(|(_, (label, _))| graph.remove_node(label));
        let is_stale = |(target, _, words): &&(_, _, _)| {
            self.labels.get(target).is_none_or(|it| it.1 != *words)
        };
        let stale: Vec<_> = targets.iter().filter(is_stale).collect();
        // Lettering one in each frame, in turn, keeps a headset smooth.
        self.frames += 1;
        if let Some((target, _, words)) = stale.get(self.frames % stale.len().max(1)) {
            let (label, shown) = self.labels.entry(*target).or_insert_with(|| {
                let base = BaseBuilder::new().with_name("Signal label").with_cast_shadows(false);
                (MeshBuilder::new(base).build(graph).to_base(), Default::default())
            });
            let mut sign = Sign::default();
            *sign.size = Vector2::new(1.0, 0.16 + 0.09 * words[1].lines().count() as f32);
            if let Ok(mesh) = graph.try_get_mut_of_type::<Mesh>(*label) {
                mesh.set_surfaces(sign.face(words).into_iter().collect());
                mesh.surfaces_mut();
            }
            shown.clone_from(words);
        }
        let mut taken: Vec<Vector3<f32>> = Vec::new();
        for (target, offset, _) in &targets {
            let Some(&(label, _)) = self.labels.get(target) else { continue };
            let distance = (offset.norm() * 0.7).clamp(0.3, FURTHEST);
            // Above the target, and above any label that is there already.
            let mut way = offset.normalize() + Vector3::y() * WIDTH * 0.4;
            let overlaps = |a: Vector3<f32>| a.xz().norm() < WIDTH && a.y.abs() < WIDTH * 0.4;
            while taken.iter().any(|other| overlaps(other - way)) {
                way.y += WIDTH * 0.1;
            }
            taken.push(way);
            let place = Point3::from(eye + way * distance);
            set_pose(graph, label, Isometry3::face_towards(&place, &(place + way), &Vector3::y()));
            graph[label].set_uniform_scale(WIDTH * distance);
            graph.update_hierarchical_data_for_descendants(label);
        }
    }
}
