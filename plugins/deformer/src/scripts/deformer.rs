//! The script: contacts in, dents and their signs out.

use super::{
    hull::Hull,
    original::{Original, SharedSkin, Source},
    parts,
    surfaces::Surfaces,
};
use crate::{Press, Strength, Touch, Tuning};
use fulcrum_bodies::{Contact, Contacts, bounds, glide_over, mass, pose, set_pose, touching};
use fulcrum_protocol::{
    CARRIED, Description, Holdable, Ink, Inputs, Mechanism, Outlet, Probes, Rig, Sketch, State,
    Step, Wire, mechanism, prelude::*, require,
};
use fyrox::scene::collider::Collider;
use fyrox::scene::{
    mesh::buffer::{VertexAttributeUsage as Usage, VertexBuffer},
    sound::Sound,
};
use std::collections::HashMap;
use strum_macros::{AsRefStr, EnumString, VariantNames};

/// A dent is at least this many edges from its middle to its rim.
const EDGES_IN_RADIUS: f32 = 5.0;
/// Patches that get a collider in each step from the first dent, so that a large mesh drops no frame.
const PATCHES_A_STEP: usize = 32;
/// Seconds for which it goes on running after the last dent, or after anything moved near it.
const SETTLING: f32 = 2.0;
/// Joules of a blow that is just heard, and of one that is as loud and as hard as any.
const QUIETEST: f32 = 0.3;
const LOUDEST: f32 = 150.0;

/// What a deformer is made of.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Visit,
    Reflect,
    TypeUuidProvider,
    AsRefStr,
    EnumString,
    VariantNames,
)]
#[type_uuid(id = "974d4ace-d2f5-49ad-a20f-3d78d1e51243")]
pub enum Material {
    /// It bears 100 kg, and a thrown 5 kg ball dents it by a few centimetres.
    #[default]
    SheetMetal,
    /// It bears 10 kg.
    Clay,
    /// It bears two tonnes.
    Armour,
}

mechanism! {
    /// Lets blows and heavy loads dent the meshes at and below this node. It must be part of a rigid
    /// body that has a collider.
    #[type_uuid(id = "5d4534d7-e8a6-4e69-8b62-4c2e8b5e8310")]
    pub struct Deformer;
    settings {
        /// These get its damage, from 0 to 1: the depth of its deepest dent, as a share of max depth.
        targets: Vec<Wire> = Vec::new(),
        /// Metres from the middle of a dent to its edge, whatever the node's scale.
        #[reflect(display_name = "Radius (m)", min_value = 0.02, max_value = 20.0, step = 0.05)]
        radius: f32 = 0.5,
        /// Metres from its first shape that no part of it is ever pushed beyond.
        #[reflect(display_name = "Max Depth (m)", min_value = 0.001, max_value = 5.0, step = 0.01)]
        max_depth: f32 = 0.2,
        /// How hard it is to dent.
        material: Material = Material::SheetMetal,
        /// Times the material's own strength. At 2, it takes twice the blow to make the same dent.
        #[reflect(display_name = "Strength (×)", min_value = 0.01, max_value = 100.0, step = 0.1)]
        strength: f32 = 1.0,
        /// Seconds that it takes to regain its shape when its "repair" input switches on. 0 is at once.
        #[reflect(display_name = "Repair Seconds", min_value = 0.0, max_value = 600.0, step = 0.5)]
        repair_seconds: f32 = 0.0,
        /// Played where it is hit. Its own gain is that of the hardest blow.
        hit_sound: Handle<Sound> = Handle::NONE,
    }
    saved {
        /// The undented vertices of each surface, from its first dent.
        rest: Vec<VertexBuffer>,
        hull: Hull,
        /// Seconds of a repair that are still to go.
        repair_left: Option<f32>,
        full_gain: Option<f32>,
    }
    runtime {
        body: Handle<Node>,
        meshes: Vec<Handle<Node>>,
        skin: SharedSkin,
        surfaces: Surfaces,
        is_fixed: bool,
        is_stale: bool,
        depth: f32,
        /// Metres from its body's origin to the furthest corner of its undented bounds.
        reach: f32,
        /// Seconds until it is at rest.
        unrest: f32,
        contacts: Contacts,
        presses: Vec<(Handle<Node>, Press)>,
        strikes: Vec<(Point3<f32>, Vector3<f32>, f32)>,
        outlet: Outlet,
    }
}

