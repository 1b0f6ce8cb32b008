//! Numbers as people like to read them.

/// `value` to four significant figures, with an exponent only when it is very large or small.
pub fn short(value: f64) -> String {
    figures(value, 4)
}

/// `value` to `count` significant figures, without trailing zeros.
pub fn figures(value: f64, count: usize) -> String {
    if !value.is_finite() {
        return "not finite".into();
    }
    let rounded: f64 = format!("{value:.*e}", count.saturating_sub(1)).parse().unwrap_or(value);
    match rounded.abs() {
        0.0 => "0".into(),
        1e-4..1e6 => format!("{rounded}"),
        _ => format!("{rounded:e}"),
    }
}

/// A ratio as a percentage, or "undefined".
pub fn percent(ratio: Option<f64>) -> String {
    ratio.map_or("undefined".into(), |ratio| format!("{}%", figures(100.0 * ratio, 3)))
}

/// The largest number of two significant figures that is not above the positive `value`.
pub fn round_down(value: f64) -> f64 {
    let exponent = value.log10().floor() - 1.0;
    let digits = (value / 10_f64.powf(exponent) + 1e-9).floor();
    format!("{digits}e{exponent}").parse().unwrap_or(value)
}

/// "once", or "3 times".
pub(crate) fn times(count: u64) -> String {
    if count == 1 { "once".into() } else { format!("{count} times") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short_and_true() {
        assert_eq!(short(9.810_000_001), "9.81");
        assert_eq!(short(-1.234_56e-7), "-1.235e-7");
        assert_eq!(short(-0.0), "0");
        assert_eq!(short(f64::NAN), "not finite");
        assert_eq!(percent(Some(0.019_44)), "1.94%");
        assert_eq!(round_down(0.000_367), 0.000_36);
        assert_eq!(round_down(0.2), 0.2);
    }
}
