#pragma once

#include "graph/operators.h"

namespace nngen {

float evaluate(const Unary& op, float x);
double evaluate(const Unary& op, double x);
FloatTensor evaluate(const Unary& op, const FloatTensor& x);

float evaluate(const Binary& op, float a, float b);
double evaluate(const Binary& op, double a, double b);
FloatTensor evaluate(const Binary& op, const FloatTensor& a, const FloatTensor& b);

}  // namespace nngen
