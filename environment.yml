name: olslab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - ipywidgets
  - jupyterlab
  - matplotlib-base
  - nbgrader
  - nbval
  - numpy
  - pandas
  - plotly
  - scikit-learn
  - scipy
  - seaborn
  - statsmodels
  - pip
  # pyproject.toml has the version limits, and the small packages that are not listed above.
  - pip:
      - --editable .[test]
