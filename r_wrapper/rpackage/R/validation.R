# Cross-validation, the bootstrap and tuning, with results in bnlearn's forms.

ps_cv <- function(data, x = NULL, score = NULL, method = "auto", folds = 10, repeats = 1, holdout = NULL,
                  prior_size = 1, whitelist = NULL, blacklist = NULL, max_parents = NULL, seed = 0, ..., maxp = NULL,
                  fit = TRUE, target = NULL) {
  if ((inherits(x, "ps_score") || is.character(x)) && is.null(score)) {
    score <- x
    x <- NULL
  }
  if (!isTRUE(fit) && !isFALSE(fit)) fail("fit is ", described(fit), ". Give TRUE or FALSE; prior_size sets the prior.")
  if (!is.null(target)) check_names(target, "target")
  search <- plain_search(
    whitelist, blacklist, max_parents, maxp,
    method = method, repeats = repeats, holdout = holdout, prior_size = prior_size, seed = seed, target = target
  )
  table <- plain_data(data, ...)
  search$folds <- plain_folds(folds, nrow(data))
  result <- python("cross_validate", table, if (!is.null(x)) plain_graph(x), plain_score(score), search, fit)
  if (inherits(x, "bn.fit")) x <- bnlearn::bn.net(x)
  result$learning$args$k <- NULL  # It grows with the rows, and a fold has fewer.
  learning <- if (is.null(x)) as_learning(result, data, whitelist, blacklist) else x$learning
  fitter <- fold_fitter(result$training, data, prior_size)
  folds <- lapply(seq_along(result$tests), function(at) {
    graph <- as_learned(result$graphs[[at]], learning, data)
    fold <- list(test = as.integer(result$tests[[at]]), graph = graph, learning = learning)
    c(fold, fitter(graph, at), loss = result$losses[at], effective.size = result$sizes[at])
  })
  splitting <- if (is.list(search$folds)) "custom-folds" else if (is.null(holdout)) "k-fold" else "hold-out"
  runs <- Map(
    structure, unname(split(folds, sort(rep_len(seq_along(result$means), length(folds))))), mean = result$means,
    MoreArgs = list(
      class = c("ps_cv", "bn.kcv"), loss = result$loss, args = as.list(c(target = target)),
      bn = if (is.null(x)) learning$algo else x, method = splitting, pyscore = as_about(result$about)
    )
  )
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

# bnlearn's own method has no words for our searches and scores.
print.ps_cv <- function(x, ...) {
  run <- if (inherits(x, "bn.kcv.list")) x[[1]] else x
  about <- attr(run, "pyscore")
  subject <- if (is.null(about$method)) "a fixed graph" else format(about$score, most = most_listed)
  if (!is.null(about$score)) subject <- paste0(subject, ", by ", about$method)
  rows <- format(about$rows, big.mark = ",", scientific = FALSE)
  cat("Cross-validation (", attr(run, "method"), ") of ", subject, ", on ", rows, " rows\n", sep = "")
  what <- c(logl = "loss per row", pred = "classification error of ", mse = "squared error of ")[attr(run, "loss")]
  cat(paste0("Held-out ", what, attr(run, "args")$target, ":"), format(bnlearn::loss(x)), fill = TRUE)
  if (!is.null(about$log_loss)) cat("Log loss:", format(about$log_loss), fill = TRUE)
  unfitted <- unlist(lapply(run, `[[`, "unfitted"))
  writeLines(strwrap(c(about$notes, if (length(unfitted)) paste("Folds have no `fitted`:", unfitted[1]))))
  invisible(x)
}

ps_boot <- function(data, score = NULL, method = "boss", resamples = 200, scheme = "subsample", whitelist = NULL,
                    blacklist = NULL, max_parents = NULL, seed = 0, ..., maxp = NULL) {
  search <- plain_search(
    whitelist, blacklist, max_parents, maxp,
    method = method, resamples = resamples, scheme = scheme, seed = seed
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
    nodes = nodes, method = "bootstrap", threshold = result$threshold,
    illegal = illegal_arcs(result$learning, data), pyscore = as_about(result$about)
  )
}

ps_tune <- function(data, score = NULL, method = "auto", folds = 10, prior_size = 1, whitelist = NULL,
                    blacklist = NULL, max_parents = NULL, seed = 0, ..., maxp = NULL) {
  search <- plain_search(whitelist, blacklist, max_parents, maxp, method = method, prior_size = prior_size, seed = seed)
  table <- plain_data(data, ...)
  search$folds <- plain_folds(folds, nrow(data))
  result <- python("tune", table, plain_score(score), search)
  dag <- as_learned(result$graph, as_learning(result, data, whitelist, blacklist), data)
  about <- dag$learning$pyscore
  list(best = about$score, table = as_frame(result$trials), dag = dag, rows = about$rows)
}
