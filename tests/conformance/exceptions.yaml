# The cases that do not simply pass, without their prefix "test_". A case that is not listed must pass.

# Under a part of the message.
refused:
  it is in training mode:
    [batchnorm_epsilon_training_mode, batchnorm_example_training_mode, training_dropout, training_dropout_default,
     training_dropout_default_mask, training_dropout_mask, training_dropout_zero_ratio,
     training_dropout_zero_ratio_mask]
  its output 'z' is not supported:
    [dropout_default_mask, dropout_default_mask_ratio, maxpool_with_argmax_2d_precomputed_pads,
     maxpool_with_argmax_2d_precomputed_strides]
  holds no elements:
    [constantofshape_int_shape_zero, reshape_allowzero_reordered, slice_start_out_of_bounds, split_zero_size_splits,
     tril_zero, triu_zero]
  must be a constant:
    [Embedding, Embedding_sparse, dynamicquantizelinear_expanded, dynamicquantizelinear_max_adjusted_expanded,
     dynamicquantizelinear_min_adjusted_expanded]
  the exponent must be the same for all elements:
    [pow, pow_bcast_array, pow_example, pow_types_float32_int32, pow_types_float32_int64, pow_types_int]
  a power of integers is not supported:
    [pow_types_float, pow_types_int32_float32, pow_types_int32_int32, pow_types_int64_float32, pow_types_int64_int64]
  the divisor must be the same for all elements: [div_uint8]
  its indices must be integers: [onehot_with_axis, onehot_with_negative_axis]
  its codes may only go to ConvInteger or MatMulInteger:
    [dynamicquantizelinear, dynamicquantizelinear_max_adjusted, dynamicquantizelinear_min_adjusted]
  it has a diagonal: [einsum_batch_diagonal]
  # The casts store their bfloat16 data as UINT16.
  its data is stored as another type:
    [cast_BFLOAT16_to_FLOAT, castlike_BFLOAT16_to_FLOAT, castlike_BFLOAT16_to_FLOAT_expanded,
     castlike_FLOAT_to_BFLOAT16, castlike_FLOAT_to_BFLOAT16_expanded]
  BFLOAT16 is not supported: [cast_FLOAT_to_BFLOAT16]
  UINT32 is not supported: [max_uint32, min_uint32, mod_uint32, pow_types_float32_uint32]
  UINT64 is not supported: [max_uint64, min_uint64, mod_uint64, pow_types_float32_uint64]
  STRING is not supported:
    [cast_FLOAT_to_STRING, cast_STRING_to_FLOAT, castlike_FLOAT_to_STRING, castlike_FLOAT_to_STRING_expanded,
     castlike_STRING_to_FLOAT, castlike_STRING_to_FLOAT_expanded]
  # The rest have the forms of opset 6.
  the attribute 'is_test' is not supported:
    [BatchNorm1d_3d_input_eval, BatchNorm2d_eval, BatchNorm2d_momentum_eval, BatchNorm3d_eval,
     BatchNorm3d_momentum_eval]
  the attribute 'broadcast' is not supported: [Linear, Softsign]
  needs opset 7 or later: [PReLU_1d_multiparam, PReLU_2d_multiparam, PReLU_3d_multiparam]

# Under the reason.
differing:
  the data aligns the corners of a fractional output size, and runtimes those of the whole one:
    [resize_downsample_scales_cubic_align_corners, resize_downsample_scales_linear_align_corners]

unsimulated:
  one dilated window is larger than the test hardware's RAM:
    [MaxPool1d_stride_padding_dilation, MaxPool2d_stride_padding_dilation]

# Under the least SQNR in dB.
coarse:
  # The inputs 0..3 and 10000..10003 share one scale.
  17: [logsoftmax_large_number, logsoftmax_large_number_expanded, softmax_large_number,
       softmax_large_number_expanded]
  # Its inputs are ties, which their codes miss to one side or the other.
  17.2: [round]
  # An input lies beside a pole, where a table's segment is far from straight.
  7: [tan]
