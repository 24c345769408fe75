lambent_layer(render SOURCES renderer.cpp schedule.cpp PUBLIC lambent_device)
lambent_layer(render_live
  SOURCES live/convergence.cpp live/live_renderer.cpp live/live_scene.cpp live/prepared_scene.cpp
          live/refinement.cpp
  PUBLIC lambent_render)
