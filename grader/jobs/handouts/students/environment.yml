# conda env create -f environment.yml
# conda activate linear-nets-student
# pip install --no-deps d2l==1.0.3
name: linear-nets-student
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
      - --requirement requirements.txt
