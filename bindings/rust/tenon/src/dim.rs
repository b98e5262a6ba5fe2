//! Dimensions, which may be symbolic, and lists of them.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;
use std::{fmt, ops};

use crate::support::*;

/// A size, or an expression over symbols that a program binds each time it runs.
///
/// It has `+`, `-`, `*`, and a `/` that rounds down, with another or with an `i64`. Like an
/// integer's, they panic on overflow and on division by 0. Beside a tensor it is a weak integer,
/// so `&x / length` divides by the size that `length` has in each run.
///
/// Two are equal if they are the same size, or are spelled alike.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[must_use]
pub struct Dim(i64);

impl Dim {
    /// The symbol of this name. One name is one symbol, on every device.
    pub fn symbol(name: &str) -> Result<Dim> {
        symbol(name).map(Dim)
    }

    /// The smaller of two dimensions.
    pub fn min(self, other: impl Into<Dim>) -> Dim {
        expect(dim_min(self, other))
    }

    /// The larger of two dimensions.
    pub fn max(self, other: impl Into<Dim>) -> Dim {
        expect(dim_max(self, other))
    }

    /// The size, or the number that names the expression in C, which `From<i64>` takes back.
    pub fn raw(self) -> i64 {
        self.0
    }
}

#[track_caller]
fn expect(result: Result<i64>) -> Dim {
    match result {
        Ok(raw) => Dim(raw),
        Err(error) => panic!("{error}"),
    }
}

// The only integer type with a conversion, so that a literal needs no suffix.
impl From<i64> for Dim {
    fn from(raw: i64) -> Dim {
        Dim(raw)
    }
}

impl fmt::Display for Dim {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = text(unsafe { sys::tn_dim_to_text(0, self.0) });
        formatter.pad(&text.unwrap_or_else(|error| format!("error: {error}")))
    }
}

impl fmt::Debug for Dim {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

macro_rules! arithmetic {
    ($name:ident::$method:ident, $function:ident) => {
        arithmetic!($name::$method, $function: (Dim, Dim), (Dim, i64), (i64, Dim));
    };
    ($name:ident::$method:ident, $function:ident: $(($left:ty, $right:ty)),*) => {$(
        impl ops::$name<$right> for $left {
            type Output = Dim;

            #[track_caller]
            fn $method(self, right: $right) -> Dim {
                expect($function(self, right))
            }
        }
    )*};
}

arithmetic!(Add::add, dim_add);
arithmetic!(Sub::sub, dim_sub);
arithmetic!(Mul::mul, dim_mul);
arithmetic!(Div::div, dim_floor_divide);

/// What an op takes for a shape, or for any other list of dimensions: `&[2, 3]`,
/// `&[batch, length]`, or a tuple that mixes the two kinds, such as `&(batch, length + 1, 64)`.
pub trait Dims {
    /// The [raw number](Dim::raw) of each.
    fn raw_dims(&self) -> Cow<'_, [i64]>;
}

impl Dims for [i64] {
    fn raw_dims(&self) -> Cow<'_, [i64]> {
        Cow::Borrowed(self)
    }
}

impl<const N: usize> Dims for [i64; N] {
    fn raw_dims(&self) -> Cow<'_, [i64]> {
        Cow::Borrowed(self)
    }
}

impl Dims for [Dim] {
    fn raw_dims(&self) -> Cow<'_, [i64]> {
        self.iter().map(|dim| dim.0).collect()
    }
}

impl<T> Dims for Vec<T>
where
    [T]: Dims,
{
    fn raw_dims(&self) -> Cow<'_, [i64]> {
        self.as_slice().raw_dims()
    }
}

impl Dims for Cow<'_, [i64]> {
    fn raw_dims(&self) -> Cow<'_, [i64]> {
        Cow::Borrowed(self)
    }
}

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl<T: Dims + ?Sized> Dims for $pointer {
            fn raw_dims(&self) -> Cow<'_, [i64]> {
                T::raw_dims(self)
            }
        }
    )*};
}

pointers!(&T, Box<T>, Rc<T>, Arc<T>);

// There is no empty array of `Dim`, which leaves `&[]` one meaning.
macro_rules! fixed_lengths {
    ($($length:literal: $($item:ident.$index:tt)*;)*) => {$(
        impl Dims for [Dim; $length] {
            fn raw_dims(&self) -> Cow<'_, [i64]> {
                self.as_slice().raw_dims()
            }
        }

        impl<$($item: Into<Dim> + Copy),*> Dims for ($($item,)*) {
            fn raw_dims(&self) -> Cow<'_, [i64]> {
                Cow::Owned(vec![$(self.$index.into().0),*])
            }
        }
    )*};
}

fixed_lengths! {
    1: A.0;
    2: A.0 B.1;
    3: A.0 B.1 C.2;
    4: A.0 B.1 C.2 D.3;
    5: A.0 B.1 C.2 D.3 E.4;
    6: A.0 B.1 C.2 D.3 E.4 F.5;
    7: A.0 B.1 C.2 D.3 E.4 F.5 G.6;
    8: A.0 B.1 C.2 D.3 E.4 F.5 G.6 H.7;
}
