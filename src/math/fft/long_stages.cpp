#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "math/fft/complex_vector.hpp"
#include "math/fft/stage.hpp"
#include "math/fft/workspace.hpp"
#include "math/vectorised.hpp"

namespace weft::math::fft {
namespace {

template <class Real>
Real* as_reals(std::complex<Real>* numbers) {
  return reinterpret_cast<Real*>(numbers);
}

/// These share out a light loop over complex numbers.
template <class Body>
void share_indices(std::int64_t count, Body body) {
  parallel_for_each(count, time_of_bytes(16.0 * count), body);
}

template <class Real, class Body>
void share_vectors(std::int64_t count, Body body) {
  parallel_for(count, time_of_bytes(16.0 * count), [&](std::int64_t first, std::int64_t length) {
    vectorised([=] { for_each_vector<Real>(first, first + length, body); });
  });
}

/// For a stage's own arrays.
Setting between_buffers(Setting setting) { return {false, true, setting.threads}; }

/// The powers of a transform's root of unity, each the product of two from small tables.
template <class Real>
class Roots {
 public:
  Roots(std::int64_t order, Kind kind) : shift_(std::bit_width<std::uint64_t>(order) / 2) {
    const long double angle =
        (kind == Kind::forward ? -2 : 2) * std::numbers::pi_v<long double> / order;
    for (std::int64_t power = 0; power < std::int64_t{1} << shift_; ++power) {
      low_.emplace_back(std::polar(1.0L, angle * power));
    }
    for (std::int64_t power = 0; power < order; power += std::ssize(low_)) {
      high_.emplace_back(std::polar(1.0L, angle * power));
    }
  }

  /// The power is less than the order.
  std::complex<Real> operator()(std::int64_t power) const {
    return std::complex<Real>(high_[power >> shift_] * low_[power & (low_.size() - 1)]);
  }

 private:
  int shift_;
  std::vector<std::complex<double>> low_;
  std::vector<std::complex<double>> high_;
};

/// Sees the line as a matrix. It transforms the columns, multiplies them by roots of unity, stores
/// them as rows, and transforms the columns of that.
template <class Real>
class FourStepStage final : public Stage<Real> {
 public:
  FourStepStage(Kind kind, std::int64_t rows, std::int64_t columns, Setting setting,
                bool is_buffered)
      : rows_(rows),
        factors_per_column_(run_length + divide_up(rows, run_length)),
        transposed_(2 * rows * columns) {
    const Roots<Real> root(rows * columns, kind);
    for (std::int64_t column = 0; column < columns; ++column) {
      for (std::int64_t row = 0; row < run_length; ++row) {
        factors_.push_back(root(row % rows * column));
      }
      for (std::int64_t row = 0; row < rows; row += run_length) {
        factors_.push_back(root(row * column));
      }
    }
    const auto make_pass = [&](const Shape& shape, bool is_in_place, const Finish<Real>& finish) {
      return is_buffered ? make_buffered_stage(shape, setting.threads, finish)
                         : make_direct_stage(shape, {is_in_place, true, setting.threads}, finish);
    };
    first_ = make_pass({kind, {{rows, columns, 1}}, {{columns, 1, rows}}}, false,
                       std::bind_front(&FourStepStage::twiddle, this));
    second_ = make_pass({kind, {{columns, rows, rows}}, {{rows, 1, 1}}}, !setting.is_in_place, {});
  }

  void run(Real* in, Real* out) const override {
    const auto loan = in == out ? transposed_.borrow() : typename Workspace<Real>::Loan();
    Real* const transposed = loan ? loan.get() : out;
    first_->run(in, transposed);
    second_->run(transposed, out);
  }

 private:
  using Complex = std::complex<Real>;

  /// A table of every factor would be as large as the data, and as slow to read. Instead a column
  /// has those of its first run of rows, and that of the first row of each run.
  static constexpr std::int64_t run_length = 32;

  void twiddle(Complex* line, std::int64_t column) const {
    const Complex* const within_run = &factors_[column * factors_per_column_];
    vectorised([=, rows = rows_] {
      for (std::int64_t first = 0; first < rows; first += run_length) {
        const Complex of_run = within_run[run_length + first / run_length];
        const auto multiply = [=]<class Vector>(std::int64_t row) {
          const Vector factor = Vector::load(within_run + row) * Vector::all(of_run);
          (Vector::load(line + first + row) * factor).store(line + first + row);
        };
        for_each_vector<Real>(0, std::min(run_length, rows - first), multiply);
      }
    });
  }

