"""A small crate for the VS Code tests, and a way to hold its checks up."""

from contextlib import contextmanager

FROST = """
    pub mod wind;

    pub fn had_frost(readings: &[i32]) -> bool {
        for reading in readings {
            if *reading < 0 {
                return true;
            }
        }
        false
    }

    #[test]
    fn frost() {
        while std::path::Path::new("HOLD").exists() {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        assert!(had_frost(&[1, -1]) && !had_frost(&[1]));
    }
"""
WIND = """
    pub fn had_gale(gusts: &[u32]) -> bool {
        for gust in gusts {
            if *gust >= 62 {
                return true;
            }
        }
        false
    }

    #[test]
    fn gale() {
        assert!(had_gale(&[1, 62]) && !had_gale(&[61]));
    }
"""
FROST_REWRITTEN = "readings.iter().any(|reading| *reading < 0)"
WIND_REWRITTEN = "gusts.iter().any(|gust| *gust >= 62)"


def write_frost(bench):
    folder = bench.folder / "signals"
    folder.mkdir()
    bench.set_user_settings(f'read = ["{folder}"]')
    bench.crate(FROST.replace("HOLD", str(folder / "hold")), {"src/wind.rs": WIND})


@contextmanager
def held(bench):
    """The crate's test does not end inside this block."""
    signal = bench.folder / "signals/hold"
    signal.touch()
    yield
    signal.unlink()
