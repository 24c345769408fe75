option(LAMBENT_WERROR "Treat compiler warnings as errors" OFF)

# What all of Lambent's code is compiled with. Contraction is off so that a picture's bits do not
# depend on where the host compiler chooses to fuse a multiply and an add.
add_library(lambent_options INTERFACE)
target_include_directories(lambent_options INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(lambent_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${LAMBENT_WERROR}>>:-Werror>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=cross-execution-space-call;--expt-relaxed-constexpr>")

# lambent_layer(NAME SOURCES file... [PUBLIC library...] [PRIVATE library...])
# One folder of the library, as the target lambent_NAME.
function(lambent_layer name)
  cmake_parse_arguments(layer "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(lambent_${name} STATIC ${layer_SOURCES})
  target_link_libraries(lambent_${name} PUBLIC lambent_options ${layer_PUBLIC} PRIVATE ${layer_PRIVATE})
endfunction()
