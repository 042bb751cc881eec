// Intrinsics on two or four small integers packed in a word, and the three-way extremes.

#define UNARY(name, T, expression) \
  uint name(uint word) {           \
    const T a = as_##T(word);      \
    return as_uint(expression);    \
  }
#define BINARY(name, T, expression)                \
  uint name(uint first, uint second) {             \
    const T a = as_##T(first), b = as_##T(second); \
    return as_uint(expression);                    \
  }

#define COMPARISON(name, T, relation)   \
  BINARY(__vcmp##name, T, a relation b) \
  BINARY(__vset##name, T, -(a relation b))

#define TOTAL_2(v) ((uint)v.x + v.y)
#define TOTAL_4(v) ((uint)v.x + v.y + v.z + v.w)

// `sign` is s or u, and T has N elements.
#define BY_SIGN(sign, T, N)                             \
  BINARY(__vabsdiff##sign##N, T, abs_diff(a, b))        \
  BINARY(__vadd##sign##s##N, T, add_sat(a, b))          \
  BINARY(__vsub##sign##s##N, T, sub_sat(a, b))          \
  BINARY(__vmax##sign##N, T, max(a, b))                 \
  BINARY(__vmin##sign##N, T, min(a, b))                 \
  BINARY(__vsad##sign##N, T, TOTAL_##N(abs_diff(a, b))) \
  COMPARISON(ge##sign##N, T, >=)                        \
  COMPARISON(gt##sign##N, T, >)                         \
  COMPARISON(le##sign##N, T, <=)                        \
  COMPARISON(lt##sign##N, T, <)

// The signed average rounds halves away from zero.
#define PACKED(Signed, Unsigned, N)                                             \
  BY_SIGN(s, Signed, N)                                                         \
  BY_SIGN(u, Unsigned, N)                                                       \
  UNARY(__vabs##N, Signed, abs(a))                                              \
  UNARY(__vabsss##N, Signed, max(a, sub_sat((Signed)0, a)))                     \
  UNARY(__vneg##N, Unsigned, -a)                                                \
  UNARY(__vnegss##N, Signed, sub_sat((Signed)0, a))                             \
  BINARY(__vadd##N, Unsigned, a + b)                                            \
  BINARY(__vsub##N, Unsigned, a - b)                                            \
  BINARY(__vavgs##N, Signed, hadd(a, b) < (Signed)0 ? hadd(a, b) : rhadd(a, b)) \
  BINARY(__vavgu##N, Unsigned, rhadd(a, b))                                     \
  BINARY(__vhaddu##N, Unsigned, hadd(a, b))                                     \
  COMPARISON(eq##N, Unsigned, ==)                                               \
  COMPARISON(ne##N, Unsigned, !=)

PACKED(short2, ushort2, 2)
PACKED(char4, uchar4, 4)

#define TERNARY(name, T, expression)                                  \
  uint name(uint first, uint second, uint third) {                    \
    const T a = as_##T(first), b = as_##T(second), c = as_##T(third); \
    return as_uint(expression);                                       \
  }

// `Wrapping` is the unsigned type, in which a sum may overflow.
#define EXTREME(extreme, type, T, Wrapping, finish, suffix)                         \
  TERNARY(__vi##extreme##3_##type##suffix, T, finish(extreme(extreme(a, b), c), T)) \
  TERNARY(__viadd##extreme##_##type##suffix, T,                                     \
          finish(extreme(as_##T(as_##Wrapping(a) + as_##Wrapping(b)), c), T))
#define AS_IT_IS(x, T) x
#define RECTIFIED(x, T) max(x, (T)0)

// A predicate says whether the first operand was chosen.
#define CHOOSING_32(extreme, relation, type, T)               \
  T __vib##extreme##_##type(T a, T b, private bool* chosen) { \
    *chosen = a relation b;                                   \
    return extreme(a, b);                                     \
  }
#define CHOOSING_16x2(extreme, relation, type, T)                                       \
  uint __vib##extreme##_##type(uint a, uint b, private bool* high, private bool* low) { \
    *high = as_##T(a).y relation as_##T(b).y;                                           \
    *low = as_##T(a).x relation as_##T(b).x;                                            \
    return as_uint(extreme(as_##T(a), as_##T(b)));                                      \
  }

#define EXTREMES(extreme, relation, shape, Signed, Unsigned)                        \
  EXTREME(extreme, s##shape, Signed, Unsigned, AS_IT_IS, )                          \
  EXTREME(extreme, s##shape, Signed, Unsigned, RECTIFIED, _relu)                    \
  EXTREME(extreme, u##shape, Unsigned, Unsigned, AS_IT_IS, )                        \
  BINARY(__vi##extreme##_s##shape##_relu, Signed, RECTIFIED(extreme(a, b), Signed)) \
  CHOOSING_##shape(extreme, relation, s##shape, Signed)                             \
      CHOOSING_##shape(extreme, relation, u##shape, Unsigned)

EXTREMES(max, >=, 32, int, uint)
EXTREMES(min, <=, 32, int, uint)
EXTREMES(max, >=, 16x2, short2, ushort2)
EXTREMES(min, <=, 16x2, short2, ushort2)
