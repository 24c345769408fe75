// The commands of `lambent`. `lambent-mpi` has the first two.
#pragma once

#include "lambent/dataset/cluster.hpp"
#include "options/render_options.hpp"
#include "options/values.hpp"

namespace lambent::cli {

using namespace options;  // NOLINT(google-build-using-namespace): the commands are made of these.

Command render_command(dataset::Cluster& cluster);
Command batch_command(dataset::Cluster& cluster);
Command recipes_command();
Command sheet_command();
/// For a window, it starts another program with the same arguments.
Command view_command(char** argv);
Command diff_command();
Command info_command();
Command devices_command();
Command install_denoiser_command();
Command install_usd_command();

}  // namespace lambent::cli
