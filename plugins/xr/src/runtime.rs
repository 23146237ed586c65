//! Finding the loader, the runtime and the headset.

use crate::{actions::Actions, profiles::PROFILES};
use openxr::{self as xr, sys::Result as Code};

pub(crate) const STEREO: xr::ViewConfigurationType = xr::ViewConfigurationType::PRIMARY_STEREO;

const NO_LOADER: &str = if cfg!(windows) {
    "Put openxr_loader.dll beside the game, or build it with `--features bundled-loader`."
} else {
    "Install it: the package is libopenxr-loader1 on Debian and Ubuntu, and openxr elsewhere."
};

const OTHER_GPU: &str = if cfg!(windows) {
    "Choose High performance for the game in Settings > Display > Graphics, and start it again."
} else {
    "Start the game with DRI_PRIME=1, or on NVIDIA with __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia."
};

/// Why there is no VR. Each is one line, with the remedy.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum XrError {
    /// The system has no OpenXR loader.
    #[error("the OpenXR loader is not installed. {NO_LOADER}")]
    NoLoader,
    /// No runtime is installed, active or running.
    #[error(
        "no OpenXR runtime answered ({0:?}). Start SteamVR, Meta Quest Link, WiVRn or Monado, and make it the active runtime."
    )]
    NoRuntime(Code),
    /// The runtime has no headset.
    #[error("the OpenXR runtime has no headset. Connect one, wake it, and try again.")]
    NoHeadset,
    /// The runtime cannot take pictures from this kind of OpenGL context.
    #[error(
        "the OpenXR runtime does not support {0}. Make one that does, such as SteamVR, the active runtime."
    )]
    NoOpenGl(&'static str),
    /// Any other call failed.
    #[error("the OpenXR runtime failed ({0:?}). Restart it, and try again.")]
    Call(#[from] Code),
    /// The game draws with another graphics card than the headset's. This names the game's.
    #[error("the game draws with {0}, and the headset is on another graphics card. {OTHER_GPU}")]
    WrongGpu(String),
    /// The runtime has lost its headset, is restarting, or has died.
    #[error(
        "the OpenXR runtime has stopped, or lost the headset. Check the cable or the link, and start it again."
    )]
    Lost,
    /// The runtime has hung as it was closed, and a process can have only one.
    #[error(
        "the OpenXR runtime has not let go of its last session. Save, and start the game again."
    )]
    Stuck,
    /// The player has quit from the runtime's own menu.
    #[error("the OpenXR runtime closed the session.")]
    Closed,
}

/// A connection to the active OpenXR runtime, which has a headset and speaks OpenGL.
pub struct Runtime {
    pub(crate) instance: xr::Instance,
    pub(crate) system: xr::SystemId,
    pub(crate) offered: xr::ExtensionSet,
}

#[allow(unsafe_code)]
fn load_entry() -> Option<xr::Entry> {
    // SAFETY: a library with the loader's name is trusted to be the Khronos loader.
    let installed = unsafe { xr::Entry::load(&()) }.ok();
    #[cfg(feature = "bundled-loader")]
    let installed = installed.or_else(|| xr::Entry::linked(&()).ok());
    installed
}

impl Runtime {
    /// Connects. It needs no window, so a game can do this first.
    pub fn connect() -> Result<Self, XrError> {
        let entry = load_entry().ok_or(XrError::NoLoader)?;
        let mut offered = entry.enumerate_extensions().map_err(XrError::NoRuntime)?;
        if !offered.khr_opengl_enable {
            return Err(XrError::NoOpenGl("OpenGL"));
        }
        let mut wanted = xr::ExtensionSet::default();
        wanted.khr_opengl_enable = true;
        wanted.mndx_egl_enable = offered.mndx_egl_enable;
        wanted.khr_composition_layer_depth = offered.khr_composition_layer_depth;
        wanted.khr_visibility_mask = offered.khr_visibility_mask;
        wanted.ext_hand_tracking = offered.ext_hand_tracking;
        wanted.ext_local_floor = offered.ext_local_floor;
        for flag in PROFILES.iter().filter_map(|profile| profile.extension) {
            *flag(&mut wanted) = *flag(&mut offered);
        }
        let application = xr::ApplicationInfo {
            application_name: "Fulcrum",
            engine_name: "Fyrox",
            api_version: xr::Version::new(1, 0, 0),
            ..Default::default()
        };
        let instance =
            entry.create_instance(&application, &wanted, &[], &()).map_err(XrError::NoRuntime)?;
        let system =
            instance.system(xr::FormFactor::HEAD_MOUNTED_DISPLAY).map_err(|code| match code {
                Code::ERROR_FORM_FACTOR_UNAVAILABLE | Code::ERROR_FORM_FACTOR_UNSUPPORTED => {
                    XrError::NoHeadset
                }
                code => code.into(),
            })?;
        Ok(Self { instance, system, offered })
    }

    /// The runtime's name and version, and the headset's name and resolution.
    pub fn describe(&self) -> Result<String, XrError> {
        let (runtime, headset) =
            (self.instance.properties()?, self.instance.system_properties(self.system)?);
        let eye = self.eye()?;
        let (width, height) = (eye.recommended_image_rect_width, eye.recommended_image_rect_height);
        Ok(format!(
            "{} {}, with {} at {width} x {height} an eye",
            runtime.runtime_name, runtime.runtime_version, headset.system_name
        ))
    }

    /// More for a bug report, as labelled lines: the extensions, and the controllers that can be bound.
    pub fn details(&self) -> Result<Vec<(&'static str, String)>, XrError> {
        let [major, minor] = self.least_opengl()?;
        let names = self.offered.names();
        let extensions = names.iter().map(|name| String::from_utf8_lossy(name).replace('\0', ""));
        let profiles = Actions::new(&self.instance, &self.offered)?
            .bound
            .into_iter()
            .map(|(_, profile)| profile.path);
        Ok(vec![
            ("Asks for", format!("OpenGL {major}.{minor}")),
            ("Extensions", Vec::from_iter(extensions).join(" ")),
            ("Bound profiles", Vec::from_iter(profiles).join(" ")),
        ])
    }

    /// Major, and then minor.
    pub(crate) fn least_opengl(&self) -> xr::Result<[u32; 2]> {
        let least = self
            .instance
            .graphics_requirements::<xr::OpenGL>(self.system)?
            .min_api_version_supported;
        Ok([least.major(), least.minor()].map(u32::from))
    }

    /// SteamVR for Linux can hang for ever in `xrDestroyInstance`.
    pub(crate) fn may_hang_when_dropped(&self) -> bool {
        let is_steam = |it: xr::InstanceProperties| it.runtime_name.contains("SteamVR");
        cfg!(target_os = "linux") && self.instance.properties().is_ok_and(is_steam)
    }

    pub(crate) fn eye(&self) -> Result<xr::ViewConfigurationView, XrError> {
        self.instance
            .enumerate_view_configuration_views(self.system, STEREO)?
            .first()
            .copied()
            .ok_or(XrError::NoHeadset)
    }
}
