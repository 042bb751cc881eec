// Commands on contiguous parts of buffers, and of memory that is known by its address.

#include <bit>

#include "api/opencl/commands.hpp"
#include "api/opencl/pointers.hpp"
#include "api/opencl/submission.hpp"

namespace weft::opencl {
namespace {

core::Region region_of(const Memory& memory, std::size_t offset, std::size_t size) {
  memory.require_inside({offset, size});
  return {.buffer = memory.core(), .start = offset};
}

core::Region region_of(const void* pointer) {
  require(pointer != nullptr, CL_INVALID_VALUE, "ptr is null");
  return core::Region::at(pointer);
}

core::Command copy(core::Region from, core::Region to, std::size_t size) {
  if (size == 0) {
    return core::Marker{};
  }
  return core::Copy{std::move(from), std::move(to), {size, 1, 1}};
}

core::Command fill(core::Region to, std::size_t size, Pattern pattern) {
  require(pattern.bytes != nullptr, CL_INVALID_VALUE, "the pattern is null");
  require(std::has_single_bit(pattern.size) && pattern.size <= sizeof(cl_long16), CL_INVALID_VALUE,
          "the pattern's size, {}, is not a power of two up to 128", pattern.size);
  require(to.start % pattern.size == 0 && size % pattern.size == 0, CL_INVALID_VALUE,
          "{} {} and size {} must be multiples of the pattern's {} bytes",
          to.buffer ? "offset" : "address", to.start, size, pattern.size);
  if (size == 0) {
    return core::Marker{};
  }
  const auto* const bytes = static_cast<const std::byte*>(pattern.bytes);
  return core::Fill{std::move(to), {size, 1, 1}, {bytes, bytes + pattern.size}};
}

}  // namespace

void require_map_flags(cl_map_flags flags) {
  constexpr cl_map_flags read_or_write = CL_MAP_READ | CL_MAP_WRITE;
  require((flags & ~read_or_write) == 0 || flags == CL_MAP_WRITE_INVALIDATE_REGION,
          CL_INVALID_VALUE, "{:#x} is not a valid set of map flags", flags);
}

core::Access access_for_map(const Memory& memory, cl_map_flags flags) {
  require_map_flags(flags);
  if ((flags & CL_MAP_READ) != 0) {
    memory.require_host_may_read();
  }
  if ((flags & ~cl_map_flags{CL_MAP_READ}) != 0) {
    memory.require_host_may_write();
  }
  if (flags == CL_MAP_WRITE_INVALIDATE_REGION) {
    return core::Access::overwrite;
  }
  return flags == CL_MAP_READ ? core::Access::read : core::Access::modify;
}

void require_migration_flags(cl_mem_migration_flags flags) {
  constexpr cl_mem_migration_flags known =
      CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
  require((flags & ~known) == 0, CL_INVALID_VALUE, "{:#x} holds bits that are no migration flags",
          flags);
}

core::Command copy_buffer(const Queue& queue, cl_mem source, std::size_t source_offset,
                          cl_mem target, std::size_t target_offset, std::size_t size) {
  const Memory& from = buffer_in(queue.context(), source);
  const Memory& to = buffer_in(queue.context(), target);
  core::Command command =
      copy(region_of(from, source_offset, size), region_of(to, target_offset, size), size);
  const std::size_t read = from.offset() + source_offset;
  const std::size_t written = to.offset() + target_offset;
  require(&from.whole() != &to.whole() || read + size <= written || written + size <= read,
          CL_MEM_COPY_OVERLAP, "the {} bytes from offsets {} and {} of one buffer overlap", size,
          read, written);
  return command;
}

core::Command copy_memory(const Queue& queue, const void* source, void* target, std::size_t size) {
  require_in_reach(queue, source, size, "source");
  require_in_reach(queue, target, size, "destination");
  const core::Region from = core::Region::at(source);
  const core::Region to = core::Region::at(target);
  require(std::max(from.start, to.start) - std::min(from.start, to.start) >= size,
          CL_MEM_COPY_OVERLAP, "the {} bytes at {} and {} overlap", size, source, target);
  return copy(from, to, size);
}

core::Command fill_buffer(const Queue& queue, cl_mem buffer, std::size_t offset, std::size_t size,
                          Pattern pattern) {
  return fill(region_of(buffer_in(queue.context(), buffer), offset, size), size, pattern);
}

core::Command fill_memory(const Queue& queue, void* target, std::size_t size, Pattern pattern) {
  const auto block = require_in_reach(queue, target, size, "destination");
  core::Device& device = *queue.device->core;
  const bool is_reached =
      block && (block->kind != core::Block::Kind::device || block->device == &device);
  require(is_reached || size == 0 || device.accelerator() == nullptr, CL_INVALID_VALUE,
          "{} cannot fill {}, which is the host's or another device's own memory", device.name(),
          target);
  return fill(core::Region::at(target), size, pattern);
}

}  // namespace weft::opencl

