// The ways to a buffer's elements, for commands and for the host.
#pragma once

#include <sycl/memory/local_accessor.hpp>

namespace sycl {
namespace detail {

template <class Tag>
struct TagMeaning {};
template <access_mode Mode>
struct TagMeaning<mode_tag_t<Mode>> {
  static constexpr access_mode mode = Mode;
  static constexpr target where = target::device;
};
template <access_mode Mode, target Target>
struct TagMeaning<mode_target_tag_t<Mode, Target>> {
  static constexpr access_mode mode = Mode;
  static constexpr target where = Target;
};

// After its buffer, a constructor may take a handler, a range and an offset, and then a tag. Each
// form has those parameters, and then the arguments that they stand for.
// clang-format off
#define __WEFT_HOST_FORMS(FORM, D)                                                           \
  FORM((), nullptr, nullptr, {})                                                             \
  FORM((, detail::Given<range<D>> part), nullptr, &part, {})                                 \
  FORM((, detail::Given<range<D>> part, detail::Given<id<D>> offset), nullptr, &part, offset)
#define __WEFT_COMMAND_FORMS(FORM, D)                                                        \
  FORM((, handler& group), &group, nullptr, {})                                              \
  FORM((, handler& group, detail::Given<range<D>> part), &group, &part, {})                  \
  FORM((, handler& group, detail::Given<range<D>> part, detail::Given<id<D>> offset),        \
       &group, &part, offset)
// clang-format on

template <class Self, class T, int Dimensions, access_mode Mode, target Target>
class BufferAccessor
    : public Elements<Self, ValueIn<T, Mode>, Element<ValueIn<T, Mode>, Mode, space_of(Target)>,
                      BufferWindow<Dimensions == 0 ? 1 : Dimensions>, Dimensions> {
  static_assert(!std::is_const_v<T> || Mode == access_mode::read,
                "an accessor to const elements must have access_mode::read");
  static_assert(Target < target::image, "Weft has SYCL 2020's images, and not those of 1.2.1");

  using Value = ValueIn<T, Mode>;
  static constexpr int rank = Dimensions == 0 ? 1 : Dimensions;

  template <class Stored>
  using IfHolds = std::enable_if_t<std::is_same_v<Stored, std::remove_const_t<T>> ||
                                   std::is_same_v<Stored, Value>>;
  template <class Tag>
  using IfAgrees = std::enable_if_t<TagMeaning<Tag>::mode == Mode>;

 protected:
  template <class Other, access_mode OtherMode>
  using IfReadOnlyFormOf =
      std::enable_if_t<Mode == access_mode::read && std::is_same_v<const Other, const T> &&
                       (OtherMode == access_mode::read_write ||
                        (OtherMode == access_mode::read && !std::is_same_v<Other, T>))>;

 public:
  using BufferAccessor::Elements::operator=;

  BufferAccessor() = default;

#define __WEFT_CONSTRUCTORS(parameters, ...)                                           \
  template <class Stored, class Allocator, class = IfHolds<Stored>>                    \
  BufferAccessor(buffer<Stored, rank, Allocator>& whole __WEFT_SPREAD parameters,      \
                 const property_list& properties = {}) {                               \
    bind(object_of(whole), whole.get_range(), __VA_ARGS__, properties);                \
  }                                                                                    \
  template <class Stored, class Allocator, class Tag, class = IfHolds<Stored>,         \
            class = IfAgrees<Tag>>                                                     \
  BufferAccessor(buffer<Stored, rank, Allocator>& whole __WEFT_SPREAD parameters, Tag, \
                 const property_list& properties = {}) {                               \
    bind(object_of(whole), whole.get_range(), __VA_ARGS__, properties);                \
  }
  __WEFT_HOST_FORMS(__WEFT_CONSTRUCTORS, rank)
  __WEFT_COMMAND_FORMS(__WEFT_CONSTRUCTORS, rank)
#undef __WEFT_CONSTRUCTORS

  __WEFT_THIN id<rank> get_offset() const { return this->window_.offset; }
  bool is_placeholder() const {
    return this->object() != nullptr && ask<bool>(this->object(), "is_placeholder");
  }

  __WEFT_THIN auto get_pointer() const noexcept {
    if constexpr (Target == target::device) {
      return global_ptr<Value>(this->start());
    } else if constexpr (Target == target::constant_buffer) {
      return constant_ptr<T>(const_cast<T*>(this->start()));
    } else {
      return this->start();
    }
  }

 private:
  void bind(abi::Object* source, const range<rank>& whole, handler* group, const range<rank>* part,
            const id<rank>& offset, const property_list& properties) {
    constexpr bool discards =
        Mode == access_mode::discard_write || Mode == access_mode::discard_read_write;
    constexpr auto kind = Target == target::host_buffer ? abi::Access::Kind::host
                          : Target == target::host_task ? abi::Access::Kind::host_task
                                                        : abi::Access::Kind::device;
    BufferWindow<rank>& window = this->window_;
    window.whole = whole;
    window.part = part != nullptr ? *part : whole;
    window.offset = offset;
    if (Dimensions == 0 && whole.size() != 0) window.part[0] = 1;
    require_inside(whole, window.part, offset);
    const abi::Access access{kind, Mode != access_mode::read, discards, window.region(sizeof(T))};
    window.binding = Binding(get<abi::Accessor*>(abi::weft_sycl_make_accessor, source,
                                                 group_of(group), &access, lend(properties).get()));
  }
};

}  // namespace detail

template <class DataT, int Dimensions, access_mode Mode, target Target,
          access::placeholder Placeholder>
class accessor
    : public detail::BufferAccessor<accessor<DataT, Dimensions, Mode, Target, Placeholder>, DataT,
                                    Dimensions, Mode, Target> {
  using Base = detail::BufferAccessor<accessor, DataT, Dimensions, Mode, Target>;

 public:
  template <access::decorated IsDecorated>
  using accessor_ptr =
      multi_ptr<detail::ValueIn<DataT, Mode>, detail::space_of(Target), IsDecorated>;

  using Base::Base;
  using Base::operator=;

  accessor() = default;
  template <class Other, access_mode OtherMode, access::placeholder OtherPlaceholder,
            class = typename Base::template IfReadOnlyFormOf<Other, OtherMode>>
  accessor(const accessor<Other, Dimensions, OtherMode, Target, OtherPlaceholder>& other) {
    this->window_ = detail::Inside::window(other);
  }
  /// SYCL 2020 gives that parameter no meaning.
  template <access::placeholder Other, class = std::enable_if_t<Other != Placeholder>>
  accessor(const accessor<DataT, Dimensions, Mode, Target, Other>& other) {
    this->window_ = detail::Inside::window(other);
  }

  template <access::decorated IsDecorated>
  __WEFT_THIN accessor_ptr<IsDecorated> get_multi_ptr() const noexcept {
    return accessor_ptr<IsDecorated>(this->start());
  }
};

template <class DataT, int Dimensions, access_mode Mode>
class host_accessor : public detail::BufferAccessor<host_accessor<DataT, Dimensions, Mode>, DataT,
                                                    Dimensions, Mode, target::host_buffer> {
  using Base = detail::BufferAccessor<host_accessor, DataT, Dimensions, Mode, target::host_buffer>;

 public:
  using Base::Base;
  using Base::operator=;

  host_accessor() = default;
  template <class Other, access_mode OtherMode,
            class = typename Base::template IfReadOnlyFormOf<Other, OtherMode>>
  host_accessor(const host_accessor<Other, Dimensions, OtherMode>& other) {
    this->window_ = detail::Inside::window(other);
  }
};

#define __WEFT_GUIDES(parameters, ...)                                                        \
  template <class T, int D, class Allocator>                                                  \
  accessor(buffer<T, D, Allocator>& __WEFT_SPREAD parameters, const property_list& = {})      \
      -> accessor<T, D>;                                                                      \
  template <class T, int D, class Allocator, class Tag>                                       \
  accessor(buffer<T, D, Allocator>& __WEFT_SPREAD parameters, Tag, const property_list& = {}) \
      -> accessor<T, D, detail::TagMeaning<Tag>::mode, detail::TagMeaning<Tag>::where>;
__WEFT_HOST_FORMS(__WEFT_GUIDES, D)
__WEFT_COMMAND_FORMS(__WEFT_GUIDES, D)
#undef __WEFT_GUIDES

#define __WEFT_GUIDES(parameters, ...)                                                        \
  template <class T, int D, class Allocator>                                                  \
  host_accessor(buffer<T, D, Allocator>& __WEFT_SPREAD parameters, const property_list& = {}) \
      -> host_accessor<T, D>;                                                                 \
  template <class T, int D, class Allocator, access_mode Mode>                                \
  host_accessor(buffer<T, D, Allocator>& __WEFT_SPREAD parameters, mode_tag_t<Mode>,          \
                const property_list& = {}) -> host_accessor<T, D, Mode>;
__WEFT_HOST_FORMS(__WEFT_GUIDES, D)
#undef __WEFT_GUIDES

#undef __WEFT_COMMAND_FORMS
#undef __WEFT_HOST_FORMS

}  // namespace sycl

template <class T, int Dimensions, sycl::access_mode Mode, sycl::target Target,
          sycl::access::placeholder Placeholder>
struct std::hash<sycl::accessor<T, Dimensions, Mode, Target, Placeholder>>
    : sycl::detail::HashByObject<sycl::accessor<T, Dimensions, Mode, Target, Placeholder>> {};
template <class T, int Dimensions, sycl::access_mode Mode>
struct std::hash<sycl::host_accessor<T, Dimensions, Mode>>
    : sycl::detail::HashByObject<sycl::host_accessor<T, Dimensions, Mode>> {};
