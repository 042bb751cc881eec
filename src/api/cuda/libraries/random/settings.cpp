// Making a generator, and choosing its sequence.

#include "api/cuda/libraries/random/generator.hpp"
#include "api/cuda/libraries/version.hpp"

namespace weft::cuda::random {
namespace {

using math::random::Engine;
using math::random::Ordering;

constexpr auto get_property =
    library::get_property<CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH>;

decltype(Generator::source) source_of(curandRngType_t type) {
  const auto missing = [](const char* name) {
    return RefusalWith(CURAND_STATUS_TYPE_ERROR,
                       fmt::format("{} is not provided on the CPU: use CURAND_RNG_PSEUDO_XORWOW, "
                                   "_MRG32K3A or _PHILOX4_32_10",
                                   name));
  };
  switch (type) {
    case CURAND_RNG_PSEUDO_DEFAULT:
    case CURAND_RNG_PSEUDO_XORWOW:
      return Pseudo(Engine::xorwow);
    case CURAND_RNG_PSEUDO_MRG32K3A:
      return Pseudo(Engine::mrg32k3a);
    case CURAND_RNG_PSEUDO_PHILOX4_32_10:
      return Pseudo(Engine::philox);
    case CURAND_RNG_QUASI_DEFAULT:
    case CURAND_RNG_QUASI_SOBOL32:
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
      return Quasi32(type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32);
    case CURAND_RNG_QUASI_SOBOL64:
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64:
      return Quasi64(type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64);
    case CURAND_RNG_PSEUDO_MTGP32:
      throw missing("CURAND_RNG_PSEUDO_MTGP32");
    case CURAND_RNG_PSEUDO_MT19937:
      throw missing("CURAND_RNG_PSEUDO_MT19937");
    case CURAND_RNG_TEST:
      throw missing("CURAND_RNG_TEST");
  }
  refuse(CURAND_STATUS_TYPE_ERROR, "{} is not a type of generator", static_cast<int>(type));
}

template <bool IsOnHost>
void create(curandGenerator_t* handle, curandRngType_t type) {
  curandGenerator_t& result = out(handle, "the place for the generator");
  result = publish(std::make_shared<Generator>(Generator{source_of(type), IsOnHost}));
}

void set_seed(curandGenerator_t handle, unsigned long long seed) {
  auto* const pseudo = std::get_if<Pseudo>(&unwrap<Generator>(handle).source);
  require(pseudo != nullptr, CURAND_STATUS_TYPE_ERROR, "a quasirandom generator has no seed");
  pseudo->set_seed(seed);
}

void set_offset(curandGenerator_t handle, unsigned long long offset) {
  std::visit([&](auto& source) { source.set_offset(offset); }, unwrap<Generator>(handle).source);
}

Ordering translate(curandOrdering_t ordering, Engine engine, bool is_on_host) {
  switch (ordering) {
    case CURAND_ORDERING_PSEUDO_BEST:
      return Ordering::best;
    case CURAND_ORDERING_PSEUDO_DEFAULT:
      return Ordering::standard;
    case CURAND_ORDERING_PSEUDO_LEGACY:
      return Ordering::legacy;
    case CURAND_ORDERING_PSEUDO_SEEDED:
      require(engine == Engine::xorwow, CURAND_STATUS_OUT_OF_RANGE,
              "CURAND_ORDERING_PSEUDO_SEEDED is only for XORWOW");
      return Ordering::seeded;
    case CURAND_ORDERING_PSEUDO_DYNAMIC:
      require(!is_on_host, CURAND_STATUS_OUT_OF_RANGE,
              "CURAND_ORDERING_PSEUDO_DYNAMIC is not for a host generator");
      return Ordering::dynamic;
    case CURAND_ORDERING_QUASI_DEFAULT:
      break;
  }
  refuse(CURAND_STATUS_OUT_OF_RANGE, "{} is not an ordering of a pseudorandom generator",
         static_cast<int>(ordering));
}

void set_ordering(curandGenerator_t handle, curandOrdering_t ordering) {
  auto& generator = unwrap<Generator>(handle);
  if (auto* const pseudo = std::get_if<Pseudo>(&generator.source)) {
    pseudo->set_ordering(translate(ordering, pseudo->engine(), generator.is_on_host));
  } else {
    require(ordering == CURAND_ORDERING_QUASI_DEFAULT, CURAND_STATUS_OUT_OF_RANGE,
            "the ordering is {}, and a quasirandom generator has only "
            "CURAND_ORDERING_QUASI_DEFAULT",
            static_cast<int>(ordering));
  }
}

void set_dimensions(curandGenerator_t handle, unsigned dimensions) {
  const auto set = [&]<class Source>(Source& source) {
    if constexpr (std::is_same_v<Source, Pseudo>) {
      refuse(CURAND_STATUS_TYPE_ERROR, "a pseudorandom generator has no dimensions");
    } else {
      require(dimensions >= 1 && dimensions <= math::random::sobol_dimensions,
              CURAND_STATUS_OUT_OF_RANGE, "there are {} dimensions, and must be from 1 to {}",
              dimensions, math::random::sobol_dimensions);
      source.set_dimensions(dimensions);
    }
  };
  std::visit(set, unwrap<Generator>(handle).source);
}

void generate_seeds(curandGenerator_t handle) {
  auto& generator = unwrap<Generator>(handle);
  if (auto* const pseudo = std::get_if<Pseudo>(&generator.source)) {
    generator.submit(pseudo->restart());
  }
}

}  // namespace

WEFT_ENTRY(Curand, own, curandGetVersion, 1, library::get_version<CURAND_VERSION>)
WEFT_ENTRY(Curand, own, curandGetProperty, 2, get_property)
WEFT_ENTRY(Curand, host, curandCreateGenerator, 2, create<false>)
WEFT_ENTRY(Curand, host, curandCreateGeneratorHost, 2, create<true>)
WEFT_ENTRY(Curand, destroy, curandDestroyGenerator, 1, library::destroy<Generator>)
WEFT_ENTRY(Curand, set_stream, curandSetStream, 2, library::set_stream<Generator>)
WEFT_ENTRY(Curand, host, curandSetPseudoRandomGeneratorSeed, 2, set_seed)
WEFT_ENTRY(Curand, host, curandSetGeneratorOffset, 2, set_offset)
WEFT_ENTRY(Curand, host, curandSetGeneratorOrdering, 2, set_ordering)
WEFT_ENTRY(Curand, host, curandSetQuasiRandomGeneratorDimensions, 2, set_dimensions)
WEFT_ENTRY(Curand, work, curandGenerateSeeds, 1, generate_seeds)

}  // namespace weft::cuda::random
