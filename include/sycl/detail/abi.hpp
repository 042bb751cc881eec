// How the headers reach libweft-sycl. It is not for direct use. Programs that were built against it
// must keep running, so nothing here changes: what is new gets a new name, flag or action.
#pragma once

#include <sycl/detail/config.hpp>

namespace sycl::detail::abi {

/// Anything with reference semantics. What a function makes has one reference, for the caller.
struct Object;

/// Null if a call succeeded. Otherwise it lasts until the thread's next call.
using Result = const struct Failure*;

struct Failure {
  int code;  ///< A sycl::errc.
  const char* message;
  Object* context;
};

/// Something of the program's, which the library keeps and in the end destroys, even if the call
/// that hands it over fails. Empty if `state` is null.
struct Owned {
  void* state;
  void (*destroy)(void* state);
};

struct Callback {
  Owned owned;
  /// Returns the std::exception_ptr of what the function threw.
  Owned (*call)(void* state, void* argument);
};

/// Objects are numbers here, and are only lent. Texts and lists last until the thread's next call.
struct Answer {
  std::uint64_t number;
  const char* text;  ///< Several have a newline after each.
  const std::uint64_t* list;
  std::size_t count;
};

enum Flag : std::uint64_t {
  in_order = 1U << 0,
  enable_profiling = 1U << 1,
  priority_low = 1U << 2,
  priority_normal = 1U << 3,
  priority_high = 1U << 4,
  use_host_ptr = 1U << 5,
  use_mutex = 1U << 6,
  context_bound = 1U << 7,
  no_init = 1U << 8,
  initialize_to_identity = 1U << 9,
  no_cycle_check = 1U << 10,
  assume_buffer_outlives_graph = 1U << 11,
  updatable = 1U << 12,
  graph_profiling = 1U << 13,
  depends_on_all_leaves = 1U << 14,
  depends_on = 1U << 15,
};

struct Properties {
  std::uint64_t flags;
  void* mutex;             ///< A std::mutex.
  Object* const* objects;  ///< The bound context, or the nodes that one depends on.
  std::size_t object_count;
};

/// An error for an asynchronous handler. There is none if both parts are empty.
struct LateError {
  Owned thrown;  ///< The caller now owns it.
  Result failure;
  void* handler;  ///< The state of the handler that it is for, or null for the default.
};

struct BufferSource {
  void* contents;      ///< Null if there are none.
  bool is_final_data;  ///< Otherwise they are never written.
  std::size_t bytes;
  Owned keeper;  ///< Of `contents`.
  /// If not empty, it writes the address of the buffer's own host memory to its argument, and frees
  /// that when it is destroyed.
  Callback allocate;
};

/// Rows in slices, from `start`: an offset into the accessor's buffer, or else an address.
struct Region {
  Object* accessor;
  std::uintptr_t start;
  std::size_t row_pitch;
  std::size_t slice_pitch;
  std::size_t extent[3];  ///< Bytes in a row, rows in a slice, and slices.
};

struct Access {
  enum class Kind : std::uint8_t { device, host_task, host };

  Kind kind;
  bool writes;
  bool discards;
  Region region;
};

/// On the host, an accessor's first word points to this. In a kernel that word is the buffer's
/// address, or for a local accessor its offset into local memory.
struct Accessor {
  Object* object;
  void* address;  ///< Of the buffer, for host code.
};

/// The device code of one source file. Its encoded images follow, with no gap. The first has its
/// kernels, and any second one has the functions that it offers to other files.
struct Unit {
  std::uint64_t image_count;
};

struct Kernel {
  const Unit* unit;
  const char* key;    ///< Tells it from every other kernel, as far as both passes agree.
  const char* place;  ///< Of its function in the source, for when they do not.
  void** cache;       ///< Starts as null, and is the library's.
};

/// In the order of SYCL's dimensions.
struct Shape {
  enum class Form : std::uint8_t {
    single,
    range,  ///< The launch may have more work-items in the last dimension than `global` says.
    nd_range,
    /// `global` counts groups, and `local` is 0 unless it was given. A group has one work-item.
    hierarchical,
    /// As `nd_range`, but the headers chose it for a kernel that was given a plain range.
    tiled,
  };

  Form form;
  int dimensions;
  std::size_t global[3];
  std::size_t local[3];
  std::size_t offset[3];
};

struct Launch {
  Kernel kernel;
  Shape shape;
  const void* closure;
  std::size_t bytes;
  std::size_t alignment;
  /// Makes a copy at `to` and destroys it again, by which the library finds the accessors in it.
  /// Null if there can be none.
  void (*copy)(const void* closure, void* to, void (*while_it_lasts)());
  std::size_t extent_at;  ///< With Form::range, where the closure has its copy of `shape.global`.
};

struct Transfer {
  enum class Kind : std::uint8_t { copy, fill, update_host, prefetch, advise };

