test_that("every score that bnlearn has agrees with it, on its own data sets", {
  agree <- function(sets, cases) {
    for (data in sets) {
      # A learned graph would hand its own arguments to score().
      dag <- model2network(modelstring(suppressWarnings(hc(head(data, 500)))))
      for (case in cases) {
        theirs <- suppressWarnings(do.call(score, c(list(dag, data, by.node = TRUE), case[-1])))
        ours <- ps_score(dag, data, case[[1]], by.node = TRUE, scale = "bnlearn")
        expect_named(ours, names(theirs))
        expect_close(ours, theirs)
      }
    }
  }
  agree(list(learning.test, asia, alarm, insurance, hailfinder, coronary), list(
    list(discrete_bic(), type = "bic"), list(bdeu(), type = "bde", iss = 10), list(k2(), type = "k2"),
    list(bds(5), type = "bds", iss = 5), list(qnml(), type = "qnml"), list(extended_bic(), type = "ebic")
  ))
  agree(list(gaussian.test, marks), list(
    list(sem_bic(1), type = "bic-g"), list(bge(), type = "bge"), list(extended_bic(0.3), type = "ebic-g", gamma = 0.3)
  ))
  agree(list(clgaussian.test), list(list(conditional_gaussian_bic(), type = "bic-cg")))
})

test_that("our scale is Python's, for a bn, a bn.fit and a CPDAG", {
  for (x in list(truth, bn.fit(truth, few), cpdag(truth))) {
    expect_close(ps_score(x, few, discrete_bic()), 2 * score(truth, few, type = "bic"))
  }
  expect_close(ps_score(truth, few, discrete_bic()), ps_score(truth, few, "discrete-bic"))
})

test_that("constructors take both spellings, and check their values", {
  expect_identical(bdeu(priorEquivalentSampleSize = 3), bdeu(3L))
  expect_identical(ps_make_score("sem-bic", semBicRule = 2), sem_bic(rule = "nandy"))
  expect_identical(sem_bic(effective_sample_size = 2^40)$settings$effective_sample_size, 2^40)
  expect_output(print(bdeu()), "bdeu(prior_equivalent_sample_size = 10, structure_prior = 0)", fixed = TRUE)
  expect_refusal(bdeu(0), "cannot be 0. It must be a number from 1.")
  expect_refusal(bdeu(k = 1), 'bdeu() has no parameter "k"')
  expect_refusal(bdeu(3, priorEquivalentSampleSize = 4), "given twice")
  expect_refusal(sem_bic(precompute_covariances = 3), "TRUE, FALSE or NULL")
  expect_refusal(sem_bic(precompute_covariances = NA), "precompute_covariances holds NA")
  expect_refusal(k2(1), "an argument too many")
})

test_that("every kind of column is read", {
  two <- model2network("[C][F|C]")
  expected <- score(two, few[c("C", "F")], type = "bde", iss = 10)
  as_columns <- list(ordered, as.character, as.integer, function(f) as.double(as.integer(f)))
  for (as_column in as_columns) {
    expect_close(ps_score(two, data.frame(C = as_column(few$C), F = few$F == "a"), bdeu()), expected)
  }
  expect_close(ps_score(two, tibble::as_tibble(few), bdeu()), expected)
  dag <- hc(marks)
  expect_close(ps_score(dag, as.matrix(marks)), ps_score(dag, as.data.frame(lapply(marks, as.integer))))
  levels(few$C) <- c(levels(few$C), "unseen")
  expect_close(ps_score(truth, few, bdeu(1)), suppressWarnings(score(truth, few, type = "bde")))
})

test_that("NA is missing in every kind of column", {
  data <- with(few, data.frame(a = A, b = as.character(B), c = C == "a", d = as.integer(D), e = gaussian.test$A[1:500]))
  for (at in 1:5) data[at, at] <- NA
  dag <- model2network("[a][b|a][c|b][d|c][e|d]")
  expect_warning(total <- ps_score(dag, data, missing = "drop"), "Dropped 5 of 500 rows", class = "pyscore_warning")
  expect_close(total, ps_score(dag, data[-(1:5), ]))
  expect_equal(ps_score(dag, data) / 500, total / 495, tolerance = 0.01)
  found <- ps_learn(data)
  expect_match(capture.output(print(found)), "Missing values: 5 of 2,500", all = FALSE)
  expect_refusal(ps_learn(data, missing = "available"), "a search would take chance for edges")
})

test_that("an ordered factor keeps its order", {
  dag <- model2network("[agegp][alcgp|agegp]")
  expect_close(ps_score(dag, esoph, mixed_bic(), ordinal = "agegp"), ps_score(dag, esoph, mixed_bic()))
  expect_warning(ps_score(dag, esoph, bdeu()), "as unordered categories")
  unordered <- transform(esoph, agegp = factor(agegp, ordered = FALSE))
  expect_refusal(ps_score(dag, unordered, bdeu(), ordinal = "agegp"), "order of its levels")
})

