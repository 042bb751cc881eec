#include <mutex>
#include <optional>
#include <shared_mutex>

#include "api/cuda/libraries/sparse/operands.hpp"
#include "api/cuda/libraries/sparse/steps.hpp"
#include "math/sparse/triangle.hpp"

namespace weft::cuda::sparse {
namespace {

using math::sparse::Part;
using math::sparse::Triangle;

/// What an analysis was of, which calls can check without waiting for it.
struct Subject {
  std::int64_t size;
  std::int64_t entries;
  Type type;
  bool is_transposed;
  bool is_conjugated;
  Part part;
  const void* buffer;

  bool operator==(const Subject&) const = default;
  [[nodiscard]] math::Time time() const { return math::sparse::time_of_solve(size, entries); }
};

/// It stands for the contents of the application's buffer, so commands change it in their turn, and
/// a solve that has been captured sees what they leave.
class Analysis {
 public:
  explicit Analysis(const Subject& subject) : subject_(subject) {}

  [[nodiscard]] const Subject& subject() const { return subject_; }

  void analyse(const SparseMatrix& matrix) {
    Triangle fresh(matrix, subject_.part);
    const std::scoped_lock hold(mutex_);
    triangle_ = std::move(fresh);
  }

  void update(const void* values, bool is_diagonal) {
    const std::scoped_lock hold(mutex_);
    if (is_diagonal) {
      triangle().set_diagonal(values);
    } else {
      triangle().set_values(values);
    }
  }

  void solve(Number alpha, const DenseMatrix& b, const DenseMatrix& c) {
    const std::shared_lock hold(mutex_);
    triangle().solve(alpha, b, c);
  }

 private:
  Triangle& triangle() {
    require(triangle_.has_value(), cudaErrorIllegalState,
            "the analysis for a triangular solve was captured, and its graph has not run");
    return *triangle_;
  }

  Subject subject_;
  std::shared_mutex mutex_;
  std::optional<Triangle> triangle_;
};

template <class CudaHandle>
struct Solver {
  using Handle = CudaHandle;
  static constexpr const char* noun = "descriptor of a triangular solve";
  static constexpr auto invalid = invalid_value;

  std::shared_ptr<Analysis> analysis;
};

using SpSV = Solver<cusparseSpSVDescr_t>;
using SpSM = Solver<cusparseSpSMDescr_t>;

const Subject& subject_of(const std::shared_ptr<Analysis>& analysis) {
  require(analysis != nullptr, invalid_value, "the descriptor has had no analysis");
  return analysis->subject();
}

/// The operands of SpSV or SpSM. Until the solve, the dense ones need not be there.
class Solve {
 public:
  Solve(cusparseHandle_t handle, cusparseOperation_t op_a, const void* alpha, SpMat::Handle a,
        DnVec::Handle x, DnVec::Handle y, cudaDataType compute_type, cusparseSpSVAlg_t algorithm,
        SpSV::Handle solver)
      : Solve(handle, op_a, alpha, a, compute_type, unwrap<SpSV>(solver).analysis) {
    require_enumerator(algorithm, CUSPARSE_SPSV_ALG_DEFAULT, "known algorithm");
    if (x != nullptr && y != nullptr) {
      take({unwrap<DnVec>(x).matrix, "x"}, {unwrap<DnVec>(y).matrix, "y"});
    }
  }

  Solve(cusparseHandle_t handle, cusparseOperation_t op_a, cusparseOperation_t op_b,
        const void* alpha, SpMat::Handle a, DnMat::Handle b, DnMat::Handle c,
        cudaDataType compute_type, cusparseSpSMAlg_t algorithm, SpSM::Handle solver)
      : Solve(handle, op_a, alpha, a, compute_type, unwrap<SpSM>(solver).analysis) {
    require_enumerator(algorithm, CUSPARSE_SPSM_ALG_DEFAULT, "known algorithm");
    take({apply(op_b, unwrap<DnMat>(b).matrix), "op(B)"}, {unwrap<DnMat>(c).matrix, "C"});
  }

  void analyse(void* buffer) const {
    require_arrays(a_);
    const Subject subject{a_.rows(),        a_.entries, a_.type, a_.is_transposed,
                          a_.is_conjugated, part_,      buffer};
    std::shared_ptr<Analysis> analysis = std::exchange(analysis_, nullptr);  // It may fail.
    if (!analysis || analysis->subject() != subject) {
      analysis = std::make_shared<Analysis>(subject);
    }
    context_.run_checked(subject.time() * 16, [analysis, a = a_] { analysis->analyse(a); });
    analysis_ = std::move(analysis);
  }

