// The accuracy of the math functions, as a program sees it on the device.

#include <fmt/core.h>

#include "api/opencl/fixture.hpp"
#include "compiler/builtins/math_functions.hpp"
#include "compiler/builtins/samples.hpp"

namespace weft::test {
namespace {

/// Kernel `fI` applies function number I to scalars, or to vectors of `length`.
std::string source_of(std::string_view type, unsigned length) {
  const std::string suffix = length == 1 ? "" : std::to_string(length);
  std::string source = fmt::format(
      "#define TO_T convert_{0}{1}\ntypedef {0} S; typedef {0}{1} T; typedef int{1} I;\n", type,
      suffix);
  for (int index = 0; const MathFunction& function : math_functions()) {
    source += fmt::format(
        "kernel void f{}(global T* xs, global T* ys, global I* ns, global T* out) {{\n"
        "  size_t i = get_global_id(0);\n"
        "  T x = xs[i], y = ys[i], t; I n = ns[i], k; out[i] = ({}); }}\n",
        index++, function.expression);
  }
  return source;
}

template <class T>
class Math : public OpenCl {
 protected:
  void expect_within_bounds(unsigned length) {
    cl_program program = build(source_of(sizeof(T) == 4 ? "float" : "double", length));
    cl_mem x = buffer_of(samples_.x);
    cl_mem y = buffer_of(samples_.y);
    cl_mem n = buffer_of(samples_.n);
    for (int index = 0; const MathFunction& function : math_functions()) {
      cl_mem out = buffer_of(std::vector<T>(samples_.count));
      cl_kernel kernel = kernel_of(program, fmt::format("f{}", index++).c_str());
      ASSERT_OK(launch(kernel, samples_.count / length, 0, x, y, n, out)) << last_error();
      report_worst(function, download<T>(out));
    }
  }

 private:
  void report_worst(const MathFunction& function, const std::vector<T>& results) const {
    const auto& [count, x, y, n] = samples_;
    long double worst = function.ulps;
    std::string complaint;
    for (std::size_t at = 0; at < count; ++at) {
      const long double exact = function.reference(x[at], y[at], n[at]);
      const long double error = ulp_error(results[at], exact, function.either_zero);
      if (error <= worst) continue;
      worst = error;
      complaint = fmt::format("{} is {:.3} ULPs off: {} for x = {}, y = {}, n = {}, not {}",
                              function.expression, error, results[at], x[at], y[at], n[at], exact);
    }
    if (!complaint.empty()) ADD_FAILURE() << complaint;
  }

  Samples<T> samples_;
};

using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(Math, Reals);

TYPED_TEST(Math, EveryFunctionIsWithinItsBound) { this->expect_within_bounds(1); }

TYPED_TEST(Math, VectorOverloadsAreWithinTheSameBounds) { this->expect_within_bounds(2); }

}  // namespace
}  // namespace weft::test
