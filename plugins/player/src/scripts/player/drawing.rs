//! Poses what is only drawn, and words the prompt.

use super::{Player, State};
use crate::scripts::{
    arc::scenery,
    display,
    glove::{Glove, Posture, free_joints},
    hud,
    room::{LONGEST_LEAN, head_in_wall, level},
};
use fulcrum_bodies::{drawn_pose, ray, set_local_pose};
use fulcrum_fingers::Joints;
use fulcrum_input::{Device, Devices, Frame};
use fulcrum_protocol::{Grasp, Holdable, Motion, Side, Step, prelude::*};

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
        let found = graph
            .pair_iter_mut()
            .find_map(|(node, it)| Some((node, it.try_get_script_mut::<Self>()?)));
        let Some((body, player)) = found else { return };
        // A level may be paused before its first step.
        player.publish_play_space();
        let (parts, room, camera, height) =
            (*player.parts, *player.space, *player.head, player.state.rig.height());
        let bones = player.state.gloves.each_ref().map(|glove| glove.bones.clone());
        parts.hide(graph);
        let Some(head) = tracking.head else { return };
        if ![room, camera].iter().all(|&node| graph.is_valid_handle(node)) {
            return;
        }
        if poses.recentred {
            // As the next step will.
            graph[room].set_position(Vector3::zeros());
        }
        let space = drawn_pose(graph, room);
        for (side, bones) in Side::BOTH.into_iter().zip(bones) {
            let controller = tracking.controllers[side as usize].unwrap_or_default();
            display::show(graph, parts.hand(side), controller.pose.map(|pose| space * pose));
            match bones {
                Some(bones) => bones.pose(graph, &free_joints(&controller, side)),
                None => display::close_hand(
                    graph,
                    parts.hand(side),
                    controller.grip.max(controller.trigger),
                    sense(side),
                ),
            }
        }
        if let Ok(player) = graph.try_get_script_of_mut::<Self>(body) {
            player.state.gloves.iter_mut().for_each(Glove::hide);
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
        for (side, ring) in
            Side::BOTH.into_iter().zip([parts.left_highlight, parts.right_highlight])
        {
            let target = state.draw_hand(
                graph,
                [step.node, parts.hand(side)],
                side,
                [space, head],
                step.seconds,
            );
            let target = target.and_then(|(node, grip)| {
                Some((
                    grip,
                    Holdable::of(graph, node).filter(|it| it.motion != Motion::Worn)?.reach * 0.7,
                ))
            });
            display::highlight(graph, ring, &head, target);
        }
        let virtual_hand = &state.virtual_hand;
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

/// The sign of the X that a hand's palm faces.
fn sense(side: Side) -> f32 {
    if side == Side::Left { -1.0 } else { 1.0 }
}

impl State {
    /// The grasp that a hand is drawn by, and its place on what that holds.
    pub(super) fn on_thing(&self, graph: &Graph, side: usize) -> (&Grasp, Option<Isometry3<f32>>) {
        let by_gaze = &[&self.other_virtual_hand, &self.virtual_hand][side].grasp;
        match by_gaze.anchor(graph).filter(|_| self.shows_glove) {
            // A mouse holds a button by its grip, but has no hand to show for that.
            Some(anchor)
                if by_gaze
                    .held()
                    .and_then(|it| Holdable::of(graph, it))
                    .is_some_and(|it| it.motion != Motion::Press) =>
            {
                (by_gaze, Some(anchor))
            }
            _ => (
                &self.grasps[side],
                self.grasps[side].anchor(graph).filter(|_| !self.distance_grabs[side].is_pulling()),
            ),
        }
    }

    /// Returns what it would take, and where.
    fn draw_hand(
        &mut self,
        graph: &mut Graph,
        [body, node]: [Handle<Node>; 2],
        side: Side,
        [space, head]: [Isometry3<f32>; 2],
        seconds: f32,
    ) -> Option<(Handle<Node>, Point3<f32>)> {
        let index = side as usize;
        let mut glove = self.gloves[index].clone();
        let (grasp, anchor) = self.on_thing(graph, index);
        let controller = self.frame.tracking.controllers[index]
            .filter(|_| std::ptr::eq(grasp, &self.grasps[index]));
        let mut free = space * self.hands[index];
        free.translation.vector += self.solid_hands[index].shortfall();
        let pressed = grasp.held().and_then(|it| Holdable::of(graph, it));
        if let Some(button) = pressed.filter(|it| it.motion == Motion::Press) {
            // A finger that is pushed on through a button is drawn resting on it.
            let (cap, tip) = (button.geometry(graph), free * glove.joints().0[Joints::TIPS[1]]);
            let out = *cap.axis * cap.axis.dot(&(head * Point3::origin() - cap.handle)).signum();
            if (tip - cap.handle).cross(&out).norm() < button.reach.max(0.02) {
                free.translation.vector += out * (cap.handle - tip).dot(&out).max(0.0);
            }
        }
        let place = anchor.or(controller.and_then(|it| it.pose).map(|_| free));
        display::show(graph, node, place);
        if place.is_none() {
            glove.hide();
        } else {
            glove.update(
                graph,
                &Posture {
                    grasp,
                    anchor,
                    free: controller.map_or(head, |_| free),
                    controller,
                    space,
                },
                seconds,
            );
        }
        if glove.bones.is_none() && place.is_some() {
            let squeeze = controller.map_or(0.0, |it| it.grip.max(it.trigger).clamp(0.0, 1.0));
            display::close_hand(
                graph,
                node,
                if anchor.is_some() { 0.9 } else { squeeze },
                sense(side),
            );
        }
        (self.gloves[index], self.drawn_hands[index]) =
            (glove, drawn_pose(graph, body).inv_mul(&place.unwrap_or(free)));
        let touched = self.grasps[index].touched().and_then(|it| {
            Some((it, Holdable::of(graph, it)?.grip_near(graph, free * Point3::origin())))
        });
        self.virtual_hand.target.filter(|_| side == Side::Right && self.aims_by_gaze()).or(touched)
    }
}