  void solve() const {
    const Subject& subject = subject_of(analysis_);
    require(subject.size == a_.rows() && subject.type == a_.type, invalid_value,
            "the analysis was of {} rows of {}, and A has {} rows of {}", subject.size,
            name_of(subject.type), a_.rows(), name_of(a_.type));
    require(subject.is_transposed == a_.is_transposed && subject.is_conjugated == a_.is_conjugated,
            invalid_value, "the analysis was for another operation on A");
    require(b_.name != nullptr, invalid_value, "the descriptor of x or y is null");
    require_arrays(b_.matrix, b_.name);
    require_arrays(c_.matrix, c_.name);
    library::enqueue(context_.stream, subject.time() * c_.matrix.columns,
                     [analysis = analysis_, alpha = Factor(context_, alpha_, a_.type, "alpha"),
                      b = b_.matrix, c = c_.matrix] { analysis->solve(*alpha, b, c); });
  }

 private:
  struct Side {
    DenseBatch matrix;
    const char* name = nullptr;
  };

  Solve(cusparseHandle_t handle, cusparseOperation_t op_a, const void* alpha, SpMat::Handle a,
        cudaDataType compute_type, std::shared_ptr<Analysis>& analysis)
      : context_(context_of(handle)), analysis_(analysis), alpha_(alpha) {
    const auto& descriptor = unwrap<SpMat>(a);
    a_ = apply(op_a, descriptor.matrix);
    part_ = {descriptor.fill_mode == CUSPARSE_FILL_MODE_UPPER,
             descriptor.diagonal == CUSPARSE_DIAG_TYPE_UNIT};
    require(a_.rows() == a_.columns(), invalid_value, "op(A) is {} by {}, and must be square",
            a_.rows(), a_.columns());
    require_type(a_.type, field_from(compute_type), "A");
    require_single(a_, "A");
  }

  void take(const Side& b, const Side& c) {
    for (const Side& side : {b, c}) {
      require_shape(side.matrix, a_.rows(), b.matrix.columns, side.name);
      require_type(side.matrix.type, a_.type, side.name);
      require_single(side.matrix, side.name);
    }
    b_ = b;
    c_ = c;
  }

  const Context& context_;
  std::shared_ptr<Analysis>& analysis_;
  const void* alpha_;
  SparseBatch a_;
  Part part_;
  Side b_;
  Side c_;
};

template <class T>
void update_matrix(cusparseHandle_t handle, typename T::Handle solver, const void* values,
                   cusparseSpSVUpdate_t part) {
  const Context& context = context_of(handle);
  const std::shared_ptr<Analysis> analysis = unwrap<T>(solver).analysis;
  const Subject& subject = subject_of(analysis);
  require_enumerator(part, CUSPARSE_SPSV_UPDATE_DIAGONAL, "part that can be updated");
  const bool is_diagonal = part == CUSPARSE_SPSV_UPDATE_DIAGONAL;
  const double count = is_diagonal ? subject.size : subject.entries;
  library::require_bytes(values, count * size_of(subject.type), "the array of new values");
  library::enqueue(context.stream, subject.time(), [=] { analysis->update(values, is_diagonal); });
}

}  // namespace

#define WEFT_SOLVER(Name, count)                                                          \
  WEFT_SPARSE(host, cusparse##Name##_createDescr, 1, create_descriptor<Name>)             \
  WEFT_SPARSE(host, cusparse##Name##_destroyDescr, 1, library::destroy_unless_null<Name>) \
  WEFT_SPARSE_SIZE(cusparse##Name##_bufferSize, count, Solve)                             \
  WEFT_SPARSE_STEP(cusparse##Name##_analysis, count, &Solve::analyse)                     \
  WEFT_SPARSE(work, cusparse##Name##_updateMatrix, 4, update_matrix<Name>)
WEFT_SOLVER(SpSV, 10)
WEFT_SOLVER(SpSM, 11)
WEFT_SPARSE_STEP(cusparseSpSV_solve, 9, &Solve::solve)
WEFT_SPARSE_STEP(cusparseSpSM_solve, 10, &Solve::solve)

}  // namespace weft::cuda::sparse
