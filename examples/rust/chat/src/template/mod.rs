//! Chat templates: the part of Jinja that those of Llama and Qwen need for a conversation in text.
//! Anything else is refused by name: a statement when it is read, and a filter, test, method or
//! function only if it is reached.

mod lexer;
mod operations;
mod parser;
mod value;

use std::error::Error;
use std::fmt::Display;

use hub::Result;
use parser::{Expression, Statement};
pub use value::{Fields, Value};

pub struct Template(Vec<Statement>);

fn refusal(what: impl Display) -> Box<dyn Error> {
    format!("the chat template has {what}, which this example cannot run").into()
}

impl Template {
    pub fn parse(source: &str) -> Result<Self> {
        Ok(Self(parser::parse(&lexer::tokens(source)?)?))
    }

    pub fn render(&self, mut variables: Fields) -> Result<String> {
        // Llama 3 asks whether this function is defined.
        variables.insert("strftime_now".into(), Value::Bool(true));
        let mut renderer = Renderer { scopes: vec![variables], text: String::new() };
        renderer.run(&self.0)?;
        Ok(renderer.text)
    }
}

struct Renderer {
    /// The template's variables, and then those of each loop that is running.
    scopes: Vec<Fields>,
    text: String,
}

impl Renderer {
    fn run(&mut self, statements: &[Statement]) -> Result<()> {
        for statement in statements {
            match statement {
                Statement::Print(what) => self.text += &self.evaluate(what)?.into_text()?,
                Statement::Set { name, field, value } => {
                    self.set(name, field.as_deref(), self.evaluate(value)?)?
                }
                Statement::If(branches) => self.branch(branches)?,
                Statement::For { names, items, body } => {
                    self.repeat(names, self.evaluate(items)?, body)?
                }
            }
        }
        Ok(())
    }

    /// A variable belongs to the innermost scope, but a namespace's field outlasts a loop.
    fn set(&mut self, name: &str, field: Option<&str>, value: Value) -> Result<()> {
        let mut scopes = self.scopes.iter_mut().rev();
        let fields = match field {
            None => scopes.next(),
            Some(_) => scopes.find_map(|scope| scope.get_mut(name)).and_then(Value::fields),
        };
        let fields = fields.ok_or_else(|| refusal(format!("a field of `{name}` to set")))?;
        fields.insert(field.unwrap_or(name).into(), value);
        Ok(())
    }

    fn branch(&mut self, branches: &[(Expression, Vec<Statement>)]) -> Result<()> {
        for (condition, body) in branches {
            if self.evaluate(condition)?.is_true() {
                return self.run(body);
            }
        }
        Ok(())
    }

    fn repeat(&mut self, names: &[String], items: Value, body: &[Statement]) -> Result<()> {
        let ([name], Value::List(items)) = (names, items) else {
            return Err(refusal(format!("a loop over `{}`", names.join(", "))));
        };
        let length = items.len() as i64;
        for (index, item) in (0..).zip(items) {
            let place = Value::map([
                ("index0", Value::Int(index)),
                ("index", Value::Int(index + 1)),
                ("revindex0", Value::Int(length - index - 1)),
                ("revindex", Value::Int(length - index)),
                ("length", Value::Int(length)),
                ("first", Value::Bool(index == 0)),
                ("last", Value::Bool(index == length - 1)),
            ]);
            self.scopes.push([(name.clone(), item), ("loop".into(), place)].into());
            self.run(body)?;
            self.scopes.pop();
        }
        Ok(())
    }

    fn evaluate(&self, expression: &Expression) -> Result<Value> {
        let (operation, operands) = match expression {
            Expression::Literal(value) => return Ok(value.clone()),
            Expression::Variable(name) => {
                let found = self.scopes.iter().rev().find_map(|scope| scope.get(name));
                return Ok(found.cloned().unwrap_or_default());
            }
            Expression::Apply(operation, operands) => (operation.as_str(), operands.as_slice()),
        };
        match (operation, operands) {
            ("if", [condition, yes, no]) => {
                self.evaluate(if self.evaluate(condition)?.is_true() { yes } else { no })
            }
            ("and" | "or", [left, right]) => match self.evaluate(left)? {
                left if left.is_true() == (operation == "or") => Ok(left),
                _ => self.evaluate(right),
            },
            ("[]", [Expression::Variable(name), Expression::Literal(Value::Text(field))])
                if name == "loop" =>
            {
                match operations::apply(
                    operation,
                    &[self.evaluate(&operands[0])?, field.as_str().into()],
                )? {
                    Value::Undefined => Err(refusal(format!("`loop.{field}`"))),
                    value => Ok(value),
                }
            }
            _ => {
                let values: Vec<_> =
                    operands.iter().map(|each| self.evaluate(each)).collect::<Result<_>>()?;
                operations::apply(operation, &values)
            }
        }
    }
}
