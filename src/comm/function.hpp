#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <new>
#include <utility>

namespace weft::comm {

/// As std::function<void(Arguments...)>, which allocates for anything that holds a shared_ptr. A
/// message passes through several such closures, and this keeps them in place.
template <class... Arguments>
class Function {
 public:
  Function() = default;
  Function(std::nullptr_t) {}

  template <class Closure>
    requires(!std::same_as<Closure, Function> && std::invocable<Closure&, Arguments...>)
  Function(Closure closure) {
    if constexpr (sizeof(Closure) <= room && alignof(Closure) <= alignof(void*)) {
      hold(std::move(closure));
    } else {
      hold(Boxed<Closure>(std::move(closure)));
    }
  }

  Function(const Function& other) : kind_(other.kind_) {
    if (kind_ != nullptr) {
      kind_->copy(other.storage_.data(), storage_.data());
    }
  }
  Function(Function&& other) noexcept { take(other); }
  Function& operator=(Function other) noexcept {
    const Function earlier(std::move(*this));
    take(other);
    return *this;
  }
  ~Function() {
    if (kind_ != nullptr) {
      kind_->destroy(storage_.data());
    }
  }

  explicit operator bool() const { return kind_ != nullptr; }
  void operator()(Arguments... arguments) const { kind_->call(storage_.data(), arguments...); }

 private:
  static constexpr std::size_t room = 56;

  struct Kind {
    void (*call)(void* closure, Arguments... arguments);
    void (*copy)(const void* from, void* into);
    void (*relocate)(void* from, void* into);
    void (*destroy)(void* closure);
  };

  template <class Closure>
  struct Boxed {
    explicit Boxed(Closure&& closure) : box(std::make_unique<Closure>(std::move(closure))) {}
    Boxed(const Boxed& other) : box(std::make_unique<Closure>(*other.box)) {}
    Boxed(Boxed&& other) noexcept = default;

    void operator()(Arguments... arguments) const { (*box)(arguments...); }

    std::unique_ptr<Closure> box;
  };

  template <class Closure>
  void hold(Closure closure) {
    static constexpr Kind kind{
        [](void* self, Arguments... arguments) { (*static_cast<Closure*>(self))(arguments...); },
        [](const void* from, void* into) {
          new (into) Closure(*static_cast<const Closure*>(from));
        },
        [](void* from, void* into) {
          new (into) Closure(std::move(*static_cast<Closure*>(from)));
          std::destroy_at(static_cast<Closure*>(from));
        },
        [](void* self) { std::destroy_at(static_cast<Closure*>(self)); }};
    new (storage_.data()) Closure(std::move(closure));
    kind_ = &kind;
  }

  void take(Function& other) {
    kind_ = std::exchange(other.kind_, nullptr);
    if (kind_ != nullptr) {
      kind_->relocate(other.storage_.data(), storage_.data());
    }
  }

  const Kind* kind_ = nullptr;
  mutable std::array<std::byte, room> storage_;
};

}  // namespace weft::comm
