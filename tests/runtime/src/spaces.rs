//! Spaces, and locating things in them.

use crate::{Runtime, calls, enumerate};
use nalgebra::Isometry3;
use openxr::sys::{self, Handle, ReferenceSpaceType as Kind};

const ALL_FLAGS: u64 = 15;
const POSITION_VALID: u64 = 2;
/// Metres from the middle of the head to each eye.
const EYES: [f32; 2] = [-0.0315, 0.0315];

#[derive(Clone, Copy)]
pub(crate) enum Space {
    Reference(Kind),
    Hand(usize),
}

impl Runtime {
    /// Its pose in the stage, and its flags.
    fn place(&self, space: sys::Space) -> (Isometry3<f32>, u64) {
        let world = &self.script.world;
        let mut local = world.local.pose();
        match self.spaces[space.into_raw() as usize - 1] {
            Space::Hand(side) => (world.hands[side].pose(), world.hands[side].2),
            Space::Reference(Kind::VIEW) => (world.head.pose(), world.head.2),
            Space::Reference(Kind::STAGE) => {
                (Isometry3::identity(), ALL_FLAGS * u64::from(world.has_stage))
            }
            Space::Reference(kind) => {
                local.translation.y *= f32::from(kind == Kind::LOCAL);
                (local, ALL_FLAGS)
            }
        }
    }

    fn add_space(&mut self, space: Space) -> sys::Space {
        self.spaces.push(space);
        sys::Space::from_raw(self.spaces.len() as u64)
    }
}

/// A position that is not valid is far off, so that a game that uses it shows.
fn to_xr(pose: Isometry3<f32>, flags: u64) -> sys::Posef {
    let [x, y, z] = if flags & POSITION_VALID == 0 { [99.0; 3] } else { pose.translation.into() };
    let turn = pose.rotation;
    sys::Posef {
        position: sys::Vector3f { x, y, z },
        orientation: sys::Quaternionf { x: turn.i, y: turn.j, z: turn.k, w: turn.w },
    }
}

calls! {
    fn xrEnumerateReferenceSpaces(runtime, _: sys::Session, room: u32, count: &mut u32, first: *mut Kind) {
        let floor = runtime.enabled.iter().find(|it| *it == "XR_EXT_local_floor").map(|_| Kind::LOCAL_FLOOR);
        let kinds = [Kind::VIEW, Kind::LOCAL, Kind::STAGE].into_iter().chain(floor);
        enumerate((room, count, first), kinds, |it, kind| *it = kind)
    }

    fn xrCreateReferenceSpace(runtime, _: sys::Session, info: &sys::ReferenceSpaceCreateInfo, space: &mut sys::Space) {
        assert!(info.pose_in_reference_space == sys::Posef::IDENTITY, "an offset is not scripted");
        *space = runtime.add_space(Space::Reference(info.reference_space_type));
        Ok(())
    }

    fn xrCreateActionSpace(runtime, _: sys::Session, info: &sys::ActionSpaceCreateInfo, space: &mut sys::Space) {
        let side = runtime.actions.text(info.subaction_path).ends_with("right").into();
        *space = runtime.add_space(Space::Hand(side));
        Ok(())
    }

    fn xrDestroySpace(_, _: sys::Space) {
        Ok(())
    }

    fn xrLocateSpace(runtime, space: sys::Space, base: sys::Space, _: sys::Time, it: &mut sys::SpaceLocation) {
        let ((pose, flags), (base, base_flags)) = (runtime.place(space), runtime.place(base));
        it.location_flags = sys::SpaceLocationFlags::from_raw(flags & base_flags);
        it.pose = to_xr(base.inv_mul(&pose), flags & base_flags);
        Ok(())
    }

    fn xrLocateViews(
        runtime, _: sys::Session, info: &sys::ViewLocateInfo, state: &mut sys::ViewState,
        room: u32, count: &mut u32, first: *mut sys::View
    ) {
        let (world, (base, base_flags)) = (&runtime.script.world, runtime.place(info.space));
        let (head, flags) = (base.inv_mul(&world.head.pose()), world.head.2 & base_flags);
        state.view_state_flags = sys::ViewStateFlags::from_raw(flags);
        enumerate((room, count, first), EYES.into_iter().zip(world.fields_of_view), |it, (x, angles)| {
            let [angle_left, angle_right, angle_up, angle_down] = angles;
            it.fov = sys::Fovf { angle_left, angle_right, angle_up, angle_down };
            it.pose = to_xr(head * Isometry3::translation(x, 0.0, 0.0), flags);
        })
    }
}
