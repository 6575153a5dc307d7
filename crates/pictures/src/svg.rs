//! The frame that every game's picture shares.

use std::fmt::{Arguments, Write};

use outflank_rules::game::Side;
use serde_json::{Map, Value};

/// A board drawn as SVG. It uses presentation attributes only, so it needs no style sheet.
pub struct Picture {
    width: u32,
    height: u32,
    shapes: String,
    spots: String,
    metadata: Map<String, Value>,
}

impl Picture {
    pub fn new(width: u32, height: u32) -> Picture {
        Picture { width, height, shapes: String::new(), spots: String::new(), metadata: Map::new() }
    }

    /// Adds markup, which must hold no user's text.
    pub(crate) fn draw(&mut self, markup: Arguments) {
        self.shapes.write_fmt(markup).expect("a String takes any write");
    }

    /// Adds a piece whose markup is drawn about the origin, so that a page can move or turn it.
    pub(crate) fn piece(&mut self, side: Side, x: u32, y: u32, markup: Arguments) {
        self.draw(format_args!(
            r#"<g data-piece="{side}" transform="translate({x} {y})"><g>{markup}</g></g>"#
        ));
    }

    /// Adds a fact for programs to the picture's metadata.
    pub(crate) fn note(&mut self, key: &str, value: impl Into<Value>) {
        self.metadata.insert(key.to_owned(), value.into());
    }

    /// Adds a short text, centred on a point.
    pub fn label(&mut self, x: u32, y: u32, size: u32, colour: &str, text: impl std::fmt::Display) {
        self.draw(format_args!(
            r#"<text x="{x}" y="{y}" font-size="{size}" fill="{colour}" text-anchor="middle" dominant-baseline="central">{text}</text>"#
        ));
    }

    /// Adds an invisible rectangle that a page can make clickable.
    pub(crate) fn spot(&mut self, name: impl std::fmt::Display, x: u32, y: u32, width: u32, height: u32) {
        self.spots += &format!(
            r#"<rect data-spot="{name}" x="{x}" y="{y}" width="{width}" height="{height}" fill="none"/>"#
        );
    }

    /// The whole document.
    pub fn finish(self, title: &str) -> String {
        let Picture { width, height, shapes, spots, metadata } = self;
        let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let title = escape(title);
        let metadata = escape(&Value::from(metadata).to_string());

        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif"><title>{title}</title><metadata>{metadata}</metadata>{shapes}{spots}</svg>"#
        )
    }
}
