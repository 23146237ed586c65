//! A bolted joint that knows how it was tightened.

use super::{Screw, screws_below};
use crate::bolting::Bolting;
use fulcrum_bodies::{pose, set_pose};
use fulcrum_protocol::{
    Description, Ink, Inputs, Mechanism, Outlet, Phase, Probes, Review, Sketch, State, Step, Wire,
    mechanism, prelude::*, require,
};
use std::f32::consts::TAU;

const GASKET: &str = "gasket";
const OPEN: &str = "open";
const GUIDE: &str = "guide";

mechanism! {
    /// Watches the Screws below it, which go in along this node's +Z. They are to be tightened in a star, in passes.
    /// Its "gasket" input says that a good one is in, "open" that the cover is off, and "guide" shows its marker.
    #[type_uuid(id = "5d1f0c7e-93b4-4a62-8e0d-2c7b6a41f9d3")]
    pub struct Flange;
    settings {
        /// These get 1 while it is sealed: closed on its gasket, with every bolt within its range.
        targets: Vec<Wire> = Vec::new(),
        /// These get 1 while the cover is on, and every bolt is down on it.
        seated_targets: Vec<Wire> = Vec::new(),
        /// These get 1 while any bolt is under its range.
        slack_targets: Vec<Wire> = Vec::new(),
        /// These get the number of passes that every bolt has had.
        pass_targets: Vec<Wire> = Vec::new(),
        /// These get 1 from a bolt that breaks the star until one that keeps to it.
        order_targets: Vec<Wire> = Vec::new(),
        /// These get 1 from a bolt that is taken past the present pass until one that is not.
        skip_targets: Vec<Wire> = Vec::new(),
        /// These get 1 while any bolt is over its range, or stripped.
        over_targets: Vec<Wire> = Vec::new(),
        /// The torque that its gasket needs. Each bolt is fully tight at this, whatever its own preload.
        #[reflect(display_name = "Torque (N·m)", min_value = 0.1, max_value = 100000.0, step = 5.0)]
        torque: f32 = 120.0,
        /// The share of that by which a bolt may be under or over.
        #[reflect(display_name = "Tolerance (0 to 1)", min_value = 0.01, max_value = 0.5, step = 0.01)]
        tolerance: f32 = 0.1,
        /// The share of the torque in each pass, rising to 1.
        #[reflect(display_name = "Passes (0 to 1)", min_value = 0.0, max_value = 1.0, step = 0.05)]
        passes: Vec<f32> = vec![0.3, 0.6, 1.0],
        /// Metres from its axis at which its bolts are evenly spaced when play starts. With 0, they stay as placed.
        #[reflect(display_name = "Bolt Circle (m)", min_value = 0.0, max_value = 10.0, step = 0.01)]
        bolt_circle: f32 = 0.0,
        /// A node that is put on the next bolt while the "guide" input is on.
        marker: Handle<Node> = Handle::NONE,
    }
    runtime {
        /// In order round the circle.
        bolts: Vec<Handle<Node>>,
        bolting: Bolting,
        torques: Vec<f32>,
        marks: Vec<f32>,
        is_sealed: bool,
        outlets: [Outlet; 7],
    }
}

impl Flange {
    /// Each bolt and its place in play, in the flange's frame, clockwise from the top as it is faced.
    fn places(&self, graph: &Graph, node: Handle<Node>) -> Vec<(Handle<Node>, Isometry3<f32>)> {
        let frame = pose(graph, node);
        let mut bolts: Vec<_> = screws_below(graph, node)
            .into_iter()
            .map(|it| (it, frame.inv_mul(&pose(graph, it))))
            .collect();
        let bearing = |place: &Isometry3<f32>| {
            (0.01 - place.translation.x.atan2(place.translation.y)).rem_euclid(TAU)
        };
        bolts.sort_by(|a, b| bearing(&a.1).total_cmp(&bearing(&b.1)));
        let count = bolts.len() as f32;
        for (index, (_, place)) in bolts.iter_mut().enumerate().filter(|_| *self.bolt_circle > 0.0)
        {
            let (sin, cos) = (TAU * index as f32 / count).sin_cos();
            (place.translation.x, place.translation.y) =
                (-sin * *self.bolt_circle, cos * *self.bolt_circle);
        }
        bolts
    }

    fn wires(&self) -> [&[Wire]; 7] {
        [
            &self.targets,
            &self.seated_targets,
            &self.slack_targets,
            &self.pass_targets,
            &self.order_targets,
            &self.skip_targets,
            &self.over_targets,
        ]
        .map(|wires| wires.as_slice())
    }

    fn show_marker(&self, graph: &mut Graph, is_wanted: bool) {
        let next = self.bolting.next(self.passes.len()).filter(|_| is_wanted);
        if let Some(marker) =
            graph.try_get_node_mut(*self.marker).ok().filter(|it| it.visibility() != next.is_some())
        {
            marker.set_visibility(next.is_some());
        }
        if let Some(&bolt) = next.and_then(|index| self.bolts.get(index)) {
            set_pose(graph, *self.marker, pose(graph, bolt));
        }
    }
}

