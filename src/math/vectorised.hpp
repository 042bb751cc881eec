#pragma once

/// What target_clones does, but for templates too.
namespace weft::math {

#ifdef __x86_64__
template <class Loop>
[[gnu::target("avx2"), gnu::flatten]] void with_avx2(Loop loop) {
  loop();
}

template <class Loop>
[[gnu::target("avx512f,avx512dq,avx512vl"), gnu::flatten]] void with_avx512(Loop loop) {
  loop();
}
#endif

/// Runs `loop`, compiled for the widest vectors that this CPU has. It should capture by value, so
/// that the compiler can tell its variables from its arrays.
template <class Loop>
void vectorised(Loop loop) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
    return with_avx512(loop);
  }
  if (__builtin_cpu_supports("avx2")) {
    return with_avx2(loop);
  }
#endif
  loop();
}

}  // namespace weft::math
