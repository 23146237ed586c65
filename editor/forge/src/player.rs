//! The player's prefab.

use crate::{
    Result,
    draft::{Draft, Forge, ORIGIN},
    shape::{Paint::*, ball, block, lathe, ring, rod},
};
use fulcrum_flyer::Flyer;
use fulcrum_player::Player;
use fulcrum_protocol::{Side, prelude::*};
use fulcrum_walker::Walker;
use fyrox::{
    material::Material,
    scene::{
        base::BaseBuilder,
        camera::CameraBuilder,
        collider::{Collider, ColliderShape},
        sound::listener::ListenerBuilder,
    },
};

pub fn write(forge: &mut Forge) -> Result {
    forge.prefab("player", |draft, _| {
        let root = draft.root_body(RigidBodyType::Dynamic);
        let body = draft.scene.graph.try_get_mut_of_type::<RigidBody>(root)?;
        body.set_mass(75.0);
        body.set_ang_damping(0.0);
        body.lock_rotations(true);
        body.set_can_sleep(false);
        let capsule = draft.collider(
            root,
            ORIGIN,
            ColliderShape::capsule(Vector3::y() * 0.25, Vector3::y() * 1.55, 0.245),
            0.0,
        );
        draft.scene.graph.try_get_mut_of_type::<Collider>(capsule)?.set_friction(0.0);

        let mut player = Player::default();
        let space = draft.pivot(root, "Play space", ORIGIN);
        let camera = CameraBuilder::new(BaseBuilder::new())
            .with_fov(65f32.to_radians())
            .with_z_near(0.04)
            .with_z_far(3000.0);
        let head = draft.add(space, "Head", [0.0, 1.7, 0.0], camera.build_node());
        draft.add(head, "Ears", ORIGIN, ListenerBuilder::new(BaseBuilder::new()).build_node());
        (*player.space, *player.head) = (space, head);

        let parts = &mut *player.parts;
        parts.veil = veil(draft, head)?;
        parts.left_hand = hand(draft, space, "Left", -1.0)?;
        parts.right_hand = hand(draft, space, "Right", 1.0)?;
        let mut glowing = |parent, name, model, shape| -> Result<_> {
            let node = draft.pivot(parent, name, ORIGIN);
            draft.model(node, model, shape)?;
            draft.without_shadows(node);
            draft.node(node).set_visibility(false);
            Ok(node)
        };
        parts.left_highlight =
            glowing(space, "Left highlight", "highlight", ring(Glow, 1.0, 0.09))?;
        parts.right_highlight =
            glowing(space, "Right highlight", "highlight", ring(Glow, 1.0, 0.09))?;
        parts.reticle = glowing(space, "Reticle", "reticle", ball(Glow, 1.0))?;
        parts.landing = glowing(space, "Landing", "landing", ring(Glow, 0.22, 0.025))?;
        let flight_handle = glowing(
            root,
            "Flight handle",
            "flight_handle",
            (rod(Grip, 0.016, [-0.06, 0.06]) + ball(Steel, 0.022).at([0.0, 0.0, 0.075])).upright(),
        )?;
        let mark = glowing(root, "Flight mark", "bead", ball(Glow, 0.012))?;
        let line = glowing(
            root,
            "Flight line",
            "flight_line",
            lathe(Glow, 6, &[[0.002, 0.0], [0.002, 1.0]]),
        )?;
        parts.arc = draft.pivot(space, "Arc", ORIGIN);
        for _ in 0..16 {
            draft.model(parts.arc, "bead", ball(Glow, 0.012))?;
        }
        draft.without_shadows(parts.arc);
        draft.node(parts.arc).set_visibility(false);
        for (glove, side) in
            [&mut player.left_glove, &mut player.right_glove].into_iter().zip(Side::BOTH)
        {
            let path = format!("models/glove_{}.glb", format!("{side:?}").to_lowercase());
            draft.forge.write(&path, &crate::glove::encode(side))?;
            **glove = Some(draft.forge.load(&path)?);
        }
        draft.node(root).add_script(player);

        let walker = draft.pivot(root, "Walker", ORIGIN);
        draft.script(walker, |_: &mut Walker| {});
        let flyer = draft.pivot(root, "Flyer", ORIGIN);
        for node in [flight_handle, mark, line] {
            draft.scene.graph.link_nodes(node, flyer);
        }
        draft.script(flyer, |flyer: &mut Flyer| {
            (*flyer.handle, *flyer.mark, *flyer.line) = (flight_handle, mark, line)
        });
        let climber = draft.pivot(root, "Climber", ORIGIN);
        draft.script(climber, |_: &mut fulcrum_climbing::Climber| {});
        Ok(())
    })
}

/// A jointed hand about the middle of its fist, with its thumb up. `inward` is the sign of the X that its palm faces.
fn hand(draft: &mut Draft, space: Handle<Node>, side: &str, inward: f32) -> Result<Handle<Node>> {
    let hand = draft.pivot(space, &format!("{side} hand"), ORIGIN);
    let back = -0.03 * inward;
    let thumb = block(Glove, [0.02, 0.02, 0.065]).turned([-12.0, 32.0 * inward, 0.0]).at([
        back + 0.024 * inward,
        0.046,
        -0.018,
    ]);
    let cuff = block(Machine, [0.042, 0.07, 0.035]).at([back, 0.0, -0.075]);
    draft.model(
        hand,
        &format!("palm_{}", side.to_lowercase()),
        block(Glove, [0.028, 0.086, 0.088]).at([back, 0.0, -0.018]) + thumb + cuff,
    )?;
    let fingers = |length: f32| {
        block(Glove, [0.018, 0.019, length + 0.012])
            .at_each([-0.0315, -0.0105, 0.0105, 0.0315].map(|y| [0.0, y, length / 2.0]))
    };
    let knuckles = draft.pivot(hand, "First Joint", [back, 0.0, 0.024]);
    draft.model(knuckles, "fingers", fingers(0.046))?;
    let tips = draft.pivot(knuckles, "Second Joint", [0.0, 0.0, 0.046]);
    draft.model(tips, "fingertips", fingers(0.036))?;
    // Levels may refer to these nodes, so they stay, though a glove is drawn in their place.
    for node in [hand].into_iter().chain(draft.node(hand).children().to_vec()) {
        draft.node(node).set_visibility(false);
    }
    Ok(hand)
}

fn veil(draft: &mut Draft, head: Handle<Node>) -> Result<Handle<Node>> {
    let material = Material::from_shader(draft.forge.load("shaders/veil.shader")?);
    let veil = draft.unlit_ball(head, "Veil", ORIGIN, 0.6, material);
    draft.node(veil).set_visibility(false);
    draft.node(veil).set_frustum_culling(false);
    Ok(veil)
}
