# The default score, and the scores that name columns.

set.seed(1)
mood <- rnorm(600)
dose <- rnorm(600)
rating <- function() findInterval(mood + rnorm(600, sd = 0.6), seq(-1.5, 1.5, 0.6)) + 1
untidy <- data.frame(
  q1 = rating(), q2 = rating(), q3 = rating(), income = exp(1.5 * (mood + rnorm(600, sd = 0.6))), dose = dose,
  effect = dose^2 + rnorm(600, sd = 0.5), height = replace(dose + rnorm(600), 18, 9999)
)
about <- function(...) suppressWarnings(ps_learn(..., method = "hc"))$learning$pyscore

test_that("a list of columns is a character vector of any length", {
  for (names in list(character(0), "007", c("a", "TRUE"), paste("column", 1:40))) {
    score <- mixed_bic(ranked = names)
    expect_identical(score$settings$ranked, names)
    expect_identical(eval(str2lang(format(score))), score)
  }
  expect_identical(formals(rank_bic)$trimmed, character(0))
  expect_null(curved_bic()$settings$curved)
  expect_identical(curved_bic(curved = character(0))$settings$curved, character(0))
  expect_refusal(ps_learn(marks, mixed_bic(ranked = "alg")), 'no column "alg"')
})

test_that("each of these scores works in bnlearn's own functions", {
  dag <- hc(marks)
  for (one in list(mixed_bic(ranked = "ALG"), rank_bic(), curved_bic(), basis_function_bic(truncationLimit = 2))) {
    expect_close(2 * score(dag, marks, type = "custom-score", fun = ps_custom_score(one)), ps_score(dag, marks, one))
  }
})

test_that("the default ranks numeric columns, and its advice can be typed", {
  usual <- about(untidy)
  expect_true(all(c("q1", "q2", "income") %in% usual$score$settings$ranked))
  for (advice in c("trimmed = character(0)", "curved = character(0)", "discrete=", "continuous=")) {
    expect_match(usual$notes, advice, fixed = TRUE, all = FALSE)
  }
  expect_identical(c(usual$rows, about(untidy, trimmed = character(0))$rows), c(599, 600))
  expect_identical(about(untidy, curved = character(0))$score$settings$curved, character(0))
  declared <- about(untidy, discrete = "q1", continuous = c("q2", "income"))
  expect_false(any(c("q1", "q2", "income") %in% declared$score$settings$ranked))
  expect_match(about(esoph, discrete = "agegp")$notes, 'ordered: "alcgp", "tobgp".', fixed = TRUE, all = FALSE)
  expect_match(about(mtcars, ordinal = "cyl")$notes, 'ordered: "cyl".', fixed = TRUE, all = FALSE)
  expect_refusal(ps_learn(marks[1], ranked = "MECH"), "Name a score that has")
})

test_that("a result's score repeats it, and bnlearn takes the graph", {
  for (data in list(esoph, iris, rev(iris), mtcars, chickwts, untidy)) suppressWarnings({
    dag <- ps_learn(data)
    found <- dag$learning$pyscore
    again <- ps_learn(data, found$score)
    expect_identical(arcs(again), arcs(dag))
    expect_identical(again$learning$illegal, dag$learning$illegal)
    expect_close(c(ps_score(dag, data), ps_score(dag, data, found$score)), found$total)
    data[] <- lapply(data, function(column) if (is.factor(column)) column else as.double(column))
    fun <- ps_custom_score()
    expect_close(2 * score(dag, data, type = "custom-score", fun = fun), found$total)
    for (one in list(dag, hc(data, score = "custom-score", fun = fun))) expect_s3_class(bn.fit(one, data), "bn.fit")
    expect_no_error(score(dag, data))
  })
})

test_that("with no score named, comparisons use one that bnlearn has", {
  for (data in list(few, esoph[1:3], mtcars, iris, untidy)) {
    dag <- suppressWarnings(hc(data))
    expect_true(expect_no_warning(ps_crosscheck(dag, data))$agrees)
  }
  expect_close(ps_score(truth, few, scale = "bnlearn"), score(truth, few))
  expect_close(ps_score(hc(mtcars), mtcars, scale = "bnlearn", penalty_discount = 1), score(hc(mtcars), mtcars))
  expect_match(ps_crosscheck(truth, few, mixed_bic())$lacks, "Name a score that it has, such as sem_bic()", fixed = TRUE)
})

test_that("ps_tune holds a list of columns", {
  tuned <- ps_tune(marks, "mixed-bic", "hc", 2, ranked = c("ALG", "ANL"), penalty_discount = 1:2)
  expect_identical(tuned$table$penalty_discount, c(1, 2))
  expect_identical(tuned$best$settings$ranked, c("ALG", "ANL"))
})
