#include "compiler/cpu/sweep.hpp"

#include <llvm/IR/MDBuilder.h>

#include "compiler/cpu/control.hpp"
#include "compiler/spmd/bind_work_item.hpp"
#include "compiler/spmd/busy_items.hpp"
#include "compiler/spmd/parameters.hpp"

namespace weft::cpu {

using namespace llvm;
namespace parameter = spmd::parameter;
using Query = ir::Intrinsic;
using Arguments = SmallVector<Value*, 48>;

namespace {

Value* add(IRBuilderBase& builder, Value* left, Value* right) {
  return builder.CreateAdd(left, right, "", /*HasNUW=*/true, /*HasNSW=*/false);
}

Value* add(IRBuilderBase& builder, Value* left, std::uint64_t right) {
  return builder.CreateAdd(left, builder.getInt64(right), "", /*HasNUW=*/true, /*HasNSW=*/true);
}

Value* at_most(IRBuilderBase& builder, Value* count, unsigned limit) {
  return builder.CreateBinaryIntrinsic(Intrinsic::umin, count, builder.getInt64(limit));
}

void call_masked(IRBuilderBase& builder, const spmd::Region& region, Arguments arguments,
                 Value* count) {
  Value* lanes = at_most(builder, count, region.plan.masked_lanes);
  arguments.push_back(builder.CreateTrunc(lanes, builder.getInt32Ty()));
  builder.CreateCall(region.masked, arguments);
}

/// A function that runs some work-items of one block of the frame, with the bodies that are left.
Function* build_rest(const spmd::Kernel& kernel, const spmd::Region& region) {
  LLVMContext& context = region.scalar->getContext();
  IRBuilder<> builder(context);
  Function* rest =
      spmd::create_like(*region.scalar, region.scalar->getName() + ".rest", builder.getVoidTy(),
                        {builder.getInt64Ty(), builder.getInt1Ty()});
  rest->addFnAttr(Attribute::NoInline);
  rest->setCallingConv(CallingConv::Fast);
  Value* count = rest->getArg(region.scalar->arg_size());
  Value* may_vectorise = rest->getArg(region.scalar->arg_size() + 1);
  builder.SetInsertPoint(BasicBlock::Create(context, "entry", rest));

  const auto arguments_for = [&](Value* item) {
    Arguments arguments(make_pointer_range(drop_end(rest->args(), 2)));
    for (const unsigned index : parameter::consecutive) {
      arguments[index] = add(builder, arguments[index], item);
    }
    arguments[parameter::pitch] = builder.getInt64(kernel.lanes());
    return arguments;
  };
  Value* done = builder.getInt64(0);
  if (region.full && region.masked) {
    Value* end = builder.CreateSub(count, builder.getInt64(region.plan.fewest_masked_items - 1));
    done = emit_while(
        builder, "vector", done, builder.CreateSelect(may_vectorise, end, done), [&](Value* item) {
          call_masked(builder, region, arguments_for(item), builder.CreateSub(count, item));
          return add(builder, item, region.plan.masked_lanes);
        });
  }
  emit_while(builder, "item", done, count, [&](Value* item) {
    builder.CreateCall(region.scalar, arguments_for(item));
    return add(builder, item, 1);
  });
  builder.CreateRetVoid();
  return rest;
}

class Sweep {
 public:
  Sweep(IRBuilderBase& builder, const spmd::Kernel& kernel, const spmd::Region& region,
        const Group& group)
      : builder_(builder),
        kernel_(kernel),
        region_(region),
        group_(group),
        arguments_(group.arguments) {
    for (const unsigned field : region.inputs) {
      Value* address =
          builder.CreateStructGEP(kernel.carried, arguments_[parameter::carried], field);
      arguments_.push_back(builder.CreateLoad(kernel.carried->getElementType(field), address));
    }
  }

  void emit() {
    emit_along(2, [&] { emit_along(1, [&] { emit_row(); }); });
  }

 private:
  [[nodiscard]] Value* of_group(Query query, unsigned dimension) const {
    return group_.arguments[parameter::of(query, dimension)];
  }

  void move_to(unsigned dimension, Value* id) {
    arguments_[parameter::of(Query::local_id, dimension)] = id;
    arguments_[parameter::of(Query::global_id, dimension)] =
        add(builder_, of_group(Query::global_id, dimension), id);
  }

