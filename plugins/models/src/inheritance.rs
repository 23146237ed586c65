//! Which of a node's values are its model's, and which a designer has changed. Only those are saved.

use fyrox::{
    asset::untyped::UntypedResource,
    core::{reflect::Reflect, variable::mark_inheritable_properties_non_modified},
    scene::mesh::surface::Surface,
};
use std::any::TypeId;

pub(crate) fn is_modified<T: Reflect>(owner: &T, field: &str) -> bool {
    let mut is_modified = false;
    owner.fields_ref(&mut |fields| {
        for found in fields.iter().filter(|found| found.name == field) {
            found.value.field_value_as_reflect().as_inheritable_variable(&mut |variable| {
                is_modified = variable.is_some_and(|variable| variable.is_modified())
            });
        }
    });
    is_modified
}

pub(crate) fn has_own_material(surface: &Surface) -> bool {
    is_modified(surface, "material")
}

pub(crate) fn mark_inherited(surface: &mut Surface) {
    mark_inheritable_properties_non_modified(surface, &[TypeId::of::<UntypedResource>()]);
}
