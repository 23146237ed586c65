//! How one script gives its state, and takes it back.

use crate::prelude::*;
use fyrox::script::Script;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use std::any::Any;

pub(crate) type Fields = serde_json::Map<String, Value>;

/// A script's state, as named values. The same lines of code save it and restore it.
#[derive(Debug, Default)]
#[doc(alias = "serialize")]
pub struct State {
    pub(crate) fields: Fields,
    pub(crate) misfits: Vec<String>,
    pub(crate) wants_saved_fields: bool,
    is_restoring: bool,
}

impl State {
    pub(crate) fn saving() -> Self {
        Self::default()
    }

    pub(crate) fn restoring(fields: Fields) -> Self {
        Self { fields, is_restoring: true, ..Self::default() }
    }

    /// Whether the script is taking its state back.
    pub fn is_restoring(&self) -> bool {
        self.is_restoring
    }

    /// Saves `value`, or restores it. One that the save lacks is left as it is. A `Handle<Node>`
    /// anywhere in it comes back as the same node's new handle, or unassigned if that node is gone.
    /// Numbers must be finite. Never change a name that has been saved.
    pub fn field<T: Serialize + DeserializeOwned>(&mut self, name: &str, value: &mut T) {
        if !self.is_restoring {
            self.fields.insert(name.into(), serde_json::to_value(value).unwrap_or_default());
        } else if let Some(saved) = self.fields.remove(name) {
            match serde_json::from_value(saved) {
                Ok(saved) => *value = saved,
                Err(cause) => {
                    self.misfit(format_args!("its saved {name} cannot be read ({cause})."))
                }
            }
        }
    }

    /// Tells the player that part of the save no longer fits this script.
    pub fn misfit(&mut self, problem: impl std::fmt::Display) {
        self.misfits.push(problem.to_string());
    }

    /// As [`field`](Self::field), for what only the engine's own visitor can write.
    pub(crate) fn visited(
        &mut self,
        name: &str,
        mut visit: impl FnMut(&mut Visitor) -> VisitResult,
    ) {
        let (mut visitor, mut text) = (Visitor::new(), None);
        if !self.is_restoring {
            text = visit(&mut visitor).ok().map(|()| visitor.save_ascii_to_string());
        }
        self.field(name, &mut text);
        if let Some(text) = text.filter(|_| self.is_restoring)
            && let Err(cause) =
                Visitor::load_ascii_from_memory(text.as_bytes()).and_then(|mut it| visit(&mut it))
        {
            self.misfit(format_args!("its saved fields cannot be read ({cause})."));
        }
    }
}

/// A script whose state goes into saves. Every [`Mechanism`](crate::Mechanism) is one. A plain script
/// also needs a [`Keeper`].
pub trait Persistent: Any {
    /// Gives its state, or takes it back after `on_start`.
    fn persist(&mut self, state: &mut State);
}

/// The component by which a save finds a [`Persistent`] script.
#[derive(Clone, Copy, Debug)]
pub struct Keeper {
    persist: fn(&mut dyn Any, &mut State),
    /// Set by a mechanism that leaves its reset to its driver.
    pub(crate) wants_first_state: bool,
}

impl Keeper {
    /// For a field of the script `T`, marked `#[component(include)]`.
    pub fn new<T: Persistent>() -> Self {
        Self {
            persist: |script, state| {
                script.downcast_mut::<T>().into_iter().for_each(|it| it.persist(state))
            },
            wants_first_state: false,
        }
    }

    pub(crate) fn persist(script: &mut Script, state: &mut State) {
        if let Some(&Self { persist, .. }) = script.query_component_ref() {
            persist(script.as_any_ref_mut(), state);
        }
    }
}

/// Calls `visit` on each handle of a node within a saved value.
pub(crate) fn for_each_handle(value: &mut Value, visit: &mut impl FnMut(&mut Handle<Node>)) {
    match value {
        Value::Object(fields) if fields.len() == 2 && fields.contains_key("generation") => {
            if let Ok(mut handle) = serde_json::from_value(value.clone()) {
                visit(&mut handle);
                *value = serde_json::to_value(handle).unwrap_or_default();
            }
        }
        Value::Object(fields) => fields.values_mut().for_each(|it| for_each_handle(it, visit)),
        Value::Array(items) => items.iter_mut().for_each(|it| for_each_handle(it, visit)),
        _ => {}
    }
}
