#pragma once

#include <fmt/core.h>

#include <memory>
#include <stdexcept>
#include <weft/gather_scatter.hpp>

// Last, as it defines macros with short names.
#include <gslib.h>

/// gslib's calls, in terms of <weft/gather_scatter.hpp>.
namespace weft::gslib {

/// gslib has no way to report an error, so this says what it is and ends the job.
[[noreturn]] void give_up(const char* entry, const char* reason);

template <class Body>
auto boundary(const char* entry, Body body) noexcept {
  try {
    return body();
  } catch (const std::exception& error) {
    give_up(entry, error.what());
  }
}

template <class... Args>
void require(bool holds, fmt::format_string<Args...> format, Args&&... args) {
  if (!holds) [[unlikely]] {
    throw std::invalid_argument(fmt::format(format, std::forward<Args>(args)...));
  }
}

/// All the handles of an MPI_Comm share one, and with it their connections.
std::shared_ptr<comm::Communicator> communicator_for(MPI_Comm ranks);

inline std::span<std::int64_t> ids_at(const void* ids, std::size_t count) {
  return {static_cast<std::int64_t*>(const_cast<void*>(ids)), count};
}

struct Call {
  std::span<void* const> arrays;  ///< One for all the fields, or one for each.
  std::size_t fields;
  int type;  ///< These two are gslib's numbers.
  int op;
  bool is_transposed;
};

}  // namespace weft::gslib

struct gs_data {  // NOLINT(readability-identifier-naming)
 public:
  gs_data(MPI_Comm ranks, std::span<const std::int64_t> ids, int method, bool is_verbose);
  gs_data(const gs_data&) = delete;
  gs_data& operator=(const gs_data&) = delete;
  ~gs_data();

  static gs_data& at(gs_data* handle) {
    weft::gslib::require(handle != nullptr, "the handle is null");
    return *handle;
  }

  /// Each of these first ends a call that is still pending here.
  void apply(const weft::gslib::Call& call);
  int begin(const weft::gslib::Call& call);

  /// Does nothing for a call that has ended.
  static void wait(int request);
  void end_pending_call();

  [[nodiscard]] weft::comm::GatherScatter& gather_scatter() { return gather_scatter_; }
  [[nodiscard]] std::size_t points() const { return points_; }

 private:
  std::shared_ptr<weft::comm::Communicator> communicator_;
  weft::comm::GatherScatter gather_scatter_;
  std::size_t points_;
  std::optional<int> request_;
};
