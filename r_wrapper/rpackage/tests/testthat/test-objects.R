# Our objects in each of bnlearn's functions, beside bnlearn's own objects from the same data.

grDevices::pdf(NULL)
withr::defer(grDevices::dev.off())

# Each call gets a learned graph x, its data, and a, b: the ends of its first arc.
on_graphs <- alist(
  acyclic(x), add.node(x, "new"), AIC(x, data), all.equal(x, x), alpha.star(x, data), amat(x),
  `amat<-`(x, value = t(amat(x))), ancestors(x, b), arc.strength(x, data), arcs(x),
  `arcs<-`(x, value = arcs(x)[, 2:1]), as.character(x), as.lm(x, data), BF(x, drop.arc(x, a, b), data),
  BIC(x, data), blacklist(x), bn.cv(data, x, k = 2), bn.fit(x, data), children(x, a),
  `children<-`(x, a, value = b), cextend(cpdag(x)), coef(x), colliders(x),
  compare(x, empty.graph(names(data))), compelled.arcs(x),
  counterfactual(x, setNames(list(data[1, a]), a)),
  cpdag(x), cpdag(x, wlbl = TRUE), custom.fit(x, lapply(bn.fit(x, data), function(node) {
    if (is.null(node$prob)) list(coef = node$coefficients, sd = node$sd) else node$prob
  })),
  custom.strength(list(x, x), names(data)), degree(x, a), descendants(x, a), directed(x), directed.arcs(x),
  drop.arc(x, a, b), drop.edge(x, a, b), dsep(x, a, b), fitted(x), hamming(x, empty.graph(names(data))),
  hc(data, start = x), in.degree(x, b), incident.arcs(x, b), incoming.arcs(x, b),
  intervention(x, setNames(list(data[1, b]), b)), isolated.nodes(x), leaf.nodes(x), logLik(x, data), mb(x, a),
  modelstring(x), `modelstring<-`(x, value = modelstring(x)), moral(x), mutilated(x, setNames(list(data[1, b]), b)),
  mvnorm2gbn(x, colMeans(data), cov(data)), narcs(x), nbr(x, a), nnodes(x), node.ordering(x), nodes(x),
  `nodes<-`(x, tolower(nodes(x))), nparams(x, data), is.numeric(ntests(x)), out.degree(x, a), outgoing.arcs(x, a),
  parents(x, b), `parents<-`(x, b, value = a), path.exists(x, a, b), pdag2dag(skeleton(x), node.ordering(x)),
  plot(x), remove.node(x, a), rename.nodes(x, tolower(nodes(x))), residuals(x), reverse.arc(x, a, b),
  reversible.arcs(x), root.nodes(x), score(x, data), set.arc(x, b, a), set.edge(x, a, b), shd(x, hc(data)),
  shielded.colliders(x), sid(x, hc(data)), sigma(x), skeleton(x), spouses(x, a),
  structural.em(`[<-`(data, 1, 1, NA), start = x, max.iter = 1), subgraph(x, c(a, b)), tabu(data, start = x), twin(x),
  undirected.arcs(x), unshielded.colliders(x), valid.dag(x), valid.ug(x), vstructs(x),
  whitelist(x), ordering2blacklist(x), written(write.dot, x), head(capture.output(print(x)), 12)
)
on_strengths <- alist(averaged.network(x), inclusion.threshold(x), mean(x, x), plot(x))
on_folds <- alist(
  loss(x), custom.strength(x), bn.net(x[[1]]$fitted), coef(x[[1]]$fitted), class(plot(x)),
  x[[1]]$learning[c("test", "algo", "illegal")], logLik(x[[2]]$fitted, data[x[[2]]$test, ]),
  nzchar(capture.output(print(x))[2])
)

