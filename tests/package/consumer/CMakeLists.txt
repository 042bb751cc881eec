# A user's project that runs its tests on an installed Weft.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES NONE)

find_package(Weft 0.1 REQUIRED)

enable_testing()
add_test(NAME through_the_command COMMAND Weft::command run clinfo --list)
add_test(NAME through_the_loader
         COMMAND ${CMAKE_COMMAND} -E env OCL_ICD_VENDORS=${Weft_ICD_LIBRARY} clinfo --list)
set_tests_properties(through_the_command through_the_loader PROPERTIES PASS_REGULAR_EXPRESSION Weft)
add_test(NAME library COMMAND test -f $<TARGET_FILE:Weft::weft>)