impl Deformer {
    /// Metres from its first shape, at the deepest dent.
    pub fn depth(&self) -> f32 {
        self.depth
    }

    /// What it sends: [`depth`](Self::depth) as a share of `max_depth`.
    pub fn damage(&self) -> f32 {
        // Rounding must not keep a dent that can go no deeper from counting as 1.
        let share = self.depth / *self.max_depth;
        if share > 0.999 { 1.0 } else { share }
    }

    /// Dents it as a blow of `joules` would, at a point and along a direction in world space. It is for
    /// what has no body, such as a bullet or a blast. The dent is made when the script next runs.
    pub fn strike(&mut self, point: Point3<f32>, along: Vector3<f32>, joules: f32) {
        self.strikes.push((point, along, joules));
    }

    /// The meshes that it dents.
    pub fn meshes(&self) -> &[Handle<Node>] {
        &self.meshes
    }

    fn tuning(&self) -> Tuning {
        let Strength { yield_force, hardening } = match *self.material {
            Material::SheetMetal => Strength::SHEET_METAL,
            Material::Clay => Strength::CLAY,
            Material::Armour => Strength::ARMOUR,
        };
        let strength = Strength {
            yield_force: yield_force * *self.strength,
            hardening: hardening * *self.strength,
        };
        Tuning { radius: *self.radius, max_depth: *self.max_depth, strength }
    }

    /// Brings the meshes and the colliders into line with the skin. The colliders follow only while
    /// the body is not dynamic, and a script may change that.
    fn show(&mut self, graph: &mut Graph, most_patches: usize) {
        if !self.skin.is_own {
            return;
        }
        let is_fixed = mass(graph, self.body).is_none();
        if std::mem::replace(&mut self.is_fixed, is_fixed) != is_fixed {
            self.hull.take_off(graph);
            if is_fixed {
                self.hull.prepare(graph, self.body, &self.meshes, &self.skin);
            }
        }
        if std::mem::take(&mut self.is_stale) || self.hull.is_growing() {
            self.surfaces.take_over(graph, &self.meshes, &mut self.rest);
            self.surfaces.show(graph, &mut self.skin, &self.rest);
            self.hull.grow(graph, self.body, &self.meshes, &self.skin, most_patches);
            self.hull.follow(graph, self.body, &mut self.skin);
            self.depth = self.skin.deepest();
            self.hull.switch(graph, self.depth > 0.0);
            self.unrest = SETTLING;
        }
    }

    /// Once nothing has happened for a while, it stops running.
    fn settle(&mut self, step: &mut Step) {
        let was_restless = self.unrest > 0.0;
        self.unrest =
            if self.is_disturbed(step.graph) { SETTLING } else { self.unrest - step.elapsed };
        if was_restless && self.unrest <= 0.0 {
            self.presses.clear();
            // A new collider would wake what lies on it.
            if !self.skin.is_heavy() && touching(step.graph, self.body).next().is_none() {
                self.hull.fold(step.graph, &self.meshes);
            }
        }
    }

    fn bear(&mut self, step: &mut Step, contacts: &[Contact]) {
        let (tuning, seconds) = (self.tuning(), step.elapsed);
        for (point, along, joules) in self.strikes.drain(..) {
            let to_frame = pose(step.graph, self.body).inverse();
            let touch = [Touch { place: (to_frame * point).coords, inward: to_frame * along }];
            self.is_stale |= Press::default().step_on(
                &mut self.skin,
                &tuning,
                touch.into_iter(),
                [joules, 0.0],
                seconds,
            );
        }
        self.presses.retain_mut(|(other, press)| {
            contacts.iter().any(|contact| contact.other == *other) || press.fade(seconds)
        });
        for contact in contacts {
            let index =
                self.presses.iter().position(|(other, _)| *other == contact.other).unwrap_or_else(
                    || {
                        self.presses.push((contact.other, Press::default()));
                        self.presses.len() - 1
                    },
                );
            let touches =
                contact.points.iter().map(|&(place, inward)| Touch { place: place.coords, inward });
            if self.presses[index].1.step_on(
                &mut self.skin,
                &tuning,
                touches,
                [contact.joules, contact.newtons],
                seconds,
            ) {
                self.is_stale = true;
                self.announce(step, contact);
            }
        }
    }

