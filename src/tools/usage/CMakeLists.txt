add_library(weft_usage STATIC completion.cpp help.cpp manual_page.cpp)
target_link_libraries(weft_usage PUBLIC weft)

add_executable(weft-describe describe.cpp)
target_link_libraries(weft-describe PRIVATE weft_command_line weftcc_parsers)
set_target_properties(weft-describe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(weft_usage PRIVATE -O0)
target_compile_options(weft-describe PRIVATE -O0)

set(share ${PROJECT_BINARY_DIR}/share)
set(pages man/man1/weft.1 man/man1/weftcc.1 bash-completion/completions/weft
          bash-completion/completions/weftcc)
list(TRANSFORM pages PREPEND ${share}/)
add_custom_command(OUTPUT ${pages} COMMAND weft-describe ${share} DEPENDS weft-describe
                   COMMENT "Writing manual pages and completion" VERBATIM)
add_custom_target(weft-manual ALL DEPENDS ${pages})
add_dependencies(weft_command weft-manual)
