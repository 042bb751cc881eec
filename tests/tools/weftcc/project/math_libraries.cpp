#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <npp.h>

#include <cstdio>

namespace {

template <class Handle, class Status>
int comes_and_goes(Status (*create)(Handle*), Status (*destroy)(Handle)) {
  Handle handle{};
  return create(&handle) == Status{} && destroy(handle) == Status{} ? 1 : 0;
}

}  // namespace

int main() {
  int version = 0;
  const int working = comes_and_goes(cublasCreate, cublasDestroy) +
                      comes_and_goes(cufftCreate, cufftDestroy) +
                      comes_and_goes(cusolverDnCreate, cusolverDnDestroy) +
                      comes_and_goes(cusparseCreate, cusparseDestroy) +
                      (curandGetVersion(&version) == CURAND_STATUS_SUCCESS ? 1 : 0) +
                      (nppGetLibVersion()->major == NPP_VER_MAJOR ? 1 : 0);
  std::printf("%d libraries\n", working);
}
