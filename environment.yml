# conda env create -f environment.yml
# conda activate linear-nets
# pip install --no-deps d2l==1.0.3
#
# d2l pins a NumPy that nothing else accepts, and this file cannot ask for one package without its pins.
name: linear-nets
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[cluster,dev]
