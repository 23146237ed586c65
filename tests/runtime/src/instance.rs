//! The instance, its extensions and its system.

use crate::{Runtime, Text, array, calls, demand, enumerate, write_text};
use openxr::sys::{self, Handle, Result as Code};

calls! {
    fn xrEnumerateInstanceExtensionProperties(
        runtime, _: Text, room: u32, count: &mut u32, first: *mut sys::ExtensionProperties
    ) {
        enumerate((room, count, first), &runtime.script.world.extensions, |it, name| {
            write_text(&mut it.extension_name, name);
            it.extension_version = 1;
        })
    }

    fn xrCreateInstance(runtime, info: &sys::InstanceCreateInfo, instance: &mut sys::Instance) {
        let names = array(info.enabled_extension_names, info.enabled_extension_count);
        runtime.enabled = names.iter().map(|&name| Text(name).read()).collect();
        *instance = sys::Instance::from_raw(1);
        let are_offered = runtime.enabled.iter().all(|it| runtime.script.world.extensions.contains(it));
        demand(are_offered, Code::ERROR_EXTENSION_NOT_PRESENT, "an extension that is not offered")
    }

    fn xrDestroyInstance(runtime, _: sys::Instance) {
        *runtime = Runtime { script: std::mem::take(&mut runtime.script), ..Runtime::default() };
        Ok(())
    }

    fn xrGetInstanceProperties(runtime, _: sys::Instance, properties: &mut sys::InstanceProperties) {
        write_text(&mut properties.runtime_name, &runtime.script.world.name);
        properties.runtime_version = sys::Version::new(1, 2, 3);
        Ok(())
    }

    fn xrGetSystem(_, _: sys::Instance, _: &sys::SystemGetInfo, system: &mut sys::SystemId) {
        *system = sys::SystemId::from_raw(1);
        Ok(())
    }

    fn xrGetSystemProperties(_, _: sys::Instance, system: sys::SystemId, it: &mut sys::SystemProperties) {
        write_text(&mut it.system_name, "Scripted headset");
        (it.system_id, it.vendor_id) = (system, 0);
        it.graphics_properties = sys::SystemGraphicsProperties {
            max_swapchain_image_height: 4096,
            max_swapchain_image_width: 4096,
            max_layer_count: 16,
        };
        it.tracking_properties =
            sys::SystemTrackingProperties { orientation_tracking: sys::TRUE, position_tracking: sys::TRUE };
        Ok(())
    }

    fn xrEnumerateViewConfigurationViews(
        runtime, _: sys::Instance, _: sys::SystemId, _: sys::ViewConfigurationType,
        room: u32, count: &mut u32, first: *mut sys::ViewConfigurationView
    ) {
        enumerate((room, count, first), [runtime.script.world.size; 2], |it, [width, height]| {
            (it.recommended_image_rect_width, it.recommended_image_rect_height) = (width, height);
            (it.max_image_rect_width, it.max_image_rect_height) = (4096, 4096);
            (it.recommended_swapchain_sample_count, it.max_swapchain_sample_count) = (1, 1);
        })
    }

    fn xrGetOpenGLGraphicsRequirementsKHR(
        runtime, _: sys::Instance, _: sys::SystemId, it: &mut sys::GraphicsRequirementsOpenGLKHR
    ) {
        let [major, minor] = runtime.script.world.least_opengl;
        it.min_api_version_supported = sys::Version::new(major, minor, 0);
        it.max_api_version_supported = sys::Version::new(9, 9, 0);
        runtime.session.has_asked_requirements = true;
        Ok(())
    }
}
