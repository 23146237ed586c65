//! Two plugs, a limit to the distance between them, and a rope to be seen.

use super::{Plug, tube};
use crate::rope::Rope;
use fulcrum_bodies::{mass, pose, ray, set_pose};
use fulcrum_protocol::{
    Description, Ink, Inputs, Mechanism, Outlet, Phase, Probes, Review, Sketch, State, Step, Wire,
    is_player, mechanism, prelude::*, require,
};
use fyrox::{core::color::Color, scene::collider::Collider};

/// Metres past its length at which it is plainly stretched, as by a teleport or a socket that drives off.
const STRETCHED: f32 = 0.01;
/// Metres behind a plug's origin at which the rope leaves it.
const TAIL: f32 = 0.04;

mechanism! {
    /// Joins two Plugs. While both are in sockets it passes its input on, or sends 1 if it has none.
    #[type_uuid(id = "4a7e92c3-b805-4f61-ad38-e56c1d09b7f2")]
    pub struct Cable;
    settings {
        /// What it drives.
        targets: Vec<Wire> = Vec::new(),
        /// The node of one Plug.
        first_plug: Handle<Node> = Handle::NONE,
        /// The node of the other. This one is pulled out if their sockets part.
        second_plug: Handle<Node> = Handle::NONE,
        /// The most metres between the plugs.
        #[reflect(display_name = "Length (m)", min_value = 0.1, max_value = 50.0, step = 0.1)]
        length: f32 = 2.0,
        /// Metres across it.
        #[reflect(display_name = "Thickness (m)", min_value = 0.002, max_value = 0.3, step = 0.002)]
        thickness: f32 = 0.012,
        /// Its colour.
        color: Color = Color::opaque(36, 38, 42),
    }
    runtime {
        rope: Option<Rope>,
        tube: Handle<Node>,
        is_connected: bool,
        outlet: Outlet,
    }
}

impl Cable {
    fn plugs(&self) -> [Handle<Node>; 2] {
        [*self.first_plug, *self.second_plug]
    }

    fn span(&self, graph: &Graph) -> Vector3<f32> {
        let [first, second] = self.plugs().map(|plug| pose(graph, plug).translation.vector);
        second - first
    }

    fn tails(&self, graph: &Graph) -> [Point3<f32>; 2] {
        self.plugs().map(|plug| pose(graph, plug) * Point3::new(0.0, 0.0, -TAIL))
    }

    /// Roughly as it will hang, for the editor.
    fn at_rest(&self, graph: &Graph) -> Rope {
        let (ends, mut rope) = (self.tails(graph), Rope::between(self.tails(graph)));
        (0..40).for_each(|_| {
            _ = rope.step(ends, *self.length, (Vector3::y() * -9.81, 0.033), |_, _| None)
        });
        rope
    }

    /// Takes from the plugs whatever velocity would carry them too far apart in this step.
    fn limit(&self, step: &mut Step) {
        let (span, plugs) = (self.span(step.graph), self.plugs());
        let (excess, way) =
            (span.norm() - *self.length, span.try_normalize(1e-6).unwrap_or_default());
        // A hand drags a loose end, unless that is caught on something.
        let freedom = plugs.map(|plug| match step.graph.try_get_script_of::<Plug>(plug) {
            Ok(plug) if plug.is_in() => 0.0,
            Ok(plug) if plug.is_held() && excess < STRETCHED / 2.0 => 1e-3,
            _ => 1.0,
        });
        let total = freedom[0] + freedom[1];
        if total == 0.0 {
            if excess > STRETCHED {
                step.graph.try_get_script_of_mut(plugs[1]).into_iter().for_each(Plug::yank);
            }
            return;
        }
        let fall = *step.graph.physics.gravity * step.seconds / 2.0;
        let [first, second] = [0, 1].map(|end| {
            let body = step.graph.try_get_of_type::<RigidBody>(plugs[end]);
            body.map_or(Vector3::zeros(), |body| {
                body.lin_vel() + fall * f32::from(freedom[end] > 0.0 && !body.is_sleeping())
            })
        });
        let put_back = if excess > STRETCHED { excess } else { 0.0 };
        let too_fast = (second - first).dot(&way) + (excess - put_back) / step.seconds;
        for (plug, share) in plugs.into_iter().zip([freedom[0] / total, -freedom[1] / total]) {
            if put_back > 0.0 && share != 0.0 {
                set_pose(
                    step.graph,
                    plug,
                    Isometry3::from(way * share * put_back) * pose(step.graph, plug),
                );
            }
            if let Some(body) = step
                .graph
                .try_get_mut_of_type::<RigidBody>(plug)
                .ok()
                .filter(|_| too_fast > 1e-3 && share != 0.0)
            {
                body.set_lin_vel(body.lin_vel() + way * share * too_fast);
            }
        }
    }

