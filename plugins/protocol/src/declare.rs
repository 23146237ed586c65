//! The macro that declares a script. It joins the schedule to hands, which that knows nothing of.

/// Declares a script whose behaviour is a [`Mechanism`](crate::Mechanism). It needs the [`prelude`](crate::prelude).
///
/// * `settings` show in the inspector, follow their prefab, and have the given defaults.
/// * `saved` is hidden state that a scene saved in play keeps. So do a saved game and a reset, unless
///   the script has a [`keep`](crate::Mechanism::keep) of its own.
/// * `runtime` is neither shown nor saved. Mark a [`Holdable`](crate::Holdable) or a [`Dock`](crate::Dock) there
///   with `#[component(include)]`, so that hands can find it.
///
/// Any field may be missing from a file, so that old levels keep loading.
#[macro_export]
macro_rules! mechanism {
    (
        $(#[$($attribute:tt)*])*
        pub struct $name:ident;
        settings { $($(#[$($setting_attribute:tt)*])* $setting:ident: $setting_type:ty = $default:expr,)* }
        $(saved { $($(#[$($saved_attribute:tt)*])* $saved:ident: $saved_type:ty,)* })?
        $(runtime { $($(#[$($runtime_attribute:tt)*])* $runtime:ident: $runtime_type:ty,)* })?
    ) => {
        #[derive(Clone, Debug, Visit, Reflect, TypeUuidProvider, ComponentProvider)]
        $(#[$($attribute)*])*
        #[visit(optional)]
        pub struct $name {
            $($(#[$($setting_attribute)*])* pub $setting: InheritableVariable<$setting_type>,)*
            $($($(#[$($saved_attribute)*])* #[reflect(hidden)] $saved: $saved_type,)*)?
            $($($(#[$($runtime_attribute)*])* #[visit(skip)] #[reflect(hidden)] $runtime: $runtime_type,)*)?
            #[component(include)]
            #[visit(skip)]
            #[reflect(hidden)]
            driver: $crate::internal::Driver,
            #[component(include)]
            #[visit(skip)]
            #[reflect(hidden)]
            outlined: $crate::Outlined,
            #[component(include)]
            #[visit(skip)]
            #[reflect(hidden)]
            fulcrum_keeper: $crate::Keeper,
            #[component(include)]
            #[visit(skip)]
            #[reflect(hidden)]
            fulcrum_choices: $crate::internal::Choices,
        }

        impl Default for $name {
            fn default() -> Self {
                Self {
                    $($setting: InheritableVariable::new_modified($default),)*
                    $($($saved: Default::default(),)*)?
                    $($($runtime: Default::default(),)*)?
                    driver: Default::default(),
                    outlined: $crate::internal::Driver::outlined::<Self>(),
                    fulcrum_keeper: $crate::Keeper::new::<Self>(),
                    fulcrum_choices: $crate::internal::Choices(|name| {
                        #[allow(unused_imports)]
                        use $crate::internal::{HasChoices as _, HasNoChoices as _};
                        match name {
                            $(stringify!($setting) => (&$crate::internal::Setting::<$setting_type>(Default::default())).choices(),)*
                            _ => None,
                        }
                    }),
                }
            }
        }

        impl $crate::internal::Declared for $name {
            type Attachment = $crate::Holdable;
            const HAS_SAVED_FIELDS: bool = !<[&str]>::is_empty(&[$($(stringify!($saved),)*)?]);

            fn visit_saved_fields(&mut self, _visitor: &mut Visitor) -> VisitResult {
                // A field that the save lacks is left as it is.
                $($(let _ = Visit::visit(&mut self.$saved, stringify!($saved), _visitor);)*)?
                Ok(())
            }
        }

        impl $crate::Persistent for $name {
            fn persist(&mut self, state: &mut $crate::State) {
                let mut driver = ::std::mem::take(&mut self.driver);
                driver.keep(self, state);
                self.driver = driver;
            }
        }

        impl ScriptTrait for $name {
            fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
                self.driver = $crate::internal::Driver::start(self, ctx);
                Ok(())
            }

            fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
                if self.driver.is_awake() || $crate::Mechanism::is_busy(self) || $crate::Mechanism::is_disturbed(self, &ctx.scene.graph) {
                    let mut driver = ::std::mem::take(&mut self.driver);
                    driver.update(self, ctx);
                    self.driver = driver;
                }
                Ok(())
            }

            fn on_message(&mut self, message: &mut dyn ScriptMessagePayload, ctx: &mut ScriptMessageContext) -> GameResult {
                let mut driver = ::std::mem::take(&mut self.driver);
                driver.message(self, message, ctx);
                self.driver = driver;
                Ok(())
            }
        }
    };
}
