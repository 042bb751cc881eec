// What the sources of the built-in library share: macros that stamp out overloads.

#pragma once

#define BUILTIN __attribute__((overloadable))
#define HELPER static inline __attribute__((overloadable, always_inline))
#define PURE __attribute__((const))

// Takes the parentheses off a list that was passed as one argument.
#define LIST(...) __VA_ARGS__

// F(arguments, N) for each vector length N, and with an empty N for the scalar.
#define EACH_VECTOR(F, ...) \
  F(__VA_ARGS__, 2) F(__VA_ARGS__, 3) F(__VA_ARGS__, 4) F(__VA_ARGS__, 8) F(__VA_ARGS__, 16)
#define EACH_LENGTH(F, ...) F(__VA_ARGS__, ) EACH_VECTOR(F, __VA_ARGS__)

// F(space, arguments) for each address space that can be written.
#define EACH_SPACE(F, ...) F(global, __VA_ARGS__) F(local, __VA_ARGS__) F(private, __VA_ARGS__)

// The body of a function whose result has `element` at each index `i`.
#define ELEMENTWISE(Result, N, element)                                \
  {                                                                    \
    Result##N result = 0;                                              \
    _Pragma("unroll") for (int i = 0; i < N; ++i) result[i] = element; \
    return result;                                                     \
  }

// The vector overloads of a function, from its scalar one.
#define VECTOR_UNARY(name, Result, T, N) \
  BUILTIN Result##N name(T##N x) ELEMENTWISE(Result, N, name(x[i]))
#define VECTOR_BINARY(name, Result, T, U, N) \
  BUILTIN Result##N name(T##N x, U##N y) ELEMENTWISE(Result, N, name(x[i], y[i]))