    fn hang(&mut self, step: &mut Step) {
        let (graph, radius) = (&*step.graph, *self.thickness / 2.0);
        let (ends, plugs) = (self.tails(graph), self.plugs());
        let solid = |it: &Collider| {
            !is_player(graph, it)
                && !plugs.contains(&it.parent())
                && mass(graph, it.parent()).is_none()
        };
        let stop = |from: Point3<f32>, to: Point3<f32>| {
            let way = (to - from).try_normalize(1e-7)?;
            let hit = ray(graph, from, to - from + way * radius, &solid)
                .filter(|hit| hit.distance > 0.0)?;
            Some(hit.point + hit.normal * radius)
        };
        let rope = self.rope.get_or_insert_with(|| Rope::between(ends));
        if rope.step(ends, *self.length, (*graph.physics.gravity, step.elapsed), stop) {
            tube::bend(step.graph, self.tube, &rope.points, radius);
        }
    }
}

impl Mechanism for Cable {
    const NAME: &str = "Cable";
    // After hands have moved its plugs.
    const PHASE: Phase = Phase::Following;
    const INPUTS: &[&str] = &["value"];

    fn check(&self, graph: &Graph, _: Handle<Node>) -> Result<(), String> {
        let is_plug = |plug| graph.try_get_script_of::<Plug>(plug).is_ok();
        require(
            self.plugs().into_iter().all(is_plug) && *self.first_plug != *self.second_plug,
            "it needs two plugs. Assign two rigid bodies that have the Plug script.",
        )?;
        require(
            (0.1..=50.0).contains(&*self.length) && (0.002..=0.3).contains(&*self.thickness),
            "its length is not from 0.1 to 50 m, or its thickness not from 0.002 to 0.3 m. Set them so.",
        )
    }

    fn advise(&self, review: &mut Review) {
        let span = self.span(review.graph).norm();
        if span > *self.length + STRETCHED {
            review.warnings.push(format!(
                "its plugs are {span:.2} m apart, and it is {:.2} m long. Lengthen it, or move them.", *self.length
            ));
        }
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        if self.check(graph, node).is_ok() {
            let is_short = self.span(graph).norm() > *self.length + STRETCHED;
            sketch.line(if is_short { Ink::Fault } else { Ink::Route }, self.at_rest(graph).points);
            sketch.circle(Ink::Limit, self.tails(graph)[0], Vector3::y(), *self.length);
        }
    }

    fn describe(&self, description: &mut Description) {
        description.prefabs("Things", &["cable", "hose"]);
        description.hung_prefabs("Things", &["plug_socket", "hose_socket"]);
    }

    fn start(&mut self, step: &mut Step) {
        (self.tube, self.rope) = (tube::add(step.graph, step.node, *self.color), None);
        self.outlet = Outlet::connect(step, &self.targets);
    }

    /// Physics moves its plugs, and sends no word.
    fn is_busy(&self) -> bool {
        true
    }

    fn probe(&self, graph: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("connected", || self.is_connected);
        probes.offer("span", || self.span(graph).norm());
        probes.offer("middle", || {
            self.rope.as_ref().map_or(Vector3::zeros(), |it| it.points[it.points.len() / 2].coords)
        });
    }

    /// The rope hangs itself again.
    fn keep(&mut self, _: &mut State) {}

    fn restored(&mut self, _: &mut Step) {
        self.rope = None;
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let is_in = |plug| step.graph.try_get_script_of::<Plug>(plug).is_ok_and(Plug::is_in);
        self.is_connected = self.plugs().into_iter().all(is_in);
        self.limit(step);
        self.hang(step);
        let value = inputs.values("value").reduce(f32::max).unwrap_or(1.0);
        self.outlet.send(step, &self.targets, if self.is_connected { value } else { 0.0 });
    }
}
