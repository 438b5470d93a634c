//! A histogram as a sheet: its numbers on the left, then notes on the report above the chart.
//!
//! Each stretch between two marks is a column and a series of its own, so that the legend names the limits.

use rust_xlsxwriter::{
    Chart, ChartAxisCrossing, ChartLegendPosition, ChartSolidFill, ChartType, Format, Worksheet,
    XlsxError,
};

use super::sheet::{header_format, within_limit};
use crate::report::{Histogram, Report};

const SHEET_NAME: &str = "chart";
const COLORS: [u32; 4] = [0x9A_A7B8, 0x4C_86C6, 0xE0_8A1E, 0xC9_3C3C];

pub(super) fn draw(
    sheet: &mut Worksheet,
    histogram: &Histogram,
    report: &Report,
) -> Result<(), XlsxError> {
    sheet.set_name(SHEET_NAME)?;
    let stretches = stretch_names(histogram);
    write_numbers(sheet, histogram, &stretches)?;

    let x = histogram.marks.len() as u16 + 3;
    sheet.write_string_with_format(0, x, &report.title, &Format::new().set_bold())?;
    let mut notes = vec![report.subject.clone(), report.summary()];
    for term in &report.terms {
        notes.push(format!("{}: {}", term.word, term.meaning));
    }
    for (y, note) in (1..).zip(&notes) {
        sheet.write_string(y, x, within_limit(note))?;
    }
    let chart = chart(histogram, stretches.len() as u16);
    sheet.insert_chart(notes.len() as u32 + 2, x, &chart)?;
    Ok(())
}

fn stretch_names(histogram: &Histogram) -> Vec<String> {
    let mut names = Vec::new();
    for (mark, label) in &histogram.marks {
        names.push(format!("up to {mark} ({label} limit)"));
    }
    if let Some((mark, _)) = histogram.marks.last() {
        names.push(format!("over {mark}"));
    }
    names
}

/// A row for each bin, with its count in the column of its stretch.
fn write_numbers(
    sheet: &mut Worksheet,
    histogram: &Histogram,
    stretches: &[String],
) -> Result<(), XlsxError> {
    sheet.set_column_width(0, 14)?;
    sheet.write_string_with_format(0, 0, histogram.unit, &header_format())?;
    for (x, name) in (1..).zip(stretches) {
        sheet.set_column_width(x, name.len() as f64)?;
        sheet.write_string_with_format(0, x, name, &header_format())?;
    }
    for (y, bin) in (1..).zip(&histogram.bins) {
        let range = if bin.low == bin.high {
            bin.low.to_string()
        } else {
            format!("{}–{}", bin.low, bin.high)
        };
        sheet.write_string(y, 0, range)?;
        // A logarithmic axis has no place for zero.
        if bin.count > 0 {
            let marks_below = histogram.marks.iter().filter(|&&(mark, _)| mark < bin.low);
            sheet.write_number(y, 1 + marks_below.count() as u16, bin.count as f64)?;
        }
    }
    Ok(())
}

fn chart(histogram: &Histogram, stretches: u16) -> Chart {
    let mut chart = Chart::new(ChartType::Column);
    let last_row = histogram.bins.len() as u32;
    for (x, color) in (1..=stretches).zip(COLORS.iter().cycle()) {
        chart
            .add_series()
            .set_name((SHEET_NAME, 0, x))
            .set_categories((SHEET_NAME, 1, 0, last_row, 0))
            .set_values((SHEET_NAME, 1, x, last_row, x))
            .set_gap(15)
            .set_overlap(100)
            .set_format(ChartSolidFill::new().set_color(*color));
    }
    chart.title().set_name(&histogram.title);
    chart.x_axis().set_name(histogram.unit);
    chart
        .y_axis()
        .set_name("count")
        .set_log_base(10)
        .set_num_format("[<1]\"\";#,##0");
    // Starting below 1 gives a single method a bar.
    chart
        .y_axis()
        .set_min(0.1)
        .set_major_unit(10)
        .set_crossing(ChartAxisCrossing::AxisValue(0.1));
    chart.legend().set_position(ChartLegendPosition::Bottom);
    chart.set_width(960).set_height(480);
    chart
}
