#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <span>
#include <string>
#include <vector>

#include "image/cpu_target.hpp"
#include "image/request.hpp"

namespace weft::cpu {

struct LoweredKernels {
  std::vector<image::NativeKernel> kernels;
  std::string report;
};

/// Is told the name of each pass that has run.
using PassObserver = llvm::function_ref<void(std::string_view)>;

/// Turns kernels, which describe one work-item, into optimised functions that run whole groups.
///
/// In:  linked, unoptimised kernel IR with the triple and data layout of `machine`.
/// Out: an image::CpuEntry for each of `kernels`. Of Weft's intrinsics only math calls are left.
/// For Purpose::checking, check::preserve_source must have run.
/// `lanes` forces a vector width, and 0 leaves it to the cost model.
LoweredKernels lower_kernels(llvm::Module& module, std::span<const image::Kernel> kernels,
                             llvm::TargetMachine& machine, image::CpuTarget target, unsigned lanes,
                             image::Purpose purpose, PassObserver observer = {});

}  // namespace weft::cpu
