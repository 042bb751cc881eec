#include "api/gslib/handle.hpp"

using weft::gslib::boundary;
using weft::gslib::communicator_for;
using weft::gslib::ids_at;

extern "C" {

gs_data* gs_setup(const slong* ids, uint count, const comm* ranks, int unique, gs_method method,
                  int verbose) {
  return boundary("gs_setup", [&] {
    std::span<const std::int64_t> given = ids_at(ids, count);
    std::vector<std::int64_t> flagged;
    if (unique != 0) {
      flagged.assign(given.begin(), given.end());
      weft::comm::flag_copies(*communicator_for(ranks->c), flagged);
      given = flagged;
    }
    return new gs_data(ranks->c, given, method, verbose != 0);
  });
}

void gs_free(gs_data* handle) {
  boundary("gs_free", [&] { gs_data::at(handle).end_pending_call(); });
  delete handle;
}

void gs_unique(slong* ids, uint count, const comm* ranks) {
  boundary("gs_unique",
           [&] { weft::comm::flag_copies(*communicator_for(ranks->c), ids_at(ids, count)); });
}

void gs(void* values, gs_dom type, gs_op op, unsigned transpose, gs_data* handle, buffer*) {
  boundary("gs", [&] { gs_data::at(handle).apply({{&values, 1}, 1, type, op, transpose != 0}); });
}

void gs_vec(void* values, unsigned fields, gs_dom type, gs_op op, unsigned transpose,
            gs_data* handle, buffer*) {
  boundary("gs_vec",
           [&] { gs_data::at(handle).apply({{&values, 1}, fields, type, op, transpose != 0}); });
}

void gs_many(void* const* arrays, unsigned fields, gs_dom type, gs_op op, unsigned transpose,
             gs_data* handle, buffer*) {
  boundary("gs_many", [&] {
    gs_data::at(handle).apply({{arrays, fields}, fields, type, op, transpose != 0});
  });
}

void igs(void* values, gs_dom type, gs_op op, unsigned transpose, gs_data* handle, buffer* work,
         int* request) {
  igs_vec(values, 1, type, op, transpose, handle, work, request);
}

void igs_vec(void* values, unsigned fields, gs_dom type, gs_op op, unsigned transpose,
             gs_data* handle, buffer*, int* request) {
  *request = boundary("igs", [&] {
    return gs_data::at(handle).begin({{&values, 1}, fields, type, op, transpose != 0});
  });
}

void igs_many(void* const* arrays, unsigned fields, gs_dom type, gs_op op, unsigned transpose,
              gs_data* handle, buffer*, int* request) {
  *request = boundary("igs_many", [&] {
    return gs_data::at(handle).begin({{arrays, fields}, fields, type, op, transpose != 0});
  });
}

void gs_wait(int request) {
  boundary("gs_wait", [&] { gs_data::wait(request); });
}

void pw_data_nmsg(gs_data* handle, int* count) {
  boundary("pw_data_nmsg", [&] {
    *count = 0;
    for (const auto& neighbour : gs_data::at(handle).gather_scatter().neighbours()) {
      *count += neighbour.received > 0 ? 1 : 0;
    }
  });
}

void pw_data_size(gs_data* handle, int* sizes) {
  boundary("pw_data_size", [&] {
    for (const auto& neighbour : gs_data::at(handle).gather_scatter().neighbours()) {
      if (neighbour.received > 0) {
        *sizes++ = static_cast<int>(neighbour.received);
      }
    }
  });
}
}
