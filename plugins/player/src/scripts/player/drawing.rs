//! Poses what is only drawn, and words the prompt.

use super::Player;
use crate::scripts::{
    arc::scenery,
    display, hud,
    room::{LONGEST_LEAN, head_in_wall, level},
};
use fulcrum_bodies::{drawn_pose, ray, set_local_pose};
use fulcrum_input::{Device, Devices, Frame};
use fulcrum_protocol::{Holdable, Motion, Step, prelude::*};

impl Player {
    /// Hides the hands, and all else that follows them or the head, until the player's next step.
    /// Call it on a paused scene, where they would hang in the air.
    pub fn put_away_parts(graph: &mut Graph) {
        let player = graph.linear_iter().find_map(|node| node.try_get_script::<Self>());
        if let Some(parts) = player.map(|player| *player.parts) {
            parts.hide(graph);
        }
    }

    /// In place of that, for a headset: keeps the hands on the controllers, and the view dark in a
    /// wall.
    pub fn follow_while_paused(graph: &mut Graph, poses: &Frame) {
        let tracking = &poses.tracking;
        Self::put_away_parts(graph);
        let player =
            graph.pair_iter().find_map(|(node, it)| Some((node, it.try_get_script::<Self>()?)));
        let Some(((body, player), head)) = player.zip(tracking.head) else { return };
        let (parts, room, camera, height) =
            (*player.parts, *player.space, *player.head, player.state.rig.height());
        if ![room, camera].iter().all(|&node| graph.is_valid_handle(node)) {
            return;
        }
        if poses.recentred {
            // As the next step will.
            graph[room].set_position(Vector3::zeros());
        }
        let space = drawn_pose(graph, room);
        for (controller, (hand, sense)) in
            tracking.controllers.iter().zip([(parts.left_hand, -1.0), (parts.right_hand, 1.0)])
        {
            let controller = controller.unwrap_or_default();
            display::show(graph, hand, controller.pose.map(|pose| space * pose));
            display::close_hand(graph, hand, controller.grip.max(controller.trigger), sense);
        }
        set_local_pose(graph, camera, head);
        let feet = drawn_pose(graph, body) * Point3::origin();
        parts.darken(
            graph,
            head_in_wall(graph, feet, height, space * head * Point3::origin()).0,
            0.0,
        );
        graph.update_hierarchical_data_for_descendants(room);
    }

    pub(super) fn draw(&mut self, step: &mut Step) {
        let (graph, parts, fade, state) =
            (&mut *step.graph, *self.parts, self.fade(), &mut self.state);
        let lean = level((state.rig.space() * state.rig.head()).translation.vector);
        state.rig.shift(lean.cap_magnitude(LONGEST_LEAN) - lean);
        set_local_pose(graph, *self.space, state.rig.space());
        set_local_pose(graph, *self.head, state.rig.head());
        let (space, head) = (drawn_pose(graph, *self.space), drawn_pose(graph, *self.head));
        let virtual_hand = &state.virtual_hand;

        for (side, hand, ring, sense) in [
            (0, parts.left_hand, parts.left_highlight, -1.0),
            (1, parts.right_hand, parts.right_highlight, 1.0),
        ] {
            let (grasp, controller) = (&state.grasps[side], state.frame.tracking.controllers[side]);
            let is_virtual = side == 1 && state.aims_by_gaze();
            let is_on_handle = |node| {
                Holdable::of(graph, node).is_some_and(|held| {
                    matches!(
                        held.motion,
                        Motion::Swing
                            | Motion::Lift
                            | Motion::Slide
                            | Motion::Tilt
                            | Motion::Wrench
                    )
                })
            };
            let virtual_anchor = virtual_hand
                .grasp
                .held()
                .filter(|&node| is_virtual && is_on_handle(node))
                .and_then(|_| virtual_hand.grasp.anchor(graph));
            let anchor = virtual_anchor
                .or(grasp.anchor(graph).filter(|_| !state.distance_grabs[side].is_pulling()));
            let mut free = space * state.hands[side];
            free.translation.vector += state.solid_hands[side].shortfall();
            let touched = grasp.touched().and_then(|node| {
                Some((node, Holdable::of(graph, node)?.grip_near(graph, free * Point3::origin())))
            });
            let target = virtual_hand.target.filter(|_| is_virtual).or(touched);
            let target = target.and_then(|(node, grip)| {
                Some((
                    grip,
                    Holdable::of(graph, node).filter(|it| it.motion != Motion::Worn)?.reach * 0.7,
                ))
            });

            let place =
                anchor.or(controller.filter(|controller| controller.pose.is_some()).map(|_| free));
            display::show(graph, hand, place);
            state.drawn_hands[side] =
                drawn_pose(graph, step.node).inv_mul(&place.unwrap_or(free)).translation.vector;
            if place.is_some() {
                let squeeze = controller.map_or(0.0, |controller| {
                    controller.grip.max(controller.trigger).clamp(0.0, 1.0)
                });
                display::close_hand(
                    graph,
                    hand,
                    if anchor.is_some() { 0.9 } else { squeeze },
                    sense,
                );
            }
            display::highlight(graph, ring, &head, target);
        }
        let reticle = (state.frame.tracking.head.is_some() && state.aims_by_gaze()).then(|| {
            // At the depth of what it is on, or the eyes would see it double.
            let (eye, range) = (head * Point3::origin(), *self.range);
            let depth = virtual_hand.target.map(|(_, grip)| (grip - eye).norm()).or(ray(
                graph,
                eye,
                head * Vector3::z() * range,
                &scenery(graph),
            )
            .map(|hit| hit.distance));
            let depth = depth.unwrap_or(range);
            (head * Point3::new(0.0, 0.0, depth), depth * 0.005)
        });
        display::highlight(graph, parts.reticle, &head, reticle);
        parts.show_arc(
            graph,
            virtual_hand
                .arc
                .map(|arc| (arc, true))
                .or(state.teleport.arc.map(|arc| (arc, state.teleport.feet.is_some()))),
        );
        parts.darken(graph, fade, state.vignette);
    }

    pub(super) fn prompt(
        &self,
        graph: &Graph,
        devices: &Devices,
        has_mouse: bool,
    ) -> Option<String> {
        let (hand, device) = (&self.state.virtual_hand, self.state.frame.device);
        let about = hand
            .grasp
            .held()
            .or(hand.target.map(|(node, _)| node))
            .and_then(|node| Holdable::of(graph, node));
        let is_toggled = self.state.toggles_grip(&devices.settings);
        (self.state.frame.tracking.head.is_none() && !devices.is_in_menu()).then(|| match about {
            _ if device == Device::Mouse && !has_mouse => "Click to play".into(),
            Some(holdable) => {
                hud::prompt(holdable, hand.grasp.held().is_some(), is_toggled, devices)
            }
            None => String::new(),
        })
    }
}
