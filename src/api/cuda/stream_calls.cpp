// The entry points for streams and host functions.

#include "api/cuda/event.hpp"
#include "api/cuda/handle.hpp"
#include "api/cuda/pool.hpp"
#include "api/cuda/stream.hpp"

namespace weft::cuda {
namespace {

void create_stream(cudaStream_t* handle, unsigned flags, int priority) {
  cudaStream_t& made = out(handle, "the place for the stream");
  require_flags(flags, cudaStreamNonBlocking);
  std::shared_ptr<Stream> stream = current_context().make_stream({.flags = flags});
  stream->set_priority(priority);
  made = publish(std::move(stream));
}

/// Calls `use` with the stream's and the union's field for `attribute`.
template <class Value, class Use>
void with_attribute(Stream& stream, cudaStreamAttrID attribute, Value& value, Use use) {
  stream.with_attributes([&](Stream::Attributes& own) {
    switch (attribute) {
      case cudaStreamAttributeAccessPolicyWindow:
        return use(own.window, value.accessPolicyWindow);
      case cudaStreamAttributeSynchronizationPolicy:
        return use(own.synchronization, value.syncPolicy);
      case cudaStreamAttributeMemSyncDomainMap:
        return use(own.domain_map, value.memSyncDomainMap);
      case cudaStreamAttributeMemSyncDomain:
        return use(own.domain, value.memSyncDomain);
      default:
        refuse(cudaErrorInvalidValue, "{} is not an attribute of a stream",
               static_cast<int>(attribute));
    }
  });
}

}  // namespace
}  // namespace weft::cuda

using namespace weft;
using namespace weft::cuda;

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return boundary(__func__, [&] {
    current_context();
    write_if_asked(least, least_priority);
    write_if_asked(greatest, greatest_priority);
  });
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return boundary(__func__, [&] { create_stream(stream, cudaStreamDefault, least_priority); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return boundary(__func__, [&] { create_stream(stream, flags, least_priority); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return boundary(__func__, [&] { create_stream(stream, flags, priority); });
}

cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  return boundary(__func__, [&] {
    unwrap<Stream>(handle).context().check();
    const std::shared_ptr<Stream> stream = withdraw<Stream>(handle);
    stream->context().retire(*stream);
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return boundary(__func__, [&] { out(flags, "flags") = stream_of(stream).options().flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return boundary(__func__, [&] { out(priority, "priority") = stream_of(stream).priority(); });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return boundary(__func__, [&] { out(id, "id") = stream_of(stream).id(); });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return boundary(__func__, [&] { out(device, "device") = stream_of(stream).context().ordinal(); });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t handle, cudaStreamAttrID attribute,
                                   cudaStreamAttrValue* value) {
  return boundary(__func__, [&] {
    Stream& stream = stream_of(handle);
    if (attribute == cudaStreamAttributePriority) {
      out(value, "value").priority = stream.priority();
    } else {
      with_attribute(stream, attribute, out(value, "value"),
                     [](const auto& own, auto& given) { given = own; });
    }
  });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t handle, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue* value) {
  return boundary(__func__, [&] {
    Stream& stream = stream_of(handle);
    if (attribute == cudaStreamAttributePriority) {
      stream.set_priority(out(value, "value").priority);
    } else {
      with_attribute(stream, attribute, out(value, "value"),
                     [](auto& own, const auto& given) { own = given; });
    }
  });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return boundary(__func__, [&] {
    const Stream::Attributes copy = stream_of(from).with_attributes([](auto& own) { return own; });
    stream_of(to).with_attributes([&](auto& own) { own = copy; });
    stream_of(to).set_priority(stream_of(from).priority());
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return boundary(__func__, [&] {
    Stream& awaited = stream_of(stream);
    awaited.capture().refuse_to("wait for");
    refuse_if_unsafe_to("wait for a stream");
    awaited.synchronize();
    settle_pools();
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return boundary(__func__,
                  [&] { return stream_of(stream).query() ? cudaSuccess : cudaErrorNotReady; });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return boundary(__func__, [&] {
    require_flags(flags, cudaEventWaitExternal);
    if (flags == cudaEventWaitExternal) {
      stream_of(stream).capture().add({.type = cudaGraphNodeTypeWaitEvent, .eventWait = {event}});
    } else {
      unwrap<Event>(event).hold_back(stream_of(stream));
    }
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void* user_data) {
  return boundary(__func__, [&] {
    Stream& stream = stream_of(handle);
    require(function != nullptr, cudaErrorInvalidValue, "the function is null");
    if (stream.capture().is_active()) {
      stream.capture().add({.type = cudaGraphNodeTypeHost, .host = {function, user_data}});
      return;
    }
    stream.submit(host_function([&context = stream.context(), function, user_data] {
      if (context.fault() == cudaSuccess) {
        function(user_data);
      }
    }));
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback,
                                  void* user_data, unsigned flags) {
  return boundary(__func__, [&] {
    Stream& stream = stream_of(handle);
    require(callback != nullptr, cudaErrorInvalidValue, "the callback is null");
    require_flags(flags, 0);
    core::Call call = host_function(
        [&context = stream.context(), queue = stream.queue(), handle, callback, user_data] {
          const bool is_skipped = context.fault() == cudaSuccess && queue->is_stopped();
          callback(handle, is_skipped ? cudaErrorExternalDevice : context.fault(), user_data);
        });
    call.is_owed = true;  // Unlike a host function, it is told of a failure.
    stream.submit(std::move(call));
  });
}
