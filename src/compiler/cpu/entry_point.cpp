#include "compiler/cpu/entry_point.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>

#include <cstddef>

#include "compiler/cpu/control.hpp"
#include "compiler/cpu/launch_arguments.hpp"
#include "compiler/cpu/sweep.hpp"
#include "compiler/spmd/parameters.hpp"
#include "compiler/spmd/services.hpp"
#include "image/cpu_abi.hpp"

namespace weft::cpu {

using namespace llvm;
namespace parameter = spmd::parameter;
using Query = ir::Intrinsic;
using image::CpuLaunch;

namespace {

/// Groups of several rows that may reuse cache lines are fused only up to rows of this length.
constexpr unsigned tile_width = 64;

/// Groups that keep a frame for each work-item are fused up to so many, within so many bytes. The
/// frame then stays in the cache, and each array is still read for several pages at a time.
constexpr std::uint64_t most_fused_items = 16384;
constexpr std::uint64_t most_fused_frame_bytes = 128 << 10;

/// The work-items that the frame of fused groups has room for, beyond those of one group.
std::uint64_t fused_items(const spmd::Kernel& kernel) {
  if (kernel.observes_groups || !kernel.has_barriers()) return 0;
  const std::uint64_t fitting =
      most_fused_frame_bytes / std::max<std::uint64_t>(kernel.frame.bytes(), 1);
  return alignDown(std::min(most_fused_items, fitting), kernel.lanes());
}

class EntryBuilder {
 public:
  explicit EntryBuilder(const spmd::Kernel& kernel)
      : kernel_(kernel), entry_(declare_entry_point(kernel)), builder_(&entry_->getEntryBlock()) {}

  Function* build() {
    read_launch();
    emit_groups();
    builder_.CreateRetVoid();
    return entry_;
  }

 private:
  enum EntryParameter : std::uint8_t { launch, arguments, local, frame, first, count };

  Value*& passed(Query query, unsigned dimension) {
    return group_.arguments[parameter::of(query, dimension)];
  }

  void read_launch() {
    auto& values = group_.arguments;
    values = read_arguments(builder_, kernel_, entry_->getArg(launch), entry_->getArg(arguments),
                            entry_->getArg(local));
    values[parameter::frame] = aligned(builder_, entry_->getArg(frame), kernel_.frame);
    values[parameter::pitch] = builder_.getInt64(kernel_.lanes());
    values[parameter::carried] = builder_.CreateAlloca(kernel_.carried, nullptr, "carried");
    for (const unsigned region : seq(kernel_.regions.size())) clear_flag(region);
    if (any_of(kernel_.regions, [](const spmd::Region& region) { return region.meeting != 0; })) {
      clear_sites();
    }

    const spmd::Assumptions& assumed = kernel_.assumptions;
    group_.may_vectorise = builder_.CreateICmpULE(
        read(builder_, entry_->getArg(launch), offsetof(CpuLaunch, largest_buffer_bytes),
             builder_.getInt64Ty()),
        builder_.getInt64(assumed.largest_buffer_bytes));
    if (assumed.global_x_fits_int) {
      Value* items =
          builder_.CreateMul(passed(Query::group_count, 0), passed(Query::local_size, 0));
      Value* end = builder_.CreateAdd(passed(Query::global_offset, 0), items);
      group_.may_vectorise = builder_.CreateAnd(
          group_.may_vectorise, builder_.CreateICmpULE(end, builder_.getInt64(1ULL << 31)));
    }
  }

  Value* rows() {
    return builder_.CreateMul(passed(Query::local_size, 1), passed(Query::local_size, 2));
  }

  /// Up to the end of the last warp. Each meeting then clears those that it serves.
  void clear_sites() {
    Value* items = builder_.CreateAdd(builder_.CreateMul(passed(Query::local_size, 0), rows()),
                                      builder_.getInt64(image::warp_lanes));
    builder_.CreateMemSet(
        builder_.CreatePtrAdd(group_.arguments[parameter::exchange],
                              builder_.getInt64(offsetof(image::CpuExchange, site))),
        builder_.getInt8(0), builder_.CreateMul(items, builder_.getInt64(4)), Align(4));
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
        if (kernel_.checks) announce_group();
        emit_regions();
        return builder_.CreateAdd(x, fused);
      });
      return builder_.CreateAdd(number, length);
    });
  }

  void announce_group() {
    spmd::call_service(builder_, entry_->getArg(launch), spmd::service::start_group,
                       builder_.getVoidTy(),
                       {entry_->getArg(launch), passed(Query::group_id, 0),
                        passed(Query::group_id, 1), passed(Query::group_id, 2)});
  }

  Value* least(Value* one, Value* other) {
    return builder_.CreateBinaryIntrinsic(Intrinsic::umin, one, other);
  }

  Value* count_fusable() {
    if (kernel_.observes_groups) return nullptr;
    Value* all = passed(Query::group_count, 0);
    Value* width = passed(Query::local_size, 0);
    Value* one = builder_.getInt64(1);
    Value* is_row = builder_.CreateICmpEQ(rows(), one);
    if (kernel_.has_barriers()) {
      Value* fitting = builder_.CreateUDiv(builder_.getInt64(fused_items(kernel_)), width);
      return builder_.CreateSelect(
          is_row, builder_.CreateBinaryIntrinsic(Intrinsic::umax, fitting, one), one);
    }
    if (!kernel_.reuses_tiles) return all;
    Value* in_tile =
        builder_.CreateUDiv(builder_.CreateAdd(width, builder_.getInt64(tile_width - 1)), width);
    return builder_.CreateSelect(is_row, all, in_tile);
  }

  void place(unsigned dimension, Value* id) {
    passed(Query::group_id, dimension) = id;
    passed(Query::global_id, dimension) = first_global_id(builder_, group_.arguments, dimension);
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
      if (region.meeting != 0) {
        spmd::call_service(builder_, entry_->getArg(launch), spmd::service::meet,
                           builder_.getVoidTy(),
                           {entry_->getArg(launch), builder_.getInt32(region.meeting)});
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
  Function* entry_;
  IRBuilder<> builder_;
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
              slack(kernel.frame) +
              (frame * (kernel.has_barriers() ? fused_items(kernel) : kernel.lanes())),
          .frame_bytes_per_item = kernel.has_barriers() ? frame : 0,
          .private_bytes = frame,
          .fuses_groups = !kernel.observes_groups,
          .strides_over_grid = kernel.strides_over_grid,
          .library_local_bytes = kernel.library_local_bytes,
          .runs_on_fibres = kernel.needs_fibres.has_value()};
}

}  // namespace weft::cpu
