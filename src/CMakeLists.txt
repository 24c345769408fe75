add_subdirectory(lambent)
add_subdirectory(cli)
add_subdirectory(viewer)
