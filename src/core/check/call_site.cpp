#include "core/check/call_site.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <string_view>

#include WEFT_BACKTRACE_HEADER

#include "base/demangle.hpp"
#include "base/library_headers.hpp"

namespace weft::check {
namespace {

/// Enough to get out of Weft, and then out of Thrust or SYCL's headers built with -O0.
constexpr std::size_t most_frames = 32;

using Words = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view text, Words starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

struct Walk {
  std::vector<std::uintptr_t> frames;
  bool awaits_signal = false;
};

std::vector<std::uintptr_t> walk_stack(bool from_signal) {
  Walk walk{.awaits_signal = from_signal};
  const auto step = [](_Unwind_Context* context, void* data) {
    auto& [frames, awaits_signal] = *static_cast<Walk*>(data);
    int was_interrupted = 0;
    const std::uintptr_t next = _Unwind_GetIPInfo(context, &was_interrupted);
    awaits_signal &= was_interrupted == 0;
    if (!awaits_signal && next != 0) {
      frames.push_back(was_interrupted != 0 ? next : next - 1);
    }
    return frames.size() < most_frames ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(step, &walk);
  return std::move(walk.frames);
}

/// What the dynamic loader knows of an address.
struct Code {
  explicit Code(std::uintptr_t address) : offset(address) {
    Dl_info info{};
    void* map = nullptr;
    if (dladdr1(reinterpret_cast<void*>(address), &info, &map, RTLD_DL_LINKMAP) != 0) {
      const std::string_view path = info.dli_fname;
      file = path.substr(path.rfind('/') + 1);
      symbol = info.dli_sname != nullptr ? info.dli_sname : "";
      offset -= static_cast<link_map*>(map)->l_addr;
    }
  }

  [[nodiscard]] bool is_wefts() const {
    return starts_with_any(file, {"libweft", "libcuda.so", "libOpenCL.so"});
  }
  [[nodiscard]] bool is_systems() const {
    return starts_with_any(file, {"libc.so", "libm.so", "libstdc++.so", "libgcc_s.so", "ld-linux"});
  }
  [[nodiscard]] bool may_take_device_memory() const {
    return starts_with_any(file, {"libmpi", "libopen-pal", "mca_", "libmca_", "libucp", "libuct",
                                  "libucs", "libfabric"});
  }

  std::string_view file;
  std::string_view symbol;
  std::uintptr_t offset;
};

/// Whether a function, given by its symbol, is one of those that stand between a program and Weft.
bool is_wrapper(std::string_view symbol) {
  if (!symbol.starts_with("_Z")) {
    return false;
  }
  symbol.remove_prefix(std::min(symbol.find_first_not_of("_ZNKL"), symbol.size()));
  return starts_with_any(symbol, {"St", "9__gnu_cxx", "4sycl", "2cl", "4weft", "6thrust", "3cub",
                                  "4cuda", "10cudaMalloc", "14cudaMallocHost", "13cudaHostAlloc",
                                  "15cudaMallocPitch", "15cudaMallocAsync", "17cudaMallocManaged"});
}

void ignore_error(void* /*data*/, const char* /*message*/, int /*number*/) {}

struct Symbols {
  /// Threads that came together would each read every file's debug information, and keep it.
  std::mutex mutex;
  backtrace_state* state = backtrace_create_state(nullptr, /*threaded=*/0, ignore_error, nullptr);
};

Symbols& symbols() {
  static Symbols instance;
  return instance;
}

void look_up(auto query, std::uintptr_t address, auto take, void* data) {
  const std::scoped_lock turn(symbols().mutex);
  query(symbols().state, address, take, ignore_error, data);
}

/// Empty if the file has been stripped of it.
std::string_view symbol_at(std::uintptr_t address, const Code& code) {
  std::string_view symbol = code.symbol;
  const auto take = [](void* data, std::uintptr_t, const char* name, std::uintptr_t,
                       std::uintptr_t) {
    if (name != nullptr) {
      *static_cast<std::string_view*>(data) = name;
    }
  };
  if (symbol.empty()) {
    look_up(backtrace_syminfo, address, take, &symbol);
  }
  return symbol;
}

/// Fills in the place, unless the address is in a wrapper.
bool locate(std::uintptr_t address, const Code& code, Deed& deed) {
  struct Search {
    Deed& deed;
    bool has_lines = false;
  } search{deed};

  // This is called for each function that was inlined there, the innermost first.
  const auto on_line = [](void* data, std::uintptr_t, const char* file, int line,
                          const char* name) {
    auto& [deed, has_lines] = *static_cast<Search*>(data);
    if (file == nullptr || line <= 0) {
      return 0;
    }
    has_lines = true;
    const std::string_view function = name != nullptr ? name : "";
    if (is_library_header(file) || is_wrapper(function)) {
      return 0;
    }
    deed.file = file;
    deed.line = line;
    deed.function = demangle(function);
    return 1;
  };
  look_up(backtrace_pcinfo, address, on_line, &search);
  if (search.has_lines) {
    return deed.line != 0;
  }

  const std::string_view symbol = symbol_at(address, code);
  if (is_wrapper(symbol)) {
    return false;
  }
  deed.function = fmt::format("{}+{:#x}", code.file, code.offset);
  if (!symbol.empty()) {
    deed.function = fmt::format("{} ({})", demangle(symbol), deed.function);
  }
  return true;
}

}  // namespace

CallSite CallSite::here(const char* call) {
  CallSite site(call);
  site.frames_ = walk_stack(/*from_signal=*/false);
  return site;
}

CallSite CallSite::of_signal() {
  CallSite site;
  site.frames_ = walk_stack(/*from_signal=*/true);
  return site;
}

Deed CallSite::resolve() const {
  Deed deed{.what = call_};
  for (const std::uintptr_t address : frames_) {
    const Code code(address);
    if (code.is_wefts()) {
      // One API's function may serve another's, and the outermost is the one that was called.
      if (const std::string_view symbol = symbol_at(address, code);
          starts_with_any(symbol, {"cl", "cu", "npp"})) {
        deed.what = symbol.substr(0, symbol.find('.'));  // The compiler may have split it.
      }
    } else if (!code.is_systems() && locate(address, code, deed)) {
      break;
    }
  }
  return deed;
}

bool CallSite::is_in_program() const {
  for (const std::uintptr_t address : frames_) {
    if (const Code code(address); !code.is_systems()) {
      return !code.is_wefts() && !code.may_take_device_memory();
    }
  }
  return true;
}

}  // namespace weft::check
