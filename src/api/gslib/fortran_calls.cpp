// gslib's calls for Fortran, in which a handle is a number.

#include <mutex>

// Last, as for gslib.h.
#include "api/gslib/handle.hpp"

using weft::gslib::boundary;
using weft::gslib::Call;
using weft::gslib::ids_at;
using weft::gslib::require;

namespace {

class Handles {
 public:
  static Handles& instance() {
    static auto* const handles = new Handles;  // MPI_Finalize closes those that are left.
    return *handles;
  }

  int add(gs_data* handle) {
    const std::scoped_lock lock(mutex_);
    handles_.push_back(handle);
    return static_cast<int>(handles_.size() - 1);
  }

  gs_data& at(int number) {
    const std::scoped_lock lock(mutex_);
    require(number >= 0 && std::cmp_less(number, handles_.size()) && handles_[number] != nullptr,
            "{} is not a handle from gs_setup, or has been freed", number);
    return *handles_[number];
  }

  gs_data* take(int number) {
    gs_data* const handle = &at(number);
    const std::scoped_lock lock(mutex_);
    handles_[number] = nullptr;
    return handle;
  }

 private:
  std::mutex mutex_;
  std::vector<gs_data*> handles_;
};

MPI_Comm checked(MPI_Fint handle, int size) {
  MPI_Comm ranks = MPI_Comm_f2c(handle);
  int actual = 0;
  MPI_Comm_size(ranks, &actual);
  require(actual == size, "the communicator has {} ranks, not {}", actual, size);
  return ranks;
}

std::size_t checked(int count, const char* noun) {
  require(count >= 0, "the number of {} is {}", noun, count);
  return count;
}

/// The arguments that all calls end with.
struct Manner {
  const int* type;
  const int* op;
  const int* transpose;
  int* request = nullptr;  ///< Unless the call is to end at once.

  [[nodiscard]] std::size_t value_bytes() const { return *type == 0 || *type == 2 ? 4 : 8; }
};

void run(int handle, std::span<void* const> arrays, int fields, const Manner& manner) {
  static constexpr std::array types{gs_float, gs_double, gs_int, gs_long_long};
  require(*manner.type >= 0 && *manner.type <= 3,
          "there is no type {}: 0 is real*4, 1 real*8, 2 integer*4 and 3 integer*8", *manner.type);
  require(*manner.op >= 1 && *manner.op <= 4,
          "there is no operation {}: 1 is sum, 2 product, 3 min and 4 max", *manner.op);
  const Call call{arrays, checked(fields, "fields"), types.at(*manner.type), *manner.op - 1,
                  *manner.transpose != 0};
  gs_data& data = Handles::instance().at(handle);
  if (manner.request != nullptr) {
    *manner.request = data.begin(call);
  } else {
    data.apply(call);
  }
}

void run_many(int handle, const std::array<void*, 6>& arrays, int fields, const Manner& manner) {
  require(fields >= 0 && fields <= 6, "it takes up to 6 fields, not {}", fields);
  run(handle, std::span(arrays).first(fields), fields, manner);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): Fortran adds the underscore.
extern "C" {

/// Nekbone calls the names with no prefix.
#define WEFT_FORTRAN_CALL(name, ...)                             \
  [[gnu::alias("fgslib_" #name "_")]] void name##_(__VA_ARGS__); \
  void fgslib_##name##_(__VA_ARGS__)

gs_data* gs_hf2c(int number) {
  return boundary("gs_hf2c", [&] { return &Handles::instance().at(number); });
}

WEFT_FORTRAN_CALL(gs_setup_pick, int* handle, const slong* ids, const int* count,
                  const MPI_Fint* ranks, const int* size, const int* method) {
  *handle = boundary("gs_setup", [&] {
    return Handles::instance().add(
        new gs_data(checked(*ranks, *size), ids_at(ids, checked(*count, "points")), *method, true));
  });
}

WEFT_FORTRAN_CALL(gs_setup, int* handle, const slong* ids, const int* count, const MPI_Fint* ranks,
                  const int* size) {
  const int method = gs_auto;
  fgslib_gs_setup_pick_(handle, ids, count, ranks, size, &method);
}

WEFT_FORTRAN_CALL(gs_free, const int* handle) {
  gs_free(boundary("gs_free", [&] { return Handles::instance().take(*handle); }));
}

WEFT_FORTRAN_CALL(gs_unique, slong* ids, const int* count, const MPI_Fint* ranks, const int* size) {
  boundary("gs_unique", [&] {
    weft::comm::flag_copies(*weft::gslib::communicator_for(checked(*ranks, *size)),
                            ids_at(ids, checked(*count, "points")));
  });
}

WEFT_FORTRAN_CALL(gs_op, const int* handle, void* values, const int* type, const int* op,
                  const int* transpose) {
  boundary("gs_op", [&] { run(*handle, {&values, 1}, 1, {type, op, transpose}); });
}

WEFT_FORTRAN_CALL(igs_op, const int* handle, void* values, const int* type, const int* op,
                  const int* transpose, int* request) {
  boundary("igs_op", [&] { run(*handle, {&values, 1}, 1, {type, op, transpose, request}); });
}

WEFT_FORTRAN_CALL(gs_op_vec, const int* handle, void* values, const int* fields, const int* type,
                  const int* op, const int* transpose) {
  boundary("gs_op_vec", [&] { run(*handle, {&values, 1}, *fields, {type, op, transpose}); });
}

WEFT_FORTRAN_CALL(igs_op_vec, const int* handle, void* values, const int* fields, const int* type,
                  const int* op, const int* transpose, int* request) {
  boundary("igs_op_vec",
           [&] { run(*handle, {&values, 1}, *fields, {type, op, transpose, request}); });
}

WEFT_FORTRAN_CALL(gs_op_many, const int* handle, void* a, void* b, void* c, void* d, void* e,
                  void* f, const int* fields, const int* type, const int* op,
                  const int* transpose) {
  boundary("gs_op_many",
           [&] { run_many(*handle, {a, b, c, d, e, f}, *fields, {type, op, transpose}); });
}

WEFT_FORTRAN_CALL(igs_op_many, const int* handle, void* a, void* b, void* c, void* d, void* e,
                  void* f, const int* fields, const int* type, const int* op, const int* transpose,
                  int* request) {
  boundary("igs_op_many",
           [&] { run_many(*handle, {a, b, c, d, e, f}, *fields, {type, op, transpose, request}); });
}

WEFT_FORTRAN_CALL(gs_op_fields, const int* handle, std::byte* values, const int* stride,
                  const int* fields, const int* type, const int* op, const int* transpose) {
  boundary("gs_op_fields", [&] {
    const Manner manner{type, op, transpose};
    std::vector<void*> arrays(std::max(*fields, 0));
    for (std::size_t field = 0; field < arrays.size(); ++field) {
      arrays[field] = values + (field * *stride * manner.value_bytes());
    }
    run(*handle, arrays, static_cast<int>(arrays.size()), manner);
  });
}

WEFT_FORTRAN_CALL(gs_op_wait, const int* request) { gs_wait(*request); }
}
// NOLINTEND(readability-identifier-naming)
