//! Plots for reports, as SVG in the colour of the page's text.
//!
//! Lengths across are percentages, so a plot fills a page of any width and its text keeps its size.

use maud::{Markup, html};

use crate::study::simulate::Interval;
use crate::text::printable;

/// Labels of up to this many characters stand beside their rows. Longer ones stand above them.
const SHORT_LABEL: usize = 7;

fn figure(caption: &str, height: f64, body: &Markup) -> Markup {
    html! {
        figure.plot {
            svg role="img" width="100%" height=(height) fill="currentColor" font-size="13" { title { (caption) } (body) }
            figcaption { (caption) }
        }
    }
}

fn percentage(value: f64) -> String {
    format!("{value:.1}%")
}

fn upright(x: f64, top: f64, bottom: f64) -> Markup {
    html! { line x1=(percentage(x)) x2=(percentage(x)) y1=(top) y2=(bottom) stroke="currentColor" {} }
}

fn level(y: f64, left: f64, right: f64) -> Markup {
    html! { line x1=(percentage(left)) x2=(percentage(right)) y1=(y) y2=(y) stroke="currentColor" {} }
}

/// Bars side by side, each with the value at which it begins.
pub fn histogram(caption: &str, bars: &[(u64, u64)]) -> Option<Markup> {
    let tallest = bars.iter().map(|bar| bar.1).max()?;
    let (left, right, base, top) = (3.0, 96.0, 156.0, 20.0);
    let (pitch, labelled) = ((right - left) / bars.len() as f64, if bars.len() > 14 { 5 } else { 2 });
    let body = html! {
        @for (index, &(from, games)) in bars.iter().enumerate() {
            @let (x, height) = (left + pitch * index as f64, ((base - top) * games as f64 / tallest as f64).ceil());
            rect x=(percentage(x + 0.2)) y=(base - height) width=(percentage(pitch - 0.4)) height=(height) opacity="0.6" {}
            @if index % labelled == 0 {
                (upright(x, base, base + 5.0))
                text x=(percentage(x)) y=(base + 19.0) text-anchor="middle" { (from) }
            }
        }
        (level(base, left, right))
        g opacity="0.25" { (level(top, left, right)) }
        text x=(percentage(left)) y=(top - 5.0) { (tallest) }
    };
    Some(figure(caption, base + 26.0, &body))
}

/// A row for each label, with one share or two on a scale from 0 to 100%. Of two, the first is drawn open.
/// `even` is a share to mark with a dashed line.
pub fn shares(caption: &str, rows: &[(String, Vec<Interval>)], even: Option<f64>) -> Option<Markup> {
    let is_beside = rows.iter().all(|row| row.0.chars().count() <= SHORT_LABEL);
    let (left, pitch) = if is_beside { (20.0, 22.0) } else { (4.0, 38.0) };
    let across = |share: f64| left + (93.0 - left) * share;
    let base = pitch * rows.len() as f64 + 4.0;
    let mark = |share: &Interval, y: f64, fill: &str| {
        html! {
            (level(y, across(share.low), across(share.high)))
            circle cx=(percentage(across(share.estimate))) cy=(y) r="3.5" fill=(fill) stroke="currentColor" {}
        }
    };
    let body = html! {
        @for quarter in 0..=4 {
            @let x = across(f64::from(quarter) / 4.0);
            g opacity="0.2" { (upright(x, 0.0, base)) }
            text x=(percentage(x)) y=(base + 16.0) text-anchor="middle" { (25 * quarter) "%" }
        }
        @if let Some(even) = even { g stroke-dasharray="4 3" opacity="0.6" { (upright(across(even), 0.0, base)) } }
        @for (index, (label, shares)) in rows.iter().enumerate() {
            @let (y, label) = (pitch * (index + 1) as f64 - 10.0, printable(&shortened(label)));
            @if is_beside {
                text x=(percentage(left - 2.0)) y=(y + 4.0) text-anchor="end" { (label) }
            } @else {
                text x=(percentage(left)) dx="4" y=(y - 12.0) { (label) }
            }
            @if let [open, filled] = &shares[..] {
                (mark(open, y - 4.0, "none"))
                (mark(filled, y + 4.0, "currentColor"))
            } @else {
                @for share in shares { (mark(share, y, "currentColor")) }
            }
        }
    };
    (!rows.is_empty()).then(|| figure(caption, base + 24.0, &body))
}

/// As much of a label as fits across a phone.
fn shortened(label: &str) -> String {
    if label.chars().count() > 48 { label.chars().take(47).chain(['…']).collect() } else { label.to_owned() }
}
