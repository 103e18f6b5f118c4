#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image.
set -euo pipefail
cd "$(dirname "$0")"

# Students' code runs as `nobody`, who must be able to read Python and its libraries.
umask 022
export UV_PYTHON_INSTALL_DIR=/opt/grader/python

# The base image's own Python is too old (Ubuntu 22.04 has 3.10), so uv brings the teacher's version.
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install --yes python3-venv
python3 -m venv installer
installer/bin/pip install "uv>=0.7"
installer/bin/uv venv --python {{ python }} /opt/grader/venv
ln -s /opt/grader/venv venv
installer/bin/uv pip install --python /opt/grader/venv/bin/python --no-cache --compile-bytecode \
    --torch-backend cpu --requirement requirements.txt
installer/bin/uv pip install --python /opt/grader/venv/bin/python --no-deps d2l==1.0.3
