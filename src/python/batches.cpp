// Batches and streams of models, which take the options of `lambent batch` as text.
#include <list>

#include "lambent/dataset/model_stream.hpp"
#include "options/batch_options.hpp"
#include "python/given_options.hpp"

namespace lambent::python {
namespace {

BatchJob job_from(const GivenOptions& given) {
  options::BatchOptions parsed;
  take_options(given, parsed.declare());
  return parsed.job();
}

/// Runs on a thread of its own. Python collects what it reports, so that no other thread needs the
/// GIL.
class RunningBatch {
 public:
  RunningBatch(const GivenOptions& given, const std::filesystem::path& program) {
    BatchJob job = job_from(given);
    job.use_worker_process = true;
    job.worker_program = program;
    const JobCallbacks callbacks{
        .on_message =
            [this](Severity severity, const std::string& text) {
              const std::lock_guard lock(mutex_);
              messages_.emplace_back(severity, text);
            },
        .on_model =
            [this](const std::filesystem::path& /*file*/, size_t finished, size_t total) {
              const std::lock_guard lock(mutex_);
              progress_ = {finished, total};
            },
        .should_stop = [this] { return is_stopped_.load(); }};
    summary_ = start_task([job, callbacks] { return render_batch(job, callbacks); });
  }
  ~RunningBatch() { stop(); }
  RunningBatch(const RunningBatch&) = delete;
  RunningBatch& operator=(const RunningBatch&) = delete;

  void stop() { is_stopped_ = true; }
  bool wait(double seconds) const {
    const WithoutGil released;
    return summary_.wait_for(std::chrono::duration<double>(seconds)) == std::future_status::ready;
  }
  std::pair<size_t, size_t> progress() {
    const std::lock_guard lock(mutex_);
    return progress_;
  }
  nb::list take_messages() {
    const std::lock_guard lock(mutex_);
    nb::list list;
    for (const auto& [severity, text] : std::exchange(messages_, {})) {
      list.append(nb::make_tuple(to_text(name_of(severity)), to_text(text)));
    }
    return list;
  }
  /// Call it once, after `wait` has returned true.
  nb::tuple summary() {
    const BatchSummary all = summary_.get();
    return nb::make_tuple(all.models, all.rendered, all.already_done, all.failed, all.duplicates,
                          all.skipped_files, all.unreadable_folders, all.pictures,
                          to_text(all.device), all.manifest);
  }

 private:
  std::mutex mutex_;
  std::vector<std::pair<Severity, std::string>> messages_;
  std::pair<size_t, size_t> progress_;
  std::atomic<bool> is_stopped_ = false;
  std::future<BatchSummary> summary_;  ///< Last, since its thread uses the rest.
};

/// A model that is loading. Dropping it, as leaving a loop does, must not wait for that, so the
/// load is set aside. Only the end of the program waits for it.
struct Loading {
  using Future = std::future<dataset::LoadedModel>;

  explicit Loading(Future future) : model(std::move(future)) {}
  Loading(const Loading&) = delete;
  Loading& operator=(const Loading&) = delete;
  ~Loading() {
    abandoned().remove_if(has_arrived<dataset::LoadedModel>);
    if (model.valid() && !has_arrived(model)) abandoned().push_back(std::move(model));
  }

  /// The GIL guards it.
  static std::list<Future>& abandoned() {
    static std::list<Future> loads;
    return loads;
  }

  Future model;
};

nb::list texts_of(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(to_text(text));
  return list;
}

class Stream {
 public:
  Stream(const GivenOptions& given, std::optional<uint32_t> local_rank) {
    BatchJob job = job_from(given);
    job.device.turn = local_rank;
    run_interruptibly([&](const auto& /*go_on*/) {
      stream_.emplace(job, [&](const std::string& text) { warnings_.push_back(text); });
    });
  }

  nb::list warnings() const { return texts_of(warnings_); }
  size_t size() const { return stream_->models().size(); }
  std::filesystem::path path(size_t index) const { return stream_->models().at(index).file; }
  uint64_t seed_of(uint64_t epoch) const { return stream_->seed_of(epoch); }
  std::shared_ptr<Loading> start_loading(size_t index, uint64_t epoch) const {
    return std::make_shared<Loading>(stream_->start_loading(index, epoch));
  }

  /// Returns the arrays, the model's name, its transforms, its warnings and its dropped samples.
  nb::tuple render(Loading& loading, bool srgb, bool on_device) {
    dataset::LoadedModel model;
    const std::optional<ViewArrays> arrays = run_interruptibly([&](const auto& go_on) {
      while (loading.model.wait_for(signal_interval) != std::future_status::ready) {
        if (!go_on()) return std::optional<ViewArrays>();
      }
      model = loading.model.get();
      const std::lock_guard lock(mutex_);
      auto rendered = stream_->render(model, {!srgb, srgb, on_device}, go_on);
      model.staged.reset();  // Freeing a large model should not hold the GIL.
      return rendered;
    });
    return nb::make_tuple(python_arrays(arrays.value()), to_text(model.name),
                          to_text(model.transforms), texts_of(model.warnings),
                          arrays->nonfinite_samples);
  }

 private:
  std::vector<std::string> warnings_;
  std::mutex mutex_;
  std::optional<dataset::ModelStream> stream_;
};

}  // namespace

void bind_batches(nb::module_& module) {
  nb::class_<RunningBatch>(module, "RunningBatch")
      .def(nb::init<GivenOptions, std::filesystem::path>())
      .def("stop", &RunningBatch::stop)
      .def("wait", &RunningBatch::wait)
      .def("progress", &RunningBatch::progress)
      .def("take_messages", &RunningBatch::take_messages)
      .def("summary", &RunningBatch::summary);
  Py_AtExit([] { Loading::abandoned().clear(); });
  const nb::class_<Loading> loading(module, "Loading");
  nb::class_<Stream>(module, "Stream")
      .def(nb::init<GivenOptions, std::optional<uint32_t>>(), nb::arg(), nb::arg().none())
      .def("warnings", &Stream::warnings)
      .def("__len__", &Stream::size)
      .def("path", &Stream::path)
      .def("seed_of", &Stream::seed_of)
      .def("start_loading", &Stream::start_loading)
      .def("render", &Stream::render);
}

}  // namespace lambent::python