needing_other_packages <- c(
  "graphviz.plot", "graphviz.compare", "strength.plot", # Rgraphviz
  "as.graphAM", "as.graphNEL", # graph
  "as.igraph", "cextend.all", "valid.cpdag", # igraph
  "bf.strength" # Rmpfr
)
taking_only_fitted_models <- c(
  "as.grain", "bn.fit.barchart", "bn.fit.dotplot", "bn.fit.histogram", "bn.fit.qqplot", "bn.fit.xyplot", "cpdist",
  "cpquery", "gbn2mvnorm", "graphviz.chart", "H", "identifiable", "impute", "KL", "rbn", "singular", "write.bif",
  "write.dsc", "write.net"
)
taking_no_such_object <- c(
  "aracne", "as.bn", "as.bn.fit", "bn.boot", "boot.strength", "chow.liu", "ci.test", "complete.graph", "configs",
  "count.graphs", "dedup", "discretize", "empty.graph", "fast.iamb", "gs", "h2pc", "hpc", "iamb", "iamb.fdr",
  "increment.test.counter", "inter.iamb", "learn.mb", "learn.nbr", "mmhc", "mmpc", "model2network", "naive.bayes",
  "pc.stable", "random.graph", "read.bif", "read.dsc", "read.net", "reset.test.counter", "rsmax2", "set2blacklist",
  "si.hiton.pc", "test.counter", "tiers2blacklist", "tree.bayes"
)

written <- function(write, x) {
  write(path <- withr::local_tempfile(), x)
  readLines(path)
}

# What differs by right: the order of arcs, and the record of the search itself.
essence <- function(value) {
  by_arc <- function(arcs) arcs[order(arcs[, 1], arcs[, 2]), , drop = FALSE]
  if (inherits(value, "bn")) {
    return(essence(c(value[c("nodes", "arcs")], value$learning[c("whitelist", "blacklist", "illegal", "test")])))
  }
  if (inherits(value, "bn.strength")) {
    return(list(as.list(by_arc(value))[names(value)], essence(attributes(value)[c("method", "threshold", "illegal")])))
  }
  if (inherits(value, "bn.kcv")) return(loss(value))
  if (is.matrix(value) && identical(colnames(value), c("from", "to"))) return(by_arc(value))
  if (identical(class(value), "list")) unname(lapply(value, essence)) else value
}

# Returns the calls that bnlearn's own object fails, as it does where the data is of the wrong type.
expect_alike <- function(calls, ours, theirs, data, ...) {
  outcome <- function(call, x) {
    set.seed(1)
    essence(tryCatch(suppressWarnings(eval(call, list(x = x, data = data, ...))), error = function(error) {
      structure(conditionMessage(error), class = "failed")
    }))
  }
  Filter(function(call) {
    expected <- outcome(call, theirs)
    expect_equal(outcome(call, ours), expected, label = deparse(call)[1], tolerance = 1e-9)
    inherits(expected, "failed")
  }, calls)
}

mixed <- clgaussian.test[1:1500, ]

test_that("each of bnlearn's functions and methods is tested, or said to be out of reach", {
  methods <- getNamespaceInfo("bnlearn", "S3methods")
  generics <- methods[methods[, 2] %in% c("bn", "bn.strength", "bn.kcv", "bn.kcv.list"), 1]
  exported <- grep("^[.]__", getNamespaceExports("bnlearn"), value = TRUE, invert = TRUE)
  tested <- unlist(lapply(c(on_graphs, on_strengths, on_folds), all.names))
  known <- c(tested, needing_other_packages, taking_only_fitted_models, taking_no_such_object)
  expect_identical(setdiff(c(exported, generics), known), character())
})

