#include <optional>

#include "api/cuda/libraries/sparse/operands.hpp"
#include "api/cuda/libraries/sparse/steps.hpp"
#include "math/sparse/incomplete.hpp"
#include "math/sparse/pattern.hpp"

namespace weft::cuda::sparse {
namespace {

struct BoostFactors {
  Factor tolerance;
  Factor value;
};

struct Findings {
  static constexpr int none = -1;
  static constexpr auto invalid = invalid_value;

  bool is_analysed = false;
  std::optional<BoostFactors> boost;
  /// In the matrix's own base. Commands set it in their turn, and may outlive the rest.
  std::shared_ptr<std::atomic<int>> zero_pivot = std::make_shared<std::atomic<int>>(none);
};

struct LuInfo : Findings {
  using Handle = csrilu02Info_t;
  static constexpr const char* noun = "csrilu02Info_t";
};

struct CholeskyInfo : Findings {
  using Handle = csric02Info_t;
  static constexpr const char* noun = "csric02Info_t";
};

constexpr Type type_of(const float*) { return Type::f32; }
constexpr Type type_of(const double*) { return Type::f64; }
constexpr Type type_of(const cuComplex*) { return Type::c32; }
constexpr Type type_of(const cuDoubleComplex*) { return Type::c64; }

int position_of(std::optional<std::int64_t> row, const Pattern& pattern) {
  return row ? static_cast<int>(*row + pattern.base) : Findings::none;
}

template <class Info>
class Factorisation {
 public:
  template <class T>
  Factorisation(cusparseHandle_t handle, int size, int entries, cusparseMatDescr_t properties,
                const T* values, const int* offsets, const int* indices, Info::Handle info)
      : context_(context_of(handle)),
        info_(unwrap<Info>(info)),
        matrix_{make_pattern(Format::csr, size, size, entries, narrow(offsets), narrow(indices),
                             base_of_general(properties)),
                const_cast<T*>(values), type_of(values)} {}

  void analyse(cusparseSolvePolicy_t policy, void* /*buffer*/) const {
    require_enumerator(policy, CUSPARSE_SOLVE_POLICY_USE_LEVEL, "solve policy");
    require_indices(matrix_);
    info_.is_analysed = false;
    context_.run_checked(time_of(matrix_) * 4, [matrix = matrix_, pivot = info_.zero_pivot] {
      *pivot = position_of(find_missing_pivot(matrix), matrix);
    });
    info_.is_analysed = true;
  }

  void factorise(cusparseSolvePolicy_t policy, void* /*buffer*/) const {
    require_enumerator(policy, CUSPARSE_SOLVE_POLICY_USE_LEVEL, "solve policy");
    require(info_.is_analysed, invalid_value, "the {} has had no analysis", Info::noun);
    require_arrays({matrix_});
    library::enqueue(context_.stream, time_of(matrix_) * 16,
                     [matrix = matrix_, boost = info_.boost, pivot = info_.zero_pivot] {
                       *pivot = position_of(run(matrix, boost), matrix);
                     });
  }

 private:
  static std::optional<std::int64_t> run(const SparseMatrix& matrix,
                                         const std::optional<BoostFactors>& boost) {
    if (std::is_same_v<Info, CholeskyInfo>) {
      return factorise_cholesky(matrix);
    }
    if (!boost) {
      return factorise_lu(matrix, std::nullopt);
    }
    return factorise_lu(matrix, math::sparse::Boost{(*boost->tolerance).real(), *boost->value});
  }

  const Context& context_;
  Info& info_;
  SparseMatrix matrix_;
};

template <class T>
void set_boost(cusparseHandle_t handle, LuInfo::Handle info, int is_enabled,
               const double* tolerance, const T* value) {
  const Context& context = context_of(handle);
  std::optional<BoostFactors>& boost = unwrap<LuInfo>(info).boost;
  if (is_enabled != 0) {
    boost = {Factor(context, tolerance, Type::f64, "the tolerance"),
             Factor(context, value, type_of(value), "the boost")};
  } else {
    boost.reset();
  }
}

template <class Info>
cusparseStatus_t get_zero_pivot(cusparseHandle_t handle, typename Info::Handle info, int* row) {
  const Context& context = context_of(handle);
  const std::atomic<int>& pivot = *unwrap<Info>(info).zero_pivot;
  library::require_array(row, 1, "the place for the position");
  int found = Findings::none;
  library::run_now(context.stream, {}, [&] { *row = found = pivot; });
  return found == Findings::none ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ZERO_PIVOT;
}

}  // namespace

WEFT_SPARSE(host, cusparseCreateCsrilu02Info, 1, create_descriptor<LuInfo>)
WEFT_SPARSE(host, cusparseDestroyCsrilu02Info, 1, library::destroy_unless_null<LuInfo>)
WEFT_SPARSE(work, cusparseXcsrilu02_zeroPivot, 3, get_zero_pivot<LuInfo>)
WEFT_SPARSE(host, cusparseCreateCsric02Info, 1, create_descriptor<CholeskyInfo>)
WEFT_SPARSE(host, cusparseDestroyCsric02Info, 1, library::destroy_unless_null<CholeskyInfo>)
WEFT_SPARSE(work, cusparseXcsric02_zeroPivot, 3, get_zero_pivot<CholeskyInfo>)

#define WEFT_FACTORISATION(name, Info)                                 \
  WEFT_SPARSE_SIZE(name##_bufferSize, 9, Factorisation<Info>)          \
  WEFT_SPARSE_SIZE(name##_bufferSizeExt, 9, Factorisation<Info>)       \
  WEFT_SPARSE_STEP(name##_analysis, 10, &Factorisation<Info>::analyse) \
  WEFT_SPARSE_STEP(name, 10, &Factorisation<Info>::factorise)
#define WEFT_FACTORISATIONS(X, T)                        \
  WEFT_FACTORISATION(cusparse##X##csrilu02, LuInfo)      \
  WEFT_FACTORISATION(cusparse##X##csric02, CholeskyInfo) \
  WEFT_SPARSE(work, cusparse##X##csrilu02_numericBoost, 5, set_boost<T>)
WEFT_FACTORISATIONS(S, float)
WEFT_FACTORISATIONS(D, double)
WEFT_FACTORISATIONS(C, cuComplex)
WEFT_FACTORISATIONS(Z, cuDoubleComplex)

}  // namespace weft::cuda::sparse
