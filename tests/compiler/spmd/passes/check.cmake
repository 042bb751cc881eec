# Runs OPT on CASE with the arguments in its "OPT:" comment, and FileCheck on the output.
file(STRINGS ${CASE} line REGEX "^(;|//) OPT: ")
string(REGEX REPLACE "^.*OPT: " "" line "${line}")
separate_arguments(arguments UNIX_COMMAND "${line}")
execute_process(COMMAND ${OPT} ${arguments} ${CASE} COMMAND ${FILECHECK} ${CASE}
                COMMAND_ERROR_IS_FATAL ANY)
