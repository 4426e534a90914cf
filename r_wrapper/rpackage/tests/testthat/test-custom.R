pairs <- list(
  list(ours = list(score = "custom-score", fun = ps_custom_score(discrete_bic())), theirs = list(score = "bic")),
  list(ours = list(score = "custom-score", fun = ps_custom_score(bdeu())), theirs = list(score = "bde", iss = 10))
)

# Runs a function of a search's arguments on our score and on bnlearn's, with the same random numbers.
expect_as_bnlearn <- function(run) {
  for (pair in pairs) {
    results <- lapply(pair, function(arguments) {
      set.seed(1)
      run(arguments)
    })
    expect_equal(results$ours, results$theirs, tolerance = 1e-9)
  }
}

losses <- function(arguments, cluster = NULL) {
  folds <- split(1:150, 1:5)
  run <- bn.cv(
    few[1:150, ], "hc",
    method = "custom-folds", folds = folds, fit = "bayes", fit.args = list(iss = 1),
    algorithm.args = arguments, cluster = cluster
  )
  sapply(run, `[[`, "loss")
}

test_that("bnlearn's searches find what they find on its own scores", {
  expect_as_bnlearn(function(arguments) arcs(do.call(hc, c(list(alarm), arguments))))
  expect_as_bnlearn(function(arguments) arcs(do.call(tabu, c(list(asia), arguments))))
  expect_as_bnlearn(function(arguments) arcs(mmhc(learning.test, maximize.args = arguments)))
})

test_that("score and arc.strength work", {
  fun <- pairs[[1]]$ours$fun
  expect_close(score(truth, few, type = "custom-score", fun = fun), score(truth, few, type = "bic"))
  expect_close(
    arc.strength(truth, few, criterion = "custom-score", fun = fun)$strength,
    arc.strength(truth, few, criterion = "bic")$strength
  )
  expect_refusal(score(truth, few, type = "custom-score", fun = fun, args = list(k = 1)), "args has no effect")
})

test_that("each fold and each resample is scored on its own rows", {
  expect_as_bnlearn(losses)
  expect_as_bnlearn(function(arguments) boot.strength(few, R = 10, algorithm = "hc", algorithm.args = arguments))
})

test_that("it works on PSOCK and forked clusters", {
  for (type in c("PSOCK", if (.Platform$OS.type == "unix") "FORK")) {
    cluster <- parallel::makeCluster(2, type)
    expect_as_bnlearn(function(arguments) losses(arguments, cluster))
    # On one worker, so that the same random numbers go to the same resamples.
    expect_as_bnlearn(function(arguments) {
      parallel::clusterSetRNGStream(cluster, 1)
      boot.strength(few, cluster = cluster[1], R = 5, algorithm = "hc", algorithm.args = arguments)
    })
    parallel::stopCluster(cluster)
  }
})

test_that("many scores can take turns", {
  funs <- lapply(1:9, function(size) ps_custom_score(bdeu(size)))
  for (size in c(1:9, 1:9)) {
    ours <- score(truth, few, type = "custom-score", fun = funs[[size]])
    expect_close(ours, score(truth, few, type = "bde", iss = size))
  }
})

test_that("no continuous node becomes the parent of a discrete one", {
  dag <- hc(clgaussian.test, score = "custom-score", fun = ps_custom_score(conditional_gaussian_bic()))
  expect_identical(shd(dag, hc(clgaussian.test)), 0L)
})

test_that("to a named score, numbers are measurements, as in bnlearn", {
  dag <- model2network("[am][mpg|am]")
  total <- score(dag, mtcars[c("am", "mpg")], type = "custom-score", fun = ps_custom_score(degenerate_gaussian_bic()))
  expect_close(2 * total, ps_score(dag, mtcars, sem_bic()))
})
