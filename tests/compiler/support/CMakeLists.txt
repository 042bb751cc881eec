add_library(weft_test_built_program STATIC built_program.cpp)
target_include_directories(weft_test_built_program PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(weft_test_built_program PUBLIC weft PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(weft_test_built_program weft-compiler)
