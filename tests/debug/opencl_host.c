// opencl_host SOURCE OPTIONS: builds the text, runs its one kernel on 256 integers and the number
// 7, and prints one of the results.

#include <CL/cl.h>
#include <stdio.h>

int main(int count, char** words) {
  if (count != 3) return 2;
  const char* source = words[1];
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  cl_kernel kernel = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, words[2], NULL, NULL);
  clCreateKernelsInProgram(program, 1, &kernel, NULL);

  int values[256] = {0};
  const int bias = 7;
  const size_t items = 256;
  const size_t group = 64;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
  clSetKernelArg(kernel, 1, sizeof bias, &bias);
  // An earlier failure shows here.
  if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL) != 0 ||
      clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL) != 0) {
    return 1;
  }
  printf("result %d\n", values[69]);
  return 0;
}
