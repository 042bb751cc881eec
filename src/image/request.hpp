#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "image/cpu_target.hpp"
#include "image/image.hpp"

/// What crosses the boundary to the compiler's process: one request in, one reply out.
namespace weft::image {

struct SourceFile {
  std::string name;
  std::string text;
};

/// The device code of one CUDA file, as Clang compiles it for NVPTX before any optimisation.
struct CudaUnit {
  std::string bitcode;
  std::uint32_t compute_capability = 0;
};

/// One SYCL file, preprocessed for the device.
struct SyclUnit {
  SourceFile source;
  std::vector<std::string> flags;  ///< Those for Clang's driver that still matter after that.
  bool is_only_for_gpus = false;   ///< It may then hold inline PTX and Clang's NVVM built-ins.
};

struct Specialisation {
  std::string key;
  std::string value;
};

/// A `ptx_module` is CUDA's PTX as nvcc writes it, for any driver. The image then gets no code.
enum class Listing : std::uint8_t { none, ir, assembly, ptx_module };

/// What native code is for. The IR in an image is the same for all.
enum class Purpose : std::uint8_t { speed, debugging, checking };

/// Each holds a copy of the program, and several programs may be building at once.
inline constexpr unsigned most_compiler_threads = 16;

/// Compiles any `source`, `cuda`, `sycl`, `ptx` or `spir`, links it with `inputs`, and takes it to
/// `stage`. A lone executable as input rebuilds its native code.
struct Request {
  std::optional<SourceFile> source;
  std::vector<SourceFile> headers;  ///< Found by name, ahead of files on disk.
  std::vector<Image> inputs;
  std::string options;  ///< As given to clBuildProgram, clCompileProgram or clLinkProgram.
  Stage stage = Stage::executable;
  CpuTarget target = CpuTarget::sse2;
  std::uint32_t lanes = 0;  ///< Forces a vector width. 0 leaves it to the cost model.
  Listing listing = Listing::none;
  bool report = false;
  std::optional<CudaUnit> cuda;
  std::optional<GpuTarget> gpu;  ///< Asks for PTX in place of native code for `target`.
  std::optional<SyclUnit> sycl;
  std::vector<Specialisation> constants;  ///< The others keep their default values.
  std::string only_kernel;                ///< If not empty, the others are left out.
  std::optional<SourceFile> ptx;          ///< A whole module.
  Purpose purpose = Purpose::speed;
  std::optional<std::string> spir;  ///< The bitcode that Khronos's translator makes of SPIR-V.
  /// With at least so many kernels, a program gets no native code if each can be compiled alone.
  std::optional<std::uint32_t> defers_from_kernels;
};

/// A path that the compiler looked at. A reply holds for as long as all of them are unchanged.
struct Dependency {
  std::string path;                 ///< As looked up, so relative to the working directory.
  std::optional<std::string> hash;  ///< Its content_hash. Empty if there was no such file.
};

enum class Verdict : std::uint8_t { built, bad_options, bad_input, failed };

struct Reply {
  Verdict verdict = Verdict::failed;
  std::string log;
  Image image;
  std::vector<Dependency> dependencies;
  bool cacheable = true;  ///< False if the source reads the clock, as __TIME__ does.
  std::string listing;
  std::string report;  ///< How each kernel was vectorised, for people.
  /// The SYCL_EXTERNAL functions that the source defines, as an object with no kernels.
  std::optional<Image> library;
  std::vector<std::string> lowered_names;  ///< See frontend/name_expressions.hpp.
};

}  // namespace weft::image
