// Lennard-Jones forces from each atom's list of neighbours.
__kernel void molecules(int atoms, int listed, float cutoff, __global const float4* positions,
                        __global const int* neighbours, __global float4* forces) {
  int atom = get_global_id(0);
  if (atom >= atoms) return;
  float4 here = positions[atom];
  float4 force = 0.0f;
  for (int k = 0; k < listed; k++) {
    float4 there = positions[neighbours[k * atoms + atom]];
    float dx = here.x - there.x, dy = here.y - there.y, dz = here.z - there.z;
    float r2 = dx * dx + dy * dy + dz * dz;
    if (r2 < cutoff) {
      float inverse = 1.0f / r2;
      float sixth = inverse * inverse * inverse;
      float strength = inverse * sixth * (1.5f * sixth - 2.0f);
      force += (float4)(dx, dy, dz, 0.0f) * strength;
    }
  }
  forces[atom] = force;
}
