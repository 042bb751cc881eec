#include <cufft.h>

#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>

#include "api/cuda_libraries/fixture.hpp"

namespace weft::test {
namespace {

using Lengths = std::vector<int>;

/// As cufftPlanMany takes it. With no extents it is the basic layout.
struct Layout {
  Lengths extents;
  int stride = 1;
  int distance = 1;
};

struct Case {
  Lengths lengths;
  int batch = 1;
  bool is_in_place = false;
  /// How many reals into their allocations the arrays start.
  int shift = 0;
  /// Of the signal and the spectrum, whichever is the input.
  Layout signal;
  Layout spectrum;
};

int product(const Lengths& lengths) {
  return std::accumulate(lengths.begin(), lengths.end(), 1, std::multiplies());
}

/// Where each element is, by the formula in NVIDIA's manual.
std::vector<int> positions(const Lengths& lengths, int batch, const Layout& layout) {
  const std::size_t rank = lengths.size();
  const int planes = rank == 3 ? lengths[0] : 1;
  const int rows = rank >= 2 ? lengths[rank - 2] : 1;
  const int columns = lengths.back();
  const int plane_extent = rank == 3 ? layout.extents[1] : 0;
  const int row_extent = layout.extents.back();
  std::vector<int> all(batch * product(lengths));
  int* next = all.data();
  for (int item = 0; item < batch; ++item) {
    for (int x = 0; x < planes; ++x) {
      for (int y = 0; y < rows; ++y) {
        for (int z = 0; z < columns; ++z) {
          *next++ =
              item * layout.distance + ((x * plane_extent + y) * row_extent + z) * layout.stride;
        }
      }
    }
  }
  return all;
}

/// A complex number that is quick without the optimiser.
struct Pair {
  double re;
  double im;
};

/// A signal and its spectrum, both in row-major order and with every element.
struct Reference {
  std::vector<Pair> signal;
  std::vector<Pair> spectrum;
};

/// The definition, along one axis after another.
void transform_by_definition(std::vector<Pair>& values, const Lengths& lengths) {
  int stride = product(lengths);
  for (const int length : lengths) {
    stride /= length;
    std::vector<Pair> root_table(length);
    for (int power = 0; power < length; ++power) {
      const long double angle = -2 * std::numbers::pi_v<long double> * power / length;
      root_table[power] = {static_cast<double>(std::cos(angle)),
                           static_cast<double>(std::sin(angle))};
    }
    const std::vector<Pair> before = values;
    const Pair* const roots = root_table.data();
    for (int index = 0; index < std::ssize(values); ++index) {
      const int frequency = index / stride % length;
      const Pair* const line = &before[index - frequency * stride];
      long double re = 0;
      long double im = 0;
      for (int each = 0; each < length; ++each) {
        const Pair value = line[each * stride];
        const Pair root = roots[each * frequency % length];
        re += value.re * root.re - value.im * root.im;
        im += value.re * root.im + value.im * root.re;
      }
      values[index] = {static_cast<double>(re), static_cast<double>(im)};
    }
  }
}

/// For sizes at which the definition is too slow: along each axis a damped wave, whose spectrum is
/// the sum of a geometric series. Every element of both has a value of its own.
Reference damped_wave(const Lengths& lengths, double phase, bool is_real) {
  Reference all{{{1, 0}}, {{1, 0}}};
  const auto extend = [](std::vector<Pair>& outer, const std::vector<Pair>& inner) {
    std::vector<Pair> both(outer.size() * inner.size());
    Pair* next = both.data();
    for (const Pair a : outer) {
      for (const Pair *b = inner.data(), *end = b + inner.size(); b != end; ++b) {
        *next++ = {a.re * b->re - a.im * b->im, a.re * b->im + a.im * b->re};
      }
    }
    outer = std::move(both);
  };
  for (const int length : lengths) {
    // The wave turns a whole number of times, so that its angles can be reduced exactly.
    const long turns = std::lround(phase * length) % length;
    const double decay = -1.0 / length;
    const double unit = 2 * std::numbers::pi / length;
    const auto series = [&](long frequency) {
      const long reduced = (frequency + length + length / 2) % length - length / 2;
      const double half_sine = std::sin(unit * reduced / 2);
      const double re = -std::expm1(decay) + 2 * std::exp(decay) * half_sine * half_sine;
      const double im = std::exp(decay) * std::sin(unit * reduced);
      const double scale = -std::expm1(-1.0) / (re * re + im * im);
      return Pair{re * scale, -im * scale};
    };
    std::vector<Pair> signal(length);
    std::vector<Pair> spectrum(length);
    for (int index = 0; index < length; ++index) {
      const double size = std::exp(decay * index);
      const double angle = unit * (turns * index % length);
      const Pair rising = series(index - turns);
      const Pair falling = is_real ? series(index + turns) : rising;
      signal[index] = {size * std::cos(angle), is_real ? 0 : size * std::sin(angle)};
      spectrum[index] = {(rising.re + falling.re) / 2, (rising.im + falling.im) / 2};
    }
    extend(all.signal, signal);
    extend(all.spectrum, spectrum);
  }
  return all;
}

/// One of the two arrays of a transform, as it ought to be.
struct Side {
  Layout layout;
  int width;
  std::vector<int> positions;
  std::vector<Pair> values;

