lambent_layer(render SOURCES renderer.cpp schedule.cpp PUBLIC lambent_device)
