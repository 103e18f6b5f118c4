PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
# nbgrader and Jupyter look for their programs on PATH.
export PATH := $(BIN):$(PATH)

.PHONY: env demo lab test test-all lint notebooks bench lock

env: .venv/.ready

# d2l pins a NumPy that nothing else accepts, so it comes without its dependencies.
# pip would compile on one core. Like pip, we pass over the few files that are for another Python.
.venv/.ready: pyproject.toml constraints.txt
	test -x .venv/bin/python || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --no-compile --constraint constraints.txt --editable ".[cluster,dev]"
	.venv/bin/python -m pip install --quiet --no-deps d2l==1.0.3
	.venv/bin/python -W ignore -m compileall -qq -j 0 .venv/lib || true
	touch $@

demo: env
	.venv/bin/grader demo

lab: env
	.venv/bin/grader lab $(if $(EDITION),--language $(EDITION))

PYTEST := OMP_NUM_THREADS=1 .venv/bin/pytest -ra -p grader.course.ci.plugin --nbval-lax --nbval-current-env -n 2 --dist loadscope

# One order of sets, so that a run can be repeated. `make test-all` takes a new one each time.
test: env
	PYTHONHASHSEED=0 $(PYTEST) -m "not slow" solutions tests

test-all: env
	$(PYTEST) solutions tests
	$(PYTEST) --language zh -k "not audit" solutions

lint: env
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

notebooks: env
	.venv/bin/grader release

bench: env
	.venv/bin/python -m pip install --quiet --constraint constraints.txt --editable ".[bench]"
	.venv/bin/python -m benchmarks.speed

# One file for Python 3.11.2 and later on every system. Versions that still fit stay; UPGRADE=1 renews them.
lock: env
	.venv/bin/python -m pip install --quiet "uv>=0.7"
	.venv/bin/uv pip compile --quiet pyproject.toml --all-extras --universal --python-version 3.11.2 \
		--no-annotate --custom-compile-command "make lock" --output-file constraints.txt $(if $(UPGRADE),--upgrade)
