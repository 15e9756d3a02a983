//===- Complex.cpp - Complex products and quotients -----------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang calls these for complex * and /. On the host they are in compiler-rt or
// libgcc. Infinities follow Annex G of the C standard. The functions are weak,
// since programs and <complex.h> may bring their own.
//
//===----------------------------------------------------------------------===//

#pragma omp begin declare target device_type(nohost)

namespace {

constexpr double Infinity = __builtin_inf();

template <typename T> struct Complex {
  T Re, Im;

  bool isInfinite() const { return __builtin_isinf(Re) || __builtin_isinf(Im); }
  bool isFinite() const {
    return __builtin_isfinite(Re) && __builtin_isfinite(Im);
  }
  bool isNaN() const { return __builtin_isnan(Re) && __builtin_isnan(Im); }

  Complex operator*(T Factor) const { return {Re * Factor, Im * Factor}; }
  Complex operator*(Complex W) const {
    return {Re * W.Re - Im * W.Im, Re * W.Im + Im * W.Re};
  }
  Complex conjugate() const { return {Re, -Im}; }

  /// A finite number that points the same way.
  Complex direction() const {
    auto Part = [Infinite = isInfinite()](T X) {
      if (!Infinite && !__builtin_isnan(X))
        return X;
      return T(__builtin_copysign(__builtin_isinf(X) ? 1 : 0, X));
    };
    return {Part(Re), Part(Im)};
  }
};

template <typename T> Complex<T> multiply(Complex<T> Z, Complex<T> W) {
  const Complex<T> Product = Z * W;
  if (!Product.isNaN())
    return Product;
  const bool Overflows = (Z * W.Re).isInfinite() || (Z * W.Im).isInfinite();
  if (Z.isInfinite() || W.isInfinite() || Overflows)
    return Z.direction() * W.direction() * T(Infinity);
  return Product;
}

/// A power of two that brings \p Z to where its square is a normal number.
double getScale(Complex<double> Z) {
  const double Re = __builtin_fabs(Z.Re);
  const double Im = __builtin_fabs(Z.Im);
  if (Re > 0x1p500 || Im > 0x1p500)
    return 0x1p-600;
  return Re < 0x1p-500 && Im < 0x1p-500 ? 0x1p600 : 1;
}

Complex<double> divide(Complex<double> Z, Complex<double> W) {
  const double ScaleZ = getScale(Z);
  const double ScaleW = getScale(W);
  const Complex<double> Divisor = W * ScaleW;
  const Complex<double> Product = Z * ScaleZ * Divisor.conjugate();
  const double Norm = Divisor.Re * Divisor.Re + Divisor.Im * Divisor.Im;
  const Complex<double> Quotient = {Product.Re / Norm, Product.Im / Norm};
  if (!Quotient.isNaN())
    return ScaleZ == ScaleW ? Quotient : Quotient * ScaleW * (1 / ScaleZ);

  if (Norm == 0 && !Z.isNaN())
    return Z * __builtin_copysign(Infinity, W.Re);
  if (Z.isInfinite() && W.isFinite())
    return Z.direction() * Divisor.conjugate() * Infinity;
  if (W.isInfinite() && Z.isFinite())
    return Z * ScaleZ * W.direction().conjugate() * 0;
  return Quotient;
}

} // namespace

// Quotients of the narrower types cannot overflow in double.
#define COMPLEX_FUNCTIONS(MODE, TYPE, PRODUCT_TYPE)                            \
  extern "C" [[gnu::weak]] _Complex TYPE __mul##MODE##3(TYPE A, TYPE B,        \
                                                        TYPE C, TYPE D) {      \
    const auto Z = multiply<PRODUCT_TYPE>({A, B}, {C, D});                     \
    return {TYPE(Z.Re), TYPE(Z.Im)};                                           \
  }                                                                            \
  extern "C" [[gnu::weak]] _Complex TYPE __div##MODE##3(TYPE A, TYPE B,        \
                                                        TYPE C, TYPE D) {      \
    const auto Z = divide({A, B}, {C, D});                                     \
    return {TYPE(Z.Re), TYPE(Z.Im)};                                           \
  }

COMPLEX_FUNCTIONS(hc, _Float16, float)
COMPLEX_FUNCTIONS(sc, float, float)
COMPLEX_FUNCTIONS(dc, double, double)

#pragma omp end declare target