  [[nodiscard]] int reals() const { return (std::ranges::max(positions) + 1) * width; }
};

constexpr double untouched = 77;

template <class T>
std::vector<T> lay_out(const Side& side, int shift, int reals) {
  std::vector<T> array(shift + reals, untouched);
  T* const start = array.data() + shift;
  const Pair* value = side.values.data();
  for (const int position : side.positions) {
    start[position * side.width] = value->re;
    if (side.width == 2) {
      start[position * 2 + 1] = value->im;
    }
    ++value;
  }
  return array;
}

/// Returns the relative error in the 2-norm, and overwrites the elements that it has compared.
template <class T>
double take_error(const Side& side, double scale, T* start) {
  double error = 0;
  double norm = 0;
  const Pair* value = side.values.data();
  for (const int position : side.positions) {
    for (int part = 0; part < side.width; ++part) {
      const double expected = scale * (part == 0 ? value->re : value->im);
      const double difference = start[position * side.width + part] - expected;
      start[position * side.width + part] = untouched;
      error += difference * difference;
      norm += expected * expected;
    }
    ++value;
  }
  return std::sqrt(error / norm);
}

template <class T>
cufftResult execute(cufftHandle plan, cufftType type, T* in, T* out, int direction) {
  const auto call = [&]<class In, class Out, class... Direction>(
                        cufftResult (*function)(cufftHandle, In*, Out*, Direction...)) {
    return function(plan, reinterpret_cast<In*>(in), reinterpret_cast<Out*>(out),
                    Direction(direction)...);
  };
  switch (type) {
    case CUFFT_C2C:
      return call(cufftExecC2C);
    case CUFFT_R2C:
      return call(cufftExecR2C);
    case CUFFT_C2R:
      return call(cufftExecC2R);
    case CUFFT_Z2Z:
      return call(cufftExecZ2Z);
    case CUFFT_D2Z:
      return call(cufftExecD2Z);
    default:
      return call(cufftExecZ2D);
  }
}

class Fft : public CudaLibrary {
 protected:
  /// Both directions, in both precisions.
  void check(const Case& given, bool is_real) {
    SCOPED_TRACE(testing::Message()
                 << (is_real ? "real " : "complex ") << testing::PrintToString(given.lengths)
                 << " x " << given.batch << (given.is_in_place ? " in place" : "") << ", shift "
                 << given.shift);
    Lengths kept = given.lengths;
    kept.back() = is_real ? kept.back() / 2 + 1 : kept.back();
    Side signal{given.signal, is_real ? 1 : 2};
    Side spectrum{given.spectrum, 2};
    if (given.signal.extents.empty()) {
      Lengths padded = given.lengths;
      padded.back() = is_real && given.is_in_place ? 2 * kept.back() : padded.back();
      signal.layout = {padded, 1, product(padded)};
      spectrum.layout = {kept, 1, product(kept)};
    }
    signal.positions = positions(given.lengths, given.batch, signal.layout);
    spectrum.positions = positions(kept, given.batch, spectrum.layout);
    for (int item = 0; item < given.batch; ++item) {
      const Reference both = reference(given.lengths, is_real);
      signal.values.insert(signal.values.end(), both.signal.begin(), both.signal.end());
      for (auto row = both.spectrum.begin(); row != both.spectrum.end();
           row += given.lengths.back()) {
        spectrum.values.insert(spectrum.values.end(), row, row + kept.back());
      }
    }
    run<float>(given, is_real ? CUFFT_R2C : CUFFT_C2C, CUFFT_FORWARD, signal, spectrum);
    run<float>(given, is_real ? CUFFT_C2R : CUFFT_C2C, CUFFT_INVERSE, spectrum, signal);
    run<double>(given, is_real ? CUFFT_D2Z : CUFFT_Z2Z, CUFFT_FORWARD, signal, spectrum);
    run<double>(given, is_real ? CUFFT_Z2D : CUFFT_Z2Z, CUFFT_INVERSE, spectrum, signal);
  }

  void check(const Case& given) {
    check(given, false);
    check(given, true);
  }

  void check_in_place_and_out(Case given) {
    check(given);
    given.is_in_place = true;
    check(given);
  }

 private:
  Reference reference(const Lengths& lengths, bool is_real) {
    std::uniform_real_distribution<double> part(-1, 1);
    if (product(lengths) > 1000) {
      return damped_wave(lengths, std::abs(part(random)), is_real);
    }
    std::vector<Pair> signal(product(lengths));
    for (Pair& value : signal) {
      value = {part(random), is_real ? 0 : part(random)};
    }
    Reference both{signal, signal};
    transform_by_definition(both.spectrum, lengths);
    return both;
  }

