// The entry points that link PTX and relocatable images into one image.

#include "api/cuda/driver/code.hpp"
#include "api/cuda/driver/entry.hpp"
#include "api/cuda/handle.hpp"
#include "image/encoding.hpp"

namespace weft::cuda::driver {
namespace {

struct Link {
  using Handle = CUlinkState;
  static constexpr const char* noun = "link state";
  static constexpr cudaError_t invalid = cudaErrorInvalidResourceHandle;

  /// An input's own options can only tune a GPU's code, so they are just checked.
  void add(CUjitInputType type, const Code& code, const JitOptions& /*own*/) {
    require_enumerator(type, CU_JIT_INPUT_NVVM, "type of input");
    require(type != CU_JIT_INPUT_NVVM, cudaErrorNotSupported, "NVVM IR is not supported as input");
    require(type != CU_JIT_INPUT_OBJECT && type != CU_JIT_INPUT_LIBRARY, cudaErrorNotSupported,
            "host objects and archives are not supported as input. Give their PTX, or what weftcc "
            "-rdc=true -cubin writes");
    inputs.push_back(
        options.run([&] { return build(code, image::Stage::object, context, options); }));
  }

  const Context& context;
  JitOptions options;
  std::vector<image::Image> inputs;
  std::string linked;
};

}  // namespace
}  // namespace weft::cuda::driver

using namespace weft;
using namespace weft::cuda;
using namespace weft::cuda::driver;

CUresult cuLinkCreate_v2(unsigned count, CUjit_option* options, void** values, CUlinkState* state) {
  return enter(__func__, Needs::context, [&] {
    CUlinkState& made = out(state, "the place for the state");
    made = publish(std::make_shared<Link>(Link{current_context(), {count, options, values}}));
  });
}

CUresult cuLinkAddData_v2(CUlinkState state, CUjitInputType type, void* data, size_t bytes,
                          const char* name, unsigned count, CUjit_option* options, void** values) {
  return enter(__func__, Needs::init, [&] {
    Code code{{&out(static_cast<const char*>(data), "the data"), bytes}};
    if (name != nullptr) {
      code.name = name;
    }
    unwrap<Link>(state).add(type, code, {count, options, values});
  });
}

CUresult cuLinkAddFile_v2(CUlinkState state, CUjitInputType type, const char* path, unsigned count,
                          CUjit_option* options, void** values) {
  return enter(__func__, Needs::init, [&] {
    unwrap<Link>(state).add(type, Code::in_file(path), {count, options, values});
  });
}

CUresult cuLinkComplete(CUlinkState state, void** image, size_t* bytes) {
  return enter(__func__, Needs::init, [&] {
    Link& job = unwrap<Link>(state);
    void*& made = out(image, "the place for the image");
    require(!job.inputs.empty(), cudaErrorInvalidValue, "nothing has been added to link");
    job.linked = image::encode(
        job.options.run([&] { return driver::link(job.inputs, job.context, job.options); }));
    made = job.linked.data();
    write_if_asked(bytes, job.linked.size());
  });
}

CUresult cuLinkDestroy(CUlinkState state) {
  return enter(__func__, Needs::init, [&] { withdraw<Link>(state); });
}
