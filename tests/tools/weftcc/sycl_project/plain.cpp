#if defined(__WEFT_SYCL__) != IS_SYCL
#error "This file was taken for the wrong language"
#endif

int main() {}
