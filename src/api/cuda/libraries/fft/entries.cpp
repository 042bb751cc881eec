#include "api/cuda/libraries/entry.hpp"
#include "api/cuda/libraries/fft/plan.hpp"
#include "api/cuda/libraries/version.hpp"

namespace weft::cuda::fft {

const char* Cufft::name_of(Status status) {
  switch (status) {
    case CUFFT_INVALID_PLAN:
      return "CUFFT_INVALID_PLAN";
    case CUFFT_ALLOC_FAILED:
      return "CUFFT_ALLOC_FAILED";
    case CUFFT_INVALID_TYPE:
      return "CUFFT_INVALID_TYPE";
    case CUFFT_INVALID_VALUE:
      return "CUFFT_INVALID_VALUE";
    case CUFFT_EXEC_FAILED:
      return "CUFFT_EXEC_FAILED";
    case CUFFT_SETUP_FAILED:
      return "CUFFT_SETUP_FAILED";
    case CUFFT_INVALID_SIZE:
      return "CUFFT_INVALID_SIZE";
    case CUFFT_NOT_SUPPORTED:
      return "CUFFT_NOT_SUPPORTED";
    default:
      return "CUFFT_INTERNAL_ERROR";
  }
}

namespace {

/// Plans keep their own memory, since launches of a graph may overlap.
void report_work_area(std::size_t* bytes) { out(bytes, "the place for the work size") = 0; }

Request describe_1d(int length, cufftType type, int batch) {
  return {Type::of(type), {length}, batch};
}

Request describe_2d(int rows, int columns, cufftType type) {
  return {Type::of(type), {rows, columns}, 1};
}

Request describe_3d(int planes, int rows, int columns, cufftType type) {
  return {Type::of(type), {planes, rows, columns}, 1};
}

template <class Int>
Request describe_many(int rank, Int* lengths, Int* in_extents, Int in_stride, Int in_distance,
                      Int* out_extents, Int out_stride, Int out_distance, cufftType type,
                      Int batch) {
  return {Type::of(type), rank,        lengths,    in_extents,   in_stride,
          in_distance,    out_extents, out_stride, out_distance, batch};
}

void make_plan(cufftHandle handle, const Request& request, std::size_t* work_bytes) {
  report_work_area(work_bytes);
  Plan::find(handle)->make(request);
}

void get_size(cufftHandle handle, const Request& /*request*/, std::size_t* work_bytes) {
  Plan::find(handle);
  report_work_area(work_bytes);
}

/// The four calls that take the parameters of `Describe`.
template <auto Describe>
struct Planners;

template <class... Parameters, Request (*Describe)(Parameters...)>
struct Planners<Describe> {
  static void plan(cufftHandle* place, Parameters... parameters) {
    cufftHandle& handle = out(place, "the place for the plan");
    auto made = std::make_shared<Plan>();
    made->make(Describe(parameters...));
    handle = Plan::publish(std::move(made));
  }

  static void make(cufftHandle handle, Parameters... parameters, std::size_t* work_bytes) {
    make_plan(handle, Describe(parameters...), work_bytes);
  }

  static void estimate(Parameters... parameters, std::size_t* work_bytes) {
    Describe(parameters...);
    report_work_area(work_bytes);
  }

