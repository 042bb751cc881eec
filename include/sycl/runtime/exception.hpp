// Errors, both those that are thrown at once and those that reach a handler later.
#pragma once

#include <cstdio>
#include <new>
#include <stdexcept>
#include <sycl/detail/glue.hpp>
#include <sycl/runtime/enums.hpp>
#include <system_error>

template <>
struct std::is_error_code_enum<sycl::errc> : std::true_type {};

namespace sycl {

class context;

/// One object in the whole process, since categories are compared by address. Static destructors
/// may need it, so it has no end.
__attribute__((visibility("default"))) inline const std::error_category& sycl_category() noexcept {
  struct Category final : std::error_category {
    const char* name() const noexcept override { return "sycl"; }
    std::string message(int code) const override { return detail::abi::weft_sycl_explain(code); }
  };
  alignas(Category) static unsigned char storage[sizeof(Category)];
  static const Category* const category = new (storage) Category;
  return *category;
}

inline std::error_code make_error_code(errc code) noexcept {
  return {static_cast<int>(code), sycl_category()};
}

class __attribute__((visibility("default"))) exception : public virtual std::exception {
  using Code = std::error_code;
  using Category = std::error_category;

 public:
  exception(Code code, const char* what) : exception(detail::Handle(), code, what) {}
  exception(Code code, const std::string& what) : exception(code, what.c_str()) {}
  exception(Code code) : exception(code, code.message()) {}
  exception(int value, const Category& category, const char* what)
      : exception(Code(value, category), what) {}
  exception(int value, const Category& category, const std::string& what)
      : exception(Code(value, category), what) {}
  exception(int value, const Category& category) : exception(Code(value, category)) {}

  /// Any of the above, after a context.
  template <class Context, class... Rest,
            class = std::enable_if_t<std::is_same_v<Context, context> && (sizeof...(Rest) > 0)>>
  exception(const Context& owner, const Rest&... rest) : exception(rest...) {
    context_ = detail::Handle::share(detail::object_of(owner));
  }

  const Code& code() const noexcept { return code_; }
  const Category& category() const noexcept { return code_.category(); }
  const char* what() const noexcept override { return message_.what(); }
  bool has_context() const noexcept { return context_.get() != nullptr; }
  context get_context() const;

 private:
  friend detail::Inside;

  exception(detail::Handle owner, Code code, const char* what)
      : context_(std::move(owner)), code_(code), message_(what) {}

  detail::Handle context_;
  Code code_;
  std::runtime_error message_;  ///< A text that is copied without throwing.
};

class exception_list {
 public:
  using value_type = std::exception_ptr;
  using reference = value_type&;
  using const_reference = const value_type&;
  using size_type = size_t;
  using iterator = std::vector<value_type>::const_iterator;
  using const_iterator = iterator;

  exception_list() = default;

  size_type size() const { return errors_.size(); }
  iterator begin() const { return errors_.begin(); }
  iterator end() const { return errors_.end(); }

 private:
  friend detail::Inside;

  explicit exception_list(std::vector<value_type> errors) : errors_(std::move(errors)) {}

  std::vector<value_type> errors_;
};

using async_handler = std::function<void(exception_list)>;

namespace detail {

inline exception exception_from(const abi::Failure& failure) {
  return Inside::make<exception>(Handle::share(failure.context),
                                 make_error_code(static_cast<errc>(failure.code)), failure.message);
}

[[noreturn]] inline void raise(const abi::Failure& failure) { throw exception_from(failure); }

[[noreturn]] inline void raise(errc code, const char* message) { throw exception(code, message); }

inline void report_and_terminate(const exception_list& errors) {
  for (const std::exception_ptr& error : errors) {
    const auto report = [](const char* what) {
      std::fprintf(stderr, "weft: asynchronous error, and the queue has no handler: %s\n", what);
    };
    try {
      std::rethrow_exception(error);
    } catch (const std::exception& known) {
      report(known.what());
    } catch (...) {
      report("a host task threw something other than a std::exception");
    }
  }
  std::terminate();
}

/// Gives the errors that a queue, or an event's queue, has collected to its handler.
inline void deliver_errors(abi::Object* source) {
  const async_handler* handler = nullptr;
  std::vector<std::exception_ptr> errors;
  for (;;) {
    const auto error = get<abi::LateError>(abi::weft_sycl_take_error, source);
    if (error.failure != nullptr) {
      errors.push_back(std::make_exception_ptr(exception_from(*error.failure)));
    } else if (error.thrown.state != nullptr) {
      errors.push_back(*static_cast<std::exception_ptr*>(error.thrown.state));
      error.thrown.destroy(error.thrown.state);
    } else {
      break;
    }
    handler = static_cast<const async_handler*>(error.handler);
  }
  if (errors.empty()) return;
  auto list = Inside::make<exception_list>(std::move(errors));
  handler != nullptr ? (*handler)(std::move(list)) : report_and_terminate(list);
}

inline abi::Callback callback_for(const async_handler& handler) {
  return {handler ? owned(handler) : abi::Owned{}, [](void*, void* source) noexcept {
            deliver_errors(static_cast<abi::Object*>(source));
            return abi::Owned{};
          }};
}

}  // namespace detail
}  // namespace sycl
