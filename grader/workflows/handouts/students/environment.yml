# conda env create -f environment.yml
# conda activate linear-nets-student
# pip install --no-deps d2l==1.0.3
name: linear-nets-student
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --editable .
