"""TensorFlow's file formats: protobuf messages, tensors, graph files, checkpoints and SavedModels."""
