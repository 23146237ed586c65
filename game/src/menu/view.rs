//! A page as fyrox-ui widgets. It is laid out 720 units tall, whatever it is drawn on.

use super::{Page, Row, words::Words};
use fulcrum_lettering::{
    Align::{self, Center, Left, Right},
    Style,
};
use fyrox::{
    core::{algebra::Vector2, color::Color, math::Rect, pool::Handle},
    gui::{
        Thickness, UiNode, UserInterface,
        border::BorderBuilder,
        brush::Brush,
        image::ImageBuilder,
        widget::{WidgetBuilder, WidgetMessage},
    },
};

pub(super) const HEIGHT: f32 = 720.0;
pub(super) const WIDTH: f32 = 700.0;
const MARGIN: f32 = 30.0;
const ROW: f32 = 52.0;
const MOST_ROWS: usize = 10;
/// Of a row's value, and of each arrow beside it.
const VALUE: f32 = 260.0;
const ARROW: f32 = 56.0;

const PLATE: Color = Color::from_rgba(20, 27, 34, 236);
const ORANGE: Color = Color::opaque(240, 104, 24);
const YELLOW: Color = Color::opaque(244, 200, 60);
const PALE: Color = Color::opaque(240, 238, 228);
const GREY: Color = Color::opaque(160, 172, 180);
const RED: Color = Color::opaque(255, 96, 80);

/// What a message before the player's eyes is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Heading {
    Objective,
    Mistake,
    Frames,
}

#[derive(Default)]
pub(super) struct View {
    words: Words,
    widgets: Vec<Handle<UiNode>>,
    /// Each row that is shown, in pixels, and whether it has arrows.
    pub rows: Vec<(usize, Rect<f32>, bool)>,
    first_row: usize,
    /// Pixels in a unit.
    scale: f32,
}

impl View {
    pub fn clear(&mut self, ui: &UserInterface, scale: f32) {
        self.widgets.drain(..).for_each(|widget| ui.send(widget, WidgetMessage::Remove));
        self.rows.clear();
        self.words.forget_unused();
        self.scale = scale;
    }

    fn place(&self, [x, y, width, height]: [f32; 4]) -> WidgetBuilder {
        let widget = WidgetBuilder::new()
            .with_hit_test_visibility(false)
            .with_desired_position((Vector2::new(x, y) * self.scale).map(f32::round));
        widget.with_width(width * self.scale).with_height(height * self.scale)
    }

    pub fn plate(&mut self, ui: &mut UserInterface, area: [f32; 4], colour: Color) {
        let border =
            BorderBuilder::new(self.place(area).with_background(Brush::Solid(colour).into()));
        let border = border
            .with_stroke_thickness(Thickness::zero().into())
            .with_corner_radius((area[3].min(16.0) / 2.0 * self.scale).into());
        self.widgets.push(border.build(&mut ui.build_ctx()).to_base());
    }

    fn text(
        &mut self,
        ui: &mut UserInterface,
        area: [f32; 4],
        words: &str,
        (size, colour, side): (f32, Color, Align),
    ) {
        let style = Style::new(size * self.scale, [colour.r, colour.g, colour.b]);
        let pixels = [area[2], area[3]].map(|units| (units * self.scale).round());
        let Some(picture) =
            self.words.picture(words, if size > 40.0 { style.bold() } else { style }, pixels, side)
        else {
            return;
        };
        let widget = self
            .place(area)
            .with_width(pixels[0])
            .with_height(pixels[1])
            .with_background(Brush::Solid(Color::WHITE).into());
        let image = ImageBuilder::new(widget)
            .with_texture(picture)
            .with_sync_with_texture_size(false)
            .with_keep_aspect_ratio(false);
        self.widgets.push(image.build(&mut ui.build_ctx()).to_base());
    }

    /// The current objective or a mistake, with its top left corner at a place.
    pub fn objective(
        &mut self,
        ui: &mut UserInterface,
        [x, y]: [f32; 2],
        (heading, text): &(Heading, String),
    ) {
        let height = 36.0 + self.words.height(text, 24.0, 440.0);
        let (heading, ink) = match heading {
            Heading::Objective => ("OBJECTIVE", YELLOW),
            Heading::Mistake => ("MISTAKE", RED),
            Heading::Frames => ("FRAMES", GREY),
        };
        self.plate(ui, [x, y, 480.0, height + 8.0], Color::from_rgba(20, 27, 34, 200));
        self.text(ui, [x + 20.0, y + 6.0, 440.0, 26.0], heading, (17.0, ink, Left));
        self.text(ui, [x + 20.0, y + 30.0, 440.0, height - 30.0], text, (24.0, PALE, Left));
    }

