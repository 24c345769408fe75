add_subdirectory(lambent)
add_subdirectory(cli)
add_subdirectory(viewer)

# What a user runs.
add_custom_target(lambent_programs)
add_dependencies(lambent_programs lambent)
if(LAMBENT_HAS_VIEWER)
  add_dependencies(lambent_programs lambent-viewer)
endif()
