//! The crosshair and the prompt in the window.

use fulcrum_input::{Action, Device, Settings};
use fulcrum_protocol::{Holdable, Motion, prelude::*};
use fyrox::{
    core::color::Color,
    gui::{
        HorizontalAlignment, Thickness, UiContainer, UserInterface, VerticalAlignment,
        border::{Border, BorderBuilder},
        brush::Brush,
        grid::{Column, GridBuilder, Row},
        screen::ScreenBuilder,
        text::{Text, TextBuilder, TextMessage},
        widget::{WidgetBuilder, WidgetMessage},
    },
};

/// What to tell a player who aims at, or holds, `holdable`, in the words of their device.
pub(super) fn prompt(
    holdable: &Holdable,
    is_held: bool,
    device: Device,
    settings: &Settings,
) -> String {
    let is_pad = device == Device::Pad;
    let name = |action| {
        settings.control_on(action, is_pad).map_or("(unbound)".into(), |control| control.label())
    };
    let mover = if is_pad { "Right stick" } else { "Move the mouse" };
    let main = match holdable.motion {
        Motion::Press => format!("{}: {}", name(Action::Grab), holdable.verb),
        _ if !is_held => format!("Hold {}: {}", name(Action::Grab), holdable.verb),
        Motion::Carry => {
            format!("Hold {}: Turn     {}: Throw", name(Action::Rotate), name(Action::Throw))
        }
        Motion::Wrench => format!("{mover}: Turn     {}: Take off", name(Action::Throw)),
        Motion::Spin | Motion::Twist => format!("{mover} left or right: Turn"),
        _ if holdable.other_hand.is_some() => {
            let walker = if is_pad {
                "Left stick".into()
            } else {
                format!("{} and {}", name(Action::Forward), name(Action::Back))
            };
            format!("{mover}: {}     {walker}: Other hand", holdable.verb)
        }
        _ => format!("{mover}: {}", holdable.verb),
    };
    match holdable.trigger_verb {
        verb if is_held && !verb.is_empty() => format!("{main}     {}: {verb}", name(Action::Use)),
        _ => main,
    }
}

#[derive(Debug)]
struct Widgets {
    ui: Handle<UserInterface>,
    crosshair: Handle<Border>,
    plate: Handle<Border>,
    text: Handle<Text>,
}

#[derive(Debug, Default)]
pub(super) struct Hud {
    /// Set by the player in each step. None hides the crosshair too.
    pub prompt: Option<String>,
    shown: Option<String>,
    widgets: Option<Widgets>,
}

impl Hud {
    pub fn draw(&mut self, interfaces: &mut UiContainer) {
        let prompt = self.prompt.take();
        if prompt == self.shown {
            return;
        }
        let widgets = self.widgets.get_or_insert_with(|| build(interfaces));
        let Ok(ui) = interfaces.try_get(widgets.ui) else { return };
        let text = prompt.clone().unwrap_or_default();
        ui.send(widgets.crosshair, WidgetMessage::Visibility(prompt.is_some()));
        ui.send(widgets.plate, WidgetMessage::Visibility(!text.is_empty()));
        ui.send(widgets.text, TextMessage::Text(text));
        self.shown = prompt;
    }
}

fn build(interfaces: &mut UiContainer) -> Widgets {
    let mut ui = UserInterface::new(Vector2::repeat(100.0));
    let context = &mut ui.build_ctx();
    let solid = |color| Brush::Solid(color).into();
    let centred = |vertical| {
        WidgetBuilder::new()
            .with_horizontal_alignment(HorizontalAlignment::Center)
            .with_vertical_alignment(vertical)
    };
    let dot = centred(VerticalAlignment::Center).with_width(8.0).with_height(8.0);
    let crosshair = BorderBuilder::new(
        dot.with_background(solid(Color::WHITE)).with_foreground(solid(Color::BLACK)),
    )
    .with_corner_radius(4.0.into())
    .with_pad_by_corner_radius(false)
    .build(context);
    let text = TextBuilder::new(
        WidgetBuilder::new()
            .with_margin(Thickness { left: 14.0, top: 6.0, right: 14.0, bottom: 6.0 })
            .with_foreground(solid(Color::WHITE)),
    )
    .with_font_size(22.0.into())
    .build(context);
    let plate = WidgetBuilder::new()
        .on_row(1)
        .on_column(1)
        .with_margin(Thickness::bottom(48.0))
        .with_background(solid(Color::from_rgba(15, 20, 28, 200)));
    let plate = BorderBuilder::new(plate.with_child(text))
        .with_stroke_thickness(Thickness::zero().into())
        .with_corner_radius(6.0.into())
        .with_pad_by_corner_radius(false)
        .build(context);
    // Only a cell of automatic size shrinks the plate to its text.
    let plate_at_bottom = GridBuilder::new(WidgetBuilder::new().with_child(plate))
        .add_rows(vec![Row::stretch(), Row::auto()])
        .add_columns(vec![Column::stretch(), Column::auto(), Column::stretch()])
        .build(context);
    ScreenBuilder::new(WidgetBuilder::new().with_child(crosshair).with_child(plate_at_bottom))
        .build(context);
    Widgets { ui: interfaces.add(ui), crosshair, plate, text }
}
