//! A weather station's log, written as if Rust were C.

/// The readings in Fahrenheit.
pub fn to_fahrenheit(readings: &[f64]) -> Vec<f64> {
    let mut converted = Vec::new();
    for celsius in readings {
        converted.push(celsius * 1.8 + 32.0);
    }
    converted
}

/// The warmest reading. A failed sensor reports NaN, which never wins.
pub fn warmest(readings: &[f64]) -> f64 {
    let mut best = f64::NEG_INFINITY;
    let mut i = 0;
    while i < readings.len() {
        if readings[i] > best {
            best = readings[i];
        }
        i += 1;
    }
    best
}

/// Whether it froze.
pub fn had_frost(readings: &[f64]) -> bool {
    for reading in readings {
        if *reading < 0.0 {
            return true;
        }
    }
    false
}

/// The rain in a line such as `rain=12`, in millimetres.
pub fn rainfall(line: &str) -> u32 {
    let amount = match line.strip_prefix("rain=") {
        Some(amount) => amount,
        None => return 0,
    };
    return amount.trim().parse().unwrap_or(0);
}

/// Whether the pressure has moved. A failed sensor has not moved it.
pub fn has_moved(before: f64, after: f64) -> bool {
    // Clippy would write `before != after`, which is true for NaN.
    before < after || before > after
}

/// Whether any gust was a gale. No test calls this, so reox has to find its own evidence.
pub fn had_gale(gusts: &[u32]) -> bool {
    for gust in gusts {
        if *gust >= 62 {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn converts_each_reading() {
        assert_eq!(to_fahrenheit(&[0.0, 100.0]), [32.0, 212.0]);
    }

    #[test]
    fn finds_the_warmest() {
        assert_eq!(warmest(&[3.0, f64::NAN, 9.5, 4.0]), 9.5);
    }

    #[test]
    fn notices_frost() {
        assert!(had_frost(&[2.0, -0.5]));
        assert!(!had_frost(&[2.0, 0.0]));
    }

    #[test]
    fn reads_rainfall() {
        assert_eq!(rainfall("rain=12"), 12);
        assert_eq!(rainfall("wind=12"), 0);
    }

    #[test]
    fn a_failed_sensor_has_not_moved() {
        assert!(has_moved(1013.0, 1009.5));
        assert!(!has_moved(1013.0, f64::NAN));
    }
}