test_that("what is.na calls missing is missing", {
  # As haven's labelled_spss does, this class keeps -99 and calls it missing.
  registerS3method("is.na", "marked", function(x) unclass(x) %in% c(-99, attr(x, "code")), baseenv())
  marked <- function(x, ...) structure(x, class = c("marked", oldClass(x)), ...)
  dag <- model2network("[x][y|x]")
  clean <- data.frame(y = marks$ALG, x = rep(1:2, 44))
  columns <- list(
    marked(c(-99, 2:88 / 2)), marked(c(-99L, clean$x[-1])), marked(c("-99", letters[clean$x[-1]])),
    marked(factor(c(3, clean$x[-1])), code = 3)
  )
  for (column in columns) {
    data <- replace(clean, "x", list(column))
    clean$x <- replace(`oldClass<-`(column, oldClass(column)[-1]), 1, NA)
    expect_warning(total <- ps_score(dag, data, missing = "drop"), "Dropped 1 of 88")
    expect_close(total, ps_score(dag, clean[-1, ]))
  }
  expect_refusal(ps_score(dag, clean, weights = columns[[1]]), "weights holds NA")
})

test_that("text need not be UTF-8", {
  skip_if_not(l10n_info()$`UTF-8`)
  unmarked <- rawToChar(as.raw(c(0x63, 0x61, 0x66, 0xe9)))
  for (word in list(unmarked, `Encoding<-`(unmarked, "latin1"))) {
    data <- few[c("A", "B")]
    levels(data$A) <- c(word, "b", "c")
    names(data)[2] <- word
    dag <- ps_learn(data, "bde", whitelist = c(word, "A"))
    expect_identical(nodes(dag), names(data))
    expected <- score(model2network("[B][A|B]"), few[c("A", "B")], type = "bde")
    expect_close(ps_score(dag, data, "bde"), expected)
    expect_close(ps_score(dag, replace(data, 1, list(as.character(data$A))), "bde", discrete = word), expected)
    expect_close(score(dag, data, type = "custom-score", fun = ps_custom_score("bde")), expected)
    expect_identical(dimnames(coef(ps_cv(data, dag, folds = 2)[[1]]$fitted)$A)[[1]], levels(data$A))
    expect_identical(ps_boot(data, resamples = 2)$from, names(data))
    expect_warning(ps_score(dag, data, missing = "drop", missing_values = word), "Dropped")
  }
})

test_that("the options of a table work", {
  counted <- as.data.frame(table(few))
  expect_close(ps_score(truth, counted, bdeu(), weights = "Freq"), ps_score(truth, few, bdeu()))
  expect_close(ps_score(truth, counted, bdeu(), weights = counted$Freq, exclude = "Freq"), ps_score(truth, few, bdeu()))
  dag <- model2network("[cyl][mpg|cyl]")
  expect_close(ps_score(dag, mtcars, continuous = "cyl"), ps_score(dag, mtcars, sem_bic()))
  expect_identical(nodes(ps_learn(few, exclude = c("A", "B"))), c("C", "D", "E", "F"))
  expect_refusal(ps_score(truth, few, mising = "em"), 'Did you mean "missing"?')
})

test_that("names are never read as code", {
  names(few) <- c("a b", "x|y:[z]", "`", "NA", "stop('\"')", "\u00e9t\u00e9")
  dag <- ps_learn(few, method = "hc")
  expect_same_graph(dag, hc(few))
  expect_true(ps_crosscheck(dag, few, folds = 2)$agrees)
})

test_that("Python's conditions arrive in R's terms", {
  typo <- data.frame(None = c("1.5", "2.5", "x"))
  error <- tryCatch(ps_score(model2network("[None]"), typo, sem_bic()), error = identity)
  expect_identical(conditionMessage(error), paste(
    'Column "None" holds text ("x" in row 3), and sem_bic() needs numbers. Correct the value, name it in',
    'missing_values=, or declare the column with discrete = c("None").'
  ))
  expect_null(conditionCall(error))
  twins <- data.frame(a = marks$ALG, b = marks$ALG)
  expect_warning(ps_score(model2network("[a][b|a]"), twins), class = "pyscore_singularity_warning")
  dated <- cbind(day = Sys.Date(), few)
  expect_refusal(ps_learn(dated), 'holds dates or times. Leave it out with exclude = c("day")')
  expect_refusal(ps_learn(dated["day"]), "holds dates or times")
  expect_same_graph(ps_learn(dated, exclude = "day"), ps_learn(few))
  expect_refusal(ps_learn(few[0, ]), "no rows")
  expect_refusal(ps_learn(cbind(few, few)), 'More than one column is named "A"')
  expect_refusal(ps_score(few, truth), "Give a data frame")
  expect_refusal(ps_score("[A]", few), "not a graph")
  expect_refusal(ps_score(truth, few, scale = "r"), 'scale is "r"')
  expect_refusal(ps_score(truth, few, discrete_bic(1, 1), scale = "bnlearn"), "no counterpart")
})

test_that("the cross-check agrees, or says what bnlearn lacks", {
  check <- ps_crosscheck(truth, few, bdeu(), folds = 3)
  expect_true(check$agrees)
  expect_close(check$nodes$bnlearn, score(truth, few, type = "bde", iss = 10, by.node = TRUE)[check$nodes$node])
  expect_close(check$folds$bnlearn, sapply(ps_cv(few, truth, folds = 3), `[[`, "loss"))
  expect_output(print(check), "agrees with bnlearn")
  check <- ps_crosscheck(truth, few, discrete_bic(structure_prior = 1))
  expect_false(check$agrees)
  expect_match(check$lacks, "structure_prior")
  expect_true(all(is.na(check$nodes$bnlearn)))
})
