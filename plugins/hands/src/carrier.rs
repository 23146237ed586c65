//! How the rest of the world knows a player.

use fulcrum_mechanism::prelude::*;
use fyrox::scene::collider::{BitMask, Collider};

/// The collision group of things while they are carried. Carriers do not collide with it.
pub const CARRIED: BitMask = BitMask(1 << 30);

/// A component of the player's script: tells a headset where to put its eyes.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlaySpace {
    /// The node whose frame tracked poses are measured in.
    pub node: Handle<Node>,
    /// The player's camera, which a headset's eyes replace.
    pub camera: Handle<Node>,
    /// The checkpoint that the player reached last.
    pub checkpoint: Handle<Node>,
}

/// The component that marks a rigid body as a player's. [`make_carrier`] adds it as a script. No plugin
/// registers that, so a scene that is saved in play opens without it.
#[derive(Clone, Copy, Debug, Default, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "b7a3e0d4-6c1f-4f0a-9d52-8e4c2a71f6b3")]
#[non_exhaustive]
pub struct Carrier {}

impl ScriptTrait for Carrier {}

pub(crate) fn edit_colliders(
    graph: &mut Graph,
    body: Handle<Node>,
    mut edit: impl FnMut(&mut Collider),
) {
    for index in 0..graph.try_get_node(body).map_or(0, |body| body.children().len()) {
        if let Ok(collider) = graph.try_get_mut_of_type::<Collider>(graph[body].children()[index]) {
            edit(collider);
        }
    }
}

/// Marks a player's rigid body: carried things pass through it, and zones know it as a player.
pub fn make_carrier(graph: &mut Graph, body: Handle<Node>) {
    if let Some(body) = graph.try_get_node_mut(body).ok().filter(|it| !it.has_script::<Carrier>()) {
        body.add_script(Carrier {});
    }
    edit_colliders(graph, body, |collider| {
        let mut groups = collider.collision_groups();
        groups.filter.0 &= !CARRIED.0;
        collider.set_collision_groups(groups);
    });
}

/// Whether a collider belongs to a body that has a [`Carrier`].
pub fn is_player(graph: &Graph, collider: &Collider) -> bool {
    let body = graph.try_get_node(collider.parent());
    body.is_ok_and(|body| body.try_get_script_component::<Carrier>().is_some())
}

/// Whether a collider has the groups that [`make_carrier`] gives. A designer's own groups can look
/// the same, so prefer [`is_player`].
pub fn is_carrier(collider: &Collider) -> bool {
    let filter = collider.collision_groups().filter.0;
    filter & CARRIED.0 == 0 && filter & CARRIED.0 << 1 != 0
}
