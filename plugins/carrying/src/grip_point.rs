//! Marks where a tool or a handle is held.

use fulcrum_bodies::{lineage, pose};
use fulcrum_fingers::{Clasp, Joints, Style};
use fulcrum_protocol::{
    Description, Handhold, Holdable, Ink, Inputs, Mechanism, Review, Side, Sketch, Step, mechanism,
    prelude::*, require, surface_near,
};

mechanism! {
    /// Marks where a fist holds the thing above it: +Z is out of the knuckles, and +Y is towards the
    /// thumb. A tool turns to lie so in either hand.
    #[type_uuid(id = "3a9e5c72-d814-4f6b-b0c7-58e1a2d4f903")]
    #[doc(alias = "grab point", alias = "attach transform")]
    pub struct GripPoint;
    settings {
        /// Metres along its +Y and -Y, in all, within which a hand may hold. At 0 it is a point.
        #[reflect(display_name = "Length (m)", min_value = 0.0, max_value = 10.0, step = 0.02)]
        length: f32 = 0.0,
        /// Whether it is for the hand that joins the first.
        second_hand: bool = false,
    }
    runtime {
        #[component(include)]
        handhold: Handhold,
    }
}

impl Mechanism for GripPoint {
    const NAME: &str = "Grip";

    fn check(&self, _: &Graph, _: Handle<Node>) -> Result<(), String> {
        let length = *self.length;
        require(
            (0.0..=100.0).contains(&length),
            format_args!("length is {length}. Set it between 0 and 100."),
        )
    }

    fn advise(&self, review: &mut Review) {
        if !review.is_unplaced
            && lineage(review.graph, review.node)
                .all(|it| it.try_get_script_component::<Holdable>().is_none())
        {
            review.warnings.push(
                "nothing above it can be held. Make it a child of a tool, or of a control's part."
                    .into(),
            );
        }
    }

    /// A ghost of the hand, closed on the thing as it will be in play. A second hand is a left one.
    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let (frame, side) =
            (pose(graph, node), if *self.second_hand { Side::Left } else { Side::Right });
        let clasp =
            Clasp::solve(&surface_near(graph, graph[node].parent(), side, &frame), Style::Marked);
        let frames = clasp.joints.moved(&(frame * clasp.place)).frames(side);
        let rim = |joint: usize, [x, y]: [f32; 2]| {
            frames[joint] * Point3::new(x, y, 0.0).map(|it| it * Joints::RADII[joint])
        };
        for (joint, bone) in frames.iter().enumerate().skip(2) {
            sketch.circle(
                Ink::Guide,
                rim(joint, [0.0; 2]),
                bone * Vector3::z(),
                Joints::RADII[joint],
            );
            for way in [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]] {
                sketch.line(Ink::Guide, [rim(Joints::parent(joint), way), rim(joint, way)]);
            }
        }
        let along = |metres: f32| frame * Point3::new(0.0, metres, 0.0);
        sketch.line(Ink::Limit, [-0.5, 0.5].map(|half| along(half * *self.length)));
        sketch.arrow(Ink::Grip, along(0.0), along(0.1), 0.02);
    }

    fn describe(&self, description: &mut Description) {
        description.bare_node("Things");
    }

    fn start(&mut self, _: &mut Step) {
        (self.handhold.length, self.handhold.is_second) = (*self.length, *self.second_hand);
    }

    fn run(&mut self, _: &mut Step, _: &Inputs) {}
}
