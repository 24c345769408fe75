lambent_layer(render
  SOURCES baked_scene.cpp checkpoint.cpp complete.cpp film.cpp guiding_choice.cpp inspection.cpp
          light_probe.cpp memory_plan.cpp pictures.cpp renderer.cpp schedule.cpp view_arrays.cpp
          denoise/denoiser.cpp denoise/oidn.cpp
  PUBLIC lambent_device lambent_io_checkpoint
  PRIVATE lambent_io_image TBB::tbb ${CMAKE_DL_LIBS})
lambent_layer(render_live
  SOURCES live/convergence.cpp live/live_renderer.cpp live/live_scene.cpp live/prepared_scene.cpp
          live/refinement.cpp
  PUBLIC lambent_render)
