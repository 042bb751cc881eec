weft_add_cuda_test(cuda_model_test DEVICE
  SOURCES calls_test.cu faults_test.cu random_warps_test.cu tiles_test.cu warps_test.cu
  LIBRARIES weft_test_device
  ENVIRONMENT WEFT_CPU_DEVICES=2 WEFT_CPU_THREADS=3)
