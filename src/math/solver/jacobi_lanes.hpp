#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "math/solver/jacobi.hpp"

namespace weft::math::solver {

/// The cyclic Jacobi method on as many small matrices as a SIMD register has lanes, one in each.
///
/// Every matrix meets the same rotations in the same order, so no lane branches. One that has no
/// need of a rotation gets the identity. Members are always inlined, so that they are compiled for
/// the instruction set of their caller.
template <class T, int Bytes>
class JacobiLanes {
  using R = Real<T>;

 public:
  static constexpr Index width = Bytes / sizeof(R);

  [[gnu::always_inline]] JacobiLanes(const EigenBatch<T>& batch, const JacobiSettings& settings)
      : batch_(batch),
        settings_(settings),
        n_(batch.first.a.rows),
        matrix_(n_ * n_),
        vectors_(batch.first.wants_vectors ? n_ * n_ : 0) {}

  /// Solves up to `width` problems from `first` on, and returns how that one went.
  [[gnu::always_inline]] JacobiOutcome solve(Index first) {
    const Index count = std::min(width, batch_.count - first);
    load(first, count);
    const Mask is_finite = clear_unless_finite();
    const Lanes scale = normalise();

    const R tolerance =
        static_cast<R>(std::clamp<double>(settings_.tolerance, Limits::epsilon(), 1));
    Lanes off = off_diagonal_squares();
    const Lanes goal = tolerance * tolerance * (off + diagonal_squares());
    // Entries this small cannot keep a matrix from its goal. Rotating them away would only lead on
    // to subnormal numbers, which are slow.
    const Lanes negligible = goal / static_cast<R>(n_ * n_);
    int sweeps_of_first = 0;
    for (int sweeps = 0; sweeps < settings_.max_sweeps && any(off > goal); ++sweeps) {
      sweeps_of_first += off[0] > goal[0] ? 1 : 0;
      sweep(off > goal ? negligible : all(Limits::max()));
      off = off_diagonal_squares();
    }

    const Lanes spoiler = is_finite ? all(1) : all(Limits::quiet_NaN());
    store(first, count, scale * spoiler, spoiler);
    for (Index lane = 0; lane < count; ++lane) {
      const bool is_solved = is_finite[lane] != 0 && off[lane] <= goal[lane];
      batch_.infos[first + lane] = is_solved ? 0 : static_cast<int>(n_ + 1);
    }
    return {sweeps_of_first, std::sqrt(static_cast<double>(off[0])) * scale[0] * spoiler[0]};
  }

 private:
  using Limits = std::numeric_limits<R>;
  using Lanes [[gnu::vector_size(Bytes)]] = R;
  using Mask = decltype(Lanes{} < Lanes{});
  static constexpr bool is_complex = math::Complex<T>;

  /// The same element of each matrix: its real part, and any imaginary one.
  struct alignas(Bytes) Entry {
    Lanes parts[is_complex ? 2 : 1];
  };

  /// The identity, but for [cosine, sine; -conj(sine), cosine] in rows and columns p and q.
  struct Rotation {
    Lanes cosine;
    Entry sine;
    Index p;
    Index q;
  };

  [[gnu::always_inline]] static Lanes all(R value) { return Lanes{} + value; }

  [[gnu::always_inline]] static bool any(Mask mask) {
    bool found = false;
    for (Index lane = 0; lane < width; ++lane) {
      found |= mask[lane] != 0;
    }
    return found;
  }

  [[gnu::always_inline]] static Lanes root(Lanes x) {
#if __has_builtin(__builtin_elementwise_sqrt)
    return __builtin_elementwise_sqrt(x);
#else
    for (Index lane = 0; lane < width; ++lane) {
      x[lane] = std::sqrt(x[lane]);
    }
    return x;
#endif
  }

  [[gnu::always_inline]] static Lanes square(const Entry& x) {
    if constexpr (is_complex) {
      return x.parts[0] * x.parts[0] + x.parts[1] * x.parts[1];
    } else {
      return x.parts[0] * x.parts[0];
    }
  }

  /// Only the upper triangle is kept.
  [[gnu::always_inline]] Entry& at(Index row, Index column) { return matrix_[row + column * n_]; }
  [[gnu::always_inline]] Lanes& diagonal(Index index) { return at(index, index).parts[0]; }

