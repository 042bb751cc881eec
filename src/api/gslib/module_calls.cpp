// What weft_gs.f90 calls. Unlike gslib's calls, these are told how long an array is.

#include "api/gslib/handle.hpp"

using weft::gslib::boundary;
using weft::gslib::require;

namespace {

gs_data& initialised(gs_data* handle) {
  require(handle != nullptr, "the gs_t has not been initialised, or has been freed");
  return *handle;
}

}  // namespace

extern "C" {

gs_data* weft_gs_init(const std::int64_t* ids, std::size_t count, MPI_Fint ranks) {
  return boundary("gs_t%init", [&] {
    // A rank with no points cannot tell how many fields there are, so it could not pass them on.
    int is_any_empty = count == 0 ? 1 : 0;
    MPI_Allreduce(MPI_IN_PLACE, &is_any_empty, 1, MPI_INT, MPI_LOR, MPI_Comm_f2c(ranks));
    return new gs_data(MPI_Comm_f2c(ranks), {ids, count}, is_any_empty != 0 ? gs_pairwise : gs_auto,
                       false);
  });
}

void weft_gs_begin(gs_data* handle, std::byte* values, std::size_t count, int type, int op,
                   int transpose) {
  boundary("gs_t%op", [&] {
    const std::size_t points = initialised(handle).points();
    require(points == 0 ? count == 0 : count > 0 && count % points == 0,
            "the array has {} values, which are not whole fields of {} points", count, points);
    const std::size_t bytes = type == gs_float || type == gs_int ? 4 : 8;
    std::vector<void*> arrays(points == 0 ? 1 : count / points);
    for (std::size_t field = 0; field < arrays.size(); ++field) {
      arrays[field] = values + (field * points * bytes);
    }
    handle->begin({arrays, arrays.size(), type, op, transpose != 0});
  });
}

void weft_gs_shared_points(gs_data* handle, bool* marks, std::size_t count) {
  boundary("gs_t%shared_points", [&] {
    const std::vector<bool> is_shared = initialised(handle).gather_scatter().shared_points();
    require(count == is_shared.size(), "the array has {} values, and there are {} points", count,
            is_shared.size());
    std::ranges::copy(is_shared, marks);
  });
}

void weft_gs_help(gs_data* handle) {
  boundary("gs_t%end", [&] { initialised(handle).gather_scatter().help(); });
}

void weft_gs_end(gs_data* handle) {
  boundary("gs_t%end", [&] { initialised(handle).end_pending_call(); });
}
}
