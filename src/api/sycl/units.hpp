#pragma once

#include <deque>
#include <set>
#include <unordered_map>

#include "api/sycl/kernel_id.hpp"

/// The device code of the program's source files.
namespace weft::sycl {

class Unit {
 public:
  explicit Unit(const abi::Unit& stored) : stored_(&stored) {}

  [[nodiscard]] bool is(const abi::Unit* stored) const { return stored_ == stored; }
  /// These decode the images at their first call.
  std::deque<KernelId>& kernels();
  /// The functions that it offers to other files.
  const std::optional<image::Image>& library();

  /// The files whose functions its kernels call, however indirectly.
  struct Providers {
    std::vector<Unit*> units;
    std::string missing;  ///< A function that none has.
  };
  Providers providers();

  void add_host_kernel(const char* key, const char* place);
  /// The kernel that the host's pass means.
  KernelId& find(const abi::Kernel& wanted);
  std::shared_ptr<const core::Kernel> load(const KernelId& kernel, core::Device& device,
                                           std::vector<image::Specialisation> constants);

 private:
  void decode();
  bool is_renumbered(const std::string& likeness);
  core::Program build(core::Device& device, image::Request request);

  const abi::Unit* stored_;
  std::once_flag is_decoded_;
  image::Image image_;
  std::optional<image::Image> library_;
  std::deque<KernelId> kernels_;
  std::unordered_map<std::string_view, KernelId*> by_key_;
  std::mutex mutex_;
  std::map<const core::Device*, core::Program> programs_;
  std::mutex host_mutex_;
  std::vector<std::pair<const char*, const char*>> unchecked_;  ///< The host's keys and places.
  std::set<std::string> renumbered_;
};

KernelId& find_kernel(const abi::Kernel& wanted);
std::vector<KernelId*> all_kernels();

}  // namespace weft::sycl
