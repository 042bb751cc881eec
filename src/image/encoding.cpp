#include "image/encoding.hpp"

#include <algorithm>
#include <concepts>
#include <limits>
#include <tuple>
#include <type_traits>

#include "base/error.hpp"
#include "image/wire.hpp"

namespace weft::image {
namespace {

// A record is a blob of its fields in the order below. Users keep images, so only ever append, to
// these lists and to the enumerations: a reader skips the fields that it does not know, and leaves
// those that an older writer lacked at their defaults.
template <class Record>
constexpr auto fields = nullptr;

template <>
constexpr std::tuple fields<Argument>{
    &Argument::kind,         &Argument::offset,   &Argument::size,        &Argument::name,
    &Argument::type_name,    &Argument::is_const, &Argument::is_restrict, &Argument::is_volatile,
    &Argument::texture_type, &Argument::is_read,  &Argument::is_written};
template <>
constexpr std::tuple fields<SyclKernel>{&SyclKernel::key,
                                        &SyclKernel::name,
                                        &SyclKernel::place,
                                        &SyclKernel::required_dimensions,
                                        &SyclKernel::required_sub_group_size,
                                        &SyclKernel::aspects,
                                        &SyclKernel::constants,
                                        &SyclKernel::is_hierarchical};
template <>
constexpr std::tuple fields<Kernel>{&Kernel::name,           &Kernel::arguments,
                                    &Kernel::argument_bytes, &Kernel::required_group_shape,
                                    &Kernel::attributes,     &Kernel::most_group_items,
                                    &Kernel::sycl,           &Kernel::allows_partial_groups};
template <>
constexpr std::tuple fields<Variable>{&Variable::name, &Variable::kind, &Variable::bytes,
                                      &Variable::initial};
template <>
constexpr std::tuple fields<NativeKernel>{&NativeKernel::symbol,
                                          &NativeKernel::lanes,
                                          &NativeKernel::local_bytes,
                                          &NativeKernel::frame_bytes_per_group,
                                          &NativeKernel::frame_bytes_per_item,
                                          &NativeKernel::private_bytes,
                                          &NativeKernel::fuses_groups,
                                          &NativeKernel::stack_bytes,
                                          &NativeKernel::strides_over_grid,
                                          &NativeKernel::library_local_bytes,
                                          &NativeKernel::runs_on_fibres};
template <>
constexpr std::tuple fields<NativeCode>{&NativeCode::abi_version, &NativeCode::target,
                                        &NativeCode::shared_object, &NativeCode::kernels};
template <>
constexpr std::tuple fields<GpuTarget>{&GpuTarget::capability, &GpuTarget::is_specific};
template <>
constexpr std::tuple fields<GpuKernel>{&GpuKernel::symbol, &GpuKernel::library_local_bytes};
template <>
constexpr std::tuple fields<GpuCode>{&GpuCode::abi_version, &GpuCode::target, &GpuCode::ptx,
                                     &GpuCode::kernels};
template <>
constexpr std::tuple fields<GpuVariant>{&GpuVariant::target, &GpuVariant::ir};
template <>
constexpr std::tuple fields<Image>{
    &Image::stage,     &Image::ir,          &Image::kernels,
    &Image::native,    &Image::variables,   &Image::compute_capability,
    &Image::gpu,       &Image::exports,     &Image::imports,
    &Image::constants, &Image::gpu_variant, &Image::global_bytes};
template <>
constexpr std::tuple fields<SourceFile>{&SourceFile::name, &SourceFile::text};
template <>
constexpr std::tuple fields<CudaUnit>{&CudaUnit::bitcode, &CudaUnit::compute_capability};
template <>
constexpr std::tuple fields<SyclUnit>{&SyclUnit::source, &SyclUnit::flags,
                                      &SyclUnit::is_only_for_gpus};
template <>
constexpr std::tuple fields<Specialisation>{&Specialisation::key, &Specialisation::value};
template <>
constexpr std::tuple fields<Request>{
    &Request::source,    &Request::headers,     &Request::inputs,
    &Request::options,   &Request::stage,       &Request::target,
    &Request::lanes,     &Request::listing,     &Request::report,
    &Request::cuda,      &Request::gpu,         &Request::sycl,
    &Request::constants, &Request::only_kernel, &Request::ptx,
    &Request::purpose,   &Request::spir,        &Request::defers_from_kernels};
template <>
constexpr std::tuple fields<Dependency>{&Dependency::path, &Dependency::hash};
template <>
constexpr std::tuple fields<Reply>{&Reply::verdict,      &Reply::log,       &Reply::image,
                                   &Reply::dependencies, &Reply::cacheable, &Reply::listing,
                                   &Reply::report,       &Reply::library,   &Reply::lowered_names};

template <class T>
constexpr T largest = std::numeric_limits<T>::max();
template <>
constexpr ArgumentKind largest<ArgumentKind> = ArgumentKind::sampler;
template <>
constexpr VariableKind largest<VariableKind> = VariableKind::managed;
template <>
constexpr CpuTarget largest<CpuTarget> = CpuTarget::sve512;
template <>
constexpr Stage largest<Stage> = Stage::executable;
template <>
constexpr Listing largest<Listing> = Listing::ptx_module;
template <>
constexpr Purpose largest<Purpose> = Purpose::checking;
template <>
constexpr Verdict largest<Verdict> = Verdict::failed;

constexpr wire::Kind image_kind{"WFTI", "kernel image"};
constexpr wire::Kind request_kind{"WFTQ", "compile request"};
constexpr wire::Kind reply_kind{"WFTR", "compiler reply"};

template <class T>
concept Number = std::unsigned_integral<T> || std::is_enum_v<T>;
template <class T>
concept Record = !std::is_null_pointer_v<decltype(fields<T>)>;

class Writer {
 public:
  template <Record T>
  static std::string fields_of(const T& record) {
    Writer writer;
    std::apply([&](auto... field) { (writer.put(record.*field), ...); }, fields<T>);
    return std::move(writer.out_);
  }

