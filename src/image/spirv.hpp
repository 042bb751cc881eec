#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft::image {

/// As much of a SPIR-V module as it takes to give its specialisation constants their values.
class SpirvModule {
 public:
  /// Fails with Cause::invalid_value unless `bytes` are a header and whole instructions.
  explicit SpirvModule(std::string_view bytes);

  /// The bytes of the constant's value, or 0 if the module has no such constant.
  [[nodiscard]] std::size_t size_of_constant(std::uint32_t id) const;
  /// `value` has that size.
  void specialise(std::uint32_t id, std::span<const std::byte> value);

  [[nodiscard]] std::string bytes() const;

 private:
  struct Constant {
    std::size_t instruction;  ///< The index of its first word.
    std::size_t bytes;
    bool is_signed;
  };

  std::vector<std::uint32_t> words_;
  std::multimap<std::uint32_t, Constant> constants_;
};

}  // namespace weft::image
