networks <- list(
  discrete = list(dag = truth, data = learning.test),
  gaussian = list(dag = model2network("[A][B][E][G][C|A:B][D|B][F|A:D:E:G]"), data = gaussian.test),
  mixed = list(dag = model2network("[A][B][C][H][D|A:H][F|B:C][E|B:D][G|A:D:E:F]"), data = clgaussian.test)
)
discrete <- bn.fit(truth, learning.test)
logistic <- function() {
  suppressMessages(ps_fit(model2network("[Petal.Length][Species|Petal.Length]"), iris))
}

test_that("ps_fit gives the object that bn.fit gives", {
  for (one in networks) for (keep in c(TRUE, FALSE)) {
    ours <- ps_fit(one$dag, one$data, prior_size = 0, keep.fitted = keep)
    theirs <- bn.fit(one$dag, one$data, keep.fitted = keep)
    expect_equal(ours[nodes(theirs)], theirs[nodes(theirs)], tolerance = 1e-8)
    expect_identical(attributes(ours), attributes(theirs))
  }
  expect_equal(ps_fit(truth, few, prior_size = 5), bn.fit(truth, few, method = "bayes", iss = 5))
  graded <- transform(few, B = as.ordered(B))
  expect_equal(ps_fit(truth, graded, prior_size = 0), bn.fit(truth, graded))
})

test_that("bnlearn's functions take it", {
  for (one in networks) {
    ours <- ps_fit(one$dag, one$data, prior_size = 0)
    theirs <- bn.fit(one$dag, one$data)
    rows <- one$data[1:20, ]
    incomplete <- `[<-`(rows, 1:3, "D", NA)
    uses <- list(
      function(x) logLik(x, rows), function(x) BIC(x, rows), nparams, coef, modelstring, bn.net,
      function(x) rbn(x, 5), function(x) predict(x, "D", rows), function(x) predict(x, "A", rows, method = "bayes-lw"),
      function(x) impute(x, incomplete), function(x) cpdist(x, nodes = "B", list(E = rows$E[1]), method = "lw", n = 9),
      function(x) capture.output(print(x)), function(x) rename.nodes(x, tolower(nodes(x)))
    )
    if (is.numeric(rows$D)) uses <- c(uses, function(x) list(residuals(x$D), fitted(x$D), sigma(x$D)))
    if (is.numeric(rows$A)) uses <- c(uses, H, gbn2mvnorm, function(x) KL(x, theirs))
    for (use in uses) expect_equal(withr::with_seed(1, use(ours)), withr::with_seed(1, use(theirs)), tolerance = 1e-6)
  }
})

test_that("a sparse configuration gets a regression, and weights and missing values are followed", {
  sparse <- subset(clgaussian.test, A != "a" | B != "a", c(A, B, D, E))
  dag <- model2network("[A][B][D][E|D:B:A]")
  expect_false(anyNA(coef(ps_fit(dag, sparse)$E)))
  expect_warning(found <- ps_query(bn.fit(dag, sparse), "E"), "no estimate", class = "pyscore_warning")
  expect_false(anyNA(found))
  counts <- as.data.frame(Titanic)
  fitted <- ps_fit(model2network("[Sex][Survived|Sex]"), counts, weights = "Freq", prior_size = 0)
  expect_close(fitted$Survived$prob["Yes", "Female"], 344 / 470)
  expect_warning(ozone <- ps_fit(model2network("[Temp][Ozone|Temp]"), airquality, missing = "drop")$Ozone, "Dropped 37")
  expect_close(residuals(ozone), unname(residuals(lm(Ozone ~ Temp, airquality))))
})

