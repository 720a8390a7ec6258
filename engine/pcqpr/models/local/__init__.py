"""Models that run on this machine, on ONNX Runtime."""
