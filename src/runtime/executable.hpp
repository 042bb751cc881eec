#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "core/device.hpp"
#include "image/request.hpp"

namespace weft::runtime {

/// A program's kernels on one device, by name. A library may hold hundreds, of which an application
/// takes a few. So an image may come without code, which is then made for those that are asked for.
class Executable {
 public:
  /// Lets the reply to `request` come without code, if that is likely to save time on `device`.
  static void allow_deferral(image::Request& request, const core::Device& device);

  Executable(core::Device& device, std::shared_ptr<const image::Image> image);

  /// Null if the program has no such kernel. It may run the compiler, and fails if that does.
  [[nodiscard]] std::shared_ptr<const core::Kernel> kernel(const std::string& name);
  /// Compiles whatever is left, and gives the image with all its code.
  std::shared_ptr<const image::Image> complete();

 private:
  [[nodiscard]] image::Image compile(const std::string& only_kernel) const;
  void load(const image::Image& image);
  void compile_all();

  core::Device& device_;
  std::mutex mutex_;
  std::shared_ptr<const image::Image> image_;
  std::unordered_map<std::string, std::shared_ptr<const core::Kernel>> kernels_;
  std::size_t single_builds_left_;
};

}  // namespace weft::runtime
