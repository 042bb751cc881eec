#pragma once

#include "image/cpu_abi.hpp"

namespace weft::cpu {

/// Those of image::CpuServices that only code with checks calls. They lead to its turn's Checker.
struct CheckServices {
  static void start_checks(const image::CpuLaunch* launch, const image::CheckedKernel* kernel);
  static void start_group(const image::CpuLaunch* launch, std::uint64_t x, std::uint64_t y,
                          std::uint64_t z);
  static std::uint64_t check_access(const image::CpuLaunch* launch, const image::CheckSite* site,
                                    std::uint64_t lanes, std::uint64_t item, std::uint64_t address,
                                    std::int64_t address_stride, std::uint64_t value,
                                    std::int64_t value_stride, std::uint64_t root,
                                    std::uint64_t bytes);
  static void check_note(const image::CpuLaunch* launch, const image::CheckSite* site,
                         std::uint64_t lanes, std::uint64_t item, std::uint64_t word,
                         std::int64_t word_stride);
  /// Only code with checks asks `meet` for a plain barrier.
  static void pass_barrier(const image::CpuLaunch* launch);

 private:
  /// No exception can pass through a kernel.
  static auto serve(const image::CpuLaunch* launch, const auto& work);
};

}  // namespace weft::cpu
