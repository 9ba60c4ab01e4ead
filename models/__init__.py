"""The model catalogue, the cache on disk and the gateway to llama.cpp."""

import os

# OpenMP reads this once, as llama.cpp is imported. By default its threads spin while they wait for each other,
# which makes a draft ten times slower as soon as another program wants a core.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
