// The parts of the C library, other than mathematics, that kernels may call.
#pragma once

#include "intrinsics.h"

static __WEFT_DEVICE void* malloc(__SIZE_TYPE__ bytes) { return __weft_allocate(bytes); }
static __WEFT_DEVICE void free(void* memory) { __weft_release(memory); }

static __WEFT_DEVICE void* memcpy(void* to, const void* from, __SIZE_TYPE__ bytes) {
  return __builtin_memcpy(to, from, bytes);
}
static __WEFT_DEVICE void* memset(void* to, int byte, __SIZE_TYPE__ bytes) {
  return __builtin_memset(to, byte, bytes);
}

// The device's clock ticks once a nanosecond.
static __WEFT_DEVICE long clock() { return __weft_clock(); }
__WEFT_DEVICE long long clock64() { return __weft_clock(); }

// What the C library's `assert` expands to.
static __WEFT_DEVICE __attribute__((noreturn)) void __assert_fail(const char* expression,
                                                                  const char* file, unsigned line,
                                                                  const char* function) {
  __weft_assert_failed(expression, file, static_cast<int>(line), function);
  __weft_trap();
}

namespace __weft {

enum class PrintKind : unsigned char { integer, floating, string };

// One argument of __weft_print.
template <class Value, PrintKind kind>
struct __attribute__((packed)) Printed {
  __WEFT_DEVICE Printed(Value argument) : header{kind, sizeof(Value), 1}, value(argument) {}

  struct {
    PrintKind tag;
    unsigned char element_bytes, elements;
  } header;
  Value value;
};

// These choose the type that C's default promotions would give.
__device__ Printed<int, PrintKind::integer> printed(int);
__device__ Printed<unsigned, PrintKind::integer> printed(unsigned);
__device__ Printed<long, PrintKind::integer> printed(long);
__device__ Printed<long long, PrintKind::integer> printed(long long);
__device__ Printed<unsigned long, PrintKind::integer> printed(unsigned long);
__device__ Printed<unsigned long long, PrintKind::integer> printed(unsigned long long);
__device__ Printed<double, PrintKind::floating> printed(double);
__device__ Printed<double, PrintKind::floating> printed(long double);
__device__ Printed<const volatile void*, PrintKind::string> printed(const volatile void*);

// A value of any other type, such as a scoped enumeration, is printed as its bytes.
template <class Value,
          bool is_scalar = !(__is_class(Value) || __is_union(Value) || __is_enum(Value) ||
                             __is_function(__remove_pointer(Value)))>
struct PrintedFor {
  using type = Printed<Value, PrintKind::integer>;
};
template <class Value>
struct PrintedFor<Value, true> {
  using type = decltype(printed(Value()));
};

template <class... Values>
struct PrintedList {};
template <class First, class... Rest>
struct __attribute__((packed)) PrintedList<First, Rest...> {
  __WEFT_DEVICE PrintedList(First head, Rest... tail) : first(head), rest{tail...} {}

  typename PrintedFor<First>::type first;
  PrintedList<Rest...> rest;
};

}  // namespace __weft

// As in CUDA, this returns the number of arguments.
template <class... Values>
__WEFT_DEVICE int printf(const char* format, Values... values) {
  if (format == nullptr) return -1;
  const __weft::PrintedList<Values...> list{values...};
  __weft_print(format, &list, sizeof list - sizeof(__weft::PrintedList<>));
  return sizeof...(values);
}
