//! The crosshair and the prompt in the window.

use fulcrum_input::Devices;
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
    is_toggled: bool,
    devices: &Devices,
) -> String {
    let verb = holdable.verb;
    let main = match holdable.motion {
        Motion::Press => format!("{{grab}}: {verb}"),
        _ if !is_held => format!("{}{{grab}}: {verb}", if is_toggled { "" } else { "Hold " }),
        Motion::Carry => "Hold {rotate}: Turn     {throw}: Throw".into(),
        Motion::Wrench => "Move {push}: Turn     {throw}: Take off".into(),
        Motion::Drive => "Move {push} left or right: Turn     {throw}: Take out".into(),
        Motion::Spin | Motion::Twist => "Move {push} left or right: Turn".into(),
        _ if holdable.other_hand.is_some() => {
            format!("Move {{push}}: {verb}     Other hand: {{walk}}")
        }
        _ => format!("Move {{push}}: {verb}"),
    };
    devices.describe(&match holdable.trigger_verb {
        verb if is_held && !verb.is_empty() => format!("{main}     {{use}}: {verb}"),
        _ => main,
    })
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
    /// Of the window, in pixels.
    height: f32,
}

impl Hud {
    pub fn draw(&mut self, interfaces: &mut UiContainer) {
        let prompt = self.prompt.take();
        let height = self
            .widgets
            .as_ref()
            .and_then(|it| interfaces.try_get(it.ui).ok())
            .map_or(0.0, |ui| ui.screen_size().y);
        if (std::mem::replace(&mut self.height, height) == height) && prompt == self.shown {
            return;
        }
        let widgets = self.widgets.get_or_insert_with(|| build(interfaces));
        let Ok(ui) = interfaces.try_get(widgets.ui) else { return };
        let text = prompt.clone().unwrap_or_default();
        ui.send(widgets.crosshair, WidgetMessage::Visibility(prompt.is_some()));
        ui.send(widgets.plate, WidgetMessage::Visibility(!text.is_empty()));
        ui.send(widgets.text, TextMessage::Text(text));
        // Large enough to read from a sofa.
        ui.send(widgets.text, TextMessage::FontSize((height / 27.0).round().max(16.0).into()));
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
