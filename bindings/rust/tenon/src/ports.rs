//! A program's inputs and outputs, and running a model by their names.

use std::collections::BTreeMap;

use crate::support::*;

/// One input or output of a program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Port {
    /// The name in a model's file. It is empty for a compiled program.
    pub name: String,
    /// The type of the elements, unless the file leaves the rank open.
    pub dtype: Option<DType>,
    /// The dimensions, unless the file leaves the rank open.
    pub dims: Option<Vec<Dim>>,
}

impl Port {
    fn new(name: String, placeholder: Tensor) -> Result<Port> {
        match placeholder.check() {
            Ok(like) => {
                let dims = like.dims()?.into_iter().map(Dim::from).collect();
                Ok(Port { name, dtype: Some(like.dtype()?), dims: Some(dims) })
            }
            Err(error) if error.code() == Code::Unsupported => {
                Ok(Port { name, dtype: None, dims: None })
            }
            Err(error) => Err(error),
        }
    }
}

impl Program {
    /// What a run takes, in order.
    pub fn inputs(&self) -> Result<Vec<Port>> {
        (0..self.input_count()?).map(|i| Port::new(self.input_name(i)?, self.input(i))).collect()
    }

    /// What a run gives, in order.
    pub fn outputs(&self) -> Result<Vec<Port>> {
        (0..self.output_count()?).map(|i| Port::new(self.output_name(i)?, self.output(i))).collect()
    }

    /// [`Program::run`] with a model's inputs and outputs by name. The inputs are pairs in any
    /// order, such as an array or a map.
    pub fn run_named(
        &self,
        inputs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<Tensor>)>,
    ) -> Result<BTreeMap<String, Tensor>> {
        let input_names = names(self.input_count()?, |i| self.input_name(i))?;
        let output_names = names(self.output_count()?, |i| self.output_name(i))?;
        if output_names.iter().any(String::is_empty) {
            let message = "run: a compiled program has no names, so run it by position";
            return Err(Error::new(Code::InvalidArgument, message));
        }
        let outputs = self.run(&in_order(&input_names, inputs)?)?;
        Ok(output_names.into_iter().zip(outputs).collect())
    }
}

fn names(count: i64, name: impl Fn(i64) -> Result<String>) -> Result<Vec<String>> {
    (0..count).map(name).collect()
}

fn in_order<T>(
    names: &[String],
    inputs: impl IntoIterator<Item = (impl AsRef<str>, T)>,
) -> Result<Vec<T>> {
    let refuse = |name: &str, fault: &str| {
        let message = format!("run: the input {name:?} is {fault}; the model takes {names:?}");
        Error::new(Code::InvalidArgument, message)
    };
    let mut ordered: Vec<Option<T>> = names.iter().map(|_| None).collect();
    for (name, input) in inputs {
        let name = name.as_ref();
        let position = names.iter().position(|known| known == name);
        if ordered[position.ok_or_else(|| refuse(name, "unknown"))?].replace(input).is_some() {
            return Err(refuse(name, "repeated"));
        }
    }
    let pairs = ordered.into_iter().zip(names);
    pairs.map(|(input, name)| input.ok_or_else(|| refuse(name, "missing"))).collect()
}
