// The manual's host.c, which fails unless its platform is Weft.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <string.h>

int main(void) {
  cl_platform_id platform = NULL;
  char name[64] = "";
  clGetPlatformIDs(1, &platform, NULL);
  clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
  return strcmp(name, "Weft") != 0;
}