test_that("queries equal the tables' own arithmetic and the normal's", {
  joint <- c(discrete$A$prob) * discrete$B$prob["b", ]
  expect_equal(ps_query(discrete, "A", list(B = "b")), joint / sum(joint))
  expect_equal(ps_query(discrete, "A", do = c(B = "b")), c(discrete$A$prob))
  expect_named(ps_query(discrete, given = learning.test[1, c("A", "B")]), c("C", "D", "E", "F"))
  gaussian <- bn.fit(networks$gaussian$dag, gaussian.test)
  normal <- gbn2mvnorm(gaussian)
  slope <- normal$sigma["B", "F"] / normal$sigma["F", "F"]
  variance <- normal$sigma["B", "B"] - slope * normal$sigma["B", "F"]
  expected <- c(mean = normal$mu[["B"]] + slope * (20 - normal$mu[["F"]]), sd = sqrt(variance))
  expect_equal(ps_query(gaussian, "B", list(F = 20)), expected)
  mixed <- bn.fit(networks$mixed$dag, clgaussian.test)
  row <- clgaussian.test[7, ]
  expect_close(ps_query(mixed, "G", row[c("A", "D", "E", "F")])[["mean"]], predict(mixed, "G", row))
  expect_refusal(ps_query(discrete, "A", list(B = "z")), "no level")
  expect_refusal(ps_query(discrete, "A", list("a")), "one value for each name")
  expect_refusal(ps_query(truth, "A"), "has no parameters")
})

test_that("predictions and imputations equal bnlearn's where those are exact", {
  ours <- ps_predict(discrete, "E", few, prob = TRUE)
  expect_equal(ours, predict(discrete, "E", few, prob = TRUE))
  gaussian <- bn.fit(networks$gaussian$dag, gaussian.test)
  rows <- gaussian.test[1:50, ]
  expect_close(ps_predict(gaussian, "B", rows), predict(gaussian, "B", rows, method = "exact"))
  expect_close(attr(ps_predict(gaussian, "F", rows[1, ], prob = TRUE), "sd"), sigma(gaussian$F))
  rows$A[1:9] <- rows$D[5:20] <- NA
  expect_equal(ps_impute(gaussian, rows), impute(gaussian, rows, method = "exact"))
  classifier <- bn.fit(naive.bayes(few, "A"), few)
  expect_equal(attr(ps_predict(classifier, "A", few, prob = TRUE), "prob"), attr(predict(classifier, few, prob = TRUE), "prob"))
})

test_that("ps_impute keeps each column's type, and the other columns", {
  rows <- data.frame(id = 1:2, A = c("c", NA), B = factor(c(NA, "a"), c("c", "b", "a")), day = as.Date("2020-01-01"))
  filled <- ps_impute(discrete, rows)
  expect_identical(filled[names(rows)], transform(rows, A = c("c", "a"), B = factor(c("c", "a"), levels(B))))
  expect_setequal(names(filled), c(names(rows), nodes(discrete)))
  flags <- data.frame(a = rep(c(TRUE, FALSE), 10), b = rep(c(TRUE, FALSE), 10))
  expect_identical(ps_impute(ps_fit(model2network("[a][b|a]"), flags), `[<-`(flags, 1:2, "b", NA)), flags)
})

test_that("a model that bnlearn lacks is kept whole", {
  expect_message(ps_fit(model2network("[mpg][hp|mpg]"), mtcars, rank_bic()), "modelled by its ranks")
  model <- unserialize(serialize(logistic(), NULL))
  expect_s3_class(model, "ps_model", exact = TRUE)
  expect_output(print(model), "continuous parent")
  expect_gt(mean(ps_predict(model, "Species", iris) == iris$Species), 0.9)
  expect_gt(ps_query(model, "Species", list(Petal.Length = 1))[["setosa"]], 0.95)
})

