//! Makes a tree of a template's tokens.

use std::error::Error;

use hub::Result;

use super::lexer::Token;
use super::{refusal, Value};

const DEEPEST_BLOCK: usize = 32;
/// From the loosest to the tightest. Here `not` stands for `not in`.
const OPERATORS: [&[&str]; 6] = [
    &["or"],
    &["and"],
    &["==", "!=", "<", "<=", ">", ">=", "in", "not"],
    &["+", "-"],
    &["~"],
    &["*", "/", "//", "%"],
];
const COMPARISONS: usize = 2;

pub enum Statement {
    Print(Expression),
    Set {
        name: String,
        field: Option<String>,
        value: Expression,
    },
    /// The first branch whose condition holds is run.
    If(Vec<(Expression, Vec<Statement>)>),
    For {
        names: Vec<String>,
        items: Expression,
        body: Vec<Statement>,
    },
}

pub enum Expression {
    Literal(Value),
    Variable(String),
    /// An operation is named as it is written: `+`, `[]`, `[:]`, `|trim`, `is string`, `.split()`.
    Apply(String, Vec<Expression>),
}

fn apply(operation: &str, operands: impl IntoIterator<Item = Expression>) -> Expression {
    Expression::Apply(operation.into(), operands.into_iter().collect())
}

pub fn parse(tokens: &[Token]) -> Result<Vec<Statement>> {
    Parser { rest: tokens }.block(&[], 0)
}

struct Parser<'a> {
    rest: &'a [Token<'a>],
}