test_that("a learned graph behaves as hc's does", {
  cases <- list(
    list(few, "bic", NULL), list(few, "bde", cbind(from = "B", to = "A")), list(marks, "bic-g", NULL),
    list(mixed, "bic-cg", NULL)
  )
  failed <- lapply(cases, function(case) {
    data <- case[[1]]
    theirs <- hc(data, score = case[[2]], whitelist = case[[3]])
    ours <- ps_learn(data, case[[2]], "hc", whitelist = case[[3]])
    expect_same_graph(ours, theirs)
    arcs(theirs) <- arcs(ours)
    expect_alike(on_graphs, ours, theirs, data, a = arcs(ours)[[1, 1]], b = arcs(ours)[[1, 2]])
  })
  # These only tell the user to fit the graph first.
  never <- vapply(Reduce(intersect, failed), function(call) deparse(call[[1]]), "")
  expect_setequal(never, c("coef", "fitted", "residuals", "sigma"))
})

test_that("strengths behave as boot.strength's do", {
  # Every resample of these columns gives the same graph, so the two agree although their draws differ.
  for (data in list(learning.test[c("A", "B", "C", "D")], clgaussian.test[c("A", "D", "H")])) {
    set.seed(1)
    theirs <- boot.strength(data, R = 4, algorithm = "tabu")
    ours <- ps_boot(data, if (is.factor(data[[2]])) "bic" else "bic-cg", resamples = 4)
    expect_length(expect_alike(c(quote(x), on_strengths), ours, theirs, data), 0)
  }
})

test_that("folds behave as bn.cv's do", {
  for (case in list(list(few, "bic", "bayes"), list(marks, "bic-g", NULL), list(clgaussian.test, "bic-cg", NULL))) {
    data <- case[[1]]
    folds <- unname(split(seq_len(nrow(data)), 1:2))
    prior <- if (is.null(case[[3]])) 0 else 1
    theirs <- function(x) bn.cv(data, x, method = "custom-folds", folds = folds, fit = case[[3]])
    ours <- ps_cv(data, score = case[[2]], method = "hc", folds = folds, prior_size = prior)
    expect_length(expect_alike(on_folds, ours, theirs("hc"), data), 0)
    dag <- hc(data)
    fixed <- ps_cv(data, dag, case[[2]], folds = folds, prior_size = prior)
    expect_length(expect_alike(on_folds, fixed, theirs(dag), data), 0)
  }
  runs <- ps_cv(marks, "bic-g", folds = 3, repeats = 2)
  expect_s3_class(custom.strength(runs), "bn.strength")
  fold <- runs[[2]][[3]]
  expect_equal(coef(fold$fitted), coef(bn.fit(fold$graph, marks[-fold$test, ])))
})

test_that("a fold is fitted on its own training rows, however the table is read", {
  dag <- model2network("[Sex][Survived|Sex]")
  for (fold in ps_cv(as.data.frame(Titanic), dag, folds = 2, weights = "Freq", prior_size = 0)) {
    women <- coef(fold$fitted)$Sex[["Female"]] * (2201 - fold$effective.size)
    expect_equal(women, round(women))
    expect_lt(abs(women - 235), 40)
  }
  air <- model2network("[Temp][Ozone|Temp]")
  for (missing in c("drop", "available")) {
    fold <- suppressWarnings(ps_cv(airquality, air, folds = list(1:50), missing = missing))[[1]]
    expect_equal(coef(fold$fitted)$Ozone, coef(lm(Ozone ~ Temp, airquality[-(1:50), ])))
  }
  expect_s3_class(ps_cv(esoph[1:3], folds = 2)[[1]]$fitted$agegp, "bn.fit.onode")
  logistic <- ps_cv(chickwts, model2network("[weight][feed|weight]"), folds = 2)
  expect_null(logistic[[1]]$fitted)
  expect_output(print(logistic), "Folds have no `fitted`: arc weight -> feed")
  expect_output(print(ps_cv(marks, folds = 2, weights = 1:88 / 7)), "no sampling weights")
  expect_null(ps_cv(marks, folds = 2, fit = FALSE)[[1]]$fitted)
})

