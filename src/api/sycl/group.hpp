#pragma once

#include "api/sycl/accessor.hpp"
#include "api/sycl/bundle.hpp"
#include "api/sycl/event.hpp"
#include "runtime/shared_queue.hpp"

namespace weft::sycl {

/// What a command group asks for.
struct Work {
  enum class Kind : std::uint8_t {
    empty,
    kernel,
    copy,
    fill,
    update_host,
    prefetch,
    advice,
    barrier,
    host_task,
    native_command,
    graph,
  };

  Kind kind = Kind::empty;
  KernelId* kernel = nullptr;
  std::vector<core::Command> steps;  ///< Each follows the one before. There is at least one.
  std::vector<Ref<BufferAccessor>> accessors;
  std::vector<Ref<Event>> after;
  core::Ordering ordering;

  /// What a graph needs to give a kernel another range.
  abi::Shape shape{};
  std::size_t extent_at = 0;  ///< Of the copy of a plain range in the kernel's arguments.
  bool has_fixed_range = false;
  std::shared_ptr<core::Launch> idle_launch;  ///< In place of `steps`, if the range is empty.

  /// What a graph takes in place of `steps`, if those can run only once.
  std::shared_ptr<runtime::Recorded> repeatable;
  Ref<Object> graph;  ///< An Executable.
  /// Calls a native command's function, which enqueues there.
  std::function<void(const std::shared_ptr<runtime::SharedQueue>&)> native;
  std::shared_ptr<core::Event> end;  ///< Of its use of the buffers, if that outlasts `steps`.
};

/// What takes command groups.
class Target : public Object {
 public:
  Target(Context& context, Device& device, Callback handler)
      : context(&context), device(device), errors(make<LateErrors>(context, std::move(handler))) {}

  /// Gives what stands for the work from now on. `properties` may be null.
  virtual Ref<Object> submit(Work work, const abi::Properties* properties) = 0;

  const Ref<Context> context;
  Device& device;
  const Ref<LateErrors> errors;
};

/// A command group, while its function runs.
class Group final : public Object {
 public:
  explicit Group(Target& target) : target(&target) {}

  /// As the device does.
  Answer ask(std::string_view name, Object* other) override;

  void need(BufferAccessor& accessor);
  void need(Event& event) { work.after.emplace_back(&event); }
  void need(Bundle& given);
  [[nodiscard]] bool has(const Accessor& accessor) const;
  /// Gives the offset of that much local memory.
  std::uint64_t reserve_local(std::size_t bytes, std::size_t alignment);
  /// Fails if there is a command already.
  void begin(Work::Kind kind);
  /// Fails if a bundle has them.
  Constants& own_constants();
  [[nodiscard]] const Constants& constants() const {
    return bundle ? bundle->constants : constants_;
  }
  Ref<Object> submit(const abi::Properties* properties);

  const Ref<Target> target;
  Work work;
  Ref<Bundle> bundle;
  abi::Shape shape{};
  std::uint64_t local_bytes = 0;
  std::vector<core::Range> local_parts;  ///< Only under checks.
  std::vector<Ref<BufferAccessor>> streams;
  std::vector<std::shared_ptr<const void>> scratch;  ///< It must last as long as the launch.

 private:
  Constants constants_;
};

}  // namespace weft::sycl
