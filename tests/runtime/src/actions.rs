//! Paths, actions and their bindings.

use crate::{Runtime, Text, array, calls, demand, report};
use openxr::sys::{self, Handle, Path, Result as Code};
use serde_json::json;
use std::collections::BTreeMap;

#[derive(Default)]
pub(crate) struct Actions {
    paths: Vec<String>,
    count: u64,
    /// By profile: each action and its input's path.
    bindings: BTreeMap<String, Vec<(sys::Action, String)>>,
}

impl Actions {
    /// The null path is empty.
    pub fn text(&self, path: Path) -> &str {
        (path.into_raw() as usize).checked_sub(1).map_or("", |index| &self.paths[index])
    }

    fn path(&mut self, text: &str) -> Path {
        let index = self.paths.iter().position(|it| it == text).unwrap_or_else(|| {
            self.paths.push(text.into());
            self.paths.len() - 1
        });
        Path::from_raw(index as u64 + 1)
    }
}

impl Runtime {
    /// The sum of the inputs that an action is bound to, each with `suffix`.
    fn value(&self, info: &sys::ActionStateGetInfo, suffix: &str) -> f32 {
        let (world, hand) = (&self.script.world, self.actions.text(info.subaction_path));
        let has_focus = self.session.state == Some(sys::SessionState::FOCUSED);
        let bindings = self.actions.bindings.get(&world.profile).into_iter().flatten();
        let own = bindings
            .filter(|(action, path)| has_focus && *action == info.action && path.starts_with(hand));
        own.filter_map(|(_, path)| world.inputs.get(&format!("{path}{suffix}"))).sum()
    }
}

calls! {
    fn xrStringToPath(runtime, _: sys::Instance, text: Text, path: &mut Path) {
        *path = runtime.actions.path(&text.read());
        Ok(())
    }

    fn xrCreateActionSet(_, _: sys::Instance, _: &sys::ActionSetCreateInfo, set: &mut sys::ActionSet) {
        *set = sys::ActionSet::from_raw(1);
        Ok(())
    }

    fn xrDestroyActionSet(_, _: sys::ActionSet) {
        Ok(())
    }

    fn xrCreateAction(runtime, _: sys::ActionSet, _: &sys::ActionCreateInfo, action: &mut sys::Action) {
        runtime.actions.count += 1;
        *action = sys::Action::from_raw(runtime.actions.count);
        Ok(())
    }

    fn xrDestroyAction(_, _: sys::Action) {
        Ok(())
    }

    fn xrSuggestInteractionProfileBindings(runtime, _: sys::Instance, info: &sys::InteractionProfileSuggestedBinding) {
        let profile = runtime.actions.text(info.interaction_profile).to_owned();
        if profile == runtime.script.world.refused_profile {
            return Err(Code::ERROR_PATH_UNSUPPORTED);
        }
        let suggested = array(info.suggested_bindings, info.count_suggested_bindings).iter();
        let bindings = Vec::from_iter(suggested.map(|it| (it.action, runtime.actions.text(it.binding).to_owned())));
        let paths = Vec::from_iter(bindings.iter().map(|(_, path)| path));
        report(json!({ "suggested": profile, "paths": paths, "extensions": runtime.enabled }));
        runtime.actions.bindings.insert(profile, bindings);
        Ok(())
    }

    fn xrAttachSessionActionSets(_, _: sys::Session, _: &sys::SessionActionSetsAttachInfo) {
        Ok(())
    }

    fn xrSyncActions(runtime, _: sys::Session, _: &sys::ActionsSyncInfo) {
        let has_focus = runtime.session.state == Some(sys::SessionState::FOCUSED);
        if has_focus { Ok(()) } else { Err(Code::SESSION_NOT_FOCUSED) }
    }

    fn xrGetCurrentInteractionProfile(runtime, _: sys::Session, _: Path, it: &mut sys::InteractionProfileState) {
        let profile = &runtime.script.world.profile;
        let is_bound = runtime.actions.bindings.contains_key(profile);
        it.interaction_profile = if is_bound { runtime.actions.path(profile) } else { Path::NULL };
        Ok(())
    }

    fn xrGetActionStateBoolean(runtime, _: sys::Session, info: &sys::ActionStateGetInfo, it: &mut sys::ActionStateBoolean) {
        it.current_state = (runtime.value(info, "") > 0.5).into();
        (it.is_active, it.changed_since_last_sync, it.last_change_time) = (sys::TRUE, sys::FALSE, sys::Time::from_nanos(0));
        Ok(())
    }

    fn xrGetActionStateFloat(runtime, _: sys::Session, info: &sys::ActionStateGetInfo, it: &mut sys::ActionStateFloat) {
        it.current_state = runtime.value(info, "");
        (it.is_active, it.changed_since_last_sync, it.last_change_time) = (sys::TRUE, sys::FALSE, sys::Time::from_nanos(0));
        Ok(())
    }

    fn xrGetActionStateVector2f(runtime, _: sys::Session, info: &sys::ActionStateGetInfo, it: &mut sys::ActionStateVector2f) {
        it.current_state = sys::Vector2f { x: runtime.value(info, "/x"), y: runtime.value(info, "/y") };
        (it.is_active, it.changed_since_last_sync, it.last_change_time) = (sys::TRUE, sys::FALSE, sys::Time::from_nanos(0));
        Ok(())
    }

    fn xrApplyHapticFeedback(runtime, _: sys::Session, info: &sys::HapticActionInfo, pulse: &sys::HapticVibration) {
        report(json!({ "pulse": runtime.actions.text(info.subaction_path), "amplitude": pulse.amplitude }));
        demand((0.0..=1.0).contains(&pulse.amplitude), Code::ERROR_VALIDATION_FAILURE, "an amplitude out of range")
    }
}
