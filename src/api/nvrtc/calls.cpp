#include <nvrtc.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <new>
#include <utility>

#include "api/nvrtc/program.hpp"
#include "base/log.hpp"
#include "runtime/trace/trace.hpp"

using weft::nvrtc::Program;

struct _nvrtcProgram {  // NOLINT(readability-identifier-naming)
  Program program;
  std::mutex mutex;
};

namespace {

constexpr std::array architectures = {75, 80, 86, 87, 89, 90, 100, 101, 120};

/// Only to be read back.
std::atomic<std::size_t> header_heap_bytes = std::size_t{256} << 20;

nvrtcResult boundary(std::invocable auto body, const char* entry = __builtin_FUNCTION()) noexcept {
  const weft::trace::CallScope traced(entry);
  try {
    return body();
  } catch (const std::bad_alloc&) {
    return NVRTC_ERROR_OUT_OF_MEMORY;
  } catch (const std::exception& error) {
    weft::log(weft::LogLevel::error, "NVRTC failed: {}", error.what());
    return NVRTC_ERROR_INTERNAL_ERROR;
  }
}

nvrtcResult with(nvrtcProgram handle, bool are_inputs_valid, std::invocable<Program&> auto body,
                 const char* entry = __builtin_FUNCTION()) {
  if (handle == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!are_inputs_valid) return NVRTC_ERROR_INVALID_INPUT;
  const auto locked = [&] {
    const std::scoped_lock lock(handle->mutex);
    return body(handle->program);
  };
  return boundary(locked, entry);
}

bool is_list(int count, const char* const* texts) {
  return count == 0 || (count > 0 && texts && std::count(texts, texts + count, nullptr) == 0);
}

enum class Output : std::uint8_t { log, ptx, cubin, nothing };

std::string_view with_final_zero(const std::string& text) {
  return {text.c_str(), text.size() + 1};
}

nvrtcResult give(std::string_view bytes, size_t* size) {
  *size = bytes.size();
  return NVRTC_SUCCESS;
}

nvrtcResult give(std::string_view bytes, char* copy) {
  std::ranges::copy(bytes, copy);
  return NVRTC_SUCCESS;
}

/// Gives an output, or its size.
nvrtcResult get(nvrtcProgram handle, Output output, auto* result,
                const char* entry = __builtin_FUNCTION()) {
  const auto answer = [&](Program& program) {
    if (output == Output::log) return give(with_final_zero(program.log()), result);
    if (!program.is_built()) return NVRTC_ERROR_INVALID_PROGRAM;
    if (output == Output::cubin) return give(program.cubin(), result);
    if (output == Output::nothing) return give({}, result);
    const std::string* ptx = program.ptx();
    return ptx != nullptr ? give(with_final_zero(*ptx), result) : NVRTC_ERROR_COMPILATION;
  };
  return with(handle, result != nullptr, answer, entry);
}

template <class Value>
nvrtcResult store(Value* result, Value value) {
  if (result == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  *result = value;
  return NVRTC_SUCCESS;
}

}  // namespace

const char* nvrtcGetErrorString(nvrtcResult result) {
  switch (result) {
// NOLINTNEXTLINE(readability-identifier-naming)
#define __WEFT_RESULT(name, value) \
  case name:                       \
    return #name;
#include "detail/nvrtc_results.def"
  }
  return "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  return store(major, 12) == NVRTC_SUCCESS ? store(minor, 8) : NVRTC_ERROR_INVALID_INPUT;
}

nvrtcResult nvrtcGetNumSupportedArchs(int* count) {
  return store<int>(count, architectures.size());
}

nvrtcResult nvrtcGetSupportedArchs(int* list) {
  if (list == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  std::ranges::copy(architectures, list);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name,
                               int header_count, const char* const* headers,
                               const char* const* header_names) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (source == nullptr || !is_list(header_count, headers) ||
      !is_list(header_count, header_names)) {
    return NVRTC_ERROR_INVALID_INPUT;
  }
  return boundary([&] {
    std::vector<weft::image::SourceFile> files;
    files.reserve(header_count);
    for (int each = 0; each < header_count; ++each) {
      files.push_back({header_names[each], headers[each]});
    }
    const bool is_named = name != nullptr && *name != 0;
    *program = new _nvrtcProgram{{{is_named ? name : "default_program", source}, std::move(files)}};
    return NVRTC_SUCCESS;
  });
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  if (program == nullptr || *program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  delete std::exchange(*program, nullptr);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression) {
  return with(program, expression != nullptr,
              [&](Program& each) { return each.add_name_expression(expression); });
}

nvrtcResult nvrtcSetFlowCallback(nvrtcProgram program, int (*wants_to_stop)(void*, void*),
                                 void* payload) {
  return with(program, wants_to_stop != nullptr, [&](Program& each) {
    each.stop_if([=] { return wants_to_stop(payload, nullptr) == 1; });
    return NVRTC_SUCCESS;
  });
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count,
                                const char* const* options) {
  return with(program, is_list(option_count, options),
              [&](Program& each) { return each.compile({options, options + option_count}); });
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression, const char** symbol) {
  return with(program, expression != nullptr && symbol != nullptr,
              [&](Program& each) { return each.find_lowered_name(expression, *symbol); });
}

#define WEFT_OUTPUT(Name, output)                                         \
  nvrtcResult nvrtcGet##Name##Size(nvrtcProgram program, size_t* bytes) { \
    return get(program, output, bytes);                                   \
  }                                                                       \
  nvrtcResult nvrtcGet##Name(nvrtcProgram program, char* copy) {          \
    return get(program, output, copy);                                    \
  }

WEFT_OUTPUT(ProgramLog, Output::log)
WEFT_OUTPUT(PTX, Output::ptx)
WEFT_OUTPUT(CUBIN, Output::cubin)
WEFT_OUTPUT(LTOIR, Output::nothing)
WEFT_OUTPUT(NVVM, Output::nothing)
WEFT_OUTPUT(OptiXIR, Output::nothing)

nvrtcResult nvrtcGetPCHHeapSize(size_t* bytes) { return store(bytes, header_heap_bytes.load()); }

nvrtcResult nvrtcSetPCHHeapSize(size_t bytes) {
  header_heap_bytes = bytes;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram program) {
  return with(program, true, [](Program&) { return NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED; });
}

nvrtcResult nvrtcGetPCHHeapSizeRequired(nvrtcProgram program, size_t* bytes) {
  return with(program, true, [&](Program&) { return store<size_t>(bytes, 0); });
}
