#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <string_view>
#include <sycl/detail/abi.hpp>
#include <sycl/runtime/enums.hpp>
#include <utility>
#include <vector>

struct sycl::detail::abi::Object {};

namespace weft::sycl {

namespace abi = ::sycl::detail::abi;
namespace info = ::sycl::info;
using ::sycl::aspect;
using ::sycl::backend;
using ::sycl::errc;

class Answer;

/// What a SYCL class with reference semantics refers to.
class Object : public abi::Object {
 public:
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the base has the same name.
  virtual ~Object() = default;

  void retain() { references_.fetch_add(1, std::memory_order_relaxed); }
  void release() {
    if (references_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
  }

  /// `name` is that of an information descriptor, or one that the headers use for themselves.
  virtual Answer ask(std::string_view name, Object* other);

 private:
  std::atomic<std::size_t> references_ = 1;
};

template <class T>
class Ref {
 public:
  Ref() = default;
  Ref(T* object) : object_(object) {
    if (object_ != nullptr) object_->retain();
  }
  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(other.hand_over()) {}
  template <std::derived_from<T> Derived>
  Ref(Ref<Derived> other) : object_(other.hand_over()) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_ != nullptr) object_->release();
  }

  static Ref adopt(T* object) {
    Ref ref;
    ref.object_ = object;
    return ref;
  }
  T* hand_over() { return std::exchange(object_, nullptr); }

  [[nodiscard]] T* get() const { return object_; }
  T* operator->() const { return object_; }
  T& operator*() const { return *object_; }
  explicit operator bool() const { return object_ != nullptr; }
  bool operator==(const Ref&) const = default;

 private:
  T* object_ = nullptr;
};

template <class T, class... Arguments>
Ref<T> make(Arguments&&... arguments) {
  return Ref<T>::adopt(new T(std::forward<Arguments>(arguments)...));
}

/// The value of a query, in whichever form it has.
class Answer {
 public:
  Answer() = default;
  Answer(std::string text) : text_(std::move(text)) {}
  Answer(const char* text) : lasting_text_(text) {}
  template <class T>
    requires(!std::is_convertible_v<T, const char*>)
  Answer(const T& value) : number_(number_for(value)) {}
  template <class T>
  Answer(const std::vector<T>& values) {
    for (const T& value : values) list_.push_back(number_for(value));
  }

  [[nodiscard]] abi::Answer lend() const {
    return {number_, lasting_text_ != nullptr ? lasting_text_ : text_.c_str(), list_.data(),
            list_.size()};
  }

 private:
  template <class T>
  std::uint64_t number_for(const T& value) {
    if constexpr (std::is_convertible_v<T, const abi::Object*>) {
      return reinterpret_cast<std::uint64_t>(static_cast<const abi::Object*>(value));
    } else if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<std::uint64_t>(value);
    } else if constexpr (std::is_class_v<T>) {
      return number_for(made_.emplace_back(value).get());
    } else {
      return static_cast<std::uint64_t>(value);
    }
  }

  std::vector<Ref<Object>> made_;  ///< For the answer alone, so they must last as long.
  std::uint64_t number_ = 0;
  std::string text_;
  const char* lasting_text_ = nullptr;
  std::vector<std::uint64_t> list_;
};

/// Something of the program's.
using Owned = std::unique_ptr<void, void (*)(void*)>;

inline Owned adopt(const abi::Owned& owned) { return {owned.state, owned.destroy}; }

class Callback {
 public:
  explicit Callback(const abi::Callback& given = {})
      : state_(adopt(given.owned)), call_(given.call) {}

  explicit operator bool() const { return state_ != nullptr; }
  /// One without a state may still have a function.
  [[nodiscard]] bool can_call() const { return call_ != nullptr; }
  [[nodiscard]] void* state() const { return state_.get(); }
  /// Returns what it threw.
  Owned operator()(void* argument) const { return adopt(call_(state_.get(), argument)); }

 private:
  Owned state_;
  decltype(abi::Callback::call) call_;
};

/// A lasting copy of a list.
class Properties {
 public:
  explicit Properties(const abi::Properties& given) : list_(given) {
    for (std::size_t at = 0; at < given.object_count; ++at) {
      lent_.push_back(objects_.emplace_back(static_cast<Object*>(given.objects[at])).get());
    }
    list_.objects = lent_.data();
  }
  Properties(const Properties&) = delete;
  Properties& operator=(const Properties&) = delete;

  [[nodiscard]] bool has(abi::Flag flag) const { return (list_.flags & flag) != 0; }
  [[nodiscard]] const abi::Properties* list() const { return &list_; }

 private:
  abi::Properties list_;
  std::vector<Ref<Object>> objects_;
  std::vector<abi::Object*> lent_;
};

}  // namespace weft::sycl
