// How the programs meet signals, and connect a job to them and to the console.
#pragma once

#include "lambent/dataset/jobs.hpp"

namespace lambent::cli {

/// Call it first in `main`. From then on SIGINT, SIGTERM and SIGHUP end the program at once, as
/// there is nothing to save yet. In a batch's worker process it does that work and never returns.
void start_process(int argc, char** argv);
/// From now on those signals only ask the program to stop. Another SIGINT, a second or more later,
/// ends it at once. Under `nohup`, SIGHUP always stays ignored.
void catch_stop_signals();
/// Whether one has been caught.
bool is_stopping();
/// The next is then the first again.
void forget_stop_signal();
/// The exit status for the first that was caught, or `otherwise`.
int stop_status_or(int otherwise);

/// They print a job's messages, and stop it on a signal.
JobCallbacks console_callbacks();

}  // namespace lambent::cli
