#include "api/cuda/libraries/solver/cusolver.hpp"
#include "api/cuda/libraries/version.hpp"

namespace weft::cuda::solver {
namespace {

constexpr auto get_property =
    library::get_property<CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH>;

void get_stream(cusolverDnHandle_t handle, cudaStream_t* stream) {
  out(stream, "the place for the stream") = unwrap<Context>(handle).stream;
}

void set_determinism(cusolverDnHandle_t handle, cusolverDeterministicMode_t mode) {
  Context& context = unwrap<Context>(handle);
  require(
      mode == CUSOLVER_DETERMINISTIC_RESULTS || mode == CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS,
      invalid_value, "{} is not a cusolverDeterministicMode_t", static_cast<int>(mode));
  context.determinism = mode;
}

void get_determinism(cusolverDnHandle_t handle, cusolverDeterministicMode_t* mode) {
  out(mode, "the place for the mode") = unwrap<Context>(handle).determinism;
}

void choose_algorithm(cusolverDnParams_t params, cusolverDnFunction_t function,
                      cusolverAlgMode_t algorithm) {
  unwrap<Params>(params);
  require_enumerator(function, CUSOLVERDN_SYEVBATCHED, "cusolverDnFunction_t");
  require_enumerator(algorithm, CUSOLVER_ALG_2, "cusolverAlgMode_t");
}

}  // namespace

const char* Cusolver::name_of(Status status) {
  switch (status) {
#define __WEFT_STATUS(name, value) /* NOLINT(readability-identifier-naming) */ \
  case name:                                                                   \
    return #name;
#include "detail/cusolver_statuses.def"
#undef __WEFT_STATUS
  }
  return "an unknown status";
}

WEFT_ENTRY(Cusolver, host, cusolverGetVersion, 1, library::get_version<CUSOLVER_VERSION>)
WEFT_ENTRY(Cusolver, host, cusolverGetProperty, 2, get_property)

WEFT_SOLVER_ENTRY(host, Create, 1, library::create<Context>)
WEFT_SOLVER_ENTRY(destroy, Destroy, 1, library::destroy<Context>)
WEFT_SOLVER_ENTRY(set_stream, SetStream, 2, library::set_stream<Context>)
WEFT_SOLVER_ENTRY(get_stream, GetStream, 2, get_stream)
WEFT_SOLVER_ENTRY(host, SetDeterministicMode, 2, set_determinism)
WEFT_SOLVER_ENTRY(host, GetDeterministicMode, 2, get_determinism)

WEFT_SOLVER_ENTRY(host, CreateParams, 1, library::create<Params>)
WEFT_SOLVER_ENTRY(host, DestroyParams, 1, library::destroy_unless_null<Params>)
WEFT_SOLVER_ENTRY(host, SetAdvOptions, 3, choose_algorithm)

}  // namespace weft::cuda::solver