  std::int64_t rows_;
  std::int64_t factors_per_column_;
  std::vector<Complex> factors_;
  StagePtr<Real> first_;
  StagePtr<Real> second_;
  Workspace<Real> transposed_;
};

/// For a length with no useful factors. Bluestein's identity turns it into a convolution with a
/// chirp, which can be padded to any length.
template <class Real>
class ChirpStage final : public Stage<Real> {
 public:
  ChirpStage(Kind kind, std::int64_t length, Setting setting)
      : padded_(smooth_length(2 * length - 1)),
        chirp_(length),
        spectrum_(padded_),
        transform_(make_long_stage<Real>(Kind::forward, padded_, between_buffers(setting))),
        buffers_(2 * padded_) {
    const Roots<Real> root(2 * length, kind);
    std::vector<Complex> filter(padded_);
    for (std::int64_t index = 0, square = 0; index < length; ++index) {
      chirp_[index] = root(square);
      filter[index] = filter[(padded_ - index) % padded_] =
          std::conj(chirp_[index]) / static_cast<Real>(padded_);
      square = (square + 2 * index + 1) % (2 * length);
    }
    transform_->run(as_reals(filter.data()), as_reals(spectrum_.data()));
  }

  void run(Real* in, Real* out) const override {
    const auto loan = buffers_.borrow();
    Complex* const signal = loan.get();
    Complex* const product = signal + padded_;
    const std::int64_t length = std::ssize(chirp_);
    const Complex* const chirp = chirp_.data();
    const Complex* const spectrum = spectrum_.data();
    share_vectors<Real>(length, [=]<class Vector>(std::int64_t index) {
      (Vector::load(as_complex(in) + index) * Vector::load(chirp + index)).store(signal + index);
    });
    share_vectors<Real>(padded_ - length, [=]<class Vector>(std::int64_t index) {
      Vector::all(0).store(signal + length + index);
    });
    transform_->run(as_reals(signal), as_reals(product));
    // Between two conjugates, the forward transform serves as its own inverse.
    share_vectors<Real>(padded_, [=]<class Vector>(std::int64_t index) {
      (Vector::load(product + index) * Vector::load(spectrum + index))
          .conjugate()
          .store(product + index);
    });
    transform_->run(as_reals(product), as_reals(signal));
    share_vectors<Real>(length, [=]<class Vector>(std::int64_t index) {
      (Vector::load(signal + index).conjugate() * Vector::load(chirp + index))
          .store(as_complex(out) + index);
    });
  }

 private:
  using Complex = std::complex<Real>;

  /// A small odd number times a large power of two.
  static std::int64_t smooth_length(std::int64_t least) {
    std::int64_t best = INT64_MAX;
    for (const std::int64_t odd : {1, 3, 5, 9, 25}) {
      const std::int64_t power = std::bit_ceil<std::uint64_t>(divide_up(least, odd));
      best = std::min(best, odd * power);
    }
    return best;
  }

  std::int64_t padded_;
  std::vector<Complex> chirp_;
  std::vector<Complex> spectrum_;
  StagePtr<Real> transform_;
  Workspace<Complex> buffers_;
};

Kind direction_of(Kind kind) { return kind == Kind::from_real ? Kind::forward : Kind::backward; }

/// Real data of even length is transformed as complex data of half that length. The spectra of the
/// even and the odd elements are then mixed in the result, and symmetry tells them apart.
template <class Real>
class EvenRealStage final : public Stage<Real> {
 public:
  EvenRealStage(Kind kind, std::int64_t length, Setting setting)
      : kind_(kind),
        half_(length / 2),
        transform_(make_long_stage<Real>(direction_of(kind), half_, setting)),
        factors_(half_ / 2 + 1) {
    const Roots<Real> root(length, direction_of(kind));
    const Complex quarter_turn(0, kind == Kind::from_real ? -1 : 1);
    for (std::int64_t index = 0; index <= half_ / 2; ++index) {
      factors_[index] = root(index) * quarter_turn;
    }
  }

  void run(Real* in, Real* out) const override {
    if (kind_ == Kind::from_real) {
      transform_->run(in, out);
      Complex* const spectrum = as_complex(out);
      spectrum[half_] = out[0] - out[1];
      spectrum[0] = out[0] + out[1];
      combine(spectrum, 0.5);
    } else {
      Complex* const spectrum = as_complex(in);
      spectrum[0] = {in[0] + spectrum[half_].real(), in[0] - spectrum[half_].real()};
      combine(spectrum, 1);
      transform_->run(in, out);
    }
  }

