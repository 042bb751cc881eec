// Requests for SYCL sources that need no headers, and so compile in milliseconds.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "compiler/support/built_program.hpp"

namespace weft::test {

/// What the compiler expects of the headers. `run<Name>(function)` makes a kernel.
inline constexpr const char* small_sycl = R"(# 1 "sycl.hpp" 3
extern "C" {
void __weft_sycl_kernel(const char*, const char*, const char*, bool);
void __weft_specialise(const char*, void*, unsigned long);
__attribute__((const)) unsigned long __weft_global_id(int);
__attribute__((const)) unsigned __weft_architecture();
}
namespace sycl {
enum class aspect { cpu, gpu, fp16 };
template <class> struct is_device_copyable { static constexpr bool value = false; };
namespace detail {
template <class...> struct Key;
template <class Body> struct alignas(Body) Closure { unsigned char bytes[sizeof(Body)]; };
template <class Function> constexpr const char* place_of() { return __PRETTY_FUNCTION__; }
template <class Name, class Function, class Body>
[[clang::sycl_kernel_entry_point(Key<Name, Body>)]] void enter(Closure<Body> closure) {
  __weft_sycl_kernel(__builtin_sycl_unique_stable_name(Key<Name, Body>),
                     __builtin_sycl_unique_stable_name(Key<Name>), place_of<Function>(),
                     requires { typename Body::Hierarchical; });
  (*reinterpret_cast<const Body*>(&closure))();
}
}
}
template <class Name, class Function> void run(const Function&) {
  sycl::detail::enter<Name, Function, Function>({});
}
template <class Function> void run(const Function& function) { run<Function, Function>(function); }
# 1 "test.cpp"
)";

inline image::Request sycl_request(const std::string& source) {
  return {.target = image::host_cpu_target(),
          .report = true,
          .sycl = image::SyclUnit{{"test.cpp", small_sycl + source}, {"-std=c++20"}}};
}

inline image::Reply built(const image::Request& request) {
  image::Reply reply = compile(request);
  EXPECT_EQ(reply.verdict, image::Verdict::built) << reply.log;
  return reply;
}

inline std::string errors_of(const std::string& source) {
  const image::Reply reply = compile(sycl_request(source));
  EXPECT_EQ(reply.verdict, image::Verdict::failed);
  return reply.log;
}

inline std::string ptx_of(const std::string& source) {
  image::Request request = sycl_request(source);
  request.gpu = {80};
  return built(request).image.gpu.value_or(image::GpuCode()).ptx;
}

/// What one work-item of a kernel that captures only an `int*` writes there.
inline int result_of(const image::Request& request, std::string_view kernel) {
  int result = 0;
  BuiltProgram(request).run(kernel, {}, {&result});
  return result;
}

}  // namespace weft::test
