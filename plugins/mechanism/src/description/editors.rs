//! Inspector editors, registered so that several plugins may ask for the same one. The engine's
//! `register_inheritable_*` methods panic the second time.

use crate::wires::signal::Wire;
use fyrox::{
    core::reflect::FieldValue,
    gui::inspector::editors::{
        PropertyEditorDefinitionContainer,
        collection::VecCollectionPropertyEditorDefinition,
        enumeration::{EnumPropertyEditorDefinition, InspectableEnum},
        inherit::InheritablePropertyEditorDefinition,
        inspectable::InspectablePropertyEditorDefinition,
    },
};

/// Gives the inspector editors for a [`Wire`] and for lists of them.
pub fn register_wires(editors: &PropertyEditorDefinitionContainer) {
    editors.insert(InspectablePropertyEditorDefinition::<Wire>::new());
    editors.insert(VecCollectionPropertyEditorDefinition::<Wire>::new());
    editors.insert(InheritablePropertyEditorDefinition::<Vec<Wire>>::new());
}

/// Gives the inspector a drop-down list for an enum.
pub fn register_enum<T>(editors: &PropertyEditorDefinitionContainer)
where
    T: InspectableEnum
        + FieldValue
        + strum::VariantNames
        + AsRef<str>
        + std::str::FromStr<Err = strum::ParseError>,
{
    editors.insert(EnumPropertyEditorDefinition::<T>::new());
    editors.insert(InheritablePropertyEditorDefinition::<T>::new());
}
