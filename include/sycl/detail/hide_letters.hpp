// Programs define macros such as N, often with -D. These are the names of that kind which the
// headers use too. restore_letters.hpp brings them back.
#pragma once

#pragma push_macro("A")
#pragma push_macro("B")
#pragma push_macro("C")
#pragma push_macro("D")
#pragma push_macro("K")
#pragma push_macro("L")
#pragma push_macro("M")
#pragma push_macro("N")
#pragma push_macro("R")
#pragma push_macro("T")
#pragma push_macro("T1")
#pragma push_macro("T2")
#pragma push_macro("U")
#pragma push_macro("V")
#pragma push_macro("X")
#pragma push_macro("Y")

#undef A
#undef B
#undef C
#undef D
#undef K
#undef L
#undef M
#undef N
#undef R
#undef T
#undef T1
#undef T2
#undef U
#undef V
#undef X
#undef Y
