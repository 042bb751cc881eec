weft_add_library_test(npp_test weft-npp SOURCES npp_test.cpp)
