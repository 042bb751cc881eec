#pragma once

#include <llvm/IR/IRBuilder.h>

#include <cstddef>
#include <optional>

#include "compiler/ir/intrinsics.hpp"
#include "image/cpu_abi.hpp"

/// Calls of the functions in image::CpuServices.
namespace weft::spmd {

struct Service {
  std::size_t offset;
  llvm::StringLiteral name;  ///< For reports.
};

namespace service {
inline constexpr Service clock{offsetof(image::CpuServices, clock), "clock"};
inline constexpr Service meet{offsetof(image::CpuServices, meet), "meeting"};
inline constexpr Service run_fibres{offsetof(image::CpuServices, run_fibres), "fibres"};
inline constexpr Service suspend{offsetof(image::CpuServices, suspend), "wait"};
inline constexpr Service trap{offsetof(image::CpuServices, trap), "trap"};
inline constexpr Service start_checks{offsetof(image::CpuServices, start_checks), "check"};
inline constexpr Service start_group{offsetof(image::CpuServices, start_group), "check"};
inline constexpr Service check_access{offsetof(image::CpuServices, check_access), "check"};
inline constexpr Service check_note{offsetof(image::CpuServices, check_note), "check"};
}  // namespace service

llvm::CallInst* call_service(llvm::IRBuilderBase& builder, llvm::Value* launch, Service service,
                             llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments);

/// The call that does the work of `intrinsic`, in a function with a work-item's parameters.
llvm::CallInst* serve(llvm::CallInst& call, ir::Intrinsic intrinsic);

/// The name of the service, if that is what `call` calls.
std::optional<llvm::StringRef> service_called(const llvm::CallInst& call);
bool calls(const llvm::Instruction& instruction, Service service);

inline bool reads_clock(const llvm::Instruction& instruction) {
  return calls(instruction, service::clock);
}

}  // namespace weft::spmd
