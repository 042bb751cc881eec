# SYCL in kernels, with one file for each subject.
