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
  - python>=3.11,<3.15
  # The course needs no GPU, and on Linux PyPI's torch brings 5 GB of CUDA.
  - pytorch-cpu>=2.6
  - torchvision>=0.21
  - pip
  - pip:
      # Without constraints.txt, whose pin would put PyPI's torch in the place of this one.
      - --editable .
