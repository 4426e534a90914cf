test_that("ps_learn gives a real bn", {
  dag <- ps_learn(learning.test, bdeu())
  expect_same_graph(cpdag(dag), cpdag(truth))
  expect_equal(shd(dag, truth), 0)
  expect_equal(bnlearn::compare(cpdag(truth), cpdag(dag)), list(tp = 5, fp = 0, fn = 0))
  expect_s3_class(bn.fit(dag, learning.test), "bn.fit")
  expect_output(print(dag), "directed arcs")
  expect_close(dag$learning$pyscore$total, score(dag, learning.test, type = "bde", iss = 10))
  expect_identical(ps_learn(marks)$learning$pyscore$score, sem_bic())
  expect_same_graph(ps_learn(few["A"]), empty.graph("A"))
})

test_that("hill climbing ends where bnlearn's does", {
  for (data in list(alarm, hailfinder)) expect_same_graph(ps_learn(data, discrete_bic(), "hc"), hc(data))
  start <- model2network("[B][C][F][A|B][D|A:C][E|B:F]")
  expect_same_graph(ps_learn(few, "bic", "hc", start = start), hc(few, start = start))
  expect_same_graph(ps_learn(asia, "bic", "hc", max_parents = 1), hc(asia, maxp = 1))
})

test_that("whitelists and blacklists follow bnlearn's rules", {
  both <- data.frame(from = c("C", "F"), to = c("F", "C"))
  for (method in c("hc", "tabu", "boss", "exact")) {
    learn <- function(...) ps_learn(learning.test, method = method, ...)
    expect_true(joins(learn(whitelist = c("F", "C"), blacklist = both), "F", "C"))
    expect_true("F" %in% nbr(learn(whitelist = both), "C"))
    expect_false("B" %in% nbr(learn(blacklist = rbind(c("A", "B"), c("B", "A"))), "A"))
  }
  expect_error(hc(few, whitelist = both), "both directions")
  for (turned in list(data.frame(to = "C", from = "F"), cbind(To = "C", parent = "F"))) {
    expect_refusal(ps_learn(few, whitelist = turned), "ambiguous: bnlearn goes by their position")
    expect_refusal(ps_boot(few, blacklist = turned), "Put from first")
  }
  kept <- ps_learn(learning.test, whitelist = c("A", "B"), blacklist = both)
  expect_identical(whitelist(kept), cbind(from = "A", to = "B"))
  expect_same_graph(cpdag(kept, wlbl = TRUE), truth)
  expect_same_graph(ps_learn(few, whitelist = both[0, ]), ps_learn(few))
  expect_refusal(ps_learn(few, whitelist = c("A", "b")), 'whitelist or blacklist names "b"')
  expect_refusal(ps_learn(few, blacklist = 1:3), "two columns of node names")
  expect_refusal(ps_learn(few, whitelist = list(c("A", "B"), c("B", "C"), c("C", "A"))), "cycle")
})

test_that("numbers in a list of arcs are names, as in bnlearn", {
  names(few) <- c(6, 5, 10, 3, 2, 100)
  arcs <- data.frame(from = c(10, 5), to = c(100, 3))
  for (given in list(arcs, as.matrix(arcs), list(c(10, 100), c(5, 3)))) {
    dag <- ps_learn(few, whitelist = given)
    expect_true(joins(dag, "10", "100") && joins(dag, "5", "3"))
  }
  expect_same_graph(ps_learn(few, "bic", "hc", whitelist = c(10, 100)), hc(few, whitelist = c("10", "100")))
  expect_refusal(ps_learn(marks, whitelist = c(1, 2)), 'names "1"')
})

test_that("bnlearn's spellings mean what they mean there", {
  expect_same_graph(ps_learn(asia, "bde", "hc", maxp = 1), hc(asia, score = "bde", maxp = 1))
  expect_same_graph(ps_learn(asia, "bde", "hc", iss = 50, maxp = Inf), hc(asia, score = "bde", iss = 50))
  for (type in c("bde", "bic", "bds", "ebic", "k2")) {
    expect_close(ps_score(truth, few, type, scale = "bnlearn"), score(truth, few, type = type))
  }
  expect_identical(ps_tune(few, "bde", folds = 2, iss = c(1, 5), maxp = 0)$table$edges, c(0L, 0L))
  expect_refusal(ps_learn(few, maxp = 1, max_parents = 2), "Give only one")
  expect_refusal(ps_learn(few, bdeu(), iss = 1), "Give iss to the score's constructor")
  expect_refusal(ps_learn(few, "bic", iss = 1), 'There is no argument "iss"')
})

