#include "compiler/cpu/entry_point.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>

#include <cstddef>

#include "compiler/cpu/control.hpp"
#include "compiler/cpu/sweep.hpp"
#include "compiler/spmd/parameters.hpp"
#include "image/cpu_abi.hpp"

namespace weft::cpu {

using namespace llvm;
namespace parameter = spmd::parameter;
using Query = ir::Intrinsic;
using image::CpuLaunch;

namespace {

/// Groups of several rows that may reuse cache lines are fused only up to rows of this length.
constexpr unsigned tile_width = 64;

/// Room to align memory further than the device does.
std::uint64_t slack(const spmd::Layout& layout) {
  return std::max<std::uint64_t>(layout.alignment().value(), image::memory_alignment) -
         image::memory_alignment;
}

class EntryBuilder {
 public:
  explicit EntryBuilder(const spmd::Kernel& kernel)
      : kernel_(kernel), builder_(kernel.function->getContext()) {}

  Function* build() {
    declare();
    group_.arguments.resize(parameter::first_argument, builder_.getInt64(0));
    read_launch();
    read_arguments();
    emit_groups();
    builder_.CreateRetVoid();
    return entry_;
  }

 private:
  enum EntryParameter : std::uint8_t { launch, arguments, local, frame, first, count };

  void declare() {
    Function& item = *kernel_.function;
    Type* pointer = builder_.getPtrTy();
    Type* size = builder_.getInt64Ty();
    auto* type = FunctionType::get(builder_.getVoidTy(),
                                   {pointer, pointer, pointer, pointer, size, size}, false);
    entry_ = Function::Create(type, GlobalValue::ExternalLinkage,
                              "weft_kernel_" + kernel_.info.name, item.getParent());
    entry_->addFnAttrs(AttrBuilder(item.getContext(), item.getAttributes().getFnAttrs()));
    const std::array names{"launch", "arguments", "local", "frame", "first", "count"};
    for (auto [argument, name] : zip(entry_->args(), names)) argument.setName(name);
    builder_.SetInsertPoint(BasicBlock::Create(item.getContext(), "entry", entry_));
  }

  Value*& passed(Query query, unsigned dimension) {
    return group_.arguments[parameter::of(query, dimension)];
  }

  Value* address_in(Value* memory, std::uint64_t offset) {
    return builder_.CreateInBoundsPtrAdd(memory, builder_.getInt64(offset));
  }

  Value* read(EntryParameter memory, std::size_t offset, Type* type) {
    return builder_.CreateAlignedLoad(type, address_in(entry_->getArg(memory), offset), Align());
  }

  Value* aligned(EntryParameter memory, const spmd::Layout& layout) {
    Value* start = entry_->getArg(memory);
    if (slack(layout) == 0) return start;
    Value* shortfall = builder_.CreateNeg(builder_.CreatePtrToInt(start, builder_.getInt64Ty()));
    return builder_.CreatePtrAdd(start,
                                 builder_.CreateAnd(shortfall, layout.alignment().value() - 1));
  }

  void read_launch() {
    Type* size = builder_.getInt64Ty();
    Type* word = builder_.getInt32Ty();
    const auto& required = kernel_.info.required_group_shape;
    for (const unsigned i : seq(3U)) {
      passed(Query::global_offset, i) =
          read(launch, offsetof(CpuLaunch, global_offset) + (8 * i), size);
      passed(Query::group_count, i) =
          read(launch, offsetof(CpuLaunch, group_count) + (8 * i), size);
      passed(Query::local_size, i) =
          required ? builder_.getInt64((*required)[i])
                   : builder_.CreateZExt(
                         read(launch, offsetof(CpuLaunch, group_shape) + (4 * i), word), size);
    }
    auto& values = group_.arguments;
    values[parameter::dimensions] = read(launch, offsetof(CpuLaunch, dimensions), word);
    values[parameter::print] = read(launch, offsetof(CpuLaunch, print), builder_.getPtrTy());
    values[parameter::print_sink] =
        read(launch, offsetof(CpuLaunch, print_sink), builder_.getPtrTy());
    values[parameter::frame] = aligned(frame, kernel_.frame);
    values[parameter::pitch] = builder_.getInt64(kernel_.lanes());
    values[parameter::carried] = builder_.CreateAlloca(kernel_.carried, nullptr, "carried");
    for (const unsigned region : seq(kernel_.regions.size())) clear_flag(region);

    const spmd::Assumptions& assumed = kernel_.assumptions;
    group_.may_vectorise =
        builder_.CreateICmpULE(read(launch, offsetof(CpuLaunch, largest_buffer_bytes), size),
                               builder_.getInt64(assumed.largest_buffer_bytes));
    if (assumed.global_x_fits_int) {
      Value* items =
          builder_.CreateMul(passed(Query::group_count, 0), passed(Query::local_size, 0));
      Value* end = builder_.CreateAdd(passed(Query::global_offset, 0), items);
      group_.may_vectorise = builder_.CreateAnd(
          group_.may_vectorise, builder_.CreateICmpULE(end, builder_.getInt64(1ULL << 31)));
    }
  }

  void read_arguments() {
    const auto next = [&] { return kernel_.function->getArg(group_.arguments.size()); };
    const auto push_local = [&](Value* address) {
      group_.arguments.push_back(builder_.CreateAddrSpaceCast(address, next()->getType()));
    };
    for (const image::Argument& argument : kernel_.info.arguments) {
      if (argument.kind == image::ArgumentKind::local_pointer) {
        push_local(builder_.CreatePtrAdd(entry_->getArg(local),
                                         read(arguments, argument.offset, builder_.getInt64Ty())));
      } else if (argument.kind == image::ArgumentKind::value && next()->getType()->isPointerTy()) {
        group_.arguments.push_back(address_in(entry_->getArg(arguments), argument.offset));
      } else {
        group_.arguments.push_back(read(arguments, argument.offset, next()->getType()));
      }
    }
    Value* variables = aligned(local, kernel_.local);
    for (const std::uint64_t offset : kernel_.local_offsets)
      push_local(address_in(variables, offset));
  }

