#pragma once

#include <library_types.h>

#include <algorithm>
#include <array>

#include "math/type.hpp"

/// The values of cudaDataType that matrices can have on the CPU.
namespace weft::cuda::library {

struct DataType {
  math::Type ours;
  cudaDataType cuda;
  const char* name;
};

inline constexpr auto data_types = std::to_array<DataType>({
    {math::Type::f32, CUDA_R_32F, "CUDA_R_32F"},
    {math::Type::f64, CUDA_R_64F, "CUDA_R_64F"},
    {math::Type::c32, CUDA_C_32F, "CUDA_C_32F"},
    {math::Type::c64, CUDA_C_64F, "CUDA_C_64F"},
    {math::Type::f16, CUDA_R_16F, "CUDA_R_16F"},
    {math::Type::bf16, CUDA_R_16BF, "CUDA_R_16BF"},
    {math::Type::i8, CUDA_R_8I, "CUDA_R_8I"},
    {math::Type::i32, CUDA_R_32I, "CUDA_R_32I"},
});

/// Null for any other, which each library refuses in its own way.
inline const DataType* find_data_type(cudaDataType type) {
  const auto* const found = std::ranges::find(data_types, type, &DataType::cuda);
  return found != data_types.end() ? found : nullptr;
}

inline cudaDataType cuda_type_of(math::Type type) {
  return std::ranges::find(data_types, type, &DataType::ours)->cuda;
}

inline const char* name_of(math::Type type) {
  return std::ranges::find(data_types, type, &DataType::ours)->name;
}

}  // namespace weft::cuda::library
