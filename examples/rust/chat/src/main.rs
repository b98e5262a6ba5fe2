//! Talks with a Llama or Qwen model, from a GGUF file or a folder, and prints its replies as they come.

#![forbid(unsafe_code)]

mod checkpoint;
mod config;
mod decoder;
mod model;
mod options;
mod prompting;
mod template;
mod weights;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::Instant;

use checkpoint::Checkpoint;
use decoder::{Decoder, Sampling};
use hub::{Result, Tokenizer};
use model::Model;
use options::Options;
use prompting::{Conversation, Prompting};
use tenon::Device;

struct Chat<'a> {
    options: &'a Options,
    tokenizer: Tokenizer,
    stops: Vec<i64>,
    /// There is none under `--raw`.
    conversation: Option<Conversation>,
    decoder: Decoder<'a>,
}

fn show(text: &str) -> io::Result<()> {
    let mut out = io::stdout();
    out.write_all(text.as_bytes())?;
    out.flush()
}

impl<'a> Chat<'a> {
    fn load(cpu: &'a Device, options: &'a Options) -> Result<Self> {
        let checkpoint = Checkpoint::open(cpu, &options.model)?;
        let model = Model::load(cpu, &checkpoint)?;
        let prompting = Prompting::load(&checkpoint)?;
        let conversation =
            (!options.raw).then(|| prompting.begin(options.system.as_deref())).transpose()?;
        let decoder = Decoder::new(cpu, model, Sampling::load(&checkpoint, options)?)?;
        Ok(Self {
            options,
            tokenizer: prompting.tokenizer,
            stops: prompting.stops,
            conversation,
            decoder,
        })
    }

    fn answer(&mut self, message: &str) -> Result<()> {
        // A template may rewrite earlier turns, so the whole conversation is spelled out each time.
        let tokens = match &mut self.conversation {
            Some(conversation) => self.tokenizer.encode(&conversation.ask(message)?)?,
            None => self.tokenizer.encode_framed(message)?,
        };
        let reply = self.stream_reply(tokens)?;
        if let Some(conversation) = &mut self.conversation {
            conversation.add("assistant", &reply);
        }
        Ok(())
    }

    fn stream_reply(&mut self, mut tokens: Vec<i64>) -> Result<String> {
        let (given, context) = (tokens.len(), self.decoder.context());
        if !(1..context).contains(&given) {
            Err(format!(
                "the prompt has {given} tokens, but the model's context of {context} takes 1 to {}",
                context - 1
            ))?;
        }
        if self.options.ids {
            show(
                &tokens
                    .iter()
                    .map(|token| format!("{token} "))
                    .chain(["\n".into()])
                    .collect::<String>(),
            )?;
        }
        let (cached, start) = (self.decoder.cached(&tokens), Instant::now());
        let mut token = self.decoder.next(&tokens)?;
        let prompt_rate = (given - cached) as f64 / start.elapsed().as_secs_f64();

        let most = self.options.tokens.min(context - given);
        let (mut reply, mut unshown, mut steps, start) =
            (String::new(), Vec::new(), 0, Instant::now());
        while !self.stops.contains(&token) {
            tokens.push(token);
            let text = self.tokenizer.decode(token, &mut unshown);
            reply += &text;
            show(&if self.options.ids { format!("{token} ") } else { text })?;
            if tokens.len() - given == most {
                break;
            }
            token = self.decoder.next(&tokens)?;
            steps += 1;
        }
        let cut_character = String::from_utf8_lossy(&unshown);
        reply += &cut_character;
        show(&format!("{}\n", if self.options.ids { "" } else { &cut_character }))?;

        let count = tokens.len() - given;
        eprint!("[prompt: {cached} tokens cached and {} new, {prompt_rate:.0} a second; reply: {count} tokens", given - cached);
        if steps > 0 {
            eprint!(", {:.1} a second", f64::from(steps) / start.elapsed().as_secs_f64());
        }
        eprintln!("{}]", if count == most { ", cut short" } else { "" });
        Ok(reply)
    }
}

fn run(options: &Options) -> Result<()> {
    let cpu = Device::cpu()?;
    let mut chat = Chat::load(&cpu, options)?;
    if !options.messages.is_empty() {
        return options.messages.iter().try_for_each(|message| chat.answer(message));
    }
    let mut lines = io::stdin().lines();
    loop {
        if io::stdin().is_terminal() {
            eprint!("> ");
        }
        match lines.next().transpose()? {
            Some(line) if line.is_empty() => {}
            Some(line) => chat.answer(&line)?,
            None => return Ok(()),
        }
    }
}

fn main() -> ExitCode {
    match Options::parse().and_then(|options| run(&options)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
