# What `cmake --install`, CPack and the wheel get. All of it can be moved: the shared libraries that
# it needs go to lib/lambent, and are found from where each file is.

# lambent_install(TARGET DESTINATION folder RPATH folder... [EXPORT name])
function(lambent_install target)
  cmake_parse_arguments(the "" "DESTINATION" "RPATH" ${ARGN})
  list(TRANSFORM the_RPATH PREPEND "$ORIGIN/")
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "${the_RPATH}")
  # Unlike a RUNPATH, an RPATH also serves the libraries that those libraries need.
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  install(TARGETS ${target} ${the_UNPARSED_ARGUMENTS} DESTINATION ${the_DESTINATION})
endfunction()

# lambent_bundle(TARGET FOLDER NOTICES_FOLDER RUNTIME_FOLDER), where an empty last leaves out C++'s own.
function(lambent_bundle target folder notices runtime)
  if(LAMBENT_HAS_VIEWER OR LAMBENT_HAS_SERVER)
    set(built_in ${LAMBENT_FONT} ${imgui_LINK_LIBRARIES})
  endif()
  install(CODE "
    set(built_in [[${built_in}]])
    set(program [[$<TARGET_FILE:${target}>]])
    set(folder [[${folder}]])
    set(notices [[${notices}]])
    set(runtime [[${runtime}]])
    include([[${PROJECT_SOURCE_DIR}/cmake/Bundle.cmake]])")
endfunction()

# lambent_install_helpers(PREFIX LIBRARY_FOLDER NOTICES_FOLDER)
# The importers, and the scripts that install add-ons.
function(lambent_install_helpers prefix libraries notices)
  lambent_install(lambent-assimp DESTINATION ${prefix}libexec/lambent
    RPATH ../../${libraries} ../../${libraries}/runtime)
  lambent_bundle(lambent-assimp ${prefix}${libraries} ${prefix}${notices} "")
  install(DIRECTORY src/lambent/io/usd/helper/ DESTINATION ${prefix}share/lambent/usd_helper
    FILES_MATCHING PATTERN *.py PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/lambent/vdb_helper DESTINATION ${prefix}share/lambent)
  install(PROGRAMS scripts/install_denoiser scripts/install_usd DESTINATION ${prefix}share/lambent)
endfunction()

if(SKBUILD)
  lambent_install(_native DESTINATION lambent RPATH lib)
  lambent_install(lambent DESTINATION lambent/bin RPATH ../lib)
  lambent_bundle(lambent lambent/lib lambent/licenses "")
  lambent_install_helpers(lambent/ lib licenses)
  return()
endif()

# The C++ runtime is only for the program that runs on bare nodes. A desktop's graphics driver, and
# a program that links the library, want their system's own.
lambent_install(lambent DESTINATION bin RPATH ../lib/lambent ../lib/lambent/runtime)
lambent_bundle(lambent lib/lambent share/doc/lambent/licenses lib/lambent/runtime)
if(LAMBENT_HAS_VIEWER)
  lambent_install(lambent-viewer DESTINATION bin RPATH ../lib/lambent)
  lambent_bundle(lambent-viewer lib/lambent share/doc/lambent/licenses "")
endif()
# MPI is not bundled: it must be the one that the cluster's launcher and network belong to.
if(TARGET lambent-mpi)
  lambent_install(lambent-mpi DESTINATION bin RPATH ../lib/lambent)
  set_target_properties(lambent-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

lambent_install(lambent_library EXPORT lambent DESTINATION lib RPATH lambent)
install(DIRECTORY src/lambent DESTINATION include FILES_MATCHING PATTERN *.hpp
  REGEX "src/lambent/(io/[^./]+|(device|render)/(cpu|cuda|denoise|live))$"
  EXCLUDE)
install(EXPORT lambent NAMESPACE lambent:: FILE lambentConfig.cmake DESTINATION lib/cmake/lambent)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(lambentConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/lambentConfigVersion.cmake DESTINATION lib/cmake/lambent)

install(DIRECTORY scenes assets examples DESTINATION share/lambent PATTERN __pycache__ EXCLUDE)
lambent_install_helpers("" lib/lambent share/doc/lambent/licenses)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/lambent)
install(DIRECTORY docs DESTINATION share/doc/lambent)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME lambent-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
