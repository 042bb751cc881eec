#include "core/address_table.hpp"

#include <mutex>
#include <vector>

#include "core/check/guarded_memory.hpp"
#include "core/check/host_faults.hpp"
#include "core/sync.hpp"

namespace weft::core {
namespace {

/// Any other block is in the ledger already, as a whole or in parts.
void lend_to_kernels(const Block& block) {
  const auto lend = [&](check::Storage kind) {
    check::lend(&block, {block.start, block.size}, kind);
  };
  if (block.kind == Block::Kind::variable) {
    lend(check::Storage::variable);
  } else if (block.kind == Block::Kind::imported) {
    lend(check::Storage::imported);
  } else if (block.kind == Block::Kind::registered) {
    lend(check::Storage::registered);
  } else if (block.kind == Block::Kind::managed && block.device == nullptr) {
    lend(check::Storage::managed);
  }
}

}  // namespace

AddressTable& AddressTable::instance() {
  static auto* const table = new AddressTable;  // Static destructors free memory too.
  return *table;
}

bool AddressTable::add(std::shared_ptr<Block> block) {
  const std::scoped_lock hold(mutex_);
  const auto next = blocks_.lower_bound(block->start + block->size);
  if (next != blocks_.begin()) {
    const Block& previous = *std::prev(next)->second;
    if (previous.start + previous.size > block->start) {
      return false;
    }
  }
  raise_largest_bytes(block->size);
  if (check::is_on()) {
    lend_to_kernels(*block);
  }
  const void* const start = block->start;
  blocks_.emplace_hint(next, start, std::move(block));
  return true;
}

std::shared_ptr<Block> AddressTable::find(const void* address) const {
  const std::shared_lock hold(mutex_);
  const auto next = blocks_.upper_bound(address);
  if (next == blocks_.begin()) {
    return nullptr;
  }
  const std::shared_ptr<Block>& block = std::prev(next)->second;
  return address < block->start + block->size ? block : nullptr;
}

std::shared_ptr<Block> AddressTable::find_allocation(const void* address) const {
  std::shared_ptr<Block> block = find(address);
  const auto part = block ? block->part_at(address) : std::nullopt;
  if (!part) {
    return block;
  }
  return part->empty()
             ? nullptr
             : std::make_shared<Block>(block->kind, part->data(), part->size(), block->device);
}

bool AddressTable::remove(const Block& block) {
  std::shared_ptr<Block> removed;  // Its storage is freed outside the lock.
  const std::scoped_lock hold(mutex_);
  const auto found = blocks_.find(block.start);
  if (found == blocks_.end() || found->second.get() != &block) {
    return false;
  }
  if (check::is_on()) {
    check::recall(&block);
  }
  removed = std::move(found->second);
  blocks_.erase(found);
  return true;
}

void AddressTable::remove_if(const std::function<bool(const Block&)>& is_doomed) {
  std::vector<std::shared_ptr<Block>> removed;
  const std::scoped_lock hold(mutex_);
  for (const auto& [start, block] : blocks_) {
    if (is_doomed(*block)) {
      removed.push_back(block);
    }
  }
  for (const std::shared_ptr<Block>& block : removed) {
    if (check::is_on()) {
      check::recall(block.get());
      check::note_free(block->start, "a reset of the device");
    }
    blocks_.erase(block->start);
  }
}

void AddressTable::raise_largest_bytes(std::uint64_t bytes) { raise_to(largest_bytes_, bytes); }

}  // namespace weft::core
