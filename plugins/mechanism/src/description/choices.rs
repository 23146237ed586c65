//! Lets a playtest set a setting that is an enum, by the name of a variant.
//!
//! A macro cannot ask whether a type has a trait. A method call can: `(&Setting::<T>(PhantomData)).choices()`
//! finds [`HasChoices`] if `T` has strum's traits, and [`HasNoChoices`] otherwise.
#![allow(missing_docs, reason = "only the macro uses these")]

use crate::prelude::*;
use std::{marker::PhantomData, str::FromStr};
use strum::VariantNames;

/// An enum's variants, and what makes one from its name.
pub struct Choice {
    pub names: &'static [&'static str],
    pub parse: fn(&str) -> Option<Box<dyn Reflect>>,
}

/// A component of a mechanism: the choices of the setting with a name.
#[derive(Clone, Copy, Debug)]
pub struct Choices(pub fn(&str) -> Option<Choice>);

pub struct Setting<T>(pub PhantomData<T>);

pub trait HasChoices {
    fn choices(&self) -> Option<Choice>;
}

impl<T: FromStr + VariantNames + Reflect> HasChoices for Setting<T> {
    fn choices(&self) -> Option<Choice> {
        Some(Choice { names: T::VARIANTS, parse: |name| Some(Box::new(name.parse::<T>().ok()?)) })
    }
}

pub trait HasNoChoices {
    fn choices(&self) -> Option<Choice> {
        None
    }
}

impl<T> HasNoChoices for &Setting<T> {}
