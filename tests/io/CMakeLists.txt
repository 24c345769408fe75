add_subdirectory(json)
add_subdirectory(image)
add_subdirectory(gltf)
add_subdirectory(scene_json)
