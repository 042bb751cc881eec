#include "devices/cpu/check/objects.hpp"

#include <fmt/core.h>
#include <link.h>

#include <algorithm>
#include <cstring>

namespace weft::cpu::check {
namespace {

using image::CheckedVariable;
using weft::check::Entry;
using weft::check::Ledger;

std::uintptr_t number_of(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

std::shared_ptr<Entry> entry_near(std::uintptr_t address) {
  return Ledger::instance().find(reinterpret_cast<const void*>(address));
}

/// All of the shared object that `inside` is in.
Object shared_object_around(const void* inside) {
  Object found{.start = number_of(inside)};
  dl_iterate_phdr(
      [](dl_phdr_info* file, std::size_t, void* context) {
        Object whole{.start = file->dlpi_addr};
        for (const auto& segment : std::span(file->dlpi_phdr, file->dlpi_phnum)) {
          whole.bytes = std::max(whole.bytes, segment.p_vaddr + segment.p_memsz);
        }
        auto& wanted = *static_cast<Object*>(context);
        if (!whole.holds(wanted.start, 1)) {
          return 0;
        }
        wanted = whole;
        return 1;
      },
      &found);
  return found;
}

std::string title_of_argument(const image::Kernel& kernel, std::uint32_t offset) {
  if (kernel.sycl) {
    return "an accessor";
  }
  const auto argument = std::ranges::find(kernel.arguments, offset, &image::Argument::offset);
  if (argument == kernel.arguments.end()) {
    return {};
  }
  return argument->name.empty() ? fmt::format("argument {}", argument - kernel.arguments.begin())
                                : fmt::format("argument '{}'", argument->name);
}

/// Views of one buffer may start at the same place, and so may an empty variable and the next.
Object* largest_at(std::uintptr_t start, std::span<Object> objects) {
  Object* largest = nullptr;
  for (Object& object : objects) {
    if (object.start == start && (largest == nullptr || object.bytes > largest->bytes)) {
      largest = &object;
    }
  }
  return largest;
}

}  // namespace

Objects::Objects(const core::Launch& launch, const image::CheckedKernel& kernel,
                 const Scratch& scratch)
    : launch_(launch), kernel_(kernel), scratch_(scratch) {
  add_locals();
  add_buffers();
}

std::uintptr_t Objects::word_at(std::uint64_t offset) const {
  std::uintptr_t word = 0;
  if (offset + sizeof word <= scratch_.arguments.size()) {
    std::memcpy(&word, &scratch_.arguments[offset], sizeof word);
  }
  return word;
}

void Objects::add_locals() {
  const std::uintptr_t local = number_of(scratch_.local.data());
  const auto add = [&](std::uintptr_t start, std::uint64_t bytes, std::string title) -> Object& {
    return locals_.emplace_back(Object{
        .kind = Object::Kind::local, .start = start, .bytes = bytes, .title = std::move(title)});
  };
  const std::uintptr_t variables = local + (-local & (kernel_.local_alignment - 1));
  for (const CheckedVariable& variable : std::span(kernel_.locals, kernel_.local_count)) {
    const std::uintptr_t start = variables + variable.offset;
    if (variable.kind == CheckedVariable::Kind::own) {
      add(start, variable.bytes, variable.name);
    } else if (variable.kind == CheckedVariable::Kind::library) {
      add(start, variable.bytes, variable.name).kind = Object::Kind::unchecked;
    } else if (launch_.local_parts.empty()) {
      add(start, launch_.dynamic_local_bytes, "dynamic shared memory");
    } else {
      for (const core::Range& part : launch_.local_parts) {
        add(start + part.offset, part.size, "a local accessor");
      }
    }
  }
  launch_.for_each_local_argument([&](std::uint32_t place, std::uint64_t bytes) {
    add(local + word_at(place), bytes,
        "local " + title_of_argument(launch_.kernel->signature(), place));
  });
}

void Objects::add_buffers() {
  for (const core::Launch::Binding& binding : launch_.bindings) {
    if (binding.texture) {
      continue;
    }
    const std::uintptr_t start = word_at(binding.offset);
    Object buffer{.kind = Object::Kind::global};
    if (auto entry = entry_near(start)) {
      if (Object whole = of_entry(std::move(entry)); whole.holds(start, binding.buffer->size())) {
        buffer = std::move(whole);
      }
    }
    buffer.start = start;
    buffer.bytes = binding.buffer->size();
    buffer.title = title_of_argument(launch_.kernel->signature(), binding.offset);
    buffer.is_buffer = true;
    buffers_.push_back(std::move(buffer));
  }
}

bool Objects::may_be_written(const Entry& entry) const {
  if (kernel_.written_count == image::CheckedKernel::writes_anywhere) {
    return true;
  }
  return std::ranges::any_of(std::span(kernel_.written, kernel_.written_count), [&](auto offset) {
    const std::uintptr_t pointer = word_at(offset);
    const std::shared_ptr<Entry> written = entry_near(pointer);
    return written ? written.get() == &entry : pointer != 0;
  });
}

Object Objects::of_entry(std::shared_ptr<Entry> entry) const {
  Object object{.kind = Object::Kind::global,
                .start = number_of(entry->memory.data()),
                .bytes = entry->memory.size(),
                .may_be_written = may_be_written(*entry)};
  if (!entry->is_freed && entry->written && !entry->written->are_all()) {
    object.written = entry->written.get();
  }
  object.entry = std::move(entry);
  return object;
}

Object* Objects::remember(const Object& object) {
  return &found_.try_emplace(object.start, object).first->second;
}

Object* Objects::anchor_of(const Access& access, std::uintptr_t address) {
  if (access.root == 0) {
    return nullptr;
  }
  if (const image::CheckSite& site = access.site; site.variable != nullptr) {
    const auto [place, is_new] = variables_.try_emplace(access.root);
    if (is_new) {
      place->second = {.kind = Object::Kind::global,
                       .start = access.root,
                       .bytes = site.variable_bytes,
                       .title = site.variable};
    }
    return &place->second;
  }
  if (Object* const buffer = largest_at(access.root, buffers_)) {
    return buffer;
  }
  // Any other pointer to the start of a variable may be meant as the end of the one before.
  const bool is_anchored = access.site.is(image::CheckSite::anchored);
  if (Object* const local = largest_at(access.root, locals_)) {
    return is_anchored || address >= access.root ? local : nullptr;
  }
  Object* const allocation = is_anchored ? near(access.root) : nullptr;
  if (allocation == nullptr || allocation->start != access.root || !allocation->entry) {
    return nullptr;
  }
  // Mappings that the program has put side by side are used as one.
  const std::uintptr_t end = allocation->start + allocation->bytes;
  const Object* const next = near(end);
  return next != nullptr && next->holds(end, 1) ? nullptr : allocation;
}

Object* Objects::near(std::uintptr_t address) {
  Object* nearest = nullptr;
  for (Object& local : locals_) {
    if (local.holds(address, 1)) {
      return &local;
    }
    if (address - local.start < scratch_.local.size() &&
        (nearest == nullptr || local.start > nearest->start)) {
      nearest = &local;
    }
  }
  const auto after = found_.upper_bound(address);
  if (after != found_.begin() && std::prev(after)->second.holds(address, 1)) {
    return &std::prev(after)->second;
  }
  const auto buffer =
      std::ranges::find_if(buffers_, [&](const Object& each) { return each.holds(address, 1); });
  if (buffer != buffers_.end()) {
    return &*buffer;
  }
  std::shared_ptr<Entry> entry = entry_near(address);
  return entry ? remember(of_entry(std::move(entry))) : nearest;
}

Object* Objects::unchecked_around(std::uintptr_t address) {
  const auto workspace = std::as_bytes(std::span(scratch_.grid_workspace, 1));
  for (const std::span<const std::byte> own :
       {scratch_.stack(), scratch_.frame, scratch_.arguments, workspace}) {
    if (const Object object{.start = number_of(own.data()), .bytes = own.size()};
        object.holds(address, 1)) {
      return &(found_[object.start] = object);
    }
  }
  const Object program = shared_object_around(&kernel_);
  return program.holds(address, 1) ? remember(program) : nullptr;
}

}  // namespace weft::cpu::check
