add_subdirectory(lambent)
add_subdirectory(cli)
add_subdirectory(viewer)
add_subdirectory(python)

# What a user runs, and `cmake --install` needs.
add_custom_target(lambent_programs)
add_dependencies(lambent_programs lambent lambent_library)
if(LAMBENT_HAS_VIEWER)
  add_dependencies(lambent_programs lambent-viewer)
endif()
