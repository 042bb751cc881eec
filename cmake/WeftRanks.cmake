# What communication between ranks is built on. Each is optional.
#
#   WEFT_HAS_MPI, and then the target weft_mpi
#   WEFT_HAS_UCX, and then the target UCX::ucp

set(WEFT_HAS_MPI OFF)
set(WEFT_HAS_UCX OFF)

find_package(MPI 3.0 QUIET COMPONENTS C)
if(NOT MPI_FOUND)
  message(NOTICE "Building Weft without MPI, so without <weft/comm.hpp> and libweft-comm. "
                 "For those, install Debian's libopenmpi-dev or set MPI_HOME.")
  return()
endif()

set(WEFT_HAS_MPI ON)
add_library(weft_mpi INTERFACE)
target_link_libraries(weft_mpi INTERFACE MPI::MPI_C)
target_compile_definitions(weft_mpi INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
message(STATUS "MPI: ${MPI_C_LIBRARIES}")

find_package(UCX 1.13 QUIET)
if(UCX_FOUND)
  set(WEFT_HAS_UCX ON)
  message(STATUS "UCX ${UCX_VERSION}: ${UCX_UCP_LIBRARY}")
else()
  message(NOTICE "Building Weft without UCX, so ranks will use plain MPI and there are no "
                 "connections by address. For UCX, install Debian's libucx-dev or set UCX_ROOT.")
endif()
