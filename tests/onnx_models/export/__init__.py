"""Makes the ONNX files that the cache lacks. Nothing else imports PyTorch or Transformers."""