impl<'a> Parser<'a> {
    /// The name or sign that lies so many tokens ahead. It is empty for any other token.
    fn word(&self, ahead: usize) -> &'a str {
        match self.rest.get(ahead) {
            Some(Token::Name(word) | Token::Sign(word)) => word,
            _ => "",
        }
    }

    fn advance(&mut self) {
        self.rest = &self.rest[1..];
    }

    fn accept(&mut self, word: &str) -> bool {
        (self.word(0) == word).then(|| self.advance()).is_some()
    }

    fn expect(&mut self, word: &str) -> Result<()> {
        self.accept(word).then_some(()).ok_or_else(|| self.surprise())
    }

    fn surprise(&self) -> Box<dyn Error> {
        match self.rest.first() {
            Some(Token::Name(word) | Token::Sign(word)) => {
                refusal(format!("an unexpected `{word}`"))
            }
            Some(other) => refusal(format!("an unexpected {other:?}")),
            None => refusal("an unclosed block"),
        }
    }

    fn name(&mut self) -> Result<String> {
        let Some(&Token::Name(name)) = self.rest.first() else { return Err(self.surprise()) };
        self.advance();
        Ok(name.into())
    }

    /// The statements up to a tag that starts with one of `ends`, which is then the next word.
    fn block(&mut self, ends: &[&str], depth: usize) -> Result<Vec<Statement>> {
        if depth > DEEPEST_BLOCK {
            return Err(refusal(format!("blocks more than {DEEPEST_BLOCK} deep")));
        }
        let mut statements = Vec::new();
        while !(self.rest.is_empty() && ends.is_empty()) {
            if let Some(&Token::Text(text)) = self.rest.first() {
                self.advance();
                statements.push(Statement::Print(Expression::Literal(text.into())));
            } else if self.accept("{{") {
                statements.push(Statement::Print(self.expression_before("}}")?));
            } else {
                self.expect("{%")?;
                if ends.contains(&self.word(0)) {
                    break;
                }
                statements.push(self.statement(depth + 1)?);
            }
        }
        Ok(statements)
    }

    fn statement(&mut self, depth: usize) -> Result<Statement> {
        let (statement, end) = match self.name()?.as_str() {
            "set" => {
                let name = self.name()?;
                let field = self.accept(".").then(|| self.name()).transpose()?;
                self.expect("=")?;
                return Ok(Statement::Set { name, field, value: self.expression_before("%}")? });
            }
            "if" => (Statement::If(self.branches(depth)?), "endif"),
            "for" => {
                let mut names = vec![self.name()?];
                while self.accept(",") {
                    names.push(self.name()?);
                }
                self.expect("in")?;
                let items = self.binary(0)?;
                self.expect("%}")?;
                (Statement::For { names, items, body: self.block(&["endfor"], depth)? }, "endfor")
            }
            other => return Err(refusal(format!("`{{% {other} %}}`"))),
        };
        self.expect(end)?;
        self.expect("%}")?;
        Ok(statement)
    }

    fn branches(&mut self, depth: usize) -> Result<Vec<(Expression, Vec<Statement>)>> {
        let mut branches = Vec::new();
        while branches.is_empty() || self.accept("elif") {
            let condition = self.expression_before("%}")?;
            branches.push((condition, self.block(&["elif", "else", "endif"], depth)?));
        }
        if self.accept("else") {
            self.expect("%}")?;
            branches.push((Expression::Literal(Value::Bool(true)), self.block(&["endif"], depth)?));
        }
        Ok(branches)
    }

    fn expression_before(&mut self, end: &str) -> Result<Expression> {
        let expression = self.expression()?;
        self.expect(end)?;
        Ok(expression)
    }

    fn expression(&mut self) -> Result<Expression> {
        let yes = self.binary(0)?;
        if !self.accept("if") {
            return Ok(yes);
        }
        let condition = self.binary(0)?;
        let no = if self.accept("else") {
            self.expression()?
        } else {
            Expression::Literal(Value::Undefined)
        };
        Ok(apply("if", [condition, yes, no]))
    }

    /// Operands joined by the operators from `loosest` on.
    fn binary(&mut self, loosest: usize) -> Result<Expression> {
        let mut left = if self.accept("not") {
            apply("not", [self.binary(COMPARISONS)?])
        } else {
            self.operand()?
        };
        loop {
            let operator = self.word(0);
            let Some(level) =
                (loosest..OPERATORS.len()).find(|&level| OPERATORS[level].contains(&operator))
            else {
                return Ok(left);
            };
            self.advance();
            left = if operator == "not" {
                self.expect("in")?;
                apply("not", [apply("in", [left, self.binary(level + 1)?])])
            } else {
                apply(operator, [left, self.binary(level + 1)?])
            };
            if level == COMPARISONS && OPERATORS[level].contains(&self.word(0)) {
                return Err(refusal("a chain of comparisons"));
            }
        }
    }

    /// A value with its filters and tests.
    fn operand(&mut self) -> Result<Expression> {
        let mut value =
            if self.accept("-") { apply("-", [self.selection()?]) } else { self.selection()? };
        loop {
            if self.accept("|") {
                let filter = format!("|{}", self.name()?);
                value = self.call(&filter, Some(value))?;
            } else if self.accept("is") {
                let is_negated = self.accept("not");
                let test = if let Some(Token::Literal(literal)) = self.rest.first() {
                    self.advance();
                    apply("==", [value, Expression::Literal(literal.clone())])
                } else {
                    let test = format!("is {}", self.name()?);
                    self.call(&test, Some(value))?
                };
                value = if is_negated { apply("not", [test]) } else { test };
            } else {
                return Ok(value);
            }
        }
    }

    /// A value with its fields, methods, indices and slices.
    fn selection(&mut self) -> Result<Expression> {
        let mut value = self.atom()?;
        loop {
            if self.accept(".") {
                let name = self.name()?;
                value = if self.word(0) == "(" {
                    self.call(&format!(".{name}()"), Some(value))?
                } else {
                    apply("[]", [value, Expression::Literal(Value::Text(name))])
                };
            } else if self.accept("[") {
                let mut operands = vec![value];
                while operands.len() == 1 || self.accept(":") {
                    let is_left_out = matches!(self.word(0), ":" | "]");
                    operands.push(if is_left_out {
                        Expression::Literal(Value::None)
                    } else {
                        self.expression()?
                    });
                }
                self.expect("]")?;
                value = apply(if operands.len() == 2 { "[]" } else { "[:]" }, operands);
            } else {
                return Ok(value);
            }
        }
    }

    fn atom(&mut self) -> Result<Expression> {
        if let Some(Token::Literal(literal)) = self.rest.first() {
            self.advance();
            Ok(Expression::Literal(literal.clone()))
        } else if self.accept("(") {
            self.expression_before(")")
        } else if self.accept("[") {
            Ok(apply("[,]", self.list("]")?))
        } else if self.word(1) == "(" {
            let function = self.name()? + "()";
            self.call(&function, None)
        } else {
            Ok(Expression::Variable(self.name()?))
        }
    }

    fn call(&mut self, operation: &str, first: Option<Expression>) -> Result<Expression> {
        let others = if self.accept("(") { self.list(")")? } else { Vec::new() };
        Ok(apply(operation, first.into_iter().chain(others)))
    }

    /// An item with a name becomes a mapping of one field.
    fn list(&mut self, end: &str) -> Result<Vec<Expression>> {
        let mut items = Vec::new();
        while !self.accept(end) {
            items.push(if self.word(1) == "=" {
                let name = Expression::Literal(Value::Text(self.name()?));
                self.advance();
                apply("=", [name, self.expression()?])
            } else {
                self.expression()?
            });
            if self.word(0) != end {
                self.expect(",")?;
            }
        }
        Ok(items)
    }
}