  void emit_along(unsigned dimension, function_ref<void()> body) {
    emit_loop(builder_, dimension == 1 ? "y" : "z", builder_.getInt64(0),
              of_group(Query::local_size, dimension), [&](Value* id) {
                move_to(dimension, id);
                body();
                return add(builder_, id, 1);
              });
  }

  void emit_row() {
    Value* y = arguments_[parameter::of(Query::local_id, 1)];
    Value* z = arguments_[parameter::of(Query::local_id, 2)];
    Value* row = add(builder_, builder_.CreateMul(z, of_group(Query::local_size, 1)), y);
    const auto step = [&](Value* x, Value* end) {
      move_to(0, x);
      if (kernel_.has_barriers()) move_in_frame(row, x);
      emit_step(builder_.CreateSub(end, x));
      return add(builder_, x, region_.plan.lanes());
    };

    Value* start = builder_.getInt64(0);
    Value* end =
        kernel_.observes_groups ? spmd::count_busy_items(builder_, region_, arguments_) : nullptr;
    if (!end) {
      emit_loop(builder_, "x", start, group_.row_length,
                [&](Value* x) { return step(x, group_.row_length); });
      return;
    }
    // One work-item runs in any case, to say where the group goes on.
    end = builder_.CreateBinaryIntrinsic(
        Intrinsic::umax, end, builder_.CreateZExt(builder_.CreateIsNull(row), end->getType()));
    emit_while(builder_, "x", start, end, [&](Value* x) { return step(x, end); });
  }

  void move_in_frame(Value* row, Value* x) {
    const unsigned pitch = kernel_.lanes();
    Value* in_block = builder_.getInt64(pitch - 1);
    Value* padded_length = builder_.CreateAnd(add(builder_, group_.row_length, pitch - 1),
                                              builder_.CreateNot(in_block));
    Value* lane =
        region_.plan.lanes() == pitch ? builder_.getInt64(0) : builder_.CreateAnd(x, in_block);
    Value* first =
        add(builder_, builder_.CreateMul(row, padded_length), builder_.CreateSub(x, lane));
    arguments_[parameter::lane] = lane;
    arguments_[parameter::frame] = builder_.CreateInBoundsPtrAdd(
        group_.arguments[parameter::frame],
        builder_.CreateMul(first, builder_.getInt64(kernel_.frame.bytes())));
  }

  /// Runs as many of the `left` work-items as the region has lanes.
  void emit_step(Value* left) {
    const spmd::Plan& plan = region_.plan;
    if (plan.lanes() == 1) {
      builder_.CreateCall(region_.scalar, arguments_);
      return;
    }
    BasicBlock* best = new_block(builder_, "best");
    BasicBlock* rest = new_block(builder_, "rest");
    BasicBlock* after = new_block(builder_, "stepped");
    MDNode* mostly = MDBuilder(builder_.getContext()).createLikelyBranchWeights();
    Value* fewest = builder_.getInt64(region_.full ? plan.full_lanes : plan.fewest_masked_items);
    Value* never = builder_.getInt64(std::numeric_limits<std::int64_t>::max());
    builder_.CreateCondBr(
        builder_.CreateICmpSGE(left, builder_.CreateSelect(group_.may_vectorise, fewest, never)),
        best, rest, mostly);

    builder_.SetInsertPoint(best);
    if (region_.full) {
      builder_.CreateCondBr(builder_.CreateCall(region_.full, arguments_), after, rest, mostly);
    } else {
      call_masked(builder_, region_, arguments_, left);
      builder_.CreateBr(after);
    }

    builder_.SetInsertPoint(rest);
    Arguments arguments = arguments_;
    arguments.append({at_most(builder_, left, plan.lanes()), group_.may_vectorise});
    builder_.CreateCall(build_rest(kernel_, region_), arguments)->setCallingConv(CallingConv::Fast);
    builder_.CreateBr(after);
    builder_.SetInsertPoint(after);
  }

  IRBuilderBase& builder_;
  const spmd::Kernel& kernel_;
  const spmd::Region& region_;
  const Group& group_;
  Arguments arguments_;
};

}  // namespace

void emit_sweep(IRBuilderBase& builder, const spmd::Kernel& kernel, const spmd::Region& region,
                const Group& group) {
  Sweep(builder, kernel, region, group).emit();
}

}  // namespace weft::cpu
