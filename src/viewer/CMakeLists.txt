# What the viewer does, with no screen.
lambent_layer(viewer_model
  SOURCES model/builder.cpp model/chosen_images.cpp model/command_text.cpp model/document.cpp
          model/file_watch.cpp model/loader.cpp model/merge.cpp model/navigation.cpp
          model/recipe_preview.cpp model/selection.cpp model/session.cpp model/session_output.cpp
  PUBLIC lambent_command_line lambent_render_live nlohmann_json::nlohmann_json)
target_compile_options(lambent_viewer_model PRIVATE -O1)

if(LAMBENT_HAS_VIEWER OR LAMBENT_HAS_SERVER)
  lambent_layer(viewer_ui
    SOURCES ui/app.cpp ui/camera_panel.cpp ui/commands.cpp ui/dialogs.cpp ui/environment_panel.cpp
            ui/handles.cpp ui/input.cpp ui/menus.cpp ui/outline.cpp ui/part_panel.cpp
            ui/recipe_window.cpp ui/render_panel.cpp ui/statistics.cpp ui/status.cpp ui/theme.cpp
            ui/viewport.cpp ui/widgets.cpp
    PUBLIC lambent_viewer_model PkgConfig::imgui)
  lambent_embed(lambent_viewer_ui font ${LAMBENT_FONT})
  target_compile_options(lambent_viewer_ui PRIVATE -O1)
  # The examples are sought beside the program.
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scenes ${PROJECT_BINARY_DIR}/scenes SYMBOLIC)
endif()

if(LAMBENT_HAS_SERVER)
  lambent_layer(viewer_server
    SOURCES web/access.cpp web/message.cpp web/quick_jpeg.cpp web/remote_input.cpp
            web/remote_picture.cpp web/remote_screen.cpp web/served_viewer.cpp web/server.cpp
            web/uploads.cpp
    PUBLIC lambent_command_line
    PRIVATE lambent_viewer_ui ${LAMBENT_CIVETWEB} PkgConfig::deflate PkgConfig::jpeg TBB::tbb)
  lambent_embed(lambent_viewer_server page ${CMAKE_CURRENT_SOURCE_DIR}/web/page.html)
  lambent_embed(lambent_viewer_server page_script ${CMAKE_CURRENT_SOURCE_DIR}/web/page.js)
  target_compile_options(lambent_viewer_server PRIVATE -O1)
else()
  lambent_layer(viewer_server SOURCES web/no_server.cpp PUBLIC lambent_command_line)
endif()

if(LAMBENT_HAS_VIEWER)
  add_executable(lambent-viewer main.cpp gl/picture_texture.cpp gl/window.cpp)
  lambent_unity(lambent-viewer)
  lambent_embed(lambent-viewer cover_shader ${PROJECT_SOURCE_DIR}/shaders/cover.vert)
  lambent_embed(lambent-viewer tone_map_shader ${PROJECT_SOURCE_DIR}/shaders/tone_map.frag)
  lambent_embed(lambent-viewer tone_curves ${PROJECT_SOURCE_DIR}/src/lambent/kernel/film/tone_curves.hpp)
  target_compile_definitions(lambent-viewer PRIVATE GL_GLEXT_PROTOTYPES GLFW_INCLUDE_GLCOREARB)
  target_compile_options(lambent-viewer PRIVATE -O1)
  target_link_libraries(lambent-viewer PRIVATE
    lambent_viewer_ui lambent_gl_link glfw OpenGL::GL ${CMAKE_DL_LIBS})
  set_target_properties(lambent-viewer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
