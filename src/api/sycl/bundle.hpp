#pragma once

#include "api/sycl/context.hpp"
#include "api/sycl/units.hpp"

namespace weft::sycl {

/// Some kernels, for some devices. Its state is the headers' concern: only an executable bundle
/// does anything, which is to load its kernels as it is made.
class Bundle final : public Object {
 public:
  Answer ask(std::string_view name, Object* other) override;
  [[nodiscard]] bool has(const KernelId& kernel) const;
  [[nodiscard]] bool is_for(const Device& device) const;

  Ref<Context> context;
  std::vector<Device*> devices;
  std::vector<KernelId*> kernels;
  Constants constants;
};

/// What sycl::kernel refers to.
Ref<Object> make_kernel_object(Bundle& bundle, KernelId& kernel);

}  // namespace weft::sycl
