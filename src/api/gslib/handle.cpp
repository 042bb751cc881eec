#include <algorithm>
#include <limits>
#include <map>
#include <mutex>

// Last, as for gslib.h.
#include "api/gslib/handle.hpp"

namespace weft::gslib {
namespace {

using comm::Reduction;
using SharedCommunicator = std::shared_ptr<comm::Communicator>;

comm::Method method_for(int method) {
  require(method >= gs_auto && method <= gs_all_reduce, "there is no method {}", method);
  return method == gs_pairwise         ? comm::Method::direct
         : method == gs_crystal_router ? comm::Method::staged
                                       : comm::Method::automatic;
}

/// Calls `submit(fields, reduction, direction)`, with the fields in their type.
void translate(const Call& call, std::size_t points, const auto& submit) {
  static constexpr std::array reductions{Reduction::sum, Reduction::product, Reduction::min,
                                         Reduction::max, Reduction::common_prefix};
  require(call.op >= 0 && call.op < gs_op_n, "there is no operation {}", call.op);
  const auto as = [&]<class T>(T) {
    const auto array = [&](void* start) { return comm::Data<T>(static_cast<T*>(start), points); };
    comm::Fields<T> fields;
    if (call.arrays.size() == 1) {
      fields = comm::interleaved(std::span(static_cast<T*>(call.arrays[0]), points * call.fields),
                                 call.fields);
    } else {
      std::vector<comm::Data<T>> arrays(call.arrays.size());
      std::ranges::transform(call.arrays, arrays.begin(), array);
      fields = comm::separate(arrays);
    }
    submit(std::move(fields), reductions.at(call.op),
           call.is_transposed ? comm::Direction::transposed : comm::Direction::forward);
  };
  switch (call.type) {
    case gs_double:
      return as(double{});
    case gs_float:
      return as(float{});
    case gs_int:
      return as(std::int32_t{});
    case gs_long:
    case gs_long_long:
      return as(std::int64_t{});
    default:
      require(false, "there is no type {}", call.type);
  }
}

/// The calls that have begun and not ended.
class Requests {
 public:
  static Requests& instance() {
    static auto* const requests = new Requests;  // Static destructors may free handles.
    return *requests;
  }

  int add(gs_data& handle) {
    const std::scoped_lock lock(mutex_);
    last_ = last_ == std::numeric_limits<int>::max() ? 0 : last_ + 1;
    handles_[last_] = &handle;
    return last_;
  }

  gs_data* take(int request) {
    const std::scoped_lock lock(mutex_);
    const auto found = handles_.extract(request);
    return found ? found.mapped() : nullptr;
  }

 private:
  std::mutex mutex_;
  std::map<int, gs_data*> handles_;
  int last_ = -1;
};

}  // namespace

void give_up(const char* entry, const char* reason) {
  std::fprintf(stderr, "weft: %s: %s\n", entry, reason);
  std::fflush(nullptr);
  int has_started = 0;
  int has_finished = 0;
  MPI_Initialized(&has_started);
  MPI_Finalized(&has_finished);
  if (has_started != 0 && has_finished == 0) {
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  }
  std::exit(EXIT_FAILURE);
}

SharedCommunicator communicator_for(MPI_Comm ranks) {
  static const int key = [] {
    const auto drop = [](MPI_Comm, int, void* kept, void*) {
      delete static_cast<SharedCommunicator*>(kept);
      return MPI_SUCCESS;
    };
    int made = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, drop, &made, nullptr);
    return made;
  }();
  SharedCommunicator* kept = nullptr;
  int is_there = 0;
  MPI_Comm_get_attr(ranks, key, static_cast<void*>(&kept), &is_there);
  if (is_there == 0) {
    kept = new SharedCommunicator(std::make_shared<comm::Communicator>(ranks));
    MPI_Comm_set_attr(ranks, key, kept);
  }
  return *kept;
}

}  // namespace weft::gslib

using namespace weft::gslib;
using weft::comm::Reduction;

gs_data::gs_data(MPI_Comm ranks, std::span<const std::int64_t> ids, int method, bool is_verbose)
    : communicator_(communicator_for(ranks)),
      gather_scatter_(*communicator_, ids, method_for(method)),
      points_(ids.size()) {
  if (is_verbose && communicator_->rank() == 0) {
    std::printf("gs_setup: by Weft, with a %s exchange\n",
                gather_scatter_.method() == weft::comm::Method::staged ? "staged" : "direct");
    std::fflush(stdout);
  }
}

gs_data::~gs_data() {
  if (request_) {
    Requests::instance().take(*request_);
  }
}

void gs_data::apply(const Call& call) {
  end_pending_call();
  if (call.fields > 0) {
    translate(call, points_, [this](auto fields, Reduction reduction, auto direction) {
      gather_scatter_.apply(std::move(fields), reduction, direction);
    });
  }
}

int gs_data::begin(const Call& call) {
  end_pending_call();
  if (call.fields == 0) {
    return -1;
  }
  translate(call, points_, [this](auto fields, Reduction reduction, auto direction) {
    gather_scatter_.begin(std::move(fields), reduction, direction);
  });
  return request_.emplace(Requests::instance().add(*this));
}

void gs_data::wait(int request) {
  if (gs_data* const handle = Requests::instance().take(request)) {
    handle->request_.reset();
    handle->gather_scatter_.end();
  }
}

void gs_data::end_pending_call() {
  if (request_) {
    wait(*request_);
  }
}