  Kind kind;
  Region to;
  Region from;  ///< Of a fill, the pattern.
  int advice;
  Owned keeper;
};

enum class HostWork : std::uint8_t { task, task_with_handle, native_command };

enum class Usm : std::uint8_t { host, device, shared, unknown };

/// A specialisation constant, by the key that kernels give to `__weft_specialise`.
struct Constant {
  const char* key;
  const void* identity;  ///< Tells those of different files apart.
  const Unit* unit;
  std::size_t bytes;
};

/// One thing that a kernel has sent to a stream. A stream's memory starts with a 64-bit count of
/// those that were sent, and goes on with as many of them as fit.
struct StreamItem {
  enum class Kind : std::uint8_t {
    text,            ///< Up to 8 characters, of which `bytes` count.
    text_to_follow,  ///< The same, but not the last of its string.
    signed_number,
    unsigned_number,
    real,  ///< A double.
    pointer,
    manipulator,
    precision,
    width,
  };

  std::uint64_t value;
  std::uint64_t sender : 48;
  std::uint64_t bytes : 8;
  std::uint64_t kind : 8;
};

/// Texels in rows and planes. The numbers are those that stored kernels use too.
struct Image {
  enum Order : std::uint8_t { r, rg, rgba, bgra = 5 };
  enum Kind : std::uint8_t { unorm, snorm, unsigned_integer, signed_integer, real };
  /// Besides these, a form holds the number of dimensions.
  enum Form : std::uint8_t { cubemap = 0, integers = 4, layered = 8 };
  enum Sampler : std::uint16_t { normalised = 1, linear = 2, own = 1 << 9 };
  /// A sampler has two bits of this for each axis, after its first two.
  enum Addressing : std::uint8_t { edge, border, repeat, mirror };

