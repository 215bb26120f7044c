#pragma once

#include "lower/image.h"
#include "lower/program.h"
#include "scheduler/timeline.h"

// The parts of a Program that are for people.
namespace nngen {

std::vector<LayerPlan> describe_layers(const Schedule& schedule, const std::vector<Task>& tasks,
                                       const std::vector<TaskTime>& times);
std::vector<TensorPlan> describe_tensors(const Schedule& schedule, const ParameterImage& image);

}  // namespace nngen
