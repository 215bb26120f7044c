#include "api/model_runner.h"

#include <cmath>

#include "base/error.h"
#include "base/rows.h"
#include "design/frames.h"
#include "io/npy.h"

namespace nngen {
namespace {

void require_exact(const Port& port, const FloatTensor& values) {
  if (is_integer_type(port.type) && !holds_exact_integers(values))
    refuse(
        "'{}' holds a whole number past the limit of 2^24 - 1 for inputs and outputs; make such numbers "
        "smaller",
        port.name);
}

}  // namespace

HostedFrame::HostedFrame(const HostPlan& plan, HostClient& host, const Graph& accelerator, Frame model_inputs)
    : plan_(plan), host_(host), accelerator_(accelerator), model_(model_ports(plan, accelerator)) {
  if (plan.empty()) {
    inputs_ = std::move(model_inputs);
    return;
  }
  for (size_t i = 0; i < model_.inputs.size(); ++i) offer(model_.inputs[i], model_inputs[i]);
  for (const Port& port : accelerator.inputs) {
    const auto own = std::ranges::find(model_.inputs, port.name, &Port::name);
    inputs_.push_back(own == model_.inputs.end() ? filled_tensor<float>(accelerator.shape(port.value))
                                                 : std::move(model_inputs[own - model_.inputs.begin()]));
  }
  for (const HostPart& part : plan.parts) {
    if (part.when == HostPart::Moment::before) run(part);
  }
}

void HostedFrame::offer(const Port& port, const FloatTensor& reals) {
  const FloatTensor own = in_model_terms(reals, port);
  require_exact(port, own);
  arrays_[port.name] = encode_npy(own, port.type);
}

FloatTensor HostedFrame::made_by_host(const Port& port) const {
  FloatTensor own = decode_npy(arrays_.at(port.name), port.name);
  require_exact(port, own);
  return in_real_terms(std::move(own), port);
}

void HostedFrame::run(const HostPart& part) {
  HostClient::Arrays given;
  for (const HostTensor& input : part.inputs) given.push_back(arrays_.at(input.name));
  HostClient::Arrays made = host_.run(part, plan_.files, given);
  for (size_t i = 0; i < part.outputs.size(); ++i) arrays_[part.outputs[i].name] = std::move(made.at(i));
  for (const int input : ports_among(accelerator_.inputs, part.outputs)) {
    const Port& port = accelerator_.inputs[input];
    inputs_[input] = made_by_host(port);
    if (!std::ranges::all_of(inputs_[input].data, [&](float value) { return port.takes(value); })) {
      refuse(
          "{} gave '{}' a NaN or an infinity, for which the hardware has no code; mend the data, or send the "
          "nodes "
          "that read it to the `host`",
          part.name, port.name);
    }
  }
}

Frame HostedFrame::answer(size_t call, const Frame& read) {
  const auto first = std::ranges::find(plan_.parts, HostPart::Moment::during, &HostPart::when);
  const HostPart& part = plan_.parts.at(first - plan_.parts.begin() + call);
  const HostCall ports = crossings_of(part, accelerator_);
  for (size_t i = 0; i < read.size(); ++i) offer(accelerator_.outputs[ports.reads.at(i)], read[i]);
  run(part);
  Frame written;
  for (const int input : ports.writes) written.push_back(inputs_[input]);
  return written;
}

Frame HostedFrame::finish(Frame outputs) {
  for (const HostPart& part : plan_.parts) {
    if (part.when != HostPart::Moment::after) continue;
    for (const int output : ports_among(accelerator_.outputs, part.inputs))
      offer(accelerator_.outputs[output], outputs[output]);
    run(part);
  }
  Frame results;
  for (const Port& port : model_.outputs) {
    const auto own = std::ranges::find(accelerator_.outputs, port.name, &Port::name);
    results.push_back(own == accelerator_.outputs.end()
                          ? made_by_host(port)
                          : std::move(outputs[own - accelerator_.outputs.begin()]));
  }
  return results;
}

ModelRunner::Run ModelRunner::in_float(const Graph& graph, Frame model_inputs,
                                       const FloatObserver& observer) const {
  Run run{HostedFrame(plan_, host_, model_ports({}, graph), std::move(model_inputs))};
  run.crossing = run_float(graph, run.frame.inputs(), observer, calls_of(plan_, graph),
                           [&](size_t call, const Frame& read) { return run.frame.answer(call, read); });
  return run;
}

ModelRunner::Run ModelRunner::in_integers(const IntegerGraph& graph, Frame model_inputs,
                                          const CodeObserver& observer) const {
  Run run{HostedFrame(plan_, host_, model_ports({}, graph), std::move(model_inputs))};
  run.input_codes = quantize_inputs(graph, run.frame.inputs());
  const auto answer = [&](size_t index, const CodeFrame& codes) {
    const HostCall& call = graph.calls[index];
    Frame read;
    for (size_t i = 0; i < codes.size(); ++i)
      read.push_back(dequantize_output(graph, call.reads[i], codes[i]));
    const Frame reals = run.frame.answer(index, read);
    CodeFrame written;
    for (size_t i = 0; i < reals.size(); ++i)
      written.push_back(run.input_codes[call.writes[i]] = quantize_input(graph, call.writes[i], reals[i]));
    return written;
  };
  run.output_codes = run_integer(graph, run.input_codes, observer, answer);
  run.crossing = dequantize_outputs(graph, run.output_codes);
  return run;
}

Frame ModelRunner::accelerator_inputs(const Graph& graph, Frame model_inputs) const {
  if (plan_.empty()) return model_inputs;
  if (!calls_of(plan_, graph).empty()) return in_float(graph, std::move(model_inputs)).frame.inputs();
  return HostedFrame(plan_, host_, model_ports({}, graph), std::move(model_inputs)).inputs();
}

}  // namespace nngen
