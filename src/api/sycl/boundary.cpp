#include "api/sycl/boundary.hpp"

#include <array>
#include <cstdlib>

#include "api/sycl/platform.hpp"
#include "base/error.hpp"
#include "base/log.hpp"

namespace weft::sycl {
namespace {

errc code_for(Cause cause) {
  switch (cause) {
    case Cause::invalid_value:
    case Cause::invalid_state:
      return errc::invalid;
    case Cause::invalid_image:
      return errc::build;
    case Cause::unsupported:
      return errc::feature_not_supported;
    case Cause::out_of_memory:
    case Cause::out_of_resources:
      return errc::memory_allocation;
    case Cause::illegal_address:
    case Cause::failed_assertion:
    case Cause::trapped:
      return errc::kernel;
    default:
      return errc::runtime;
  }
}

/// A thread's own, which is still there when the program's static destructors make their calls.
template <class T>
T& lasting_for_thread() {
  thread_local T* value = nullptr;
  struct Reaper {
    ~Reaper() { delete std::exchange(value, nullptr); }
  };
  thread_local const Reaper reaper;
  if (value == nullptr) value = new T;
  return *value;
}

}  // namespace

abi::Result failure_from(const std::exception_ptr& error, Object* context) noexcept {
  struct Slot {
    abi::Failure failure;
    std::exception_ptr error;  ///< It owns the message.
  };
  auto& slot = lasting_for_thread<Slot>();
  slot.error = error;
  const auto note = [&](errc code, const char* message) {
    slot.failure = {static_cast<int>(code), message, context};
  };
  try {
    std::rethrow_exception(error);
  } catch (const Refusal& refusal) {
    note(refusal.code(), refusal.what());
  } catch (const Error& known) {
    note(code_for(known.cause()), known.what());
  } catch (const std::bad_alloc&) {
    note(errc::memory_allocation, "the host is out of memory");
  } catch (const std::exception& other) {
    note(errc::runtime, other.what());
  }
  log(LogLevel::error, "{}", slot.failure.message);
  return &slot.failure;
}

Answer Object::ask(std::string_view name, Object* /*other*/) {
  refuse(errc::invalid, "'{}' is not something that this object can be asked", name);
}

extern "C" {

void weft_sycl_retain(abi::Object* object) noexcept { static_cast<Object*>(object)->retain(); }

void weft_sycl_release(abi::Object* object) noexcept { static_cast<Object*>(object)->release(); }

abi::Result weft_sycl_ask(abi::Object* object, const char* name, abi::Object* other,
                          abi::Answer* answer) noexcept {
  return boundary([&] {
    auto& kept = lasting_for_thread<Answer>();
    kept = object != nullptr ? unwrap(object).ask(name, other ? &unwrap(other) : nullptr)
                             : ask_process(name);
    *answer = kept.lend();
  });
}

const char* weft_sycl_explain(int code) noexcept {
  constexpr std::array words = {"success",
                                "runtime error",
                                "error in a kernel",
                                "bad accessor",
                                "bad nd_range",
                                "bad event",
                                "bad kernel argument",
                                "failed build",
                                "invalid call",
                                "failed allocation",
                                "platform error",
                                "profiling error",
                                "feature not supported",
                                "kernel not supported",
                                "wrong backend"};
  return static_cast<unsigned>(code) < words.size() ? words.at(code) : "unknown error";
}

void weft_sycl_only_in_kernels() noexcept {
  tell_user("the host has called a SYCL function that works only in a kernel");
  std::abort();
}

}  // extern "C"
}  // namespace weft::sycl