  static void size(cufftHandle handle, Parameters... parameters, std::size_t* work_bytes) {
    get_size(handle, Describe(parameters...), work_bytes);
  }
};

template <auto Use>
void with_data_types(cufftHandle handle, int rank, long long* lengths, long long* in_extents,
                     long long in_stride, long long in_distance, cudaDataType in_type,
                     long long* out_extents, long long out_stride, long long out_distance,
                     cudaDataType out_type, long long batch, std::size_t* work_bytes,
                     cudaDataType execution_type) {
  Use(handle,
      {Type::of(in_type, out_type, execution_type), rank, lengths, in_extents, in_stride,
       in_distance, out_extents, out_stride, out_distance, batch},
      work_bytes);
}

void create(cufftHandle* place) {
  cufftHandle& handle = out(place, "the place for the plan");
  handle = Plan::publish(std::make_shared<Plan>());
}

void destroy(cufftHandle handle) {
  if (handle != CUFFT_PLAN_NULL) {
    Plan::withdraw(handle);
  }
}

void set_stream(cufftHandle handle, cudaStream_t stream) { Plan::find(handle)->set_stream(stream); }

void get_planned_size(cufftHandle handle, std::size_t* work_bytes) {
  std::ignore = Plan::find(handle)->type();
  report_work_area(work_bytes);
}

/// An empty work area is as good wherever it is, and whoever allocates it.
template <class Choice>
void place_work_area(cufftHandle handle, Choice /*choice*/) {
  Plan::find(handle);
}

void set_work_area_policy(cufftHandle handle, cufftXtWorkAreaPolicy policy,
                          std::size_t* /*limit*/) {
  Plan::find(handle);
  require_enumerator(policy, CUFFT_WORKAREA_PERFORMANCE, "cufftXtWorkAreaPolicy");
}

void set_property(cufftHandle handle, cufftProperty property, long long value) {
  Plan::find(handle)->set_property(property, value);
}

void get_property(cufftHandle handle, cufftProperty property, long long* value) {
  out(value, "the place for the value") = Plan::find(handle)->property(property);
}

void reset_property(cufftHandle handle, cufftProperty property) {
  set_property(handle, property, 0);
}

void execute_any(cufftHandle handle, void* in, void* out, int direction) {
  Plan::find(handle)->execute(in, out, direction);
}

template <cufftType Called>
void execute(cufftHandle handle, void* in, void* out, int direction) {
  const std::shared_ptr<Plan> plan = Plan::find(handle);
  if (const Type planned = plan->type(); planned != Type::of(Called)) {
    refuse(CUFFT_INVALID_PLAN, "the plan is for {}, and this call is for {}", planned.name(),
           Type::of(Called).name());
  }
  plan->execute(in, out, direction);
}

template <cufftType Called>
void execute_real(cufftHandle handle, void* in, void* out) {
  execute<Called>(handle, in, out, 0);
}

void get_version_part(libraryPropertyType part, int* value) {
  constexpr std::array parts{CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH};
  require(static_cast<unsigned>(part) < parts.size(), CUFFT_INVALID_TYPE,
          "{} is not a libraryPropertyType", static_cast<int>(part));
  out(value, "the place for the value") = parts[part];
}

using Plans1d = Planners<describe_1d>;
using Plans2d = Planners<describe_2d>;
using Plans3d = Planners<describe_3d>;
using PlansMany = Planners<describe_many<int>>;
using PlansMany64 = Planners<describe_many<long long>>;

}  // namespace

WEFT_ENTRY(Cufft, host, cufftPlan1d, 4, Plans1d::plan)
WEFT_ENTRY(Cufft, host, cufftPlan2d, 4, Plans2d::plan)
WEFT_ENTRY(Cufft, host, cufftPlan3d, 5, Plans3d::plan)
WEFT_ENTRY(Cufft, host, cufftPlanMany, 11, PlansMany::plan)
WEFT_ENTRY(Cufft, host, cufftMakePlan1d, 5, Plans1d::make)
WEFT_ENTRY(Cufft, host, cufftMakePlan2d, 5, Plans2d::make)
WEFT_ENTRY(Cufft, host, cufftMakePlan3d, 6, Plans3d::make)
WEFT_ENTRY(Cufft, host, cufftMakePlanMany, 12, PlansMany::make)
WEFT_ENTRY(Cufft, host, cufftMakePlanMany64, 12, PlansMany64::make)
WEFT_ENTRY(Cufft, host, cufftXtMakePlanMany, 14, with_data_types<make_plan>)

WEFT_ENTRY(Cufft, host, cufftEstimate1d, 4, Plans1d::estimate)
WEFT_ENTRY(Cufft, host, cufftEstimate2d, 4, Plans2d::estimate)
WEFT_ENTRY(Cufft, host, cufftEstimate3d, 5, Plans3d::estimate)
WEFT_ENTRY(Cufft, host, cufftEstimateMany, 11, PlansMany::estimate)
WEFT_ENTRY(Cufft, host, cufftGetSize1d, 5, Plans1d::size)
WEFT_ENTRY(Cufft, host, cufftGetSize2d, 5, Plans2d::size)
WEFT_ENTRY(Cufft, host, cufftGetSize3d, 6, Plans3d::size)
WEFT_ENTRY(Cufft, host, cufftGetSizeMany, 12, PlansMany::size)
WEFT_ENTRY(Cufft, host, cufftGetSizeMany64, 12, PlansMany64::size)
WEFT_ENTRY(Cufft, host, cufftXtGetSizeMany, 14, with_data_types<get_size>)
WEFT_ENTRY(Cufft, host, cufftGetSize, 2, get_planned_size)
WEFT_ENTRY(Cufft, host, cufftSetAutoAllocation, 2, place_work_area<int>)
WEFT_ENTRY(Cufft, host, cufftSetWorkArea, 2, place_work_area<void*>)
WEFT_ENTRY(Cufft, host, cufftXtSetWorkAreaPolicy, 3, set_work_area_policy)

WEFT_ENTRY(Cufft, host, cufftCreate, 1, create)
WEFT_ENTRY(Cufft, destroy, cufftDestroy, 1, destroy)
WEFT_ENTRY(Cufft, set_stream, cufftSetStream, 2, set_stream)
WEFT_ENTRY(Cufft, host, cufftSetPlanPropertyInt64, 3, set_property)
WEFT_ENTRY(Cufft, host, cufftGetPlanPropertyInt64, 3, get_property)
WEFT_ENTRY(Cufft, host, cufftResetPlanProperty, 2, reset_property)

WEFT_ENTRY(Cufft, work, cufftExecC2C, 4, execute<CUFFT_C2C>)
WEFT_ENTRY(Cufft, work, cufftExecR2C, 3, execute_real<CUFFT_R2C>)
WEFT_ENTRY(Cufft, work, cufftExecC2R, 3, execute_real<CUFFT_C2R>)
WEFT_ENTRY(Cufft, work, cufftExecZ2Z, 4, execute<CUFFT_Z2Z>)
WEFT_ENTRY(Cufft, work, cufftExecD2Z, 3, execute_real<CUFFT_D2Z>)
WEFT_ENTRY(Cufft, work, cufftExecZ2D, 3, execute_real<CUFFT_Z2D>)
WEFT_ENTRY(Cufft, work, cufftXtExec, 4, execute_any)

WEFT_ENTRY(Cufft, host, cufftGetVersion, 1, library::get_version<CUFFT_VERSION>)
WEFT_ENTRY(Cufft, host, cufftGetProperty, 2, get_version_part)

}  // namespace weft::cuda::fft