test_that("files give the model back, and bnlearn and we read each other's BIF", {
  file <- withr::local_tempfile(fileext = ".json")
  for (one in networks) {
    fitted <- bn.fit(one$dag, one$data, keep.fitted = FALSE)
    ps_write_model(fitted, file)
    expect_equal(ps_read_model(file), fitted, tolerance = 1e-14)
  }
  ps_write_model(logistic(), file)
  expect_identical(suppressMessages(ps_read_model(file))$file, logistic()$file)
  bif <- withr::local_tempfile(fileext = ".bif")
  tables <- function(x) lapply(x[nodes(discrete)], function(node) c(node$prob))
  ps_write_model(discrete, bif)
  expect_equal(tables(read.bif(bif)), tables(discrete), tolerance = 1e-14)
  write.bif(bif, discrete)
  expect_equal(tables(ps_read_model(bif)), tables(discrete), tolerance = 1e-6)
  expect_refusal(ps_read_model("nowhere.json"), "There is no file")
})

test_that("an effect is lm's on the optimal set, and a learned DAG stands for its class", {
  found <- ps_effect(networks$gaussian$dag, gaussian.test, "B", "F")
  expect_close(found$estimate, coef(lm(F ~ B + A + E + G, gaussian.test))[["B"]])
  expect_setequal(found$adjusted_for[[1]], c("A", "E", "G"))
  expect_output(print(found), "no common cause is\\s+hidden")
  learned <- hc(learning.test)
  asked <- function(x, ...) ps_effect(x, learning.test, "A", "B", between = c("a", "c"), level = "c", ...)
  expect_setequal(asked(learned)$assumed, c("A -> B", "B -> A"))
  expect_identical(asked(ps_learn(learning.test))$estimate, asked(learned)$estimate)
  expected <- diff(discrete$B$prob["c", c("a", "c")])
  expect_equal(asked(learned, as_given = TRUE)$estimate, unname(expected), tolerance = 1e-5)
  expect_identical(nrow(asked(hc(learning.test, whitelist = c("A", "B")))), 1L)
  expect_refusal(ps_effect(truth, few, "A", "Z"), "no node")
})

test_that("ps_cv with a target gives bn.cv's loss where its predictions are exact", {
  folds <- split(1:5000, rep(1:4, 1250))
  pair <- model2network("[A][B|A]")  # No levels tie here. Where some do, bnlearn picks one at random.
  theirs <- function(data, dag, loss, target, ...) {
    bn.cv(data, dag, loss, loss.args = list(target = target), method = "custom-folds", folds = folds, ...)
  }
  ours <- ps_cv(learning.test, pair, folds = folds, target = "B")
  expected <- theirs(learning.test[1:2], pair, "pred", "B", fit = "bayes")
  expect_close(loss(ours), loss(expected))
  expect_output(print(ours), "classification error of B: .*\nLog loss")
  withr::with_pdf(NULL, expect_no_error(plot(ours, expected)))
  ours <- ps_cv(gaussian.test, networks$gaussian$dag, sem_bic(), folds = folds, target = "F")
  expect_close(loss(ours), loss(theirs(gaussian.test, networks$gaussian$dag, "mse", "F")))
  expect_length(loss(ps_cv(few, method = "hc", repeats = 2, target = "A")), 2)
})

test_that("predictions work in forked workers", {
  skip_on_os("windows")
  expected <- ps_predict(discrete, "A", few)
  found <- parallel::mclapply(1:2, function(at) ps_predict(discrete, "A", few), mc.cores = 2)
  expect_identical(found, list(expected, expected))
})

test_that("awkward names and levels come back as they went", {
  latin <- iconv("\u00e9t\u00e9", "UTF-8", "latin1")
  rows <- data.frame(a = factor(rep(c(latin, "(1, 2]"), 10)), b = c(1:20) + 0.5 * (1:20)^0.5)
  names(rows) <- c("a:`b`", latin)
  dag <- set.arc(empty.graph(names(rows)), names(rows)[1], latin)
  fitted <- ps_fit(dag, rows, prior_size = 0)
  expect_equal(fitted, bn.fit(dag, rows))
  expect_identical(levels(ps_predict(fitted, "a:`b`", rows)), levels(rows[[1]]))
  expect_identical(ps_impute(fitted, rows), rows)
  expect_named(ps_query(fitted, given = structure(list(latin), names = "a:`b`")), latin)
})
