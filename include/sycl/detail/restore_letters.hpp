// Undoes hide_letters.hpp.
#pragma once

#pragma pop_macro("A")
#pragma pop_macro("B")
#pragma pop_macro("C")
#pragma pop_macro("D")
#pragma pop_macro("K")
#pragma pop_macro("L")
#pragma pop_macro("M")
#pragma pop_macro("N")
#pragma pop_macro("R")
#pragma pop_macro("T")
#pragma pop_macro("T1")
#pragma pop_macro("T2")
#pragma pop_macro("U")
#pragma pop_macro("V")
#pragma pop_macro("X")
#pragma pop_macro("Y")