    /// Sounds a blow, and sends it to the hands on either body.
    fn announce(&mut self, step: &mut Step, contact: &Contact) {
        if contact.joules < QUIETEST {
            return;
        }
        let force = (contact.joules / LOUDEST).sqrt().min(1.0);
        let place = pose(step.graph, self.body) * contact.points[0].0;
        if let Ok(sound) = step.graph.try_get_mut(*self.hit_sound) {
            let gain = *self.full_gain.get_or_insert(sound.gain()) * force;
            // A rebound must not cut the blow itself short.
            let is_ringing = sound.status() == fyrox::scene::sound::Status::Playing
                && sound.playback_time() < 0.3;
            if !(is_ringing && gain < sound.gain()) {
                sound.set_gain(gain);
                set_pose(step.graph, self.hit_sound.to_base(), place.into());
                step.play(*self.hit_sound);
            }
        }
        for body in
            [self.body, contact.other].into_iter().filter(|&body| mass(step.graph, body).is_some())
        {
            let held = step
                .graph
                .traverse_handle_iter(body)
                .filter_map(|node| Holdable::of(step.graph, node));
            held.for_each(|holdable| holdable.pulse(step, force.max(0.2)));
        }
    }

    fn repair(&mut self, step: &mut Step, contacts: &[Contact]) {
        let Some(left) = self.repair_left else { return };
        let after = left - step.elapsed;
        let share = if after > 0.0 { after / left } else { 0.0 };
        // What lies in a hollow is lifted with it, or it would end up behind the surface.
        let frame = pose(step.graph, self.body);
        for contact in contacts.iter().filter(|_| self.hull.is_on()) {
            let offsets = contact.points.iter().filter_map(|(place, inward)| {
                self.skin
                    .nearest(&place.coords, *self.radius)
                    .map(|[_, offset]| offset)
                    .filter(|offset| offset.dot(inward) > 0.0)
            });
            if let Some(offset) = offsets.max_by(|a, b| a.norm().total_cmp(&b.norm())) {
                let mut lifted = pose(step.graph, contact.other);
                lifted.translation.vector -= frame * offset * (1.0 - share);
                set_pose(step.graph, contact.other, lifted);
            }
        }
        if self.skin.is_own {
            self.skin.relax(share);
        }
        self.repair_left = (after > 0.0).then_some(after);
        self.is_stale = true;
    }
}

fn convert(rig: &mut Rig) -> Handle<Node> {
    rig.make_solid();
    let size = rig.form.size.max();
    rig.script(rig.root, |it: &mut Deformer| *it.radius = (size / 2.0).clamp(0.02, *it.radius));
    rig.root
}

impl Mechanism for Deformer {
    const NAME: &str = parts::NAME;
    const INPUTS: &[&str] = &["repair"];

    fn check(&self, graph: &Graph, node: Handle<Node>) -> Result<(), String> {
        for (name, value, least, most) in [
            ("radius", *self.radius, 0.02, 20.0),
            ("max_depth", *self.max_depth, 0.001, 5.0),
            ("strength", *self.strength, 0.01, 100.0),
            ("repair_seconds", *self.repair_seconds, 0.0, 600.0),
        ] {
            require(
                (least..=most).contains(&value),
                format_args!("{name} is {value}. Make it from {least} to {most}."),
            )?;
        }
        if self.body.is_none() {
            return parts::check(graph, node);
        }
        require(graph.is_valid_handle(self.body), "its rigid body was deleted. Delete it too.")
    }

    /// The deepest dent, on the middle of its broadest face.
    fn draw(&self, graph: &Graph, node: Handle<Node>, sketch: &mut Sketch) {
        let frame = pose(graph, node);
        let Some([low, high]) = bounds(graph, node, &frame.inverse().to_homogeneous()) else {
            return;
        };
        let thin = (high - low).imin();
        let out = Vector3::ith(thin, if thin == 1 { 1.0 } else { -1.0 });
        let centre =
            frame * Point3::from(low.lerp(&high, 0.5) + out * ((high - low)[thin] / 2.0 + 0.005));
        sketch.circle(Ink::Guide, centre, frame * out, *self.radius);
        for across in [1, 2].map(|next| frame * Vector3::ith((thin + next) % 3, *self.radius)) {
            let profile = (-8..=8).map(|step| step as f32 / 8.0).map(|share| {
                centre + across * share
                    - frame * out * *self.max_depth * (1.0 - share * share).powi(2)
            });
            sketch.line(Ink::Guide, profile);
        }
    }

