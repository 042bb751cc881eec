# Makefiles tend to name every one of NPP's libraries, whichever they call.
weft_add_math_library(weft-npp SOURCES distance.cpp support.cpp USES weft_math_distance
  LINK_NAMES nppc nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc npps)