 private:
  void put(Number auto number) { wire::put_number(out_, static_cast<std::uint64_t>(number)); }
  void put(const std::string& text) { wire::put_blob(out_, text); }
  void put(const Record auto& record) { put(fields_of(record)); }

  void put(const GroupShape& shape) {
    for (const std::uint32_t extent : shape) {
      put(extent);
    }
  }

  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) {
      put(*value);
    }
  }

  template <class T>
  void put(const std::vector<T>& items) {
    put(items.size());
    for (const T& item : items) {
      put(item);
    }
  }

  std::string out_;
};

/// The runtime indexes with these values, so even an image with a good checksum must have them.
void check(const Image& image) {
  for (const Kernel& kernel : image.kernels) {
    if (std::ranges::any_of(kernel.arguments, [&](const Argument& argument) {
          return std::uint64_t{argument.offset} + argument.size > kernel.argument_bytes;
        })) {
      wire::fail_as_damaged("an argument lies outside its kernel's block");
    }
  }
  if (std::ranges::any_of(image.variables, [](const Variable& variable) {
        return variable.initial.size() > variable.bytes;
      })) {
    wire::fail_as_damaged("a variable is smaller than its initial value");
  }
  if (image.native && (image.native->kernels.size() != image.kernels.size() ||
                       std::ranges::count(image.native->kernels, 0U, &NativeKernel::lanes) != 0)) {
    wire::fail_as_damaged("its native code does not match its kernels");
  }
  if (image.gpu && image.gpu->kernels.size() != image.kernels.size()) {
    wire::fail_as_damaged("its PTX does not match its kernels");
  }
}

class Reader {
 public:
  template <Record T>
  static T from_fields(std::string_view bytes) {
    Reader reader(bytes);
    T record;
    std::apply([&](auto... field) { (reader.take_if_present(record.*field), ...); }, fields<T>);
    if constexpr (std::same_as<T, Image>) {
      check(record);
    }
    return record;
  }

 private:
  explicit Reader(std::string_view bytes) : in_(bytes) {}

  void take_if_present(auto& field) {
    if (!in_.empty()) {
      take(field);
    }
  }

  template <Number T>
  void take(T& number) {
    number = static_cast<T>(wire::take_number(in_, static_cast<std::uint64_t>(largest<T>)));
  }

  void take(std::string& text) { text = wire::take_blob(in_); }

  template <Record T>
  void take(T& record) {
    record = from_fields<T>(wire::take_blob(in_));
  }

  void take(GroupShape& shape) {
    for (std::uint32_t& extent : shape) {
      take(extent);
    }
  }

  template <class T>
  void take(std::optional<T>& value) {
    if (wire::take_number(in_, 1) != 0) {
      take(value.emplace());
    }
  }

  template <class T>
  void take(std::vector<T>& items) {
    for (std::uint64_t left = wire::take_number(in_, in_.size()); left > 0; --left) {
      take(items.emplace_back());
    }
  }

  std::string_view in_;
};

}  // namespace

std::string encode(const Image& image) {
  return wire::seal(image_kind, format_version, Writer::fields_of(image));
}

std::string encode(const Request& request) {
  return wire::seal(request_kind, format_version, Writer::fields_of(request));
}

std::string encode(const Reply& reply) {
  return wire::seal(reply_kind, format_version, Writer::fields_of(reply));
}

Image decode_image(std::string_view bytes) {
  return Reader::from_fields<Image>(wire::unseal(image_kind, format_version, bytes));
}

std::size_t size_of_image(std::string_view start) {
  if (!start.starts_with(image_kind.magic)) {
    fail(Cause::invalid_image,
         "its device code was not built for Weft. Build it again with weftcc");
  }
  return wire::sealed_size(image_kind, start);
}

std::string_view image_at(const void* start) {
  const auto* bytes = static_cast<const char*>(start);
  return {bytes, size_of_image({bytes, wire::longest_header})};
}

Request decode_request(std::string_view bytes) {
  return Reader::from_fields<Request>(wire::unseal(request_kind, format_version, bytes));
}

Reply decode_reply(std::string_view bytes) {
  return Reader::from_fields<Reply>(wire::unseal(reply_kind, format_version, bytes));
}

}  // namespace weft::image
