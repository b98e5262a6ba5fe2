//! A progress bar for one epoch. Off a terminal, only its final state is printed, as a plain line.

use std::io::{self, Write};
use std::time::{Duration, Instant};

const WIDTH: usize = 30;
const BETWEEN_DRAWS: Duration = Duration::from_millis(50);

pub struct Progress {
    title: String,
    images_done: usize,
    images: usize,
    loss_sum: f64,
    started: Instant,
    drawn: Instant,
    on_terminal: bool,
}

impl Progress {
    pub fn start(epoch: i64, epochs: i64, images: usize) -> Self {
        // `IsTerminal` is newer than Debian 12's compiler.
        let output = std::fs::read_link("/proc/self/fd/1").unwrap_or_default();
        Self {
            title: format!("epoch {epoch}/{epochs}"),
            images_done: 0,
            images,
            loss_sum: 0.0,
            started: Instant::now(),
            drawn: Instant::now(),
            on_terminal: output.starts_with("/dev/pts"),
        }
    }

    /// Counts a batch with this mean loss. The epoch's last batch ends the line.
    pub fn add(&mut self, images: usize, loss: f64) -> io::Result<()> {
        self.images_done += images;
        self.loss_sum += loss * images as f64;
        let finished = self.images_done == self.images;
        let due = self.on_terminal && self.drawn.elapsed() >= BETWEEN_DRAWS;
        if !finished && !due {
            return Ok(());
        }
        self.drawn = Instant::now();

        let bar = "#".repeat(WIDTH * self.images_done / self.images);
        let done = self.images_done as f64;
        let (loss, speed) = (self.loss_sum / done, done / self.started.elapsed().as_secs_f64());
        let start = if self.on_terminal { "\r" } else { "" };
        let end = if finished { "\n" } else { "" };
        let mut output = io::stdout();
        write!(output, "{start}{} [{bar:.<WIDTH$}]", self.title)?;
        write!(output, " loss {loss:.4} {speed:7.0} images/s{end}")?;
        output.flush()
    }
}
