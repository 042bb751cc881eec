// Between C++ and the library's C functions.
#pragma once

#include <exception>
#include <functional>
#include <string>
#include <sycl/detail/abi.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace sycl::detail {

/// Keeps an argument out of deduction.
template <class T>
using Given = typename std::enable_if<true, T>::type;

/// runtime/exception.hpp defines it.
[[noreturn]] inline void raise(const abi::Failure& failure);

inline void check(abi::Result failure) {
  if (failure != nullptr) raise(*failure);
}

/// Calls a function whose last argument is its result.
template <class T = abi::Object*, class Function, class... Arguments>
T get(Function function, Arguments... arguments) {
  T result{};
  check(function(arguments..., &result));
  return result;
}

/// One reference to an object of the library's.
class Handle {
 public:
  Handle() = default;
  Handle(const Handle& other) noexcept : Handle(share(other.object_)) {}
  Handle(Handle&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Handle() {
    if (object_ != nullptr) abi::weft_sycl_release(object_);
  }

  static Handle share(abi::Object* object) noexcept {
    if (object != nullptr) abi::weft_sycl_retain(object);
    return adopt(object);
  }
  static Handle adopt(abi::Object* object) noexcept {
    Handle handle;
    handle.object_ = object;
    return handle;
  }
  template <class Function, class... Arguments>
  static Handle make(Function function, Arguments... arguments) {
    return adopt(detail::get(function, arguments...));
  }

  abi::Object* get() const noexcept { return object_; }

 private:
  abi::Object* object_ = nullptr;
};

/// The one way into the classes' private parts.
struct Inside {
  template <class T>
  static abi::Object* object(const T& value) {
    return value.object();
  }
  template <class T>
  static const void* identity(const T& value) {
    return value.identity();
  }
  template <class T>
  static __WEFT_THIN const auto& window(const T& accessor) {
    return accessor.window();
  }
  template <class Stream, class T>
  static auto write(const Stream& out, const T& value) -> decltype(out.write(value));
  template <class T, class... Arguments>
  static T make(Arguments&&... arguments) {
    return T(std::forward<Arguments>(arguments)...);
  }
};

template <class T>
abi::Object* object_of(const T& value) {
  return Inside::object(value);
}

template <class T>
std::vector<abi::Object*> objects_of(const std::vector<T>& values) {
  std::vector<abi::Object*> objects;
  objects.reserve(values.size());
  for (const T& value : values) objects.push_back(object_of(value));
  return objects;
}

/// Gives `Derived` the common reference semantics.
template <class Derived>
class Reference {
 public:
  friend bool operator==(const Derived& left, const Derived& right) {
    return Inside::identity(left) == Inside::identity(right);
  }
  friend bool operator!=(const Derived& left, const Derived& right) { return !(left == right); }

 protected:
  explicit Reference(Handle handle) : handle_(std::move(handle)) {}
  abi::Object* object() const { return handle_.get(); }
  const void* identity() const { return object(); }

 private:
  friend Inside;

  Handle handle_;
};

template <class T>
struct HashByObject {
  std::size_t operator()(const T& value) const noexcept {
    return std::hash<abi::Object*>()(object_of(value));
  }
};

template <class T>
abi::Owned owned(T value) {
  return {new T(std::move(value)), [](void* state) { delete static_cast<T*>(state); }};
}

/// Hands over `function(void*)`.
template <class Function>
abi::Callback callback(Function function) {
  return {owned(std::move(function)), [](void* state, void* argument) -> abi::Owned {
            try {
              (*static_cast<Function*>(state))(argument);
              return {};
            } catch (...) {
              return owned(std::current_exception());
            }
          }};
}

template <class T>
T from_number(std::uint64_t number) {
  if constexpr (std::is_class_v<T>) {
    return Inside::make<T>(Handle::share(reinterpret_cast<abi::Object*>(number)));
  } else if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(number);
  } else {
    return static_cast<T>(number);
  }
}

template <class T, class = void>
struct Reader {
  static T read(const abi::Answer& answer) { return from_number<T>(answer.number); }
};

template <>
struct Reader<std::string> {
  static std::string read(const abi::Answer& answer) { return answer.text; }
};

template <>
struct Reader<const char*> {
  static const char* read(const abi::Answer& answer) { return answer.text; }
};

template <class T>
struct Reader<std::vector<T>> {
  static std::vector<T> read(const abi::Answer& answer) {
    std::vector<T> values;
    if constexpr (std::is_same_v<T, std::string>) {
      for (const char *start = answer.text, *end = start; *end != '\0'; ++end) {
        if (*end == '\n') values.emplace_back(std::exchange(start, end + 1), end);
      }
    } else {
      for (size_t at = 0; at < answer.count; ++at)
        values.push_back(from_number<T>(answer.list[at]));
    }
    return values;
  }
};

template <class T>
T ask(abi::Object* object, const char* name, abi::Object* other = nullptr) {
  return Reader<T>::read(get<abi::Answer>(abi::weft_sycl_ask, object, name, other));
}

/// The library may have several objects for one event, node or graph.
inline const void* identity_of(abi::Object* object) {
  return object != nullptr ? ask<const void*>(object, "identity") : nullptr;
}

template <class T>
struct HashByIdentity {
  std::size_t operator()(const T& value) const {
    return std::hash<const void*>()(Inside::identity(value));
  }
};

}  // namespace sycl::detail
