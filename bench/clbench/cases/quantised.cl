// A dense layer with weights and activations of 8 bits, for a batch of inputs.
__kernel void quantised(int outputs, int inputs, __global const char* weights,
                        __global const char* activations, __global int* sums) {
  int output = get_global_id(0), sample = get_global_id(1);
  if (output >= outputs) return;
  int sum = 0;
  for (int k = 0; k < inputs; k++) {
    sum += weights[output * inputs + k] * activations[sample * inputs + k];
  }
  sums[sample * outputs + output] = sum;
}
