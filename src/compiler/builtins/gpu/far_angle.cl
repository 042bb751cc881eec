// Payne and Hanek's reduction of a huge angle, in registers alone.

#include "angle.h"

// The binary digits of 2/pi, after one word of zeros.
static constant Word digits[] = {TWO_OVER_PI_WORDS};

PURE Word high_product(Word, Word) NVVM(BY_TYPE("mulhi.ui", "mulhi.ull"));

HELPER Word joined(Word high, Word low, int shift) {
  return high << shift | low >> 1 >> (REAL_BITS - 1 - shift);
}

// Kernels keep one copy of it.
__attribute__((cold, noinline)) Angle far_angle(Real x) {
  if (!is_finite(x)) return (Angle){{NAN, NAN}, 0};
  const Word bits = AS(Word, fabs(x)), one = (Word)1 << FRACTION_BITS;
  const Word mantissa = (bits & (one - 1)) | one;
  // Digits before this one only add whole turns.
  const uint start = (uint)(bits >> FRACTION_BITS) - MAX_EXPONENT - FRACTION_BITS - 2 + REAL_BITS;
  constant Word* words = digits + start / REAL_BITS;
  const int shift = start % REAL_BITS;
  const Word middle = joined(words[1], words[2], shift);

  // The fraction of a turn, in two words.
  const Word carried = high_product(mantissa, joined(words[2], words[3], shift));
  const Word low = mantissa * middle + carried;
  const Word high = mantissa * joined(words[0], words[1], shift) + high_product(mantissa, middle) +
                    (low < carried);

  const Word fraction = joined(high, low, 2);
  const bool rounds_up = (Bits)fraction < 0;
  const int quarters = (int)(high >> (REAL_BITS - 2)) + rounds_up;
  // No float or double is so near to a quarter turn that the first word is zero.
  const Word flip = rounds_up ? ~(Word)0 : 0;
  const int zeros = BY_TYPE(__builtin_clz, __builtin_clzl)(fraction ^ flip);
  const Word top = joined(fraction ^ flip, low << 2 ^ flip, zeros);
  const Word spare = top & (((Word)1 << (REAL_BITS - FRACTION_BITS - 1)) - 1);
  const Real unit = power_of_two(-REAL_BITS - zeros) * (rounds_up != (x < 0) ? -1 : 1);
  const Pair rest = multiply((Pair){(top - spare) * unit, spare * unit}, HALF_PI);
  return (Angle){normalised(rest), x < 0 ? -quarters : quarters};
}