  /// Splits the range of groups into rows, so that only those pay for a division.
  void emit_groups() {
    Value* end = builder_.CreateAdd(entry_->getArg(first), entry_->getArg(count));
    emit_loop(builder_, "group", entry_->getArg(first), end, [&](Value* number) {
      Value* across = passed(Query::group_count, 0);
      Value* row = builder_.CreateUDiv(number, across);
      place(1, builder_.CreateURem(row, passed(Query::group_count, 1)));
      place(2, builder_.CreateUDiv(row, passed(Query::group_count, 1)));
      Value* from = builder_.CreateURem(number, across);
      Value* length = least(builder_.CreateSub(end, number), builder_.CreateSub(across, from));
      Value* to = builder_.CreateAdd(from, length);
      Value* most_fused = count_fusable();
      emit_loop(builder_, "group.x", from, to, [&](Value* x) {
        place(0, x);
        Value* fused =
            most_fused ? least(most_fused, builder_.CreateSub(to, x)) : builder_.getInt64(1);
        group_.row_length = builder_.CreateMul(fused, passed(Query::local_size, 0));
        emit_regions();
        return builder_.CreateAdd(x, fused);
      });
      return builder_.CreateAdd(number, length);
    });
  }

  Value* least(Value* one, Value* other) {
    return builder_.CreateBinaryIntrinsic(Intrinsic::umin, one, other);
  }

  Value* count_fusable() {
    if (kernel_.observes_groups) return nullptr;
    Value* all = passed(Query::group_count, 0);
    if (!kernel_.reuses_tiles) return all;
    Value* width = passed(Query::local_size, 0);
    Value* rows = builder_.CreateMul(passed(Query::local_size, 1), passed(Query::local_size, 2));
    Value* in_tile =
        builder_.CreateUDiv(builder_.CreateAdd(width, builder_.getInt64(tile_width - 1)), width);
    return builder_.CreateSelect(builder_.CreateICmpEQ(rows, builder_.getInt64(1)), all, in_tile);
  }

  void place(unsigned dimension, Value* id) {
    passed(Query::group_id, dimension) = id;
    passed(Query::global_id, dimension) =
        builder_.CreateAdd(builder_.CreateMul(id, passed(Query::local_size, dimension)),
                           passed(Query::global_offset, dimension));
  }

  Value* waiting_flag(unsigned region) {
    return builder_.CreateStructGEP(kernel_.carried, group_.arguments[parameter::carried], region);
  }

  void clear_flag(unsigned region) {
    builder_.CreateStore(builder_.getFalse(), waiting_flag(region));
  }

  void emit_regions() {
    const auto starts = map_to_vector(seq(kernel_.regions.size()), [&](unsigned number) {
      return new_block(builder_, "region." + Twine(number));
    });
    BasicBlock* done = new_block(builder_, "group.done");
    const auto branch_to_first_waiting = [&](auto candidates, BasicBlock* otherwise) {
      for (const unsigned region : candidates) {
        BasicBlock* not_there = new_block(builder_, "choose");
        builder_.CreateCondBr(builder_.CreateLoad(builder_.getInt1Ty(), waiting_flag(region)),
                              starts[region], not_there);
        builder_.SetInsertPoint(not_there);
      }
      builder_.CreateBr(otherwise);
    };
    builder_.CreateBr(starts.front());

    // Work-items that wait at different barriers go on earliest first, to let the last catch up.
    BasicBlock* dispatch = nullptr;
    if (!kernel_.stays_together) {
      builder_.SetInsertPoint(dispatch = new_block(builder_, "dispatch"));
      branch_to_first_waiting(seq<unsigned>(1, starts.size()), done);
    }
    for (const auto [number, region] : enumerate(kernel_.regions)) {
      builder_.SetInsertPoint(starts[number]);
      const ArrayRef<unsigned> next = region.successors;
      if (dispatch) {
        clear_flag(number);
      } else {
        for (const unsigned successor : next) clear_flag(successor);
      }
      emit_sweep(builder_, kernel_, region, group_);
      if (dispatch) {
        builder_.CreateBr(dispatch);
      } else if (region.may_return || next.empty()) {
        branch_to_first_waiting(next, done);
      } else {
        branch_to_first_waiting(next.drop_back(), starts[next.back()]);
      }
    }
    builder_.SetInsertPoint(done);
  }

  const spmd::Kernel& kernel_;
  IRBuilder<> builder_;
  Function* entry_ = nullptr;
  Group group_;
};

}  // namespace

void build_entry_point(spmd::Kernel& kernel) {
  std::exchange(kernel.function, EntryBuilder(kernel).build())->eraseFromParent();
}

image::NativeKernel describe_entry_point(const spmd::Kernel& kernel) {
  const std::uint64_t frame = kernel.frame.bytes();
  // Without barriers, each vector is done with its block of the frame before the next starts.
  return {.symbol = kernel.function->getName().str(),
          .lanes = kernel.lanes(),
          .local_bytes = kernel.local.bytes() + slack(kernel.local),
          .frame_bytes_per_group =
              slack(kernel.frame) + (kernel.has_barriers() ? 0 : frame * kernel.lanes()),
          .frame_bytes_per_item = kernel.has_barriers() ? frame : 0,
          .private_bytes = frame,
          .fuses_groups = !kernel.observes_groups};
}

}  // namespace weft::cpu
