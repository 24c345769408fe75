# The layers. Ninja starts in this order, so the megakernel, which takes longest, comes first with
# the tables that it waits for. The others are lowest first.
add_subdirectory(bake)
add_subdirectory(device)
add_subdirectory(base)
add_subdirectory(image)
add_subdirectory(scene)
add_subdirectory(geometry)
add_subdirectory(io)
add_subdirectory(render)
add_subdirectory(dataset)

# All of them as one shared library, which is what other projects link.
get_property(layers GLOBAL PROPERTY LAMBENT_LAYERS)
list(REMOVE_ITEM layers lambent_gl_link lambent_render_live)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(lambent_library SHARED ${objects})
add_library(lambent::lambent ALIAS lambent_library)
target_link_libraries(lambent_library PRIVATE ${layers})
target_link_options(lambent_library PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
target_include_directories(lambent_library INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src> $<INSTALL_INTERFACE:include>)
target_compile_features(lambent_library INTERFACE cxx_std_20)
target_compile_definitions(lambent_library INTERFACE $<$<BOOL:${LAMBENT_CHECKED}>:LAMBENT_CHECKED>)
set_target_properties(lambent_library PROPERTIES OUTPUT_NAME lambent EXPORT_NAME lambent
  LINKER_LANGUAGE CXX VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
