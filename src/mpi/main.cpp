#include <csignal>

#include "cli/command.hpp"
#include "mpi/mpi_cluster.hpp"

int main(int argc, char** argv) {
  using namespace lambent;
  // A file that reaches the limit on its size is then a failed write, as on a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  const mpi::Post post(argc, argv);
  mpi::MpiCluster cluster(post);
  return cluster.run([&] {
    return cli::run_command_line({cli::render_command(cluster), cli::batch_command(cluster)}, argc,
                                 argv);
  });
}
