# This workflow has not been run: the project was built on one Linux machine, where `.ci/run` does the
# first job's work. Nothing has been tried on macOS or Windows.
name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - name: Allow the sandbox's user namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: make lint
      - name: nbval on the solutions, and the tests
        run: make test-all
      - run: .venv/bin/grader audit
      - run: .venv/bin/grader bundle --to students.zip
      - uses: actions/upload-artifact@v4
        if: matrix.python == '3.11'
        with:
          name: students
          path: students.zip

  learner:
    name: A learner on ${{ matrix.os }}, Python ${{ matrix.python }}
    needs: test
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
        python: ["3.11", "3.14"]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          path: course
      - uses: actions/download-artifact@v4
        with:
          name: students
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Install as the bundle's README says
        run: |
          python -m zipfile --extract students.zip .
          cd linear-nets
          pip install --constraint ../course/constraints.txt --requirement requirements.txt
          pip install --no-deps d2l==1.0.3
      - name: Score the solutions, and hand one in
        working-directory: linear-nets
        run: |
          cp -r ../course/solutions my-work
          grader validate my-work
          grader submit 02
          test -s my-work/02-linear-regression-concise/to-upload/receipts.txt
