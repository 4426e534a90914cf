# Cross-validation, the bootstrap and tuning, with results in bnlearn's forms.

ps_cv <- function(data, x = NULL, score = NULL, method = "auto", folds = 10, repeats = 1, holdout = NULL,
                  prior_size = 1, whitelist = NULL, blacklist = NULL, max_parents = NULL, seed = 0, ...) {
  if (inherits(x, "ps_score") && is.null(score)) {
    score <- x
    x <- NULL
  }
  search <- plain_search(
    whitelist, blacklist,
    method = method, repeats = repeats, holdout = holdout, prior_size = prior_size, max_parents = max_parents,
    seed = seed
  )
  table <- plain_data(data, ...)
  search$folds <- plain_folds(folds, nrow(data))
  result <- python("cross_validate", table, if (!is.null(x)) plain_graph(x), plain_score(score), search)
  about <- list(
    class = c("ps_cv", "bn.kcv"), loss = "logl", args = list(),
    bn = if (is.null(x)) result$method else x,
    score = if (is.null(x)) as_ps_score(result$score),
    method = if (is.list(folds)) "custom-folds" else if (is.null(holdout)) "k-fold" else "hold-out"
  )
  runs <- lapply(result$runs, function(run) {
    folds <- lapply(run$folds, function(fold) {
      list(test = as.integer(fold$test), graph = as_bn(fold$graph, data), loss = fold$loss, effective.size = fold$rows)
    })
    `attributes<-`(folds, c(about, mean = run$loss))
  })
  if (length(runs) == 1) runs[[1]] else structure(runs, class = c("ps_cv", "bn.kcv.list"))
}

# Listed rows are checked here, because Python's messages would count them from 0.
plain_folds <- function(folds, rows) {
  if (is.null(folds) || (!is.list(folds) && length(folds) != 1)) {
    fail("folds is ", described(folds), ". Give a number, or a list of vectors of row numbers.")
  }
  if (!is.list(folds)) return(plain_arguments(list(folds = folds))$folds)
  held <- unlist(folds)
  if (!is.numeric(held) || !all(lengths(folds))) fail("Each of the folds must hold row numbers, and at least one.")
  if (length(outside <- setdiff(held, seq_len(rows)))) {
    fail("folds holds ", outside[1], ", but the rows are numbered from 1 to ", rows, ". Correct it.")
  }
  if (twice <- anyDuplicated(held)) fail("Row ", held[twice], " is in folds twice. List it once.")
  unname(lapply(folds, function(fold) array(fold - 1)))
}

# bnlearn's own method fails on the name of a search that it does not have.
print.ps_cv <- function(x, ...) {
  run <- if (inherits(x, "bn.kcv.list")) x[[1]] else x
  score <- attr(run, "score")
  subject <- if (is.null(score)) "a fixed graph" else paste0(format(score), ", by ", attr(run, "bn"))
  cat("Cross-validation (", attr(run, "method"), ") of ", subject, "\n", sep = "")
  cat("Held-out loss per row:", format(bnlearn::loss(x)), fill = TRUE)
  invisible(x)
}

ps_boot <- function(data, score = NULL, method = "boss", resamples = 200, scheme = "subsample", whitelist = NULL,
                    blacklist = NULL, max_parents = NULL, seed = 0, ...) {
  search <- plain_search(
    whitelist, blacklist,
    method = method, resamples = resamples, scheme = scheme, max_parents = max_parents, seed = seed
  )
  result <- python("bootstrap", plain_data(data, ...), plain_score(score), search)
  nodes <- own_names(result$nodes, data)
  # bnlearn lists every ordered pair, and Python only those that some resample joined.
  pairs <- list2DF(list(from = rep(nodes, each = length(nodes)), to = rep(nodes, length(nodes))))
  pairs$direction <- pairs$strength <- 0
  seen <- (match(result$from, result$nodes) - 1) * length(nodes) + match(result$to, result$nodes)
  pairs$strength[seen] <- as.double(result$strength)
  pairs$direction[seen] <- as.double(result$direction)
  structure(
    pairs[pairs$from != pairs$to, ],
    row.names = seq_len(nrow(pairs) - length(nodes)), class = c("bn.strength", "data.frame"),
    nodes = nodes, method = "bootstrap", threshold = result$threshold
  )
}

ps_tune <- function(data, score = NULL, method = "auto", folds = 10, prior_size = 1, whitelist = NULL,
                    blacklist = NULL, max_parents = NULL, seed = 0, ...) {
  search <- plain_search(
    whitelist, blacklist,
    method = method, prior_size = prior_size, max_parents = max_parents, seed = seed
  )
  table <- plain_data(data, ...)
  search$folds <- plain_folds(folds, nrow(data))
  result <- python("tune", table, plain_score(score), search)
  list(best = as_ps_score(result$best), table = as_frame(result$trials), dag = as_bn(result$dag, data))
}
