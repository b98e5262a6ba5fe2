// Complex arithmetic, spelled out over the two parts. Differentiating these formulas gives
// PyTorch's convention for complex gradients, so each is written to be smooth wherever its function
// is, the axes included.
#pragma once

#include "graph/tensor.h"

namespace tenon::ops::parts {

// Two real tensors that broadcast together.
struct Complex {
  Tensor re;
  Tensor im;
};

// The parts of `x` as the complex type `dtype`, or as its own.
Complex split(const Tensor& x, DType dtype);
Complex split(const Tensor& x);
Tensor join(const Complex& z);

Complex operator+(const Complex& a, const Complex& b);
Complex operator-(const Complex& a, const Complex& b);
Complex operator-(const Complex& z);
Complex operator*(const Complex& a, const Complex& b);
Complex operator/(const Complex& a, const Complex& b);

Tensor abs(const Complex& z);
Complex sqrt(const Complex& z);
Complex exp(const Complex& z);
Complex expm1(const Complex& z);
Complex log(const Complex& z);
Complex log1p(const Complex& z);
Complex pow(const Complex& base, const Complex& exponent);
Complex sin(const Complex& z);
Complex cos(const Complex& z);
Complex tan(const Complex& z);
Complex asin(const Complex& z);
Complex acos(const Complex& z);
Complex atan(const Complex& z);
Complex sinh(const Complex& z);
Complex cosh(const Complex& z);
Complex tanh(const Complex& z);
Complex asinh(const Complex& z);
Complex acosh(const Complex& z);
Complex atanh(const Complex& z);

}  // namespace tenon::ops::parts
