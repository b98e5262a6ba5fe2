//! Finds weights by their names in either form of checkpoint.

use std::collections::BTreeSet;
use std::fmt::Display;

use hub::Result;
use tenon::{Store, Tensor};

/// What Transformers calls a part, and what GGUF does.
pub type Names<T> = [T; 2];

pub struct Weights {
    store: Store,
    is_gguf: bool,
    unused: BTreeSet<String>,
}

pub struct Dense {
    weight: Tensor,
    bias: Option<Tensor>,
}

impl Dense {
    pub fn without_bias(weight: Tensor) -> Self {
        Self { weight, bias: None }
    }

    /// The weight may be of any float type, or quantised.
    pub fn apply(&self, x: &Tensor) -> Tensor {
        x.linear(&self.weight, self.bias.as_ref())
    }
}

impl Weights {
    pub fn new(store: Store, is_gguf: bool) -> Result<Self> {
        let unused =
            (0..store.count()?).map(|index| store.name(index)).collect::<tenon::Result<_>>()?;
        Ok(Self { store, is_gguf, unused })
    }

    pub fn has(&self, part: Names<impl Display>) -> bool {
        self.unused.contains(&self.name(&part, "weight"))
    }

    pub fn weight(&mut self, part: Names<impl Display>) -> Result<Tensor> {
        let name = self.name(&part, "weight");
        Ok(self.take(&name)?.ok_or_else(|| format!("the weights lack {name}"))?)
    }

    pub fn dense(&mut self, part: Names<impl Display>) -> Result<Dense> {
        Ok(Dense { bias: self.take(&self.name(&part, "bias"))?, weight: self.weight(part)? })
    }

    /// A weight that nothing took belongs to some other architecture.
    pub fn finish(self) -> Result<()> {
        // Old checkpoints also hold what the settings already give.
        match self.unused.iter().find(|name| !name.ends_with("rotary_emb.inv_freq")) {
            Some(name) => Err(format!("the weights have {name}, which this example cannot run"))?,
            None => Ok(()),
        }
    }

    fn name(&self, part: &Names<impl Display>, kind: &str) -> String {
        format!("{}.{kind}", part[usize::from(self.is_gguf)])
    }

    fn take(&mut self, name: &str) -> Result<Option<Tensor>> {
        Ok(self.unused.remove(name).then(|| self.store.get(name)).transpose()?)
    }
}
