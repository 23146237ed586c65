//! Finding the loader, the runtime and the headset.

use openxr::{self as xr, sys::Result as Code};

pub(crate) const STEREO: xr::ViewConfigurationType = xr::ViewConfigurationType::PRIMARY_STEREO;

const NO_LOADER: &str = if cfg!(windows) {
    "Put openxr_loader.dll beside the game, or build it with `--features bundled-loader`."
} else {
    "Install it: the package is libopenxr-loader1 on Debian and Ubuntu, and openxr elsewhere."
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
    #[error("the OpenXR runtime failed ({0:?}). Restart it, and then the game.")]
    Call(#[from] Code),
}

/// A connection to the active OpenXR runtime, which has a headset and speaks OpenGL.
pub struct Runtime {
    pub(crate) instance: xr::Instance,
    pub(crate) system: xr::SystemId,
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
        let offered = entry.enumerate_extensions().map_err(XrError::NoRuntime)?;
        if !offered.khr_opengl_enable {
            return Err(XrError::NoOpenGl("OpenGL"));
        }
        let mut wanted = xr::ExtensionSet::default();
        wanted.khr_opengl_enable = true;
        wanted.mndx_egl_enable = offered.mndx_egl_enable;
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
        Ok(Self { instance, system })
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

    pub(crate) fn eye(&self) -> Result<xr::ViewConfigurationView, XrError> {
        self.instance
            .enumerate_view_configuration_views(self.system, STEREO)?
            .first()
            .copied()
            .ok_or(XrError::NoHeadset)
    }
}
