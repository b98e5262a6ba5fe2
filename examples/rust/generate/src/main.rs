//! Continues a prompt with GPT-2, and prints each token as it comes.

#![forbid(unsafe_code)]

mod config;
mod model;
mod options;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;

use hub::{generation_settings, token_list, Result, Sampler, Tokenizer, Vocabulary};
use model::Model;
use options::Options;
use tenon::{Device, Stat};

fn generate(options: &Options) -> Result<()> {
    let cpu = Device::cpu()?;
    let model = Model::load(&cpu, &options.folder)?;
    // The command line takes the place of the model's `do_sample`, `temperature` and `max_length`.
    let settings = generation_settings(&options.folder)?;
    settings.allow("repetition_penalty", &[1.0])?;
    let sampler = Sampler { temperature: options.temperature, top_k: 0, top_p: 1.0 }
        .with_limits(&settings, "")?;
    let opening = settings.parse_or("bos_token_id", None, |id| id.as_i64().map(Some))?;
    let stops = settings.parse_or("eos_token_id", Vec::new(), token_list)?;
    let tokenizer = Tokenizer::new(Vocabulary::load(&options.folder)?)?;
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
    let prompt = tokenizer.encode_framed(&options.prompt)?;
    // With no prompt, the model starts a new document.
    let known = if prompt.is_empty() { opening.as_slice() } else { &prompt };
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
        if count == 2 {
            // The weights are packed by now, so the pool will hold only a step's scratch memory.
            cpu.trim()?;
        }
        if stops.contains(&token) {
            break;
        }
        show(token)?;
    }
    writeln!(io::stdout())?;

    let rate = f64::from(count) / start.elapsed().as_secs_f64();
    let plans = cpu.get_stat(Stat::CacheMisses)? - plans_at_first;
    let scratch = cpu.get_stat(Stat::PoolBytes)?;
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
