option(LAMBENT_WERROR "Treat compiler warnings as errors" OFF)
option(LAMBENT_CHECKED "Test every index that the kernel uses, and report the first that is wrong" OFF)
option(LAMBENT_SANITIZE "Compile the host's code with AddressSanitizer and UBSan" OFF)
option(LAMBENT_UNITY "Compile the C++ sources of each target as one translation unit" ON)

# The library and the Python module are shared objects, made of the same code as the programs.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# What all of Lambent's code is compiled with. Contraction is off so that a picture's bits do not
# depend on where the host compiler chooses to fuse a multiply and an add.
add_library(lambent_options INTERFACE)
target_include_directories(lambent_options INTERFACE ${PROJECT_SOURCE_DIR}/src)
if(LAMBENT_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(lambent_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${sanitizers}>")
  target_compile_definitions(lambent_options INTERFACE _GLIBCXX_ASSERTIONS)
  target_link_options(lambent_options INTERFACE ${sanitizers})
endif()
if(LAMBENT_CHECKED)
  target_compile_definitions(lambent_options INTERFACE LAMBENT_CHECKED)
endif()
target_compile_options(lambent_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-fno-semantic-interposition>"
  # GCC is a seventh faster if it collects no garbage below 600 MB.
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=600000>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${LAMBENT_WERROR}>>:-Werror>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=cross-execution-space-call;--expt-relaxed-constexpr>")

# lambent_unity(TARGET [EXCEPT file...])
# Compiles the target's .cpp files as one, so that the compiler and clang-tidy read the standard
# headers once. There are no batches: which names clash would then depend on the order of the files.
# CMake leaves out a source that has compile options or definitions of its own.
function(lambent_unity target)
  cmake_parse_arguments(unity "" "" "EXCEPT" ${ARGN})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${LAMBENT_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  set_property(SOURCE ${unity_EXCEPT} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
  # At the end of the folder, when target_sources has added the rest.
  cmake_language(EVAL CODE "cmake_language(DEFER CALL lambent_keep_cuda_apart ${target})")
endfunction()

# From version 3.31, CMake would join the .cu files too.
function(lambent_keep_cuda_apart target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cu$")
  set_property(SOURCE ${sources} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# lambent_layer(NAME SOURCES file... [PUBLIC library...] [PRIVATE library...] [APART file...])
# One folder of the library, as the target lambent_NAME. APART are more sources, each compiled alone.
function(lambent_layer name)
  cmake_parse_arguments(layer "" "" "SOURCES;PUBLIC;PRIVATE;APART" ${ARGN})
  add_library(lambent_${name} STATIC ${layer_SOURCES} ${layer_APART})
  set_property(GLOBAL APPEND PROPERTY LAMBENT_LAYERS lambent_${name})
  lambent_unity(lambent_${name} EXCEPT ${layer_APART})
  target_link_libraries(lambent_${name} PUBLIC lambent_options ${layer_PUBLIC} PRIVATE ${layer_PRIVATE})
endfunction()
