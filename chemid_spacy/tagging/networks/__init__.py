"""The transformer, in torch and as an ONNX graph. Its output is by word, head and tag."""
