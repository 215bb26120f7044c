#pragma once

#include "host/client.h"
#include "reference/float_reference.h"
#include "reference/integer_reference.h"

namespace nngen {

// One frame on its way through a model's host parts. Without any, it passes the tensors on as they are.
class HostedFrame {
 public:
  // Runs the parts that come before the accelerator. `accelerator` is a graph of its ports.
  HostedFrame(const HostPlan& plan, HostClient& host, const Graph& accelerator, Frame model_inputs);

  // The accelerator's. One that a call has yet to write is zeros.
  const Frame& inputs() const { return inputs_; }
  Frame answer(size_t call, const Frame& read);
  // From the accelerator's outputs to the model's.
  Frame finish(Frame outputs);

 private:
  void offer(const Port& port, const FloatTensor& reals);
  FloatTensor made_by_host(const Port& port) const;
  void run(const HostPart& part);

  const HostPlan& plan_;
  HostClient& host_;
  Graph accelerator_, model_;
  Frame inputs_;
  std::map<std::string, std::string> arrays_;  // By name, as .npy files in the model's own terms.
};

// Runs the accelerator's share of a model, with the host parts that come before it and within it.
class ModelRunner {
 public:
  ModelRunner(const HostPlan& plan, HostClient& host) : plan_(plan), host_(host) {}

  struct Run {
    HostedFrame frame;
    Frame crossing;                       // The accelerator's outputs.
    CodeFrame input_codes, output_codes;  // Of a run in integers.

    Frame model_outputs() && { return frame.finish(std::move(crossing)); }
  };

  Run in_float(const Graph& graph, Frame model_inputs, const FloatObserver& observer = {}) const;
  Run in_integers(const IntegerGraph& graph, Frame model_inputs, const CodeObserver& observer = {}) const;
  // All that the float graph reads. It is run only if a host part in mid-frame needs that.
  Frame accelerator_inputs(const Graph& graph, Frame model_inputs) const;

  bool has_host_parts() const { return !plan_.empty(); }

 private:
  const HostPlan& plan_;
  HostClient& host_;
};

}  // namespace nngen
