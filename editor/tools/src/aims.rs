//! Drags a direction, such as a lever's axis, by its tip.

use crate::{
    commands::{commit, place, set},
    level::{CLICK_RADIUS, Level, outline},
};
use fulcrum_bodies::parent_transform;
use fulcrum_protocol::{Aim, Ink, Sketch, prelude::*};
use fyrox::core::algebra::Matrix4;
use fyroxed_base::{Editor, command::Command};

/// Radians within which it snaps to one of the part's own axes. From afar, so does a click's radius.
const SNAP: f32 = 0.2;

/// A tip under the pointer. The level does not change until it is let go.
pub struct Swivel {
    node: Handle<Node>,
    aim: Aim,
    tip: Point3<f32>,
}

/// Those of a node's directions that can be dragged. A prefab is turned as a whole instead.
pub fn aims(node: &Node, mut drawn: Vec<Aim>) -> Vec<Aim> {
    drawn.retain(|aim| !aim.field.is_empty() || node.resource().is_none());
    drawn
}

impl Swivel {
    /// The selection's tip at a pixel.
    pub fn at(level: &Level, pixel: Vector2<f32>) -> Option<Self> {
        let (node, mut sketch) =
            (level.selected(|node| outline(node).is_some())?, Sketch::default());
        outline(node)?.sketch(level.graph, node.handle(), &mut sketch);
        let is_near =
            |aim: &Aim| level.pixel(aim.tip).is_some_and(|at| (at - pixel).norm() < CLICK_RADIUS);
        let aim = aims(node, sketch.aims).into_iter().find(is_near)?;
        Some(Self { node: node.handle(), aim, tip: aim.tip })
    }

    /// The tip stays on a sphere about the origin, on the near side unless an axis is behind the pointer.
    pub fn follow(&mut self, level: &Level, pixel: Vector2<f32>) {
        let (Aim { origin, space, .. }, ray) = (self.aim, level.ray(pixel));
        let length = (self.aim.tip - origin).norm();
        let beside =
            |way: &Vector3<f32>| (origin.coords + way * length - ray.origin).cross(&ray.dir).norm();
        let axes =
            space.column_iter().filter_map(|axis| axis.try_normalize(0.0)).flat_map(|it| [it, -it]);
        let snapped = axes
            .min_by(|a, b| beside(a).total_cmp(&beside(b)))
            .filter(|it| beside(it) < (SNAP * length).max(CLICK_RADIUS * level.pixel_size(origin)));
        let nearest = ray.get_point((origin.coords - ray.origin).dot(&ray.dir)) - origin.coords;
        let free = nearest - ray.dir * (length * length - nearest.norm_squared()).max(0.0).sqrt();
        self.tip =
            snapped.or(free.try_normalize(0.0)).map_or(self.tip, |way| origin + way * length);
    }

    /// In the field's own space.
    fn direction(&self) -> Vector3<f32> {
        let own = self.aim.space.try_inverse().unwrap_or_default() * (self.tip - self.aim.origin);
        own.try_normalize(0.0).unwrap_or(Vector3::z()).map(|it| (it * 1e4).round() / 1e4 + 0.0)
    }

    fn name(&self) -> &str {
        if self.aim.field.is_empty() { "axis" } else { self.aim.field }
    }

    pub fn describe(&self) -> String {
        let way = self.direction();
        format!("Drag to aim {}: ({:.2}, {:.2}, {:.2})", self.name(), way.x, way.y, way.z)
    }

    pub fn sketch(&self, level: &Level, sketch: &mut Sketch) {
        sketch.line(Ink::Grip, [self.aim.origin, self.tip]);
        sketch.ball(Ink::Grip, self.tip, level.pixel_size(self.tip) * 10.0);
    }

    /// Turns a screw's node and its body about the origin, and leaves what is in the body where it is.
    fn turn_node(&self, graph: &Graph) -> Vec<Command> {
        let [from, to] = [self.aim.tip, self.tip].map(|tip| tip - self.aim.origin);
        let half_turn =
            || UnitQuaternion::from_scaled_axis(self.aim.space.column(0) * std::f32::consts::PI);
        let turn = UnitQuaternion::rotation_between(&from, &to).unwrap_or_else(half_turn);
        let turn = Isometry3::rotation_wrt_point(turn, self.aim.origin).to_homogeneous();
        let below = |parent: Matrix4<f32>, world: Matrix4<f32>| {
            parent.try_inverse().unwrap_or_default() * world
        };
        let node = &graph[self.node];
        let mut steps = vec![place(
            node,
            &below(parent_transform(graph, self.node), turn * node.global_transform()),
        )];
        let bodies = node
            .children()
            .iter()
            .map(|&it| &graph[it])
            .filter(|it| it.cast::<RigidBody>().is_some());
        for body in bodies {
            let held = body.children().iter().map(|&it| &graph[it]);
            // A handle goes with the axis.
            let kept = held.filter(|it| {
                it.cast::<fyrox::scene::pivot::Pivot>().is_none() || !it.children().is_empty()
            });
            steps.extend(kept.map(|it| {
                place(it, &below(turn * body.global_transform(), it.global_transform()))
            }));
        }
        steps
    }

    pub fn finish(self, editor: &Editor) {
        let Some(Level { graph, .. }) = Level::of(editor) else { return };
        let (Ok(node), true) =
            (graph.try_get_node(self.node), (self.tip - self.aim.tip).norm() > 1e-5)
        else {
            return;
        };
        let steps = match self.aim.field {
            "" => self.turn_node(graph),
            field => set(node, field, |it: &mut Vector3<f32>| *it = self.direction() * it.norm())
                .into_iter()
                .collect(),
        };
        commit(editor, format!("Aim {}", self.name()), steps);
    }
}
