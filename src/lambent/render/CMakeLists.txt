lambent_layer(render
  SOURCES baked_scene.cpp checkpoint.cpp film.cpp inspection.cpp memory_plan.cpp renderer.cpp
          schedule.cpp
  PUBLIC lambent_device lambent_io_checkpoint
  PRIVATE TBB::tbb)
target_compile_definitions(lambent_render PRIVATE LAMBENT_VERSION="${PROJECT_VERSION}")
lambent_layer(render_live
  SOURCES live/convergence.cpp live/live_renderer.cpp live/live_scene.cpp live/prepared_scene.cpp
          live/refinement.cpp
  PUBLIC lambent_render)
