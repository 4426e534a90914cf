name: pyscore
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - r-base=4.5
  - r-bnlearn
  - r-reticulate
  - r-testthat
  - r-tibble
  - rpy2
  - firefox
  - fonts-conda-forge
  - gtk3
  - alsa-lib
  - geckodriver
  - selenium
  - jupyterlab
  - numpy
  - scipy
  - pandas
  - polars
  - pyarrow>=25  # pip would replace an older one with a wheel, which can keep conda's numba from loading.
  - numba
