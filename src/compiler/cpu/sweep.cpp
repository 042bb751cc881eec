#include "compiler/cpu/sweep.hpp"

#include "compiler/cpu/control.hpp"
#include "compiler/ir/building.hpp"
#include "compiler/spmd/busy_items.hpp"
#include "compiler/spmd/parameters.hpp"

namespace weft::cpu {

using namespace llvm;
namespace parameter = spmd::parameter;
using Query = ir::Intrinsic;
using Arguments = SmallVector<Value*, 48>;

namespace {

/// LLVM's time grows with the square of the loops in a function, so past this each gets its own.
constexpr std::size_t most_regions_in_one_function = 8;

Value* add(IRBuilderBase& builder, Value* left, Value* right) {
  return builder.CreateNUWAdd(left, right);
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

/// A function that takes the parameters of `model`, a number of work-items, and whether it may run
/// them in vectors.
Function* create_helper(Function& model, const Twine& name) {
  LLVMContext& context = model.getContext();
  Function* helper = ir::create_like(model, name, Type::getVoidTy(context),
                                     {Type::getInt64Ty(context), Type::getInt1Ty(context)});
  helper->setCallingConv(CallingConv::Fast);
  BasicBlock::Create(context, "entry", helper);
  return helper;
}

Value* count_of(Function& helper) { return helper.getArg(helper.arg_size() - 2); }
Value* may_vectorise_in(Function& helper) { return helper.getArg(helper.arg_size() - 1); }

void call_helper(IRBuilderBase& builder, Function& helper, Arguments arguments, Value* count,
                 Value* may_vectorise) {
  arguments.append({count, may_vectorise});
  builder.CreateCall(&helper, arguments)->setCallingConv(helper.getCallingConv());
}

/// Runs some work-items of one block of the frame, with the bodies that are left.
Function* build_rest(const spmd::Kernel& kernel, const spmd::Region& region) {
  Function* rest = create_helper(*region.scalar, region.scalar->getName() + ".rest");
  IRBuilder<> builder(&rest->getEntryBlock());
  Value* count = count_of(*rest);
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
    done = emit_while(builder, "vector", done,
                      builder.CreateSelect(may_vectorise_in(*rest), end, done), [&](Value* item) {
                        call_masked(builder, region, arguments_for(item),
                                    builder.CreateSub(count, item));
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
        arguments_(group.arguments),
        busy_(region) {
    for (const unsigned field : region.inputs) {
      Value* address =
          builder.CreateStructGEP(kernel.carried, arguments_[parameter::carried], field);
      arguments_.push_back(builder.CreateLoad(kernel.carried->getElementType(field), address));
    }
  }

  void emit() {
    const bool is_bounded = kernel_.observes_groups && busy_.is_bounded();
    const bool is_tile = kernel_.is_tiled() && region_.plan.lanes() > 1;
    along(2, [&] {
      if (is_bounded) {
        along(1, [&] { emit_busy_part_of_row(); });
      } else if (is_tile) {
        emit_columns();
      } else {
        along(1,
              [&] { along_row(group_.row_length, [&](Value* left) { emit_step(left, once); }); });
      }
    });
  }

 private:
  using Body = function_ref<void()>;
  using Repeat = function_ref<void(Body)>;

  static void once(Body body) { body(); }

  [[nodiscard]] Value* of_group(Query query, unsigned dimension) const {
    return group_.arguments[parameter::of(query, dimension)];
  }

  [[nodiscard]] Value* local_id(unsigned dimension) const {
    return arguments_[parameter::of(Query::local_id, dimension)];
  }

  [[nodiscard]] Value* row_number() const {
    return add(builder_, builder_.CreateMul(local_id(2), of_group(Query::local_size, 1)),
               local_id(1));
  }

  void move_to(unsigned dimension, Value* id) {
    arguments_[parameter::of(Query::local_id, dimension)] = id;
    arguments_[parameter::of(Query::global_id, dimension)] =
        add(builder_, of_group(Query::global_id, dimension), id);
  }

  void along(unsigned dimension, Body body) {
    emit_loop(builder_, dimension == 1 ? "y" : "z", builder_.getInt64(0),
              of_group(Query::local_size, dimension), [&](Value* id) {
                move_to(dimension, id);
                body();
                return add(builder_, id, 1);
              });
  }

  /// `body` is told how many work-items are left.
  void along_row(Value* end, function_ref<void(Value*)> body) {
    const unsigned pitch = kernel_.lanes();
    const bool walks_blocks = region_.plan.lanes() == 1 && pitch > 1 && kernel_.has_barriers() &&
                              !region_.scalar->getArg(parameter::frame)->use_empty();
    const auto visit = [&](Value* x) {
      move_to(0, x);
      body(builder_.CreateSub(end, x));
    };
    emit_loop(builder_, "x", builder_.getInt64(0), end, [&](Value* x) {
      if (!walks_blocks) {
        visit(x);
        return add(builder_, x, region_.plan.lanes());
      }
      // Within one block of the frame, a work-item's slots follow those of the last.
      emit_loop(builder_, "lane", builder_.getInt64(0),
                at_most(builder_, builder_.CreateSub(end, x), pitch), [&](Value* lane) {
                  visit(add(builder_, x, lane_ = lane));
                  return add(builder_, lane, 1);
                });
      return add(builder_, x, pitch);
    });
  }

  /// A tile's rows are one or two vectors long, so the inner loop is better spent going down. What
  /// depends only on the column then stays in registers.
  void emit_columns() {
    along_row(group_.row_length,
              [&](Value* left) { emit_step(left, [&](Body body) { along(1, body); }); });
  }

  void emit_busy_part_of_row() {
    // One work-item runs in any case, to say where the group goes on.
    Value* is_first_row =
        builder_.CreateZExt(builder_.CreateIsNull(row_number()), builder_.getInt64Ty());
    Value* end = builder_.CreateBinaryIntrinsic(Intrinsic::umax, busy_.count(builder_, arguments_),
                                                is_first_row);
    emit_if(
        builder_, builder_.CreateIsNotNull(end),
        [&] { along_row(end, [&](Value* left) { emit_step(left, once); }); }, [] {});
  }

  Arguments for_item() {
    Arguments arguments = arguments_;
    if (!kernel_.has_barriers()) return arguments;
    const unsigned pitch = kernel_.lanes();
    Value* in_block = builder_.getInt64(pitch - 1);
    Value* padded_length = builder_.CreateAnd(add(builder_, group_.row_length, pitch - 1),
                                              builder_.CreateNot(in_block));
    Value* lane = region_.plan.lanes() == pitch ? builder_.getInt64(0) : lane_;
    if (!lane) lane = builder_.CreateAnd(local_id(0), in_block);
    Value* first = add(builder_, builder_.CreateMul(row_number(), padded_length),
                       builder_.CreateSub(local_id(0), lane));
    arguments[parameter::lane] = lane;
    arguments[parameter::frame] = builder_.CreateInBoundsPtrAdd(
        group_.arguments[parameter::frame],
        builder_.CreateMul(first, builder_.getInt64(kernel_.frame.bytes())));
    return arguments;
  }

  /// The call gets a copy of what is carried, so that the original can stay in registers. In
  /// memory, a store to it for each vector would queue up behind those that miss the cache.
  void emit_rest(Function& rest, Value* count) {
    Arguments arguments = for_item();
    if (!copy_) copy_ = ir::allocate_in(*builder_.GetInsertBlock()->getParent(), kernel_.carried);
    Value* original = std::exchange(arguments[parameter::carried], copy_);
    const auto move_outputs = [&](Value* from, Value* to) {
      for (const unsigned field : region_.outputs) {
        builder_.CreateStore(
            builder_.CreateLoad(kernel_.carried->getElementType(field),
                                builder_.CreateStructGEP(kernel_.carried, from, field)),
            builder_.CreateStructGEP(kernel_.carried, to, field));
      }
    };
    move_outputs(original, copy_);
    call_helper(builder_, rest, arguments, count, group_.may_vectorise);
    move_outputs(copy_, original);
  }

  /// Runs one vector of the `left` work-items, in each row that `repeat` visits.
  void emit_step(Value* left, Repeat repeat) {
    const spmd::Plan& plan = region_.plan;
    if (plan.lanes() == 1) {
      repeat([&] { builder_.CreateCall(region_.scalar, for_item()); });
      return;
    }
    Function* rest = build_rest(kernel_, region_);
    const auto call_rest = [&] { emit_rest(*rest, at_most(builder_, left, plan.lanes())); };
    const auto call_best = [&] {
      if (region_.full) {
        emit_if(builder_, builder_.CreateCall(region_.full, for_item()), [] {}, call_rest);
      } else {
        call_masked(builder_, region_, for_item(), left);
      }
    };
    Value* fewest = builder_.getInt64(region_.full ? plan.full_lanes : plan.fewest_masked_items);
    Value* never = builder_.getInt64(std::numeric_limits<std::int64_t>::max());
    emit_if(
        builder_,
        builder_.CreateICmpSGE(left, builder_.CreateSelect(group_.may_vectorise, fewest, never)),
        [&] { repeat(call_best); }, [&] { repeat(call_rest); });
  }

  IRBuilderBase& builder_;
  const spmd::Kernel& kernel_;
  const spmd::Region& region_;
  const Group& group_;
  Arguments arguments_;
  spmd::BusyItems busy_;
  Value* lane_ = nullptr;  ///< In the frame's block, where a loop counts it.
  Value* copy_ = nullptr;
};

}  // namespace

void emit_sweep(IRBuilderBase& builder, const spmd::Kernel& kernel, const spmd::Region& region,
                const Group& group) {
  if (kernel.regions.size() <= most_regions_in_one_function) {
    Sweep(builder, kernel, region, group).emit();
    return;
  }
  Function* sweep = create_helper(*kernel.function, region.scalar->getName() + ".sweep");
  Group inside{.row_length = count_of(*sweep), .may_vectorise = may_vectorise_in(*sweep)};
  for (auto [outside, parameter] : zip(group.arguments, sweep->args())) {
    inside.arguments.push_back(isa<Constant>(outside) ? outside : &parameter);
  }
  IRBuilder<> own(&sweep->getEntryBlock());
  Sweep(own, kernel, region, inside).emit();
  own.CreateRetVoid();
  call_helper(builder, *sweep, group.arguments, group.row_length, group.may_vectorise);
}

}  // namespace weft::cpu
