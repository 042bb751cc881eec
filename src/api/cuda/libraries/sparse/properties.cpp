#include "api/cuda/libraries/sparse/operands.hpp"

namespace weft::cuda::sparse {
namespace {

template <auto Member, auto Last>
void set_property(cusparseMatDescr_t handle, decltype(Last) value) {
  require_enumerator(value, Last, "value of this property");
  unwrap<MatDescr>(handle).*Member = value;
}

/// A getter has no status, so it can only log a refusal and give the default.
template <class Value>
Value get_property(library::Entry& entry, cusparseMatDescr_t handle,
                   Value MatDescr::* member) noexcept {
  try {
    if (library::devices_are_gpus()) {
      using Getter = Value(cusparseMatDescr_t);
      return reinterpret_cast<Getter*>(find_original(Cusparse::original, entry))(handle);
    }
    return unwrap<MatDescr>(handle).*member;
  } catch (...) {
    library::report_exception<Cusparse>(entry.name);
    return {};
  }
}

}  // namespace

cusparseIndexBase_t base_of_general(cusparseMatDescr_t properties) {
  const auto& descriptor = unwrap<MatDescr>(properties);
  require(descriptor.type == CUSPARSE_MATRIX_TYPE_GENERAL,
          CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED,
          "the matrix type is {}, and must be CUSPARSE_MATRIX_TYPE_GENERAL",
          static_cast<int>(descriptor.type));
  return descriptor.base;
}

WEFT_SPARSE(host, cusparseCreateMatDescr, 1, create_descriptor<MatDescr>)
WEFT_SPARSE(host, cusparseDestroyMatDescr, 1, library::destroy_unless_null<MatDescr>)

#define WEFT_PROPERTY(Name, member, last)                                           \
  WEFT_SPARSE(host, cusparseSetMat##Name, 2, set_property<&MatDescr::member, last>) \
  extern "C" decltype(last) cusparseGetMat##Name(cusparseMatDescr_t properties) {   \
    static constinit library::Entry entry{"cusparseGetMat" #Name};                  \
    return get_property(entry, properties, &MatDescr::member);                      \
  }
WEFT_PROPERTY(Type, type, CUSPARSE_MATRIX_TYPE_TRIANGULAR)
WEFT_PROPERTY(FillMode, fill_mode, CUSPARSE_FILL_MODE_UPPER)
WEFT_PROPERTY(DiagType, diagonal, CUSPARSE_DIAG_TYPE_UNIT)
WEFT_PROPERTY(IndexBase, base, CUSPARSE_INDEX_BASE_ONE)

}  // namespace weft::cuda::sparse
