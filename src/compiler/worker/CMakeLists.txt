add_executable(weft-compiler build.cpp main.cpp)
weft_use_llvm(weft-compiler)
set_target_properties(weft-compiler PROPERTIES INSTALL_RPATH ""
  WEFT_STATIC_LLVM ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/weft)
install(TARGETS weft-compiler DESTINATION libexec/weft)

# Every cold build waits for this program to start. Linked statically and at a fixed address, it
# has next to nothing to relocate. The targets that Clang and lld export would bring the shared
# LLVM with them, so their archives are named directly.
foreach(name IN ITEMS
    clangCodeGen clangFrontend clangDriver clangOptions clangParse clangSerialization clangSema
    clangAPINotes clangAnalysis clangAnalysisLifetimeSafety clangEdit clangASTMatchers clangAST
    clangLex clangSupport clangBasic lldELF lldCommon)
  find_library(WEFT_${name} lib${name}.a REQUIRED NO_DEFAULT_PATH PATHS ${LLVM_LIBRARY_DIR})
  list(APPEND archives ${WEFT_${name}})
endforeach()
list(JOIN archives "," archives)

set(back_ends X86 AArch64 NVPTX)
llvm_map_components_to_libnames(llvm_archives
  X86CodeGen X86AsmParser AArch64CodeGen AArch64AsmParser NVPTXCodeGen Coverage DTLTO
  FrontendDriver FrontendHLSL InterfaceStub LTO Option Passes WindowsDriver)

target_link_libraries(weft-compiler PRIVATE
  weft_compiler_frontend weft_compiler_native weft_compiler_ptx
  "$<LINK_GROUP:RESCAN,${archives}>" ${llvm_archives})
target_link_options(weft-compiler PRIVATE -no-pie LINKER:--gc-sections LINKER:--as-needed)

# lld initialises every back end that LLVM was built with, which would link them all.
foreach(back_end IN LISTS LLVM_TARGETS_TO_BUILD)
  if(NOT back_end IN_LIST back_ends)
    foreach(part IN ITEMS TargetInfo Target TargetMC AsmPrinter AsmParser)
      target_link_options(weft-compiler PRIVATE
        LINKER:--defsym=LLVMInitialize${back_end}${part}=weft_absent_back_end)
    endforeach()
  endif()
endforeach()