using namespace weft;
using namespace weft::opencl;

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t size, void* pointer, cl_uint wait_count,
                           const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    const Memory& memory = submission.buffer(buffer);
    core::Command command = copy(region_of(memory, offset, size), region_of(pointer), size);
    memory.require_host_may_read();
    submission.enqueue_or_run(blocking, CL_COMMAND_READ_BUFFER, std::move(command));
  });
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                            size_t size, const void* pointer, cl_uint wait_count,
                            const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    const Memory& memory = submission.buffer(buffer);
    core::Command command = copy(region_of(pointer), region_of(memory, offset, size), size);
    memory.require_host_may_write();
    submission.enqueue_or_run(blocking, CL_COMMAND_WRITE_BUFFER, std::move(command));
  });
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem source, cl_mem target,
                           size_t source_offset, size_t target_offset, size_t size,
                           cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    submission.enqueue(
        CL_COMMAND_COPY_BUFFER,
        copy_buffer(submission.queue(), source, source_offset, target, target_offset, size));
  });
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint wait_count,
                           const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    submission.enqueue(CL_COMMAND_FILL_BUFFER, fill_buffer(submission.queue(), buffer, offset, size,
                                                           {pattern, pattern_size}));
  });
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                         cl_map_flags flags, size_t offset, size_t size, cl_uint wait_count,
                         const cl_event* wait_list, cl_event* event, cl_int* code) {
  return boundary(__func__, queue, code, [&]() -> void* {
    Submission submission(queue, wait_count, wait_list, event);
    Memory& memory = submission.buffer(buffer);
    require(size != 0, CL_INVALID_VALUE, "the size is 0");
    memory.require_inside({offset, size});
    core::Migrate migrate{.parts = {{memory.core(), {offset, size}}},
                          .access = access_for_map(memory, flags),
                          .to_host = true};
    std::byte* const address = memory.core()->address_in(core::host) + offset;
    submission.enqueue_or_run(blocking, CL_COMMAND_MAP_BUFFER, std::move(migrate));
    memory.add_mapping(address);
    return address;
  });
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void* address,
                               cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    Memory& memory = submission.memory(buffer);
    memory.remove_mapping(address);
    // The map has already made other copies stale. This moves nothing, but keeps the buffer alive.
    submission.enqueue(CL_COMMAND_UNMAP_MEM_OBJECT,
                       core::Migrate{.parts = {{memory.core(), {}}}, .to_host = true});
  });
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem* buffers,
                                  cl_mem_migration_flags flags, cl_uint wait_count,
                                  const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    require(count != 0 && buffers != nullptr, CL_INVALID_VALUE, "no buffer is given");
    require_migration_flags(flags);
    const bool discards = (flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0;
    core::Migrate migrate{.access = discards ? core::Access::overwrite : core::Access::read,
                          .to_host = (flags & CL_MIGRATE_MEM_OBJECT_HOST) != 0};
    for (cl_mem buffer : std::span(buffers, count)) {
      const Memory& memory = submission.memory(buffer);
      migrate.parts.push_back({memory.core(), {0, memory.size()}});
    }
    submission.enqueue(CL_COMMAND_MIGRATE_MEM_OBJECTS, std::move(migrate));
  });
}