  template <class T>
  void run(Case given, cufftType type, int direction, Side& from, Side& to) {
    SCOPED_TRACE(testing::Message() << sizeof(T) << "-byte reals, direction " << direction);
    const bool is_basic = given.signal.extents.empty();
    cufftHandle plan = 0;
    ASSERT_OK(cufftPlanMany(&plan, given.lengths.size(), given.lengths.data(),
                            is_basic ? nullptr : from.layout.extents.data(), from.layout.stride,
                            from.layout.distance, is_basic ? nullptr : to.layout.extents.data(),
                            to.layout.stride, to.layout.distance, type, given.batch));
    const int in_reals = given.is_in_place ? std::max(from.reals(), to.reals()) : from.reals();
    const std::vector<T> input = lay_out<T>(from, given.shift, in_reals);
    const std::vector<T> blank(given.is_in_place ? 1 : given.shift + to.reals(), untouched);
    const DeviceArray<T> in(input);
    const DeviceArray<T> apart(blank);
    const DeviceArray<T>& out = given.is_in_place ? in : apart;
    EXPECT_OK(execute(plan, type, in.get() + given.shift, out.get() + given.shift, direction));
    EXPECT_OK(cufftDestroy(plan));

    std::vector<T> result = out.read();
    const double scale = direction == CUFFT_FORWARD ? 1 : product(given.lengths);
    EXPECT_LT(take_error(to, scale, result.data() + given.shift),
              12 * std::numeric_limits<T>::epsilon());
    const auto are_same = [](const std::vector<T>& a, const std::vector<T>& b) {
      return std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0;
    };
    if (!given.is_in_place) {
      EXPECT_TRUE(are_same(result, blank)) << "a gap in the output has changed";
      EXPECT_TRUE(to.width == 1 || are_same(in.read(), input)) << "the input has changed";
    }
  }
};

TEST_F(Fft, LinesOfAnyLengthMatchTheDefinition) {
  for (const int length : {1, 2, 3, 4, 7, 16, 30, 49, 97, 256}) {
    check_in_place_and_out({{length}, 3});
  }
}

TEST_F(Fft, PlanesAndVolumesMatchTheDefinition) {
  for (const Lengths& lengths :
       {Lengths{1, 1}, {1, 6}, {5, 1}, {8, 12}, {7, 9}, {3, 1, 4}, {4, 5, 6}}) {
    check_in_place_and_out({lengths, 2});
  }
}

TEST_F(Fft, ThreadsShareABatch) {
  check_in_place_and_out({{15}, 701});
  check_in_place_and_out({{6, 7}, 203});
  check({{131, 67}, 3});
}

TEST_F(Fft, ThreadsShareTheRowsAndColumnsOfOneTransform) {
  check_in_place_and_out({{150, 128}});
  check({{20, 33, 35}});
  check({{2, 130, 70}, 1, true});
}

TEST_F(Fft, ThreadsShareALongLine) {
  check_in_place_and_out({{1 << 15}});
  check({{3 * 3 * 5 * 7 * 11 * 11}, 1, true});
}

TEST_F(Fft, ALengthMayHaveALargePrimeFactor) {
  check({{1009}, 2});
  check({{16411}}, false);
  check({{2 * 16411}, 1, true}, true);
  check({{32771}}, true);
}

TEST_F(Fft, ABatchMayHaveLinesThatOutgrowTheCache) { check({{66000}, 2}, false); }

TEST_F(Fft, ArraysNeedOnlyTheAlignmentOfAReal) {
  for (const int shift : {1, 2}) {
    for (const bool is_in_place : {false, true}) {
      check({{64}, 5, is_in_place, shift});
      check({{6, 5, 8}, 2, is_in_place, shift});
    }
  }
  check({{36000}, 1, true, 1});
}

TEST_F(Fft, TheAdvancedLayoutMayHaveGapsEverywhere) {
  check({{12}, 3, false, 0, {{0}, 3, 41}, {{0}, 2, 29}});
  check({{12}, 3, false, 0, {{12}, 1, 13}, {{12}, 1, 15}});
  check({{5, 6}, 3, false, 0, {{0, 7}, 1, 37}, {{0, 9}, 1, 45}});
  check({{4, 5, 6}, 2, false, 0, {{4, 6, 7}, 2, 401}, {{9, 5, 8}, 3, 500}});
}

TEST_F(Fft, TheItemsOfABatchMayBeInterleaved) {
  for (const int length : {8, 150}) {
    check({{length}, 21, false, 0, {{length}, 21, 1}, {{length}, 21, 1}});
    check({{length}, 21, false, 0, {{length}, 21, 1}, {{length}, 1, length}});
  }
  check({{6, 4}, 3, false, 0, {{6, 4}, 3, 1}, {{6, 4}, 3, 1}});
}

TEST_F(Fft, InPlaceTheOutputMayHaveAnyLayout) {
  check({{10}, 7, true, 0, {{10}, 7, 1}, {{10}, 7, 1}});
  check({{10}, 7, true, 0, {{10}, 7, 1}, {{10}, 1, 10}});
  check({{4, 6}, 3, true, 0, {{4, 6}, 1, 24}, {{4, 4}, 1, 16}}, true);
  check({{4, 6}, 3, true, 0, {{4, 10}, 1, 44}, {{4, 5}, 1, 22}}, true);
}

}  // namespace
}  // namespace weft::test