 private:
  using Complex = std::complex<Real>;

  /// Works on each element and its mirror image.
  void combine(Complex* spectrum, Real scale) const {
    const std::int64_t half = half_;
    const Complex* const factors = factors_.data();
    share_vectors<Real>(half / 2, [=]<class Vector>(std::int64_t index) {
      Complex* const front = spectrum + 1 + index;
      Complex* const back = spectrum + half - index - Vector::count;
      const Vector low = Vector::load(front) * scale;
      const Vector high = Vector::load(back).reversed().conjugate() * scale;
      const Vector odd = (low - high) * Vector::load(factors + 1 + index);
      (low + high + odd).store(front);
      (low + high - odd).conjugate().reversed().store(back);
    });
  }

  Kind kind_;
  std::int64_t half_;
  StagePtr<Real> transform_;
  std::vector<Complex> factors_;
};

/// Real data of odd length is made complex.
template <class Real>
class OddRealStage final : public Stage<Real> {
 public:
  OddRealStage(Kind kind, std::int64_t length, Setting setting)
      : kind_(kind),
        length_(length),
        transform_(make_long_stage<Real>(direction_of(kind), length, between_buffers(setting))),
        buffers_(length) {}

  void run(Real* in, Real* out) const override {
    const std::array loans{buffers_.borrow(), buffers_.borrow()};
    std::complex<Real>* const before = loans[0].get();
    std::complex<Real>* const after = loans[1].get();
    if (kind_ == Kind::from_real) {
      share_indices(length_, [=](std::int64_t index) { before[index] = in[index]; });
      transform_->run(as_reals(before), as_reals(after));
      share_indices(length_ / 2 + 1,
                    [=](std::int64_t index) { as_complex(out)[index] = after[index]; });
    } else {
      before[0] = in[0];
      share_indices(length_ / 2, [=, length = length_](std::int64_t index) {
        before[index + 1] = as_complex(in)[index + 1];
        before[length - index - 1] = std::conj(before[index + 1]);
      });
      transform_->run(as_reals(before), as_reals(after));
      share_indices(length_, [=](std::int64_t index) { out[index] = after[index].real(); });
    }
  }

 private:
  Kind kind_;
  std::int64_t length_;
  StagePtr<Real> transform_;
  Workspace<std::complex<Real>> buffers_;
};

/// Within the bounds, or else 0.
std::int64_t greatest_factor(std::int64_t length, std::int64_t least, std::int64_t most) {
  for (std::int64_t factor = most; factor >= least; --factor) {
    if (length % factor == 0) {
      return factor;
    }
  }
  return 0;
}

}  // namespace

template <class Real>
StagePtr<Real> make_long_stage(Kind kind, std::int64_t length, Setting setting) {
  if (is_real(kind)) {
    if (length % 2 == 0) {
      return std::make_unique<EvenRealStage<Real>>(kind, length, setting);
    }
    return std::make_unique<OddRealStage<Real>>(kind, length, setting);
  }
  // A square matrix has the most lines to share, and the shortest. If even its narrow side has
  // few, the other has a large prime factor.
  const std::int64_t rows = greatest_factor(length, 16, std::llround(std::sqrt(length)));
  if (rows == 0) {
    return std::make_unique<ChirpStage<Real>>(kind, length, setting);
  }
  // Within the caches, copying costs more than it saves. There a few long columns do better.
  if (setting.is_aligned && !outgrows_caches<Real>(length)) {
    if (setting.threads == 1) {
      return make_direct_stage<Real>({kind, {{length, 1, 1}}}, setting);
    }
    // FFTW's vector code is far slower if 4 does not divide the length of a column.
    if (const std::int64_t columns = greatest_factor(length / std::gcd(length, 4), 4, 32)) {
      return std::make_unique<FourStepStage<Real>>(kind, length / columns, columns, setting, false);
    }
  }
  return std::make_unique<FourStepStage<Real>>(kind, rows, length / rows, setting, true);
}

template StagePtr<float> make_long_stage(Kind, std::int64_t, Setting);
template StagePtr<double> make_long_stage(Kind, std::int64_t, Setting);

}  // namespace weft::math::fft