  Order order;
  Kind kind;
  std::uint8_t channel_bytes;
  std::uint8_t form;
  std::uint32_t sampler;
  std::size_t extent[3];  ///< Texels in a row, rows in a plane, and planes.
  std::size_t row_pitch;  ///< The library chooses a pitch that is 0.
  std::size_t slice_pitch;
  void* start;  ///< Null for the contents of a buffer.
};

#pragma GCC visibility push(default)
extern "C" {

void weft_sycl_retain(Object* object) noexcept;
void weft_sycl_release(Object* object) noexcept;
/// What `object` says of `name`, as to `other` if the question concerns two. The null object is the
/// process.
Result weft_sycl_ask(Object* object, const char* name, Object* other, Answer* answer) noexcept;

/// A handler's state is null if there is none. The library calls it only when a queue ends with
/// errors left, and the argument is then an object to take them from.
Result weft_sycl_make_context(Object* const* devices, std::size_t count, Callback handler,
                              const Properties* properties, Object** context) noexcept;
/// A null context is the platform's default.
Result weft_sycl_make_queue(Object* context, Object* device, Callback handler,
                            const Properties* properties, Object** queue) noexcept;
/// These two show a cudaStream_t and a cudaEvent_t.
Result weft_sycl_view_stream(void* stream, Object* context, Callback handler,
                             Object** queue) noexcept;
Result weft_sycl_view_event(void* native, Object* context, Object** event) noexcept;
/// Of an event that is complete.
Result weft_sycl_make_event(Object** event) noexcept;
/// These four are for a queue or an event. The first reports a device's fault if no handler would.
Result weft_sycl_wait(Object* object) noexcept;
Result weft_sycl_wait_quietly(Object* object) noexcept;
Result weft_sycl_flush(Object* object) noexcept;
Result weft_sycl_take_error(Object* object, LateError* error) noexcept;

Result weft_sycl_make_buffer(const BufferSource* source, const Properties* properties,
                             Object** buffer) noexcept;
/// A sub-buffer, or else all of `buffer` for another type.
Result weft_sycl_make_view(Object* buffer, bool is_sub_buffer, std::size_t offset,
                           std::size_t bytes, Object** view) noexcept;
/// The argument is the address of the contents. With an empty callback they go nowhere.
Result weft_sycl_set_final_data(Object* buffer, Callback write) noexcept;
Result weft_sycl_set_write_back(Object* buffer, bool writes_back) noexcept;

/// One of Kind::host is ready on return. Any other is a placeholder if it has no group.
Result weft_sycl_make_accessor(Object* buffer, Object* group, const Access* access,
                               const Properties* properties, Accessor** accessor) noexcept;
Result weft_sycl_make_local_accessor(Object* group, std::size_t bytes, std::size_t alignment,
                                     const Properties* properties, Accessor** accessor) noexcept;
/// Its memory is for `*capacity` of StreamItem.
Result weft_sycl_make_stream(Object* group, std::size_t characters, const Properties* properties,
                             std::size_t* capacity, Accessor** accessor) noexcept;
/// Retains the accessor for the copy of its pointer at `word`.
void weft_sycl_copy_accessor(Accessor* const* word) noexcept;

/// Checks the image, and chooses its pitches: for `device`, or with no gaps if that is null.
Result weft_sycl_lay_out_image(Object* device, Image* image) noexcept;
/// In a kernel, its word is the handle of a texture. A buffer is always given the same image.
Result weft_sycl_make_image_accessor(Object* buffer, Object* group, const Access* access,
                                     const Image* image, const Properties* properties,
                                     Accessor** accessor) noexcept;
/// What the intrinsics do in a kernel. A texel is four words. A place is three, which are floats
/// for the first of these.
void weft_sycl_sample_image(Object* accessor, unsigned form, const float* place,
                            void* texel) noexcept;
void weft_sycl_fetch_image(Object* accessor, unsigned form, const int* place, void* texel) noexcept;
void weft_sycl_write_image(Object* accessor, unsigned form, const int* place,
                           const void* texel) noexcept;

/// Lays out and allocates a bindless image, which is known by its start from then on.
Result weft_sycl_allocate_image(Object* device, Object* context, Image* image) noexcept;
Result weft_sycl_find_image(const void* start, Image* image) noexcept;
Result weft_sycl_free_image(void* start, Object* context) noexcept;
/// 0 for memory that is no USM, and then more for the kinds host, shared and device.
int weft_sycl_nearness_to_device(const void* memory) noexcept;
Result weft_sycl_make_texture(const Image* image, Object* device, std::uint64_t* handle) noexcept;
Result weft_sycl_destroy_texture(std::uint64_t handle) noexcept;

Result weft_sycl_allocate(Usm kind, std::size_t bytes, std::size_t alignment, Object* device,
                          Object* context, void** memory) noexcept;
Result weft_sycl_free(void* memory, Object* context) noexcept;
/// `device` is lent, and may be null if it is not wanted.
Result weft_sycl_find_memory(const void* memory, Object* context, Usm* kind,
                             Object** device) noexcept;

/// Starts a command group for a queue or a graph.
Result weft_sycl_open(Object* target, Object** group) noexcept;
/// `need` is an accessor, an event or a kernel bundle.
Result weft_sycl_require(Object* group, Object* need) noexcept;
Result weft_sycl_launch(Object* group, const Launch* launch) noexcept;
Result weft_sycl_transfer(Object* group, const Transfer* transfer) noexcept;
/// The argument is an Object for an interop_handle.
Result weft_sycl_run_on_host(Object* group, HostWork work, Callback function) noexcept;
/// Later commands wait for it. It waits for all earlier ones too, unless it names events.
Result weft_sycl_barrier(Object* group, bool follows_all) noexcept;
/// Device memory for the group's launch alone. Its first 8 bytes are 0 when the kernel starts, and
/// the kernel must leave them so. It is aligned to 128.
Result weft_sycl_scratch(Object* group, std::size_t bytes, void** memory) noexcept;
/// Gives an event, or for a graph a node. `properties` are those of a node, or null.
Result weft_sycl_submit(Object* group, const Properties* properties, Object** result) noexcept;

/// These two are for a command group or a kernel bundle. `value` stays as it is if none was set.
Result weft_sycl_set_constant(Object* holder, const Constant* constant, const void* value) noexcept;
Result weft_sycl_get_constant(Object* holder, const Constant* constant, void* value) noexcept;
/// Whether a bundle's kernels read it.
Result weft_sycl_has_constant(Object* bundle, const Constant* constant, bool* has) noexcept;

/// Every unit is known from before the program's own constructors until after its destructors.
void weft_sycl_add_unit(const Unit* unit) noexcept;
void weft_sycl_remove_unit(const Unit* unit) noexcept;
/// Lists a kernel that the host may launch, which shows where the passes number lambdas apart.
void weft_sycl_add_kernel(const Unit* unit, const char* key, const char* place) noexcept;
/// The kernel id is only lent. `unit` is searched first.
Result weft_sycl_find_kernel_id(const Unit* unit, const char* name, Object** id) noexcept;
/// `parts` are devices, and kernel ids or device images. With `takes_all`, the bundle gets every
/// kernel that one of the devices can run. `state` is a sycl::bundle_state.
Result weft_sycl_make_bundle(Object* context, int state, Object* const* parts, std::size_t count,
                             bool takes_all, Object** bundle) noexcept;
/// Joins the bundles in `parts`, and takes them to `state` for the devices there, or for their own.
Result weft_sycl_build_bundle(int state, Object* const* parts, std::size_t count,
                              bool names_devices, bool only_joins, Object** bundle) noexcept;

Result weft_sycl_set_peer_access(Object* device, Object* peer, bool is_enabled) noexcept;

/// The words for a sycl::errc.
const char* weft_sycl_explain(int code) noexcept;
/// Always fails, since `offset` and `size` leave `whole`.
Result weft_sycl_refuse_range(int dimension, std::size_t offset, std::size_t size,
                              std::size_t whole) noexcept;
[[noreturn]] void weft_sycl_only_in_kernels() noexcept;
}
#pragma GCC visibility pop

}  // namespace sycl::detail::abi

using sycl::detail::abi::weft_sycl_only_in_kernels;
