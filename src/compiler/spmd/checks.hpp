#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

/// The two calls that stand for checks, from the passes of check/ until code is made of them. They
/// stay abstract for so long because a vector needs one test where its lanes would need many.
namespace weft::spmd {

/// `address = guard(address, ...)` comes before an access, which uses its result. That is the
/// address itself, or a harmless one if the device refuses the access.
struct Guard {
  /// In the order of the call's operands.
  llvm::Value* address;
  llvm::Value* root;   ///< A generic pointer.
  llvm::Value* bytes;  ///< i64
  llvm::Value* value;  ///< i32 or i64
  llvm::Value* launch;
  llvm::Value* item;  ///< i64: the work-item's rank in its group.
  llvm::Value* site;  ///< An image::CheckSite. The rest are copies, for passes to read.
  unsigned slot;
  unsigned alignment;
  bool writes;

  static std::optional<Guard> of(const llvm::Value& call);
  llvm::CallInst* emit(llvm::IRBuilderBase& builder) const;
};

/// Tells the device of the work-item, if the condition holds.
struct Note {
  llvm::Value* condition;
  llvm::Value* word;  ///< i64
  llvm::Value* launch;
  llvm::Value* item;
  llvm::Value* site;

  static std::optional<Note> of(const llvm::Value& call);
  llvm::CallInst* emit(llvm::IRBuilderBase& builder) const;
};

inline bool is_check(const llvm::Value& value) { return Guard::of(value) || Note::of(value); }

/// The address as the source has it.
const llvm::Value* unguarded(const llvm::Value* address);

/// An integer or a pointer, as i64.
llvm::Value* as_word(llvm::IRBuilderBase& builder, llvm::Value* value);

/// What each lane has of a value: `first + lane * stride`, unless the stride is image::listed.
struct Series {
  llvm::Value* first;
  std::int64_t stride = 0;
};

/// The guard's image::CheckSlot, as it is now.
struct Slot {
  Slot(llvm::IRBuilderBase& builder, const Guard& guard);

  /// Whether it admits all of `lanes` accesses at `addresses`, whose stride must be known.
  llvm::Value* admits(llvm::IRBuilderBase& builder, const Guard& guard, Series addresses,
                      unsigned lanes) const;

  llvm::Value* start;
  llvm::Value* bytes;
};

/// A part of the image::CheckState.
llvm::Value* in_check_state(llvm::IRBuilderBase& builder, llvm::Value* launch, std::size_t offset);
llvm::Value* spare_for(llvm::IRBuilderBase& builder, const Guard& guard);

/// These two call the device. Sets of lanes are i64.
llvm::Value* ask_about(llvm::IRBuilderBase& builder, const Guard& guard, llvm::Value* lanes,
                       Series addresses, Series values);
void tell_of(llvm::IRBuilderBase& builder, const Note& note, llvm::Value* lanes, Series words);

/// Makes code of the checks that widening has left, each of which is for one work-item.
void lower_checks(llvm::Module& module);

}  // namespace weft::spmd
