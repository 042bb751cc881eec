// Complex functions, with the branch cuts and signed zeros of C. Products and quotients also keep
// its infinities.
#pragma once

// Weft's built-ins have C's names.
namespace real {

#define UNARY(name)                     \
  float name(float) __asm__(#name "f"); \
  double name(double) __asm__(#name);
#define BINARY(name)                           \
  float name(float, float) __asm__(#name "f"); \
  double name(double, double) __asm__(#name);

UNARY(asinh)
UNARY(cos)
UNARY(cosh)
UNARY(exp)
UNARY(fabs)
UNARY(log)
UNARY(log1p)
UNARY(sin)
UNARY(sinh)
UNARY(sqrt)
UNARY(tan)
BINARY(atan2)
BINARY(copysign)
BINARY(hypot)

#undef UNARY
#undef BINARY

}  // namespace real

template <class Real>
struct Complex {
  using Native = decltype(__builtin_complex(Real(), Real()));

  static constexpr Real infinity = __builtin_inff();

  Complex(Real x, Real y) : x(x), y(y) {}
  Complex(Native z) : x(__real__ z), y(__imag__ z) {}
  operator Native() const { return {x, y}; }

  bool is_infinite() const { return __builtin_isinf(x) || __builtin_isinf(y); }
  bool is_lost() const { return __builtin_isnan(x) && __builtin_isnan(y); }

  Complex scaled(Real factor) const { return {x * factor, y * factor}; }
  Complex plain_times(Complex w) const { return {(x * w.x) - (y * w.y), (x * w.y) + (y * w.x)}; }
  Complex conjugate() const { return {x, -y}; }
  Complex times_i() const { return {-y, x}; }
  Complex over_i() const { return {y, -x}; }

  /// Finite, and the way that an infinity points.
  Complex direction() const {
    const auto part = [&](Real each) {
      const bool stays = !is_infinite() && !__builtin_isnan(each);
      return stays ? each : real::copysign(Real(__builtin_isinf(each) ? 1 : 0), each);
    };
    return {part(x), part(y)};
  }

  Complex times(Complex w) const {
    const Complex product = plain_times(w);
    if (!product.is_lost() || !(is_infinite() || w.is_infinite())) return product;
    return direction().plain_times(w.direction()).scaled(infinity);
  }

  /// Smith's method, which squares nothing and so does not overflow early.
  Complex over(Complex w) const {
    const bool is_flat = real::fabs(w.x) >= real::fabs(w.y);
    const Complex top = is_flat ? *this : over_i();
    const Complex bottom = is_flat ? w : w.over_i();
    const Real slope = bottom.y / bottom.x;
    const Real size = bottom.x + (bottom.y * slope);
    const Complex quotient = {(top.x + (top.y * slope)) / size, (top.y - (top.x * slope)) / size};
    if (!quotient.is_lost() || is_lost() || w.is_lost()) return quotient;
    if (w.x == 0 && w.y == 0) return scaled(real::copysign(infinity, w.x));
    if (is_infinite() == w.is_infinite()) return quotient;
    return direction().plain_times(w.direction().conjugate()).scaled(is_infinite() ? infinity : 0);
  }

  Real abs() const { return real::hypot(x, y); }
  Real arg() const { return real::atan2(y, x); }
  Complex proj() const {
    return is_infinite() ? Complex(infinity, real::copysign(Real(0), y)) : *this;
  }

  Complex sqrt() const {
    if (__builtin_isinf(y)) return {infinity, y};
    if (x == 0 && y == 0) return {0, y};
    // Scaling by a square keeps the sum from overflowing, and its half from losing bits.
    const Real root = real::fabs(x) + real::fabs(y) > 1 ? 0.5 : 0x1p16;
    const Complex z = scaled(root * root);
    const Real larger = real::sqrt((real::fabs(z.x) + z.abs()) / 2) / root;
    const Real smaller = real::fabs(y) / (2 * larger);
    return {x < 0 ? smaller : larger, real::copysign(x < 0 ? larger : smaller, y)};
  }

  Complex exp() const {
    const Real size = real::exp(x);
    return {size * real::cos(y), y == 0 ? y : size * real::sin(y)};
  }

  Complex log() const {
    const bool is_flat = real::fabs(x) >= real::fabs(y);
    const Real larger = real::fabs(is_flat ? x : y);
    const Real smaller = is_flat ? y : x;
    if (larger > Real(0.5) && larger < 2) {
      return {real::log1p(((larger - 1) * (larger + 1)) + (smaller * smaller)) / 2, arg()};
    }
    return {real::log(abs()), arg()};
  }

  Complex pow(Complex w) const {
    return w.x == 0 && w.y == 0 ? Complex(1, 0) : log().times(w).exp();
  }

  Complex sinh() const {
    return {real::sinh(x) * real::cos(y), y == 0 ? y : real::cosh(x) * real::sin(y)};
  }
  Complex cosh() const {
    return {real::cosh(x) * real::cos(y),
            y == 0 ? y * real::copysign(Real(1), x) : real::sinh(x) * real::sin(y)};
  }

  // From here on, the formulas are those of Kahan's "Branch cuts for complex elementary functions".
  Complex tanh() const {
    if (real::fabs(x) > 20) {
      return {real::copysign(Real(1), x), 2 * real::sin(2 * y) * real::exp(-2 * real::fabs(x))};
    }
    const Real t = real::tan(y);
    const Real s = real::sinh(x);
    const Real beta = 1 + (t * t);
    return Complex(beta * real::sqrt(1 + (s * s)) * s, t).scaled(1 / (1 + (beta * s * s)));
  }

  Complex asin() const {
    const Complex below = Complex(1 - x, -y).sqrt();
    const Complex above = Complex(1 + x, y).sqrt();
    return {real::atan2(x, below.plain_times(above).x),
            real::asinh(below.conjugate().plain_times(above).y)};
  }

  Complex acos() const {
    const Complex below = Complex(1 - x, -y).sqrt();
    const Complex above = Complex(1 + x, y).sqrt();
    return {2 * real::atan2(below.x, above.x), real::asinh(above.conjugate().plain_times(below).y)};
  }

  Complex acosh() const {
    const Complex angle = acos();
    return {real::fabs(angle.y), real::copysign(angle.x, y)};
  }

  Complex atanh() const {
    const Real size = real::fabs(x);
    const Real gap = 1 - size;
    return {real::copysign(real::log1p(4 * size / ((gap * gap) + (y * y))) / 4, x),
            real::atan2(2 * y, (gap * (1 + size)) - (y * y)) / 2};
  }

  Complex sin() const { return times_i().sinh().over_i(); }
  Complex cos() const { return times_i().cosh(); }
  Complex tan() const { return times_i().tanh().over_i(); }
  Complex asinh() const { return times_i().asin().over_i(); }
  Complex atan() const { return times_i().atanh().over_i(); }

  Real x;
  Real y;
};