    fn start(&mut self, step: &mut Step) {
        let graph = &mut *step.graph;
        self.hull.take_off(graph);
        self.body = parts::body_of(graph, step.node).unwrap_or_default();
        self.meshes = parts::meshes_of(graph, step.node, self.body)
            .iter()
            .map(|mesh| mesh.handle())
            .collect();
        let sources = Source::all(graph, &self.meshes, self.body);
        let (rest, longest) = (std::mem::take(&mut self.rest), *self.radius / EDGES_IN_RADIUS);
        let original = match rest
            .iter()
            .map(VertexBuffer::vertex_count)
            .eq(sources.iter().map(Source::vertex_count))
        {
            true => Original::of_saved(&sources, rest, longest),
            false => Original::shared(&sources, longest),
        };
        (self.skin, self.surfaces) = (original.skin.clone(), Surfaces::new(original));
        (self.is_fixed, self.is_stale, self.depth) = (false, self.skin.is_own, 0.0);
        let [low, high] = self.skin.bounds();
        self.reach = low.abs().sup(&high.abs()).norm();
        self.show(graph, usize::MAX);
        self.outlet = Outlet::connect(step, &self.targets);
    }

    fn restart(&mut self, _: &mut Step) {
        self.repair_left = Some(*self.repair_seconds);
    }

    fn is_busy(&self) -> bool {
        self.unrest > 0.0 || !self.strikes.is_empty() || self.repair_left.is_some()
    }

    /// The engine has no events for contacts.
    fn is_disturbed(&self, graph: &Graph) -> bool {
        let Ok(body) = graph.try_get_of_type::<RigidBody>(self.body) else { return true };
        (self.skin.is_own && self.is_fixed == (body.body_type() == RigidBodyType::Dynamic))
            || self.contacts.is_any_near(graph, body, self.reach + *self.radius + *self.max_depth)
    }

    fn describe(&self, description: &mut Description) {
        description.prefabs("Things", &["barrel", "panel", "clay_block"]);
        description.convert("A dentable body", true, convert);
    }

    fn probe(&self, graph: &Graph, node: Handle<Node>, probes: &mut Probes) {
        probes.offer("deepest", || self.depth);
        probes.offer("damage", || self.damage());
        probes
            .offer("vertices", || self.surfaces.drawn(graph, node, &self.meshes, Usage::Position));
        probes.offer("normals", || self.surfaces.drawn(graph, node, &self.meshes, Usage::Normal));
    }

    fn keep(&mut self, state: &mut State) {
        let count = self.surfaces.vertex_count();
        let (mut saved_count, mut dents) = (
            count,
            Vec::from_iter(self.skin.is_own.then(|| self.skin.dents()).into_iter().flatten()),
        );
        state.field("vertex_count", &mut saved_count);
        state.field("dents", &mut dents);
        state.field("repair_left", &mut self.repair_left);
        if state.is_restoring() && saved_count == count && (self.skin.is_own || !dents.is_empty()) {
            let dents: HashMap<_, _> = dents.into_iter().collect();
            let offset =
                |vertex| dents.get(&vertex).map(|it| it.cap_magnitude(*self.max_depth * 1.001));
            self.skin.relax(0.0);
            self.skin.restore(|vertex| offset(vertex).unwrap_or_default());
            self.is_stale = true;
        } else if saved_count != count && !dents.is_empty() {
            state.misfit("its mesh or its radius has changed, so its dents are gone.");
        }
    }

    fn restored(&mut self, step: &mut Step) {
        self.show(step.graph, usize::MAX);
    }

    fn run(&mut self, step: &mut Step, inputs: &Inputs) {
        if inputs.risen("repair").next().is_some() {
            self.repair_left = Some(*self.repair_seconds);
        }
        let was_repairing = self.repair_left.is_some();
        let contacts = self.contacts.of(step.graph, self.body, &self.hull.rebuilt, was_repairing);
        if step.elapsed > 0.0 {
            self.hull.rebuilt.clear();
            self.bear(step, &contacts);
            if self.hull.is_on() {
                let is_loose = |it: &Collider| it.collision_groups().memberships != CARRIED;
                glide_over(step.graph, self.body, self.skin.bounds(), step.seconds, &is_loose);
            }
        }
        self.repair(step, &contacts);
        self.show(step.graph, PATCHES_A_STEP);
        if was_repairing && self.repair_left.is_none() {
            self.surfaces.shrink_bounds(step.graph);
        }
        self.settle(step);
        let damage = self.damage();
        self.outlet.send(step, &self.targets, damage);
    }
}
