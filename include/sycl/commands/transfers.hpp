// A handler's explicit memory operations.
#pragma once

#include <sycl/ext/oneapi/bindless/copies.hpp>
#include <sycl/memory/buffer.hpp>

#define SYCL_EXT_ONEAPI_MEMCPY2D 1

namespace sycl::detail {

class Transfers {
  using Kind = abi::Transfer::Kind;
  template <class Accessor>
  using IfAccessor = std::enable_if_t<owner_kind<Accessor> == Owner::accessor>;

 public:
  void memcpy(void* to, const void* from, size_t bytes) {
    transfer(Kind::copy, rows(to, bytes, 1, bytes), rows(from, bytes, 1, bytes));
  }
  template <class T>
  void copy(const T* from, T* to, size_t count) {
    memcpy(to, from, count * sizeof(T));
  }
  void memset(void* to, int value, size_t bytes) {
    fill(to, static_cast<unsigned char>(value), bytes);
  }
  template <class T>
  void fill(void* to, const T& pattern, size_t count) {
    ext_oneapi_fill2d(to, count, pattern, count, 1);
  }
  void prefetch(const void* start, size_t bytes) {
    transfer(Kind::prefetch, rows(start, bytes, 1, bytes));
  }
  void mem_advise(const void* start, size_t bytes, int advice) {
    transfer(Kind::advise, rows(start, bytes, 1, bytes), {}, advice);
  }

  template <class From, class T, class = IfAccessor<From>>
  void copy(const From& from, T* to) {
    transfer(Kind::copy, like(from, to), region_of(from));
  }
  template <class From, class T, class = IfAccessor<From>>
  void copy(const From& from, std::shared_ptr<T> to) {
    transfer(Kind::copy, like(from, to.get()), region_of(from), 0, owned(to));
  }
  template <class T, class To, class = IfAccessor<To>>
  void copy(const T* from, const To& to) {
    transfer(Kind::copy, region_of(to), like(to, from));
  }
  template <class T, class To, class = IfAccessor<To>>
  void copy(std::shared_ptr<T> from, const To& to) {
    transfer(Kind::copy, region_of(to), like(to, from.get()), 0, owned(from));
  }
  template <class From, class To, class = IfAccessor<From>, class = IfAccessor<To>>
  void copy(const From& from, const To& to) {
    transfer(Kind::copy, region_of(to), region_of(from));
  }
  template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder Holder>
  void update_host(const accessor<T, Dimensions, Mode, Target, Holder>& of) {
    transfer(Kind::update_host, region_of(of));
  }
  template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder Holder>
  void fill(const accessor<T, Dimensions, Mode, Target, Holder>& to, const Given<T>& pattern) {
    transfer(Kind::fill, region_of(to), bytes_in(pattern));
  }

  void ext_oneapi_memcpy2d(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                           size_t width, size_t height) {
    transfer(Kind::copy, rows(to, width, height, to_pitch), rows(from, width, height, from_pitch));
  }
  template <class T>
  void ext_oneapi_copy2d(const T* from, size_t from_pitch, T* to, size_t to_pitch, size_t width,
                         size_t height) {
    ext_oneapi_memcpy2d(to, to_pitch * sizeof(T), from, from_pitch * sizeof(T), width * sizeof(T),
                        height);
  }
  void ext_oneapi_memset2d(void* to, size_t pitch, int value, size_t width, size_t height) {
    ext_oneapi_fill2d(to, pitch, static_cast<unsigned char>(value), width, height);
  }
  template <class T>
  void ext_oneapi_fill2d(void* to, size_t pitch, const T& pattern, size_t width, size_t height) {
    transfer(Kind::fill, rows(to, width * sizeof(T), height, pitch * sizeof(T)), bytes_in(pattern));
  }

#define __WEFT_COPY(parameters, ...) \
  void ext_oneapi_copy parameters { copy_texels(__VA_ARGS__); }
  __WEFT_IMAGE_COPIES(__WEFT_COPY)
#undef __WEFT_COPY

 protected:
  friend Inside;
  friend queue;

  explicit Transfers(Handle group) : group_(std::move(group)) {}
  abi::Object* object() const { return group_.get(); }

 private:
  static abi::Region rows(const void* start, size_t width, size_t height, size_t pitch) {
    return {nullptr, reinterpret_cast<std::uintptr_t>(start), pitch, 0, {width, height, 1}};
  }
  template <class T>
  static abi::Region bytes_in(const T& value) {
    return rows(__builtin_addressof(value), sizeof(T), 1, sizeof(T));
  }
  template <class Accessor>
  static abi::Region region_of(const Accessor& of) {
    return Inside::window(of).region(sizeof(typename Accessor::value_type));
  }
  template <class Accessor>
  static abi::Region like(const Accessor& model, const void* start) {
    return rows(start, model.byte_size(), 1, model.byte_size());
  }

  void copy_texels(const ImageCopy& copy) {
    if (texel_bytes(copy.from) != texel_bytes(copy.to)) {
      raise(errc::invalid, "the two images have texels of different sizes");
    }
    transfer(Kind::copy, part_of(copy.to, copy.to_offset, copy.size),
             part_of(copy.from, copy.from_offset, copy.size));
  }

  void transfer(Kind kind, const abi::Region& to, const abi::Region& from = {}, int advice = 0,
                abi::Owned keeper = {}) {
    const abi::Transfer transfer{kind, to, from, advice, keeper};
    check(abi::weft_sycl_transfer(object(), &transfer));
  }

  Handle group_;
};

}  // namespace sycl::detail
