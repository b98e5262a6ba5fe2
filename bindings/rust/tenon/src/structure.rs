//! Values that hold tensors, as closures take and give them.

use crate::support::*;

/// A tensor, a variable, a number, or an array, slice, `Vec` or tuple of such values or of
/// references to them. Implement it to carry a type of your own through a loop.
pub trait Tensors {
    /// The same structure with a [`Tensor`] in each place.
    type Owned;

    /// Appends the tensors, in order.
    fn append_to(&self, tensors: &mut Vec<Tensor>);

    /// This structure, with what `next` gives in each place, in the same order.
    fn rebuild(&self, next: &mut dyn FnMut() -> Tensor) -> Self::Owned;
}

pub(crate) fn leaves(value: &impl Tensors) -> Vec<Tensor> {
    let mut tensors = Vec::new();
    value.append_to(&mut tensors);
    tensors
}

/// The tensors in the places of `like`, or an error in each.
pub(crate) fn arranged<T: Tensors>(like: &T, tensors: Result<Vec<Tensor>>) -> T::Owned {
    match tensors {
        Ok(tensors) => {
            let mut tensors = tensors.into_iter();
            like.rebuild(&mut || tensors.next().expect("rebuild has more places than append_to"))
        }
        Err(error) => like.rebuild(&mut || error.clone().into_tensor()),
    }
}

macro_rules! operands {
    ($($operand:ty),*) => {$(
        impl Tensors for $operand {
            type Owned = Tensor;

            fn append_to(&self, tensors: &mut Vec<Tensor>) {
                tensors.push(self.operand().into_owned());
            }

            fn rebuild(&self, next: &mut dyn FnMut() -> Tensor) -> Tensor {
                next()
            }
        }
    )*};
}

// With one type of number in each category, a literal needs no annotation.
operands!(Tensor, Variable, f64, i64);

impl<T: Tensors + ?Sized> Tensors for &T {
    type Owned = T::Owned;

    fn append_to(&self, tensors: &mut Vec<Tensor>) {
        T::append_to(self, tensors);
    }

    fn rebuild(&self, next: &mut dyn FnMut() -> Tensor) -> T::Owned {
        T::rebuild(self, next)
    }
}

impl<T: Tensors> Tensors for [T] {
    type Owned = Vec<T::Owned>;

    fn append_to(&self, tensors: &mut Vec<Tensor>) {
        self.iter().for_each(|item| item.append_to(tensors));
    }

    fn rebuild(&self, next: &mut dyn FnMut() -> Tensor) -> Self::Owned {
        self.iter().map(|item| item.rebuild(next)).collect()
    }
}

impl<T: Tensors> Tensors for Vec<T> {
    type Owned = Vec<T::Owned>;

    fn append_to(&self, tensors: &mut Vec<Tensor>) {
        self.as_slice().append_to(tensors);
    }

    fn rebuild(&self, next: &mut dyn FnMut() -> Tensor) -> Self::Owned {
        self.as_slice().rebuild(next)
    }
}

impl<T: Tensors, const N: usize> Tensors for [T; N] {
    type Owned = [T::Owned; N];

    fn append_to(&self, tensors: &mut Vec<Tensor>) {
        self.as_slice().append_to(tensors);
    }

    fn rebuild(&self, next: &mut dyn FnMut() -> Tensor) -> Self::Owned {
        std::array::from_fn(|index| self[index].rebuild(next))
    }
}

impl Tensors for () {
    type Owned = ();

    fn append_to(&self, _: &mut Vec<Tensor>) {}

    fn rebuild(&self, _: &mut dyn FnMut() -> Tensor) {}
}

macro_rules! tuple {
    ($($item:ident $index:tt),*) => {
        impl<$($item: Tensors),*> Tensors for ($($item,)*) {
            type Owned = ($($item::Owned,)*);

            fn append_to(&self, tensors: &mut Vec<Tensor>) {
                $(self.$index.append_to(tensors);)*
            }

            fn rebuild(&self, next: &mut dyn FnMut() -> Tensor) -> Self::Owned {
                ($(self.$index.rebuild(next),)*)
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
tuple!(A 0, B 1, C 2, D 3);
tuple!(A 0, B 1, C 2, D 3, E 4);
tuple!(A 0, B 1, C 2, D 3, E 4, F 5);