  /// Spare lanes repeat the last matrix.
  [[gnu::always_inline]] void load(Index first, Index count) {
    const Matrix<T> a = batch_[first].a;
    const bool is_lower = batch_.first.fill == Fill::lower;
    std::array<Index, width> offsets;
    for (Index lane = 0; lane < width; ++lane) {
      offsets[lane] = std::min(lane, count - 1) * n_ * a.stride;
    }
    for (Index j = 0; j < n_; ++j) {
      for (Index i = 0; i <= j; ++i) {
        const T* const element = is_lower ? &a(j, i) : &a(i, j);
        Entry entry{};
        for (Index lane = 0; lane < width; ++lane) {
          entry.parts[0][lane] = std::real(element[offsets[lane]]);
          if constexpr (is_complex) {
            entry.parts[1][lane] = std::imag(element[offsets[lane]]);
          }
        }
        if constexpr (is_complex) {
          entry.parts[1] = i == j ? Lanes{} : is_lower ? -entry.parts[1] : entry.parts[1];
        }
        at(i, j) = entry;
      }
    }
    std::fill(vectors_.begin(), vectors_.end(), Entry{});
    for (std::size_t index = 0; index < vectors_.size(); index += n_ + 1) {
      vectors_[index].parts[0] = all(1);
    }
  }

  /// A matrix with NaN or infinity would never converge, and would hold up the others.
  [[gnu::always_inline]] Mask clear_unless_finite() {
    Mask is_finite = ~Mask{};
    for (Index j = 0; j < n_; ++j) {
      for (Index i = 0; i <= j; ++i) {
        for (const Lanes& part : at(i, j).parts) {
          is_finite &= (part >= Limits::lowest()) & (part <= Limits::max());
        }
      }
    }
    if (any(~is_finite)) {
      for (Entry& entry : matrix_) {
        for (Lanes& part : entry.parts) {
          part = is_finite ? part : Lanes{};
        }
      }
    }
    return is_finite;
  }

  /// Brings the largest entry near 1, so that squares neither overflow nor vanish. The divisor,
  /// which it returns, is a power of two and so rounds nothing.
  [[gnu::always_inline]] Lanes normalise() {
    const Mask exponent_bits = reinterpret_cast<Mask>(all(Limits::infinity()));
    Lanes scale = all(Limits::min());
    for (Index j = 0; j < n_; ++j) {
      for (Index i = 0; i <= j; ++i) {
        for (const Lanes& part : at(i, j).parts) {
          const auto power = reinterpret_cast<Lanes>(reinterpret_cast<Mask>(part) & exponent_bits);
          scale = power > scale ? power : scale;
        }
      }
    }
    for (Index j = 0; j < n_; ++j) {
      for (Index i = 0; i <= j; ++i) {
        for (Lanes& part : at(i, j).parts) {
          part /= scale;
        }
      }
    }
    return scale;
  }

  [[gnu::always_inline]] Lanes diagonal_squares() {
    Lanes sum{};
    for (Index j = 0; j < n_; ++j) {
      sum += diagonal(j) * diagonal(j);
    }
    return sum;
  }

  [[gnu::always_inline]] Lanes off_diagonal_squares() {
    Lanes sum{};
    for (Index j = 1; j < n_; ++j) {
      for (Index i = 0; i < j; ++i) {
        sum += square(at(i, j));
      }
    }
    return sum + sum;
  }

  /// Pairs whose indices have the same sum, modulo n, share no index. Their rotations can therefore
  /// be chosen together, which hides the latency of the roots and divisions.
  [[gnu::always_inline]] void sweep(Lanes negligible) {
    std::array<Rotation, largest_jacobi_order / 2> rotations;
    for (Index sum = 1; sum <= n_; ++sum) {
      Index count = 0;
      for (const Index total : {sum, sum + n_}) {
        for (Index p = std::max<Index>(0, total - n_ + 1); p < total - p; ++p) {
          rotations[count++] = annihilate(p, total - p, negligible);
        }
      }
      for (Index index = 0; index < count; ++index) {
        rotate_the_rest(rotations[index]);
      }
    }
  }

  /// Chooses the smaller of the rotations that zero entry (p, q), and applies it to that 2x2 block.
  [[gnu::always_inline]] Rotation annihilate(Index p, Index q, Lanes negligible) {
    Entry& entry = at(p, q);
    const Lanes size = square(entry);
    const Mask is_needed = size > negligible;
    const Lanes half_gap = R{0.5} * (diagonal(q) - diagonal(p));
    const Lanes radius = root(half_gap * half_gap + size);
    const Lanes divisor = half_gap < 0 ? half_gap - radius : half_gap + radius;
    // The tangent is the entry times this.
    const Lanes ratio = (is_needed ? all(1) : Lanes{}) / (is_needed ? divisor : all(1));
    const Lanes shift = ratio * size;
    diagonal(p) -= shift;
    diagonal(q) += shift;

    Rotation rotation{.cosine = 1 / root(1 + ratio * shift), .sine = entry, .p = p, .q = q};
    for (Lanes& part : rotation.sine.parts) {
      part *= ratio * rotation.cosine;
    }
    for (Lanes& part : entry.parts) {
      part = is_needed ? Lanes{} : part;
    }
    return rotation;
  }

