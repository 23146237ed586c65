//! The reference space that everything is located in, and the head and the eyes in it.

use crate::{
    axes::{from_xr, is_finite, to_xr, valid_pose},
    runtime::STEREO,
};
use fulcrum_input::Devices;
use fyrox::core::algebra::{Isometry3, Vector3};
use openxr::{self as xr, ReferenceSpaceType as Kind, SpaceLocationFlags, ViewStateFlags};

/// Best first. The origin of the last is not on the floor.
const KINDS: [Kind; 3] = [Kind::STAGE, Kind::LOCAL_FLOOR, Kind::LOCAL];
/// Nanoseconds for which a space that has located the head may fail to, before a worse one is taken.
const PATIENCE: i64 = 2_000_000_000;

pub(crate) struct Room {
    spaces: Vec<(Kind, xr::Space)>,
    in_use: usize,
    head: xr::Space,
    /// When the space in use last located the head, and where.
    last_head: Option<(xr::Time, Isometry3<f32>)>,
    /// Each eye's position in the head's frame, when it was last known.
    eye_offsets: Option<[Vector3<f32>; 2]>,
    /// When the runtime's own recentre takes effect.
    recentre_at: Option<xr::Time>,
}

impl Room {
    pub fn new(session: &xr::Session<xr::OpenGL>) -> xr::Result<Self> {
        let listed = session.enumerate_reference_spaces()?;
        let space = |kind| session.create_reference_space(kind, xr::Posef::IDENTITY);
        let kinds = KINDS.into_iter().filter(|kind| listed.contains(kind) || *kind == Kind::LOCAL);
        Ok(Self {
            spaces: kinds.map(|kind| Ok((kind, space(kind)?))).collect::<xr::Result<_>>()?,
            in_use: 0,
            head: space(Kind::VIEW)?,
            last_head: None,
            eye_offsets: None,
            recentre_at: None,
        })
    }

    pub fn space(&self) -> &xr::Space {
        &self.spaces[self.in_use].1
    }

    /// The system's recentre moves the seated space, and leaves the stage where it is.
    pub fn expect_change(&mut self, kind: Kind, time: xr::Time) {
        if [self.spaces[self.in_use].0, Kind::LOCAL].contains(&kind) {
            self.recentre_at = Some(time);
        }
    }

    /// Gives `devices` the head at `time`, in the best space that can locate it. A stage cannot,
    /// where no room has been set up.
    pub fn track_head(&mut self, time: xr::Time, devices: &mut Devices) -> xr::Result<()> {
        let is_patient =
            self.last_head.is_some_and(|(then, _)| time.as_nanos() - then.as_nanos() < PATIENCE);
        let candidates = if is_patient { self.in_use + 1 } else { self.spaces.len() };
        let mut has_moved =
            self.recentre_at.take_if(|at| at.as_nanos() <= time.as_nanos()).is_some();
        for (index, (_, space)) in self.spaces.iter().enumerate().take(candidates) {
            let location = self.head.locate(space, time)?;
            if let Some(head) = valid_pose(location) {
                has_moved |= std::mem::replace(&mut self.in_use, index) != index;
                self.last_head = Some((time, head));
                break;
            }
            // With its position lost, the head still turns where it was.
            let turned = Some(from_xr(location.pose)).filter(is_finite);
            if index == self.in_use
                && location.location_flags.contains(SpaceLocationFlags::ORIENTATION_VALID)
                && let (Some((_, head)), Some(turned)) = (&mut self.last_head, turned)
            {
                head.rotation = turned.rotation;
            }
        }
        if let Some((_, head)) = self.last_head {
            devices.track_head(head, self.spaces[self.in_use].0 != Kind::LOCAL);
        }
        if has_moved {
            devices.centre_afresh();
        }
        Ok(())
    }

    /// The eyes at `time`, or None if nothing can be drawn for them.
    pub fn locate_eyes(
        &mut self,
        session: &xr::Session<xr::OpenGL>,
        time: xr::Time,
    ) -> xr::Result<Option<[xr::View; 2]>> {
        let (flags, views) = session.locate_views(STEREO, time, self.space())?;
        let is_sound = |xr::View { pose, fov }: &xr::View| {
            is_finite(&from_xr(*pose))
                && fov.angle_left < fov.angle_right
                && fov.angle_down < fov.angle_up
        };
        let views = <[xr::View; 2]>::try_from(views).ok().filter(|views| {
            flags.contains(ViewStateFlags::ORIENTATION_VALID) && views.iter().all(is_sound)
        });
        let Some((views, (_, head))) = views.zip(self.last_head) else { return Ok(None) };
        let poses = views.map(|view| from_xr(view.pose));
        if flags.contains(ViewStateFlags::POSITION_VALID) {
            self.eye_offsets = Some(poses.map(|eye| head.inv_mul(&eye).translation.vector));
            return Ok(Some(views));
        }
        Ok(self.eye_offsets.map(|offsets| {
            [0, 1].map(|side| {
                let place = head.translation.vector + head * offsets[side];
                let pose = to_xr(Isometry3::from_parts(place.into(), poses[side].rotation));
                xr::View { pose, ..views[side] }
            })
        }))
    }
}