    /// A page, with its left edge at `x`.
    pub fn page(&mut self, ui: &mut UserInterface, x: f32, page: &Page) {
        let (left, width) = (x + MARGIN, WIDTH - 2.0 * MARGIN);
        let note = self.words.height(&page.note, 25.0, width);
        let count = page.rows.len().min(MOST_ROWS - (note / ROW).ceil() as usize);
        let height = 150.0 + note + ROW * count as f32;
        let mut y = (HEIGHT - height) / 2.0;
        self.plate(ui, [x, y, WIDTH, height], PLATE);
        self.text(ui, [left, y + 14.0, width, 70.0], &page.title, (52.0, YELLOW, Left));
        self.text(ui, [left, y + 82.0, width, note], &page.note, (25.0, PALE, Left));
        y += 96.0 + note;
        // One row shows beyond the selection, so that a pointer can lead the list on.
        let least = (page.selected + 2).saturating_sub(count);
        self.first_row = self
            .first_row
            .min(page.selected.saturating_sub(1))
            .max(least)
            .min(page.rows.len() - count);
        for (index, row) in page.rows.iter().enumerate().skip(self.first_row).take(count) {
            self.row(ui, [left, y, width, ROW], row, index == page.selected);
            self.rows.push((
                index,
                Rect::new(left * self.scale, y * self.scale, width * self.scale, ROW * self.scale),
                row.is_adjustable,
            ));
            y += ROW;
        }
        if count < page.rows.len() {
            let (all, unit) = (ROW * count as f32, ROW * count as f32 / page.rows.len() as f32);
            self.plate(
                ui,
                [
                    left + width + 10.0,
                    y - all + unit * self.first_row as f32,
                    8.0,
                    unit * count as f32,
                ],
                GREY,
            );
        }
        if let Some(share) = page.progress {
            self.plate(ui, [left, y + 8.0, width, 16.0], Color::opaque(60, 70, 80));
            self.plate(ui, [left, y + 8.0, (width * share).max(16.0), 16.0], ORANGE);
        }
        self.text(ui, [left, y + 8.0, width, 36.0], &page.hint, (22.0, GREY, Left));
    }

    fn row(
        &mut self,
        ui: &mut UserInterface,
        [x, y, width, height]: [f32; 4],
        row: &Row,
        is_selected: bool,
    ) {
        if is_selected {
            self.plate(ui, [x, y + 2.0, width, height - 4.0], ORANGE);
        }
        let (ink, end) = (if is_selected { Color::opaque(16, 20, 24) } else { PALE }, x + width);
        let beside = match row.is_adjustable {
            true => VALUE,
            false => (row.value.chars().count() as f32 * 14.0 + 8.0).min(width / 2.0),
        };
        self.text(ui, [x + 16.0, y, width - beside - 32.0, height], &row.label, (30.0, ink, Left));
        if row.is_adjustable {
            self.text(ui, [end - VALUE, y, VALUE, height], &row.value, (30.0, ink, Center));
            self.text(ui, [end - VALUE, y, ARROW, height], "<", (34.0, ink, Center));
            self.text(ui, [end - ARROW, y, ARROW, height], ">", (34.0, ink, Center));
        } else {
            self.text(ui, [end - beside - 16.0, y, beside, height], &row.value, (25.0, ink, Right));
        }
    }

    /// The row at a pixel, and whether that is on the side of its value that lowers it.
    pub fn row_at(&self, pixel: Vector2<f32>) -> Option<(usize, bool)> {
        let &(index, area, has_arrows) =
            self.rows.iter().find(|(_, area, _)| area.contains(pixel))?;
        let from_end = (area.x() + area.w() - pixel.x) / self.scale;
        Some((index, has_arrows && (VALUE * 0.6..VALUE + ARROW).contains(&from_end)))
    }
}