test_that("a fold's tables are those of bn.fit", {
  holes <- few
  holes$A[1:40] <- holes$D[30:90] <- NA
  for (data in list(insurance[1:300, ], esoph[1:3], transform(few, B = ordered(B)), holes)) {
    dag <- suppressWarnings(hc(na.omit(data), k = 0.1, maxp = 3))
    for (size in c(0, 2.5)) {
      fold <- suppressWarnings(ps_cv(data, dag, folds = 2, prior_size = size, missing = "available"))[[2]]
      prior <- if (size) list(method = "bayes", iss = size)
      expect_equal(fold$fitted, suppressWarnings(do.call(bn.fit, c(list(fold$graph, data[-fold$test, ]), prior))))
    }
  }
})

test_that("with no score named, bn.fit and score take every graph", {
  cars <- transform(mtcars, am = factor(am), vs = factor(vs))[c("cyl", "gear", "mpg", "wt", "am", "vs")]
  for (data in list(chickwts, iris, rev(iris), ToothGrowth, cars)) {
    graphs <- suppressWarnings(c(
      lapply(c("auto", "hc", "fges", "grasp"), function(method) ps_learn(data, method = method)),
      lapply(ps_cv(data, folds = 2), function(fold) bn.net(fold$fitted)),
      list(cextend(averaged.network(ps_boot(data, resamples = 10))), ps_tune(data, folds = 2)$dag)
    ))
    for (dag in graphs) {
      expect_s3_class(bn.fit(dag, data), "bn.fit")
      expect_no_error(score(dag, data))
    }
    expect_identical(graphs[[1]]$learning$illegal, hc(data)$learning$illegal)
  }
  expect_true(joins(ps_learn(chickwts), "feed", "weight"))
  illegal <- c("weight", "feed")
  expect_refusal(ps_learn(chickwts, whitelist = illegal), 'the numeric "weight" is a parent of the factor "feed"')
  expect_refusal(ps_learn(chickwts, method = "hc", start = model2network("[weight][feed|weight]")), "Reverse the arc")
  expect_true(joins(ps_learn(chickwts, degenerate_gaussian_bic(), whitelist = illegal), "weight", "feed"))
})

test_that("a graph says how it was learned, and bnlearn's own print as before", {
  dag <- ps_learn(marks)
  expect_output(print(dag), "Score-based.*exact .pyscore.*sem_bic.penalty_discount = 2.*rows counted: +88")
  expect_output(print(hc(marks)), "Hill-Climbing")
  expect_output(get("print.bn", asNamespace("bnlearn"))(dag), "Score-based")
  plain <- model2network(modelstring(dag))
  expect_equal(BIC(dag, marks), BIC(plain, marks))
  expect_equal(essence(arc.strength(dag, marks)), essence(arc.strength(plain, marks, criterion = "bic-g")))
  for (score in list(bdeu(3), bds(), k2(), qnml(), extended_bic(), discrete_bic(2), bdeu(structure_prior = 1))) {
    dag <- ps_learn(few, score)
    theirs <- suppressWarnings(score(dag, few, type = dag$learning$test))
    expect_close(theirs, ps_score(dag, few, score, scale = "bnlearn"))
    expect_output(print(dag), format(score), fixed = TRUE)
  }
  expect_identical(attr(arc.strength(ps_learn(marks, bge()), marks), "method"), "score")
})

test_that("every result says how many rows it counted", {
  counts <- as.data.frame(Titanic)
  expect_identical(ps_learn(counts, weights = "Freq")$learning$pyscore$rows, 2201)
  expect_output(print(ps_cv(counts, weights = "Freq", folds = 2)), "on 2,201 rows")
  expect_identical(attr(ps_boot(counts, weights = "Freq", resamples = 2), "pyscore")$rows, 2201)
  expect_identical(ps_tune(counts, weights = "Freq", folds = 2, method = "hc")$rows, 2201)
  expect_identical(ps_crosscheck(model2network("[Sex][Age]"), counts, weights = "Freq")$rows, 2201)
  weights <- rep(c(1, 3), 44)
  expect_equal(ps_learn(marks, weights = weights, weight_kind = "sampling")$learning$pyscore$rows, 176^2 / 440)
})
