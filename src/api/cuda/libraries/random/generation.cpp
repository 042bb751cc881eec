// Filling arrays.

#include "api/cuda/libraries/random/generator.hpp"

namespace weft::cuda::random {
namespace {

using math::random::Request;

template <class Value>
std::span<Value> checked(Value* values, std::size_t count) {
  library::require_array(values, static_cast<double>(count), "the output");
  return {values, count};
}

void require_whole(const Pseudo& source, const Request& request) {
  const bool gives_pairs = turn_size(source.engine(), is_normal(request)) == 2;
  require(!gives_pairs || count_of(request) % 2 == 0, CURAND_STATUS_LENGTH_NOT_MULTIPLE,
          "the count is {}, and must be even, since this generator makes normal values in pairs",
          count_of(request));
}

template <class Word>
void require_whole(const math::random::QuasiGenerator<Word>& source, const Request& request) {
  require(count_of(request) % source.dimensions() == 0, CURAND_STATUS_LENGTH_NOT_MULTIPLE,
          "the count is {}, and must be a multiple of the generator's {} dimensions",
          count_of(request), source.dimensions());
}

void generate(Generator& generator, const Request& request) {
  if (count_of(request) == 0) {
    return;
  }
  const auto from = [&](auto& source) {
    require_whole(source, request);
    generator.submit(source.plan(request));
    source.advance(request);
  };
  std::visit(from, generator.source);
}

template <class Word>
void generate_bits(curandGenerator_t handle, Word* values, std::size_t count) {
  auto& generator = unwrap<Generator>(handle);
  const bool is_wide = std::holds_alternative<Quasi64>(generator.source);
  require(is_wide == (sizeof(Word) == 8) || count == 0, CURAND_STATUS_TYPE_ERROR,
          "this generator gives {}-bit integers: use {}", is_wide ? 64 : 32,
          is_wide ? "curandGenerateLongLong" : "curandGenerate");
  generate(generator, math::random::Bits<Word>{checked(values, count)});
}

template <class Real>
void generate_uniform(curandGenerator_t handle, Real* values, std::size_t count) {
  auto& generator = unwrap<Generator>(handle);
  generate(generator, math::random::Uniform<Real>{checked(values, count)});
}

template <class Real, bool IsLogarithmic>
void generate_normal(curandGenerator_t handle, Real* values, std::size_t count, Real mean,
                     Real deviation) {
  auto& generator = unwrap<Generator>(handle);
  generate(generator,
           math::random::Normal<Real>{checked(values, count), mean, deviation, IsLogarithmic});
}

void generate_poisson(curandGenerator_t handle, unsigned* values, std::size_t count,
                      double lambda) {
  auto& generator = unwrap<Generator>(handle);
  if (count == 0) {
    return;
  }
  require_lambda(lambda);
  if (!generator.poisson || generator.poisson->lambda != lambda) {
    generator.poisson = std::make_shared<const math::random::PoissonTable>(lambda);
  }
  generate(generator, math::random::Poisson{checked(values, count), generator.poisson});
}

}  // namespace

WEFT_ENTRY(Curand, work, curandGenerate, 3, generate_bits<unsigned>)
WEFT_ENTRY(Curand, work, curandGenerateLongLong, 3, generate_bits<unsigned long long>)
WEFT_ENTRY(Curand, work, curandGenerateUniform, 3, generate_uniform<float>)
WEFT_ENTRY(Curand, work, curandGenerateUniformDouble, 3, generate_uniform<double>)
WEFT_ENTRY(Curand, work, curandGenerateNormal, 5, generate_normal<float, false>)
WEFT_ENTRY(Curand, work, curandGenerateNormalDouble, 5, generate_normal<double, false>)
WEFT_ENTRY(Curand, work, curandGenerateLogNormal, 5, generate_normal<float, true>)
WEFT_ENTRY(Curand, work, curandGenerateLogNormalDouble, 5, generate_normal<double, true>)
WEFT_ENTRY(Curand, work, curandGeneratePoisson, 4, generate_poisson)

}  // namespace weft::cuda::random
