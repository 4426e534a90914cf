library(testthat)
library(pyscore)

test_check("pyscore")
