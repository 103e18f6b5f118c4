name: Validate my notebooks

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

env:
  # Red until each of these notebooks has this percentage. Name one chapter's folder to check only that.
  NOTEBOOKS: my-work
  MIN_SCORE: 100

jobs:
  validate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: pip install --requirement requirements.txt
        env:
          PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu  # Without 5 GB of CUDA.
      - run: pip install --no-deps d2l==1.0.3
      - name: Score the notebooks
        run: grader validate "$NOTEBOOKS" --min-score "$MIN_SCORE" --junit results.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: results
          path: results.xml
          if-no-files-found: ignore
