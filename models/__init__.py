"""The model catalogue, the cache on disk and the gateway to llama.cpp."""
