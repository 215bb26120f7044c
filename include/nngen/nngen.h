#pragma once

#include "nngen/compile.h"
#include "nngen/error.h"
#include "nngen/onnx_writer.h"
