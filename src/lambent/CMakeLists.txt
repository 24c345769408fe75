# The layers, lowest first. A folder includes only folders listed above it.
add_subdirectory(base)
add_subdirectory(image)
add_subdirectory(scene)
add_subdirectory(io)
add_subdirectory(bake)
add_subdirectory(device)
add_subdirectory(render)
