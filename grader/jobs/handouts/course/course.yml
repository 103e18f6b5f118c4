# This repository holds the solutions. Keep it private.
name: Course

on: [push, pull_request]

permissions:
  contents: read

jobs:
  validate:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "{{ python }}"
          cache: pip
      - name: Install
        run: |
          pip install --requirement requirements.txt
          pip install --no-deps d2l==1.0.3
      - name: Run the solutions, audit the course, and check the release
        run: pytest
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: results
          path: results.xml
