//! Continues a prompt with GPT-2, and prints each token as it comes.

#![forbid(unsafe_code)]

mod config;
mod model;
mod options;
mod sampler;
mod settings;
mod tokenizer;
mod vocabulary;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use model::Model;
use options::Options;
use sampler::Sampler;
use tenon::{Device, Stat};
use tokenizer::Tokenizer;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn read(folder: &Path, name: &str) -> Result<String> {
    let path = folder.join(name);
    Ok(std::fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()))?)
}

fn generate(options: &Options) -> Result<()> {
    let cpu = Device::cpu()?;
    let model = Model::load(&cpu, &options.folder)?;
    let sampler = Sampler::load(&options.folder, options.temperature)?;
    let tokenizer = Tokenizer::load(&options.folder)?;
    let mut unshown = Vec::new();
    let mut show = |token: i64| {
        let mut out = io::stdout();
        if options.ids {
            write!(out, "{token} ")?;
        } else {
            write!(out, "{}", tokenizer.decode(token, &mut unshown))?;
        }
        out.flush()
    };
    let prompt = tokenizer.encode(&options.prompt)?;
    // With no prompt, the model starts a new document.
    let known = if prompt.is_empty() { sampler.start.as_slice() } else { &prompt };
    let (&last, earlier) = known.split_last().ok_or("with no bos_token_id, a prompt is needed")?;

    let capacity = earlier.len() as i64 + i64::from(options.tokens);
    if capacity > model.config.context {
        let (given, wanted, most) = (prompt.len(), options.tokens, model.config.context);
        Err(format!("{given} tokens of prompt and {wanted} more exceed the context of {most}"))?;
    }
    let cache = model.new_cache(&cpu, capacity)?;
    if !earlier.is_empty() {
        model.read_prompt(&cpu, &cache, earlier)?;
    }
    prompt.iter().try_for_each(|&token| show(token))?;

    let step = model.compile_step(&cpu, &cache, &sampler, options.seed)?;
    let (mut token, mut count, mut plans_at_first) = (last, 0, 0);
    let start = Instant::now();
    while count < options.tokens {
        token = step.run(&[cpu.tensor(&[token])])?[0].item()?;
        count += 1;
        if count == 1 {
            plans_at_first = cpu.get_stat(Stat::CacheMisses)?;
        }
        if sampler.stops.contains(&token) {
            break;
        }
        show(token)?;
    }
    writeln!(io::stdout())?;

    let rate = f64::from(count) / start.elapsed().as_secs_f64();
    let plans = cpu.get_stat(Stat::CacheMisses)? - plans_at_first;
    let scratch = cpu.get_stat(Stat::PeakBytes)? - cpu.get_stat(Stat::LiveBytes)?;
    eprintln!("{count} tokens, {rate:.1} a second");
    eprintln!("plans built after the first token: {plans}; scratch memory: {scratch} bytes");
    Ok(())
}

fn main() -> ExitCode {
    match Options::parse().and_then(|options| generate(&options)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
