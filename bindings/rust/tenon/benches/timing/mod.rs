//! Times contenders in turn, so that noise falls on all alike.

use std::time::{Duration, Instant};

use tenon::Result;

const ROUNDS: usize = 15;
const ROUND: Duration = Duration::from_millis(10);

/// `cargo test` runs a benchmark too, but without this argument.
pub fn is_timed() -> bool {
    std::env::args().any(|argument| argument == "--bench")
}

/// The median microseconds of each contender. In a test each runs once.
pub fn time<const N: usize>(contenders: [&dyn Fn() -> Result<()>; N]) -> Result<[f64; N]> {
    let (rounds, length, together) =
        if is_timed() { (ROUNDS, ROUND, 10) } else { (1, Duration::ZERO, 1) };
    let mut samples = [(); N].map(|()| Vec::new());
    for _ in 0..rounds {
        for (work, times) in contenders.iter().zip(&mut samples) {
            let (start, mut runs) = (Instant::now(), 0);
            while runs == 0 || start.elapsed() < length {
                (0..together).try_for_each(|_| work())?;
                runs += together;
            }
            times.push(start.elapsed().as_secs_f64() * 1e6 / f64::from(runs));
        }
    }
    Ok(samples.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[rounds / 2]
    }))
}