test_that("ps_cv gives bn.cv's losses", {
  folds <- list(1:100, 101:350, 351:500)
  theirs <- function(x) bn.cv(few, x, method = "custom-folds", folds = folds, fit = "bayes", fit.args = list(iss = 3))
  expect_close(loss(ps_cv(few, truth, folds = folds, prior_size = 3)), loss(theirs(truth)))
  ours <- ps_cv(few, discrete_bic(), method = "hc", folds = folds, prior_size = 3)
  expect_close(loss(ours), loss(theirs("hc")))
  expect_identical(ours[[2]]$test, 101:350)
  expect_same_graph(ours[[1]]$graph, hc(few[-(1:100), ]))
  expect_refusal(ps_cv(few, truth, folds = list(1:3, 3:5)), "Row 3 is in folds twice")
  expect_refusal(ps_cv(few, truth, folds = list(0:3)), "numbered from 1 to 500")
  expect_refusal(ps_cv(few, truth, method = "hc"), "would play no part")
})

test_that("bnlearn reads and plots repeated runs", {
  runs <- ps_cv(marks, method = "boss", folds = 3, repeats = 2)
  by_bnlearn <- ps_cv(marks, hc(marks), folds = 3, repeats = 2)
  folds <- lapply(by_bnlearn[[2]], `[[`, "test")
  expect_close(loss(by_bnlearn)[2], loss(bn.cv(marks, hc(marks), method = "custom-folds", folds = folds)))
  expect_output(print(runs), "by boss")
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  expect_no_error(plot(runs, by_bnlearn, bn.cv(marks, "hc", k = 3, runs = 2)))
  expect_no_error(plot(ps_cv(marks, holdout = 0.25)))
})

test_that("ps_boot gives a real bn.strength", {
  ours <- ps_boot(learning.test, bdeu(), resamples = 20)
  theirs <- boot.strength(few, R = 1, algorithm = "hc")
  expect_identical(ours[c("from", "to")], theirs[c("from", "to")])
  expect_setequal(names(attributes(ours)), c(names(attributes(theirs)), "pyscore"))
  expect_equal(unlist(ours[ours$from == "D" & ours$to == "C", 3:4]), c(strength = 1, direction = 0))
  expect_same_graph(averaged.network(ours), cpdag(truth))
  noisy <- ps_boot(few[1:100, ], bdeu(), resamples = 20, scheme = "bnlearn")
  expect_equal(attr(noisy, "threshold"), max(noisy$strength[noisy$strength <= 0.5]))
  expect_identical(ps_boot(few[c("A", "F")], resamples = 2)$strength, c(0, 0))
})

test_that("ps_tune tries each value", {
  tuned <- ps_tune(marks, sem_bic(), method = "hc", folds = 4, penaltyDiscount = c(1, 50), exclude = "STAT")
  expect_identical(tuned$best, sem_bic(1))
  expect_identical(tuned$table$penalty_discount, c(1, 50))
  expect_close(tuned$table$loss[2], loss(ps_cv(marks[1:4], sem_bic(50), method = "hc", folds = 4)))
  expect_same_graph(tuned$dag, ps_learn(marks[1:4], tuned$best, "hc"))
  expect_gt(nrow(ps_tune(few, bdeu(), method = "hc")$table), 5)
})

test_that("everything works in a forked child", {
  everything <- function(data) {
    list(ps_learn(data), loss(ps_cv(data)), ps_boot(data, resamples = 4), ps_tune(data, folds = 3, method = "hc"))
  }
  sets <- list(transform(few, A = as.character(A)), gaussian.test)
  here <- lapply(sets, everything)
  expect_identical(parallel::mclapply(sets, everything, mc.cores = if (.Platform$OS.type == "unix") 2 else 1), here)
})
