// A process that reads a model with a library which may crash, hang or take all memory.
#pragma once

#include <sys/types.h>

#include "lambent/base/stopwatch.hpp"
#include "lambent/io/json/json_value.hpp"
#include "lambent/io/limits.hpp"

namespace lambent::importer {

struct Program {
  std::string library;  ///< For messages.
  std::vector<std::string> command;
  Allowance seconds = limits::importer_seconds;  ///< Of processor time, for each pose.
  Allowance megabytes = limits::importer_megabytes;
};

struct Message {
  JsonValue json;
  std::string data;
};

/// It is killed when this object ends. If the process dies or passes a limit, the methods throw
/// InputError with the reason alone.
class Process {
 public:
  /// Throws SystemError if it cannot start.
  explicit Process(Program program);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Starts the clock anew.
  void begin_task();
  /// The size of `data` raises the limits.
  void send(const nlohmann::json& json, std::string_view data = {});
  Message receive();

 private:
  void write(std::string_view bytes);
  std::string read(uint64_t count);
  void wait_until(short event);
  void limit_processor_time() const;
  uint64_t allowed(const Allowance& allowance) const {
    return allowance.for_bytes(bytes_sent_ >> 20).most;
  }
  [[noreturn]] void fail_for_time() const;
  [[noreturn]] void fail_for_death();

  Program program_;
  int socket_ = -1;
  std::optional<pid_t> id_;  ///< None once it has been waited for.
  uint64_t bytes_sent_ = 0;
  uint64_t tasks_ = 0;
  double seconds_waited_ = 0;
};

}  // namespace lambent::importer
