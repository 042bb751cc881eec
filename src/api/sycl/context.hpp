#pragma once

#include "api/sycl/platform.hpp"

namespace weft::sycl {

class Context final : public Object {
 public:
  Context(std::vector<Device*> members, Callback handler, const abi::Properties& properties);

  Answer ask(std::string_view name, Object* other) override;
  [[nodiscard]] bool has(const Device& device) const;
  void require_member(const Device& device) const;

  const std::vector<Device*> devices;
  const Callback handler;

 private:
  Properties properties_;
};

}  // namespace weft::sycl