impl Mechanism for Flange {
    const NAME: &str = "Flange";
    const PHASE: Phase = Phase::Following;
    const INPUTS: &[&str] = &[GUIDE, GASKET, OPEN];

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        require(
            (0.1..=1e5).contains(&*self.torque) && (0.01..=0.5).contains(&*self.tolerance),
            "its torque is not from 0.1 to 100000, or its tolerance not from 0.01 to 0.5. Set them so.",
        )?;
        require(
            (0.0..=10.0).contains(&*self.bolt_circle),
            "its bolt circle is not from 0 to 10 m. Set it so.",
        )?;
        let rises = self.passes.is_sorted_by(|a, b| a < b);
        require(
            rises && self.passes.first() >= Some(&0.1) && self.passes.last() == Some(&1.0),
            "its passes must rise from 0.1 or more to 1, as 0.3, 0.6 and 1 do.",
        )
    }

    fn advise(&self, review: &mut Review) {
        if !review.is_unplaced && screws_below(review.graph, review.node).is_empty() {
            review
                .errors
                .push("it has no bolts. Put Flange bolt prefabs below its Cover place.".into());
        }
    }

    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let frame = pose(graph, node);
        let points: Vec<_> =
            self.places(graph, node).iter().map(|it| frame * it.1 * Point3::origin()).collect();
        points
            .iter()
            .for_each(|&point| sketch.circle(Ink::Grip, point, frame * Vector3::z(), 0.02));
        let (mut bolting, mut torques) = (Bolting::default(), vec![0.0; points.len()]);
        bolting.update(&torques, &[1.0]);
        let star = std::iter::from_fn(|| {
            let bolt = bolting.next(1)?;
            *torques.get_mut(bolt)? = 1.0;
            bolting.update(&torques, &[1.0]);
            Some(points[bolt])
        });
        sketch.line(Ink::Guide, star);
    }

    fn describe(&self, description: &mut Description) {
        description.hung_prefabs("Screws", &["flange", "bare_flange"]);
    }

    fn start(&mut self, step: &mut Step) {
        let (places, frame) = (self.places(step.graph, step.node), pose(step.graph, step.node));
        for (bolt, place) in places.iter().filter(|_| *self.bolt_circle > 0.0) {
            set_pose(step.graph, *bolt, frame * place);
            step.graph.update_hierarchical_data_for_descendants(*bolt);
        }
        self.bolts = places.into_iter().map(|(bolt, _)| bolt).collect();
        self.outlets = self.wires().map(|wires| Outlet::connect(step, wires));
    }

    /// Its bolts send it no word.
    fn is_busy(&self) -> bool {
        true
    }

    fn probe(&self, _: &Graph, _: Handle<Node>, probes: &mut Probes) {
        probes.offer("sealed", || self.is_sealed);
        probes.offer("passes", || self.bolting.whole_passes() as f32);
        probes.offer("out_of_order", || self.bolting.faults.is_out_of_order);
        probes.offer("skipped", || self.bolting.faults.is_ahead);
    }

    fn keep(&mut self, state: &mut State) {
        state.field("bolting", &mut self.bolting);
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        let is_closed = inputs.any_on(OPEN) != Some(true) && !self.bolts.is_empty();
        let (mut is_seated, mut is_slack, mut is_over) = (is_closed, false, false);
        self.torques.clear();
        for &bolt in &self.bolts {
            let Ok(screw) = step.graph.try_get_script_of_mut::<Screw>(bolt) else {
                (is_seated, is_slack) = (false, true);
                self.torques.push(0.0);
                continue;
            };
            let is_news = screw.ask_for(*self.torque, *self.tolerance);
            self.torques.push(screw.torque());
            is_seated &= screw.helix().is_seated(&screw.thread());
            is_slack |= screw.verdict().is_lt();
            is_over |= screw.verdict().is_gt() || screw.is_stripped();
            if is_news {
                step.wake(bolt);
            }
        }
        self.marks.clear();
        self.marks
            .extend(self.passes.iter().map(|pass| pass * (0.999 - *self.tolerance) * *self.torque));
        self.bolting.update(&self.torques, &self.marks);
        self.is_sealed = is_closed && !is_slack && !is_over && inputs.any_on(GASKET) != Some(false);
        self.show_marker(step.graph, is_seated && inputs.any_on(GUIDE) == Some(true));
        let values = [
            self.is_sealed.into(),
            is_seated.into(),
            is_slack.into(),
            self.bolting.whole_passes() as f32,
            self.bolting.faults.is_out_of_order.into(),
            self.bolting.faults.is_ahead.into(),
            is_over.into(),
        ];
        let mut outlets = std::mem::take(&mut self.outlets);
        for ((outlet, wires), value) in outlets.iter_mut().zip(self.wires()).zip(values) {
            outlet.send(step, wires, value);
        }
        self.outlets = outlets;
    }
}