  /// Turns the rest of columns p and q, and of the vectors. What lies below the diagonal is found
  /// as its conjugate above it.
  [[gnu::always_inline]] void rotate_the_rest(const Rotation rotation) {
    const Index n = n_;
    const Index p = rotation.p;
    const Index q = rotation.q;
    Entry* const a = matrix_.data();
    for (Index k = 0; k < p; ++k) {
      rotate<false, false>(rotation, a[k + p * n], a[k + q * n]);
    }
    for (Index k = p + 1; k < q; ++k) {
      rotate<true, false>(rotation, a[p + k * n], a[k + q * n]);
    }
    for (Index k = q + 1; k < n; ++k) {
      rotate<true, true>(rotation, a[p + k * n], a[q + k * n]);
    }
    if (!vectors_.empty()) {
      Entry* const v = vectors_.data();
      for (Index k = 0; k < n; ++k) {
        rotate<false, false>(rotation, v[k + p * n], v[k + q * n]);
      }
    }
  }

  /// (x, y) = (cosine x - conj(sine) y, sine x + cosine y)
  template <bool XIsConjugated, bool YIsConjugated>
  [[gnu::always_inline]] static void rotate(const Rotation& rotation, Entry& x, Entry& y) {
    const Lanes c = rotation.cosine;
    const Lanes s = rotation.sine.parts[0];
    const Lanes x_real = x.parts[0];
    const Lanes y_real = y.parts[0];
    if constexpr (is_complex) {
      constexpr R x_sign = XIsConjugated ? -1 : 1;
      constexpr R y_sign = YIsConjugated ? -1 : 1;
      const Lanes t = rotation.sine.parts[1];
      const Lanes x_imag = x.parts[1];
      const Lanes y_imag = y.parts[1];
      x.parts[0] = c * x_real - s * y_real - y_sign * t * y_imag;
      x.parts[1] = c * x_imag - x_sign * y_sign * s * y_imag + x_sign * t * y_real;
      y.parts[0] = c * y_real + s * x_real - x_sign * t * x_imag;
      y.parts[1] = c * y_imag + x_sign * y_sign * s * x_imag + y_sign * t * x_real;
    } else {
      x.parts[0] = c * x_real - s * y_real;
      y.parts[0] = c * y_real + s * x_real;
    }
  }

  /// Where eigenvalue `j` goes: after those that are less, and equal ones that come before it.
  [[gnu::always_inline]] Mask place_of(Index j) {
    Mask place{};
    for (Index i = 0; i < n_; ++i) {
      if (settings_.sorts) {
        place -= i < j ? diagonal(i) <= diagonal(j) : diagonal(i) < diagonal(j);  // True is -1.
      } else if (i < j) {
        place += 1;
      }
    }
    return place;
  }

  [[gnu::always_inline]] void store(Index first, Index count, Lanes value_factor,
                                    Lanes vector_factor) {
    const Index n = n_;
    for (Index j = 0; j < n; ++j) {
      const Mask place = place_of(j);
      const Lanes value = diagonal(j) * value_factor;
      for (Index lane = 0; lane < count; ++lane) {
        const Eigenproblem<T> problem = batch_[first + lane];
        problem.values[place[lane]] = value[lane];
        if (!problem.wants_vectors) {
          continue;
        }
        const Entry* const from = &vectors_[j * n];
        T* const to = &problem.a(0, place[lane]);
        for (Index i = 0; i < n; ++i) {
          to[i] = element_of(from[i], lane) * vector_factor[lane];
        }
      }
    }
  }

  [[gnu::always_inline]] static T element_of(const Entry& entry, Index lane) {
    // Indexing a register by a variable would copy all of it to the stack first.
    const auto* const reals = reinterpret_cast<const R*>(entry.parts);
    if constexpr (is_complex) {
      return {reals[lane], reals[width + lane]};
    } else {
      return reals[lane];
    }
  }

  EigenBatch<T> batch_;
  JacobiSettings settings_;
  Index n_;
  std::vector<Entry> matrix_;
  std::vector<Entry> vectors_;
};

}  // namespace weft::math::solver
